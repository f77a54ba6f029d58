//! Runs the `womper` command, for the tests at the process boundary.
#![allow(dead_code, reason = "each test program uses only a part")]

use std::ffi::OsStr;
use std::fs::File;
use std::io::{Seek, Write};
use std::process::Command;

pub const WOMPER: &str = env!("CARGO_BIN_EXE_womper");

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        Self { code: output.status.code(), out, err }
    }

    /// The output of a run that must succeed with nothing to complain of.
    #[track_caller]
    pub fn answer(self) -> String {
        assert_eq!((self.code, &*self.err), (Some(0), ""));
        self.out
    }
}

/// A standard input that holds `bytes`.
pub fn input_file(bytes: impl AsRef<[u8]>) -> File {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(bytes.as_ref()).unwrap();
    file.rewind().unwrap();
    file
}

pub fn command(
    arguments: impl IntoIterator<Item: AsRef<OsStr>>,
    input: impl AsRef<[u8]>,
) -> Command {
    let mut command = Command::new(WOMPER);
    command.args(arguments).stdin(input_file(input));
    command
}

pub fn womper(arguments: impl IntoIterator<Item: AsRef<OsStr>>, input: impl AsRef<[u8]>) -> Run {
    Run::of(&mut command(arguments, input))
}
