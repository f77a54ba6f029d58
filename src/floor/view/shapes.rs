//! A frame as plain shapes on a floor, for a 3D viewer. Lengths are in tiles.

use womper_core::games::grid::{PoseInTiles, Tile};
use womper_core::games::hotspot::{Colour, RED_HOME};

use super::frame::{Cave, Frame, GameView, Mark, Piece, Square, percent, signal_names};

type Rgb = [f32; 3];

const FLOOR: Rgb = [0.62, 0.64, 0.68];
const EXPLORED: Rgb = [0.72, 0.82, 0.93];
const SAFE: Rgb = [1.0, 1.0, 1.0];
/// From the least risk to the most: it darkens, so it reads without colour vision.
const RISK: [Rgb; 2] = [[0.98, 0.86, 0.8], [0.45, 0.0, 0.05]];
const GOAL: Rgb = [0.99, 0.85, 0.75];
const ROUTE: Rgb = [0.04, 0.36, 0.68];
const NOTICE: Rgb = [1.0, 0.75, 0.1];
const BLACK: Rgb = [0.05, 0.05, 0.05];

pub struct Shape {
    /// Shapes of one layer can be hidden together.
    pub layer: &'static str,
    pub form: Form,
    pub place: PoseInTiles,
    /// Of its centre above the floor.
    pub height: f64,
    /// Ahead, across and up. Text has the width of a space and a letter's height, and a line
    /// has only the first, its width.
    pub extent: [f64; 3],
    pub colour: Rgb,
}

pub enum Form {
    Slab,
    Disc,
    Arrow,
    Text(String),
    Line(Vec<Tile>),
}

/// `notice` says why the game does not move on.
pub fn shapes(frame: &Frame, notice: Option<&str>) -> Vec<Shape> {
    let mut shapes = match &frame.scene {
        GameView::Cave(cave) => cave_floor(frame, cave),
        GameView::Fleet(_) => {
            let colour = |tile| if tile == RED_HOME { GOAL } else { FLOOR };
            let mut floor: Vec<_> = frame.size.tiles().map(|t| slab(t, colour(t))).collect();
            floor.push(text("tiles", "goal".into(), on(RED_HOME, 0.0), 0.03, BLACK));
            floor
        }
    };
    let has_gold = matches!(&frame.scene, GameView::Cave(cave) if cave.has_gold);
    shapes.extend(frame.robots.iter().flat_map(|piece| robot(piece, has_gold)));
    if frame.route.len() > 1 {
        let (form, place) = (Form::Line(frame.route.clone()), PoseInTiles::default());
        let extent = [0.04, 0.0, 0.0];
        shapes.push(Shape { layer: "route", form, place, height: 0.01, extent, colour: ROUTE });
    }
    let below = PoseInTiles { x: (f64::from(frame.size.width) - 1.0) / 2.0, y: -0.8, yaw: 0.0 };
    shapes.push(text("caption", frame.headline(), below, 0.03, SAFE));
    let lower = PoseInTiles { y: below.y - 0.3, ..below };
    shapes.extend(notice.map(|words| text("notice", words.into(), lower, 0.03, NOTICE)));
    shapes
}

pub fn on(tile: Tile, yaw: f64) -> PoseInTiles {
    PoseInTiles { x: tile.x.into(), y: tile.y.into(), yaw }
}

fn cave_floor(frame: &Frame, cave: &Cave) -> Vec<Shape> {
    let mut shapes = Vec::new();
    for (tile, square) in frame.size.tiles().zip(&cave.squares) {
        let [least, most] = RISK;
        let colour = match square.mark {
            Mark::Unknown => FLOOR,
            Mark::Explored => EXPLORED,
            Mark::Safe => SAFE,
            _ => std::array::from_fn(|i| least[i] + (most[i] - least[i]) * square.risk as f32),
        };
        shapes.push(slab(tile, colour));
        let words = words(square);
        if !words.is_empty() {
            let ink = if square.risk > 0.55 { SAFE } else { BLACK };
            shapes.push(text("belief", words.join("\n"), on(tile, 0.0), 0.2, ink));
        }
    }
    shapes
}

fn words(square: &Square) -> Vec<String> {
    let mut words = Vec::from_iter((square.mark == Mark::Safe).then(|| "safe".to_owned()));
    for (name, chance) in [("pit", square.pit), ("wumpus", square.wumpus), ("gold", square.gold)] {
        words.extend((chance > 0.0).then(|| format!("{name}:{}%", percent(chance))));
    }
    words.extend(signal_names(square.signals).into_iter().map(String::from));
    words
}

fn slab(tile: Tile, colour: Rgb) -> Shape {
    let (place, extent) = (on(tile, 0.0), [0.96, 0.96, 0.02]);
    Shape { layer: "tiles", form: Form::Slab, place, height: -0.015, extent, colour }
}

fn text(layer: &'static str, text: String, place: PoseInTiles, height: f64, colour: Rgb) -> Shape {
    // With no width for a space, RViz takes that of a letter one metre high.
    Shape { layer, form: Form::Text(text), place, height, extent: [0.05, 0.0, 0.15], colour }
}

fn robot(piece: &Piece, has_gold: bool) -> Vec<Shape> {
    let (colour, ink) = match piece.colour {
        Some(Colour::Red) => ([0.77, 0.26, 0.04], SAFE),
        Some(Colour::Green) => ([0.55, 0.87, 0.72], BLACK),
        Some(Colour::Blue) => ([0.07, 0.25, 0.56], SAFE),
        None if has_gold => ([0.96, 0.77, 0.09], BLACK),
        None => ([0.34, 0.71, 0.91], BLACK),
    };
    let (layer, place) = ("robots", piece.place);
    let part = |form, extent| Shape { layer, form, place, height: 0.06, extent, colour };
    let mut parts = vec![part(Form::Disc, [0.4, 0.4, 0.12]), part(Form::Arrow, [0.4, 0.1, 0.1])];
    parts.extend(piece.colour.map(|_| text(layer, piece.label(), place, 0.25, ink)));
    parts
}
