//! `womper eval`, at the process boundary.

mod common;

use serde_json::{Value, json};

use common::Run;

fn eval(arguments: &str, threads: &str) -> Run {
    let mut command = common::command(["eval"], "");
    Run::of(command.args(arguments.split(' ')).env("RAYON_NUM_THREADS", threads))
}

fn text(arguments: &str) -> String {
    eval(arguments, "2").answer()
}

fn results(arguments: &str) -> Value {
    serde_json::from_str(&text(&format!("{arguments} --json"))).unwrap()
}

#[test]
fn policies_are_compared_side_by_side() {
    let expected = "\
wumpus 4x4, 1 pit: every world (2730 worlds)

policy   wins   deaths     won %   died %   actions      score
rules    1885        0   69.0476   0.0000   17.9194   668.6044
safe     2355        0   86.2637   0.0000   14.4286   843.5055
";
    assert_eq!(text("--pits 1 --policy rules,safe"), expected);
}

#[test]
fn probe_shots_can_be_forbidden() {
    for flag in ["--no-probe-shots", "--probe-shots false"] {
        let row = &results(&format!("--pits 1 {flag}"))["policies"][0];
        assert_eq!((&row["wins"], &row["probe_shots"]), (&json!(2028), &json!(false)));
        assert_eq!(row["score"]["standard_error"], Value::Null);
    }
}

#[test]
fn a_sample_depends_on_its_seed_and_not_on_the_threads() {
    let sample = "--game classic --size 5,6x4 --sample 300 --policy score";
    assert_eq!(eval(sample, "1").out, eval(sample, "3").out);
    let (first, other) = (results(sample), results(&format!("{sample} --seed 1000")));
    assert_eq!(first["worlds"], 600);
    assert_ne!(first["policies"], other["policies"]);

    let rate = &first["policies"][0]["win_rate"];
    let (mean, error) = (rate["mean"].as_f64().unwrap(), rate["standard_error"].as_f64().unwrap());
    assert!((error - (mean * (1.0 - mean) / 599.0).sqrt()).abs() < 1e-12);
}

#[test]
fn files_may_mix_sizes_and_formats() {
    let folder = tempfile::tempdir().unwrap();
    let (grid, numbers) = (folder.path().join("grid"), folder.path().join("numbers"));
    std::fs::write(&grid, "...W\n....\nG...\n..P.\n").unwrap();
    std::fs::write(&numbers, "5 4 4 3 1 0 0\n4 4 3 3 2 2 2 0 1 1 0\n").unwrap();
    let found = results(&format!("{} {} --timing", grid.display(), numbers.display()));
    let row = &found["policies"][0];
    assert_eq!((&found["worlds"], &row["wins"], &row["deaths"]), (&json!(3), &json!(2), &json!(0)));
    assert!(row["timing"]["longest_us"].as_f64().unwrap() > 0.0);
}

#[test]
fn bad_usage_exits_2_and_names_the_cause() {
    for (arguments, cause) in [
        ("--size 17", "from 2x2 to 16x16"),
        ("--pits 14", "at most 13"),
        ("--size 5", "use --sample"),
        ("--size 16", "use --sample"),
        ("--size 3,4", "several sizes need --sample"),
        ("--sample 0", "--sample"),
        ("--seed 3", "--sample"),
        ("--game classic --policy safe,rules", "plays only the wumpus game"),
        ("missing.txt", "missing.txt: no such file"),
    ] {
        let output = eval(arguments, "1");
        let error = output.err;
        assert_eq!((output.code, output.out.len()), (Some(2), 0), "{arguments}");
        assert!(error.contains(cause), "{arguments}: {error}");
    }
}
