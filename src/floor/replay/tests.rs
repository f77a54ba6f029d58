//! Replays lists of messages: any order that the protocol allows must match, and nothing else may.

use std::sync::LazyLock;

use proptest::prelude::*;
use womper_core::games::wumpus::Policy;
use womper_core::protocol::{CommandResult, Percept, State, Status, Topic};

use super::verdict::Side;
use super::*;
use crate::bag::tests::{HOT_SPOT, RULES, WUMPUS, game, seeded};

const OTHER_WORLD: &str = "...W/..../G.../....";
const TICK: Duration = Duration::from_millis(10);

fn run(messages: &[Message], overrides: Overrides, is_cut_off: bool) -> Vec<ReplayVerdict> {
    let mut replay = Replay::new(overrides);
    let (mut time, mut verdicts) = (Duration::ZERO, Vec::new());
    for message in messages {
        time += TICK;
        verdicts.extend(replay.take("", time, message.clone()).unwrap());
    }
    verdicts.extend(replay.finish(time, is_cut_off).map(Result::unwrap));
    verdicts
}

fn replay(messages: &[Message]) -> Vec<ReplayVerdict> {
    run(messages, Overrides::default(), false)
}

fn commands_in(messages: &[Message]) -> u32 {
    messages.iter().filter(|message| Topic::of(message) == Topic::Command).count() as u32
}

fn same_commands(verdicts: &[ReplayVerdict]) -> u32 {
    verdicts.iter().map(|verdict| verdict.same_commands).sum()
}

#[track_caller]
fn assert_same(verdicts: &[ReplayVerdict], games: &[&[Message]]) {
    let found = verdicts.iter().map(|v| (v.same_commands, v.difference.is_some(), v.gaps.len()));
    let expected = games.iter().map(|game| (commands_in(game), false, 0));
    assert_eq!(found.collect::<Vec<_>>(), expected.collect::<Vec<_>>(), "{verdicts:?}");
}

#[track_caller]
fn difference(messages: &[Message]) -> Difference {
    replay(messages).into_iter().find_map(|verdict| verdict.difference).expect("no difference")
}

fn step_of(message: &Message) -> Option<u32> {
    match message {
        Message::Percept(percept) => Some(percept.step),
        Message::Result(result) => Some(result.step),
        Message::Command(command) => Some(command.step),
        _ => None,
    }
}

fn position(messages: &[Message], kind: Topic, step: u32) -> usize {
    messages.iter().position(|m| Topic::of(m) == kind && step_of(m) == Some(step)).unwrap()
}

fn without(messages: &[Message], kind: Topic) -> Vec<Message> {
    messages.iter().filter(|message| Topic::of(message) != kind).cloned().collect()
}

/// As if a person had typed the inputs, and the agent had picked the number.
fn unnumbered(mut messages: Vec<Message>) -> Vec<Message> {
    for message in &mut messages {
        if matches!(Topic::of(message), Topic::Board | Topic::Percept | Topic::Result) {
            *message.episode_mut().unwrap() = 0;
        }
    }
    messages
}

fn ending(like: &[Message], step: u32, state: State) -> Message {
    let Some(Message::Status(last)) = like.last() else { panic!("a game ends with its status") };
    Message::Status(Status { step, state, ..last.clone() })
}

fn failure(step: u32) -> Message {
    Message::Result(CommandResult { episode: 7, step, ..CommandResult::default() })
}

#[test]
fn several_games_are_judged_in_order_with_their_own_settings() {
    let safe = Settings::default();
    let games = [game(WUMPUS, RULES, 7), game(HOT_SPOT, RULES, 8), game(WUMPUS, safe, 9)];
    let verdicts = replay(&games.concat());
    assert_same(&verdicts, &[&games[0], &games[1], &games[2]]);
    let settings: Vec<_> = verdicts.iter().map(|verdict| verdict.settings).collect();
    assert_eq!(settings, [Some(RULES), None, Some(safe)]);
}

#[test]
fn every_changed_or_missing_command_is_a_difference_at_its_step() {
    for whole in [game(WUMPUS, RULES, 7), game(HOT_SPOT, RULES, 7)] {
        for step in 1..=commands_in(&whole) {
            let mut changed = whole.clone();
            let at = position(&whole, Topic::Command, step);
            let Message::Command(command) = &mut changed[at] else { unreachable!() };
            command.x += 1.0;
            let found = difference(&changed);
            assert_eq!((found.step, found.fields().len()), (step, 1));

            changed.remove(at);
            let found = difference(&changed);
            assert!(found.step == step && matches!(found.recorded, Side::Nothing(_)), "{found:?}");
        }
    }
}

