//! `--course`: finding and building the agents, and each course's own scores.

use serde_json::{Value, json};

use super::Desk;

const UCI_PYTHON: &str = "from Agent import Agent
class MyAI(Agent):
    def getAction(self, *signals):
        return ";
/// It shoots, and leaves after as many turns as it has had tries.
const WSU_PYTHON: &str = "import Action
class Agent:
    tries = 0
    def Initialize(self):
        self.plan = [Action.SHOOT] + [Action.TURNLEFT] * self.tries + [Action.CLIMB]
    def Process(self, percept):
        return self.plan.pop(0)
    def GameOver(self, score):
        self.tries += 1
";
const WSU_HEADER: &str = r#"#include "Action.h"
#include "Percept.h"
struct Agent { int tries = 0, step; void Initialize(); Action Process(Percept&); void GameOver(int); };"#;
const WSU_CPP: &str = r#"#include "Agent.h"
void Agent::Initialize() { step = 0; }
Action Agent::Process(Percept&) { return step++ == 0 ? SHOOT : step <= tries + 1 ? TURNLEFT : CLIMB; }
void Agent::GameOver(int) { tries++; }"#;

/// Each student's scores, game by game.
fn scores(desk: &Desk, worlds: usize, flags: &str) -> Value {
    desk.write("exam.txt", &"..../..../...P/.G.W\n\n".repeat(worlds));
    let flags =
        format!("eval exam.txt --submissions class --csv games.csv --time-limit 60 {flags}");
    desk.run(&flags, &[]).assert_says(0, &[]);
    let mut scores = serde_json::Map::new();
    for game in desk.rows("games.csv") {
        let own = scores.entry(&game["agent"]).or_insert(json!([]));
        own.as_array_mut().unwrap().push(game["score"].parse().unwrap());
    }
    scores.into()
}

#[test]
fn agents_are_found_in_any_layout_and_one_that_cannot_be_built_costs_nobody_else() {
    let desk = Desk::new();
    let data = |name: &str| {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/courses");
        std::fs::read_to_string(format!("{folder}/{name}")).unwrap()
    };
    desk.write("class/ada/hw/Python_Shell/src/MyAI.py", &format!("{UCI_PYTHON}Agent.Action.CLIMB"));
    desk.write("class/ada/hw/Java_Shell/src/MyAI.java", &data("MyAI.java"));
    desk.write("class/bob_LATE_12_345_MyAI-2.hpp", &data("MyAI.hpp"));
    desk.write("class/bob_LATE_12_346_MyAI.cpp", "");
    desk.write("src/MyAI.py", &data("MyAI.py"));
    desk.shell("python3 -m zipfile -c class/cleo.zip src").assert_says(0, &[]);
    desk.write("class/dev/MyAI.cpp", "int broken = ;");
    desk.write("class/dev/MyAI.hpp", &data("MyAI.hpp"));
    desk.write("class/eve/essay.txt", "");
    desk.write("class/fay.zip", "no zip");

    let scores = scores(&desk, 1, "--course uci --gradebook marks.csv");

    let lost = [-1000];
    let expected =
        json!({"ada": [975], "bob": [975], "cleo": [975], "dev": lost, "eve": lost, "fay": lost});
    assert_eq!(scores, expected);
    let marks = desk.rows("marks.csv");
    for (row, cause) in
        marks[3..].iter().zip(["MyAI.cpp:1:14: error", "no MyAI.py", "cannot be read"])
    {
        assert!(row["first_forfeit"].contains(cause), "{row:?}");
    }
    desk.shell("cd class/ada; womper play ..../..../...P/.G.W --course uci")
        .assert_says(0, &["score: 975"]);
}

#[test]
fn an_endless_game_costs_what_it_costs_in_each_course_and_outranks_no_start() {
    let desk = Desk::new();
    desk.write("class/none/MyAI.py", &format!("{UCI_PYTHON}None"));
    desk.write("class/shoots/MyAI.py", &format!("{UCI_PYTHON}Agent.Action.SHOOT"));
    desk.write("class/shoots/Agent.py", &WSU_PYTHON.replace("self.plan.pop(0)", "Action.SHOOT"));
    desk.write("class/none/Agent.py", &WSU_PYTHON.replace("self.plan.pop(0)", "None"));
    assert_eq!(scores(&desk, 1, "--course wsu"), json!({"none": [-1000], "shoots": [-1009]}));

    desk.shell("rm class/*/Agent.py").assert_says(0, &[]);
    desk.write("class/typo/MyAI.py", "class MyAI(:");
    let uci = scores(&desk, 1, "--course uci --gradebook marks.csv");

    assert_eq!((&uci["none"], &uci["shoots"]), (&json!([-1001]), &json!([-1001])));
    let marks = desk.rows("marks.csv");
    assert_eq!([&marks[0]["mark"], &marks[2]["mark"]], ["-1001.0000", "-2000.0000"]);
    assert!(marks[2]["first_forfeit"].contains("SyntaxError"), "{marks:?}");
}

#[test]
fn washington_state_s_agent_remembers_its_tries_at_a_world_and_no_more() {
    let desk = Desk::new();
    desk.write("class/Ada_1_assignsubmission_file_/Agent.py", WSU_PYTHON);
    desk.write("class/Bob_2_assignsubmission_file_Agent.h", WSU_HEADER);
    desk.write("class/Bob_2_assignsubmission_file_Agent.cc", WSU_CPP);

    let each = [-11, -12, -13, -11, -12, -13];
    assert_eq!(scores(&desk, 2, "--course wsu --tries 3"), json!({"Ada": each, "Bob": each}));
}

#[test]
fn random_agents_play_the_same_in_every_run_and_differently_in_each_game() {
    let desk = Desk::new();
    let python = "random.Random(random.random() + random.Random().random()).choice([Agent.Action.CLIMB, *[Agent.Action.GRAB] * 9])";
    desk.write("class/py/MyAI.py", &format!("import random; random.seed()\n{UCI_PYTHON}{python}"));
    desk.write(
        "class/java/MyAI.java",
        "import java.util.*; class MyAI extends Agent { Random dice = new Random();
         public Action getAction(boolean a, boolean b, boolean c, boolean d, boolean e) {
         List<Double> odds = Arrays.asList(0.1, 0.7); Collections.shuffle(odds);
         return dice.nextDouble() + java.lang.Math.random() < odds.get(0) ? Action.CLIMB : Action.GRAB; } }",
    );
    desk.write("class/cpp/MyAI.cpp", "");
    desk.write(
        "class/cpp/MyAI.hpp",
        "#include <cstdlib>\n#include <ctime>\n#include \"Agent.hpp\"
         struct MyAI : Agent { MyAI() { srand(time(0)); }
         Action getAction(bool, bool, bool, bool, bool) { return rand() % 10 ? GRAB : CLIMB; } };",
    );

    let [first, second] =
        [1, 2].map(|jobs| scores(&desk, 8, &format!("--course uci --jobs {jobs}")));

    assert_eq!(first, second);
    for games in first.as_object().unwrap().values().map(|games| games.as_array().unwrap()) {
        assert!(games.iter().any(|score| *score != games[0]), "{first}");
    }
}

#[test]
fn a_compiler_that_is_missing_is_the_teacher_s_error_and_no_student_s_mark() {
    let desk = Desk::new();
    desk.write("class/ada/MyAI.java", "");
    let line =
        "PATH=${PATH%%:*}; womper eval --sample 2 --course uci --submissions class --no-sandbox";
    desk.shell(line).assert_says(2, &["no program \"javac\""]);
}
