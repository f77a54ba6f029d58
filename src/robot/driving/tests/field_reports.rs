//! What goes wrong on people's real robots, one test a report. Those that concern ROS types
//! and QoS (`Twist` against `TwistStamped`, stamps, best-effort odometry) are in
//! tests/graph/test_driver.py.

use std::collections::VecDeque;
use std::time::Duration;

use womper_core::protocol::Action::{Move, Turn};

use super::rig::{LEFT, Rig};
use crate::driving::*;
use crate::geometry::{PoseInMetres, Velocity};
use crate::localization::Fix;

/// cyberbotics/webots_ros2#468
#[test]
fn velocities_stream_at_a_fixed_rate() {
    let mut rig = Rig::new();
    rig.perform(Move, 3.0);
    let period = rig.settings.control_period();
    assert!(rig.velocities.len() > 350);
    assert!(rig.velocities.array_windows().all(|[a, b]| b.0 - a.0 == period));
}

/// linorobot/linorobot2_hardware#101
#[test]
fn a_base_with_no_timeout_is_stopped_when_the_driver_shuts_down() {
    let mut rig = Rig::mid_move();
    rig.input(Input::Shutdown("SIGTERM".into()));
    assert!(!rig.base.is_driven());
    rig.expect_failure("shutting down");
}

/// linorobot/linorobot2_hardware#101
#[test]
fn a_base_with_no_timeout_is_stopped_by_the_watchdog_when_the_driver_is_killed() {
    for guarded in [false, true] {
        let mut rig = Rig::mid_move();
        rig.watchdog = guarded.then(|| Watchdog::new(Duration::from_millis(300)));
        rig.run(0.1);
        rig.driver_alive = false;
        rig.run(0.5);
        assert_eq!(rig.base.is_driven(), !guarded);
    }
}

/// ros2/rosbag2#1527
#[test]
fn odometry_that_never_comes_is_named_and_nothing_moves() {
    let mut rig = Rig::new();
    rig.odometry = Box::new(|_| None);
    rig.restart_driver();
    rig.send(Move, 1.0);
    rig.run(30.0);
    assert!(rig.driver.hold().unwrap().to_string().contains("`odom`"));
    assert!(!rig.has_moved() && rig.results.is_empty());
}

/// ros2/ros2#698
#[test]
fn messages_lost_before_discovery_do_no_harm() {
    let mut rig = Rig::new();
    rig.loss = 1.0;
    rig.send(Move, 1.0);
    rig.run(2.0);
    rig.loss = 0.0;
    rig.expect_success();
    rig.expect_on_target();
}

/// ros-navigation/navigation2#1655, ROBOTIS-GIT/turtlebot3#1141
#[test]
fn turning_and_driving_across_the_seam_at_pi_neither_spins_nor_spikes() {
    let mut rig =
        Rig::with(Settings::default(), BaseErrors { noise: 0.002, ..BaseErrors::default() }, 0);
    // The board's seam is to the west, and the odometry's to the south.
    for _ in 0..8 {
        assert!(rig.perform(Turn, LEFT) < 2.5);
        rig.velocities.clear();
        rig.perform(Move, 1.0);
        rig.expect_on_target();
        assert!(rig.velocities.iter().all(|(_, v)| v.angular.abs() < 0.3));
    }
}

/// ros-navigation/navigation2#1655
#[test]
fn a_turn_that_never_ends_times_out() {
    let mut rig = Rig::new();
    rig.motors = |_| Velocity::ZERO;
    rig.send(Turn, LEFT);
    rig.expect_failure("stalled");
}

/// ros-navigation/navigation2#5838
#[test]
fn a_second_identical_move_succeeds_only_by_moving() {
    let mut rig = Rig::new();
    rig.perform(Move, 1.0);
    rig.perform(Move, 1.0);
    assert!((rig.base.true_pose().y - 1.0).abs() < 0.01);
    rig.motors = |_| Velocity::ZERO;
    rig.send(Move, 1.0);
    rig.expect_failure("stalled");
}

/// DFKI-NI/mir_robot#140
#[test]
fn odometry_may_start_anywhere_and_on_any_clock() {
    let mut rig = Rig::new();
    let origin = PoseInMetres::new(-412.5, 77.0, 2.9);
    rig.odometry = Box::new(move |Fix { stamp, pose }| {
        Some(Fix { stamp: stamp - Duration::from_secs(900), pose: origin.compose(pose) })
    });
    rig.restart_driver();
    rig.input(Input::ForgetAnchor);
    rig.wander(20, |rig, _| rig.expect_on_target());
}

/// gazebosim/gz-sim#872
#[test]
fn stopping_errors_do_not_add_up() {
    let mut rig = Rig::new();
    rig.wander(1000, |rig, _| rig.expect_on_target());
}

/// gazebosim/gz-sim#872
#[test]
fn a_corrected_pose_that_is_late_and_in_its_own_frame_cancels_drift() {
    let worst_error = |corrected: bool| {
        let mut rig =
            Rig::with(Settings::default(), BaseErrors { slip: 0.06, ..BaseErrors::default() }, 5);
        let map = PoseInMetres::new(12.0, -3.0, 1.0);
        let mut on_its_way = VecDeque::new();
        let mut worst = 0.0_f64;
        for (action, amount) in [(Move, 2.0), (Turn, -LEFT)].repeat(12) {
            rig.send(action, amount);
            while rig.results.iter().all(|result| result.running) {
                let pose = map.compose(rig.base.true_pose());
                on_its_way.push_back(Fix { stamp: rig.now, pose });
                rig.run(0.09);
                if corrected && on_its_way.len() > 1 {
                    rig.input(Input::CorrectedPose(on_its_way.pop_front().unwrap().into()));
                }
            }
            rig.expect_success();
            worst = worst.max(rig.error().0);
        }
        worst
    };
    assert!(worst_error(false) > 0.2);
    assert!(worst_error(true) < 0.02);
}

/// CCNYRoboticsLab/imu_tools#164
#[test]
fn a_clock_that_jumps_back_fails_the_move_and_the_driver_goes_on() {
    let mut rig = Rig::new();
    rig.send(Turn, LEFT);
    rig.run(1.0);
    rig.now -= Duration::from_secs(500);
    rig.input(Input::Tick);
    assert!(!rig.base.is_driven());
    rig.expect_failure("clock jumped back");
    rig.new_episode(2);
    rig.perform(Move, 1.0);
    rig.expect_on_target();
}

/// ros2/rosbag2#99
#[test]
fn a_clock_that_stands_still_holds_the_robot() {
    let mut rig = Rig::mid_move();
    rig.input(Input::ClockStalled);
    assert_eq!((rig.driver.hold(), rig.velocity()), (Some(Hold::ClockStalled), Velocity::ZERO));
    rig.expect_success();
    rig.expect_on_target();
}
