//! What a referee holds.

use crate::games::grid::{Size, TilePose};
use crate::games::hotspot::Layout;
use crate::games::wumpus::World;

/// The name of the one robot in a Wumpus game.
pub const WUMPUS_ROBOT: &str = "robot";

/// A game of either kind, with all that is hidden in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Puzzle {
    Wumpus(World),
    HotSpot(Layout),
}

impl Puzzle {
    pub fn size(&self) -> Size {
        match self {
            Self::Wumpus(world) => world.size(),
            Self::HotSpot(_) => Size::STANDARD,
        }
    }

    /// As in a board or world file, top first.
    pub fn rows(&self) -> Vec<String> {
        match self {
            Self::Wumpus(world) => world.rows(),
            Self::HotSpot(layout) => layout.rows(),
        }
    }

    /// Each robot's name in the game, and where it starts.
    pub fn starts(&self) -> Vec<(String, TilePose)> {
        match self {
            Self::Wumpus(world) => vec![(WUMPUS_ROBOT.into(), world.variant().start())],
            Self::HotSpot(layout) => {
                layout.robots().iter().map(|robot| (robot.name.clone(), robot.start())).collect()
            }
        }
    }
}
