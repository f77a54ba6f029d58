//! `womper eval`: plays policies and outside agents over many worlds and compares them.

mod class_args;
mod contest;
mod doubts;
mod entries;
mod hot_spot;
mod marks;
mod results;
mod roster;
mod timing;
mod world_args;
mod wumpus;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use clap::{ArgGroup, value_parser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use itertools::Itertools;
use rayon::ThreadPoolBuilder;
use womper_core::games::wumpus::{Course, Policy};

use self::class_args::{ClassArgs, Programs};
use self::marks::MarkArgs;
use self::world_args::WorldArgs;
use super::agent_args::{ABOUT_AGENT, AgentArgs, CourseArgs};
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
  womper eval exam.txt --submissions class --agent 'python3 agent.py' --gradebook grades.csv --feedback pages
  womper eval exam.txt --submissions download.zip --course uci --roster canvas.csv --gradebook marks.csv
  womper eval --contest --agent ./hotspot";

/// Play policies and agents over all worlds, a seeded sample or files, and compare them.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group = ArgGroup::new("finite").args(["files", "sample"]))]
#[command(group = ArgGroup::new("program").multiple(true))]
pub(super) struct Args {
    #[command(flatten)]
    worlds: WorldArgs,
    /// The policies to compare, joined by commas [default: safe, or none with --agent]
    #[arg(long, value_parser = super::options::policy_parser(), value_delimiter = ',')]
    policy: Vec<Policy>,
    #[arg(long, value_name = "COMMAND", group = "program", help = ABOUT_AGENT)]
    agent: Vec<String>,
    #[command(flatten)]
    course: CourseArgs,
    #[command(flatten)]
    agent_args: AgentArgs,
    #[command(flatten)]
    playing: PlayingArgs,
    /// Also time every decision, on one core; needs files or --sample
    #[arg(long, requires = "finite", conflicts_with = "program")]
    timing: bool,
    /// Grade the policies against perfect play, as an --agent is
    #[arg(long)]
    grade: bool,
    /// How many games to play at once, and so how many processes an --agent has, or how many
    /// submissions run [default: all cores]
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
    #[command(flatten, next_help_heading = "Marks")]
    marks: MarkArgs,
}

impl Args {
    pub(super) fn run(mut self, given: &GivenFlags) -> anyhow::Result<ExitCode> {
        self.course.apply(&mut self.agent_args, &mut self.worlds.game)?;
        let mut programs =
            self.class.programs(&self.agent, self.agent_args, self.marks.gradescope.is_some())?;
        programs.all.iter_mut().for_each(|it| it.options.tries = self.worlds.tries);
        let is_hot_spot = self.worlds.is_hot_spot(!programs.all.is_empty());
        self.refuse_unused_flags(given, is_hot_spot, !programs.all.is_empty())?;
        self.guard_files(&mut programs)?;
        if self.class.submissions.is_some() {
            self.worlds.keep_secret()?;
        }
        let marker = self.marks.marker()?;
        let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} games, {eta}");
        let progress = ProgressBar::new(0).with_style(style?).with_finish(ProgressFinish::AndClear);
        let threads =
            ThreadPoolBuilder::new().num_threads(self.jobs.unwrap_or(0).into()).build()?;
        let (mut csv, mut text) = (Csv::new(), Vec::new());
        let marks = threads.install(|| {
            if !is_hot_spot {
                return self.compare(&programs, given, &marker, &progress, &mut csv, &mut text);
            }
            let (boards, is_contest) = (self.worlds.boards()?, self.worlds.contest);
            let (rows, marks) =
                hot_spot::compare(&boards, &programs, is_contest, &marker, &progress, &mut csv)?;
            hot_spot::write(&mut text, &rows, boards.len(), self.json)?;
            Ok(marks)
        })?;
        progress.finish_and_clear();
        marks::refuse_common_breakdown(&marks)?;
        if let Some(path) = &self.csv {
            csv.save(path)?;
        }
        marker.write(&marks)?;
        // The text is printed last, so that a reader who leaves early costs no file.
        let printed = io::stdout().write_all(&text);
        if marks::tell_failures(&marks) {
            return Ok(ExitCode::FAILURE);
        }
        Ok(printed.map(|()| ExitCode::SUCCESS)?)
    }

    fn refuse_unused_flags(
        &self,
        given: &GivenFlags,
        is_hot_spot: bool,
        has_programs: bool,
    ) -> anyhow::Result<()> {
        if self.agent_args.course != Some(Course::WashingtonState) {
            given.refuse(&["--tries"], "is for --course wsu")?;
        }
        if self.worlds.contest {
            given.refuse(&["--tell-outcome"], "has no use in a --contest")?;
        }
        if is_hot_spot {
            ensure!(has_programs, "Hot Spot needs an --agent: womper solve gives our own answers");
            given.refuse_for_hot_spot(&["--grade", "--report", "--feedback"])?;
        } else if self.policy.is_empty() && has_programs {
            let flags = ["--probe-shots", "--no-probe-shots"];
            given.refuse(&flags, "is for a --policy, not an --agent")?;
        }
        Ok(())
    }

    /// Checks the outputs, and hides them and the inputs from the submissions.
    fn guard_files(&self, programs: &mut Programs) -> anyhow::Result<()> {
        let files = [
            ("--csv", self.csv.as_deref()),
            ("--report", self.report.as_deref()),
            ("--gradebook", self.marks.gradebook.as_deref()),
            ("--gradescope", self.marks.gradescope.as_deref()),
        ];
        let pages = programs.all.iter().map(|program| ("--feedback", program.page.as_deref()));
        let outputs = files.into_iter().chain(pages);
        for (flag, file) in outputs.clone() {
            file.map_or(Ok(()), |file| self.class.check_is_outside(flag, file))?;
        }
        self.class.make_feedback_folder()?;
        let inputs = self.worlds.files.iter().chain(&self.marks.roster).map(PathBuf::as_path);
        outputs::check(inputs.clone().chain(self.class.submissions.as_deref()), outputs)?;
        let secrets = inputs.chain(files.into_iter().filter_map(|file| file.1)).collect_vec();
        self.class.isolate(programs, &secrets)
    }
}
