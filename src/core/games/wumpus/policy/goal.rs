//! What a policy chooses.

use crate::games::grid::{Routes, Tile, TilePose};
use crate::games::wumpus::setup::HOME;

/// What to do at the end of a shortest walk over explored tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::games::wumpus) enum Goal {
    /// Step onto an unexplored tile, arriving in this pose.
    Enter(TilePose),
    Shoot(TilePose),
    /// Finish on the start tile.
    Leave,
}

impl Goal {
    /// Shoots from the pose that is one step short of `arrival`.
    pub(super) fn shoot_into(TilePose { tile, heading }: TilePose) -> Self {
        let (dx, dy) = heading.opposite().delta();
        let tile = Tile::new(tile.x.saturating_add_signed(dx), tile.y.saturating_add_signed(dy));
        Self::Shoot(TilePose { tile, heading })
    }

    /// Where the walk to it ends.
    pub fn end(self, routes: &Routes) -> TilePose {
        let home = || routes.arrival(HOME).expect("the explored tiles lead home").1;
        self.pose().unwrap_or_else(home)
    }

    /// The pose from which the game goes on.
    pub(super) fn pose(self) -> Option<TilePose> {
        match self {
            Self::Enter(pose) | Self::Shoot(pose) => Some(pose),
            Self::Leave => None,
        }
    }
}
