//! A new driver with a new agent, where only the stored note tells that the robot has moved.

use super::rig::{Rig, START, STEP};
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
        rig.base = LoopbackBase::new(START, BaseErrors::default(), 0).unwrap();
    }
    restart_with_note(&mut rig);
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

/// Ends the driver of an idle robot that is a tile from its start, and starts the next one.
fn restarted_off_its_start() -> Rig {
    let mut rig = Rig::new();
    rig.perform(Move, 1.0);
    rig.input(Input::Shutdown("SIGINT".into()));
    restart_with_note(&mut rig);
    rig
}

fn restart_with_note(rig: &mut Rig) {
    rig.restart_driver();
    rig.input(Input::Restore(rig.note.unwrap()));
}

#[test]
fn a_base_that_restarts_under_a_new_driver_is_not_taken_to_be_on_its_start() {
    for (seconds, end) in [(0.1, None), (0.0, Some(End::Killed)), (0.1, Some(End::ShutDown))] {
        let mut rig = restarted_off_its_start();
        rig.run(seconds);
        rig.base = LoopbackBase::new(rig.base.true_pose(), BaseErrors::default(), 0).unwrap();
        if let Some(End::ShutDown) = end {
            rig.input(Input::Shutdown("SIGINT".into()));
        }
        if end.is_some() {
            restart_with_note(&mut rig);
        }
        rig.velocities.clear();
        rig.new_episode(2);
        rig.send(Move, 1.0);
        rig.expect_failure("no anchor");
        assert!(!rig.has_moved());
    }
}

#[test]
fn a_new_simulation_is_trusted_however_late_its_game_begins() {
    let mut rig = Rig::mid_move();
    rig.input(Input::Shutdown("SIGINT".into()));
    rig.expect_failure("shutting down");
    (rig.base, rig.now) =
        (LoopbackBase::new(START, BaseErrors::NONE, 0).unwrap(), rig.now - 900 * STEP);
    restart_with_note(&mut rig);
    rig.run(20.0);
    rig.new_episode(2);
    rig.perform(Move, 1.0);
    rig.expect_on_target();
}

#[test]
fn the_anchor_service_allows_a_new_game_but_not_the_old_one() {
    let mut rig = Rig::mid_move();
    restart_with_note(&mut rig);
    rig.base = LoopbackBase::new(START, BaseErrors::default(), 0).unwrap();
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
