//! What the command says on standard error can neither end it nor take over the terminal.

use std::fs::File;
use std::process::{Command, Stdio};

const WOMPER: &str = env!("CARGO_BIN_EXE_womper");
/// It has no size line, which gets a warning.
const WORLD: &str = "wumpus 1 3/gold 1 2";

#[test]
#[cfg(target_os = "linux")]
fn a_full_standard_error_changes_no_exit_code() {
    let commands: [&[&str]; 7] = [
        &["play", WORLD],
        &["eval", WORLD],
        &["sdf", WORLD],
        &["solve", "BBR./..../..../...."],
        &["generate"],
        &["replay", "no/such/bag"],
        &["--nonsense"],
    ];
    for words in commands {
        let code = |errors: Stdio| {
            let run = Command::new(WOMPER).args(words).stderr(errors).output();
            run.unwrap().status.code()
        };
        let full = File::options().write(true).open("/dev/full").unwrap();
        assert_eq!(code(full.into()), code(Stdio::null()), "{words:?}");
    }
}

#[test]
#[cfg(unix)]
fn a_reports_path_is_printed_without_its_control_characters() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a\u{1b}[2J.html");
    let run = Command::new(WOMPER).args(["play", WORLD, "--report"]).arg(&path).output().unwrap();
    let said = String::from_utf8(run.stderr).unwrap();
    assert!(path.exists() && said.contains("[2J.html") && !said.contains('\u{1b}'), "{said:?}");
}
