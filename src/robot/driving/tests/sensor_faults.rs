//! Real cameras' and IMUs' faults, judged by the robot's true pose.

use std::f64::consts::PI;
use std::time::Duration;

use womper_core::protocol::Action::{Move, Turn};
use womper_core::protocol::Message;
use womper_core::protocol::{Code, Level, RobotState};

use super::localization::{SKIDDING, camera_rig, imu_rig};
use super::rig::{LEFT, Rig, START};
use crate::driving::*;
use crate::geometry::{PoseInMetres, Velocity};
use crate::localization::{Fix, ImuReading, LocalizationIssue};

/// A fifth of a tile, in metres.
const ASTRAY: f64 = 0.1;

pub fn level_of(rig: &Rig, code: Code) -> Option<Level> {
    let findings = rig.driver.health().findings;
    findings.iter().find(|finding| finding.code == code as u16).map(|finding| finding.level)
}

pub fn mount_tag(rig: &mut Rig, tag: PoseInMetres) {
    rig.sensors.camera = Box::new(move |fix| Some(Fix { pose: fix.pose.compose(tag), ..fix }));
}

/// Plays a Wumpus game's worth of moves. Returns its seconds, and how often the robot held.
fn play(rig: &mut Rig) -> (f64, u32) {
    rig.run(1.0);
    let (began, mut holds, mut was_held) = (rig.now, 0, false);
    let round = [(Move, 1.0), (Move, 1.0), (Turn, -LEFT), (Move, 1.0), (Turn, -LEFT)];
    for (action, amount) in round.repeat(4) {
        rig.send(action, amount);
        while rig.results.iter().all(|result| result.running) {
            rig.step();
            let is_held = rig.driver.hold().is_some();
            holds += u32::from(is_held && !was_held);
            was_held = is_held;
            assert!(rig.now < began + Duration::from_secs(300), "{:?}", rig.driver.hold());
        }
        rig.expect_success();
    }
    rig.expect_on_target();
    ((rig.now - began).as_secs_f64(), holds)
}

/// ros-drivers/usb_cam#385, ros-drivers/usb_cam#75
#[test]
fn stamps_that_are_early_or_late_are_learnt_and_cost_little_time() {
    for (flaws, seed) in [(BaseErrors::NONE, 0), (SKIDDING, 1)] {
        let (true_seconds, _) = play(&mut camera_rig(flaws, seed));
        for offset in [-1.0, -0.8, -0.4, -0.15, 0.2, 0.3, 0.5] {
            let mut rig = camera_rig(flaws, seed);
            rig.sensors.camera = Box::new(move |fix| {
                Some(Fix {
                    stamp: Duration::from_secs_f64(fix.stamp.as_secs_f64() + offset),
                    ..fix
                })
            });
            let (seconds, holds) = play(&mut rig);
            assert!(seconds < 1.1 * true_seconds, "{offset}: {seconds} s for {true_seconds} s");
            assert!(holds <= 3, "{offset}: {holds} holds");
            assert!(
                offset.abs() < 0.2 || level_of(&rig, Code::PoseStampOffset) == Some(Level::Note)
            );
        }
    }
}

#[test]
fn a_camera_that_restarts_with_another_offset_is_learnt_again() {
    let mut rig = camera_rig(SKIDDING, 2);
    play(&mut rig);
    rig.sensors.camera = Box::new(|_| None);
    rig.run(3.0);
    let early = Duration::from_millis(700);
    rig.sensors.camera = Box::new(move |fix| Some(Fix { stamp: fix.stamp - early, ..fix }));
    assert!(play(&mut rig).1 <= 3);
}

#[test]
fn a_tag_that_is_askew_or_off_centre_is_learnt() {
    let askew = 6_f64.to_radians();
    for (flaws, tag) in [
        (BaseErrors::NONE, PoseInMetres::new(0.0, 0.0, askew)),
        (SKIDDING, PoseInMetres::new(0.0, 0.0, -askew)),
        (BaseErrors::NONE, PoseInMetres::new(0.04, 0.0, 0.0)),
        (BaseErrors::NONE, PoseInMetres::new(-0.02, 0.03, 2.0 * askew)),
    ] {
        let mut rig = camera_rig(flaws, 3);
        mount_tag(&mut rig, tag);
        play(&mut rig);
        assert_eq!(level_of(&rig, Code::TagOffset), Some(Level::Note), "{tag:?}");
    }
}

