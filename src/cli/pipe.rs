use std::io;
use std::process::ExitCode;

use womper_core::agent::Agent;
use womper_core::pick::fresh_node_id;

use super::BAD_INPUT;
use super::options::{ConditionArgs, SettingsArgs, SizeArgs};

/// Run the agent over standard input and output, one JSON message a line
///
/// Reads board, percept and result. Writes each command once, and the status when a game ends.
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  printf '%s\n' '{"board":{"pits":2}}' '{"percept":{"step":0}}' | womper pipe
  echo '{"board":{"game":"hot_spot","rows":[".GR.","....","....","...."]}}' | womper pipe --all"#)]
pub(super) struct Args {
    #[command(flatten)]
    settings: SettingsArgs,
    #[command(flatten)]
    arena: ConditionArgs,
    #[command(flatten)]
    size: SizeArgs,
    /// Also write the plan, the belief, and the status when a game starts
    #[arg(long)]
    all: bool,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<ExitCode> {
        let mut agent = Agent::new(self.settings.into(), fresh_node_id())
            .with_conditions(self.arena.conditions())
            .hiding_size(self.size.sides());
        let (input, output) = (io::stdin().lock(), io::stdout().lock());
        let all_read = womper_core::pipe::serve(&mut agent, self.all, input, output, io::stderr())?;
        Ok(if all_read { ExitCode::SUCCESS } else { BAD_INPUT.into() })
    }
}
