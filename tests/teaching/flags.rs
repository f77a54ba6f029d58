//! Each flag is obeyed or refused, and an exit code does not depend on who reads the output.

use super::{Desk, scripted};

const BOARD: &str = ".GR./..../..../....";
const WORLD: &str = "...W/..../G.../...P";

#[test]
fn a_flag_that_could_have_no_effect_is_refused_by_name() {
    let desk = Desk::new();
    desk.run(&format!("play {BOARD} --record jumps"), &[]).assert_says(0, &[]);
    let arena = ["--sensor-error 0.1", "--silent-with-gold", "--pit-chance 0.1", "--hide-size"];
    let policy = ["--policy safe", "--probe-shots false", "--no-probe-shots"];
    let worlds = ["--size 5", "--pits 2"];
    let scene = ["--tile-size 1", "--real-time-factor 2", "--robot-model ideal", "--tags t"];
    let grading = ["--grade", "--harmless-climb", "--report r.html"];
    let cases = [
        ("eval --game hot_spot --sample 1 --agent cat", [&arena[..], &policy, &worlds, &grading]),
        ("play --game hot_spot", [&arena, &policy, &worlds, &["--tell-pits", "--winnable"]]),
        ("replay jumps", [&arena, &policy, &["--robots"], &["--remap /a:=/b"]]),
    ];
    let cases = cases.into_iter().map(|(command, flags)| (command.to_owned(), flags.concat()));
    for (command, flags) in cases.chain([
        (format!("eval {BOARD} --agent cat"), vec!["--tell-pits"]),
        (format!("eval {WORLD} --agent cat"), policy[1..].to_vec()),
        (format!("eval {WORLD} --sensor-error 0.1"), vec!["--grade"]),
        (format!("eval {WORLD} --tell-pits"), vec!["--pit-chance 0.1"]),
        (format!("play {WORLD} --sensor-error 0.1"), vec!["--grade"]),
        (format!("play {WORLD} --tell-pits"), vec!["--pit-chance 0.1"]),
        ("play --pits 2 --json".into(), vec!["--pit-chance 0.1", "--pace 1"]),
        ("play --keyboard".into(), policy.to_vec()),
        ("replay jumps --grade --quiet".into(), vec!["--no-probe-shots", "--pace 1"]),
        (format!("solve {BOARD}"), vec!["--pace 1"]),
        ("sdf --bridge".into(), [&scene[..], &["--camera"]].concat()),
        ("sdf".into(), vec!["--tell-pits"]),
        ("sdf --game hot_spot".into(), worlds.to_vec()),
    ]) {
        for flag in flags {
            let run = desk.run(&format!("{command} {flag}"), &[]);
            let name = flag.split(' ').next().unwrap();
            assert!(run.code == Some(2) && run.err.contains(name), "{command} {flag}: {}", run.err);
        }
    }
}

#[test]
fn play_keeps_the_rules_in_the_first_line_of_a_set() {
    let desk = Desk::new();
    let play = |flags: &str| {
        let set = format!("womper generate --game wumpus --seed 1 --count 2 {flags}");
        desk.shell(&format!("{set} | womper play - --grade --json")).json()
    };
    let has_grade = |flags| play(flags).iter().any(|line| line["summary"]["grade"].is_number());

    assert_eq!(play("--pits 2")[0]["board"]["pits"], 2);
    assert_eq!(play("")[0]["board"]["pits"], -1);
    assert!(has_grade("--pits 2") && !has_grade("--pits 2 --winnable"));
}

#[test]
fn a_reader_that_has_gone_does_not_turn_a_failure_into_success() {
    let desk = Desk::new();
    for words in [&["check", BOARD, "G1 right"][..], &["play", WORLD, "--agent", "exit 3"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = desk.command(super::WOMPER).args(words).stdout(writer).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{words:?}");
    }
}

#[test]
fn the_noise_seed_chooses_the_wrong_readings() {
    let heard = |seed| {
        let desk = Desk::new();
        let flags = format!("play {WORLD} --sensor-error 0.4 --noise-seed {seed}");
        desk.run(&flags, &[&scripted("sense sense sense finish")]).assert_says(0, &[]);
        desk.read("heard")
    };
    assert_eq!(heard(1), heard(1));
    assert_ne!(heard(1), heard(2));
}

#[test]
fn generate_gives_the_colours_that_are_asked_for() {
    let board = Desk::new().run("generate --jumps 4 --seed 7 --greens 2 --blues 1", &[]).out;
    assert_eq!(["R", "G", "B"].map(|colour| board.matches(colour).count()), [1, 2, 1]);
}
