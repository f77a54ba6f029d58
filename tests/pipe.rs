//! `womper pipe` as a robot's own program would use it.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

#[test]
fn a_program_plays_a_whole_game_line_by_line() {
    let mut agent = Command::new(env!("CARGO_BIN_EXE_womper"))
        .args(["pipe", "--policy", "rules"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = agent.stdin.take().unwrap();
    let mut output = BufReader::new(agent.stdout.take().unwrap()).lines();
    writeln!(input, "{}", json!({"board": {"episode": 1, "game": "wumpus", "pits": 2}})).unwrap();

    let signals = ["glitter", "gold", "", "", "", "", ""];
    let mut replies = Vec::new();
    for (step, signal) in signals.into_iter().enumerate() {
        let percept =
            json!({"step": step, "glitter": signal == "glitter", "gold": signal == "gold"});
        writeln!(input, "{}", json!({"percept": percept})).unwrap();
        replies.push(serde_json::from_str::<Value>(&output.next().unwrap().unwrap()).unwrap());
    }
    drop(input);

    let actions: Vec<_> = replies[..6].iter().map(|reply| &reply["command"]["action"]).collect();
    assert_eq!(actions, ["move", "grab", "turn", "turn", "move", "finish"]);
    assert_eq!(replies[0]["command"]["yaw"], std::f64::consts::FRAC_PI_2);
    assert_eq!(replies[6]["status"]["state"], "won");
    assert!(output.next().is_none() && agent.wait().unwrap().success());
}

#[test]
fn an_unreadable_line_exits_2() {
    let mut agent = Command::new(env!("CARGO_BIN_EXE_womper"))
        .arg("pipe")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    agent.stdin.take().unwrap().write_all(b"\n{\"board\"\n").unwrap();

    let output = agent.wait_with_output().unwrap();

    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8(output.stderr).unwrap().contains("line 2"));
}

#[test]
fn a_conflict_spread_over_a_large_board_is_refused_without_a_search_for_its_cause() {
    let game = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/pipe/slow_refusal.jsonl");
    let output = Command::new(env!("CARGO_BIN_EXE_womper"))
        .args(["pipe", "--policy", "bold"])
        .stdin(std::fs::File::open(game).unwrap())
        .output()
        .unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    let last: Value = serde_json::from_str(text.lines().last().unwrap()).unwrap();
    assert_eq!(
        last["status"]["reason"],
        "impossible percept: breeze at (14,11) in step 979 contradicts the earlier signals on a \
         board with 46 pits"
    );
}
