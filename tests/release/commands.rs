//! Runs the commands in `commands.txt`, and compares their answers with each release's.
//!
//! A case has `$` before its arguments, `<` before each line of input, `>` before each line of
//! JSON output, and ends with its exit code. `TMP` is a new folder. `"<text>"` and `"<number>"`
//! stand for wording, and for numbers that differ between runs. `"<near 1.5>"` allows for rounding.
//!
//! `,` stands before each row of `TMP/games.csv`, which may gain columns at its end. `|` stands
//! before each line of `TMP/heard.txt`, where an outside agent logs what it reads.
//!
//! Version 2 graded `--hide-size` as if the size were told. That was wrong, and is not pinned.

use std::fs;
use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use super::releases;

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
        (Value::Number(now), Value::String(released)) if released.starts_with("<near ") => {
            let measured: f64 = released["<near ".len()..].trim_end_matches('>').parse().unwrap();
            (now.as_f64().unwrap() - measured).abs() < 0.05
        }
        _ => now == released,
    }
}

/// Splits at spaces, except between single quotes.
fn split_words(line: &str) -> impl Iterator<Item = &str> {
    line.split('\'').enumerate().flat_map(|(index, part)| match index % 2 {
        0 => part.split_whitespace().collect(),
        _ => vec![part],
    })
}

fn has_columns(now: &str, released: &str) -> bool {
    let [now, released] = [now, released].map(|text| {
        let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
        reader.into_records().map(Result::unwrap).collect::<Vec<_>>()
    });
    let is_same = |(new, old): (&str, &str)| new == old || old == "<text>" && !new.is_empty();
    now.len() == released.len()
        && (now.iter().zip(&released))
            .all(|(new, old)| new.len() >= old.len() && new.iter().zip(old).all(is_same))
}

/// Nothing may be added: an agent may match the text, and the starter fails on a new kind of line.
fn has_same_lines(now: &str, released: &str) -> bool {
    let masked = |line: &str| match line.split_once(r#""episode":"#) {
        Some((start, rest)) => {
            format!(r#"{start}"episode":"<number>"{}"#, rest.trim_start_matches(char::is_numeric))
        }
        None => line.into(),
    };
    now.lines().map(masked).eq(released.lines())
}

fn check(release: &Path, case: &str) -> Result<(), String> {
    let marked = |mark| case.lines().filter_map(move |line| line.strip_prefix(mark));
    let folder = tempfile::tempdir().unwrap();
    let words = marked("$ ").flat_map(split_words);
    let words: Vec<_> =
        words.map(|word| word.replace("TMP", folder.path().to_str().unwrap())).collect();
    let mut input = tempfile::tempfile().unwrap();
    marked("< ").for_each(|line| writeln!(input, "{line}").unwrap());
    input.rewind().unwrap();

    let run = Command::new(WOMPER).args(&words).current_dir(release).stdin(input).output();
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
    let files = [
        (", ", "games.csv", has_columns as fn(&str, &str) -> bool),
        ("| ", "heard.txt", has_same_lines),
    ];
    for (mark, name, holds) in files {
        let released = marked(mark).collect::<Vec<_>>().join("\n");
        let now = fs::read_to_string(folder.path().join(name)).unwrap_or_default();
        if !released.is_empty() && !holds(&now, &released) {
            return Err(format!("{name} no longer has\n{released}\nbut\n{now}"));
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
    for (release, count) in releases().iter().zip([41, 47]) {
        let text = fs::read_to_string(release.join("commands.txt")).unwrap();
        let cases: Vec<_> = text.split("\n\n").collect();
        let failure = |case: &&str| {
            Some(format!("{}: {}", case.lines().next()?, check(release, case).err()?))
        };
        let failures: Vec<_> = cases.iter().filter_map(failure).collect();
        assert!(failures.is_empty(), "{}", failures.join("\n\n"));
        assert_eq!(cases.len(), count);
    }
}

/// These two run for too long to be run again here: `tests/hotspot_cli.rs` and `.ci/run` do that.
#[test]
fn the_slow_commands_keep_their_flags() {
    for words in [&["census", "--json"][..], &["book", "--write", "book.bin"]] {
        let run = Command::new(WOMPER).args(words).arg("--help").output().unwrap();
        assert!(run.status.success(), "{words:?}: {}", String::from_utf8_lossy(&run.stderr));
    }
}
