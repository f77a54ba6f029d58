//! The flags that go with `--agent`.

use std::time::Duration;

use crate::play::outside::{Forfeit, ProgramOptions};

pub(super) const ABOUT_AGENT: &str = "A program that plays, such as \"python3 agent.py\". It runs \
unsandboxed, with your rights. See docs/teaching.md";

#[derive(Clone, Copy, clap::Args)]
pub(super) struct AgentArgs {
    /// Do not tell the --agent the board's size, so that it must find the walls by bump
    #[arg(long, requires = "agent")]
    hide_size: bool,
    /// The seconds that the --agent may take for an action; 3 more for a game's first [default: 2]
    #[arg(long, value_name = "SECONDS", requires = "agent", value_parser = parse_time_limit)]
    time_limit: Option<Duration>,
}

impl AgentArgs {
    pub(super) fn apply(self, program: &ProgramOptions) -> ProgramOptions {
        let time_limit = self.time_limit.unwrap_or(program.time_limit);
        ProgramOptions { hides_size: self.hide_size, time_limit, ..program.clone() }
    }

    /// The same flags, to type again.
    pub(super) fn flags(self) -> Vec<String> {
        let limit = self.time_limit.map(|limit| format!("--time-limit={}", limit.as_secs_f64()));
        self.hide_size.then(|| "--hide-size".into()).into_iter().chain(limit).collect()
    }
}

/// The cause, and under it the end of the program's standard error.
pub(super) fn forfeit_text(Forfeit { cause, stderr }: &Forfeit) -> String {
    stderr.iter().fold(cause.clone(), |text, line| format!("{text}\n  | {line}"))
}

fn parse_time_limit(text: &str) -> anyhow::Result<Duration> {
    ProgramOptions::time_limit(text.parse().unwrap_or(f64::NAN))
}
