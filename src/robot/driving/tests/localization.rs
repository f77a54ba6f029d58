//! Driving by an IMU and by poses on the board, on a base that skids as a TurtleBot 3 does.

use std::time::Duration;

use womper_core::protocol::Action::{Move, Shoot, Turn};

use super::rig::{LEFT, Rig, START};
use crate::driving::*;
use crate::geometry::PoseInMetres;
use crate::localization::{AbsoluteFix, Fix, ImuReading, Localization, LocalizationIssue};

pub const SKIDDING: BaseErrors = BaseErrors {
    delay: 0.02,
    linear_acceleration: 1.0,
    slip: 0.02,
    wheel_scale_error: 0.02,
    veer: 0.03,
    turn_slip: 0.14,
    turn_shift: 0.04,
    gyro_bias: 0.02,
    gyro_noise: 0.005,
    ..BaseErrors::NONE
};
pub const CARELESS: BaseErrors =
    BaseErrors { placement_error: 0.1, placement_yaw_error: 0.35, ..SKIDDING };

fn settings(localization: Localization) -> Settings {
    Settings { localization, ..Settings::default() }
}

pub fn camera_rig(flaws: BaseErrors, seed: u64) -> Rig {
    let mut rig = Rig::with(settings(Localization::Camera), flaws, seed);
    rig.sensors.camera = Box::new(Some);
    rig
}

pub fn imu_rig(has_orientation: bool) -> Rig {
    let flaws =
        BaseErrors { turn_slip: 0.14, gyro_bias: 0.05, gyro_noise: 0.005, ..BaseErrors::NONE };
    let mut rig = Rig::with(settings(Localization::Imu), flaws, 3);
    rig.sensors.imu =
        Box::new(move |imu| Some(ImuReading { yaw: imu.yaw.filter(|_| has_orientation), ..imu }));
    rig
}

fn mid_move(mut rig: Rig) -> Rig {
    rig.perform(Turn, 0.0);
    rig.send(Move, 3.0);
    rig.run(2.0);
    assert!(rig.base.is_driven());
    rig
}

#[track_caller]
fn expect_hold(rig: &mut Rig, seconds: f64, issue: LocalizationIssue) {
    rig.run(seconds);
    assert_eq!(rig.driver.hold(), Some(Hold::Unlocated(issue)));
    assert!(!rig.base.is_driven());
}

#[track_caller]
fn expect_arrival(rig: &mut Rig) {
    rig.expect_success();
    rig.expect_on_target();
}

#[test]
fn scales_correct_wheels_that_are_wrong_by_a_fixed_share() {
    let flaws = BaseErrors { wheel_scale_error: 0.05, turn_slip: 0.14, ..BaseErrors::NONE };
    let mut plain = Rig::with(Settings::default(), flaws, 0);
    plain.perform(Move, 2.0);
    plain.perform(Turn, LEFT);
    assert!(plain.error().0 > 0.04 && plain.error().1 > 8.0);

    let scaled = Settings { linear_scale: 1.05, angular_scale: 1.05 * 0.86, ..Settings::default() };
    Rig::with(scaled, flaws, 0).wander(20, |rig, _| rig.expect_on_target());
}

#[test]
fn an_imu_with_a_bias_keeps_the_heading_with_or_without_an_orientation() {
    for has_orientation in [false, true] {
        let mut rig = imu_rig(has_orientation);
        rig.send(Turn, LEFT);
        expect_hold(&mut rig, 2.0, LocalizationIssue::LearningBias);
        rig.expect_success();
        rig.run(120.0);
        rig.wander(20, |rig, _| {
            assert!(rig.error().0 < 0.04 && rig.error().1 < 2.0, "{:?}", rig.error())
        });
    }
}

#[test]
fn an_imu_that_comes_later_than_the_odometry_still_counts() {
    let (mut rig, mut on_its_way) = (imu_rig(false), std::collections::VecDeque::new());
    rig.sensors.imu = Box::new(move |imu| {
        on_its_way.push_back(ImuReading { yaw: None, ..imu });
        (on_its_way.len() > 15).then(|| on_its_way.pop_front().unwrap())
    });
    for _ in 0..4 {
        rig.perform(Turn, LEFT);
        assert!(rig.error().1 < 3.0, "{:?}", rig.error());
    }
}

#[test]
fn an_imu_that_falls_silent_holds_and_one_that_is_frozen_fails() {
    let mut rig = mid_move(imu_rig(false));
    let working = std::mem::replace(&mut rig.sensors.imu, Box::new(|_| None));
    expect_hold(&mut rig, 0.45, LocalizationIssue::NoImu);
    rig.sensors.imu = working;
    expect_arrival(&mut rig);

    rig.sensors.imu = Box::new(|imu| Some(ImuReading { yaw: None, rate: Some(0.05), ..imu }));
    rig.send(Turn, LEFT);
    rig.expect_failure("the IMU shows nothing");
    assert!(rig.base.true_pose().turn_to(START).abs() < LEFT / 2.0);
}

