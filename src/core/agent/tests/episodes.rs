//! How boards start, repeat and replace episodes.

use super::*;

#[test]
fn the_same_board_again_changes_nothing() {
    let mut rig = Rig::playing(1);

    rig.board(Board { width: 4, height: 4, ..wumpus(1) });
    rig.percept(1, 1);

    assert_eq!(rig.steps(), [1, 2]);
}

#[test]
fn a_different_board_under_a_seen_number_is_refused_and_the_game_goes_on() {
    let mut rig = Rig::playing(1);

    rig.board(hot_spot(1, ONE_JUMP));
    rig.percept(1, 1);

    assert!(rig.log[0].contains("refused"));
    assert_eq!((rig.steps(), rig.commands[1].robot.as_str()), (vec![1, 2], "robot"));
}

#[test]
fn a_board_that_is_still_repeated_never_starts_again() {
    let mut rig = Rig::playing(1);

    for episode in 2..3000 {
        rig.board(wumpus(episode));
        rig.board(wumpus(1));
        assert_eq!(rig.agent.status().episode, episode);
    }
}

#[test]
fn an_unnumbered_board_is_a_repeat_until_a_different_one_or_a_reset() {
    let mut rig = Rig::new();
    let mut episode_after = |input| {
        rig.input(input);
        rig.agent.status().episode
    };
    let board = |rows| Input::Message(Message::Board(hot_spot(0, rows)));

    let first = episode_after(board(ONE_JUMP));
    assert_eq!(episode_after(board(ONE_JUMP)), first);
    let other = episode_after(board("..../G.../R.../...."));
    let again = episode_after(board(ONE_JUMP));
    assert_eq!(episode_after(Input::Reset), 0);
    let after_reset = episode_after(board(ONE_JUMP));

    let numbers = std::collections::BTreeSet::from([0, first, other, again, after_reset]);
    assert_eq!(numbers.len(), 5);
}

#[test]
fn episode_0_on_an_answer_means_the_current_game() {
    let mut rig = Rig::playing(5);

    rig.percept(0, 1);

    assert_eq!((rig.commands[1].episode, rig.commands[1].step), (5, 2));
}

#[test]
fn a_percept_that_comes_before_its_board_is_kept() {
    let mut rig = Rig::playing(1);

    rig.percept(2, 0);
    assert_eq!(rig.steps(), [1]);
    rig.board(wumpus(2));

    assert_eq!((rig.commands[1].episode, rig.commands[1].step), (2, 1));
}

#[test]
fn an_unnumbered_percept_from_one_game_never_starts_the_next() {
    let mut rig = Rig::playing(1);
    rig.percept(0, 0);

    rig.board(wumpus(2));

    rig.expect_silence();
}

#[test]
fn an_unnumbered_percept_heard_while_idle_starts_only_an_unnumbered_board_that_follows_soon() {
    for (episode, milliseconds, starts) in [(7, 0, false), (0, 6000, false), (0, 1000, true)] {
        let mut rig = Rig::new();
        rig.percept(0, 0);
        rig.wait(milliseconds);

        rig.board(wumpus(episode));
        rig.send_percept(Percept { episode, breeze: true, ..Percept::default() });

        assert_eq!(rig.commands[0].action != crate::protocol::Action::Finish, starts);
    }
}

#[test]
fn a_bad_board_is_a_fault_that_names_the_cause_and_the_next_board_starts_afresh() {
    for (board, words) in [
        (Board { game: Game::Unknown(9), ..wumpus(2) }, "game is 9"),
        (Board { width: 17, ..wumpus(2) }, "16"),
        (Board { pits: -2, ..wumpus(2) }, "pits is -2"),
        (Board { pits: 14, ..wumpus(2) }, "14"),
        (Board { game: Game::Wumpus, ..hot_spot(2, ONE_JUMP) }, "rows is for Hot Spot"),
        (Board { width: 5, ..hot_spot(2, ONE_JUMP) }, "5x4"),
        (hot_spot(2, ".GR./..\0./..../...."), "row 2, column 3"),
    ] {
        let mut rig = Rig::playing(1);

        rig.board(board.clone());
        rig.expect_status(State::Fault, words);
        rig.expect_silence();

        rig.board(hot_spot(3, ONE_JUMP));
        rig.board(board);
        rig.expect_status(State::Playing, "");
        assert_eq!(rig.commands.last().unwrap().episode, 3);
    }
}

#[test]
fn a_board_with_nothing_to_drive_ends_at_once() {
    for (rows, state) in
        [("R.../..../..../....", State::Won), (".R../..../..../....", State::Unsolvable)]
    {
        let mut rig = Rig::new();

        rig.board(hot_spot(1, rows));

        rig.expect_status(state, "red");
        assert!(rig.commands.is_empty());
    }
}

#[test]
fn another_agent_is_reported_until_it_falls_silent() {
    let mut rig = Rig::playing(1);
    let twin = Status { agent_id: 5, ..rig.agent.status() };

    rig.input(Input::Message(Message::Status(rig.agent.status())));
    assert!(rig.log.is_empty());
    rig.input(Input::Message(Message::Status(twin)));
    rig.wait(1000);
    rig.expect_status(State::Playing, "another agent (id 5)");

    rig.wait(3000);
    assert!(!rig.statuses.last().unwrap().reason.contains("another agent"));
}

#[test]
fn another_agent_with_other_settings_stops_the_game() {
    let mut rig = Rig::playing(1);
    let other_agent = Status { agent_id: 5, policy: "bold".into(), ..rig.agent.status() };

    rig.input(Input::Message(Message::Status(other_agent)));

    rig.expect_status(State::Fault, "other settings");
    rig.expect_silence();
}

#[test]
fn a_policy_that_is_asked_for_holds_for_its_game_alone_and_never_changes_in_it() {
    let mut rig = Rig::new();
    let ask = |episode| {
        Input::Message(Message::GameSetup(GameSetup {
            episode,
            policy: "bold".into(),
            ..GameSetup::default()
        }))
    };
    rig.input(ask(1));

    for (episode, policy) in [(1, "bold"), (2, "rules")] {
        rig.board(wumpus(episode));
        assert_eq!(rig.statuses.last().unwrap().policy, policy);
    }

    rig.input(ask(2));
    rig.expect_status(State::Fault, "after the game had begun");
}

#[test]
fn the_number_picked_for_an_unnumbered_board_is_no_simulated_game_and_no_set_up() {
    use crate::protocol::{SIMULATED_EPISODES, is_simulated};
    for id in [SIMULATED_EPISODES.start, SIMULATED_EPISODES.start | SETUP_BIT, SETUP_BIT] {
        let mut agent = Agent::new(Settings::default(), id.into());

        agent.respond(Message::Board(wumpus(0)));

        let episode = agent.status().episode;
        assert!((1..SETUP_BIT).contains(&episode) && !is_simulated(episode), "{episode}");
    }
}
