//! What the agent is told before a game, and the rules that follow from it.

use std::fmt;
use std::iter::successors;
use std::str::FromStr;

use super::conditions::{Chance, Conditions};
use super::settings::{UnknownName, parse_name};
use super::sides::{LONGEST_SIDE, SHORTEST_SIDE, Sides};
use crate::games::grid::{Heading, Size, Tile, TilePose, TileSet};
use crate::games::text::counted;

/// Where every game starts and ends.
pub const HOME: Tile = Tile::new(0, 0);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, derive_more::Display)]
#[display(rename_all = "lowercase")]
pub enum Variant {
    /// Gold glitters on its neighbours, the arrow reaches one tile, and nothing shares a tile.
    #[default]
    Wumpus,
    /// The game of Russell and Norvig's textbook.
    Classic,
}

impl Variant {
    /// The book of plans is stored in this order.
    pub const ALL: [Self; 2] = [Self::Wumpus, Self::Classic];

    pub fn start(self) -> TilePose {
        let heading = match self {
            Self::Wumpus => Heading::North,
            Self::Classic => Heading::East,
        };
        TilePose { tile: HOME, heading }
    }

    /// The chance that entering a tile kills, from its chances of a pit and of the live wumpus.
    pub fn risk(self, pit: f64, wumpus: f64) -> f64 {
        let both = if self == Self::Classic { pit * wumpus } else { 0.0 };
        // Rounding must not make a tile that holds one or the other look survivable.
        Some(pit + wumpus - both).filter(|&risk| risk < 1.0 - 1e-12).unwrap_or(1.0)
    }
}

impl FromStr for Variant {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        parse_name("game", name, &Self::ALL)
    }
}

/// A game that at least one world fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Setup {
    variant: Variant,
    size: Size,
    pits: Option<u16>,
    conditions: Conditions,
    /// If set, an agent is told these in place of `size`.
    hidden_sides: Option<Sides>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SetupError {
    #[error(
        "the board is {0}, but it must be from {SHORTEST_SIDE}x{SHORTEST_SIDE} to \
         {LONGEST_SIDE}x{LONGEST_SIDE}"
    )]
    Size(Size),
    #[error("{pits} pits do not fit: a {size} board of the {variant} game holds at most {limit}")]
    TooManyPits { variant: Variant, size: Size, pits: u16, limit: u16 },
}

impl Setup {
    pub fn new(variant: Variant, size: Size, pits: Option<u16>) -> Result<Self, SetupError> {
        let sides = SHORTEST_SIDE..=LONGEST_SIDE;
        if !sides.contains(&size.width) || !sides.contains(&size.height) {
            return Err(SetupError::Size(size));
        }
        let setup =
            Self { variant, size, pits, conditions: Conditions::default(), hidden_sides: None };
        let limit = setup.room_for_pits();
        match pits {
            Some(pits) if pits > limit => {
                Err(SetupError::TooManyPits { variant, size, pits, limit })
            }
            _ => Ok(setup),
        }
    }

    /// The same game in an arena with these conditions.
    pub fn under(self, conditions: Conditions) -> Self {
        Self { conditions, ..self }
    }

    /// The same game, in which an agent knows only that the board has such `sides`, if any are given.
    pub fn hiding_size(self, sides: Option<Sides>) -> Self {
        Self { hidden_sides: sides.map(|sides| sides.covering(self.size)), ..self }
    }

    pub fn hidden_sides(self) -> Option<Sides> {
        self.hidden_sides
    }

    /// The game as an agent knows it. A hidden size gives way to the largest that is possible.
    pub(crate) fn as_told(self) -> Self {
        self.hidden_sides.map_or(self, |sides| self.with_size(sides.largest()))
    }

    /// The caller knows that the pits fit.
    pub(super) fn with_size(self, size: Size) -> Self {
        Self { size, ..self }
    }

    pub fn conditions(self) -> Conditions {
        self.conditions
    }

    /// The chance of a pit on a free tile, when their number is not told.
    pub(super) fn pit_chance(self) -> Chance {
        self.conditions.pit_chance
    }

    /// Whether the worlds are as likely as the stated rules make them.
    pub(super) fn has_stated_prior(self) -> bool {
        self.pits.is_some() || self.pit_chance() == Chance::STATED_PITS
    }

    pub fn variant(self) -> Variant {
        self.variant
    }

    pub fn size(self) -> Size {
        self.size
    }

    /// The number of pits, if it is told.
    pub fn pits(self) -> Option<u16> {
        self.pits
    }

    pub fn start(self) -> TilePose {
        self.variant.start()
    }

    /// The same game with another number of pits, which the caller knows to fit.
    pub(super) fn with_pits(self, pits: Option<u16>) -> Self {
        Self { pits, ..self }
    }

    /// How many tiles are left for pits once the wumpus and the gold are placed.
    pub(super) fn room_for_pits(self) -> u16 {
        self.size.area() as u16 - if self.shares_tiles() { 1 } else { 3 }
    }

    /// Whether a pit, the wumpus and the gold may lie on one tile.
    pub(super) fn shares_tiles(self) -> bool {
        self.variant == Variant::Classic
    }

    /// The tiles that an arrow shot from `pose` passes through.
    pub(super) fn line_of_fire(self, pose: TilePose) -> TileSet {
        let reach = match self.variant {
            Variant::Wumpus => 1,
            Variant::Classic => usize::MAX,
        };
        let line = successors(Some(pose.tile), |&tile| self.size.step(tile, pose.heading));
        line.skip(1).take(reach).collect()
    }

    pub(super) fn around(self, tile: Tile) -> TileSet {
        TileSet::around(tile, self.size)
    }
}

impl fmt::Display for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pits = self.pits.map_or("pits not told".to_owned(), |pits| counted(pits.into(), "pit"));
        write!(f, "{} {}, {pits}", self.variant, self.size)
    }
}
