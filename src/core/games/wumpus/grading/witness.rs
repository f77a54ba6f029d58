//! What can be known in somebody else's game.

use crate::games::grid::{Size, Tile, TilePose, TileSet};
use crate::games::wumpus::belief::{Contradiction, Knowledge, Odds};
use crate::games::wumpus::setup::Setup;
use crate::games::wumpus::turn::{Act, Signals};

/// Follows a game in which any action may come, also one that achieves nothing. Call
/// [`observe`](Self::observe) and [`act`](Self::act) in turn.
#[derive(Clone, Debug)]
pub struct Witness {
    pub(super) knowledge: Knowledge,
    pub(super) glittering: TileSet,
    /// The true size, which only tells when a move bumps.
    size: Size,
}

impl Witness {
    pub fn new(setup: Setup) -> Self {
        Self { knowledge: Knowledge::new(setup), glittering: TileSet::EMPTY, size: setup.size() }
    }

    pub fn observe(&mut self, signals: Signals) -> Result<(), Contradiction> {
        if self.knowledge.has_gold() && self.knowledge.setup.conditions().silent_with_gold() {
            self.knowledge.observe_nothing();
            return Ok(());
        }
        if signals.glitter {
            self.glittering.insert(self.pose().tile);
        }
        self.knowledge.observe(signals)
    }

    pub fn act(&mut self, act: Act) {
        let is_futile = match act {
            Act::Shoot => self.knowledge.shot.is_some(),
            Act::Grab => !self.knowledge.is_on_gold(),
            _ => false,
        };
        self.knowledge.act(if is_futile { Act::Sense } else { act });
        if !self.size.contains(self.pose().tile) {
            // The move is taken back in any case, and the next percept shows any contradiction.
            let _ = self.knowledge.bump();
        }
    }

    pub fn pose(&self) -> TilePose {
        self.knowledge.pose
    }

    pub fn has_gold(&self) -> bool {
        self.knowledge.has_gold()
    }

    /// Whether the robot's tile may kill it, by the percepts so far.
    pub fn is_in_danger(&self) -> bool {
        self.knowledge.risk(self.pose().tile) > 0.0
    }

    pub fn belief(&self) -> Odds {
        self.knowledge.odds_on(self.size)
    }
}

/// Where the gold was found and not grabbed.
pub(super) fn gold_left(knowledge: &Knowledge) -> Option<Tile> {
    let found = knowledge.facts.gold.only().filter(|&tile| knowledge.explored.contains(tile));
    found.filter(|_| !knowledge.has_gold())
}