#[test]
fn a_command_with_no_cause_is_a_difference() {
    let whole = game(WUMPUS, RULES, 7);
    let last = commands_in(&whole);
    for step in 0..last {
        let mut messages = whole.clone();
        messages.remove(position(&whole, Topic::Percept, step));
        assert_eq!(difference(&messages).step, step + 1);
    }
    for (episode, step) in [(7, last + 1), (7, 0), (8, 1)] {
        let extra = Message::Command(protocol::Command { episode, step, ..Default::default() });
        assert_eq!(difference(&[&whole[..], &[extra]].concat()).step, step);
    }
}

#[test]
fn the_header_fields_started_and_reason_do_not_count() {
    let mut messages = game(WUMPUS, RULES, 7);
    for message in &mut messages {
        if let Message::Command(command) = message {
            (command.started, command.reason) = (true, "older words".into());
        }
    }
    assert_same(&replay(&messages), &[&messages]);
}

#[test]
fn a_recording_may_stop_anywhere() {
    for whole in [game(WUMPUS, RULES, 7), game(HOT_SPOT, RULES, 7)] {
        for kept in 1..whole.len() {
            let verdict = &replay(&whole[..kept])[0];
            assert!(verdict.difference.is_none(), "{kept}: {verdict:?}");
            assert_eq!(verdict.same_commands, commands_in(&whole[..kept]));
            assert_eq!(verdict.compared_anything(), verdict.same_commands > 0);
        }
    }
}

#[test]
fn only_a_cut_explains_a_last_command_that_is_answered_but_missing() {
    let whole = game(WUMPUS, RULES, 7);
    let mut messages = whole[..=position(&whole, Topic::Percept, 5)].to_vec();
    messages.remove(position(&whole, Topic::Command, 5));
    assert_eq!(difference(&messages).step, 5);
    assert!(run(&messages, Overrides::default(), true)[0].difference.is_none());
}

#[test]
fn an_agent_that_had_time_and_gave_no_command_differs() {
    let whole = game(WUMPUS, RULES, 7);
    let mut messages = whole[..=position(&whole, Topic::Percept, 3)].to_vec();
    messages.extend(vec![whole[position(&whole, Topic::Command, 3)].clone(); 600]);
    assert_eq!(difference(&messages).step, 4);
}

#[test]
fn a_board_that_no_agent_heard_is_not_compared() {
    let played = game(WUMPUS, RULES, 8);
    let verdicts = replay(&[&game(HOT_SPOT, RULES, 7)[..1], &played].concat());
    assert!(!verdicts[0].compared_anything());
    assert_same(&verdicts[1..], &[&played]);
}

#[test]
fn an_unfinished_game_has_a_gap_unless_a_person_aborted_it() {
    let whole = game(WUMPUS, RULES, 7);
    let start = &whole[..=position(&whole, Topic::Command, 3)];
    assert_eq!(replay(start)[0].gaps, ["the recording has no answer to step 3"]);

    let Message::Status(fault) = ending(&whole, 3, State::Fault) else { panic!("no status") };
    let abort = Status { reason: protocol::reasons::ABORTED_BY_PERSON.into(), ..fault };
    assert_same(&replay(&[start, &[Message::Status(abort)]].concat()), &[start]);
}

#[test]
fn a_late_recorder_may_first_hear_the_opening_as_a_repeat() {
    for whole in [game(WUMPUS, RULES, 7), unnumbered(game(WUMPUS, RULES, 7))] {
        let opening = [whole[0].clone(), whole[position(&whole, Topic::Percept, 0)].clone()];
        let repeat_at = position(&whole, Topic::Command, 6);
        let joined = |at: usize| {
            let status = ending(&whole, 1, State::Playing);
            replay(&[&[status], &whole[at..repeat_at], &opening, &whole[repeat_at..]].concat())
        };
        assert_same(&joined(position(&whole, Topic::Command, 1)), &[&whole]);

        let verdict = &joined(position(&whole, Topic::Percept, 1))[0];
        assert_eq!((verdict.same_commands, verdict.gaps.len()), (commands_in(&whole) - 1, 1));
        assert!(verdict.difference.is_none());

        assert!(!joined(position(&whole, Topic::Command, 3))[0].compared_anything());
    }
}

#[test]
fn a_game_whose_board_came_before_the_recording_is_not_compared() {
    let (first, second) = (game(WUMPUS, RULES, 7), game(HOT_SPOT, RULES, 8));
    let verdicts = replay(&[&first[10..], &second].concat());
    assert!(!verdicts[0].compared_anything());
    assert_same(&verdicts[1..], &[&second]);
}

