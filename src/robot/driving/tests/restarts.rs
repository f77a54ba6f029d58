//! A new driver with a new agent, where only the stored note tells that the robot has moved.

use super::rig::{Rig, START};
use crate::protocol::Action::Move;
use crate::robot::driving::*;

#[derive(Clone, Copy)]
enum End {
    Killed,
    ShutDownInMidMove,
    ShutDown,
}

/// Drives one tile, then restarts everything. Returns whether `episode` then moves the robot.
fn moves_after_restart(end: End, restarts_base: bool, episode: u32) -> bool {
    let mut rig = Rig::new();
    rig.perform(Move, 1.0);
    if let End::ShutDownInMidMove = end {
        rig.send(Move, 1.0);
        rig.run(1.0);
    }
    if !matches!(end, End::Killed) {
        rig.input(Input::Shutdown("SIGINT".into()));
    }
    if restarts_base {
        rig.base = LoopbackBase::new(START, Flaws::default(), 0).unwrap();
    }
    rig.restart_driver();
    rig.input(Input::Restore(rig.note.unwrap()));
    rig.velocities.clear();
    rig.new_episode(episode);
    rig.send(Move, 1.0);
    assert_eq!(rig.await_result().reason.contains("no anchor"), !rig.has_moved());
    rig.has_moved()
}

#[test]
fn only_a_new_game_on_a_base_that_a_person_started_anew_is_taken_on_trust() {
    for (end, restarts_base, episode, moves) in [
        (End::Killed, false, 1, false),
        (End::Killed, false, 2, false),
        (End::Killed, true, 2, false),
        (End::ShutDownInMidMove, true, 2, false),
        (End::ShutDown, false, 2, false),
        (End::ShutDown, true, 1, false),
        (End::ShutDown, true, 2, true),
    ] {
        assert_eq!(moves_after_restart(end, restarts_base, episode), moves);
    }
}

#[test]
fn the_anchor_service_allows_a_new_game_but_not_the_old_one() {
    let mut rig = Rig::mid_move();
    rig.restart_driver();
    rig.input(Input::Restore(rig.note.unwrap()));
    rig.base = LoopbackBase::new(START, Flaws::default(), 0).unwrap();
    rig.input(Input::ForgetAnchor);
    assert_eq!(rig.note, None);

    rig.new_episode(1);
    rig.send(Move, 1.0);
    rig.expect_failure("no anchor");
    rig.new_episode(2);
    rig.perform(Move, 1.0);
    rig.expect_on_target();
}

#[test]
fn a_driver_that_is_still_listening_for_a_stop_does_not_move() {
    let mut rig = Rig::new();
    rig.input(Input::Starting(true));
    rig.send(Move, 1.0);
    rig.run(2.0);
    assert!(!rig.has_moved());
    rig.input(Input::Starting(false));
    rig.expect_success();
}
