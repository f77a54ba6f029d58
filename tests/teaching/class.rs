//! A folder of submissions: the gradebook, the pages and the pass mark.

use std::collections::HashMap;

use super::{Desk, scripted};

const GRADE: &str =
    "eval --pits 2 --sample 40 --seed 47114711471 --time-limit 60 --submissions class";
const AGENT: &[&str] = &["sh agent.sh"];

fn class() -> Desk {
    let desk = Desk::new();
    desk.write("class/Ada Lovelace/agent.sh", "exec womper pipe --policy score");
    desk.write("class/=bob/hw/agent.sh", "exec python3 agent.py");
    desk.write("class/=bob/hw/agent.py", include_str!("../../examples/starter_agent.py"));
    desk.write("class/cleo/agent.sh", "echo 'KeyError: bump' >&2; exit 1");
    desk.write("class/dev/notes.txt", "I forgot my agent");
    desk.write("class/__MACOSX/._cleo", "");
    desk
}

fn gradebook(desk: &Desk) -> HashMap<String, HashMap<String, String>> {
    desk.rows("grades.csv").into_iter().map(|row| (row["name"].clone(), row)).collect()
}

#[test]
fn one_command_gives_a_gradebook_and_a_page_for_each_student() {
    let desk = class();
    let flags = format!("{GRADE} --gradebook grades.csv --feedback pages --pass-mark 0");

    desk.run(&flags, AGENT).assert_says(1, &["below the pass mark: cleo (", "dev ("]);

    let grades = gradebook(&desk);
    let cell = |student: &str, column: &str| &*grades[student][column];
    let number = |student, column| cell(student, column).parse::<f64>().unwrap();
    assert_eq!(grades.len(), 4);
    assert!((number("Ada Lovelace", "mark") - 682.23).abs() < 0.01);
    assert_eq!([cell("'=bob", "passed"), cell("cleo", "passed")], ["yes", "no"]);
    let skills = ["forfeits", "inference", "the_arrow", "gambles", "walking"];
    let lost: f64 = skills
        .iter()
        .map(|it| cell("'=bob", &format!("lost_to_{it}")).parse::<f64>().unwrap())
        .sum();
    assert!((number("'=bob", "mark") + lost - 682.23).abs() < 0.05, "{grades:?}");
    assert!(
        number("'=bob", "lost_to_inference") > 0.0 && number("'=bob", "lost_to_the_arrow") > 0.0
    );

    let page = desk.read("pages/cleo.html");
    assert!(page.contains("KeyError: bump"));
    for secret in ["Ada", "=bob", "47114711471"] {
        assert!(!page.contains(secret), "{secret} is on cleo's page");
    }
}

#[test]
fn an_agent_that_always_crashes_is_given_up_and_forfeits_the_rest() {
    let desk = class();
    let results = desk.run(&format!("{GRADE} --json --gradebook grades.csv"), AGENT).json();

    assert_eq!(gradebook(&desk)["cleo"]["forfeits"], "40");
    let causes = &results[0]["policies"][2]["forfeited"];
    assert_eq!([&causes[0]["count"], &causes[1]["count"]], [11, 29]);
}

#[test]
fn odd_names_cost_nobody_a_mark_and_accents_open_in_excel() {
    let desk = Desk::new();
    for name in ["Núñez".to_owned(), "é".repeat(126), "é".repeat(127)] {
        desk.write(&format!("class/{name}/agent.sh"), &scripted("climb"));
    }

    desk.run(&format!("{GRADE} --gradebook grades.csv --feedback pages"), AGENT)
        .assert_says(0, &[]);

    assert!(desk.read("grades.csv").starts_with("\u{feff}name,") && gradebook(&desk).len() == 3);
    assert_eq!(desk.shell("ls pages").out.lines().count(), 3);
}

#[test]
fn each_error_is_told_with_its_count() {
    let desk = Desk::new();
    desk.write("exam.txt", "..W/G../...\n\n..G/.../.W.\n\n..W/G../...\n\n..G/W../...");
    let agent = r#"read a; read b; case $b in *'"stench":true'*) echo IndexError >&2 ;;
        *) echo KeyError >&2 ;; esac; exit 1"#;
    desk.run("eval exam.txt", &[agent])
        .assert_says(0, &["Game 1, forfeit (2 times)", "KeyError", "Game 2, forfeit (2 times)"]);
}

#[test]
fn the_teacher_is_told_when_the_exam_cannot_rank_the_class() {
    let desk = Desk::new();
    desk.write("class/ada/agent.sh", "exec womper pipe --hide-size --policy safe");
    desk.write("class/bob/agent.sh", "exec womper pipe --hide-size --policy score");
    let run = |worlds| {
        let rules = "--game classic --hide-size --seed 47114711471 --time-limit 60";
        desk.run(&format!("eval {rules} --sample {worlds} --submissions class"), AGENT).err
    };
    assert!(run(60).contains("too small to rank") && !run(800).contains("too small"));
}

#[test]
fn an_agent_that_crashes_only_in_worlds_like_the_first_is_not_given_up() {
    let desk = Desk::new();
    let (stinking, calm) = ("..G/.../.W.\n\n", "..W/G../...\n\n");
    desk.write("exam.txt", &(stinking.repeat(12) + &calm.repeat(12)));
    let agent = r#"while read -r line; do case $line in *'"stench":true'*) exit 1 ;;
        *percept*) echo climb ;; esac; done"#;

    let results = desk.run("eval exam.txt --json --time-limit 60", &[agent]).json();

    assert_eq!(results[0]["policies"][0]["forfeits"], 12);
}

#[test]
fn a_wrong_folder_or_command_is_refused() {
    let desk = class();
    for (flags, agent, words) in [
        (GRADE.replace("class", "nobody"), AGENT[0], "nobody: No such file"),
        (GRADE.replace("class", "class/dev"), AGENT[0], "each student needs one"),
        (format!("{GRADE} --feedback class/pages"), AGENT[0], "must lie outside"),
        (format!("{GRADE} --csv class/dev/notes.csv"), AGENT[0], "must lie outside"),
        (GRADE.into(), "bin/agnet", "check the command"),
        (GRADE.into(), "python3 agnet.py", "can't open file"),
        (GRADE.into(), "pyhton3 agent.py", "no program \"pyhton3\""),
    ] {
        desk.run(&flags, &[agent]).assert_says(2, &[words]);
    }
}

#[test]
fn a_harmless_climb_costs_a_point_and_the_outcome_can_be_told() {
    let (desk, play) = (Desk::new(), "play ...W/..../G.../.... --json");
    let agent = scripted("forward climb grab left left forward climb");
    desk.run(play, &[&agent]).assert_says(1, &["forfeit", "(0,0)"]);

    let agent = agent.replace("*) echo", "*outcome*) ;; *) echo");
    let run = desk.run(&format!("{play} --harmless-climb --tell-outcome"), &[&agent]);

    run.assert_says(0, &[r#""score":993"#]);
    let heard = desk.read("heard");
    assert!(heard.ends_with("\"state\":\"won\",\"score\":993}}\n"), "{heard}");
}
