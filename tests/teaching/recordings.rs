//! `womper replay` with `--agent` and `--grade`.

use super::{Desk, STARTER, WOMPER, scripted};

const BAGS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/bags");

#[test]
fn a_bag_is_a_regression_test_of_the_program_that_made_it() {
    let desk = Desk::new();
    desk.run("play .W/../G./.. --hide-size --record run", &[STARTER]).assert_says(0, &["wall"]);

    desk.run("replay run --hide-size", &[STARTER]).assert_says(0, &["the same: 1 game"]);
    desk.run("replay run", &[&scripted("right left")]).assert_says(1, &["differs at step 2"]);
    assert_eq!(desk.read("heard").lines().count(), 3, "nothing is asked after the difference");
    desk.run("replay run", &["exit 7"]).assert_says(1, &["exited with status 7"]);
    desk.run("replay run", &[]).assert_says(2, &["--agent", "--grade"]);
}

#[test]
fn a_person_s_game_gets_the_same_grade_from_its_bag() {
    let desk = Desk::new();
    let words = [WOMPER, "play", "..W/G../..P", "--keyboard", "--record", "run"];
    let played = desk.typing(&words, "f\nl\nl\nf\nc\n");

    let grade = &played.out[played.out.find("grade: ").unwrap()..];
    desk.run("replay run --grade", &[]).assert_says(0, &[grade, "gave up too soon"]);
}

#[test]
fn the_bags_of_real_nodes_replay_against_a_program_and_are_graded() {
    let desk = Desk::new();
    let replay = |bag: &str, flags: &[&str]| {
        desk.typing(&[&[WOMPER, "replay", &format!("{BAGS}/{bag}"), "--quiet"], flags].concat(), "")
    };
    replay("hot_spot", &["--agent", "womper pipe"]).assert_says(0, &["the same"]);
    replay("hot_spot", &["--grade"]).assert_says(0, &["which is the fewest"]);
    replay("gazebo", &["--grade"]).assert_says(0, &["grade: "]);
}
