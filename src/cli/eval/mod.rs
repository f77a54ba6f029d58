//! `womper eval`: plays policies and outside agents over many worlds and compares them.

mod class_args;
mod entries;
mod hot_spot;
mod results;
mod timing;
mod world_args;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use clap::{ArgGroup, value_parser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use itertools::Itertools;
use rayon::ThreadPoolBuilder;
use womper_classroom::tournament::{Entrant, Grading, Tournament};
use womper_core::games::wumpus::{Policy, Strategy, Trial};
use womper_floor::view::report;
use womper_robot::output_file;

use self::class_args::{ClassArgs, Mark, NamedProgram};
use self::entries::Entry;
use self::results::{Results, Row};
use self::world_args::WorldArgs;
use super::agent_args::{ABOUT_AGENT, AgentArgs};
use super::given_flags::GivenFlags;
use super::options::PlayingArgs;
use super::table::{self, Csv};
use super::{outputs, show};

const EXAMPLES: &str = "\
Examples:
  womper eval --pits 2 --policy rules,safe,bold,score --report policies.html
  womper eval --game classic --size 4-7 --sample 1000 --hide-size --policy score
  womper eval --pits 2 --sample 10000 --sensor-error 0.05
  womper eval worlds/*.txt --tell-pits --json
  womper eval --sample 1000 --agent 'python3 ada.py' --agent './bob' --csv games.csv
  womper eval exam.txt --submissions class --agent 'python3 agent.py' --gradebook grades.csv --feedback pages";

/// Play policies and agents over all worlds, a seeded sample or files, and compare them.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group = ArgGroup::new("finite").args(["files", "sample"]))]
pub(super) struct Args {
    #[command(flatten)]
    worlds: WorldArgs,
    /// The policies to compare, joined by commas [default: safe, or none with --agent]
    #[arg(long, value_parser = super::options::policy_parser(), value_delimiter = ',')]
    policy: Vec<Policy>,
    #[arg(long, value_name = "COMMAND", help = ABOUT_AGENT)]
    agent: Vec<String>,
    #[command(flatten)]
    agent_args: AgentArgs,
    #[command(flatten)]
    playing: PlayingArgs,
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
    #[command(flatten, next_help_heading = "A class")]
    class: ClassArgs,
}

impl Args {
    pub(super) fn run(self, given: &GivenFlags) -> anyhow::Result<ExitCode> {
        let mut programs = self.class.programs(&self.agent)?;
        programs.iter_mut().for_each(|it| it.options = self.agent_args.apply(&it.options));
        let is_hot_spot = self.worlds.is_hot_spot(!programs.is_empty());
        if is_hot_spot {
            let refusal = "Hot Spot needs an --agent: womper solve gives our own answers";
            ensure!(!programs.is_empty(), refusal);
            given.refuse_for_hot_spot(&["--grade", "--report", "--feedback"])?;
        } else if self.policy.is_empty() && !programs.is_empty() {
            let flags = ["--probe-shots", "--no-probe-shots"];
            given.refuse(&flags, "is for a --policy, not an --agent")?;
        }
        self.check_outputs(&programs)?;
        let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} games, {eta}");
        let progress = ProgressBar::new(0).with_style(style?).with_finish(ProgressFinish::AndClear);
        let threads =
            ThreadPoolBuilder::new().num_threads(self.jobs.unwrap_or(0).into()).build()?;
        let (mut csv, mut text) = (Csv::new(), Vec::new());
        let marks = threads.install(|| {
            if is_hot_spot {
                let boards = self.worlds.boards()?;
                hot_spot::compare(&boards, &programs, &progress, &mut csv, self.json, &mut text)
            } else {
                self.compare(&programs, given, &progress, &mut csv, &mut text)
            }
        })?;
        if let Some(path) = &self.csv {
            csv.save(path)?;
        }
        self.class.write_gradebook(&marks)?;
        // The text is printed last, so that a reader who leaves early costs no file.
        let printed = io::stdout().write_all(&text);
        if self.class.tell_failures(&marks) {
            return Ok(ExitCode::FAILURE);
        }
        Ok(printed.map(|()| ExitCode::SUCCESS)?)
    }

    fn check_outputs(&self, programs: &[NamedProgram]) -> anyhow::Result<()> {
        let files = [
            ("--csv", self.csv.as_deref()),
            ("--report", self.report.as_deref()),
            ("--gradebook", self.class.gradebook.as_deref()),
        ];
        let pages = programs.iter().map(|program| ("--feedback", program.page.as_deref()));
        let outputs = files.into_iter().chain(pages);
        for (flag, file) in outputs.clone() {
            file.map_or(Ok(()), |file| self.class.check_is_outside(flag, file))?;
        }
        self.class.make_feedback_folder()?;
        outputs::check(self.worlds.files.iter().map(PathBuf::as_path), outputs)
    }

    /// Returns the marks of the programs, or of the policies if there is no program.
    fn compare(
        &self,
        programs: &[NamedProgram],
        given: &GivenFlags,
        progress: &ProgressBar,
        csv: &mut Csv,
        out: &mut impl Write,
    ) -> anyhow::Result<Vec<Mark>> {
        let set = self.worlds.worlds(self.agent_args.size)?;
        if set.trials.iter().all(|trial| trial.setup.pits().is_some()) {
            given.refuse_pit_chance()?;
        }
        if set.trials.iter().any(|trial| trial.setup.conditions().is_noisy()) {
            given.refuse_grade_with_noise()?;
        }
        let usual = (self.policy.is_empty() && programs.is_empty()).then(Policy::default);
        let mut entries = Vec::new();
        for policy in self.policy.iter().copied().unique().chain(usual) {
            let settings = self.playing.with_policy(policy);
            set.trials.iter().try_for_each(|trial| Strategy::supports(trial.setup, settings))?;
            entries.push(Entry::policy(settings, &set.flags));
        }
        let flags = [set.flags.clone(), self.agent_args.flags()].concat();
        entries.extend(programs.iter().map(|program| Entry::program(program, &flags, progress)));

        let worlds = set.trials.iter().map(Trial::games).sum();
        progress.set_length(worlds * entries.len() as u64 * (1 + u64::from(self.timing)));
        let tournament =
            Tournament::new(&set.trials, set.is_winnable_only, self.grading(), self.csv.is_some());
        let (weighted, optimum) = (set.is_weighted, tournament.optimum());
        let results = |about, policies| Results { about, worlds, weighted, optimum, policies };

        let (mut rows, mut boards) = (Vec::new(), Vec::new());
        for entry in entries {
            let totals = tournament.play(&entry.entrant, &|games| progress.inc(games));
            let (mut row, frames) = entry.row(&totals, &tournament, set.is_estimate);
            if let (true, Entrant::Policy(settings)) = (self.timing, &entry.entrant) {
                row.timing = Some(timing::measure(&set.trials, *settings, progress)?);
            }
            entry.add_to_csv(csv, &set.trials, &totals.games)?;
            if let Some(page) = &entry.page {
                // The source may name a seed, which would give all the worlds away.
                let own = results(set.rules.clone(), vec![row.clone()]);
                let html = report::charts(&own, std::slice::from_ref(&frames));
                output_file::write(page, html.as_bytes())?;
            }
            rows.push(row);
            boards.push(frames);
        }
        progress.finish_and_clear();

        let results = results(format!("{}: {}", set.rules, set.source), rows);
        if let Some(path) = &self.report {
            show::write_report(path, &report::charts(&results, &boards))?;
        }
        match self.json {
            true => writeln!(out, "{}", serde_json::to_string(&results)?)?,
            false => results.write_text(out, self.class.feedback.is_none())?,
        }
        let policies = if programs.is_empty() { 0 } else { boards.len() - programs.len() };
        Ok(results.policies[policies..].iter().map(Row::mark).collect())
    }

    /// Grading can take seconds, so a plain table of policies goes without.
    fn grading(&self) -> Grading {
        if self.grade || !self.agent.is_empty() || self.class.needs_marks() {
            Grading::Always
        } else if self.json || self.report.is_some() || self.csv.is_some() {
            Grading::WhereSolved
        } else {
            Grading::Never
        }
    }
}
