//! `womper solve`: the fewest jumps for each Hot Spot board.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use rayon::prelude::*;
use serde::Serialize;
use womper_core::games::files;
use womper_core::games::hotspot::{self, Layout};
use womper_core::protocol::Jump;
use womper_core::protocol::lanes::{self, LanePlan};
use womper_robot::driving::{DrivingTime, Settings};

use super::show::ShowArgs;
use super::{tell, warn};

/// Boards solved between two writes: enough to fill the cores, few enough to show progress.
const BATCH: usize = 256;

/// Print the fewest jumps that solve each Hot Spot board, or -1 if none do.
///
/// A board is four rows of R (red), G (green), B (blue) and . (empty), top row first. The red robot
/// must reach the top left corner. A file may hold several boards.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  womper solve < board.txt
  womper solve --moves .GR./..../..../....
  womper solve board.txt --report jumps.html
  womper solve board.txt --driving-time --tile-size 0.7
  womper generate --jumps 12 | womper solve --json")]
pub(super) struct Args {
    /// A file of boards, a board with its rows joined by /, or - for standard input.
    #[arg(default_value = files::STANDARD_INPUT)]
    file: PathBuf,
    /// List and draw the jumps under each number. Tiles are (x,y) from the bottom left.
    #[arg(long)]
    moves: bool,
    /// Print one JSON object a board, with its jumps.
    #[arg(long)]
    json: bool,
    /// Add the least seconds that robots need for the jumps, step by step and as smooth curves.
    #[arg(long)]
    driving_time: bool,
    /// For --driving-time: the side of a tile, in metres.
    #[arg(long, requires = "driving_time", default_value_t = Settings::default().tile_size)]
    tile_size: f64,
    /// For --driving-time: the robots' top speed, in metres a second.
    #[arg(long, requires = "driving_time", default_value_t = Settings::default().max_linear_speed)]
    max_linear_speed: f64,
    /// For --driving-time: their top rate of turn, in radians a second.
    #[arg(long, requires = "driving_time", default_value_t = Settings::default().max_angular_speed)]
    max_angular_speed: f64,
    #[command(flatten)]
    show: ShowArgs,
}

/// A board and its shortest solution, if it has one.
#[derive(Serialize)]
struct Answer {
    rows: Vec<String>,
    /// The contest's answer: the fewest jumps, or -1.
    jumps: i64,
    moves: Vec<Jump>,
    #[serde(skip_serializing_if = "Option::is_none")]
    driving_time: Option<DrivingTime>,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<ExitCode> {
        let driving = self.driving_settings()?;
        self.show.check_report(Some(&self.file))?;
        if self.file.as_os_str() == files::STANDARD_INPUT && io::stdin().is_terminal() {
            tell("type four rows of R, G, B and ., then Ctrl-D");
        }
        let boards = files::layouts(&self.file)?;
        if !self.moves || self.json || boards.items.len() > 1 {
            self.show.refuse_pace("without --moves, with --json, or with several boards")?;
        }
        boards.warnings.iter().for_each(warn);
        self.show.report_solutions(&boards.items)?;
        let mut out = BufWriter::new(io::stdout().lock());
        for batch in boards.items.chunks(BATCH) {
            let answer = |&layout: &Layout| Answer::new(layout, driving.as_ref());
            let answers = match batch {
                // Starting threads would take longer than most boards do.
                [only] => vec![answer(only)],
                _ => batch.par_iter().map(answer).collect(),
            };
            for (&layout, answer) in batch.iter().zip(answers) {
                if self.json {
                    writeln!(out, "{}", serde_json::to_string(&answer)?)?;
                    continue;
                }
                answer.write_text(&mut out, self.moves)?;
                if self.moves {
                    self.show.draw_solution(&mut out, layout, boards.items.len() == 1)?;
                }
            }
            out.flush()?;
        }
        Ok(ExitCode::SUCCESS)
    }

    fn driving_settings(&self) -> anyhow::Result<Option<Settings>> {
        let Self { driving_time, tile_size, max_linear_speed, max_angular_speed, .. } = *self;
        let mut settings =
            Settings { tile_size, max_linear_speed, max_angular_speed, ..Settings::default() };
        // The time does not depend on these, so they should not limit the tiles.
        settings.robot_radius = 0.01;
        settings.position_tolerance = 0.001;
        settings.check()?;
        Ok(driving_time.then_some(settings))
    }
}

impl Answer {
    fn new(layout: Layout, driving: Option<&Settings>) -> Self {
        let plan = hotspot::shortest(layout).map(|hops| lanes::lane_plan(layout, &hops));
        let time = |(plan, settings): (&LanePlan, _)| DrivingTime::of(&plan.commands, settings);
        Self {
            rows: layout.rows(),
            jumps: plan.as_ref().map_or(-1, |plan| plan.jumps.len() as i64),
            driving_time: plan.as_ref().zip(driving).map(time),
            moves: plan.map(|plan| plan.jumps).unwrap_or_default(),
        }
    }

    fn write_text(&self, out: &mut impl Write, with_moves: bool) -> io::Result<()> {
        writeln!(out, "{}", self.jumps)?;
        if let Some(DrivingTime { step_by_step, smooth }) = self.driving_time {
            let times = format!("{step_by_step:.0} s step by step, {smooth:.0} s smooth");
            writeln!(out, "driving time: at least {times}")?;
        }
        for (number, jump) in (1..).zip(&self.moves).filter(|_| with_moves) {
            let [from, to] = jump.ends();
            writeln!(out, "{number:>3}. {} {from} -> {to}", jump.robot)?;
        }
        Ok(())
    }
}
