//! Mountings from TF and from gravity.

use std::f64::consts::{FRAC_PI_2, PI};

use nalgebra::{UnitQuaternion, Vector3};
use womper_core::games::grid::wrap_angle;

use super::*;

fn transform(parent: &str, child: &str, x: f64, turn: UnitQuaternion<f64>) -> FrameTransform {
    let (parent, child) = (parent.into(), child.into());
    FrameTransform { parent, child, translation: [x, 0.0, 0.1], rotation: turn.coords.into() }
}

#[test]
fn a_scan_is_placed_through_a_chain_of_frames_and_mirrored_upside_down() {
    let mut frames = Frames::default();
    let angles = UnitQuaternion::from_euler_angles;
    frames.add(&transform("base_link", "base_footprint", 0.0, angles(0.0, 0.0, 0.0)));
    frames.add(&transform("base_link", "shell", -0.01, angles(0.0, 0.0, 0.0)));
    frames.add(&transform("shell", "/turned", -0.03, angles(0.0, 0.0, FRAC_PI_2)));
    frames.add(&transform("shell", "hanging", 0.01, angles(PI, 0.0, 0.0)));
    frames.add(&transform("loop", "loop", 0.0, angles(0.0, 0.0, 0.0)));
    let hit = |frame| {
        let hit =
            ScannerMounting::of(frames.pose(frame, "base_footprint")?).place((-FRAC_PI_2, 1.0));
        Some([hit.x, hit.y].map(|metres| (metres * 100.0).round() as i32))
    };

    assert_eq!([hit("turned"), hit("hanging")], [Some([96, 0]), Some([0, 100])]);
    assert_eq!([hit("unknown"), hit("loop"), hit("")], [None; 3]);
}

#[test]
fn an_imu_turns_left_with_its_robot_however_it_is_mounted() {
    for (roll, pitch) in [(0.0, 0.0), (PI, 0.0), (FRAC_PI_2, 0.0), (0.0, -FRAC_PI_2), (0.6, 0.2)] {
        let mounted = UnitQuaternion::from_euler_angles(roll, pitch, 0.3);
        let up = mounted.inverse() * Vector3::z();
        let sample = |yaw: f64, gravity: f64| ImuSample {
            orientation: (
                (UnitQuaternion::from_euler_angles(0.0, 0.0, yaw) * mounted).coords.into(),
                0.0,
            ),
            angular_velocity: ((0.7 * up).into(), 0.0),
            acceleration: ((gravity * up).into(), 0.0),
            ..ImuSample::default()
        };
        let by_tf = Some(nalgebra::Isometry3::from_parts(Default::default(), mounted));
        // TF and the parameter outrank an accelerometer with the wrong sign.
        for (given, pose, gravity) in
            [([0.0; 3], None, 9.8), ([0.0; 3], by_tf, -9.8), (up.into(), None, -9.8)]
        {
            let mut imu = ImuMounting::new(given);
            let [first, second] = [1.0, 1.5].map(|yaw| imu.read(&sample(yaw, gravity), pose));
            let turn = wrap_angle(second.yaw.unwrap() - first.yaw.unwrap());
            assert!((turn - 0.5).abs() < 1e-9 && (first.rate.unwrap() - 0.7).abs() < 1e-9, "{up}");
        }
    }
}

#[test]
fn a_jolt_is_not_taken_for_gravity_where_a_driver_has_taken_gravity_out() {
    let mut imu = ImuMounting::new([0.0; 3]);
    for forward in [0.0, 0.0, 0.0, 0.9, 0.0, f64::NAN, 0.0] {
        let sample = ImuSample {
            angular_velocity: ([0.0, 0.0, 0.7], 0.0),
            acceleration: ([forward, 0.0, 0.0], 0.0),
            ..ImuSample::default()
        };
        assert_eq!(imu.read(&sample, None).rate, Some(0.7));
    }
}

#[test]
fn a_battery_is_read_as_a_share_or_in_per_cent() {
    let charge_after = |readings: &[f32]| {
        let mut battery = Battery::default();
        readings.iter().for_each(|&reading| battery.observe(reading));
        battery.charge()
    };
    assert_eq!(charge_after(&[0.25]), Some(0.25));
    assert_eq!(charge_after(&[25.0, f32::NAN]), Some(0.25));
    assert_eq!(charge_after(&[0.0, f32::NAN, -1.0]), None);
    assert_eq!(charge_after(&[255.0, 1.0]), Some(1.0));
    assert_eq!(charge_after(&[25.0, 1.0]), Some(0.01));
    assert_eq!(charge_after(&[0.25, 0.0]), Some(0.0));
}

#[test]
fn a_robot_is_located_only_through_a_whole_chain_that_is_fresh() {
    let (mut frames, second) = (Frames::default(), std::time::Duration::from_secs);
    let quarter = UnitQuaternion::from_euler_angles(0.0, 0.0, FRAC_PI_2);
    let locate = |frames: &Frames| frames.locate(["base", "/map"], |received| received < second(5));
    frames.add_moving(&transform("odom", "base", 1.0, quarter), second(20), second(6));
    assert!(locate(&frames).unwrap_err().to_string().contains("nothing gives odom a parent"));

    // The second only repeats the first's stamp.
    for now in [4, 6] {
        frames.add_moving(&transform("map", "odom", 2.0, quarter), second(21), second(now));
        assert!(matches!(locate(&frames), Err(TfProblem::Stale { .. })));
    }

    frames.add_moving(&transform("map", "odom", 2.0, quarter), second(22), second(6));
    let (pose, stamp) = locate(&frames).unwrap();
    assert!((pose.x - 2.0).hypot(pose.y - 1.0) < 1e-9 && wrap_angle(pose.yaw - PI).abs() < 1e-9);
    assert_eq!(stamp, second(20));
    frames.add(&transform("map", "base", 0.0, quarter));
    assert_eq!(locate(&frames), Err(TfProblem::Static));
}
