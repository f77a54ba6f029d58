//! What the tiles, the pits, the wumpus and the gold look like. The referee gives them their effect.

use super::shape::Solid::{Ball, Block, Disc};
use super::shape::{Rgb, Visual, static_model};
use crate::games::grid::{Size, Tile};
use crate::games::hotspot::RED_HOME;
use crate::games::puzzle::Puzzle;
use crate::games::wumpus::HOME;

/// The names of the models that can leave the scene.
pub(crate) const WUMPUS: &str = "wumpus";
pub(crate) const GOLD: &str = "gold";

const FUR: Rgb = Rgb(0.42, 0.12, 0.55);
const BULLION: Rgb = Rgb(1.0, 0.7, 0.03);

const PIT_SHAPES: [Visual; 2] = [
    Visual(Disc { radius: 0.41, height: 0.004 }, [0.0, 0.0, 0.002], Rgb(0.3, 0.2, 0.12)),
    Visual(Disc { radius: 0.35, height: 0.004 }, [0.0, 0.0, 0.004], Rgb::BLACK),
];
const WUMPUS_SHAPES: [Visual; 8] = [
    Visual(Ball(0.28), [0.0, 0.0, 0.26], FUR),
    Visual(Ball(0.07), [-0.18, 0.0, 0.5], FUR),
    Visual(Ball(0.07), [0.18, 0.0, 0.5], FUR),
    Visual(Ball(0.07), [-0.1, -0.19, 0.4], Rgb::WHITE),
    Visual(Ball(0.07), [0.1, -0.19, 0.4], Rgb::WHITE),
    Visual(Ball(0.032), [-0.1, -0.238, 0.425], Rgb::BLACK),
    Visual(Ball(0.032), [0.1, -0.238, 0.425], Rgb::BLACK),
    Visual(Block([0.2, 0.06, 0.04]), [0.0, -0.255, 0.28], Rgb::BLACK),
];
const GOLD_SHAPES: [Visual; 3] = [
    Visual(Block([0.14, 0.34, 0.09]), [-0.09, 0.0, 0.045], BULLION),
    Visual(Block([0.14, 0.34, 0.09]), [0.09, 0.0, 0.045], BULLION),
    Visual(Block([0.36, 0.14, 0.09]), [0.0, 0.0, 0.135], BULLION),
];

pub(super) fn size_of(puzzle: &Puzzle) -> Size {
    match puzzle {
        Puzzle::Wumpus(world) => world.size(),
        Puzzle::HotSpot(_) => Size::STANDARD,
    }
}

/// Every model but the robots.
pub(super) fn models(puzzle: &Puzzle, tile_size: f64) -> String {
    let model = |name: &str, tile: Tile, shapes: &[Visual]| {
        static_model(name, [tile.x.into(), tile.y.into()], shapes, tile_size)
    };
    let tiles = |goal| model("tiles", Tile::new(0, 0), &tile_shapes(size_of(puzzle), goal));
    let Puzzle::Wumpus(world) = puzzle else { return tiles(RED_HOME) };
    let pits = world.pits().map(|pit| model(&format!("pit_{}_{}", pit.x, pit.y), pit, &PIT_SHAPES));
    let wumpus = model(WUMPUS, world.wumpus(), &WUMPUS_SHAPES);
    let gold = model(GOLD, world.gold(), &GOLD_SHAPES);
    [tiles(HOME), wumpus, gold].into_iter().chain(pits).collect()
}

fn tile_shapes(size: Size, goal: Tile) -> Vec<Visual> {
    let shape = |tile: Tile| {
        let colour = match (tile.x + tile.y) % 2 {
            _ if tile == goal => Rgb(0.95, 0.55, 0.3),
            0 => Rgb(0.78, 0.76, 0.7),
            _ => Rgb(0.62, 0.61, 0.57),
        };
        Visual(Block([0.97, 0.97, 0.02]), [tile.x.into(), tile.y.into(), -0.01], colour)
    };
    size.tiles().map(shape).collect()
}
