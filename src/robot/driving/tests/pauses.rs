//! `pause`, `resume`, `step` and `abort`, as the driver hears them.

use womper_core::protocol::Action::{Move, Turn};
use womper_core::protocol::Control;
use womper_core::protocol::Message;

use super::rig::{LEFT, Rig};
use crate::driving::*;
use crate::geometry::Velocity;

fn set_paused(rig: &mut Rig, revision: u64, paused: bool) {
    rig.input(Input::Message(Message::Control(Control { revision, paused, ..Control::default() })));
}

/// Pauses in mid-move, and drives the robot to its left by hand.
fn paused_and_moved(metres: f64) -> Rig {
    let mut rig = Rig::mid_move();
    set_paused(&mut rig, 1, true);
    assert_eq!(rig.velocity(), Velocity::ZERO);
    rig.run(0.6);
    rig.velocities.clear();
    for (linear, angular) in [(0.0, LEFT), (metres, 0.0), (0.0, 0.0)] {
        rig.base.command(Velocity { linear, angular });
        rig.run(1.0);
    }
    rig.run(30.0);
    assert_eq!((rig.driver.hold(), rig.velocities.len()), (Some(Hold::Paused), 0));
    rig
}

#[test]
fn a_robot_that_was_moved_a_little_in_a_pause_carries_on() {
    let mut rig = paused_and_moved(0.05);
    set_paused(&mut rig, 2, false);
    rig.expect_success();
    rig.expect_on_target();
}

#[test]
fn a_robot_that_was_moved_far_in_a_pause_says_so_and_stays() {
    let mut rig = paused_and_moved(0.4);
    set_paused(&mut rig, 2, false);
    rig.expect_failure("moved");
    assert!(!rig.has_moved());
}

#[test]
fn an_older_resume_undoes_no_pause_and_a_resume_no_emergency_stop() {
    let mut rig = Rig::mid_move();
    set_paused(&mut rig, 3, true);
    set_paused(&mut rig, 2, false);
    assert_eq!(rig.driver.hold(), Some(Hold::Paused));

    rig.input(Input::EmergencyStop(true));
    set_paused(&mut rig, 4, false);
    assert_eq!(rig.driver.hold(), Some(Hold::EmergencyStop));
}

#[test]
fn a_step_finishes_one_command_of_those_that_wait() {
    let mut rig = Rig::mid_move();
    rig.send(Turn, LEFT);
    let step =
        Control { revision: 1, paused: true, episode: 1, last_step: 1, ..Control::default() };
    rig.input(Input::Message(Message::Control(step)));
    rig.run(20.0);

    let finished: Vec<_> =
        rig.results.iter().filter(|r| !r.running).map(|r| (r.step, r.ok)).collect();
    assert_eq!((finished, rig.driver.hold()), (vec![(1, true)], Some(Hold::Paused)));
}

#[test]
fn an_aborted_game_stops_at_once_and_never_goes_on() {
    let mut rig = Rig::mid_move();
    rig.input(Input::Message(Message::Control(Control {
        ended_episodes: vec![1],
        ..Control::default()
    })));
    assert!(!rig.base.is_driven());
    rig.expect_failure("stays ended");

    rig.velocities.clear();
    rig.send(Move, 1.0);
    rig.expect_failure("stays ended");
    assert!(!rig.has_moved());
}
