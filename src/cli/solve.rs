//! `womper solve`: the fewest jumps for each Hot Spot board.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use rayon::prelude::*;
use serde::Serialize;
use womper_core::games::cancel::{Cancel, Cancelled};
use womper_core::games::files;
use womper_core::games::grid::Tile;
use womper_core::games::hotspot::{self, Layout};
use womper_core::protocol::Jump;
use womper_core::protocol::lanes::{self, LanePlan};
use womper_robot::driving::{DrivingTime, Settings};

use super::show::ShowArgs;
use super::{tell, warn};

/// Boards solved between two writes: enough to fill the cores, few enough to show progress.
const BATCH: usize = 256;

const EXAMPLES: &str = "\
Examples:
  womper solve < board.txt
  womper solve --moves .GR./..../..../....
  womper solve board.txt --report jumps.html
  womper solve board.txt --driving-time --tile-size 0.7
  womper generate --jumps 12 | womper solve --json";

/// Print the fewest jumps that solve each Hot Spot board, or -1 if none do.
///
/// A board is four rows of R (red), G (green), B (blue) and . (empty), top row first. The red robot
/// must reach the top left corner. A file may hold several boards.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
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
    #[command(flatten)]
    driving: DrivingArgs,
    #[command(flatten)]
    show: ShowArgs,
}

#[derive(clap::Args)]
struct DrivingArgs {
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
}

impl DrivingArgs {
    fn settings(&self) -> anyhow::Result<Option<Settings>> {
        let Self { driving_time, tile_size, max_linear_speed, max_angular_speed } = *self;
        let mut settings =
            Settings { tile_size, max_linear_speed, max_angular_speed, ..Settings::default() };
        // The time does not depend on these, so they should not limit the tiles.
        settings.robot_radius = 0.01;
        settings.position_tolerance = 0.001;
        settings.check()?;
        Ok(driving_time.then_some(settings))
    }
}

/// A board and its shortest solution, if it has one.
struct BoardResult {
    layout: Layout,
    jumps: Option<Vec<Jump>>,
    driving_time: Option<DrivingTime>,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<ExitCode> {
        let driving = self.driving.settings()?;
        self.show.check_report(Some(&self.file))?;
        if self.file.as_os_str() == files::STANDARD_INPUT && io::stdin().is_terminal() {
            tell("type four rows of R, G, B and ., then Ctrl-D");
        }
        let boards = files::layouts(&self.file)?;
        if !self.moves || self.json || boards.items.len() > 1 {
            self.show.refuse_pace("without --moves, with --json, or with several boards")?;
        }
        boards.warnings.iter().for_each(|warning| warn(warning));
        self.show.report_solutions(&boards.items)?;
        let mut out = BufWriter::new(io::stdout().lock());
        for batch in boards.items.chunks(BATCH) {
            for answer in answers(batch, driving.as_ref())? {
                if self.json {
                    answer.write_json(&mut out)?;
                } else {
                    answer.write_text(&mut out, self.moves)?;
                }
                if self.moves && !self.json {
                    self.show.draw_solution(&mut out, answer.layout, boards.items.len() == 1)?;
                }
            }
            out.flush()?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn answers(boards: &[Layout], driving: Option<&Settings>) -> Result<Vec<BoardResult>, Cancelled> {
    match boards {
        // Starting threads would take longer than most boards do.
        [board] => Ok(vec![BoardResult::new(*board, driving)?]),
        _ => boards.par_iter().map(|&board| BoardResult::new(board, driving)).collect(),
    }
}

impl BoardResult {
    fn new(layout: Layout, driving: Option<&Settings>) -> Result<Self, Cancelled> {
        let hops = hotspot::solve(layout, &Cancel::default())?;
        let plan = hops.map(|hops| lanes::lane_plan(layout, &hops));
        let time = |(plan, settings): (&LanePlan, _)| DrivingTime::of(&plan.commands, settings);
        let driving_time = plan.as_ref().zip(driving).map(time);
        Ok(Self { layout, jumps: plan.map(|plan| plan.jumps), driving_time })
    }

    /// The contest's answer.
    fn fewest(&self) -> i64 {
        self.jumps.as_ref().map_or(-1, |jumps| jumps.len() as i64)
    }

    fn write_text(&self, out: &mut impl Write, with_moves: bool) -> io::Result<()> {
        writeln!(out, "{}", self.fewest())?;
        if let Some(DrivingTime { step_by_step, smooth }) = self.driving_time {
            writeln!(
                out,
                "driving time: at least {step_by_step:.0} s step by step, {smooth:.0} s smooth"
            )?;
        }
        if with_moves {
            for (number, jump) in (1..).zip(self.jumps.iter().flatten()) {
                let from = Tile::new(jump.from_x, jump.from_y);
                let to = Tile::new(jump.to_x, jump.to_y);
                writeln!(out, "{number:>3}. {} {from} -> {to}", jump.robot)?;
            }
        }
        Ok(())
    }

    fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        #[derive(Serialize)]
        struct Json<'a> {
            rows: Vec<String>,
            jumps: i64,
            moves: &'a [Jump],
            #[serde(skip_serializing_if = "Option::is_none")]
            driving_time: Option<DrivingTime>,
        }
        let moves = self.jumps.as_deref().unwrap_or_default();
        let json = Json {
            rows: self.layout.rows(),
            jumps: self.fewest(),
            moves,
            driving_time: self.driving_time,
        };
        serde_json::to_writer(&mut *out, &json)?;
        writeln!(out)
    }
}
