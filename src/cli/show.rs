//! The flags of the subcommands that show games, and what they do.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, ensure};
use womper_core::games::hotspot::Layout;
use womper_core::games::puzzle::Puzzle;
use womper_core::games::wumpus::{Settings, World};
use womper_core::offline;
use womper_core::protocol::Message;
use womper_floor::view::report::{Games, Remark};
use womper_floor::view::terminal::{self, Look, Screen};
use womper_floor::view::{self, Frame};
use womper_robot::output_file;

use super::{outputs, tell, warn};

#[derive(clap::Args)]
pub(super) struct ShowArgs {
    /// Also write a web page that steps through the game
    #[arg(long, value_name = "FILE.html", value_parser = parse_report)]
    pub report: Option<PathBuf>,
    /// On a terminal, the seconds to show each step; 0 for no animation [default: 6 s a game at most]
    #[arg(long, value_name = "SECONDS", value_parser = parse_pace)]
    pace: Option<Duration>,
}

impl ShowArgs {
    pub(super) fn check_report(&self, input: Option<&Path>) -> anyhow::Result<()> {
        outputs::check(input, [("--report", self.report.as_deref())])
    }

    /// For a run that draws no game. `cause` ends the error.
    pub(super) fn refuse_pace(&self, cause: &str) -> anyhow::Result<()> {
        ensure!(self.pace.unwrap_or_default().is_zero(), "--pace has nothing to animate {cause}");
        Ok(())
    }

    /// With `draws` false, as under `--json`, games go to the report alone.
    pub(super) fn open(&self, draws: bool) -> Show {
        Show { draws, pace: self.pace, report: self.report.clone(), ..Show::default() }
    }

    /// Writes the report of these Hot Spot boards, if one was asked for.
    pub(super) fn report_solutions(&self, layouts: &[Layout]) -> anyhow::Result<()> {
        if self.report.is_none() {
            return Ok(());
        }
        let mut show = self.open(false);
        show.games.left_out = layouts.len().saturating_sub(Games::LIMIT);
        for &layout in layouts.iter().take(Games::LIMIT) {
            show.game(&solution(layout), None, None);
        }
        show.finish()
    }

    /// Draws a small board for each jump. On a terminal, `animate` plays the solution first.
    pub(super) fn draw_solution(
        &self,
        out: &mut impl Write,
        layout: Layout,
        animate: bool,
    ) -> io::Result<()> {
        let (mut frames, look) = (view::frames(&solution(layout), None), Look::of_stdout());
        let stills = terminal::filmstrip(&frames, look);
        if animate && look.is_rich {
            out.flush()?;
            // The last frame would stay on the screen, where the stills take its place.
            frames.pop();
            play(frames, self.pace)?.erase()?;
        }
        writeln!(out, "{}\n", stills.join("\n"))
    }
}

/// Give it each game, then call [`finish`](Self::finish).
#[derive(Default)]
pub(super) struct Show {
    draws: bool,
    pace: Option<Duration>,
    report: Option<PathBuf>,
    games: Games,
    /// A reader that has gone, as with `| head`, must cost neither the report nor the exit code.
    failure: Option<io::Error>,
}

impl Show {
    /// Draws the game on standard output, and adds it to the report, where `remark` ends it.
    pub fn game(&mut self, messages: &[Message], world: Option<&World>, remark: Option<Remark>) {
        if !self.draws && self.report.is_none() {
            return;
        }
        let frames = view::frames(messages, world);
        if self.report.is_some() {
            self.games.add(&frames, remark);
        }
        if self.draws && self.failure.is_none() {
            self.failure = play(frames, self.pace).and_then(|mut screen| screen.finish()).err();
        }
    }

    /// Writes to standard output, and keeps a failure for [`finish`](Self::finish).
    pub fn print(&mut self, write: impl FnOnce(&mut io::Stdout) -> io::Result<()>) {
        self.failure = self.failure.take().or_else(|| write(&mut io::stdout()).err());
    }

    /// Writes the report, if one was asked for.
    pub fn finish(self) -> anyhow::Result<()> {
        if let Some(path) = &self.report {
            write_report(path, &self.games.html())?;
        }
        if self.games.left_out > 0 {
            warn(format!("the report has only the first {} games", Games::LIMIT));
        }
        self.failure.map_or(Ok(()), |error| Err(error.into()))
    }
}

fn play(frames: Vec<Frame>, pace: Option<Duration>) -> io::Result<Screen<io::Stdout>> {
    let pause = pace.unwrap_or(terminal::pause_for(frames.len(), terminal::USUAL_PACE));
    let mut screen = Screen::new(io::stdout(), Look::of_stdout());
    for frame in frames {
        screen.show(frame)?;
        if screen.is_live() {
            std::thread::sleep(pause);
        }
    }
    Ok(screen)
}

fn solution(layout: Layout) -> Vec<Message> {
    offline::play(Puzzle::HotSpot(layout), false, Settings::default(), (1, 1)).messages
}

pub(super) fn write_report(path: &Path, html: &str) -> anyhow::Result<()> {
    output_file::write(path, html.as_bytes())?;
    tell(format_args!("wrote {}", path.display()));
    Ok(())
}

/// The suffix keeps `--report board.txt` from destroying a board.
pub(super) fn parse_report(text: &str) -> anyhow::Result<PathBuf> {
    let path = PathBuf::from(text);
    let suffix = path.extension().unwrap_or_default().to_ascii_lowercase();
    ensure!(suffix == "html" || suffix == "htm", "the name must end in .html");
    Ok(path)
}

fn parse_pace(text: &str) -> anyhow::Result<Duration> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=60.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).context("expected seconds, from 0 to 60")
}
