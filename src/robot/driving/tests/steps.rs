//! Repeats, episodes, restarts and the anchor.

use womper_core::protocol::Action::{Finish, Move, Shoot, Turn};
use womper_core::protocol::Message;
use womper_core::protocol::{Command, GameSetup};

use super::rig::{LEFT, Rig, START};
use crate::driving::*;

#[test]
fn running_is_answered_until_the_result() {
    let mut rig = Rig::mid_move();
    assert!(rig.results.len() >= 10 && rig.results.iter().all(|result| result.running));
    rig.expect_success();
}

#[test]
fn a_restarted_agent_is_answered_from_memory_and_nothing_moves() {
    let script = [(Move, 1.0), (Turn, -LEFT), (Move, 2.0)];
    let mut rig = Rig::new();
    for (action, amount) in script {
        rig.perform(action, amount);
    }
    rig.velocities.clear();
    rig.new_episode(1);
    for (action, amount) in script {
        assert_eq!(rig.perform(action, amount), 0.0);
    }
    rig.run(1.0);
    assert!(!rig.has_moved());
}

#[test]
fn a_step_is_finished_before_the_next_when_percepts_run_ahead() {
    let mut rig = Rig::mid_move();
    rig.send(Turn, -LEFT);
    rig.send(Move, 1.0);
    rig.run(10.0);
    let mut finished: Vec<_> = rig.results.iter().filter(|r| r.ok).map(|r| r.step).collect();
    finished.dedup();
    assert_eq!(finished, [1, 2, 3]);
    rig.expect_on_target();
}

#[test]
fn a_step_that_was_overtaken_is_waited_for_and_done_first() {
    let mut rig = Rig::new();
    rig.perform(Move, 1.0);
    let overtaken = rig.next(Turn, -LEFT);
    rig.velocities.clear();
    rig.send(Move, 1.0);
    rig.run(2.0);
    assert!(!rig.has_moved());

    rig.input(Input::Message(Message::Command(overtaken)));
    rig.expect_success();
    rig.expect_on_target();
}

#[test]
fn a_lost_shot_is_never_skipped_whether_or_not_legs_are_counted() {
    for legs in [1, 0] {
        let mut rig = Rig::new();
        let [turn, _lost, onto_the_wumpus] = [(Turn, -LEFT), (Shoot, 0.0), (Move, 1.0)]
            .map(|(action, amount)| rig.next(action, amount))
            .map(|command| Command { leg: command.leg * legs, ..command });
        rig.repeat(turn);
        rig.run(0.5);
        rig.repeat(onto_the_wumpus);
        rig.expect_failure("no step may be skipped");
        assert!(rig.base.true_pose().distance_to(START) < 0.01);
    }
}

#[test]
fn no_step_follows_one_that_failed() {
    let mut rig = Rig::new();
    rig.perform(Turn, -LEFT);
    rig.input(Input::Hook { action: Shoot, ready: false });
    rig.send(Shoot, 0.0);
    rig.expect_failure("not available");
    rig.velocities.clear();

    rig.send(Move, 1.0);
    rig.expect_failure("stays ended");
    assert!(!rig.has_moved());
}

#[test]
fn a_robot_in_a_fleet_takes_only_the_commands_of_its_role() {
    let settings = Settings { robot: "green_1".into(), take_roles: true, ..Settings::default() };
    let mut rig = Rig::with(settings, BaseErrors::default(), 0);
    let command = rig.next(Move, 1.0);
    rig.repeat(Command { robot: "green_1".into(), ..command.clone() });
    rig.run(1.0);
    let [roles, robots] =
        [["green_1", "green_2"], ["green_2", "green_1"]].map(|n| n.map(String::from).into());
    rig.input(Input::Message(Message::GameSetup(GameSetup {
        episode: 1,
        roles,
        robots,
        ..GameSetup::default()
    })));
    rig.run(1.0);
    assert!(!rig.has_moved());

    rig.repeat(Command { robot: "green_2".into(), ..command });
    rig.expect_success();
}

#[test]
fn a_different_command_under_a_known_step_is_refused() {
    let mut rig = Rig::mid_move();
    rig.repeat(Command { distance: 2.0, y: 2.0, ..rig.last.clone() });
    rig.expect_failure("first a different command");

    let mut rig = Rig::new();
    rig.perform(Move, 1.0);
    rig.repeat(Command { y: 2.0, ..rig.last.clone() });
    rig.expect_failure("first a different command");
}

