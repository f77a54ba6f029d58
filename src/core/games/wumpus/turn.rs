//! What passes between the robot and the game in one turn, and what it is worth.

use crate::games::grid::{Size, TilePose};

pub(super) const WIN_REWARD: i32 = 1000;
pub const DEATH_PENALTY: i32 = 1000;
/// On top of the one point that every action costs.
pub(super) const SHOT_PENALTY: i32 = 10;

/// What the robot senses on the start tile and after every action.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Signals {
    pub breeze: bool,
    pub stench: bool,
    pub glitter: bool,
    pub gold: bool,
    pub scream: bool,
    pub dead: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Act {
    Forward,
    Left,
    Right,
    Shoot,
    Grab,
    Finish,
    /// Stays put, for one more reading of the signals.
    Sense,
}

impl Act {
    /// Where the robot is afterwards. A wall stops it.
    pub fn apply(self, size: Size, pose: TilePose) -> TilePose {
        let TilePose { tile, heading } = pose;
        match self {
            Self::Forward => TilePose { tile: size.step(tile, heading).unwrap_or(tile), heading },
            Self::Left => TilePose { tile, heading: heading.left() },
            Self::Right => TilePose { tile, heading: heading.right() },
            Self::Shoot | Self::Grab | Self::Finish | Self::Sense => pose,
        }
    }

    /// The move or turn between two successive poses of a route.
    pub(super) fn between(from: TilePose, to: TilePose) -> Self {
        match to.heading {
            heading if heading == from.heading => Self::Forward,
            heading if heading == from.heading.left() => Self::Left,
            _ => Self::Right,
        }
    }
}
