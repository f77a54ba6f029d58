//! Hot Spot: sheets, checking, programs and the keyboard.

use serde_json::json;

use super::{Desk, WOMPER};

const BOARD: &str = ".GR./..../..../....";

#[test]
fn puzzles_rise_in_difficulty_and_only_the_key_has_their_answers() {
    let desk = Desk::new();
    let flags =
        "generate --count 4 --jumps 8 --robots 5 --seed 1 --sheet sheet.html --key key.html";
    desk.write("puzzles.txt", &desk.run(flags, &[]).out);
    assert_eq!(desk.run("solve puzzles.txt", &[]).out, "2\n4\n6\n8\n");

    let data = |page: &str| -> serde_json::Value {
        let page = desk.read(page);
        page.split("id=\"data\">")
            .nth(1)
            .unwrap()
            .split("</script>")
            .next()
            .unwrap()
            .parse()
            .unwrap()
    };
    assert!(data("sheet.html")["puzzles"][3]["jumps"].is_null());
    let lines = [0, 3].map(|puzzle| data("sheet.html")["puzzles"][puzzle]["lines"].take());
    assert_eq!(lines, [6, 12]);
    let key: Vec<String> =
        serde_json::from_value(data("key.html")["puzzles"][3]["jumps"].take()).unwrap();
    assert!(key.iter().all(|jump| jump.starts_with(['R', 'G', 'B'])), "{key:?}");
    let answer = format!("Ada's answer, week 3\r\n{}", key.join("\r\n").replace("->", "–"));
    let run = desk.typing(&[WOMPER, "check", "puzzles.txt", "--puzzle", "4"], &answer);
    run.assert_says(0, &["solved in 8 jumps, which is the fewest"]);
}

#[test]
fn a_list_of_jumps_is_marked() {
    for (jumps, code, words) in [
        (
            "g1 right; g1 left; red left",
            0,
            "2 more than the fewest, 1\n  jump 1, (1,3) -> (3,3), cost 2",
        ),
        ("g1 right", 1, "every jump is legal\nnot solved after 1 jump: it takes 2 more"),
        ("g1 right; 2,3 0,3", 1, "jump 2 is illegal: 2,3 0,3: there is no robot on (1,3)"),
        ("red up", 1, "jump 1 is illegal: red up: there is no empty tile north"),
        ("G1 rigth\nred left", 2, "line 1: G1 rigth"),
        ("Homework 2.1\nPuzzle 3 - 1 jump\nred left", 0, "solved in 1 jump"),
        ("red sideways", 2, "line 1: red sideways: a jump is written as"),
        ("my answer.txt", 2, "no such file"),
    ] {
        Desk::new().typing(&[WOMPER, "check", BOARD, jumps], "").assert_says(code, &[words]);
    }
}

#[test]
fn a_program_may_answer_with_commands_or_with_jumps() {
    let desk = Desk::new();
    desk.write("boards.txt", &format!("{BOARD}\n...R/..../..../....\nR.../..../..../....\n"));
    let long_way = "while read -r line; do case $line in *GR*) \
        printf 'G1 right\\n(3,3) -> (1,3)\\nred left\\nfinish\\n' ;; *board*) echo unsolvable; esac; done";
    let agents = ["womper pipe", long_way, "echo red down", "echo unsolvable"];
    let results = desk.run("eval boards.txt --json --jobs 1 --time-limit 60", &agents).json();

    let rows = results[0]["policies"].as_array().unwrap();
    let figures =
        rows.iter().map(|row| json!([row["solved"], row["extra_jumps"], row["forfeits"]]));
    assert_eq!(
        json!(figures.collect::<Vec<_>>()),
        json!([[3, 0, 0], [3, 2, 0], [1, 0, 2], [2, 0, 1]])
    );
    desk.run(&format!("play {BOARD}"), &[long_way]).assert_says(0, &["2 more than the fewest"]);
}

#[test]
fn a_person_plays_hot_spot() {
    let typed = "red down\ng1 right\nundo\ng1 right\nhint\ng1 left\nr left\n";
    let run = Desk::new().typing(&[WOMPER, "play", BOARD, "--keyboard"], typed);
    run.assert_says(0, &["No: a jump must pass", "Hint: G1 (3,3) -> (1,3)", "solved in 3 jumps"]);
}

#[test]
fn a_sheet_s_label_matches_its_key_and_gives_no_seed_away() {
    let desk = Desk::new();
    let label = |jumps: u32, page: &str| {
        let flags =
            format!("generate --jumps {jumps} --seed 123456 --sheet sheet.html --key key.html");
        desk.run(&flags, &[]).assert_says(0, &[]);
        assert!(!desk.read(page).contains("123456"));
        desk.read(page).split("\"set\":").nth(1).unwrap()[..10].to_owned()
    };
    assert_eq!(label(3, "sheet.html"), label(3, "key.html"));
    assert_ne!(label(3, "sheet.html"), label(4, "key.html"));
}

#[test]
fn the_contest_s_boards_pass_a_right_entry_and_catch_each_usual_mistake() {
    let entry = concat!("python3 '", env!("CARGO_MANIFEST_DIR"), "/tests/data/contest_entry.py'");
    let mistakes = ["", "only_over_one", "no_blue_rule", "only_red"];
    let agents = mistakes.map(|mistake| format!("{entry} {mistake}"));
    let agents: Vec<_> =
        agents.iter().map(String::as_str).chain(["womper solve", "echo 1 2"]).collect();

    let results =
        Desk::new().run("eval --contest --json --time-limit 60", &agents).json().remove(0);

    let rows = results["policies"].as_array().unwrap();
    let is_right: Vec<_> = rows.iter().map(|row| row["solved"] == results["boards"]).collect();
    assert_eq!(is_right, [true, false, false, false, true, false]);
    let cause = |row: usize| rows[row]["first_forfeit"]["cause"].as_str().unwrap();
    assert!(
        cause(1).ends_with("A robot may jump over two.") && cause(5).contains("not one number")
    );
}
