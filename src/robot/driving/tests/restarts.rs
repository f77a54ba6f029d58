//! When a new driver may take its robot to stand on its start.

use womper_core::protocol::Action::{Move, Turn};
use womper_core::protocol::{FloorRobot, FloorState, Message};

use super::rig::{LEFT, Rig, START};
use crate::driving::*;
use crate::geometry::Velocity;
use crate::localization::AnchorNote;

fn restart_driver(rig: &mut Rig, note: Option<AnchorNote>) {
    rig.restart_driver();
    note.into_iter().for_each(|note| rig.input(Input::Restore(note)));
    rig.velocities.clear();
}

/// As after a change of battery: the robot stays where it is, and its odometry reads zero.
fn restart_base(rig: &mut Rig) {
    rig.base = LoopbackBase::new(rig.base.true_pose(), BaseErrors::default(), 0).unwrap();
}

#[track_caller]
fn expect_to_need_its_anchor(rig: &mut Rig) {
    rig.new_episode(rig.last.episode + 1);
    rig.send(Move, 1.0);
    rig.expect_failure("call `anchor`");
    assert!(!rig.has_moved());
}

#[test]
fn a_robot_that_was_driven_needs_its_anchor_however_its_driver_and_its_base_ended() {
    for (is_killed, restarts_base) in [(true, true), (true, false), (false, true), (false, false)] {
        let mut rig = Rig::new();
        rig.perform(Turn, 2.0 * LEFT);
        if !is_killed {
            rig.input(Input::Shutdown("SIGINT".into()));
        }
        if restarts_base {
            restart_base(&mut rig);
        }
        let note = rig.note;
        restart_driver(&mut rig, note);
        expect_to_need_its_anchor(&mut rig);
    }
}

#[test]
fn a_robot_that_somebody_else_has_driven_needs_its_anchor() {
    for is_driver_running in [true, false] {
        let mut rig = Rig::new();
        let note = rig.note;
        rig.driver_alive = is_driver_running;
        for angular in [1.0, 0.0] {
            rig.base.command(Velocity { linear: 0.0, angular });
            rig.run(1.0);
        }
        if !is_driver_running {
            rig.driver_alive = true;
            restart_driver(&mut rig, note);
        }
        expect_to_need_its_anchor(&mut rig);
    }
}

#[test]
fn a_note_that_cannot_be_read_is_no_proof() {
    let mut rig = Rig::new();
    restart_driver(&mut rig, Some(AnchorNote::default()));
    expect_to_need_its_anchor(&mut rig);
}

#[test]
fn a_lost_note_is_no_proof_once_the_wheels_have_shown_a_drive() {
    let mut rig = Rig::new();
    rig.perform(Turn, LEFT);
    rig.note = None;
    restart_driver(&mut rig, None);
    expect_to_need_its_anchor(&mut rig);

    restart_base(&mut rig);
    let note = rig.note;
    restart_driver(&mut rig, note);
    expect_to_need_its_anchor(&mut rig);
}

#[test]
fn a_robot_does_not_move_until_its_note_is_stored() {
    for episodes in [[1, 2, 3], [0, 0, 0]] {
        let mut rig = Rig::new();
        rig.is_disk_full = true;
        for episode in &episodes[..2] {
            // An unnumbered game is new only after another.
            rig.input(Input::Message(Message::Command(womper_core::protocol::Command {
                episode: 9,
                ..Default::default()
            })));
            rig.new_episode(*episode);
            rig.send(Move, 1.0);
            rig.expect_failure("disk full");
        }
        rig.input(Input::CheckMotion);
        rig.run(2.0);
        assert!(rig.checks.pop().unwrap().unwrap_err().contains("disk full"));
        assert!(!rig.has_moved());

        rig.is_disk_full = false;
        rig.new_episode(episodes[2] + 10);
        rig.perform(Move, 1.0);
        assert!(!rig.note.unwrap().is_on_start);
    }
}

#[test]
fn only_a_motion_check_that_is_finished_leaves_the_robot_on_its_start() {
    for (seconds, is_finished) in [(1.2, false), (60.0, true)] {
        let mut rig = Rig::new();
        rig.input(Input::CheckMotion);
        rig.run(seconds);
        rig.input(Input::Shutdown("SIGINT".into()));
        let note = rig.note;
        restart_driver(&mut rig, note);
        if is_finished {
            rig.perform(Move, 1.0);
        } else {
            expect_to_need_its_anchor(&mut rig);
        }
    }
}

#[test]
fn a_robot_that_is_taken_off_the_floor_needs_its_anchor() {
    let own = FloorRobot { name: "robot".into(), on_floor: false, ..FloorRobot::default() };
    let floor = Message::FloorState(FloorState { robots: vec![own], ..FloorState::default() });
    let mut rig = Rig::new();
    rig.hear(floor.clone());
    expect_to_need_its_anchor(&mut rig);

    rig.input(Input::ForgetAnchor);
    rig.hear(floor);
    rig.new_episode(3);
    rig.perform(Move, 1.0);
}

#[test]
fn the_anchor_service_outlasts_the_driver_and_allows_a_new_game_but_not_the_old_one() {
    let mut rig = Rig::mid_move();
    let note = rig.note;
    restart_driver(&mut rig, note);
    rig.base.command(Default::default());
    rig.run(1.0);
    rig.base.carry_to(START);
    rig.input(Input::ForgetAnchor);
    let note = rig.note;
    restart_driver(&mut rig, note);

    rig.results.clear();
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