#[test]
fn an_imu_whose_orientation_is_reset_does_not_turn_the_robot() {
    let mut rig = mid_move(imu_rig(true));
    rig.sensors.imu = Box::new(|imu| Some(ImuReading { yaw: imu.yaw.map(|yaw| yaw + 2.0), ..imu }));
    expect_arrival(&mut rig);
}

#[test]
fn with_a_camera_every_stop_is_on_target_from_a_careless_start() {
    for seed in 0..8 {
        let mut rig = camera_rig(CARELESS, seed);
        if seed % 2 == 0 {
            rig.sensors.imu = Box::new(Some);
        }
        rig.wander(25, |rig, _| rig.expect_on_target());
    }
}

#[test]
fn a_robot_that_turns_about_one_side_of_its_axle_comes_to_rest_on_target() {
    for (seed, pivot_left) in [(0, -0.009), (1, 0.02), (2, -0.03)] {
        let mut rig = camera_rig(BaseErrors { pivot_left, turn_shift: 0.0, ..CARELESS }, seed);
        rig.wander(25, |rig, _| rig.expect_on_target());
    }
}

#[test]
fn a_shift_that_is_random_costs_time_but_every_move_is_on_target() {
    let mut rig = camera_rig(SKIDDING, 1);
    for round in 0..8 {
        rig.send(Turn, -LEFT);
        rig.run(1.5);
        let (sin, cos) = f64::from(round).sin_cos();
        rig.base.carry_to(rig.base.true_pose().compose(PoseInMetres::new(
            0.03 * cos,
            0.03 * sin,
            0.0,
        )));
        rig.expect_success();
        rig.perform(Move, 0.5);
        rig.expect_on_target();
    }
}

#[test]
fn poses_may_be_in_a_map_in_which_the_board_lies_anywhere() {
    let board = PoseInMetres::new(12.0, -3.0, 2.5);
    let settings = Settings { board_origin: [12.0, -3.0, 2.5], ..settings(Localization::Pose) };
    let mut rig = Rig::with(settings, CARELESS, 2);
    rig.sensors.camera = Box::new(move |fix| Some(Fix { pose: board.compose(fix.pose), ..fix }));
    rig.wander(8, |rig, _| rig.expect_on_target());
}

#[test]
fn outliers_are_left_out() {
    let (mut rig, mut count) = (camera_rig(SKIDDING, 3), 0);
    rig.sensors.camera = Box::new(move |fix| {
        count += 1;
        let error = match count % 12 {
            1 => PoseInMetres::new(0.5, 0.0, 0.0),
            5 | 6 => PoseInMetres::new(0.0, 0.08, 0.0),
            9 => PoseInMetres::new(0.0, 0.0, LEFT),
            _ => PoseInMetres::default(),
        };
        Some(Fix { pose: fix.pose.compose(error), ..fix })
    });
    rig.wander(12, |rig, _| rig.expect_on_target());
}

#[test]
fn a_lost_pose_holds_the_robot_until_it_is_seen_again() {
    let mut rig = mid_move(camera_rig(SKIDDING, 4));
    rig.sensors.camera = Box::new(|_| None);
    expect_hold(&mut rig, 1.3, LocalizationIssue::PoseLost);
    expect_hold(&mut rig, 30.0, LocalizationIssue::PoseLost);
    rig.sensors.camera = Box::new(Some);
    expect_arrival(&mut rig);
}

#[test]
fn an_arrival_is_not_reported_without_a_pose_from_after_the_stop() {
    let mut rig = mid_move(camera_rig(SKIDDING, 4));
    while rig.velocity().linear > 0.05 {
        rig.step();
    }
    rig.sensors.camera = Box::new(|_| None);
    rig.base.carry_to(rig.base.true_pose().compose(PoseInMetres::new(0.0, 0.03, 0.0)));
    rig.run(5.0);
    assert!(rig.results.iter().all(|result| result.running));
    rig.sensors.camera = Box::new(Some);
    expect_arrival(&mut rig);
}

#[test]
fn poses_that_cannot_be_used_say_why_and_move_nothing() {
    let good = AbsoluteFix::from(Fix { stamp: Duration::ZERO, pose: START });
    let with = |stamp, pose| AbsoluteFix::from(Fix { stamp, pose });
    for (pose, issue) in [
        (
            with(Duration::ZERO, PoseInMetres::new(f64::NAN, 0.0, 0.0)),
            LocalizationIssue::PoseAbsurd,
        ),
        (AbsoluteFix { covariance: [[f64::NAN; 3]; 3], ..good }, LocalizationIssue::PoseAbsurd),
        (AbsoluteFix { covariance: [[1.0; 3]; 3], ..good }, LocalizationIssue::PoseVague),
        (with(Duration::from_secs(5), START), LocalizationIssue::PoseStale),
    ] {
        let mut rig = Rig::with(settings(Localization::Camera), BaseErrors::NONE, 0);
        rig.send(Move, 1.0);
        expect_hold(&mut rig, 0.5, LocalizationIssue::NoPose);
        for _ in 0..5 {
            rig.input(Input::BoardPose(pose));
            expect_hold(&mut rig, 0.2, issue);
        }
        assert!(!rig.has_moved());
    }
}