#[test]
fn commands_for_other_robots_are_ignored() {
    let mut rig = Rig::new();
    let command = rig.next(Move, 1.0);
    rig.repeat(Command { robot: "red".into(), ..command });
    rig.run(2.0);
    assert!(rig.velocities.is_empty() && rig.results.is_empty());
}

#[test]
fn a_second_game_keeps_the_anchor_and_first_turns_to_its_heading() {
    let mut rig = Rig::new();
    for (action, amount) in [(Move, 1.0), (Turn, 2.0 * LEFT), (Move, 1.0), (Finish, 0.0)] {
        rig.perform(action, amount);
    }
    let straggler = rig.last.clone();
    rig.new_episode(2);
    rig.send(Move, 1.0);
    rig.run(1.0);
    rig.input(Input::Message(Message::Command(straggler)));
    rig.expect_success();
    rig.expect_on_target();
}

#[test]
fn a_robot_that_is_elsewhere_fails_until_it_is_put_down_and_anchored_anew() {
    let mut rig = Rig::new();
    rig.perform(Move, 1.0);
    rig.velocities.clear();
    rig.new_episode(2);
    rig.send(Move, 1.0);
    rig.expect_failure("not at (0, 0)");
    assert!(!rig.has_moved());

    rig.base = LoopbackBase::new(START, BaseErrors::default(), 0).unwrap();
    rig.run(0.1);
    rig.input(Input::ForgetAnchor);
    rig.new_episode(3);
    rig.perform(Move, 1.0);
    rig.expect_on_target();
}

#[test]
fn forgetting_the_anchor_mid_move_fails_the_move() {
    let mut rig = Rig::mid_move();
    rig.input(Input::ForgetAnchor);
    rig.expect_failure("`anchor` service");
}

#[test]
fn a_driver_restarted_at_any_moment_never_drives_a_move_again() {
    for (earlier_moves, hundredths) in
        [0, 1].into_iter().flat_map(|n| (0..300).map(move |t| (n, t)))
    {
        let mut rig = Rig::new();
        for _ in 0..earlier_moves {
            rig.perform(Move, 1.0);
        }
        rig.send(Move, 1.0);
        rig.run(f64::from(hundredths) / 100.0);
        let had_moved = rig.has_moved();
        rig.restart_driver();
        rig.results.clear();
        if rig.await_result().ok {
            assert!(!had_moved);
            rig.expect_on_target();
        }
        rig.run(1.0);
        assert!(!rig.base.is_driven() && rig.base.true_pose().y < rig.last.y * 0.5 + 0.03);
    }
}

#[test]
fn without_an_anchor_only_a_first_unstarted_leg_is_driven() {
    for (leg, started, driven) in
        [(0, false, true), (1, false, true), (1, true, false), (2, false, false)]
    {
        let mut rig = Rig::new();
        let command = rig.next(Move, 1.0);
        rig.repeat(Command { step: 7, leg, started, ..command });
        let result = rig.await_result();
        assert_eq!((result.ok, rig.has_moved()), (driven, driven));
        assert_eq!(result.reason.contains("no anchor"), !driven);
    }
}

#[test]
fn a_person_who_never_sets_started_is_obeyed() {
    let mut rig = Rig::new();
    rig.new_episode(0);
    let command = rig.next(Move, 1.0);
    for _ in 0..40 {
        rig.input(Input::Message(Message::Command(command.clone())));
        rig.run(0.1);
    }
    assert!(rig.results.last().unwrap().ok);
    rig.expect_on_target();
}

#[test]
fn a_skipped_step_does_not_shorten_the_next_games_wait_for_a_command() {
    let mut rig = Rig::new();
    rig.perform(Turn, LEFT);
    rig.next(Turn, LEFT);
    rig.send(Turn, LEFT);
    rig.expect_failure("no step may be skipped");

    rig.new_episode(2);
    let first = rig.next(Turn, LEFT);
    rig.send(Turn, LEFT);
    rig.run(3.0);
    assert_eq!(rig.driver.hold(), Some(Hold::CommandMissing));
    rig.repeat(first);
    rig.expect_success();
}
