//! The visuals of the tiles, the pits, the wumpus and the gold. Their effects are the referee's.

use womper_core::games::grid::{Size, Tile};
use womper_core::games::hotspot::RED_HOME;
use womper_core::games::puzzle::Puzzle;
use womper_core::games::wumpus::HOME;

use super::overhead::TagPictures;
use super::shape::Solid::{Ball, Block, Disc};
use super::shape::{Rgb, Visual, model_of, visuals};
use crate::vision::{TagKind, cards};

/// The names of the models that can leave the scene.
pub const WUMPUS: &str = "wumpus";
pub const GOLD: &str = "gold";

const WUMPUS_COLOUR: Rgb = Rgb(0.42, 0.12, 0.55);
const GOLD_COLOUR: Rgb = Rgb(1.0, 0.7, 0.03);

const PIT_SHAPES: [Visual; 2] = [
    Visual(Disc { radius: 0.41, height: 0.004 }, [0.0, 0.0, 0.002], Rgb(0.3, 0.2, 0.12)),
    Visual(Disc { radius: 0.35, height: 0.004 }, [0.0, 0.0, 0.004], Rgb::BLACK),
];
const WUMPUS_SHAPES: [Visual; 8] = [
    Visual(Ball(0.28), [0.0, 0.0, 0.26], WUMPUS_COLOUR),
    Visual(Ball(0.07), [-0.18, 0.0, 0.5], WUMPUS_COLOUR),
    Visual(Ball(0.07), [0.18, 0.0, 0.5], WUMPUS_COLOUR),
    Visual(Ball(0.07), [-0.1, -0.19, 0.4], Rgb::WHITE),
    Visual(Ball(0.07), [0.1, -0.19, 0.4], Rgb::WHITE),
    Visual(Ball(0.032), [-0.1, -0.238, 0.425], Rgb::BLACK),
    Visual(Ball(0.032), [0.1, -0.238, 0.425], Rgb::BLACK),
    Visual(Block([0.2, 0.06, 0.04]), [0.0, -0.255, 0.28], Rgb::BLACK),
];
const GOLD_SHAPES: [Visual; 3] = [
    Visual(Block([0.14, 0.34, 0.09]), [-0.09, 0.0, 0.045], GOLD_COLOUR),
    Visual(Block([0.14, 0.34, 0.09]), [0.09, 0.0, 0.045], GOLD_COLOUR),
    Visual(Block([0.36, 0.14, 0.09]), [0.0, 0.0, 0.135], GOLD_COLOUR),
];

/// Every model but the robots. With `tags`, the props lie flat under their cards and hide no robot.
pub(super) fn models(
    puzzle: &Puzzle,
    tile_size: f64,
    tags: Option<&TagPictures>,
) -> anyhow::Result<String> {
    let model = |name: &str, tile: Tile, shapes: &[Visual], card: &str| {
        let at = [tile.x.into(), tile.y.into()];
        model_of(name, at, &(visuals(shapes, tile_size) + card), tile_size)
    };
    let tiles = |goal| model("tiles", Tile::new(0, 0), &tile_shapes(puzzle.size(), goal), "");
    let Puzzle::Wumpus(world) = puzzle else { return Ok(tiles(RED_HOME)) };
    let mut models = tiles(HOME);
    for (tag, tile) in cards(world) {
        let (name, shapes, colour): (String, &[Visual], _) = match tag.kind() {
            Some(TagKind::Wumpus) => (WUMPUS.into(), &WUMPUS_SHAPES, WUMPUS_COLOUR),
            Some(TagKind::Gold) => (GOLD.into(), &GOLD_SHAPES, GOLD_COLOUR),
            _ => (format!("pit_{}_{}", tile.x, tile.y), &PIT_SHAPES, Rgb::BLACK),
        };
        models += &match tags {
            None => model(&name, tile, shapes, ""),
            Some(tags) => {
                let mat = Visual(Disc { radius: 0.38, height: 0.004 }, [0.0, 0.0, 0.002], colour);
                model(&name, tile, &[mat], &tags.on_tile(tag, tile_size)?)
            }
        };
    }
    Ok(models)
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
