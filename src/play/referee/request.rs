//! A request for a new game: the puzzle, the policy, and how to set the robots up.

use crate::games::puzzle::Puzzle;

/// A game to set up and play.
#[derive(Clone, Debug)]
pub(crate) struct Deal {
    pub episode: u32,
    pub puzzle: Puzzle,
    /// Empty for the agent's own.
    pub policy: String,
    /// Whether robots that are off their tiles are driven there. Otherwise the game waits.
    pub may_drive: bool,
    /// The robots are only set up, for a game that a person then deals under this episode.
    pub is_handed_over: bool,
}

impl Deal {
    pub(crate) fn new(episode: u32, puzzle: Puzzle) -> Self {
        Self { episode, puzzle, policy: String::new(), may_drive: false, is_handed_over: false }
    }
}