#[test]
fn a_restarted_agent_plays_again_from_step_one() {
    let whole = game(WUMPUS, RULES, 7);
    let before = &whole[..position(&whole, Topic::Percept, 5)];
    assert_same(&replay(&[before, &whole].concat()), &[&whole]);

    let mut again = whole.clone();
    let Message::Command(command) = &mut again[position(&whole, Topic::Command, 2)] else {
        panic!()
    };
    command.leg = 9;
    assert_eq!(difference(&[before, &again].concat()).step, 2);
}

#[test]
fn an_agent_restarted_with_another_policy_is_replayed_with_both() {
    let (rules, safe) = (game(WUMPUS, RULES, 7), game(WUMPUS, Settings::default(), 7));
    let safe_instead =
        Overrides { policy: Some(Policy::Safe), probe_shots: Some(true), ..Default::default() };
    let first_different_step = run(&rules, safe_instead, false).remove(0).difference.unwrap().step;
    let first = &rules[..=position(&rules, Topic::Command, first_different_step)];
    let second = &safe[..=position(&safe, Topic::Command, first_different_step)];
    let refused =
        [failure(first_different_step), ending(&safe, first_different_step, State::Fault)];

    assert_same(&replay(&[first, second, &refused].concat()), &[first]);
    assert_eq!(
        difference(&[first, &without(second, Topic::Status)].concat()).step,
        first_different_step
    );
}

#[test]
fn a_new_agent_may_be_given_an_old_number() {
    let first = game(WUMPUS, RULES, 7);
    let idle = [Message::Status(Status { agent_id: 2, ..Status::default() })];
    let by_a_new_agent = |rows| {
        let mut messages = game(rows, RULES, 7);
        for message in &mut messages {
            if let Message::Status(status) = message {
                status.agent_id = 2;
            }
        }
        messages
    };
    let (same, other, hot_spot) =
        (by_a_new_agent(WUMPUS), by_a_new_agent(OTHER_WORLD), by_a_new_agent(HOT_SPOT));

    assert_same(&replay(&[&first[..], &idle, &other].concat()), &[&first, &other]);
    // Here the board comes before the new agent's first message.
    assert_same(&replay(&[&first[..], &same].concat()), &[&first, &same]);
    assert_same(&replay(&[&first[..20], &idle, &hot_spot].concat())[1..], &[&hot_spot]);
}

#[test]
fn steps_that_only_the_status_has_are_a_difference() {
    let whole = game(WUMPUS, RULES, 7);
    let at = position(&whole, Topic::Percept, 5);
    assert_eq!(difference(&[&whole[..at], &whole[whole.len() - 1..]].concat()).step, 6);
}

#[test]
fn typed_boards_get_the_numbers_that_the_agent_picked() {
    // The second and the fourth follow a reset, which no bag holds.
    let worlds = [WUMPUS, WUMPUS, HOT_SPOT, HOT_SPOT, OTHER_WORLD];
    let games: Vec<_> =
        (worlds.iter().zip(50..)).map(|(w, n)| unnumbered(game(w, RULES, n))).collect();
    let expected: Vec<&[Message]> = games.iter().map(Vec::as_slice).collect();
    let rules = Overrides {
        policy: Some(RULES.policy),
        probe_shots: Some(RULES.probe_shots),
        ..Default::default()
    };

    let verdicts = replay(&games.concat());
    assert_same(&verdicts, &expected);
    assert_eq!(verdicts.iter().map(|v| v.episode).collect::<Vec<_>>(), [50, 51, 52, 53, 54]);
    assert_same(&run(&without(&games.concat(), Topic::Status), rules, false), &expected);
}

#[test]
fn stale_early_and_foreign_inputs_are_ignored_as_the_agent_ignored_them() {
    let whole = game(WUMPUS, RULES, 7);
    let deadly = |episode, step| {
        Message::Percept(Percept { episode, step, dead: true, ..Percept::default() })
    };
    let conflicting_board = game(HOT_SPOT, RULES, 7).remove(0);
    let noise =
        [deadly(7, 1), deadly(7, 6), deadly(99, 3), failure(1), failure(6), conflicting_board];
    let at = position(&whole, Topic::Command, 3) + 1;
    assert_same(&replay(&[&whole[..at], &noise, &whole[at..]].concat()), &[&whole]);
}

#[test]
fn a_fault_is_replayed_and_going_on_after_one_differs() {
    let whole = game(WUMPUS, RULES, 7);
    let at = position(&whole, Topic::Command, 3) + 1;
    let (percept, fault) =
        (whole[position(&whole, Topic::Percept, 3)].clone(), ending(&whole, 3, State::Fault));
    for race in [[failure(3), percept.clone()], [percept, failure(3)]] {
        let verdicts = replay(&[&whole[..at], &race, std::slice::from_ref(&fault)].concat());
        assert_same(&verdicts, &[&whole[..at]]);
        assert!(verdicts[0].same_ending);
    }
    assert_eq!(difference(&[&whole[..at], &[failure(3)], &whole[at..]].concat()).step, 4);
}

