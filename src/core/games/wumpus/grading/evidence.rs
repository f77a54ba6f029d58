//! The signals that bear on a mistake, in words.

use itertools::Itertools;

use crate::games::grid::{Tile, TileSet};
use crate::games::text::listed;
use crate::games::wumpus::belief::Knowledge;
use crate::games::wumpus::setup::Variant;

/// `chosen` is the tile that the agent stepped onto, and `best` the one that it should have gone
/// to. `glittering` are the tiles on which it sensed glitter.
pub(super) fn evidence(
    knowledge: &Knowledge,
    glittering: TileSet,
    chosen: Option<Tile>,
    best: Option<Tile>,
    is_about_a_shot: bool,
) -> String {
    let (size, explored) = (knowledge.setup.size(), knowledge.explored);
    let tiles: TileSet = chosen.into_iter().chain(best).collect::<TileSet>() - explored;
    let beside = tiles.neighbours(size) & explored;
    // A signal points at one tile because the signal is missing beside its other suspects.
    let tell = |signal: &str, sensed_on: TileSet, witnesses: TileSet| {
        let present = witnesses & sensed_on;
        let suspects = present.neighbours(size) - explored;
        let absent = (witnesses | suspects.neighbours(size) & explored) - sensed_on;
        let at = |tiles: TileSet| listed(tiles.iter(), "and");
        match (present.is_empty(), absent.is_empty()) {
            (true, true) => None,
            (true, false) => Some(format!("no {signal} at {}", at(absent))),
            (false, true) => Some(format!("{signal} at {}", at(present))),
            (false, false) => {
                Some(format!("{signal} at {}, but none at {}", at(present), at(absent)))
            }
        }
    };
    let smelled = if is_about_a_shot { beside | knowledge.smelly } else { beside };
    let glitter = match knowledge.setup.variant() {
        _ if knowledge.has_gold() => None,
        Variant::Classic => glittering.iter().next().map(|tile| format!("glitter at {tile}")),
        Variant::Wumpus => tell("glitter", glittering, glittering),
    };
    let stench = tell("stench", knowledge.smelly, smelled).filter(|_| knowledge.wumpus_alive());
    [tell("breeze", knowledge.facts.breezy, beside), stench, glitter]
        .into_iter()
        .flatten()
        .join("; ")
}
