//! The flags that go with `--agent`.

use std::time::Duration;

use womper_classroom::{ProgramOptions, SharedProgram};

use super::options::SizeArgs;

pub(super) const ABOUT_AGENT: &str = "A program that plays, such as \"python3 agent.py\". It runs \
unsandboxed, with your rights. See docs/teaching.md";

#[derive(Clone, Copy, clap::Args)]
pub(super) struct AgentArgs {
    #[command(flatten)]
    pub size: SizeArgs,
    /// The seconds that the --agent may take for an action; 3 more for a game's first [default: 2]
    #[arg(long, value_name = "SECONDS", requires = "agent", value_parser = parse_time_limit)]
    time_limit: Option<Duration>,
    /// End each of the --agent's games with a line that has its outcome and its score
    #[arg(long, requires = "agent")]
    tell_outcome: bool,
    /// A climb away from the start costs the --agent one point, and not the game
    #[arg(long, requires = "agent")]
    harmless_climb: bool,
}

impl AgentArgs {
    pub(super) fn apply(self, program: &ProgramOptions) -> ProgramOptions {
        ProgramOptions {
            hides_size: self.size.sides().is_some(),
            time_limit: self.time_limit.unwrap_or(program.time_limit),
            tells_outcome: self.tell_outcome,
            is_climb_harmless: self.harmless_climb,
            ..program.clone()
        }
    }

    /// For a single game or a replay, where the program's standard error is shown.
    pub(super) fn start(self, program: &ProgramOptions) -> SharedProgram {
        SharedProgram::new(ProgramOptions { echoes_errors: true, ..self.apply(program) })
    }

    /// The same flags, to type again, but for those of the size.
    pub(super) fn flags(self) -> Vec<String> {
        let flags = [
            self.time_limit.map(|limit| format!("--time-limit={}", limit.as_secs_f64())),
            self.tell_outcome.then(|| "--tell-outcome".into()),
            self.harmless_climb.then(|| "--harmless-climb".into()),
        ];
        flags.into_iter().flatten().collect()
    }
}

fn parse_time_limit(text: &str) -> anyhow::Result<Duration> {
    ProgramOptions::time_limit(text.parse().unwrap_or(f64::NAN))
}
