//! A game as it went.

use super::arena::{Arena, Outcome};
use super::turn::{Act, Signals};

/// What the agent sensed and did. It holds nothing of the hidden world.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct History {
    /// `percepts[n]` came before `acts[n]`.
    pub percepts: Vec<Signals>,
    pub acts: Vec<Act>,
    /// The agent forfeited after the last percept.
    pub forfeited: bool,
    /// It forfeited by using up its steps, for which there is no further penalty.
    pub is_endless: bool,
}

impl History {
    pub fn is_played_out(&self) -> bool {
        self.acts.last() == Some(&Act::Finish) || self.percepts.last().is_some_and(|it| it.dead)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameResult {
    /// `None` for a forfeit.
    pub outcome: Option<Outcome>,
    pub actions: u32,
    pub score: i32,
}

impl GameResult {
    pub fn of(arena: &Arena) -> Self {
        Self { outcome: arena.outcome(), actions: arena.actions(), score: arena.score() }
    }
}
