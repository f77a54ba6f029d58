//! The pipe with valid, lenient, mistimed and damaged lines.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::games::wumpus::{Policy, Settings};
use crate::protocol::State;

const BOARD: &str = r#"{"board":{"episode":1,"game":"wumpus","pits":2}}"#;
const PERCEPT: &str = r#"{"percept":{"episode":1,"step":0,"glitter":true}}"#;

/// What the pipe wrote, what it logged, and whether it read every line.
fn run(input: impl AsRef<[u8]>) -> (Vec<Message>, String, bool) {
    let mut agent = Agent::new(Settings { policy: Policy::Rules, probe_shots: false }, 1);
    let (mut output, mut log) = (Vec::new(), Vec::new());
    let all_read = serve(&mut agent, false, input.as_ref(), &mut output, &mut log).unwrap();
    let lines = output.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap());
    (lines.collect(), String::from_utf8(log).unwrap(), all_read)
}

#[test]
fn each_command_is_written_once_whatever_is_repeated() {
    let (messages, _, all_read) =
        run(format!("\u{feff}{BOARD}\r\n\n{PERCEPT}\n{BOARD}\n{PERCEPT}"));

    assert!(all_read && matches!(messages[..], [Message::Command(_)]), "{messages:?}");
}

#[test]
fn an_unreadable_line_is_a_fault_that_says_where_and_the_next_board_is_played() {
    let too_long = "x".repeat(3 * MAX_LINE_BYTES);
    for (line, words) in [
        ("hello", "line 1, column 1: expected value"),
        (r#"{"percept":{"brease":true}}"#, "unknown field `brease`"),
        (r#"{"percept":{"step":-1}}"#, "percept.step"),
        (r#"{"board":{"game":"chess"}}"#, "board.game: unknown variant `chess`"),
        (r#"{"board":{}} {}"#, "column 14: trailing"),
        (r#"{"command":{}}"#, "only board, percept and result"),
        (&too_long, "line 1 is longer than the limit"),
    ] {
        let (messages, log, all_read) = run(format!("{line}\n{BOARD}\n{PERCEPT}\n"));

        let [Message::Status(status), Message::Command(_)] = &messages[..] else {
            panic!("{messages:?}");
        };
        assert!(status.state == State::Fault && status.reason.contains(words), "{status:?}");
        assert!(log.contains(words) && !all_read);
    }
}

#[test]
fn booleans_may_be_numbers_and_a_percept_may_tell_of_a_bump() {
    let lenient = r#"{"percept":{"episode":1,"step":0,"glitter":1,"breeze":0,"bump":0}}"#;
    assert_eq!(run(format!("{BOARD}\n{lenient}")), run(format!("{BOARD}\n{PERCEPT}")));
    assert!(!run(r#"{"percept":{"breeze":2}}"#).2);

    let bump = r#"{"percept":{"step":1,"bump":true}}"#;
    let (messages, _, all_read) = run(format!("{BOARD}\n{PERCEPT}\n{bump}"));
    let [Message::Command(_), Message::Status(status)] = &messages[..] else { panic!() };
    assert!(all_read && status.state == State::Fault && status.reason.contains("a bump in step 1"));
}

#[test]
fn a_line_for_the_wrong_step_is_answered_and_the_game_goes_on() {
    let hot_spot = r#"{"board":{"game":"hot_spot","rows":[".GR.","....","....","...."]}}"#;
    let wumpus = format!("{BOARD}\n{PERCEPT}");
    let (percept, result) =
        (r#"{"percept":{"step":1,"gold":true}}"#, r#"{"result":{"step":1,"ok":1}}"#);
    for (opening, wrong, right) in [
        (&*wumpus, r#"{"percept":{"step":2}}"#, percept),
        (&wumpus, r#"{"percept":{"step":0}}"#, percept),
        (&wumpus, r#"{"percept":{"glitter":true}}"#, percept),
        (&wumpus, r#"{"percept":{"episode":9,"step":1}}"#, percept),
        (hot_spot, r#"{"result":{"ok":true}}"#, result),
    ] {
        let (messages, ..) = run(format!("{opening}\n{wrong}\n{right}"));

        let [Message::Command(_), Message::Status(status), Message::Command(_)] = &messages[..]
        else {
            panic!("{wrong}: {messages:?}");
        };
        assert!(
            status.state == State::Playing && status.reason.contains("of step 1"),
            "{status:?}"
        );
    }
}

/// Well-formed messages with any values, in numbers small enough that episodes and steps often
/// match.
fn plausible_line() -> impl Strategy<Value = Vec<u8>> {
    let signals =
        prop::sample::subsequence(&["breeze", "stench", "glitter", "gold", "scream", "dead"], 0..3);
    let board = (
        0..3u8,
        "wumpus|classic|hot_spot",
        0..20u8,
        -2..20i8,
        prop::collection::vec("(?s)[RGB.]{4}|.{0,5}", 0..5),
    );
    prop_oneof![
        board.prop_map(|(episode, game, width, pits, rows)| serde_json::json!({"board": {
            "episode": episode, "game": game, "width": width, "pits": pits, "rows": rows
        }})
        .to_string()),
        Just(r#"{"board":{}}"#.to_owned()),
        (0..4u8, signals).prop_map(|(step, signals)| {
            let set: String = signals.iter().map(|name| format!(r#","{name}":true"#)).collect();
            format!(r#"{{"percept":{{"step":{step}{set}}}}}"#)
        }),
        (0..4u8, any::<bool>(), "(?s).{0,8}").prop_map(|(step, ok, text)| serde_json::json!({
            "result": {"step": step, "ok": ok, "reason": text}
        })
        .to_string()),
    ]
    .prop_map(String::into_bytes)
}

fn damaged_line() -> impl Strategy<Value = Vec<u8>> {
    let edits = prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4);
    (plausible_line(), edits).prop_map(|(mut line, edits)| {
        for (index, byte) in edits {
            *index.get_mut(&mut line) = byte;
        }
        line
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_input_panics_skips_a_step_or_reaches_the_terminal_raw(
        lines in prop::collection::vec(prop_oneof![4 => plausible_line(), 1 => damaged_line()], 0..40)
    ) {
        let (messages, log, _) = run(lines.join(&b'\n'));

        prop_assert!(log.chars().all(|c| c == '\n' || !c.is_control()), "{log:?}");
        let mut previous = (0, 0);
        for message in messages {
            if let Message::Command(command) = message {
                let expected = if command.episode == previous.0 { previous.1 + 1 } else { 1 };
                prop_assert_eq!(command.step, expected);
                previous = (command.episode, command.step);
            }
        }
    }
}
