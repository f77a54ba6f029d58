//! `womper generate`: seeded Hot Spot puzzles and Wumpus worlds.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use clap::value_parser;
use itertools::Itertools;
use serde_json::json;
use womper_core::games::grid::Size;
use womper_core::games::hotspot::{self, Colour, Layout};
use womper_core::games::wumpus::{SetRules, Setup, Variant, World};
use womper_core::pick::{secret_seed, seed_of_text, shuffled};
use womper_core::protocol::Game;
use womper_floor::view::report;
use womper_robot::fleet::Fleet;

use super::options::{Sizes, parse_sizes};
use super::{outputs, show, tell};

const USUAL_JUMPS: usize = 5;
const USUAL_ROBOTS: u32 = 7;
/// Draws of one puzzle before a repeat of an earlier one is accepted.
const DRAWS: u64 = 20;
const MOST_PUZZLES: u32 = 1000;

/// Make Hot Spot puzzles of a chosen difficulty, or a set of Wumpus worlds.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  womper generate --jumps 10 --robots 8 --seed 7 > puzzle.txt
  womper generate --jumps 20 | womper solve --moves
  womper generate --fleet config/fleet.yaml --jumps 4
  womper generate --count 6 --jumps 12 --sheet sheet.html --key key.html > puzzles.txt
  womper generate --game classic --size 4-7 --count 2000 > exam.txt")]
pub(super) struct Args {
    /// hot_spot, wumpus or classic
    #[arg(long, default_value = "hot_spot")]
    game: Game,
    /// How many to make. Puzzles rise in difficulty, up to --jumps.
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    count: u32,
    /// The same seed gives the same result. Without one, a fresh seed is picked and shown.
    #[arg(long)]
    seed: Option<u64>,
    /// Any text in place of a seed. Close seeds share most worlds; two names give unrelated sets.
    #[arg(long, value_name = "NAME", conflicts_with = "seed")]
    exam: Option<String>,
    /// Print each with its settings as one JSON object.
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = "Hot Spot")]
    puzzles: PuzzleArgs,
    #[command(flatten, next_help_heading = "Wumpus")]
    worlds: WorldArgs,
}

#[derive(clap::Args, Default, PartialEq)]
struct PuzzleArgs {
    /// The number of jumps in the shortest solution [default: --count, but from 5 to 20]
    #[arg(long)]
    jumps: Option<usize>,
    /// The number of robots, the red one included [default: 7]
    #[arg(long)]
    robots: Option<u32>,
    /// Exactly this many green robots [default: any, or 0 with --blues]
    #[arg(long, conflicts_with = "robots")]
    greens: Option<u32>,
    /// Exactly this many blue robots [default: any, or 0 with --greens]
    #[arg(long, conflicts_with = "robots")]
    blues: Option<u32>,
    /// Exactly the robots of this fleet file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["robots", "greens", "blues"])]
    fleet: Option<PathBuf>,
    /// Also write a sheet to print, with the rules and no answers
    #[arg(long, value_name = "FILE.html", value_parser = show::parse_report)]
    sheet: Option<PathBuf>,
    /// Also write the sheet's answers
    #[arg(long, value_name = "FILE.html", value_parser = show::parse_report)]
    key: Option<PathBuf>,
}

#[derive(clap::Args, Default, PartialEq)]
struct WorldArgs {
    /// The board, or several, mixed: joined by commas, or 4-7 for all with such sides [default: 4x4]
    #[arg(long, value_name = "WxH", value_parser = parse_sizes, value_delimiter = ',')]
    size: Vec<Sizes>,
    /// The number of pits [default: each tile has one with a chance of 20%]
    #[arg(long)]
    pits: Option<u16>,
    /// Only worlds that can be won without risk
    #[arg(long)]
    winnable: bool,
}

impl Args {
    pub(super) fn run(self) -> Result<ExitCode> {
        let chosen = self.seed.or(self.exam.as_deref().map(seed_of_text));
        let seed = chosen.unwrap_or_else(secret_seed);
        let mut out = BufWriter::new(io::stdout().lock());
        match self.game.variant() {
            Some(variant) => self.write_worlds(&mut out, variant, seed)?,
            None => self.write_puzzles(&mut out, seed)?,
        }
        if chosen.is_none() && !self.json {
            tell(format_args!("seed {seed}"));
        }
        out.flush()?;
        Ok(ExitCode::SUCCESS)
    }

