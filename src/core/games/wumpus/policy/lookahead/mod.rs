//! Play on boards that are too large to solve: take every safe tile first, then weigh each shot
//! and gamble by playing on in worlds drawn from the exact belief.

mod explore;
mod rollout;
mod venture;

use super::Goal;
use crate::games::grid::Routes;
use crate::games::wumpus::belief::Knowledge;
use crate::games::wumpus::settings::Settings;

/// `routes` start at the robot and run over the explored tiles.
pub(super) fn choose(knowledge: &Knowledge, settings: Settings, routes: &Routes) -> Goal {
    let safe = knowledge.tiles_where(|tile| knowledge.risk(tile) == 0.0);
    let onward = if knowledge.has_gold() || !venture::gold_may_be_in_reach(knowledge) {
        None
    } else {
        explore::next_tile(knowledge, safe, routes)
            .or_else(|| venture::best(knowledge, settings, routes))
    };
    onward.unwrap_or_else(|| explore::homeward(knowledge))
}
