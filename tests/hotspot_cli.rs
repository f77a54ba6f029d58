//! `womper solve`, `census` and `generate`, at the process boundary.

mod common;

use std::process::Stdio;

use serde_json::{Value, json};

use common::{command, womper};

const SAMPLE: &str = ".GR.\n....\n....\n....\n";

fn answer(arguments: &[&str], input: impl AsRef<[u8]>) -> String {
    womper(arguments, input).answer()
}

fn json_answer(arguments: &[&str], input: &str) -> Value {
    serde_json::from_str(&answer(arguments, input)).unwrap()
}

#[test]
fn a_board_that_was_saved_as_windows_1252_is_the_same_board() {
    let solve = |file: &[u8]| answer(&["solve", "--json"], file);
    for saved in [
        &b".\xa0G\xa0R\xa0.\r\n.\xa0.\xa0.\xa0.\r\n.\xa0.\xa0.\xa0.\r\n.\xa0.\xa0.\xa0.\r\n"[..],
        b"# caf\xe9\r\n.GR.\r\n\x85.\r\n\x85.\r\n\x85.\r\n",
    ] {
        assert_eq!(solve(saved), solve(SAMPLE.as_bytes()));
    }
}

#[test]
fn solve_prints_one_integer_a_board_in_order() {
    assert_eq!(answer(&["solve"], SAMPLE), "1\n");
    let table = include_str!("data/hotspot_cases.tsv");
    let column = |index| -> String {
        table.lines().map(|line| line.split('\t').nth(index).unwrap().to_owned() + "\n").collect()
    };
    // Twice over, to take more than one batch.
    assert_eq!(answer(&["solve"], column(0).repeat(2)), column(1).repeat(2));
}

#[test]
fn solve_takes_a_file_a_typed_board_or_utf_16() {
    assert_eq!(answer(&["solve", "worlds/warm_up.txt"], ""), "3\n");
    assert_eq!(answer(&["solve", "worlds/fleet.txt"], ""), "10\n");
    assert_eq!(answer(&["solve", "R.../..../..../...."], ""), "0\n");
    let saved = format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"));
    let bytes: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(answer(&["solve", "-"], bytes), "1\n");
}

#[test]
fn solve_estimates_the_driving_time_when_asked() {
    let text = answer(&["solve", "worlds/fleet.txt", "--driving-time"], "");
    assert_eq!(text, "10\ndriving time: at least 137 s step by step, 64 s smooth\n");

    // A turn of 120°, then 2.256 tiles: each at its top speed, plus the time lost to reach that.
    let json = json_answer(&["solve", "--json", "--driving-time", "--tile-size=1"], SAMPLE);
    let smooth = json["driving_time"]["smooth"].as_f64().unwrap();
    assert!((smooth - (2.094 / 1.2 + 0.4 + 2.256 / 0.2 + 0.4)).abs() < 0.01, "{json}");

    let refused = womper(&["solve", "--driving-time", "--max-linear-speed=0"], SAMPLE);
    assert!(refused.code == Some(2) && refused.err.contains("max_linear_speed"));
}

#[test]
fn solve_shows_the_jumps_to_people_and_to_programs() {
    assert!(answer(&["solve", "--moves"], SAMPLE).contains("1. red (2,3) -> (0,3)\n"));
    let jump =
        json!({"robot": "red", "from_x": 2, "from_y": 3, "to_x": 0, "to_y": 3, "last_step": 6});
    let rows = [".GR.", "....", "....", "...."];
    assert_eq!(
        json_answer(&["solve", "--json"], SAMPLE),
        json!({"rows": rows, "jumps": 1, "moves": [jump]})
    );
    assert_eq!(json_answer(&["solve", "--json"], "...R............")["jumps"], -1);
}

#[test]
fn a_start_that_breaks_the_blue_rule_is_solved_with_a_warning() {
    let run = womper(&["solve"], ".GRB\n....\n....\n....");
    assert_eq!((run.code, &*run.out), (Some(0), "1\n"));
    assert!(run.err.contains("line 1: the start breaks the blue rule"), "{}", run.err);
}

#[test]
fn bad_input_exits_2_with_the_place_and_no_answer() {
    let second_is_bad = format!("{SAMPLE}.GR.\n.\x1b..\n....\n....");
    for (arguments, input, expected) in [
        (&["solve"][..], &*second_is_bad, "standard input: line 6, column 2: '\\u{1b}'"),
        (&["solve"], "", "the input is empty"),
        (&["solve", "worlds/flet.txt"], "", "worlds/flet.txt: no such file"),
        (&["generate", "--robots", "2", "--jumps", "9"], "", "the most is"),
        (&["generate", "--robots", "17"], "", "1 to 16 robots"),
    ] {
        let run = womper(arguments, input);
        assert_eq!((run.code, &*run.out), (Some(2), ""));
        assert!(run.err.contains(expected), "{}", run.err);
    }
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    for arguments in [&["solve"][..], &["solve", "--json"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut solve = command(arguments, SAMPLE.repeat(1000));
        let output = solve.stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]));
    }
}

#[test]
fn a_generated_puzzle_takes_the_jumps_asked_for_and_its_seed_makes_it_again() {
    let arguments = ["generate", "--jumps", "12", "--robots", "6"];
    let first = womper(&arguments, "");
    assert_eq!(answer(&["solve"], &first.out), "12\n");
    assert_eq!(first.out.matches(char::is_alphabetic).count(), 6);
    let seed = first.err.split_whitespace().last().unwrap();
    assert_eq!(answer(&[&arguments[..], &["--seed", seed]].concat(), ""), first.out);
}

#[test]
fn the_census_agrees_with_the_independent_count() {
    let census = json_answer(&["census", "--json"], "");
    for (field, expected) in [
        ("boards", 20_977_664),
        ("solvable", 16_501_630),
        ("unsolvable", 4_476_034),
        ("already_home", 1_550_592),
        ("classes", 100),
        ("largest_class", 1_496_880),
        ("most_jumps", 57),
    ] {
        assert_eq!(census[field], expected, "{field}");
    }
    assert_eq!(census["by_jumps"][0], census["already_home"]);
    let hardest = census["hardest"].as_array().unwrap();
    assert!(hardest.len() == 2 && hardest.contains(&json!([".BG.", "G..R", "....", "GGGB"])));
}
