//! `womper starter`: an agent for a student to begin with.

use std::io::{self, Write};
use std::process::ExitCode;

/// Print a small Wumpus agent to start from
#[derive(clap::Args)]
#[command(after_help = "Examples:
  womper starter python > agent.py && womper play --agent 'python3 agent.py'
  womper starter java > StarterAgent.java && javac StarterAgent.java && womper play --agent 'java StarterAgent'
  womper starter cpp > agent.cpp && c++ -std=c++17 -o agent agent.cpp && womper play --agent ./agent")]
pub(super) struct Args {
    #[arg(value_enum, ignore_case = true)]
    language: Language,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    Python,
    Java,
    #[value(alias = "c++")]
    Cpp,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<ExitCode> {
        let source = match self.language {
            Language::Python => include_str!("../../examples/starter_agent.py"),
            Language::Java => include_str!("../../examples/StarterAgent.java"),
            Language::Cpp => include_str!("../../examples/starter_agent.cpp"),
        };
        io::stdout().write_all(source.as_bytes())?;
        Ok(ExitCode::SUCCESS)
    }
}
