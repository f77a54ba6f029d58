//! The starters and the adapters, built and played as their first lines say.

use serde_json::{Value, json};

use super::Desk;

#[test]
fn the_three_starters_play_alike() {
    let desk = Desk::new();
    let build = "womper starter python > agent.py && womper starter java > StarterAgent.java && \
        womper starter c++ > agent.cpp && javac -Xlint:all -Werror StarterAgent.java && \
        c++ -std=c++17 -Wall -Wextra -Werror -o agent agent.cpp";
    desk.shell(build).assert_says(0, &[]);

    for rules in ["--pits 2", "--game classic --size 5x6 --hide-size --tell-outcome"] {
        let flags = format!("eval --json --sample 60 --time-limit 60 {rules}");
        let results =
            desk.run(&flags, &["python3 agent.py", "java StarterAgent", "./agent"]).json();
        let figures = |row: usize| {
            let row = &results[0]["policies"][row];
            json!([row["deaths"], row["forfeits"], row["wins"], row["score"]])
        };
        let python = figures(0);
        assert!(python[0] == 0 && python[1] == 0 && python[2].as_u64() > Some(5), "{python}");
        assert_eq!([figures(1), figures(2)], [python.clone(), python]);
    }
}

/// Each agent in tests/data/courses has the other simulator's interface, prints as it goes, and
/// answers what it senses with a fixed action. So it wins only if every signal and action is right.
#[test]
fn each_adapter_carries_every_signal_and_action() {
    let courses = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/courses");
    for (interface, file, build, agent) in [
        ("uci-python", "uci.py", "true", "python3 uci.py"),
        ("uci-java", "UciAdapter.java", "javac -d . UciAdapter.java", "java UciAdapter"),
        ("uci-cpp", "uci.cpp", "c++ -I. -o agent uci.cpp", "./agent"),
        ("wsu-python", "wsu.py", "true", "python3 wsu.py"),
        ("wsu-cpp", "wsu.cpp", "c++ -I. -o agent wsu.cpp", "./agent"),
    ] {
        let desk = Desk::new();
        let prepare =
            format!("cp '{courses}'/* . && womper adapter {interface} > {file} && {build}");
        desk.shell(&prepare).assert_says(0, &[]);
        desk.write("exam.txt", &format!("{0}\n\n{0}", "..../..../...P/.G.W"));

        let flags = "eval exam.txt --game classic --hide-size --harmless-climb --tell-outcome \
            --json --jobs 1 --time-limit 60";
        let row: Value = desk.run(flags, &[agent]).json()[0]["policies"][0].take();

        assert_eq!(json!([row["wins"], row["score"]["mean"]]), json!([2, 975.0]), "{row}");
        if interface.starts_with("wsu") {
            assert_eq!(desk.read("scores"), "975\n975\n");
        }
    }
}
