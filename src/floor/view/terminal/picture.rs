//! One frame as lines of text.

use anstyle::Style;
use womper_core::protocol::State;

use super::look::{Look, ink};
use super::{cave, fleet};
use crate::view::frame::{Frame, GameView};

/// The title, the board, and what the agent does next and why. No line is wider than the look.
pub fn picture(frame: &Frame, look: Look) -> Vec<String> {
    let mut lines = wrapped(&frame.title, ink::STRONG, look);
    lines.extend(board(frame, look, true));
    lines.extend(wrapped(&frame.headline(), headline_ink(frame), look));
    lines.extend(wrapped(frame.reason(), ink::PLAIN, look));
    lines
}

/// The board, and what the robot senses and carries.
pub fn board(frame: &Frame, look: Look, with_legend: bool) -> Vec<String> {
    let (canvas, legend) = match &frame.scene {
        GameView::Cave(cave) => cave::draw(frame, cave, look),
        GameView::Fleet(fleet) => fleet::draw(frame, fleet, look),
    };
    let mut lines = canvas.lines(look);
    if with_legend {
        lines.extend(wrapped(&legend, ink::FAINT, look));
    }
    if let GameView::Cave(cave) = &frame.scene {
        lines.extend(wrapped(&cave.situation(), ink::ACCENT, look));
    }
    lines
}

/// The decision and its reason. In a pipe that is one line, however long, for the sake of grep.
pub(super) fn log_line(frame: &Frame, look: Look) -> String {
    let headline = look.paint(headline_ink(frame), &frame.headline());
    match frame.reason() {
        "" => headline,
        reason if look == Look::PLAIN => format!("{headline}: {reason}"),
        reason => {
            let hanging = textwrap::Options::new(look.columns).subsequent_indent("  ");
            textwrap::fill(&format!("{headline}: {reason}"), hanging)
        }
    }
}

fn headline_ink(frame: &Frame) -> Style {
    match frame.ending() {
        None => ink::STRONG,
        Some(State::Won) => ink::GOOD,
        Some(State::GaveUp | State::Unsolvable) => ink::CAUTION,
        Some(_) => ink::DANGER,
    }
}

fn wrapped(text: &str, ink: Style, look: Look) -> Vec<String> {
    textwrap::wrap(text, look.columns).iter().map(|line| look.paint(ink, line)).collect()
}
