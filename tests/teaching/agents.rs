//! `--agent` on `play` and `eval`.

use std::path::Path;
use std::process::Stdio;

use serde_json::{Value, json};

use super::{Desk, STARTER, WOMPER, scripted, wait_until};

const CAVE: &str = "..W/G../..P";

fn wait_for_the_end_of(pids: &str) {
    assert!(!pids.is_empty());
    for pid in pids.split_whitespace() {
        let status = Path::new("/proc").join(pid).join("status");
        let is_gone = || std::fs::read_to_string(&status).map_or(true, |it| it.contains("zombie"));
        wait_until(&format!("process {pid} has ended"), is_gone);
    }
}

#[test]
fn the_pipe_as_an_agent_has_exactly_the_figures_of_its_policy() {
    let agents = ["womper pipe --policy rules", "womper pipe --policy score --all"];
    let flags = "eval --size 3 --pits 1 --policy rules,score --json --time-limit 60";
    let mut results = Desk::new().run(flags, &agents).json().remove(0);

    let optimum = results["optimum"].as_f64().unwrap();
    let rows = results["policies"].as_array_mut().unwrap();
    assert_eq!((&rows[2]["policy"], &rows[3]["regret"]["mean"]), (&json!(agents[0]), &json!(0.0)));
    for row in rows.iter_mut() {
        let sum = row["regret"]["mean"].as_f64().unwrap() + row["score"]["mean"].as_f64().unwrap();
        assert!((sum - optimum).abs() < 1e-6);
        row["policy"] = Value::Null;
        row["mark"] = Value::Null;
        let blunders = row.get_mut("blunders").and_then(Value::as_array_mut);
        blunders.into_iter().flatten().for_each(|blunder| blunder["watch"] = Value::Null);
        let losses = row.get_mut("losses").and_then(Value::as_array_mut);
        losses.into_iter().flatten().for_each(|loss| loss["example"]["watch"] = Value::Null);
    }
    assert_eq!(rows[..2], rows[2..]);
}

#[test]
fn an_agent_hears_of_a_bump_and_of_nothing_that_it_should_not_know() {
    let desk = Desk::new();
    let agent = scripted("left forward RIGHT forward grab left left forward climb");
    let lines = desk.run(&format!("play {CAVE} --json --hide-size"), &[&agent]).json();

    let heard: Vec<Value> = desk.read("heard").lines().map(|it| it.parse().unwrap()).collect();
    let episode = &heard[0]["board"]["episode"];
    assert_eq!(heard[0], json!({"board": {"episode": episode, "game": "wumpus", "pits": -1}}));
    let bumps: Vec<_> = heard[1..].iter().map(|line| line["percept"].get("bump")).collect();
    assert_eq!((bumps.len(), bumps[2], bumps.iter().flatten().count()), (9, Some(&json!(true)), 1));
    let [.., summary, status] = &lines[..] else { panic!() };
    assert_eq!(status["status"]["state"], "won");
    let summary = &summary["summary"];
    assert_eq!(
        (&summary["world"], &summary["score"]),
        (&json!(["..W", "G..", "..P"]), &json!(991))
    );
    let told = desk.run(&format!("play {CAVE} --json"), &[&agent]).json();
    let mistakes = &told[told.len() - 2]["summary"]["mistakes"];
    assert_eq!(mistakes[1]["did"], "walked into the wall at (0,0)");
}

#[test]
fn one_process_plays_game_after_game_and_one_that_exits_between_games_is_restarted() {
    let desk = Desk::new();
    let steady = format!("echo $$ >> pids; {}", scripted("climb"));
    let flags = "eval --size 2 --sample 20 --jobs 1 --json --time-limit 60";
    let results = desk.run(flags, &[&steady, "read a; read b; echo climb"]).json().remove(0);

    assert_eq!(desk.read("pids").lines().count(), 1);
    for row in results["policies"].as_array().unwrap() {
        assert_eq!((&row["forfeits"], &row["score"]["mean"]), (&json!(0), &json!(-1.0)));
    }
}

