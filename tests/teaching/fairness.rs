//! Grades that are fair, and the same in every run.

use std::collections::HashSet;

use serde_json::Value;

use super::{Desk, STARTER, scripted};

/// It walks at random, with the episode as its seed.
const WANDERER: &str = r#"
import json, random, sys
for line in sys.stdin:
    message = json.loads(line)
    if "board" in message:
        random.seed(message["board"]["episode"])
    else:
        print(random.choice(["forward", *{"forward", "left", "right"}]), flush=True)
"#;

fn first_row(desk: &Desk, flags: &str, agents: &[&str]) -> Value {
    desk.run(&format!("eval --json {flags}"), agents).json()[0]["policies"][0].take()
}

#[test]
fn an_agent_that_seeds_with_the_episode_plays_the_same_in_every_run_and_when_watched() {
    let desk = Desk::new();
    desk.write("agent.py", WANDERER);
    let [first, second] = [1, 3].map(|jobs| {
        let flags = format!("--pits 3 --sample 30 --time-limit 60 --jobs {jobs}");
        first_row(&desk, &flags, &["python3 agent.py"])
    });

    assert_eq!((&first["actions"], &first["blunders"]), (&second["actions"], &second["blunders"]));
    for blunder in first["blunders"].as_array().unwrap() {
        let watched = desk.shell(&format!("{} --json", blunder["watch"].as_str().unwrap())).out;
        let mut mistake = blunder.as_object().unwrap().clone();
        mistake.retain(|key, _| key != "game" && key != "watch");
        assert!(watched.contains(&Value::from(mistake).to_string()), "{blunder}: {watched}");
    }
}

#[test]
fn exams_of_different_names_share_no_worlds() {
    let worlds = |name| {
        let flags = format!("generate --game classic --size 6 --count 100 --json --exam {name}");
        Desk::new().run(&flags, &[]).json().iter().map(|it| it["rows"].to_string()).collect()
    };
    let [first, again, second]: [HashSet<_>; 3] = [2024, 2024, 2025].map(worlds);

    assert!(first.len() == 100 && first == again && first.is_disjoint(&second));
}

#[test]
fn a_generated_set_carries_its_rules() {
    let desk = Desk::new();
    for (rules, said, unsaid) in [
        ("--pits 2", "Perfect play averages 682.23", "picked"),
        ("--pits 2 --winnable", "picked as winnable", "Perfect play averages"),
        ("--size 3,4x4,5", "The lead is", "Perfect play averages"),
    ] {
        let flags = format!("generate --game wumpus --count 12 --seed 1 {rules}");
        desk.write("exam.txt", &desk.run(&flags, &[]).out);
        let run = desk.run("eval exam.txt --time-limit 60", &[STARTER]);
        run.assert_says(0, &[said]);
        assert!(!run.out.contains(unsaid), "{}", run.out);
    }
}

#[test]
fn nothing_is_charged_for_a_wall_that_the_agent_had_not_met() {
    let desk = Desk::new();
    desk.write("exam.txt", "W.G./..../..../....");
    // East to the wall, a shot and a bump there, and on to the gold.
    let agent = scripted(
        "forward forward forward shoot forward left forward forward forward left forward grab \
         left forward forward forward right forward forward climb",
    );
    let [told, hidden] = ["", " --hide-size"]
        .map(|flag| first_row(&desk, &format!("exam.txt --game classic{flag}"), &[&agent]));

    assert!(told["mistakes"].to_string().contains("futile"), "{told}");
    assert_eq!((&hidden["wins"], &hidden["mistakes"]), (&1.into(), &Value::Array(Vec::new())));
    assert!(hidden["grade"].is_null() && hidden["lead"]["mean"].is_number(), "{hidden}");
}

