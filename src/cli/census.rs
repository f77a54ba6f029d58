//! `womper census`: solves every legal Hot Spot board.

use std::io::{self, Write};
use std::process::ExitCode;

use serde_json::json;
use womper_core::games::hotspot::{self, Census, Layout};

const EXAMPLES: &str = "\
Examples:
  womper census
  womper census --json | jq .by_jumps";

/// Solve every legal Hot Spot board, and count how many jumps they take.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Print the counts as one JSON object.
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<ExitCode> {
        let census = hotspot::census();
        let out = &mut io::stdout().lock();
        if self.json { write_json(out, &census) } else { write_text(out, &census) }?;
        Ok(ExitCode::SUCCESS)
    }
}

fn write_text(out: &mut impl Write, census: &Census) -> io::Result<()> {
    for (label, count) in [
        ("legal boards", census.boards),
        ("solvable", census.solvable()),
        ("unsolvable", census.boards - census.solvable()),
        ("already home", census.by_jumps[0]),
        ("classes", census.classes as u64),
        ("largest class", census.largest_class),
        ("most jumps", census.by_jumps.len() as u64 - 1),
    ] {
        writeln!(out, "{label:<14}{count:>9}")?;
    }
    for board in &census.hardest {
        writeln!(out, "{:<14}{}", "hardest", board.rows().join("/"))?;
    }
    writeln!(out, "\njumps   boards")?;
    let mut counts = census.by_jumps.iter().enumerate();
    counts.try_for_each(|(jumps, boards)| writeln!(out, "{jumps:>5}{boards:>9}"))
}

fn write_json(out: &mut impl Write, census: &Census) -> io::Result<()> {
    let json = json!({
        "boards": census.boards,
        "solvable": census.solvable(),
        "unsolvable": census.boards - census.solvable(),
        "already_home": census.by_jumps[0],
        "classes": census.classes,
        "largest_class": census.largest_class,
        "most_jumps": census.by_jumps.len() - 1,
        "hardest": census.hardest.iter().map(Layout::rows).collect::<Vec<_>>(),
        "by_jumps": census.by_jumps,
    });
    writeln!(out, "{json}")
}
