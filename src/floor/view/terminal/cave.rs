//! A Wumpus board: the belief, and beside it the true world if that is known and fits.

use anstyle::{AnsiColor, Style};
use womper_core::games::grid::Tile;

use super::canvas::{Canvas, Lattice, Pitch};
use super::look::{Look, ink};
use crate::view::frame::{Cave, Frame, Mark, Square, percent, signal_names};

const ROOMY: Pitch = Pitch { columns: 10, rows: 3 };
const TIGHT: Pitch = Pitch { columns: 4, rows: 1 };
const TRUTH: Pitch = Pitch { columns: 3, rows: 1 };
const GAP: usize = 3;
/// The rows that the title, the legend and the words around a board need, and one for the cursor.
const ROWS_OF_TEXT: usize = 9;

type Words = Vec<(String, Style)>;

/// The board, which fits the look if that can be done, and its legend.
pub(super) fn draw(frame: &Frame, cave: &Cave, look: Look) -> (Canvas, String) {
    let mut lattice = Lattice { size: frame.size, left: 0, pitch: ROOMY };
    if lattice.right() > look.columns || lattice.height() + ROWS_OF_TEXT > look.rows {
        lattice.pitch = TIGHT;
    }
    let mut canvas = Canvas::default();
    lattice.draw(&mut canvas, look);
    for (tile, square) in frame.size.tiles().zip(&cave.squares) {
        let (column, row) = lattice.on(tile);
        let robot = robot_on(tile, frame, cave, look);
        let is_on_route = frame.route.iter().skip(1).any(|&ahead| ahead == tile);
        let words = robot.unwrap_or_else(|| dangers(square, look, lattice.is_ruled()));
        canvas.centre((column, row), &words);
        if lattice.is_ruled() {
            canvas.centre((column, row + 1), &details(square));
        }
        if is_on_route {
            let inside_edge = column + usize::from(lattice.is_ruled()) - lattice.pitch.columns / 2;
            canvas.put((inside_edge, row), "*", ink::ACCENT);
        }
    }
    let beside = Lattice { left: lattice.right() + GAP, pitch: TRUTH, ..lattice };
    if beside.right() <= look.columns {
        draw_truth(&mut canvas, beside, frame, cave, look);
    }
    (canvas, format!("P pit, W wumpus, G gold: chance in %   {} explored   * route", look.dot()))
}

fn robot_on(tile: Tile, frame: &Frame, cave: &Cave, look: Look) -> Option<Words> {
    let (symbol, colour) = match look.arrow(frame.robot_on(tile)?) {
        _ if cave.sensed.is_some_and(|signals| signals.dead) => ('X', AnsiColor::Red),
        arrow if cave.has_gold => (arrow, AnsiColor::Yellow),
        arrow => (arrow, AnsiColor::Cyan),
    };
    let text = if look.is_rich { format!(" {symbol} ") } else { format!("[{symbol}]") };
    Some(vec![(text, ink::block(colour))])
}

fn ink(square: &Square) -> Style {
    match square.mark {
        Mark::Safe => ink::GOOD,
        Mark::Risky => ink::CAUTION,
        Mark::Deadly => ink::DANGER,
        Mark::Explored => ink::PLAIN,
        Mark::Unknown | Mark::Distant => ink::FAINT,
    }
}

/// `P33`, or the three-letter `name` once it is certain.
fn chance(name: &str, chance: f64) -> Option<String> {
    match percent(chance) {
        0 => None,
        100 => Some(name.to_owned()),
        percent => Some(format!("{}{percent}", &name[..1])),
    }
}

/// What is known of a tile. Without `is_roomy`, only what matters most, in three columns.
fn dangers(square: &Square, look: Look, is_roomy: bool) -> Words {
    let (pit, wumpus) = (chance("PIT", square.pit), chance("WUM", square.wumpus));
    let words = match square.mark {
        Mark::Unknown => vec![Some("?".into())],
        Mark::Explored => vec![Some(look.dot().into())],
        Mark::Safe => vec![Some(if is_roomy { "safe" } else { "ok" }.into())],
        _ if !is_roomy => vec![if square.pit >= square.wumpus { pit } else { wumpus }],
        _ if square.pit == 0.0 => vec![chance("WUMPUS", square.wumpus)],
        _ => vec![pit, wumpus],
    };
    words.into_iter().flatten().map(|word| (word, ink(square))).collect()
}

/// What was sensed on a tile, or the chance of the gold.
fn details(square: &Square) -> Words {
    let ink = if square.gold >= 0.25 { ink::GOLD } else { ink::FAINT };
    if let Some(gold) = chance("GOLD", square.gold) {
        return vec![(gold, ink)];
    }
    let names = signal_names(square.signals);
    let letters = [usize::MAX, usize::MAX, 3, 2][names.len().min(3)];
    names.iter().map(|name| (name.chars().take(letters).collect(), ink::ACCENT)).collect()
}

fn draw_truth(canvas: &mut Canvas, lattice: Lattice, frame: &Frame, cave: &Cave, look: Look) {
    let Some(world) = &cave.world else { return };
    lattice.draw(canvas, look);
    for tile in frame.size.tiles() {
        let things = [
            world.has_pit(tile).then_some(('P', ink::DANGER)),
            (world.wumpus() == tile && cave.wumpus_alive).then_some(('W', ink::DANGER)),
            (world.wumpus() == tile && !cave.wumpus_alive).then_some(('w', ink::FAINT)),
            (world.gold() == tile && !cave.has_gold).then_some(('G', ink::GOLD)),
            frame.robot_on(tile).map(|robot| (look.arrow(robot), ink::ACCENT)),
        ];
        let (column, row) = lattice.on(tile);
        canvas.put((column, row), look.dot(), ink::FAINT);
        let columns = column..column + lattice.pitch.columns;
        for (column, (symbol, ink)) in columns.zip(things.into_iter().flatten()) {
            canvas.put((column, row), &symbol.to_string(), ink);
        }
    }
    canvas.put((lattice.left + 1, lattice.height()), "true world", ink::FAINT);
}
