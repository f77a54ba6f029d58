//! `--silent-with-gold`, `--sensor-error` and `--pit-chance`, at the process boundary.

mod common;

use serde_json::{Value, json};

use common::Run;

fn run_line(arguments: &str, input: &str) -> Run {
    common::womper(shlex::split(arguments).unwrap(), input)
}

fn lines(output: &Run) -> Vec<Value> {
    output.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The messages of one kind.
fn all(output: &Run, kind: &str) -> Vec<Value> {
    lines(output).iter().filter_map(|line| line.get(kind).cloned()).collect()
}

#[test]
fn a_game_replays_with_no_flag_and_differs_under_the_stated_rules() {
    let folder = tempfile::tempdir().unwrap();
    for (name, value, world, stated) in [
        ("sensor_error", json!(0.1), "--seed 7 --pits 2", "0"),
        ("silent_with_gold", json!(true), "--seed 2 --pits 2", "false"),
        ("pit_chance", json!(0.02), "--seed 23 --size 5 --policy score", "0.2"),
    ] {
        let (flag, bag) = (name.replace('_', "-"), folder.path().join(name));
        let bag = bag.display();
        assert_eq!(
            run_line(&format!("play {world} --{flag}={value} --record {bag}"), "").code,
            Some(0)
        );

        let replay = run_line(&format!("replay {bag} --json"), "");
        assert_eq!(replay.code, Some(0), "{name}: {}", replay.err);
        assert_eq!(all(&replay, "game")[0][name], value);
        let overruled = run_line(&format!("replay {bag} --{flag}={stated}"), "");
        assert_eq!(overruled.code, Some(1), "{name}");
    }
}

#[test]
fn the_pipe_reaches_the_same_commands_from_the_same_noisy_percepts() {
    let game = run_line("play --seed 7 --pits 2 --sensor-error 0.2 --json", "");
    let is_input = |line: &&Value| line.get("board").or(line.get("percept")).is_some();
    let inputs: Vec<_> = lines(&game).iter().filter(is_input).map(Value::to_string).collect();

    let commands = all(&run_line("pipe --sensor-error 0.2", &inputs.join("\n")), "command");

    assert_eq!(commands, all(&game, "command"));
    let pose = |command: &Value| ["x", "y", "yaw"].map(|part| command[part].clone());
    let senses: Vec<_> = commands.windows(2).filter(|pair| pair[1]["action"] == "sense").collect();
    assert!(!senses.is_empty() && senses.iter().all(|pair| pose(&pair[0]) == pose(&pair[1])));
}

#[test]
fn eval_plays_the_games_that_play_does() {
    let flags = "--size 5 --sensor-error 0.15 --pit-chance 0.1 --silent-with-gold";
    let actions =
        |seed| all(&run_line(&format!("play --seed {seed} {flags} --json"), ""), "command").len();
    let results = &lines(&run_line(&format!("eval --sample 4 --seed 20 {flags} --json"), ""))[0];

    let mean = (20..24).map(actions).sum::<usize>() as f64 / 4.0;
    assert_eq!(results["policies"][0]["actions"]["mean"], mean);
    let about = results["about"].as_str().unwrap();
    assert!(about.contains("pit chance 0.1, sensor error 0.15, silent with gold"), "{about}");
}

#[test]
fn noise_gives_every_world_a_standard_error() {
    let results = &lines(&run_line("eval --size 2x3 --sensor-error 0.1 --json", ""))[0];
    assert!(results["policies"][0]["actions"]["standard_error"].as_f64().unwrap() > 0.0);
}

#[test]
fn an_impossible_percept_after_the_grab_is_a_warning() {
    let percepts = (0..7).map(|step| {
        json!({"percept": {"step": step, "glitter": step == 0, "gold": step == 1, "breeze": step > 1}})
    });
    let input: Vec<_> = std::iter::once(json!({"board": {}})).chain(percepts).collect();
    let input: Vec<_> = input.iter().map(Value::to_string).collect();

    let output = run_line("pipe --policy rules", &input.join("\n"));

    assert_eq!(all(&output, "status")[0]["state"], "won");
    assert_eq!(
        output.err,
        "womper: impossible percept: breeze at (0,1) in step 2 contradicts no breeze at (0,1) in \
         step 1; going home over explored tiles\n"
    );
}

#[test]
fn giving_up_is_said_once() {
    let text = run_line("play ...G/..W./P.../.P..", "").out;
    assert!(text.contains("gave up: no safe tile is left"), "{text}");
}

#[test]
fn a_bad_chance_is_refused_by_every_command() {
    for command in ["pipe", "play", "eval", "replay nowhere"] {
        for (flag, cause) in [
            ("--sensor-error 5", "under 0.5 (5% is 0.05)"),
            ("--sensor-error -0.1", "at least 0"),
            ("--sensor-error 5%", "a number such as 0.05"),
            ("--pit-chance nan", "from 0.001 to 0.95"),
        ] {
            let output = run_line(&format!("{command} {flag}"), "");
            assert_eq!(output.code, Some(2));
            assert!(output.err.contains(cause), "{}", output.err);
        }
    }
}
