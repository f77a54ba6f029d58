//! How a game tells its episode what to do.

use super::search::{Search, Solution};
use crate::games::grid::Tile;
use crate::protocol::{Belief, Command, State};

pub(super) enum NextStep {
    Ask(Search),
    Command(Command, Option<Box<Belief>>),
    /// Drive this Hot Spot solution as if the agent had found it.
    Follow(Solution),
    End(State, String),
}

impl NextStep {
    pub(super) fn died(tile: Tile) -> Self {
        Self::End(State::Died, format!("the robot died on {tile}"))
    }

    pub(super) fn won(actions: u32) -> Self {
        Self::End(State::Won, format!("home with the gold after {actions} actions"))
    }
}
