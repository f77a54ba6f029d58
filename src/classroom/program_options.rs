//! Which outside program to run, and under which rules.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use tempfile::TempDir;
use womper_core::games::wumpus::Course;

use crate::Sandbox;
use crate::answer::quoted;

#[derive(Clone, Debug)]
pub struct ProgramOptions {
    /// A line for the shell.
    pub command: String,
    /// Where the command runs.
    pub folder: PathBuf,
    /// The CPU time for one action.
    pub time_limit: Duration,
    /// Leave the width and the height out of a Wumpus board.
    pub hides_size: bool,
    /// End each game that is played out with a line that has its outcome and its score.
    pub tells_outcome: bool,
    /// A climb away from the start costs a point, and is no forfeit.
    pub is_climb_harmless: bool,
    /// Copy the program's standard error to womper's.
    pub echoes_errors: bool,
    pub course: Option<Course>,
    /// So many games in a row are in one world. The program is told, if the size is hidden.
    pub tries: u32,
    pub memory_limit_mb: Option<u64>,
    /// For a submission: the copy that holds `folder`, and lasts as long as these options.
    pub own_folder: Option<Arc<TempDir>>,
    pub sandbox: Option<Arc<Sandbox>>,
}

impl ProgramOptions {
    pub const USUAL_TIME_LIMIT: Duration = Duration::from_secs(2);

    pub fn time_limit(seconds: f64) -> anyhow::Result<Duration> {
        ensure!((0.001..=86_400.0).contains(&seconds), "expected seconds, from 0.001 to 86400");
        Ok(Duration::from_secs_f64(seconds))
    }

    pub fn new(command: &str) -> anyhow::Result<Self> {
        let options = Self::unchecked(command);
        options.check()?;
        Ok(options)
    }

    pub fn unchecked(command: &str) -> Self {
        Self {
            command: command.into(),
            folder: ".".into(),
            time_limit: Self::USUAL_TIME_LIMIT,
            hides_size: false,
            tells_outcome: false,
            is_climb_harmless: false,
            echoes_errors: false,
            course: None,
            tries: 1,
            memory_limit_mb: None,
            own_folder: None,
            sandbox: None,
        }
    }

    pub(super) fn is_submission(&self) -> bool {
        self.own_folder.is_some()
    }

    /// Refuses a command that could only forfeit every game.
    fn check(&self) -> anyhow::Result<()> {
        let words = shlex::split(&self.command).context("a quote is not closed")?;
        let first = words.first().filter(|word| !word.is_empty()).context("it is empty")?;
        if first.chars().all(|c| c.is_alphanumeric() || " ._-+/".contains(c)) {
            let is_there =
                r#"case $1 in */*) [ -f "$1" ] && [ -x "$1" ] ;; *) command -v -- "$1"; esac"#;
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", is_there, "sh", first]);
            let exists = shell.stdout(Stdio::null()).status()?.success();
            let hint = if first.ends_with(".py") { "; write python3 before it" } else { "" };
            ensure!(exists, "there is no program {} to run{hint}", quoted(first));
        }
        Ok(())
    }
}
