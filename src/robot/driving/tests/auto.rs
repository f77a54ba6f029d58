//! `localization` at its default, which goes by the best sensor that is heard.

use womper_core::protocol::Action::{Move, Turn};
use womper_core::protocol::{Code, Level, RobotState};

use super::localization::{CARELESS, SKIDDING};
use super::rig::{LEFT, Rig};
use super::sensor_faults::{SPOILT_GYROS, level_of, spoil_gyro};
use super::sensors::Sensors;
use crate::driving::*;
use crate::geometry::PoseInMetres;
use crate::localization::{Fix, ImuReading, Localization, LocalizationIssue};

const SLIPPING: BaseErrors =
    BaseErrors { turn_slip: 0.25, gyro_bias: 0.02, gyro_noise: 0.005, ..BaseErrors::NONE };

/// Its driver has heard nothing yet.
fn new_rig(flaws: BaseErrors) -> Rig {
    let mut rig = Rig::with(Settings::default(), flaws, 0);
    rig.restart_driver();
    rig
}

fn state(rig: &Rig) -> RobotState {
    rig.driver.state()
}

#[track_caller]
fn expect_choice(rig: &Rig, localization: &str, words: &str) {
    assert_eq!(state(rig).localization, localization);
    let findings = rig.driver.health().findings;
    let note = findings.iter().find(|it| it.code == Code::LocalizationChosen as u16).unwrap();
    assert!(note.level == Level::Note && note.text.contains(words), "{note:?}");
}

fn drive_a_square(rig: &mut Rig) {
    for (action, amount) in [(Turn, -LEFT), (Move, 2.0)].repeat(4) {
        rig.perform(action, amount);
    }
}

#[test]
fn a_body_that_turns_a_quarter_less_than_its_wheels_gets_home_by_its_imu() {
    for has_orientation in [false, true] {
        let mut rig = new_rig(SLIPPING);
        rig.send(Turn, -LEFT);
        // The IMU is discovered after the odometry and the first command.
        rig.run(0.8);
        rig.sensors.imu = Box::new(move |imu| {
            Some(ImuReading { yaw: imu.yaw.filter(|_| has_orientation), ..imu })
        });
        rig.expect_success();
        drive_a_square(&mut rig);
        rig.expect_on_target();
        expect_choice(&rig, "imu", "heading from `imu`");
    }
}

#[test]
fn on_wheels_alone_it_sets_off_within_about_a_second_and_says_so() {
    let mut rig = new_rig(SLIPPING);
    rig.sensors.imu = Box::new(|imu| Some(ImuReading { yaw: None, rate: Some(f64::NAN), ..imu }));
    rig.send(Turn, LEFT);
    rig.run(0.9);
    assert!(!rig.has_moved() && level_of(&rig, Code::LocalizationChosen).is_none());
    assert_eq!(state(&rig).localization, "odometry");
    rig.run(0.3);
    assert!(rig.has_moved());
    rig.expect_success();
    assert!(rig.error().1 > 20.0 && !state(&rig).measured);
    expect_choice(&rig, "odometry", "wheels alone");
}

#[test]
fn a_camera_outranks_an_imu_and_holds_the_robot_when_it_falls_silent() {
    let mut rig = new_rig(CARELESS);
    rig.sensors.imu = Box::new(Some);
    rig.sensors.camera = Box::new(Some);
    drive_a_square(&mut rig);
    rig.expect_on_target();

    rig.sensors.camera = Box::new(|_| None);
    rig.run(10.0);
    rig.velocities.clear();
    rig.send(Turn, LEFT);
    rig.run(10.0);
    assert_eq!(rig.driver.hold(), Some(Hold::Unlocated(LocalizationIssue::PoseLost)));
    assert!(!rig.has_moved());
    expect_choice(&rig, "camera", "camera");
}

