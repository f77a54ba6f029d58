//! What docs/teaching.md promises, at the process boundary.

mod agents;
mod class;
#[path = "../common/mod.rs"]
mod common;
mod courses;
mod fairness;
mod flags;
mod homework;
mod isolation;
mod manual;
mod outputs;
mod recordings;
mod rosters;
mod starters;

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

use common::{Run, WOMPER, input_file};

const STARTER: &str =
    concat!("python3 '", env!("CARGO_MANIFEST_DIR"), "/examples/starter_agent.py'");

/// A folder to work in, with `womper` on the path.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn command(&self, program: &str) -> Command {
        let folder = Path::new(WOMPER).parent().unwrap().display();
        let mut command = Command::new(program);
        command
            .current_dir(&self.0)
            .env("PATH", format!("{folder}:{}", std::env::var("PATH").unwrap()));
        command
    }

    fn typing(&self, words: &[&str], typed: &str) -> Run {
        Run::of(self.command(words[0]).args(&words[1..]).stdin(input_file(typed)))
    }

    /// Runs `womper` with the `flags`, and with each of `agents` as an `--agent`.
    fn run(&self, flags: &str, agents: &[&str]) -> Run {
        let mut words: Vec<_> = [WOMPER].into_iter().chain(flags.split(' ')).collect();
        words.extend(agents.iter().flat_map(|&agent| ["--agent", agent]));
        self.typing(&words, "")
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// Of a CSV file, by their headings.
    fn rows(&self, name: &str) -> Vec<HashMap<String, String>> {
        let text = self.read(name);
        csv::Reader::from_reader(text.as_bytes()).into_deserialize().map(Result::unwrap).collect()
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    fn shell(&self, line: &str) -> Run {
        self.typing(&["sh", "-c", line], "")
    }
}

impl Run {
    /// The lines of a run that succeeded.
    fn json(&self) -> Vec<Value> {
        assert_eq!(self.code, Some(0), "{}", self.err);
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    fn assert_says(&self, code: i32, words: &[&str]) {
        let said = format!("{}{}", self.out, self.err);
        assert_eq!(self.code, Some(code), "{said}");
        words.iter().for_each(|word| assert!(said.contains(word), "no {word:?} in {said}"));
    }
}

fn wait_until(what: &str, is_so: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !is_so() {
        assert!(Instant::now() < deadline, "timed out waiting until {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// A shell agent that answers the percepts of every game with these words, in turn.
fn scripted(words: &str) -> String {
    format!(
        "while read -r line; do echo \"$line\" >> heard; \
         case $line in *board*) set -- {words} ;; *) echo $1; shift ;; esac; done"
    )
}