#[test]
fn a_faulty_agent_forfeits_for_its_cause_and_leaves_nothing_running() {
    let looping = "while read -r line; do case $line in *percept*) echo left; esac; done";
    for (agent, cause) in [
        ("exit 3", "exited with status 3"),
        ("kill -s KILL $$", "killed by signal 9"),
        ("echo sideways", "wrote \"sideways\", which is not forward"),
        ("echo '{\"command\":{\"action\":\"turn\"}}'", "a turn a quarter"),
        ("yes ''", "flooded"),
        ("tr -d '\\n' < /dev/urandom", "flooded"),
        ("read a; read b; echo forward; read c; echo climb", "a game ends on (0,0)"),
        (looping, "limit of 1000 steps"),
    ] {
        let desk = Desk::new();
        let agent =
            format!("sleep 600 >/dev/null 2>&1 & echo $! $$ >> pids; echo oops >&2; {agent}");
        let flags = format!("eval {CAVE} {CAVE} --json --policy safe --time-limit 60");
        let results = desk.run(&flags, &[&agent]).json().remove(0);

        let row = &results["policies"][1];
        assert_eq!((&results["policies"][0]["wins"], &row["forfeits"]), (&json!(2), &json!(2)));
        assert!(row["forfeited"][0]["cause"].as_str().unwrap().contains(cause), "{row}");
        assert_eq!(row["forfeited"][0]["stderr"], json!(["oops"]));
        assert!(row["score"]["mean"].as_f64().unwrap() <= -1000.0);
        wait_for_the_end_of(&desk.read("pids"));
    }
}

#[test]
fn the_limit_is_on_cpu_time_and_a_sleeper_gets_three_times_as_long() {
    let run = |agent: &str| Desk::new().run(&format!("play {CAVE} --time-limit 0.25"), &[agent]);
    run("echo left; (while :; do :; done) & wait")
        .assert_says(1, &["took over 0.25 s of CPU time", "score: -1001"]);
    run("echo left; sleep 600").assert_says(1, &["slept or waited for over 0.75 s"]);
    run("echo left; sleep 0.4; echo climb").assert_says(0, &["score: -2"]);
}

#[test]
fn a_line_after_a_game_s_last_answer_costs_nothing_whenever_it_arrives() {
    for pause in ["", "sleep 0.05;"] {
        let agent = format!("while read a; read b; do echo climb; {pause} echo game over; done");
        let flags = "eval --size 2 --sample 6 --jobs 1 --json --time-limit 60";
        assert_eq!(Desk::new().run(flags, &[&agent]).json()[0]["policies"][0]["forfeits"], 0);
    }
}

#[test]
fn an_endless_game_costs_a_thousand_on_any_board_and_in_the_grade() {
    let looping = "while read -r line; do case $line in *percept*) echo left; esac; done";
    for size in [2, 7] {
        let flags = format!("eval --size {size} --sample 1 --json --time-limit 60");
        let row = Desk::new().run(&flags, &[looping]).json()[0]["policies"][0].take();
        assert_eq!(row["score"]["mean"], -1000.0);
    }
    let all = Desk::new().run("eval --size 2 --json --time-limit 60", &[looping]).json();
    assert!((all[0]["policies"][0]["grade"]["mean"].as_f64().unwrap() + 1000.0).abs() < 1e-6);
}

#[test]
fn no_agent_outlives_a_womper_that_is_killed() {
    let desk = Desk::new();
    let agent = "sleep 600 & echo $! $$ > new; mv new pids; wait";
    let mut womper = desk.command(WOMPER);
    womper.args(["play", CAVE, "--time-limit", "600", "--agent", agent]).stdin(Stdio::null());
    let mut womper = womper.spawn().unwrap();
    wait_until("the agent runs", || desk.0.path().join("pids").exists());

    womper.kill().unwrap();
    womper.wait().unwrap();
    wait_for_the_end_of(&desk.read("pids"));
}

#[test]
fn a_command_that_cannot_run_is_refused_before_any_game() {
    for (agent, cause) in
        [("agent.py", "write python3 before it"), ("python3 'a", "quote"), (" ", "empty")]
    {
        Desk::new().run("eval --sample 5", &[agent]).assert_says(2, &[cause]);
    }
}

