//! Runs the commands in `commands.txt`, and compares their answers with the release's.
//!
//! A case has `$` before its arguments, `<` before each line of input, `>` before each line of
//! JSON output, and ends with its exit code. `TMP` is a new folder. `"<text>"` and `"<number>"`
//! stand for wording, and for numbers that differ between runs.

use std::fs;
use std::io::{Seek, Write};
use std::process::Command;

use serde_json::Value;

use super::release;

const WOMPER: &str = env!("CARGO_BIN_EXE_womper");

/// Whether `now` has everything that `released` has. It may have more fields.
fn includes(now: &Value, released: &Value) -> bool {
    match (now, released) {
        (Value::Object(now), Value::Object(released)) => {
            released.iter().all(|(key, old)| now.get(key).is_some_and(|new| includes(new, old)))
        }
        (Value::Array(now), Value::Array(released)) => {
            now.len() == released.len() && now.iter().zip(released).all(|(a, b)| includes(a, b))
        }
        (Value::Number(now), Value::Number(released)) if released.is_f64() => {
            (now.as_f64().unwrap() - released.as_f64().unwrap()).abs() < 1e-9
        }
        _ if released == "<text>" => now.is_string(),
        _ if released == "<number>" => now.is_number(),
        _ => now == released,
    }
}

fn check(case: &str) -> Result<(), String> {
    let marked = |mark| case.lines().filter_map(move |line| line.strip_prefix(mark));
    let folder = tempfile::tempdir().unwrap();
    let words = marked("$ ").flat_map(str::split_whitespace);
    let words: Vec<_> =
        words.map(|word| word.replace("TMP", folder.path().to_str().unwrap())).collect();
    let mut input = tempfile::tempfile().unwrap();
    marked("< ").for_each(|line| writeln!(input, "{line}").unwrap());
    input.rewind().unwrap();

    let run = Command::new(WOMPER).args(&words).current_dir(release()).stdin(input).output();
    let run = run.unwrap();

    let [out, err] = [&run.stdout, &run.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    if run.status.code() != marked("exit ").next().unwrap().parse().ok() {
        return Err(format!("it ended with {}: {err}", run.status));
    }
    // New kinds of line may stand between the released ones.
    let mut lines = out.lines().map(|line| serde_json::from_str(line).unwrap_or_default());
    for released in marked("> ") {
        let expected = serde_json::from_str(released).unwrap();
        if !lines.any(|line: Value| includes(&line, &expected)) {
            return Err(format!("it no longer prints\n{released}\nbut\n{out}"));
        }
    }
    let mut outputs = words.iter().filter(|word| word.starts_with(folder.path().to_str().unwrap()));
    match outputs.find(|path| fs::metadata(path).is_err()) {
        Some(path) => Err(format!("it did not write {path}")),
        None => Ok(()),
    }
}

#[test]
fn commands_keep_their_flags_exit_codes_and_json() {
    let text = fs::read_to_string(release().join("commands.txt")).unwrap();
    let cases: Vec<_> = text.split("\n\n").collect();
    let failure = |case: &&str| Some(format!("{}: {}", case.lines().next()?, check(case).err()?));
    let failures: Vec<_> = cases.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
    assert_eq!(cases.len(), 41);
}

/// These two run for too long to be run again here: `tests/hotspot_cli.rs` and `.ci/run` do that.
#[test]
fn the_slow_commands_keep_their_flags() {
    for words in [&["census", "--json"][..], &["book", "--write", "book.bin"]] {
        let run = Command::new(WOMPER).args(words).arg("--help").output().unwrap();
        assert!(run.status.success(), "{words:?}: {}", String::from_utf8_lossy(&run.stderr));
    }
}
