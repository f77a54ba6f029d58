//! `womper play --record` and `womper replay`, at the process boundary. Bags in other formats, by
//! other writers, are in `graph/test_bag_formats.py`.

mod common;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;

use serde_json::Value;
use tempfile::{TempDir, tempdir};

use common::{WOMPER, womper};

const WORLD: &str = "..P./WG../...P/S...";

fn record(folder: &TempDir, arguments: &[&str]) -> String {
    let bag = folder.path().join("new/run").display().to_string();
    let run = womper(&[&["play", "--record", &bag], arguments].concat(), "");
    assert_eq!(run.code, Some(0), "{}", run.err);
    bag
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn snapshot(folder: &Path) -> BTreeMap<PathBuf, (Vec<u8>, SystemTime)> {
    let state =
        |path: &Path| (fs::read(path).unwrap(), path.metadata().unwrap().modified().unwrap());
    entries(folder).map(|path| (path.clone(), state(&path))).collect()
}

#[test]
fn a_recorded_game_replays_with_no_flags_by_any_of_its_paths() {
    let games: [&[&str]; 4] = [
        &[WORLD],
        &[WORLD, "--policy", "rules", "--no-probe-shots", "--tell-pits"],
        &["..R./...B/..BG/...."],
        &["..../..../..../...R"],
    ];
    for arguments in games {
        let folder = tempdir().unwrap();
        let bag = record(&folder, arguments);
        let before = snapshot(bag.as_ref());
        for path in ["", "/", "/metadata.yaml", "/run_0.mcap"] {
            let run = womper(&["replay", &format!("{bag}{path}")], "");
            assert_eq!((run.code, &*run.err), (Some(0), ""), "{arguments:?}");
            assert!(run.out.lines().last().unwrap().starts_with("the same: 1 game"), "{}", run.out);
        }
        assert_eq!(snapshot(bag.as_ref()), before);
    }
}

#[test]
fn another_policy_is_shown_where_it_parts() {
    let folder = tempdir().unwrap();
    let bag = record(&folder, &[WORLD, "--policy", "rules"]);
    let commands = |policy| -> Vec<Value> {
        let lines = json_lines(&womper(&["play", WORLD, "--json", "--policy", policy], "").out);
        lines.into_iter().filter_map(|line| line.get("command").cloned()).collect()
    };
    let (old, new) = (commands("rules").into_iter().zip(commands("safe")))
        .find(|(old, new)| (&old["action"], &old["angle"]) != (&new["action"], &new["angle"]))
        .unwrap();

    let run = womper(&["replay", &bag, "--policy", "safe", "--json"], "");
    let game = &json_lines(&run.out)[0]["game"];
    assert_eq!((run.code, &game["difference"]["step"]), (Some(1), &old["step"]));
    assert_eq!(game["difference"]["recorded"]["command"]["reason"], old["reason"]);
    assert_eq!(game["difference"]["now"]["command"]["reason"], new["reason"]);
    assert_eq!(game["belief"]["step"], old["step"].as_u64().unwrap() - 1);

    let run = womper(&["replay", &bag, "--policy", "safe", "--quiet"], "");
    assert!(run.out.contains(&format!("differs at step {}\n  recorded: ", old["step"])));
    assert!(run.out.contains(new["reason"].as_str().unwrap()) && run.out.contains("belief"));
}

#[test]
fn a_closed_pipe_does_not_hide_a_difference() {
    let folder = tempdir().unwrap();
    let bag = record(&folder, &[WORLD, "--policy", "rules"]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut replay = Command::new(WOMPER);
    replay.args(["replay", &bag, "--policy", "safe"]).stdout(writer).stderr(Stdio::piped());
    let output = replay.output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(1), &b""[..]));
}

#[test]
fn a_replay_writes_a_report() {
    let folder = tempdir().unwrap();
    let bag = record(&folder, &[WORLD]);
    let report = folder.path().join("run.html");
    assert_eq!(womper(&["replay", &bag, "--report", report.to_str().unwrap()], "").code, Some(0));
    assert!(fs::read_to_string(report).unwrap().contains("home with the gold"));
}

