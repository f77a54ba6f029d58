//! A Wumpus board: the belief, and beside it the true world if that is known and fits.

use anstyle::AnsiColor;
use womper_core::games::grid::{Heading, Tile};
use womper_core::games::wumpus::World;

use super::canvas::{Canvas, Lattice, Pitch};
use super::look::{Ink, Look};
use crate::view::build_frame::tile_of;
use crate::view::frame::{Cave, Frame, Mark, Square, percent, signal_names};

const ROOMY: Pitch = Pitch { columns: 10, rows: 3 };
const TIGHT: Pitch = Pitch { columns: 4, rows: 1 };
const TRUTH: Pitch = Pitch { columns: 3, rows: 1 };
const GAP: usize = 3;

type Words = Vec<(String, Ink)>;

/// The board, in at most `rows` rows if that can be done, and its legend.
pub(super) fn draw(frame: &Frame, cave: &Cave, look: Look, rows: usize) -> (Canvas, String) {
    let mut lattice = Lattice { size: frame.size, left: 0, pitch: ROOMY };
    if lattice.right() > look.columns || lattice.height() > rows {
        lattice.pitch = TIGHT;
    }
    let mut canvas = Canvas::default();
    lattice.draw(&mut canvas, look);
    for (tile, square) in frame.size.tiles().zip(&cave.squares) {
        let (column, row) = lattice.on(tile);
        let robot = robot_on(tile, frame, cave, look);
        let is_on_route = frame.route.iter().skip(1).any(|&ahead| ahead == tile);
        if lattice.is_ruled() {
            canvas.centre((column, row), &robot.unwrap_or_else(|| dangers(square, look)));
            canvas.centre((column, row + 1), &details(square));
        } else {
            canvas.centre((column, row), &robot.unwrap_or_else(|| vec![briefly(square, look)]));
        }
        if is_on_route {
            let inside_edge = column + usize::from(lattice.is_ruled()) - lattice.pitch.columns / 2;
            canvas.put((inside_edge, row), "*", Ink::Accent);
        }
    }
    let beside = Lattice { left: lattice.right() + GAP, pitch: TRUTH, ..lattice };
    if let Some(world) = cave.world.as_ref().filter(|_| beside.right() <= look.columns) {
        draw_truth(&mut canvas, beside, world, frame, cave, look);
    }
    let dot = look.dot();
    (canvas, format!("P pit, W wumpus, G gold: chance in %   {dot} explored   * route"))
}

fn robot_on(tile: Tile, frame: &Frame, cave: &Cave, look: Look) -> Option<Words> {
    let robot = frame.robots.iter().find(|robot| tile_of(robot.place) == tile)?;
    let (symbol, colour) = match look.arrow(Heading::nearest(robot.place.yaw)) {
        _ if cave.sensed.is_some_and(|signals| signals.dead) => ('X', AnsiColor::Red),
        arrow if cave.has_gold => (arrow, AnsiColor::Yellow),
        arrow => (arrow, AnsiColor::Cyan),
    };
    let text = if look.is_rich { format!(" {symbol} ") } else { format!("[{symbol}]") };
    Some(vec![(text, Ink::Block(colour))])
}

fn ink(square: &Square) -> Ink {
    match square.mark {
        Mark::Safe => Ink::Good,
        Mark::Risky => Ink::Caution,
        Mark::Deadly => Ink::Danger,
        Mark::Explored => Ink::Plain,
        Mark::Unknown | Mark::Distant => Ink::Faint,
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

fn dangers(square: &Square, look: Look) -> Words {
    let words = match square.mark {
        Mark::Unknown => vec![Some("?".into())],
        Mark::Explored => vec![Some(look.dot().into())],
        Mark::Safe => vec![Some("safe".into())],
        _ if square.pit == 0.0 => vec![chance("WUMPUS", square.wumpus)],
        _ => vec![chance("PIT", square.pit), chance("WUM", square.wumpus)],
    };
    words.into_iter().flatten().map(|word| (word, ink(square))).collect()
}

/// What was sensed on a tile, or the chance of the gold.
fn details(square: &Square) -> Words {
    let ink = if square.gold >= 0.25 { Ink::Gold } else { Ink::Faint };
    if let Some(gold) = chance("GOLD", square.gold) {
        return vec![(gold, ink)];
    }
    let names = signal_names(square.signals);
    let letters = [usize::MAX, usize::MAX, 3, 2][names.len().min(3)];
    names.iter().map(|name| (name.chars().take(letters).collect(), Ink::Accent)).collect()
}

/// The one thing that matters most about a tile, in three columns.
fn briefly(square: &Square, look: Look) -> (String, Ink) {
    let word = match square.mark {
        Mark::Unknown => Some("?".into()),
        Mark::Explored => Some(look.dot().into()),
        Mark::Safe => Some("ok".into()),
        _ if square.pit >= square.wumpus => chance("PIT", square.pit),
        _ => chance("WUM", square.wumpus),
    };
    (word.unwrap_or_default(), ink(square))
}

fn draw_truth(
    canvas: &mut Canvas,
    lattice: Lattice,
    world: &World,
    frame: &Frame,
    cave: &Cave,
    look: Look,
) {
    lattice.draw(canvas, look);
    for tile in frame.size.tiles() {
        let robot = frame.robots.iter().find(|robot| tile_of(robot.place) == tile);
        let arrow = robot.map(|robot| look.arrow(Heading::nearest(robot.place.yaw)));
        let things = [
            world.has_pit(tile).then_some(('P', Ink::Danger)),
            (world.wumpus() == tile && cave.wumpus_alive).then_some(('W', Ink::Danger)),
            (world.wumpus() == tile && !cave.wumpus_alive).then_some(('w', Ink::Faint)),
            (world.gold() == tile && !cave.has_gold).then_some(('G', Ink::Gold)),
            arrow.map(|arrow| (arrow, Ink::Accent)),
        ];
        let (column, row) = lattice.on(tile);
        canvas.put((column, row), look.dot(), Ink::Faint);
        for (column, (symbol, ink)) in
            (column..).zip(things.into_iter().flatten().take(lattice.pitch.columns))
        {
            canvas.put((column, row), &symbol.to_string(), ink);
        }
    }
    canvas.put((lattice.left + 1, lattice.height()), "true world", Ink::Faint);
}
