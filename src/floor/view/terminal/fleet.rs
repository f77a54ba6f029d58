//! A Hot Spot board, and beside it the jumps. A robot in a lane stands on the line between tiles.

use anstyle::{AnsiColor, Style};
use womper_core::games::grid::{Size, Tile};
use womper_core::games::hotspot::{Colour, RED_HOME};
use womper_core::protocol::Jump;

use super::canvas::{Canvas, Lattice, Pitch};
use super::look::{Look, ink};
use crate::view::frame::{Fleet, Frame, GameView, Piece};

const LATTICE: Lattice =
    Lattice { size: Size::STANDARD, left: 0, pitch: Pitch { columns: 8, rows: 2 } };
/// The columns of one entry in the list of jumps.
const LIST_WIDTH: usize = 32;
/// The columns of one small board in a filmstrip.
const STILL_WIDTH: usize = 16;

/// The board and its legend.
pub(super) fn draw(frame: &Frame, fleet: &Fleet, look: Look) -> (Canvas, String) {
    let mut canvas = Canvas::default();
    LATTICE.draw(&mut canvas, look);
    if !frame.robots.iter().any(|robot| LATTICE.at(robot.place) == LATTICE.on(RED_HOME)) {
        canvas.centre(LATTICE.on(RED_HOME), &[("goal".into(), ink::FAINT)]);
    }
    if let Some(&landing) = frame.route.last() {
        canvas.centre(LATTICE.on(landing), &[("  *  ".into(), ink::ACCENT)]);
    }
    for robot in &frame.robots {
        let text = format!("{}{}", robot.label(), look.arrow(robot));
        let text = if look.is_rich { format!("{text:^5}") } else { text };
        canvas.centre(LATTICE.at(robot.place), &[(text, ink(robot))]);
    }
    if LATTICE.right() + LIST_WIDTH <= look.columns {
        list_jumps(&mut canvas, fleet);
    }
    (canvas, "R red, G green, B blue   * where this jump lands".into())
}

fn ink(robot: &Piece) -> Style {
    ink::block(match robot.colour {
        Some(Colour::Red) => AnsiColor::Red,
        Some(Colour::Green) => AnsiColor::Green,
        _ => AnsiColor::BrightBlue,
    })
}

/// As many as fit, around the one under way.
fn list_jumps(canvas: &mut Canvas, Fleet { jumps, done }: &Fleet) {
    let room = LATTICE.height() - 1;
    let first = done.saturating_sub(room / 2).min(jumps.len().saturating_sub(room));
    for (row, (index, jump)) in jumps.iter().enumerate().skip(first).take(room).enumerate() {
        let (pointer, ink) = match index.cmp(done) {
            std::cmp::Ordering::Less => (' ', ink::FAINT),
            std::cmp::Ordering::Equal => ('>', ink::STRONG),
            std::cmp::Ordering::Greater => (' ', ink::PLAIN),
        };
        let Jump { from_x, from_y, to_x, to_y, .. } = *jump;
        let (from, to) = (Tile::new(from_x, from_y), Tile::new(to_x, to_y));
        let robot: String = jump.robot.chars().filter(char::is_ascii).take(8).collect();
        let text = format!("{pointer}{:>3}. {robot:<8} {from} -> {to}", index + 1);
        canvas.put((LATTICE.right() + 1, row), &text, ink);
    }
}

/// A small board before each jump and one after the last, side by side. The robot that is about to
/// jump is in brackets.
pub fn filmstrip(frames: &[Frame], look: Look) -> Vec<String> {
    let stills: Vec<&Frame> = frames.chunk_by(|a, b| !b.is_news_after(a)).map(|f| &f[0]).collect();
    let mut canvas = Canvas::default();
    let across = (look.columns / STILL_WIDTH).clamp(1, 5);
    for (index, frame) in stills.into_iter().enumerate() {
        let GameView::Fleet(fleet) = &frame.scene else { continue };
        let (left, top) = (index % across * STILL_WIDTH + 2, index / across * 6 + 1);
        let at = |tile: Tile| (left + usize::from(tile.x) * 3, top + 4 - usize::from(tile.y));
        let caption = if frame.is_last() { "end".into() } else { format!("{}.", fleet.done + 1) };
        canvas.put((left + 1, top), &caption, ink::FAINT);
        for tile in frame.size.tiles() {
            let robot = frame.robot_on(tile);
            let (text, ink) = match robot.and_then(|r| Some((r.colour?.letter(), ink(r)))) {
                Some((c, ink)) if frame.route.first() == Some(&tile) => (format!("[{c}]"), ink),
                Some((c, ink)) => (format!(" {c} "), ink),
                None if frame.route.last() == Some(&tile) => (" * ".into(), ink::ACCENT),
                None => (format!(" {} ", look.dot()), ink::FAINT),
            };
            canvas.put(at(tile), &text, ink);
        }
    }
    canvas.lines(look)
}
