//! A request for a new game: the puzzle, the policy, and how to set the robots up.

use crate::games::puzzle::Puzzle;

/// A game to set up and play.
#[derive(Clone, Debug)]
pub(crate) struct GameRequest {
    pub episode: u32,
    pub puzzle: Puzzle,
    /// Empty for the agent's default policy.
    pub policy: String,
    /// Whether robots that are off their tiles are driven there. Otherwise the game waits.
    pub may_drive: bool,
    /// Only set the robots up. A person then gives the percepts, under this episode number.
    pub is_setup_only: bool,
}

impl GameRequest {
    #[cfg_attr(not(feature = "ros"), allow(dead_code))]
    pub(crate) fn new(episode: u32, puzzle: Puzzle) -> Self {
        Self { episode, puzzle, policy: String::new(), may_drive: false, is_setup_only: false }
    }
}
