//! The files that earlier releases wrote or read still open. Those that need ROS are in
//! `graph/test_stored_files.py`.

mod common;

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

const STORED: &str = "tests/data/stored";

/// The lines of a run that must succeed with no warning.
fn json_lines(arguments: &str) -> Vec<Value> {
    let out = common::womper(arguments.split(' ').chain(["--json"]), "").answer();
    serde_json::Deserializer::from_str(&out).into_iter().map(Result::unwrap).collect()
}

#[test]
fn bags_replay_to_their_wins() {
    let folders = ["tests/data/bags", "tests/data/stored/2/bags", "tests/data/stored/3/bags"];
    let entries = folders.into_iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let bags: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    assert!(bags.len() >= 5);
    for bag in bags {
        let lines = json_lines(&format!("replay {}", bag.display()));
        assert_eq!(lines[0]["game"]["state"], "won", "{}", bag.display());
    }
}

#[test]
fn a_fleets_bag_still_gives_its_poses_and_stops() {
    let bag = format!("{STORED}/3/bags/fleet_stops");

    let poses = &json_lines(&format!("replay {bag}"))[1]["bag"]["poses"];
    assert_eq!([&poses[0]["name"], &poses[1]["name"]], ["ada", "bo"]);

    let report = &json_lines(&format!("inspect {bag}"))[0];
    assert_eq!(report["robots_checked"], 2);
    let events = report["events"].as_array().unwrap();
    for source in ["door", "/lab/emergency_stop"] {
        let is_its_stop = |event: &Value| event["source"] == source && event["text"] == "stop";
        assert!(events.iter().any(is_its_stop), "{source}");
    }
}

#[test]
fn worlds_keep_their_tiles() {
    for (file, rows) in [
        ("1/worlds/arena.txt", "..P./WG../...P/...."),
        ("1/worlds/guarded_gold.lay", ".,.,.,P/.,WG,.,./.,.,.,./.,.,.,P"),
        ("1/worlds/irvine.txt", "P..../..G.W/...../....P"),
        ("1/worlds/washington.txt", "P...P/..G../...../....W/...P."),
        ("2/worlds/first_gold.txt", "..P/.G./..W"),
        ("3/worlds/seen.txt", "..P./WG../...P/...."),
    ] {
        let lines = json_lines(&format!("play {STORED}/{file}"));
        let summary = lines.iter().find_map(|line| line.get("summary")).unwrap();
        assert_eq!(summary["world"], json!(rows.split('/').collect::<Vec<_>>()), "{file}");
    }
}

#[test]
fn sets_keep_their_worlds_and_their_rules() {
    for (file, worlds, rules) in [
        ("two_pits.txt", 3, "wumpus 4x4, pits told:"),
        ("winnable.txt", 4, "classic in 4 sizes, pits told, picked as winnable:"),
    ] {
        let results = &json_lines(&format!("eval {STORED}/3/worlds/{file}"))[0];
        assert_eq!(results["worlds"], worlds);
        assert!(results["about"].as_str().unwrap().starts_with(rules), "{results}");
    }
}

#[test]
fn boards_keep_their_fewest_jumps() {
    for (file, jumps) in [
        ("1/worlds/warm_up.txt", &[3][..]),
        ("1/worlds/fleet.txt", &[10]),
        ("3/worlds/puzzles.txt", &[2, 4, 6]),
    ] {
        let lines = json_lines(&format!("solve {STORED}/{file}"));
        assert_eq!(lines.iter().map(|line| line["jumps"].clone()).collect::<Vec<_>>(), jumps);
    }
}

#[test]
fn a_seed_gives_the_puzzles_that_it_gave() {
    let stored = json_lines(&format!("solve {STORED}/3/worlds/puzzles.txt"));
    let today = json_lines("generate --count 3 --jumps 6 --seed 3");
    assert!(stored.iter().map(|line| &line["rows"]).eq(today.iter().map(|line| &line["rows"])));
}

#[test]
fn fleets_keep_their_robots() {
    for (file, robots) in [
        ("2/fleets/open_day.yaml", 5),
        ("2/fleets/every_field.yaml", 4),
        ("2/fleets/pair.yaml", 2),
        ("3/fleets/own_computer.yaml", 2),
    ] {
        let puzzle =
            &json_lines(&format!("generate --jumps 1 --seed 1 --fleet {STORED}/{file}"))[0];
        assert_eq!(puzzle["robots"], robots, "{file}");
    }
}