#[test]
fn an_imu_that_falls_silent_holds_the_robot() {
    let mut rig = new_rig(SLIPPING);
    rig.sensors.imu = Box::new(Some);
    rig.perform(Turn, LEFT);
    rig.sensors.imu = Box::new(|_| None);
    rig.run(5.0);
    assert_eq!(rig.driver.hold(), Some(Hold::Unlocated(LocalizationIssue::NoImu)));
}

#[test]
fn a_sensor_that_appears_in_mid_move_is_taken_up_after_that_move() {
    let mut rig = Rig::with(Settings::default(), SKIDDING, 0);
    rig.send(Move, 1.0);
    rig.run(1.0);
    rig.sensors.imu = Box::new(Some);
    rig.run(1.0);
    assert!(rig.base.is_driven() && state(&rig).localization == "odometry");
    rig.expect_success();
    rig.run(0.1);
    rig.send(Move, 1.0);
    rig.run(3.5);
    rig.sensors.camera = Box::new(Some);
    rig.run(1.0);
    assert!(rig.base.is_driven() && !state(&rig).measured);
    expect_choice(&rig, "imu", "imu");
    rig.expect_success();
    drive_a_square(&mut rig);
    rig.expect_on_target();
    expect_choice(&rig, "camera", "camera");
}

#[test]
fn a_restarted_driver_carries_on_by_its_camera_and_without_it_needs_its_anchor() {
    for has_camera in [true, false] {
        let mut rig = new_rig(SKIDDING);
        rig.sensors.camera = Box::new(Some);
        rig.perform(Move, 1.0);
        rig.send(Move, 2.0);
        rig.run(1.0);
        rig.sensors = Sensors::new(0);
        rig.restart_driver();
        rig.input(Input::Restore(rig.note.unwrap()));
        rig.run(0.5);
        if has_camera {
            rig.sensors.camera = Box::new(Some);
            rig.expect_success();
            rig.expect_on_target();
        } else {
            rig.expect_failure("call `anchor`");
        }
    }
}

#[test]
fn a_camera_does_not_excuse_the_note_that_the_next_driver_may_need() {
    let mut rig = new_rig(BaseErrors::NONE);
    rig.sensors.camera = Box::new(Some);
    rig.is_disk_full = true;
    rig.send(Move, 1.0);
    rig.expect_failure("disk full");
    assert!(!rig.has_moved());
}

#[test]
fn poses_from_another_source_are_not_called_a_camera() {
    let mut rig = new_rig(BaseErrors::NONE);
    let fix = Fix { stamp: rig.now, pose: PoseInMetres::default() };
    rig.input(Input::BoardPose(fix.into()));
    rig.run(0.1);
    expect_choice(&rig, "pose", "`board_pose`");
}

#[test]
fn a_faulty_imu_fails_the_turn_and_leaves_the_robot_with_no_pose() {
    for (spoil, code, words) in SPOILT_GYROS {
        let mut rig = new_rig(BaseErrors::NONE);
        spoil_gyro(&mut rig, spoil);
        rig.send(Turn, LEFT);
        rig.expect_failure(words);
        assert_eq!(level_of(&rig, code), Some(Level::Error));
        assert!(!state(&rig).located, "{words}");
    }
}

#[test]
fn a_robot_that_is_turned_by_hand_while_it_learns_its_bias_only_waits_longer() {
    let mut rig = new_rig(SLIPPING);
    spoil_gyro(&mut rig, |rate| rate + 0.2);
    rig.run(1.5);
    spoil_gyro(&mut rig, |rate| rate);
    drive_a_square(&mut rig);
    rig.expect_on_target();
}

#[test]
fn a_stored_bag_with_no_line_for_localization_means_odometry() {
    assert_eq!(Settings::from_lines(&[]).unwrap().localization, Localization::Odometry);

    let mut rig = new_rig(BaseErrors::NONE);
    rig.sensors.imu = Box::new(Some);
    rig.run(2.0);
    assert_eq!(Settings::from_lines(&rig.driver.health().parameters).unwrap(), Settings::default());
}
