//! Odometry that does not follow the commands, and motors that do not. Judged on true poses.

use std::collections::VecDeque;
use std::time::Duration;

use womper_core::protocol::Action::{self, Move, Turn};
use womper_core::protocol::Command;

use super::rig::{LEFT, Rig, START, Tampering};
use crate::driving::*;
use crate::geometry::{PoseInMetres, Velocity};
use crate::localization::Fix;

/// A base that needs some way to stop.
fn rig() -> Rig {
    let flaws = BaseErrors {
        delay: 0.02,
        linear_acceleration: 1.0,
        angular_acceleration: 4.0,
        ..BaseErrors::NONE
    };
    Rig::with(Settings::default(), flaws, 0)
}

/// The command fails with these words, within a fifth of a tile and 45° of where the robot is now.
#[track_caller]
fn expect_early_stop(rig: &mut Rig, words: &str) {
    let before = rig.base.true_pose();
    rig.expect_failure(words);
    rig.run(1.0);
    let after = rig.base.true_pose();
    let (metres, degrees) = (before.distance_to(after), before.turn_to(after).abs().to_degrees());
    assert!(metres <= 0.1 && degrees <= 45.0, "{words}: {metres} m, {degrees}°");
}

fn frozen() -> Tampering {
    let mut first = None;
    Box::new(move |fix| Some(Fix { pose: *first.get_or_insert(fix.pose), ..fix }))
}

/// The odometry of a base that is switched on at its next reading.
fn from_zero() -> Tampering {
    let mut origin = None;
    Box::new(move |fix| {
        Some(Fix { pose: fix.pose.seen_from(*origin.get_or_insert(fix.pose)), ..fix })
    })
}

fn late(readings: usize) -> Tampering {
    let mut on_its_way = VecDeque::new();
    Box::new(move |fix| {
        on_its_way.push_back(fix);
        (on_its_way.len() > readings).then(|| on_its_way.pop_front().unwrap())
    })
}

const MOTIONS: [(Action, f64); 3] = [(Move, 3.0), (Move, -3.0), (Turn, 2.0 * LEFT)];

/// RoverRobotics/roverrobotics_ros2#65
#[test]
fn frozen_odometry_stops_the_robot_early_and_is_named() {
    for (action, amount) in MOTIONS {
        for seconds_in in [0.0, 0.7, 1.0, 1.13] {
            let mut rig = rig();
            rig.send(action, amount);
            rig.run(seconds_in);
            rig.odometry = frozen();
            expect_early_stop(&mut rig, "the odometry is frozen");
        }
    }
}

#[test]
fn a_robot_that_may_have_moved_unseen_begins_no_other_game() {
    // The game is replaced before the driver gives up, or after.
    for seconds in [0.55, 3.0] {
        let mut rig = rig();
        rig.odometry = frozen();
        rig.send(Move, 1.0);
        rig.run(seconds);
        rig.velocities.clear();
        rig.new_episode(2);
        rig.send(Move, 1.0);
        rig.expect_failure("no longer knows where the robot is");
        assert!(!rig.has_moved());
    }
}

#[test]
fn odometry_with_only_a_position_or_only_an_orientation_is_named() {
    let mut rig = rig();
    rig.odometry = Box::new(|fix| Some(Fix { pose: PoseInMetres { yaw: 0.0, ..fix.pose }, ..fix }));
    rig.send(Turn, LEFT);
    expect_early_stop(&mut rig, "has no orientation");

    let mut rig = self::rig();
    rig.odometry =
        Box::new(|fix| Some(Fix { pose: PoseInMetres::new(0.0, 0.0, fix.pose.yaw), ..fix }));
    rig.perform(Turn, LEFT);
    rig.send(Move, 1.0);
    expect_early_stop(&mut rig, "has no position");
}

#[test]
fn blocked_wheels_are_not_driven_for_long() {
    for (action, amount) in MOTIONS {
        let mut rig = rig();
        rig.send(action, amount);
        rig.run(1.0);
        rig.motors = |_| Velocity::ZERO;
        rig.run(0.9);
        assert_eq!(rig.velocity(), Velocity::ZERO);
        rig.expect_failure("the wheels are blocked");
    }
}

#[test]
fn a_base_that_is_late_once_is_waited_for_and_one_that_is_always_late_is_named() {
    let slow = BaseErrors { delay: 0.5, ..BaseErrors::NONE };
    let mut rig = Rig::with(Settings::default(), slow, 0);
    rig.send(Move, 3.0);
    while rig.driver.hold() != Some(Hold::NoResponse) {
        assert!(rig.base.true_pose().y < 0.1);
        rig.step();
    }
    rig.run(0.5);
    assert_eq!(rig.driver.hold(), None);
    rig.expect_failure("`base_latency`");

    let mut rig = Rig::with(Settings { base_latency: 0.5, ..Settings::default() }, slow, 0);
    rig.perform(Move, 3.0);
    rig.expect_on_target();
}