/// opencv/opencv-python#1195
#[test]
fn a_tag_that_is_backwards_or_sideways_is_named_and_can_be_given() {
    for (yaw, words) in [(PI, "mounted backwards"), (LEFT, "° askew"), (-0.8, "° askew")] {
        let mut rig = camera_rig(BaseErrors::NONE, 0);
        mount_tag(&mut rig, PoseInMetres::new(0.0, 0.0, yaw));
        rig.send(Move, 2.0);
        rig.expect_failure(words);
        assert!(rig.base.true_pose().distance_to(START) < ASTRAY);

        // What the parameter leaves over is learnt.
        let settings = Settings { tag_pose: [0.0, 0.0, yaw + 0.1], ..rig.settings };
        let mut rig = Rig::with(settings, BaseErrors::NONE, 0);
        mount_tag(&mut rig, PoseInMetres::new(0.0, 0.0, yaw));
        play(&mut rig);
    }
}

/// ros-drivers/video_stream_opencv#27
#[test]
fn a_frozen_picture_stops_the_robot_until_it_thaws() {
    for (seed, frozen_at) in [(0, 0.25), (1, 0.27), (2, 0.0), (3, 0.93)] {
        let mut rig = camera_rig(SKIDDING, seed);
        let mut frozen = None;
        rig.sensors.camera = Box::new(move |fix| {
            frozen = frozen.or((fix.pose.y >= frozen_at - 0.01).then_some(fix.pose));
            Some(Fix { pose: frozen.unwrap_or(fix.pose), ..fix })
        });
        rig.send(Move, 2.0);
        rig.run(30.0);

        assert_eq!(
            rig.driver.hold(),
            Some(Hold::Unlocated(LocalizationIssue::PoseFrozen)),
            "{frozen_at}"
        );
        // The last live picture is up to one frame after `frozen_at`.
        assert!(rig.base.true_pose().y < frozen_at + 0.04 + ASTRAY, "{:?}", rig.base.true_pose());
        rig.sensors.camera = Box::new(Some);
        rig.expect_success();
        rig.expect_on_target();
    }
}

#[test]
fn swapped_tags_stop_the_robot_and_both_robots_are_named() {
    for is_other_heard in [false, true] {
        let mut rig = camera_rig(BaseErrors::NONE, 0);
        let mut noise = 0.001;
        rig.sensors.camera = Box::new(move |fix| {
            noise = -noise;
            Some(Fix { pose: START.ahead(noise), ..fix })
        });
        rig.run(1.0);
        rig.send(Move, 2.0);
        for _ in 0..12 {
            let y = 3.0 + rig.base.true_pose().y / 0.5;
            let other = RobotState {
                robot: "fern".into(),
                located: is_other_heard,
                x: 3.0,
                y,
                ..Default::default()
            };
            rig.input(Input::Message(Message::RobotState(other)));
            rig.run(0.25);
        }
        rig.expect_failure(if is_other_heard {
            "robot, while fern"
        } else {
            "another robot's tag"
        });
        assert!(rig.base.true_pose().distance_to(START) < ASTRAY);
    }
}

#[test]
fn poses_that_keep_jumping_back_are_not_believed_over_and_over() {
    let mut rig = camera_rig(BaseErrors::NONE, 0);
    rig.sensors.camera = Box::new(|fix| {
        let jumps = (fix.pose.y / 0.3).floor().max(0.0);
        Some(Fix { pose: fix.pose.ahead(-0.08 * jumps), ..fix })
    });
    rig.send(Move, 3.0);
    rig.expect_failure("jumped by");
    assert!(rig.base.true_pose().y < 1.5);
    assert_eq!(rig.driver.health().failure_code, Code::RobotMoved as u16);
}

#[test]
fn nor_are_the_jumps_of_a_source_that_speaks_only_on_the_move() {
    let settings = Settings { pose_timeout: 0.0, ..camera_rig(BaseErrors::NONE, 0).settings };
    let mut rig = Rig::with(settings, BaseErrors::NONE, 0);
    rig.sensors.camera = Box::new(|fix| {
        let jumps = (fix.pose.y / 0.3).floor().max(0.0);
        Some(Fix { pose: fix.pose.ahead(-0.2 * jumps), ..fix })
    });
    rig.send(Move, 3.0);
    rig.expect_failure("jumped by");
}

#[test]
fn a_gyro_is_not_blamed_for_good_because_its_robot_was_carried_about() {
    let mut rig = imu_rig(false);
    rig.run(4.0);
    spoil_gyro(&mut rig, |_| 0.5);
    rig.run(8.0);
    assert_eq!(level_of(&rig, Code::GyroInDegrees), Some(Level::Error));
    spoil_gyro(&mut rig, |rate| rate);
    rig.run(20.0);
    assert_eq!(level_of(&rig, Code::GyroInDegrees), None);
}

type Spoiler = fn(f64) -> f64;
pub const SPOILT_GYROS: [(Spoiler, Code, &str); 5] = [
    (f64::to_degrees, Code::GyroInDegrees, "degrees a second"),
    (|rate| -rate, Code::ImuReversed, "upside down"),
    (|_| 0.01, Code::ImuShowsNoTurn, "lies on its side"),
    (|rate| 2.0 * rate, Code::GyroDisagrees, "times the wheels' turn"),
    (|rate| 0.5 * rate, Code::GyroDisagrees, "times the wheels' turn"),
];

