//! The original robot's method. Recorded games depend on every tie-break here: do not change one.

use std::cmp::Reverse;

use super::Goal;
use crate::games::grid::{Heading, Routes, Tile, TilePose, TileSet};
use crate::games::wumpus::belief::Knowledge;

const PREFERENCE: [Heading; 4] = [Heading::North, Heading::East, Heading::South, Heading::West];

/// Uses only what each signal says of its neighbours, never the odds or the number of pits.
pub(super) fn choose(knowledge: &Knowledge, routes: &Routes) -> Goal {
    if knowledge.has_gold() {
        return Goal::Leave;
    }
    let (size, facts) = (knowledge.setup.size(), &knowledge.facts);
    let shot = facts.wumpus.only().filter(|_| knowledge.shot.is_none());
    if let Some((_, arrival)) = shot.and_then(|wumpus| routes.arrival(wumpus)) {
        return Goal::shoot_into(arrival);
    }
    let marked = if knowledge.wumpus_alive() {
        facts.possible_pits | facts.wumpus
    } else {
        facts.possible_pits - facts.wumpus
    };
    let safe = TileSet::all(size) - marked - knowledge.explored;
    let step = |heading| Some(TilePose { tile: size.step(knowledge.pose.tile, heading)?, heading });
    let neighbour = PREFERENCE.into_iter().filter_map(step).find(|pose| safe.contains(pose.tile));
    let nearest = || {
        let arrivals = safe.iter().filter_map(|tile| routes.arrival(tile));
        let north_then_east = |tile: Tile| Reverse((tile.y, tile.x));
        arrivals.min_by_key(|&(cost, pose)| (cost, north_then_east(pose.tile))).map(|way| way.1)
    };
    neighbour.or_else(nearest).map_or(Goal::Leave, Goal::Enter)
}
