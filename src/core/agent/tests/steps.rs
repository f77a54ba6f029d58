//! How percepts and results advance a game step by step.

use super::*;

#[test]
fn the_command_is_repeated_ten_times_a_second_and_the_status_once() {
    let mut rig = Rig::playing(1);
    let statuses = rig.statuses.len();

    rig.wait(3000);

    assert_eq!((rig.steps(), rig.statuses.len() - statuses), (vec![1; 31], 3));
}

#[test]
fn stale_and_early_percepts_are_ignored_with_the_expected_step() {
    let mut rig = Rig::playing(1);
    rig.board(wumpus(2));
    rig.percept(2, 0);

    for (episode, step) in [(2, 2), (1, 1), (1, 0), (3, 1)] {
        rig.percept(episode, step);
        assert!(rig.log.pop().unwrap().ends_with("expecting the percept of step 1"));
    }
    rig.percept(2, 1);

    assert_eq!(rig.steps(), [1, 1, 2]);
}

#[test]
fn the_repeats_of_a_normal_game_are_not_logged() {
    let mut rig = Rig::playing(1);
    rig.percept(1, 1);

    rig.percept(1, 0);
    rig.percept(1, 1);
    rig.result(success(1, 1));
    rig.result(CommandResult { running: true, ..success(1, 1) });
    assert_eq!(rig.log, [""; 0]);

    rig.send_percept(Percept { episode: 1, breeze: true, ..Percept::default() });
    assert!(rig.log[0].starts_with("ignored percept 0"));
}

#[test]
fn wumpus_does_not_advance_on_results() {
    let mut rig = Rig::playing(1);

    rig.result(success(1, 1));

    assert_eq!(rig.steps(), [1]);
}

#[test]
fn hot_spot_advances_only_on_the_finished_result_of_the_right_robot() {
    let mut rig = Rig::new();
    rig.board(hot_spot(1, ONE_JUMP));

    rig.percept(1, 1);
    rig.result(CommandResult { running: true, ..success(1, 1) });
    rig.result(CommandResult { robot: "green_1".into(), ..success(1, 1) });
    rig.result(success(1, 2));
    assert_eq!(rig.steps(), [1]);

    while rig.agent.status().state == State::Playing {
        rig.result(CommandResult { robot: "red".into(), ..success(1, rig.agent.status().step) });
    }
    rig.expect_status(State::Won, "1 jump");
    rig.expect_silence();
}

#[test]
fn started_is_set_from_a_running_result_until_the_next_command() {
    let mut rig = Rig::playing(1);

    rig.result(CommandResult { running: true, ok: false, ..success(1, 1) });
    rig.wait(100);
    rig.percept(1, 1);

    let started: Vec<_> = rig.commands.iter().map(|command| command.started).collect();
    assert_eq!(started, [false, true, false]);
}

#[test]
fn a_failed_result_is_a_fault_with_its_reason_made_printable() {
    let mut rig = Rig::playing(1);

    rig.result(CommandResult { ok: false, reason: "stalled\x1b[2J".into(), ..success(1, 1) });
    rig.percept(1, 1);

    rig.expect_status(State::Fault, "robot failed step 1: stalled\\u{1b}");
    rig.expect_silence();
}

#[test]
fn a_percept_that_contradicts_an_earlier_one_stops_the_robot() {
    let mut rig = Rig::playing(1);
    while rig.commands.last().unwrap().action != crate::protocol::Action::Turn {
        rig.percept(1, rig.agent.status().step);
    }
    let turn = rig.commands.last().unwrap().step;

    rig.send_percept(Percept { episode: 1, step: turn, breeze: true, ..Percept::default() });

    for words in ["(0,3)".into(), format!("step {turn}"), format!("step {}", turn - 1)] {
        rig.expect_status(State::Fault, &words);
    }
    rig.expect_silence();
}

#[test]
fn the_game_ends_on_a_percept_with_dead() {
    let mut rig = Rig::playing(1);

    rig.send_percept(Percept { episode: 1, step: 1, dead: true, ..Percept::default() });

    rig.expect_status(State::Died, "(0,1)");
    rig.expect_silence();
}

#[test]
fn the_game_ends_on_the_percept_after_finish_and_not_before() {
    let mut rig = Rig::new();
    rig.board(wumpus(1));
    let breeze = Percept { episode: 1, breeze: true, ..Percept::default() };

    rig.send_percept(breeze);
    assert_eq!(rig.commands[0].action, crate::protocol::Action::Finish);
    rig.expect_status(State::Playing, "");
    rig.send_percept(Percept { step: 1, ..breeze });

    let cause = rig.commands[0].reason.strip_prefix("giving up: ").unwrap();
    rig.expect_status(State::GaveUp, cause);
}