#[test]
fn the_pipe_plays_as_the_policy_does_when_neither_is_told_the_size() {
    let flags = "eval --json --game classic --size 4,7x5 --sample 10 --hide-size --time-limit 60";
    let results = Desk::new()
        .run(&format!("{flags} --policy safe --tell-outcome"), &["womper pipe --hide-size"])
        .json();

    let [policy, pipe] = [0, 1].map(|row| &results[0]["policies"][row]);
    assert_eq!((&policy["score"], &pipe["forfeits"]), (&pipe["score"], &0.into()));
}

#[test]
fn the_order_of_the_games_does_not_tell_their_hidden_sizes() {
    let desk = Desk::new();
    // It walks east to the wall, notes how far that was, and forfeits by climbing out there.
    let agent = r#"while read -r line; do case $line in *board*) tiles=0 ;;
        *bump*) echo $tiles >> widths; echo climb ;; *) tiles=$((tiles + 1)); echo forward ;; esac; done"#;
    desk.write("exam.txt", &["WG../....\n\n", "WG.../.....\n\n"].map(|it| it.repeat(10)).concat());

    let row = first_row(&desk, "exam.txt --game classic --hide-size --jobs 1", &[agent]);

    let widths = desk.read("widths").replace('\n', "");
    assert!(widths.len() == 20 && widths.matches("54").count() > 2, "{widths}");
    let watch = row["forfeited"][0]["watch"].as_str().unwrap();
    assert!(watch.ends_with("--episode 1") && row["forfeited"][0]["game"] == 1, "{row}");
}

#[test]
fn a_game_has_one_number_in_the_exam_in_the_csv_and_as_its_episode() {
    let desk = Desk::new();
    let generate = "generate --game classic --size 4-7 --count 99 --seed 3";
    desk.write("exam.txt", &desk.run(generate, &[]).out);
    let worlds = desk.run(&format!("{generate} --json"), &[]).json();
    let agent = r#"read -r board; echo "$board" >&2; echo no"#;

    first_row(&desk, "exam.txt --hide-size --csv games.csv --time-limit 60", &[agent]);

    let games = desk.rows("games.csv");
    assert_eq!(games.len(), worlds.len());
    for (number, (game, world)) in (1..).zip(games.iter().zip(worlds)) {
        assert_eq!(game["game"], number.to_string());
        assert_eq!(Value::from_iter(game["world"].split('/')), world["rows"]);
        assert!(game["stderr"].contains(&format!("\"episode\":{number},")), "{game:?}");
    }
}

#[test]
fn with_no_exact_grade_a_gambler_learns_what_cost_it_and_sees_its_worst_step_first() {
    let desk = Desk::new();
    let flags = "--game classic --size 4 --sample 150 --hide-size --time-limit 60";
    let row = first_row(&desk, flags, &["womper pipe --policy bold --hide-size"]);
    let parts = row["lead_by_ending"].as_array().unwrap();
    let sum: f64 = parts.iter().map(|part| part["points"].as_f64().unwrap()).sum();
    assert!(
        parts[0]["ending"] == "died" && (sum - row["lead"]["mean"].as_f64().unwrap()).abs() < 1e-6
    );

    // The first step is a gamble, and the last is into a pit that is certain.
    desk.write("exam.txt", "W..G/..../P.../....\n\nW..G/..../..../..P.");
    let agent = r#"while read -r line; do case $line in *'"episode":1,"game'*) set -- left forward ;;
        *board*) set -- left forward right forward right forward left forward ;; *) echo $1; shift ;; esac; done"#;
    let row = first_row(&desk, "exam.txt --game classic --hide-size", &[agent]);
    let worst = &row["blunders"][0];
    assert_eq!(worst["did"], "stepped onto (2,0), with 100% risk of a pit");
    assert!(
        worst["signals"].as_str().unwrap().starts_with("breeze at (1,0), but none at"),
        "{worst}"
    );
}

#[test]
fn an_example_names_the_glitter_that_proved_its_point() {
    let run = Desk::new().run("play ...W/..../G.../....", &[&scripted("climb")]);
    run.assert_says(
        0,
        &["gave up too soon", "knew:  no breeze at (0,0); no stench at (0,0); glitter at (0,0)"],
    );
}
