//! Shows one frame after another.

use std::io::{self, Write};
use std::time::Duration;

use super::look::{Look, ink};
use super::picture::{board, log_line, picture};
use crate::view::frame::Frame;

/// Long enough to follow a move.
pub const USUAL_PACE: Duration = Duration::from_millis(350);
const LONGEST_FILM: Duration = Duration::from_secs(6);

/// How long to show each of so many frames, so that a long game does not keep anyone waiting.
pub fn pause_for(frames: usize, pace: Duration) -> Duration {
    pace.min(LONGEST_FILM.div_f64(frames.max(1) as f64))
}

/// On a rich terminal each frame replaces the one before, and a game leaves behind a line for each
/// step and its last board. Elsewhere the lines come at once, with a board whenever it has news.
pub struct Screen<W> {
    out: W,
    look: Look,
    redraws: bool,
    latest: Option<Frame>,
    /// The rows that the next frame draws over.
    live_rows: usize,
    /// The lines of the steps that were drawn over.
    log: Vec<String>,
}

impl<W: Write> Screen<W> {
    pub fn new(out: W, look: Look) -> Self {
        Self { redraws: look.is_rich, ..Self::scrolling(out, look) }
    }

    /// Never draws over anything, so it can share the terminal with other text.
    pub fn scrolling(out: W, look: Look) -> Self {
        Self { out, look, redraws: false, latest: None, live_rows: 0, log: Vec::new() }
    }

    /// Whether the latest frame is about to be drawn over, and so needs time to be seen.
    pub fn is_live(&self) -> bool {
        self.live_rows > 0
    }

    pub fn show(&mut self, frame: Frame) -> io::Result<()> {
        if self.latest.as_ref().is_some_and(|latest| latest.episode != frame.episode) {
            self.finish()?;
            writeln!(self.out)?;
        }
        if !self.redraws {
            self.append(&frame)?;
            self.latest = Some(frame);
            return self.out.flush();
        }
        self.log.push(log_line(&frame, self.look));
        let (is_last, lines) = (frame.is_last(), self.fitted(picture(&frame, self.look)));
        self.latest = Some(frame);
        if is_last {
            return self.finish();
        }
        self.replace(&lines)?;
        self.live_rows = lines.len();
        Ok(())
    }

    /// Leaves the game in its lasting form. Only one that is cut short needs this call.
    pub fn finish(&mut self) -> io::Result<()> {
        let (Some(frame), Some(last_line)) = (&self.latest, self.log.pop()) else { return Ok(()) };
        let mut lines = vec![self.look.paint(ink::STRONG, &frame.title)];
        lines.append(&mut self.log);
        lines.extend(board(frame, self.look, true));
        lines.push(last_line);
        self.replace(&lines)
    }

    /// Takes away the frame that the next one would have drawn over.
    pub fn erase(mut self) -> io::Result<()> {
        if self.is_live() { self.replace(&[]) } else { Ok(()) }
    }

    fn append(&mut self, frame: &Frame) -> io::Result<()> {
        let earlier = self.latest.as_ref().filter(|latest| latest.episode == frame.episode);
        if earlier.is_none() {
            writeln!(self.out, "{}", self.look.paint(ink::STRONG, &frame.title))?;
        }
        if earlier.is_none_or(|earlier| frame.is_news_after(earlier)) {
            writeln!(self.out, "\n{}", board(frame, self.look, earlier.is_none()).join("\n"))?;
        }
        writeln!(self.out, "{}", log_line(frame, self.look))
    }

    /// The cursor cannot go back to what has scrolled away or wrapped.
    fn fitted(&self, lines: Vec<String>) -> Vec<String> {
        let Look { columns, rows, .. } = self.look;
        let cut = |line: &String| console::truncate_str(line, columns, "").into_owned();
        lines.iter().take(rows.saturating_sub(1)).map(cut).collect()
    }

    /// One write, a row at a time over the old text, so that nothing flickers.
    fn replace(&mut self, lines: &[String]) -> io::Result<()> {
        const ERASE_LINE: &str = "\x1b[2K";
        const ERASE_BELOW: &str = "\x1b[J";
        let mut text = match std::mem::take(&mut self.live_rows) {
            0 => String::new(),
            rows => format!("\r\x1b[{rows}A"),
        };
        for line in lines.iter().flat_map(|line| line.split('\n')) {
            // A line that wraps would run into old text on the next row.
            let is_long = console::measure_text_width(line) > self.look.columns;
            text += &format!("{}{line}\n", if is_long { ERASE_BELOW } else { ERASE_LINE });
        }
        self.out.write_all((text + ERASE_BELOW).as_bytes())?;
        self.out.flush()
    }
}