#[test]
fn the_csv_has_a_row_for_each_game_in_which_text_stays_text() {
    let desk = Desk::new();
    let flags = "eval --size 3 --sample 300 --policy score --csv games.csv --json --time-limit 60";
    let hostile = format!("test -e seen || {{ : > seen; echo '=1+1' >&2; exit 1; }}; {STARTER}");
    let results = desk.run(flags, &[&hostile]).json().remove(0);

    let text = desk.read("games.csv");
    let rows: Vec<_> =
        csv::Reader::from_reader(text.as_bytes()).records().map(Result::unwrap).collect();
    let (ours, theirs) = rows.split_at(300);
    assert!(ours.iter().zip(theirs).all(|(a, b)| (&a[1], &a[2]) == (&b[1], &b[2])));
    let scores = theirs.iter().map(|row| row[6].parse::<f64>().unwrap());
    assert_eq!(scores.sum::<f64>() / 300.0, results["policies"][1]["score"]["mean"]);
    assert!(theirs.iter().any(|row| (&row[4], &row[12]) == ("forfeit", "'=1+1")));
}

#[test]
fn a_large_board_is_graded_without_regret_and_says_so() {
    let (desk, agent) = (Desk::new(), scripted("forward forward"));
    let cave = "....G/....W/P..../...../.....";
    desk.run(&format!("eval {cave}"), &[&agent]).assert_says(0, &["not exact", "needless risk"]);
    let results = desk.run(&format!("eval {cave} --json"), &[&agent]).json();
    assert!(results[0]["policies"][0].get("regret").is_none());
}

#[test]
fn a_generated_set_is_the_sample_of_the_same_seed() {
    let desk = Desk::new();
    for game in ["wumpus", "classic"] {
        let worlds =
            desk.run(&format!("generate --game {game} --size 3x2 --count 60 --seed 5"), &[]);
        desk.write("worlds.txt", &worlds.out);
        let sample = format!("eval --game {game} --size 3x2 --sample 60 --seed 5 --json");
        let [listed, sampled] =
            ["eval worlds.txt --json", &sample].map(|it| desk.run(it, &[]).json());
        assert_eq!(listed[0]["policies"], sampled[0]["policies"]);
    }
}

#[test]
fn a_person_plays_wumpus_with_a_hint_and_is_graded() {
    let words = [WOMPER, "play", CAVE, "--keyboard"];
    let run = Desk::new().typing(&words, "x\nf\nclimb\nhint\ns\ng\nl\nleft\nf\nc\n");

    let said =
        ["only on (0,0)", "Hint: grab", "with 1 hint", "score: 983", "poor shot, cost 11.00"];
    run.assert_says(0, &said);
    assert!(!run.out.split("> hint").next().unwrap().contains("safe"), "odds come only on request");
    Desk::new().typing(&words, "f\n").assert_says(1, &["you left the game", "no grade"]);
}

#[test]
fn a_full_standard_error_stops_nothing() {
    for (words, code) in [(&["play", "--size", "2"][..], 0), (&["play", "no/such.txt"], 2)] {
        let full = std::fs::File::create("/dev/full").unwrap();
        let output = Desk::new().command(WOMPER).args(words).stderr(full).output().unwrap();
        assert_eq!(output.status.code(), Some(code));
    }
}

#[test]
fn a_report_s_path_is_printed_escaped_and_usage_offers_no_world_to_ask() {
    let desk = Desk::new();
    desk.run(&format!("play {CAVE} --report \x1b[2J.html"), &[])
        .assert_says(0, &["\\u{1b}[2J.html"]);
    desk.run(&format!("play --ask {CAVE}"), &[]).assert_says(2, &["womper play --ask [OPTIONS]\n"]);
}

/// An agent with no JSON library searches this text, so it must stay as the manual shows it.
#[test]
fn an_agent_reads_exactly_the_lines_of_the_manual() {
    let desk = Desk::new();
    let manual = include_str!("../../docs/teaching.md");
    let shown: Vec<_> = manual.lines().filter_map(|line| line.strip_prefix("in   ")).collect();

    desk.run("play ..PP/W.../G.../.... --tell-pits --episode 7", &[&scripted("forward nonsense")]);

    assert_eq!(desk.read("heard").lines().collect::<Vec<_>>(), shown);
}

#[test]
fn a_spare_answer_is_named_before_the_mistakes_that_it_causes() {
    let agent = "while read a; read b; do echo climb; echo climb; done";
    let run = Desk::new().run("eval --size 2 --sample 6 --jobs 1 --time-limit 60", &[agent]);
    run.assert_says(0, &["mend this first", "too many shifted the rest"]);
}
