//! `womper eval`: plays policies and outside agents over many worlds and compares them.

mod entries;
mod games_csv;
mod hot_spot;
mod results;
mod timing;

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{anyhow, ensure};
use clap::{ArgGroup, value_parser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use itertools::Itertools;
use rayon::ThreadPoolBuilder;

use self::entries::Entry;
use self::games_csv::GamesCsv;
use self::results::{Results, Row};
use super::agent_args::{ABOUT_AGENT, AgentArgs};
use super::condition_args::ConditionArgs;
use super::options::{PlayingArgs, parse_size};
use super::{show, table, tell, warn};
use crate::games::files;
use crate::games::grid::Size;
use crate::games::puzzle::Puzzle;
use crate::games::text::counted;
use crate::games::wumpus::{Policy, Setup, Strategy, Trial, Variant, World, Worlds};
use crate::play::outside::ProgramOptions;
use crate::play::tournament::{Entrant, Grading, Tournament};
use crate::protocol::Game;
use crate::view::report;

const EXAMPLES: &str = "\
Examples:
  womper eval --pits 2 --policy rules,safe,bold,score --report policies.html
  womper eval --game classic --size 5,6,7 --sample 10000 --policy score
  womper eval --pits 2 --sample 10000 --sensor-error 0.05
  womper eval worlds/*.txt --tell-pits --json
  womper eval --sample 1000 --agent 'python3 ada.py' --agent './bob' --csv games.csv";

/// A file of many worlds can have a warning for each.
const WARNINGS_SHOWN: usize = 3;

/// Play policies and agents over all worlds, a seeded sample or files, and compare them.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group = ArgGroup::new("finite").args(["files", "sample"]))]
pub(super) struct Args {
    /// Files of one or many worlds, or "-" for standard input [default: every world]
    files: Vec<PathBuf>,
    /// The policies to compare, joined by commas [default: safe, or none with --agent]
    #[arg(long, value_enum, value_delimiter = ',')]
    policy: Vec<Policy>,
    #[arg(long, value_name = "COMMAND", value_parser = ProgramOptions::new, help = ABOUT_AGENT)]
    agent: Vec<ProgramOptions>,
    #[command(flatten)]
    agent_args: AgentArgs,
    #[command(flatten)]
    playing: PlayingArgs,
    #[command(flatten)]
    arena: ConditionArgs,
    /// wumpus, classic, or with --agent hot_spot [default: that of each file's format, or wumpus]
    #[arg(long)]
    game: Option<Game>,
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
    #[arg(long, requires = "finite", conflicts_with = "agent")]
    timing: bool,
    /// Grade the policies against perfect play, as an --agent is
    #[arg(long)]
    grade: bool,
    /// How many games to play at once, and so how many processes an --agent has [default: all cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Also write a row for each game, for a spreadsheet
    #[arg(long, value_name = "FILE.csv", value_parser = table::parse_csv)]
    csv: Option<PathBuf>,
    /// Print the results as one JSON object
    #[arg(long)]
    json: bool,
    /// Also write a web page that ranks and charts them, with the worst blunders of each
    #[arg(long, value_name = "FILE.html", value_parser = show::parse_report)]
    report: Option<PathBuf>,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<ExitCode> {
        let is_input = |csv: &Path| {
            self.files.iter().any(|file| file.canonicalize().is_ok_and(|file| file == csv))
        };
        let csv = self.csv.as_ref().and_then(|csv| csv.canonicalize().ok());
        ensure!(!csv.is_some_and(|csv| is_input(&csv)), "--csv would overwrite a file of worlds");
        let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} games, {eta}");
        let progress = ProgressBar::new(0).with_style(style?).with_finish(ProgressFinish::AndClear);
        let threads =
            ThreadPoolBuilder::new().num_threads(self.jobs.unwrap_or(0).into()).build()?;
        threads.install(|| {
            if self.is_hot_spot() {
                self.compare_hot_spot(&progress)
            } else {
                self.compare(&progress)
            }
        })?;
        Ok(ExitCode::SUCCESS)
    }

    fn compare(&self, progress: &ProgressBar) -> anyhow::Result<()> {
        let trials = if self.files.is_empty() { self.generated()? } else { self.listed()? };
        let entries = self.entries(&trials, progress)?;
        let worlds = trials.iter().map(Trial::games).sum();
        progress.set_length(worlds * entries.len() as u64 * (1 + u64::from(self.timing)));
        let mut csv = self.csv.as_deref().map(GamesCsv::create).transpose()?;
        let tournament = Tournament::new(&trials, self.grading(), csv.is_some());
        let (is_sample, optimum) =
            (self.sample.is_some() || !self.files.is_empty(), tournament.optimum());

        // Even over every world, the noise is a sample.
        let is_estimate = is_sample || self.arena.conditions().is_noisy();
        let (mut rows, mut boards) = (Vec::new(), Vec::new());
        for entry in entries {
            let totals = tournament.play(&entry.entrant, &|games| progress.inc(games));
            let mut row =
                Row::new((entry.name.clone(), entry.probe_shots()), &totals, is_estimate, optimum);
            boards.push(entry.tell_mistakes(&mut row, &totals, &tournament));
            if let (true, Entrant::Policy(settings)) = (self.timing, &entry.entrant) {
                row.timing = Some(timing::measure(&trials, *settings, progress)?);
            }
            if let Some(csv) = &mut csv {
                csv.add(&entry.name, &trials, &totals.games)?;
            }
            rows.push(row);
        }
        progress.finish_and_clear();

        let (about, weighted) = (self.describe(&trials), !is_sample && self.pits.is_none());
        let results = Results { about, worlds, weighted, optimum, policies: rows };
        if let Some(path) = &self.report {
            show::write_report(path, &report::charts(&results, &boards))?;
        }
        let out = &mut io::stdout().lock();
        Ok(if self.json { results.write_json(out) } else { results.write_text(out) }?)
    }

    /// Grading can take seconds, so a plain table of policies goes without.
    fn grading(&self) -> Grading {
        if self.grade || !self.agent.is_empty() {
            Grading::Always
        } else if self.json || self.report.is_some() || self.csv.is_some() {
            Grading::WhereSolved
        } else {
            Grading::Never
        }
    }

    fn entries(&self, trials: &[Trial], progress: &ProgressBar) -> anyhow::Result<Vec<Entry>> {
        let usual = (self.policy.is_empty() && self.agent.is_empty()).then(Policy::default);
        let tells_pits = self.tell_pits || self.pits.is_some();
        let mut flags = self.arena.flags();
        flags.extend(tells_pits.then(|| "--tell-pits".to_owned()));
        let mut entries = Vec::new();
        for policy in self.policy.iter().copied().unique().chain(usual) {
            let settings = self.playing.with_policy(policy);
            trials.iter().try_for_each(|trial| Strategy::supports(trial.setup, settings))?;
            entries.push(Entry::policy(settings, &flags));
        }
        let program = |program| Entry::program(program, self.agent_args, &flags, progress);
        entries.extend(self.agent.iter().map(program));
        Ok(entries)
    }

    /// A stream cannot be read twice, so its boards need `--game`.
    fn is_hot_spot(&self) -> bool {
        let first = self.files.first().filter(|_| self.game.is_none() && !self.agent.is_empty());
        let first =
            first.filter(|path| path.is_file() || !path.exists()).and_then(|it| it.to_str());
        let first = first.filter(|&source| source != files::STANDARD_INPUT);
        self.game == Some(Game::HotSpot)
            || first
                .is_some_and(|it| matches!(files::puzzle(it, None), Ok((Puzzle::HotSpot(_), _))))
    }

    fn compare_hot_spot(&self, progress: &ProgressBar) -> anyhow::Result<()> {
        ensure!(
            !self.agent.is_empty(),
            "Hot Spot needs an --agent: womper solve gives our own answers"
        );
        ensure!(
            self.policy.is_empty() && self.pits.is_none() && self.report.is_none(),
            "--policy, --pits and --report are for Wumpus, not for Hot Spot"
        );
        let mut boards = hot_spot::sample(self.seed, self.sample.unwrap_or(0))?;
        for path in &self.files {
            let parsed = files::layouts(path)?;
            tell_warnings(&parsed.warnings);
            boards.extend(parsed.items);
        }
        ensure!(!boards.is_empty(), "Hot Spot needs files of boards, or --sample");
        let programs: Vec<_> = self.agent.iter().map(|it| self.agent_args.apply(it)).collect();
        hot_spot::compare(&boards, &programs, progress, self.csv.as_deref(), self.json)
    }

    fn variant(&self) -> Option<Variant> {
        self.game.and_then(Game::variant)
    }

    fn generated(&self) -> anyhow::Result<Vec<Trial>> {
        ensure!(self.size.len() == 1 || self.sample.is_some(), "several sizes need --sample");
        let trial = |(index, &size): (usize, &Size)| {
            let setup = Setup::new(self.variant().unwrap_or_default(), size, self.pits)?
                .under(self.arena.conditions());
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
            let parsed = files::worlds(path, self.variant())?;
            tell_warnings(&parsed.warnings);
            for world in parsed.items {
                let setup = world.setup(self.tell_pits).under(self.arena.conditions());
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
        let arena = self.arena.conditions().after_comma();
        format!("{games} {sizes}, {pits}{arena}: {source}")
    }
}

fn tell_warnings(warnings: &[String]) {
    warnings.iter().take(WARNINGS_SHOWN).for_each(|warning| warn(warning));
    if let more @ 1.. = warnings.len().saturating_sub(WARNINGS_SHOWN) {
        tell(format_args!("and {}", counted(more, "more warning")));
    }
}