#[test]
fn a_game_with_no_commands_is_compared_by_its_ending() {
    let unsolvable = game("..../..../..../...R", RULES, 7);
    assert!(replay(&unsolvable)[0].same_ending);
    assert!(!replay(&without(&unsolvable, Topic::Status))[0].compared_anything());
    assert_eq!(difference(&[unsolvable[0].clone(), ending(&unsolvable, 0, State::Won)]).step, 1);
}

#[test]
fn with_no_status_the_settings_are_assumed_or_given() {
    let messages = without(&game(WUMPUS, RULES, 7), Topic::Status);
    let verdict = &replay(&messages)[0];
    assert!(verdict.settings_are_assumed && verdict.difference.is_some());
    assert_eq!(verdict.belief().unwrap().step + 1, verdict.difference.as_ref().unwrap().step);

    let rules = Overrides {
        policy: Some(RULES.policy),
        probe_shots: Some(RULES.probe_shots),
        ..Default::default()
    };
    assert_same(&run(&messages, rules, false), &[&messages]);
}

#[test]
fn a_long_recording_is_judged_as_it_goes_in_bounded_memory() {
    let mut messages = game(WUMPUS, RULES, 7);
    let mut replay = Replay::default();
    let (mut judged, mut held) = (0, Vec::new());
    for episode in 1..=500 {
        for message in &mut messages {
            *message.episode_mut().unwrap() = episode;
            let verdicts = replay.take("", Duration::ZERO, message.clone()).unwrap();
            judged += verdicts.iter().filter(|verdict| verdict.same_ending).count();
        }
        held.push(replay.held_bytes);
    }
    assert_eq!(held[100], held[499]);
    assert_eq!(judged + replay.finish(Duration::ZERO, false).count(), 500);
    assert!(judged > 400);
}

#[test]
fn one_endless_game_is_refused() {
    let mut replay = Replay::default();
    let command =
        |step| Message::Command(protocol::Command { episode: 7, step, ..Default::default() });
    let error = (1..1_000_000).find_map(|step| replay.take("", TICK, command(step)).err()).unwrap();
    assert!(error.to_string().contains("limit of 48 MiB"), "{error}");
}

static SERIES: LazyLock<[Vec<Message>; 3]> = LazyLock::new(|| {
    [game(WUMPUS, RULES, 7), game(HOT_SPOT, RULES, 8), game(OTHER_WORLD, RULES, 9)]
});

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn topics_may_lag_and_messages_may_repeat(
        lags in prop::array::uniform7(0..40_usize),
        repeats in prop::collection::vec((any::<prop::sample::Index>(), 0..30_usize), 0..40),
    ) {
        let all = SERIES.concat();
        let copies = repeats.iter().map(|(index, delay)| (index.index(all.len()), *delay));
        let lag = |index: usize| lags[Topic::of(&all[index]) as usize];
        let mut timed: Vec<_> = ((0..all.len()).map(|index| (index, 0)).chain(copies))
            .map(|(index, delay)| (index + delay + lag(index), all[index].clone()))
            .collect();
        timed.sort_by_key(|(time, _)| *time);
        let messages: Vec<_> = timed.into_iter().map(|(_, message)| message).collect();

        let mut verdicts = replay(&messages);
        verdicts.sort_by_key(|verdict| verdict.episode);
        assert_same(&verdicts, &[&SERIES[0], &SERIES[1], &SERIES[2]]);
    }

    #[test]
    fn typed_games_survive_two_neighbours_changing_places(index: prop::sample::Index) {
        let mut messages = unnumbered(SERIES.concat());
        let at = index.index(messages.len() - 1);
        messages.swap(at, at + 1);
        let verdicts = replay(&messages);
        prop_assert!(verdicts.iter().all(|verdict| verdict.difference.is_none()), "{verdicts:?}");
        prop_assert_eq!(same_commands(&verdicts), commands_in(&messages));
    }

    #[test]
    fn any_jumble_of_messages_gets_verdicts_that_claim_no_more_than_it_holds(
        picks in prop::collection::vec((any::<prop::sample::Index>(), 0..4_u32), 0..200),
        is_cut_off: bool,
    ) {
        let all = SERIES.concat();
        let jumble = picks.iter().map(|(index, episode)| {
            let mut message = index.get(&all).clone();
            *message.episode_mut().unwrap() = *episode;
            message
        });
        let messages: Vec<_> = jumble.collect();
        let verdicts = run(&messages, Overrides::default(), is_cut_off);
        prop_assert!(same_commands(&verdicts) <= commands_in(&messages));
    }
}
