//! What holds the robot, and what fails its command.

use womper_core::protocol::Action::{self, Move, Turn};
use womper_core::protocol::Command;
use womper_core::protocol::Message;

use super::rig::{LEFT, Rig, Tampering};
use crate::driving::*;
use crate::geometry::{PoseInMetres, Velocity};
use crate::localization::Fix;

/// Zero within 0.5 s, then no result and no motion for far longer than the time allowance.
#[track_caller]
fn expect_hold(rig: &mut Rig, hold: Hold) {
    rig.run(0.45);
    assert_eq!((rig.driver.hold(), rig.velocity()), (Some(hold), Velocity::ZERO));
    rig.results.clear();
    rig.velocities.clear();
    rig.run(60.0);
    assert!(rig.results.is_empty() && !rig.has_moved() && !rig.velocities.is_empty());
}

#[track_caller]
fn expect_resumption(rig: &mut Rig) {
    rig.expect_success();
    rig.expect_on_target();
}

#[test]
fn an_emergency_stop_holds_at_once_and_its_release_resumes() {
    let mut rig = Rig::mid_move();
    rig.input(Input::EmergencyStop(true));
    assert_eq!(rig.velocity(), Velocity::ZERO);
    expect_hold(&mut rig, Hold::EmergencyStop);
    rig.input(Input::EmergencyStop(false));
    expect_resumption(&mut rig);
}

#[test]
fn a_silent_agent_holds() {
    let mut rig = Rig::mid_move();
    let command = rig.outstanding.take();
    expect_hold(&mut rig, Hold::AgentSilent);
    rig.outstanding = command;
    expect_resumption(&mut rig);
}

#[test]
fn odometry_that_stops_freezes_or_is_nonsense_holds() {
    let stamp = Rig::mid_move().now;
    let nonsense = |pose| Box::new(move |fix| Some(Fix { pose, ..fix }));
    let faults: [(Tampering, _); 5] = [
        (Box::new(|_| None), Hold::NoOdometry),
        (Box::new(move |fix| Some(Fix { stamp, ..fix })), Hold::NoOdometry),
        (nonsense(PoseInMetres::new(f64::NAN, 0.0, 0.0)), Hold::BadOdometry),
        (nonsense(PoseInMetres::new(0.0, 0.0, f64::INFINITY)), Hold::BadOdometry),
        (nonsense(PoseInMetres::new(0.0, 1e12, 0.0)), Hold::BadOdometry),
    ];
    for (fault, hold) in faults {
        let mut rig = Rig::mid_move();
        rig.odometry = fault;
        expect_hold(&mut rig, hold);
        rig.odometry = Box::new(Some);
        expect_resumption(&mut rig);
    }
}

#[test]
fn odometry_without_stamps_is_taken_as_it_comes() {
    let mut rig = Rig::new();
    rig.odometry = Box::new(|fix| Some(Fix { stamp: Default::default(), ..fix }));
    rig.wander(10, |rig, _| rig.expect_on_target());
}

#[test]
fn one_wild_reading_is_left_out_but_a_lasting_jump_fails() {
    let wild = |fix: Fix| Fix { pose: PoseInMetres::new(40.0, 0.0, 0.0).compose(fix.pose), ..fix };
    let mut rig = Rig::mid_move();
    rig.odometry = Box::new(move |fix| Some(wild(fix)));
    rig.run(0.03);
    rig.odometry = Box::new(Some);
    expect_resumption(&mut rig);

    let mut rig = Rig::mid_move();
    rig.odometry = Box::new(move |fix| Some(wild(fix)));
    rig.run(0.1);
    assert!(!rig.base.is_driven());
    rig.expect_failure("odometry jumped");
}

#[test]
fn a_corrected_pose_that_is_nonsense_is_left_out() {
    let mut rig = Rig::mid_move();
    let pose = PoseInMetres::new(f64::NAN, 0.0, 0.0);
    rig.input(Input::CorrectedPose(Fix { stamp: rig.now, pose }.into()));
    expect_resumption(&mut rig);
}

#[test]
fn a_base_that_only_creeps_fails_when_the_time_allowance_ends() {
    let mut rig = Rig::mid_move();
    rig.motors = |v| Velocity { linear: 0.2 * v.linear, ..v };
    rig.run(6.5);
    assert_ne!(rig.velocity(), Velocity::ZERO);
    rig.run(0.5);
    assert_eq!(rig.velocity(), Velocity::ZERO);
    rig.expect_failure("time allowance of 7.8 s");
}

#[test]
fn motors_that_are_wired_backwards_are_stopped_early() {
    for (action, amount, words) in
        [(Move, 3.0, "drives the wrong way"), (Turn, LEFT, "turns the wrong way")]
    {
        let mut rig = Rig::new();
        rig.motors = |v| Velocity { linear: -v.linear, angular: -v.angular };
        rig.send(action, amount);
        rig.expect_failure(words);
        assert!(rig.base.true_pose().y > -0.12);
    }
}

#[test]
fn a_new_episode_mid_move_fails_even_if_it_is_for_another_robot() {
    for robot in ["robot", "red"] {
        let mut rig = Rig::mid_move();
        rig.input(Input::Message(Message::Command(Command {
            episode: 2,
            robot: robot.into(),
            ..rig.last.clone()
        })));
        assert!(!rig.base.is_driven());
        rig.expect_failure("new episode");
        rig.velocities.clear();
        rig.run(5.0);
        assert!(!rig.has_moved());
    }
}

#[test]
fn absurd_commands_are_refused_by_field_and_do_not_anchor() {
    let good = Rig::new().next(Move, 1.0);
    for (command, words) in [
        (Command { distance: f64::NAN, ..good.clone() }, "`distance` is NaN"),
        (Command { distance: 1e9, ..good.clone() }, "`distance`"),
        (Command { angle: f64::INFINITY, ..good.clone() }, "`angle`"),
        (Command { x: -1e300, ..good.clone() }, "`x` is -1e300"),
        (Command { y: f64::NAN, ..good.clone() }, "`y`"),
        (Command { yaw: f64::NAN, ..good.clone() }, "`yaw`"),
        (Command { action: Action::Unknown(9), ..good.clone() }, "`action` is 9"),
    ] {
        let mut rig = Rig::new();
        rig.repeat(command);
        rig.run(1.0);
        rig.expect_failure(words);
        assert!(!rig.has_moved() && rig.driver.pose().is_none());
        rig.new_episode(2);
        rig.perform(Move, 1.0);
    }
}

#[test]
fn an_idle_driver_leaves_cmd_vel_to_others() {
    let mut rig = Rig::new();
    rig.perform(Move, 1.0);
    rig.run(0.6);
    rig.velocities.clear();
    rig.run(5.0);
    assert!(rig.velocities.is_empty());
}
