//! `womper census`: solves every legal Hot Spot board.

use std::io::{self, Write};
use std::process::ExitCode;

use serde_json::{Value, json};
use womper_core::games::hotspot::{self, Layout};

/// Solve every legal Hot Spot board, and count how many jumps they take.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  womper census
  womper census --json | jq .by_jumps")]
pub(super) struct Args {
    /// Print the counts as one JSON object.
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<ExitCode> {
        let census = hotspot::census();
        let counts = [
            ("boards", "legal boards", census.boards),
            ("solvable", "solvable", census.solvable()),
            ("unsolvable", "unsolvable", census.boards - census.solvable()),
            ("already_home", "already home", census.by_jumps[0]),
            ("classes", "classes", census.classes as u64),
            ("largest_class", "largest class", census.largest_class),
            ("most_jumps", "most jumps", census.by_jumps.len() as u64 - 1),
        ];
        if self.json {
            let mut json = Value::from_iter(counts.map(|(key, _, count)| (key, count)));
            json["hardest"] = census.hardest.iter().map(Layout::rows).collect();
            json["by_jumps"] = json!(census.by_jumps);
            return super::print(format!("{json}\n"));
        }
        let out = &mut io::stdout().lock();
        for (_, label, count) in counts {
            writeln!(out, "{label:<14}{count:>9}")?;
        }
        for board in &census.hardest {
            writeln!(out, "{:<14}{}", "hardest", board.rows().join("/"))?;
        }
        writeln!(out, "\njumps   boards")?;
        for (jumps, boards) in census.by_jumps.iter().enumerate() {
            writeln!(out, "{jumps:>5}{boards:>9}")?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
