//! What a referee holds.

use crate::games::hotspot::Layout;
use crate::games::wumpus::World;

/// A game of either kind, with all that is hidden in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Puzzle {
    Wumpus(World),
    HotSpot(Layout),
}