#[test]
fn half_a_bag_passes_only_if_that_is_allowed_and_an_empty_one_never() {
    let folder = tempdir().unwrap();
    let bag = record(&folder, &[WORLD, "--policy", "rules"]);
    let file = fs::File::options().write(true).open(format!("{bag}/run_0.mcap")).unwrap();

    file.set_len(file.metadata().unwrap().len() / 2).unwrap();
    for flag in ["--quiet", "--grade"] {
        let run = womper(&["replay", &bag, flag], "");
        assert!(run.code == Some(2) && run.err.contains("--allow-partial"), "{}", run.err);
        assert!(run.err.contains("run_0.mcap is cut off") && !run.out.contains("the same"));
    }
    assert_eq!(womper(&["replay", &bag, "--policy", "safe"], "").code, Some(1));
    let run = womper(&["replay", &bag, "--json", "--allow-partial"], "");
    let lines = json_lines(&run.out);
    assert_eq!((run.code, &lines[0]["game"]["state"]), (Some(0), &"playing".into()));
    assert_eq!(lines[1]["bag"]["partial"], true);

    file.set_len(100).unwrap();
    assert_eq!(womper(&["replay", &bag, "--allow-partial"], "").code, Some(2));
}

#[test]
fn a_bag_that_lacks_its_first_file_is_not_the_same() {
    let folder = tempdir().unwrap();
    let bag = record(&folder, &[WORLD]);
    let metadata = "rosbag2_bagfile_information: {relative_file_paths: [lost.mcap, run_0.mcap]}";
    fs::write(format!("{bag}/metadata.yaml"), metadata).unwrap();

    assert_eq!(womper(&["replay", &bag], "").code, Some(2));
    assert_eq!(womper(&["replay", &bag, "--allow-partial"], "").code, Some(0));
}

#[test]
fn inspect_finds_no_problem_only_in_a_whole_bag_with_odometry() {
    let folder = tempdir().unwrap();
    let run = womper(&["inspect", &record(&folder, &[WORLD]), "--allow-partial"], "");
    assert!(run.code == Some(2) && run.err.contains("odometry"), "{}", run.err);
    assert!(!run.out.contains("no problem"));

    let whole = "tests/data/robot_bags/localization/localization_0.mcap";
    assert!(womper(&["inspect", whole], "").out.contains("no problem"));
    let bytes = fs::read(whole).unwrap();
    let half = folder.path().join("half.mcap").display().to_string();
    fs::write(&half, &bytes[..bytes.len() / 2]).unwrap();
    let run = womper(&["inspect", &half], "");
    assert!(run.code == Some(2) && !run.out.contains("no problem"), "{}", run.out);
    assert_eq!(womper(&["inspect", &half, "--allow-partial"], "").code, Some(0));
}

#[test]
fn an_existing_folder_is_never_overwritten() {
    let folder = tempdir().unwrap();
    let bag = record(&folder, &[WORLD]);
    let before = snapshot(bag.as_ref());
    let run = womper(&["play", WORLD, "--record", &bag], "");
    assert!(run.code == Some(2) && run.err.contains("already exists"), "{}", run.err);
    assert_eq!(snapshot(bag.as_ref()), before);
}

#[test]
fn what_is_no_bag_is_refused_by_name() {
    let folder = tempdir().unwrap();
    let empty = folder.path().to_str().unwrap();
    for (path, cause) in
        [("no/such/bag", "No such file"), (empty, "no .mcap"), (WOMPER, "not a bag")]
    {
        let run = womper(&["replay", path], "");
        assert_eq!(run.code, Some(2));
        assert!(run.err.contains(path) && run.err.contains(cause), "{}", run.err);
    }
}

#[test]
#[ignore = "needs WOMPER_SAMPLE_BAGS, a folder of the test bags of the rosbag2 project"]
fn bags_that_rosbag2_wrote_are_read_whole_and_hold_no_game() {
    let folder = std::env::var_os("WOMPER_SAMPLE_BAGS").expect("WOMPER_SAMPLE_BAGS is not set");
    let messages = [
        ("talker_mcap", 20),
        ("talker_sqlite3", 20),
        ("cdr_test_mcap", 7),
        ("cdr_test_sqlite3", 7),
        ("split_no_metadata_mcap", 3177),
        ("split_no_metadata_sqlite3", 3177),
        ("split_wbag_mcap", 6074),
        ("service_events_mcap", 10),
        ("convert_a_sqlite3", 150),
        ("empty_sqlite3", 0),
    ];
    for (name, expected) in messages {
        let bag = Path::new(&folder).join(name);
        let before = snapshot(&bag);
        let run = womper(&["replay", bag.to_str().unwrap()], "");
        assert_eq!(run.code, Some(2));
        assert!(run.err.contains("no `board` topic"), "{}", run.err);
        assert!(!run.err.contains("warning") || name.contains("no_metadata"), "{}", run.err);
        let counts = run
            .err
            .split(" message")
            .filter_map(|text| text.rsplit(' ').next()?.parse::<u32>().ok());
        assert_eq!(counts.sum::<u32>(), expected, "{}", run.err);
        assert_eq!(snapshot(&bag), before);
    }
}
