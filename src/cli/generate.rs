//! `womper generate`: a seeded Hot Spot puzzle.

use std::io::{self, Write};
use std::process::ExitCode;

use serde_json::json;

use crate::games::hotspot;

const EXAMPLES: &str = "\
Examples:
  womper generate --jumps 10 --robots 8 --seed 7 > puzzle.txt
  womper generate --jumps 20 | womper solve --moves";

/// Make a Hot Spot puzzle with a chosen number of jumps and of robots.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The number of jumps in the shortest solution.
    #[arg(long, default_value_t = 5)]
    jumps: usize,
    /// The number of robots, the red one included.
    #[arg(long, default_value_t = 7)]
    robots: u32,
    /// The same seed gives the same puzzle. Without one, a fresh seed is picked and shown.
    #[arg(long)]
    seed: Option<u64>,
    /// Print the puzzle and its settings as one JSON object.
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<ExitCode> {
        let Self { jumps, robots, .. } = self;
        // A 32-bit seed is short to type, and survives JSON readers that have only floats.
        let seed = self.seed.unwrap_or_else(|| rand::random::<u32>().into());
        let layout = hotspot::generate(seed, jumps, robots)?;
        if self.json {
            let json =
                json!({"rows": layout.rows(), "jumps": jumps, "robots": robots, "seed": seed});
            writeln!(io::stdout(), "{json}")?;
        } else {
            if self.seed.is_none() {
                writeln!(io::stderr(), "womper: seed {seed}")?;
            }
            writeln!(io::stdout(), "{layout}")?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
