//! `womper play`, the reports and the completions, at the process boundary.

mod common;

use std::process::{Command, Stdio};

use serde_json::Value;

use common::{Run, WOMPER, command, womper};

const CAVE: &str = "..P./WG../...P/....";
const BOARD: &str = ".GR./..../..../....";

/// A run with `--report`, and the data in the page that it wrote.
fn with_report(arguments: &[&str], input: &[u8], stdout: Stdio) -> (Run, Value) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("report.html");
    let run = Run::of(command(arguments, input).arg("--report").arg(&path).stdout(stdout));
    let page = std::fs::read_to_string(path).expect(&run.err);
    let data = page.split(r#"id="data">"#).nth(1).unwrap().split("</script>").next().unwrap();
    (run, serde_json::from_str(data).unwrap())
}

fn closed_pipe() -> Stdio {
    std::io::pipe().unwrap().1.into()
}

/// Standard output on a pseudo-terminal, which util-linux's `script` provides.
#[cfg(target_os = "linux")]
fn on_a_terminal(settings: &str, arguments: &str) -> String {
    let line = format!("stty cols 80 rows 24; env {settings} \"$WOMPER\" {arguments}");
    let mut script = Command::new("script");
    script.args(["-qec", &line, "/dev/null"]).env("WOMPER", WOMPER);
    Run::of(script.env("TERM", "xterm").env_remove("NO_COLOR").stdin(Stdio::piped())).out
}

#[test]
fn a_pipe_gets_plain_text_with_the_board_and_each_reason() {
    let run = womper(&["play", CAVE, "--policy", "rules"], b"");
    assert_eq!((run.code, &*run.err), (Some(0), ""));
    assert!(run.out.bytes().all(|byte| byte == b'\n' || (b' '..=b'~').contains(&byte)));
    for text in
        ["[^]", "W50", "true world", "step 1: move north to (0,1): (0,1) is safe", "\nwon: "]
    {
        assert!(run.out.contains(text), "no {text} in {}", run.out);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn only_a_terminal_that_wants_them_gets_colour_and_animation() {
    let moves_up = |text: &str| text.contains("\r\x1b[");
    for arguments in [format!("play {CAVE} --pace 0"), format!("solve --moves {BOARD} --pace 0")] {
        let rich = on_a_terminal("", &arguments);
        assert!(rich.contains("\x1b[31m") && moves_up(&rich), "{rich}");
        for settings in ["NO_COLOR=1", "TERM=dumb"] {
            let plain = on_a_terminal(settings, &arguments);
            assert!(plain.contains('[') && !plain.contains('\x1b'), "{plain}");
        }
    }
}

#[test]
fn the_seed_that_was_picked_repeats_the_game() {
    let first = womper(&["play", "--policy", "rules"], b"");
    let seed = first.err.split_once("--seed ").unwrap().1.trim();
    assert_eq!(womper(&["play", "--policy", "rules", "--seed", seed], b"").out, first.out);
}

#[test]
fn a_closed_pipe_is_no_error_and_does_not_cost_the_report() {
    for arguments in [&["play", CAVE][..], &["play", CAVE, "--json"], &["solve", "--moves", BOARD]]
    {
        let (run, games) = with_report(arguments, b"", closed_pipe());
        assert_eq!(run.code, Some(0), "{}", run.err);
        assert_eq!(games[0]["steps"].as_array().unwrap().last().unwrap()["ending"], "won");
    }
    let run = Run::of(command(&["completions", "bash"], b"").stdout(closed_pipe()));
    assert_eq!((run.code, &*run.err), (Some(0), ""));
}

#[test]
fn a_report_never_takes_the_place_of_a_board() {
    for (path, cause) in [("board.txt", "must end in .html"), ("no/such/a.html", "does not exist")]
    {
        let run = womper(&["solve", "--report", path], BOARD.as_bytes());
        assert_eq!((run.code, &*run.out), (Some(2), ""));
        assert!(run.err.contains(cause), "{}", run.err);
    }
}

#[test]
fn solve_draws_the_jumps_only_when_asked() {
    let drawn = womper(&["solve", "--moves", BOARD], b"").out;
    assert!(drawn.contains("   *  G [R] .      R  G  .  .\n"), "{drawn}");

    let boards = format!("{BOARD}\n...R/..../..../....\n").repeat(101);
    let (run, games) = with_report(&["solve"], boards.as_bytes(), Stdio::piped());
    assert_eq!(run.out, "1\n-1\n".repeat(101));
    assert_eq!(games[1]["steps"][0]["ending"], "unsolvable");
    assert_eq!(games.as_array().unwrap().len(), 200);
    assert!(run.err.contains("only the first 200 games"), "{}", run.err);
}

#[test]
fn eval_charts_the_figures_that_it_prints() {
    let arguments = ["eval", "--sample", "20", "--size", "3", "--policy", "rules,bold", "--json"];
    let (run, charted) = with_report(&arguments, b"", Stdio::piped());
    assert_eq!(charted, serde_json::from_str::<Value>(&run.out).unwrap());
    for field in ["win_rate", "death_rate", "actions", "score"] {
        let estimate = &charted["policies"][1][field];
        assert!(estimate["mean"].is_f64() && estimate["standard_error"].is_f64(), "{field}");
    }
}

#[test]
fn ask_explains_a_typo_and_takes_an_answer_back() {
    let mut typed = b"n\n\xff\x1b[2J\n".to_vec();
    typed.extend([b" ".repeat(1 << 20), b"n\nundo\n4\n\ng\n8".to_vec()].concat());
    let (run, games) = with_report(&["play", "--ask", "--policy", "rules"], &typed, Stdio::piped());
    assert_eq!(run.code, Some(0), "{}", run.out);
    for text in ["Put the robot on (0,0)", "type n or 0", "That cannot be: ", "\nwon: "] {
        assert!(run.out.contains(text), "no {text} in {}", run.out);
    }
    assert_eq!(run.out.matches("is not a signal").count(), 2);
    assert!(!run.out.contains('\x1b'));
    assert_eq!(games[0]["steps"][0]["situation"], "senses glitter; arrow ready");
}

#[test]
fn ask_says_when_the_input_ends_early() {
    let run = womper(&["play", "--ask", "--policy", "rules"], b"0\n");
    assert_eq!(run.code, Some(1));
    assert!(run.out.ends_with("The input ended before the game did.\n"), "{}", run.out);
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(womper(&["completions", shell], b"").out.contains("probe-shots"), "{shell}");
    }
}