/// hoverboard-robotics/hoverboard-driver#20
#[test]
fn a_base_that_restarts_in_mid_command_fails_it_wherever_that_is() {
    for (action, amount) in MOTIONS {
        for (seconds_in, silence) in [(2.1, 2.0), (0.4, 2.0), (0.9, 0.0)] {
            let mut rig = rig();
            rig.send(action, amount);
            rig.run(seconds_in);
            rig.odometry = Box::new(|_| None);
            rig.run(silence);
            rig.odometry = from_zero();
            expect_early_stop(&mut rig, "the odometry began again from zero");
        }
    }
}

#[test]
fn a_base_that_restarts_between_commands_does_not_move_until_it_is_anchored_anew() {
    let mut rig = rig();
    rig.perform(Turn, LEFT);
    rig.odometry = Box::new(|_| None);
    rig.run(2.0);
    rig.odometry = from_zero();
    rig.run(1.0);
    rig.velocities.clear();
    rig.send(Move, 1.0);
    rig.expect_failure("began again from zero");
    rig.new_episode(2);
    rig.send(Move, 1.0);
    rig.expect_failure("`anchor`");
    assert!(!rig.has_moved());

    rig.base.carry_to(START);
    rig.input(Input::ForgetAnchor);
    rig.new_episode(3);
    rig.perform(Move, 1.0);
    rig.expect_on_target();
}

/// UniflexAI/tinynav#117
#[test]
fn a_base_with_a_dead_band_arrives() {
    for (linear_dead_band, angular_dead_band) in [(0.05, 0.0), (0.05, 0.3), (0.08, 0.6)] {
        for delay in [0.0, 0.04] {
            let flaws =
                BaseErrors { linear_dead_band, angular_dead_band, delay, ..BaseErrors::NONE };
            Rig::with(Settings::default(), flaws, 4).wander(30, |rig, _| rig.expect_on_target());
        }
    }
}

/// turtlebot/turtlebot4#572
#[test]
fn odometry_that_is_a_little_late_is_driven_by_and_later_is_named() {
    let mut rig = rig();
    rig.odometry = late(10);
    rig.run(1.0);
    rig.wander(15, |rig, _| rig.expect_on_target());

    for (action, amount) in MOTIONS {
        let mut rig = self::rig();
        rig.odometry = late(23);
        rig.run(1.0);
        rig.send(action, amount);
        expect_early_stop(&mut rig, "the odometry comes 0.7 s late");
    }
}

/// turtlebot/turtlebot4#404
#[test]
fn a_base_whose_clock_is_ahead_and_that_ignores_us_has_the_offset_named() {
    let mut rig = rig();
    rig.odometry = Box::new(|fix| Some(Fix { stamp: fix.stamp + Duration::from_secs(180), ..fix }));
    rig.run(0.1);
    rig.perform(Move, 1.0);
    rig.motors = |_| Velocity::ZERO;
    rig.send(Move, 1.0);
    rig.expect_failure("clock is 180.0 s ahead of this computer's");
}

#[test]
fn two_publishers_of_odometry_are_named() {
    let other_robots = [PoseInMetres::default(), PoseInMetres::new(3.0, 1.0, 0.5)];
    for (action, amount) in MOTIONS {
        for (other, every) in other_robots.into_iter().flat_map(|pose| [(pose, 2), (pose, 3)]) {
            let (mut rig, mut count) = (rig(), 0);
            rig.odometry = Box::new(move |fix| {
                count += 1;
                Some(if count % every == 0 { Fix { pose: other, ..fix } } else { fix })
            });
            rig.send(action, amount);
            expect_early_stop(&mut rig, "more than one node publishes on `odom`");
        }
    }
}

#[test]
fn a_push_is_judged_by_the_room_that_the_robot_has() {
    // The lanes have 5 cm to spare, and a robot alone on its row has more.
    for (robot, x, push, arrives) in
        [("red", 0.5, 0.07, false), ("red", 0.5, 0.03, true), ("robot", 0.0, 0.07, true)]
    {
        let mut rig =
            Rig::with(Settings { robot: robot.into(), ..Settings::default() }, BaseErrors::NONE, 0);
        rig.last = Command { robot: robot.into(), x, ..rig.last.clone() };
        rig.send(Move, 2.0);
        rig.run(1.0);
        let aside = PoseInMetres::new(0.0, push, 0.0);
        rig.odometry = Box::new(move |fix| Some(Fix { pose: aside.compose(fix.pose), ..fix }));
        if arrives {
            rig.expect_success();
        } else {
            rig.run(0.1);
            assert!(!rig.base.is_driven());
            rig.expect_failure("0.07 m off its course, where there is room for 0.04 m");
        }
    }
}
