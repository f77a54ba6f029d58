//! Where to walk while no risk is needed.

use crate::games::grid::{Routes, Tile, TileSet};
use crate::games::wumpus::belief::Knowledge;
use crate::games::wumpus::policy::Goal;
use crate::games::wumpus::setup::{HOME, Variant};

/// What opening up the board is worth, in tiles' worth of the chance of gold.
const CURIOSITY: f64 = 6.0;
/// What glitter from the gold is worth, against standing on it.
const GLITTER_WORTH: f64 = 0.7;

/// The safe tile that promises the most for each action of the walk, if there is one.
pub(super) fn next_tile(knowledge: &Knowledge, safe: TileSet, routes: &Routes) -> Option<Goal> {
    let (size, area) = (knowledge.setup.size(), knowledge.expected_area());
    let promise = |tile: Tile| {
        let glitter: f64 = match knowledge.setup.variant() {
            Variant::Wumpus => size.neighbours(tile).map(|next| knowledge.gold(next)).sum(),
            Variant::Classic => 0.0,
        };
        knowledge.gold(tile) + GLITTER_WORTH * glitter + CURIOSITY * knowledge.on_board(tile) / area
    };
    let entries = (safe - knowledge.explored).iter().filter_map(|tile| {
        let (walk, arrival) = routes.arrival(tile)?;
        Some((promise(tile) / f64::from(walk + 1), Goal::Enter(arrival)))
    });
    // Once the wumpus is found, a shot is all that stands between the robot and one more tile.
    let lair = knowledge.facts.wumpus.only().filter(|_| knowledge.shot.is_none());
    let kill = lair.filter(|&tile| knowledge.pit(tile) == 0.0).and_then(|tile| {
        let (walk, arrival) = routes.arrival(tile)?;
        Some((promise(tile) / f64::from(walk + 2), Goal::shoot_into(arrival)))
    });
    let entry = entries.max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(kill.filter(|kill| kill.0 > entry.0).unwrap_or(entry).1)
}

/// The shortest safe way home, which may cross tiles that are not explored yet.
pub(super) fn homeward(knowledge: &Knowledge) -> Goal {
    let routes = Routes::new(knowledge.setup.size(), knowledge.pose, knowledge.passable());
    let path = routes.arrival(HOME).map(|(_, end)| routes.path(end)).unwrap_or_default();
    let shortcut = path.into_iter().find(|pose| !knowledge.explored.contains(pose.tile));
    shortcut.map_or(Goal::Leave, Goal::Enter)
}