pub fn spoil_gyro(rig: &mut Rig, spoil: Spoiler) {
    rig.sensors.imu =
        Box::new(move |imu| Some(ImuReading { yaw: None, rate: imu.rate.map(spoil), ..imu }));
}

/// hiwad-aziz/ros2_mpu6050_driver#2, manankharwar/fusioncore#88, rosflight/rosflight_firmware#148
#[test]
fn a_faulty_gyro_is_named_and_a_robot_with_a_camera_does_without_it() {
    for (spoil, code, words) in SPOILT_GYROS {
        let mut rig = imu_rig(false);
        spoil_gyro(&mut rig, spoil);
        rig.send(Turn, LEFT);
        rig.expect_failure(words);
        assert_eq!(level_of(&rig, code), Some(Level::Error));

        let mut rig = camera_rig(SKIDDING, 4);
        spoil_gyro(&mut rig, spoil);
        rig.run(3.0);
        play(&mut rig);
        assert_eq!(level_of(&rig, code), Some(Level::Warning), "{words}");
        assert_eq!(rig.driver.angular_acceleration(), rig.settings.max_angular_acceleration);
    }
}

#[test]
fn a_gyro_in_degrees_with_no_bias_is_named_in_its_first_turn() {
    let mut rig = Rig::with(imu_rig(false).settings, BaseErrors::NONE, 0);
    spoil_gyro(&mut rig, f64::to_degrees);
    rig.send(Turn, LEFT);
    rig.expect_failure("degrees a second");
}

#[test]
fn a_good_orientation_stands_in_for_a_faulty_gyro() {
    let mut rig = imu_rig(true);
    rig.sensors.imu = Box::new(|imu| Some(ImuReading { rate: imu.rate.map(|it| -it), ..imu }));
    rig.wander(8, |rig, _| assert!(rig.error().1 < 2.0));
    assert_eq!(level_of(&rig, Code::ImuReversed), Some(Level::Warning));
}

/// richards-tech/RTIMULib-Arduino#18
#[test]
fn an_orientation_that_bends_near_one_tile_is_left_out() {
    let mut rig = imu_rig(true);
    rig.perform(Turn, 0.0);
    let from = rig.now.as_secs_f64() + 2.0;
    rig.sensors.imu = Box::new(move |imu| {
        let bend = 15_f64.to_radians() * ((imu.stamp.as_secs_f64() - from) / 2.0).clamp(0.0, 1.0);
        Some(ImuReading { yaw: imu.yaw.map(|yaw| yaw + bend), ..imu })
    });
    rig.perform(Move, 3.0);
    rig.expect_on_target();
    assert_eq!(level_of(&rig, Code::OrientationDisagrees), Some(Level::Warning));
}

#[test]
fn a_base_that_goes_the_wrong_way_is_told_from_a_wrong_imu() {
    let mut rig = Rig::new();
    rig.motors = |velocity| Velocity { linear: -velocity.linear, ..velocity };
    rig.send(Move, 1.0);
    rig.expect_failure("drives the wrong way");
    assert!(rig.base.true_pose().distance_to(START) < ASTRAY);

    // Its encoders are swapped with its motors, so only the other sensors can tell.
    let mut rig = camera_rig(BaseErrors::NONE, 0);
    rig.motors = |velocity| Velocity { angular: -velocity.angular, ..velocity };
    rig.odometry =
        Box::new(|fix| Some(Fix { pose: PoseInMetres { yaw: -fix.pose.yaw, ..fix.pose }, ..fix }));
    rig.sensors.imu = Box::new(Some);
    rig.send(Turn, LEFT);
    rig.expect_failure("swap its left and right motors");
}

#[test]
fn sound_sensors_give_no_finding() {
    for seed in 0..4 {
        let mut rig = camera_rig(SKIDDING, seed);
        rig.sensors.imu = Box::new(Some);
        rig.wander(20, |rig, _| assert_eq!(rig.driver.health().findings, []));
    }
}

#[test]
fn a_clock_a_rate_and_a_battery_are_named_while_the_robot_stands() {
    let mut rig = Rig::new();
    let mut count = 0;
    rig.odometry = Box::new(move |fix| {
        count += 1;
        (count % 9 == 0).then_some(Fix { stamp: fix.stamp - Duration::from_secs(30), ..fix })
    });
    rig.restart_driver();
    rig.input(Input::Battery(0.03));
    rig.run(3.0);

    let levels =
        [Code::OdometryClock, Code::OdometrySlow, Code::BatteryLow].map(|it| level_of(&rig, it));
    assert_eq!(levels, [Level::Error, Level::Warning, Level::Error].map(Some));
    assert!(!rig.has_moved());
}
