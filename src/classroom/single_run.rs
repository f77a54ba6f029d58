//! Programs that run once, to their end: a build, or a contest's entry on one board.

use std::time::Duration;

use womper_core::games::hotspot::Layout;

use crate::answer::quoted;
use crate::process::{Process, ProcessError, Stopwatch};
use crate::program::STARTUP_TIME;
use crate::{Forfeit, ProgramOptions};

const BUILD_TIME: Duration = Duration::from_secs(120);
const LEAST_BUILD_MEMORY_MB: u64 = 1024;

/// Runs `command` where the program will run.
pub(super) fn build(options: &ProgramOptions, command: &str) -> Result<(), Forfeit> {
    let memory_limit_mb = options.memory_limit_mb.map(|limit| limit.max(LEAST_BUILD_MEMORY_MB));
    let options = ProgramOptions { command: command.into(), memory_limit_mb, ..options.clone() };
    let failed = |forfeit: Forfeit| {
        let cause = forfeit.cause.replacen("the program", "its build", 1);
        Forfeit { cause: cause.replace(" before it had answered", ""), ..forfeit }
    };
    run(&options, "", BUILD_TIME).map(drop).map_err(failed)
}

/// The number that a program prints for a board of four lines.
pub fn fewest_jumps(options: &ProgramOptions, board: Layout) -> Result<i64, Forfeit> {
    let input = board.rows().join("\n") + "\n";
    let output = run(options, &input, options.time_limit + STARTUP_TIME)?;
    let no_number = || format!("the program wrote {}, and not one number", quoted(&output));
    output.trim().parse().map_err(|_| Forfeit::new(no_number()))
}

/// The output of a program that exits with 0.
fn run(options: &ProgramOptions, input: &str, limit: Duration) -> Result<String, Forfeit> {
    let mut process = Process::start(options).map_err(|error| {
        Forfeit::breakdown(format!("the program could not be started: {error}"))
    })?;
    let (mut watch, mut output) = (Stopwatch::new(limit), String::new());
    let sent = process.send(input.as_bytes(), &mut watch);
    process.close_input();
    let ending = loop {
        match sent.and_then(|()| process.line(&mut watch)) {
            Ok(line) => output += &line,
            Err(ending) => break ending,
        }
    };
    let cause = format!("the program {}", process.explain(ending));
    if matches!(ending, ProcessError::Closed) && process.has_succeeded() {
        return Ok(output);
    }
    Err(Forfeit { stderr: process.kill(), ..Forfeit::breakdown(cause) })
}
