//! Percepts as constraints on the hidden world.

use std::fmt;

use crate::games::grid::{Size, Tile, TilePose, TileSet};
use crate::games::wumpus::setup::{HOME, Setup};

/// All that the clues so far demand of a world. The wumpus and the gold are where they began.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::games::wumpus) struct Facts {
    /// No pit lies outside these tiles.
    pub possible_pits: TileSet,
    /// Each of these has a pit next to it.
    pub breezy: TileSet,
    pub wumpus: TileSet,
    pub gold: TileSet,
}

impl Facts {
    pub(super) fn new(setup: Setup) -> Self {
        let anywhere = TileSet::all(setup.size()) - HOME;
        Self { possible_pits: anywhere, breezy: TileSet::EMPTY, wumpus: anywhere, gold: anywhere }
    }

    /// What the facts demand of a board of this size.
    pub fn within(self, size: Size) -> Self {
        let board = TileSet::all(size);
        let (possible_pits, wumpus, gold) =
            (self.possible_pits & board, self.wumpus & board, self.gold & board);
        Self { possible_pits, wumpus, gold, ..self }
    }

    pub(super) fn with<'a>(
        mut self,
        setup: Setup,
        clues: impl IntoIterator<Item = &'a Clue>,
    ) -> Self {
        let narrow = |set: &mut TileSet, inside: bool, tiles: TileSet| {
            *set = if inside { *set & tiles } else { *set - tiles };
        };
        for &Clue { pose, finding, .. } in clues {
            let (here, around) = (pose.tile, setup.around(pose.tile));
            match finding {
                Finding::Survived { wumpus_alive } => {
                    self.possible_pits -= here;
                    if wumpus_alive {
                        self.wumpus -= here;
                    }
                }
                Finding::Breeze(true) => self.breezy |= here,
                Finding::Breeze(false) => self.possible_pits -= around,
                Finding::Stench(sensed) => narrow(&mut self.wumpus, sensed, around | here),
                Finding::Glitter(sensed) => narrow(&mut self.gold, sensed, around),
                Finding::Gold(sensed) => narrow(&mut self.gold, sensed, here.into()),
                Finding::Hit(hit) => narrow(&mut self.wumpus, hit, setup.line_of_fire(pose)),
            }
        }
        self
    }
}

/// One thing that was learned at one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Clue {
    pub step: u32,
    pub pose: TilePose,
    pub finding: Finding,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Finding {
    Survived {
        wumpus_alive: bool,
    },
    Breeze(bool),
    Stench(bool),
    /// Gold on a neighbour.
    Glitter(bool),
    /// Gold on this tile.
    Gold(bool),
    Hit(bool),
}

impl Clue {
    pub(super) fn tile(&self) -> Tile {
        self.pose.tile
    }

    /// Whether the two report one signal differently on one tile.
    pub(super) fn denies(&self, other: &Self) -> bool {
        use Finding::{Breeze, Glitter, Gold, Stench};
        self.tile() == other.tile()
            && match (self.finding, other.finding) {
                (Breeze(a), Breeze(b)) | (Stench(a), Stench(b)) => a != b,
                (Glitter(a), Glitter(b)) | (Gold(a), Gold(b)) => a != b,
                _ => false,
            }
    }
}

impl fmt::Display for Clue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { step, pose: TilePose { tile, heading }, finding } = *self;
        let (signal, sensed) = match finding {
            Finding::Survived { .. } => return write!(f, "being alive at {tile} in step {step}"),
            Finding::Hit(hit) => {
                let result = if hit { "a kill" } else { "a miss" };
                return write!(f, "{result} shooting {heading} from {tile} in step {step}");
            }
            Finding::Breeze(sensed) => ("breeze", sensed),
            Finding::Stench(sensed) => ("stench", sensed),
            Finding::Glitter(sensed) => ("glitter", sensed),
            Finding::Gold(sensed) => ("gold", sensed),
        };
        write!(f, "{}{signal} at {tile} in step {step}", if sensed { "" } else { "no " })
    }
}