    /// With one size, world n is that of `play --seed`, and of `eval --sample`, for the seed plus n.
    fn write_worlds(&self, out: &mut impl Write, variant: Variant, seed: u64) -> Result<()> {
        ensure!(
            self.puzzles == PuzzleArgs::default(),
            "--jumps, the robots, --sheet and --key are for Hot Spot, not for {variant}"
        );
        let WorldArgs { ref size, pits, winnable } = self.worlds;
        let sizes = if size.is_empty() { vec![Size::STANDARD] } else { size.concat() };
        let setups: Vec<_> =
            sizes.iter().map(|&size| Setup::new(variant, size, pits)).try_collect()?;
        let mut heading = SetRules::comment(pits, winnable);
        // With sizes in turn, a game's number would tell its hidden size.
        let count = self.count as usize;
        let order = if setups.len() > 1 { shuffled(count, seed) } else { (0..count).collect() };
        for (index, drawn) in order.into_iter().enumerate() {
            let (setup, seed) = (setups[drawn % setups.len()], seed.wrapping_add(drawn as u64));
            let world = if winnable {
                World::random_winnable(setup, seed)?
            } else {
                World::random(setup, seed)
            };
            if self.json {
                let json = json!({"game": self.game, "rows": world.rows(), "seed": seed});
                writeln!(out, "{json}")?;
            } else {
                heading.take().map_or(Ok(()), |heading| writeln!(out, "{heading}"))?;
                writeln!(out, "{}{}", if index > 0 { "\n" } else { "" }, world.file_text())?;
            }
        }
        Ok(())
    }

    fn write_puzzles(&self, out: &mut impl Write, seed: u64) -> Result<()> {
        let PuzzleArgs { jumps, robots, greens, blues, fleet, sheet, key } = &self.puzzles;
        let colours = match fleet.as_deref().map(Fleet::read).transpose()? {
            Some(fleet) => Some([Colour::Green, Colour::Blue].map(|colour| fleet.count(colour))),
            None => greens.or(*blues).map(|_| [greens, blues].map(|count| count.unwrap_or(0))),
        };
        let robots = colours
            .map(|[greens, blues]| greens.saturating_add(blues).saturating_add(1))
            .or(*robots);
        if self.worlds != WorldArgs::default() {
            bail!("--size, --pits and --winnable need --game wumpus or --game classic");
        }
        ensure!(self.count <= MOST_PUZZLES, "--count is at most {MOST_PUZZLES} for Hot Spot");
        let pages = [("--sheet", sheet.as_deref()), ("--key", key.as_deref())];
        outputs::check(fleet.as_deref(), pages)?;
        let (count, robots) = (self.count as usize, robots.unwrap_or(USUAL_ROBOTS));
        let hardest = jumps.unwrap_or(count.clamp(USUAL_JUMPS, 20));
        let mut puzzles: Vec<(Layout, usize, u64)> = Vec::new();
        // The hardest comes first here, so that one that is out of reach is refused at once.
        for index in (0..count).rev() {
            let jumps = (hardest.saturating_mul(index + 1)).div_ceil(count);
            for draw in 0..DRAWS {
                let seed = seed.wrapping_add(index as u64 + draw * count as u64);
                let layout = match colours {
                    Some([greens, blues]) => {
                        hotspot::generate_with_colours(seed, jumps, greens, blues, |_| true)?
                    }
                    None => hotspot::generate(seed, jumps, robots)?,
                };
                if draw == DRAWS - 1 || puzzles.iter().all(|puzzle| puzzle.0 != layout) {
                    puzzles.push((layout, jumps, seed));
                    break;
                }
            }
        }
        puzzles.reverse();

        let layouts: Vec<_> = puzzles.iter().map(|puzzle| puzzle.0).collect();
        for (path, is_key) in [(sheet, false), (key, true)] {
            if let Some(path) = path {
                show::write_report(path, &report::sheet(&layouts, is_key))?;
            }
        }
        for (index, (layout, jumps, seed)) in puzzles.into_iter().enumerate() {
            if self.json {
                let rows = layout.rows();
                let json = json!({"rows": rows, "jumps": jumps, "robots": robots, "seed": seed});
                writeln!(out, "{json}")?;
            } else {
                writeln!(out, "{}{layout}", if index > 0 { "\n" } else { "" })?;
            }
        }
        Ok(())
    }
}
