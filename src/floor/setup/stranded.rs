//! Whether a game can be played around robots that have stopped for good on its tiles.

use womper_core::games::cancel::Cancel;
use womper_core::games::grid::{Spot, Tile};
use womper_core::games::hotspot;
use womper_core::games::puzzle::Puzzle;

/// Whether no robot in this game will need to stand on any of `spots`. Robots that only drive past
/// keep to the lanes between the tiles, and so are clear of a robot on a centre.
pub fn game_avoids(puzzle: &Puzzle, spots: &[Spot]) -> bool {
    let tiles: Vec<Tile> =
        spots.iter().filter_map(|spot| spot.facing(0.0).tile(puzzle.size())).collect();
    match puzzle {
        _ if tiles.is_empty() => true,
        // A robot that gambles on such a pit is held there by its own driver.
        Puzzle::Wumpus(world) => tiles.iter().all(|&tile| world.has_pit(tile)),
        Puzzle::HotSpot(layout) => {
            let hops = || hotspot::solve(*layout, &Cancel::default()).into_iter().flatten();
            layout.robots().iter().all(|robot| !tiles.contains(&robot.tile))
                && hops().flatten().all(|hop| !tiles.contains(&hop.to))
        }
    }
}
