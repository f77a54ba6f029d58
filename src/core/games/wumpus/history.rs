//! A game as it went.

use super::arena::{Arena, Outcome};
use super::turn::{Act, DEATH_PENALTY, Signals};

/// What the agent sensed and did. It holds nothing of the hidden world.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct History {
    /// `percepts[n]` came before `acts[n]`.
    pub percepts: Vec<Signals>,
    pub acts: Vec<Act>,
    /// The agent forfeited after the last percept.
    pub forfeited: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameResult {
    /// `None` for a forfeit.
    pub outcome: Option<Outcome>,
    pub actions: u32,
    pub score: i32,
}

impl GameResult {
    /// A game that has no outcome was forfeited. That costs as much as a death, or an agent would
    /// gain by crashing in place of walking home.
    pub fn new(outcome: Option<Outcome>, actions: u32, score_so_far: i32) -> Self {
        let penalty = if outcome.is_none() { DEATH_PENALTY } else { 0 };
        Self { outcome, actions, score: score_so_far - penalty }
    }

    pub fn of(arena: &Arena) -> Self {
        Self::new(arena.outcome(), arena.actions(), arena.score())
    }
}
