//! `womper eval`: plays policies over many worlds and compares them.

mod results;
mod timing;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{anyhow, ensure};
use clap::{ArgGroup, value_parser};
use indicatif::{ProgressBar, ProgressStyle};
use itertools::Itertools;
use rayon::prelude::*;

use self::results::{Results, Row};
use super::options::{PlayingArgs, parse_size};
use super::show;
use crate::games::cancel::{Cancel, Cancelled};
use crate::games::files;
use crate::games::grid::Size;
use crate::games::text::counted;
use crate::games::wumpus::{
    Policy, Settings, Setup, Strategy, Tally, Trial, Variant, World, Worlds,
};
use crate::view::report;

const EXAMPLES: &str = "\
Examples:
  womper eval --pits 2 --policy rules,safe,bold,score --report policies.html
  womper eval --game classic --size 5,6,7 --sample 10000 --policy score
  womper eval worlds/*.txt --tell-pits --json";

/// A file of many worlds can have a warning for each.
const WARNINGS_SHOWN: usize = 3;

/// Play Wumpus policies over all worlds, a seeded sample or files, and compare them.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group = ArgGroup::new("finite").args(["files", "sample"]))]
pub(super) struct Args {
    /// Files of one or many worlds, or "-" for standard input [default: every world]
    files: Vec<PathBuf>,
    /// The policies to compare, joined by commas
    #[arg(long, value_enum, value_delimiter = ',', default_value = "safe")]
    policy: Vec<Policy>,
    #[command(flatten)]
    playing: PlayingArgs,
    /// wumpus or classic [default: that of each file's format, or wumpus]
    #[arg(long)]
    game: Option<Variant>,
    /// The board; with --sample, several may be joined by commas
    #[arg(long, value_name = "WxH", default_value = "4x4", conflicts_with = "files")]
    #[arg(value_parser = parse_size, value_delimiter = ',')]
    size: Vec<Size>,
    /// The number of pits, which the agent is told [default: any number, not told]
    #[arg(long, conflicts_with = "files")]
    pits: Option<u16>,
    /// Tell the agent how many pits each world in the files has
    #[arg(long, requires = "files", conflicts_with = "sample")]
    tell_pits: bool,
    /// Play N random worlds of each size, in place of every world
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    sample: Option<u32>,
    /// The seed of the sample's first world; the others count up from it
    #[arg(long, default_value_t = 0, requires = "sample", conflicts_with = "files")]
    seed: u64,
    /// Also time every decision, on one core; needs files or --sample
    #[arg(long, requires = "finite")]
    timing: bool,
    /// Print the results as one JSON object
    #[arg(long)]
    json: bool,
    /// Also write a web page that charts the policies against each other
    #[arg(long, value_name = "FILE.html", value_parser = show::parse_report)]
    report: Option<PathBuf>,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<ExitCode> {
        let trials = if self.files.is_empty() { self.generated()? } else { self.listed()? };
        let contenders: Vec<_> =
            self.policy.iter().unique().map(|&policy| self.playing.with_policy(policy)).collect();
        for (trial, &settings) in trials.iter().cartesian_product(&contenders) {
            Strategy::supports(trial.setup, settings)?;
        }

        let worlds = trials.iter().map(Trial::games).sum();
        let passes = contenders.len() as u64 * (1 + u64::from(self.timing));
        let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} games, {eta}");
        let progress = ProgressBar::new(worlds * passes).with_style(style?);
        let is_sample = self.sample.is_some() || !self.files.is_empty();
        let mut rows = Vec::new();
        for settings in contenders {
            let tally = play(&trials, settings, &progress)?;
            let timing = self.timing.then(|| timing::measure(&trials, settings, &progress));
            rows.push(Row::new(settings, &tally, is_sample, timing.transpose()?));
        }
        progress.finish_and_clear();

        let weighted = !is_sample && self.pits.is_none();
        let results = Results { about: self.describe(&trials), worlds, weighted, policies: rows };
        if let Some(path) = &self.report {
            show::write_report(path, &report::charts(&results))?;
        }
        let out = &mut io::stdout().lock();
        if self.json { results.write_json(out) } else { results.write_table(out) }?;
        Ok(ExitCode::SUCCESS)
    }

    fn generated(&self) -> anyhow::Result<Vec<Trial>> {
        ensure!(self.size.len() == 1 || self.sample.is_some(), "several sizes need --sample");
        let trial = |(index, &size): (usize, &Size)| {
            let setup = Setup::new(self.game.unwrap_or_default(), size, self.pits)?;
            let worlds = match self.sample {
                Some(count) => {
                    let first_seed = self.seed.wrapping_add(index as u64 * u64::from(count));
                    Worlds::Sample { count: count as usize, first_seed }
                }
                None => Worlds::all(setup).map_err(|error| anyhow!("{error}: use --sample"))?,
            };
            Ok(Trial { setup, worlds })
        };
        self.size.iter().enumerate().map(trial).collect()
    }

    /// The files' worlds, grouped by what the agent is told.
    fn listed(&self) -> anyhow::Result<Vec<Trial>> {
        let mut groups: Vec<(Setup, Vec<World>)> = Vec::new();
        for path in &self.files {
            let parsed = files::worlds(path, self.game)?;
            for warning in parsed.warnings.iter().take(WARNINGS_SHOWN) {
                eprintln!("womper: warning: {warning}");
            }
            if let more @ 1.. = parsed.warnings.len().saturating_sub(WARNINGS_SHOWN) {
                eprintln!("womper: and {}", counted(more, "more warning"));
            }
            for world in parsed.items {
                let setup = world.setup(self.tell_pits);
                match groups.iter_mut().find(|group| group.0 == setup) {
                    Some((_, worlds)) => worlds.push(world),
                    None => groups.push((setup, vec![world])),
                }
            }
        }
        let trial = |(setup, worlds)| Trial { setup, worlds: Worlds::Listed(worlds) };
        Ok(groups.into_iter().map(trial).collect())
    }

    fn describe(&self, trials: &[Trial]) -> String {
        let games = trials.iter().map(|trial| trial.setup.variant()).unique().join(" and ");
        let sizes: Vec<_> = trials.iter().map(|trial| trial.setup.size()).unique().collect();
        let sizes = match sizes.len() {
            ..=3 => sizes.iter().join(", "),
            count => format!("in {count} sizes"),
        };
        let pits = match self.pits {
            Some(pits) => counted(pits.into(), "pit"),
            None => format!("pits {}told", if self.tell_pits { "" } else { "not " }),
        };
        let source = match (self.sample, self.files.len()) {
            (Some(_), _) => format!("a sample from seed {}", self.seed),
            (None, 0) => "every world".to_owned(),
            (None, files) => counted(files, "file"),
        };
        format!("{games} {sizes}, {pits}: {source}")
    }
}

fn play(trials: &[Trial], settings: Settings, progress: &ProgressBar) -> Result<Tally, Cancelled> {
    let tallies = trials.par_iter().map(|trial| {
        let strategy = Arc::new(Strategy::prepare(trial.setup, settings, &Cancel::default())?);
        let batches = (0..trial.batches()).into_par_iter().map(|at| trial.play(&strategy, at));
        Ok(batches.inspect(|tally| progress.inc(tally.games)).reduce(Tally::default, |a, b| a + b))
    });
    tallies.try_reduce(Tally::default, |a, b| Ok(a + b))
}
