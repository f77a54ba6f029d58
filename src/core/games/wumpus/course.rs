//! Where the simulators of two university courses differ from the `classic` game.

use super::arena::Arena;

/// An endless game is charged for this many actions.
pub const CHARGED_ACTIONS: u32 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Course {
    Irvine,
    WashingtonState,
}

impl Course {
    /// Whether the course's simulator asks for no further action.
    pub(crate) fn is_at_limit(self, arena: &Arena) -> bool {
        match self {
            Self::Irvine => arena.score() < -1000,
            Self::WashingtonState => arena.actions() >= CHARGED_ACTIONS,
        }
    }

    pub(crate) fn score(self, arena: &Arena) -> i32 {
        // At Washington State the shot's ten points include its action.
        arena.score() + i32::from(self == Self::WashingtonState && !arena.has_arrow())
    }
}