#[test]
fn a_robot_that_is_carried_off_stops_and_one_that_is_put_back_needs_no_anchor() {
    let mut rig = mid_move(camera_rig(SKIDDING, 5));
    rig.base.carry_to(PoseInMetres::new(1.0, 1.0, 0.0));
    expect_hold(&mut rig, 0.62, LocalizationIssue::PoseDisputed);
    rig.expect_failure("off its course");
    rig.new_episode(2);
    rig.send(Move, 1.0);
    rig.expect_failure("seen at (2.");

    rig.base.carry_to(PoseInMetres::new(0.1, -0.1, 0.0));
    rig.run(1.0);
    rig.new_episode(3);
    rig.perform(Move, 1.0);
    rig.expect_on_target();
}

#[test]
fn a_restarted_driver_carries_on() {
    for (action, amount) in [(Move, 2.0), (Turn, LEFT), (Turn, 2.0 * LEFT)] {
        for seconds_in in [1.0, 1.8] {
            let mut rig = camera_rig(SKIDDING, 6);
            rig.perform(Move, 1.0);
            rig.send(action, amount);
            rig.run(seconds_in);
            rig.restart_driver();
            expect_arrival(&mut rig);
        }
    }
}

#[test]
fn a_restarted_driver_neither_shoots_again_nor_plays_its_game_again() {
    let mut rig = camera_rig(SKIDDING, 6);
    rig.input(Input::Hook { action: Shoot, ready: true });
    rig.perform(Turn, LEFT);
    rig.send(Shoot, 0.0);
    rig.run(2.0);
    rig.restart_driver();
    rig.input(Input::Hook { action: Shoot, ready: true });
    rig.expect_failure("may have called its service already");
    assert_eq!(rig.hook_calls.len(), 1);

    let mut rig = mid_move(camera_rig(SKIDDING, 6));
    rig.restart_driver();
    rig.input(Input::Restore(rig.note.unwrap()));
    rig.new_episode(1);
    rig.results.clear();
    rig.send(Turn, 0.0);
    rig.expect_failure("not played again");
}

/// AMCL latches its pose, and gives a new one only after 0.25 m or 0.2 rad.
fn like_amcl(mut last: PoseInMetres) -> Box<dyn FnMut(Fix) -> Option<Fix>> {
    Box::new(move |fix| {
        let has_moved = last.distance_to(fix.pose) > 0.25 || last.turn_to(fix.pose).abs() > 0.2;
        last = if has_moved { fix.pose } else { last };
        has_moved.then_some(fix)
    })
}

#[test]
fn a_source_that_speaks_only_on_the_move_is_enough_and_its_loss_is_noticed() {
    let settings = Settings { pose_timeout: 0.0, ..settings(Localization::Pose) };
    let mut rig = Rig::with(settings, SKIDDING, 7);
    rig.input(Input::BoardPose(Fix { stamp: Duration::from_secs(3), pose: START }.into()));
    rig.sensors.camera = like_amcl(START);
    rig.run(20.0);
    for (action, amount) in [(Move, 3.0), (Turn, -LEFT)].repeat(4) {
        rig.perform(action, amount);
        assert!(rig.error().0 < 0.03 && rig.error().1 < 3.0, "{:?}", rig.error());
    }
    rig.sensors.camera = Box::new(|_| None);
    rig.send(Move, 3.0);
    expect_hold(&mut rig, 3.6, LocalizationIssue::PoseLost);
}

#[test]
fn a_corrected_pose_counts_by_its_covariance() {
    let error_after = |first_variance: f64, later_variance: f64| {
        let mut rig = Rig::new();
        rig.perform(Turn, 0.0);
        let mut correct = |x, variance| {
            let covariance = [[variance, 0.0, 0.0], [0.0, variance, 0.0], [0.0; 3]];
            let fix = Fix { stamp: rig.now, pose: PoseInMetres::new(x, 0.0, 0.0) };
            rig.input(Input::CorrectedPose(AbsoluteFix { fix, covariance }));
        };
        correct(5.0, first_variance);
        correct(5.06, later_variance);
        rig.perform(Move, 1.0);
        rig.error().0
    };
    assert!(error_after(0.0, 0.0) > 0.05, "a pose with no covariance is believed");
    assert!(error_after(0.25, 0.001) < 0.01, "a rough first guess is mended");
    assert!(error_after(0.0, 0.25) < 0.01, "a rough later one counts for little");
}
