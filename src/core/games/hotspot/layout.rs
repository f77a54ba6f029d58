//! Where the robots stand.

use crate::games::grid::{Heading, Tile, TilePose};

/// A set of tiles: one bit each in reading order, so bit 0 is the top left corner.
pub(super) type Tiles = u16;

pub(super) const SIDE: usize = 4;
pub(super) const TILES: usize = SIDE * SIDE;
/// Where the red robot must go.
pub(super) const HOME: Tiles = 1;
/// The tile of [`HOME`], where the red robot must go.
pub const RED_HOME: Tile = Tile::new(0, 3);
pub(super) const WEST_EDGE: Tiles = 0x1111;
pub(super) const EAST_EDGE: Tiles = 0x8888;

pub(super) fn tile(bit: usize) -> Tile {
    Tile::new((bit % SIDE) as u8, (SIDE - 1 - bit / SIDE) as u8)
}

pub(super) fn neighbours(tiles: Tiles) -> Tiles {
    (tiles & !EAST_EDGE) << 1 | (tiles & !WEST_EDGE) >> 1 | tiles << SIDE | tiles >> SIDE
}

/// Whether no two of `tiles` are neighbours.
pub(super) fn are_apart(tiles: Tiles) -> bool {
    tiles & neighbours(tiles) == 0
}

/// The subsets of `tiles` with `size` members.
pub(super) fn subsets(tiles: Tiles, size: u32) -> impl Iterator<Item = Tiles> {
    let all = std::iter::successors(Some(tiles), move |set| Some(set.checked_sub(1)? & tiles));
    all.filter(move |set| set.count_ones() == size)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, derive_more::Display)]
#[display(rename_all = "lowercase")]
pub enum Colour {
    Red,
    Green,
    Blue,
}

impl Colour {
    pub fn letter(self) -> char {
        ['R', 'G', 'B'][self as usize]
    }

    /// `red`, of which there is only one, or a name such as `green_2`.
    pub fn robot_name(self, number: u32) -> String {
        match self {
            Self::Red => self.to_string(),
            _ => format!("{self}_{number}"),
        }
    }

    /// What the boards show for a robot of this colour: `R` for `red`, and `G2` for `green_2`.
    pub fn label(self, name: &str) -> String {
        format!("{}{}", self.letter(), name.split_once('_').map_or("", |(_, number)| number))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Robot {
    pub name: String,
    pub colour: Colour,
    pub tile: Tile,
}

pub const START_HEADING: Heading = Heading::North;

impl Robot {
    pub fn start(&self) -> TilePose {
        TilePose { tile: self.tile, heading: START_HEADING }
    }
}

/// A Hot Spot board: 4x4 tiles with one red robot and any number of green and blue ones.
///
/// It parses from four rows of `R`, `G`, `B` and `.`, top row first, on four lines or joined by
/// `/`, and displays as four lines.
#[derive(Clone, Copy, PartialEq, Eq, Hash, derive_more::Display, derive_more::Debug)]
#[debug("Layout({})", self.rows().join("/"))]
#[display("{}", self.rows().join("\n"))]
pub struct Layout(
    /// Three [`Tiles`] side by side: all robots, the red and blue ones, and the red one. One word
    /// keeps the search in registers.
    u64,
);

impl Layout {
    /// The lowest bit of each of the three sets.
    const SETS: u64 = 1 | 1 << TILES | 1 << (2 * TILES);

    /// The sets must not overlap, and `red` must be one tile.
    pub(super) fn new(red: Tiles, green: Tiles, blue: Tiles) -> Self {
        let [occupied, red_and_blue, red] = [red | blue | green, red | blue, red].map(u64::from);
        Self(occupied | red_and_blue << TILES | red << (2 * TILES))
    }

    pub(super) fn occupied(self) -> Tiles {
        self.0 as Tiles
    }

    /// The red and the blue robots. The blue rule comes to this: none may land beside another.
    pub(super) fn red_and_blue(self) -> Tiles {
        (self.0 >> TILES) as Tiles
    }

    pub(super) fn green(self) -> Tiles {
        self.occupied() ^ self.red_and_blue()
    }

    pub(super) fn red(self) -> Tiles {
        (self.0 >> (2 * TILES)) as Tiles
    }

    /// The board after the robot on one of the two `ends` has gone to the other, `from` first.
    pub(super) fn moved(self, from: u8, ends: Tiles) -> Self {
        let sets_of_robot = (self.0 >> from) & Self::SETS;
        Self(self.0 ^ (sets_of_robot * u64::from(ends)))
    }

    /// The same red and blue robots, with green ones on the rest of `occupied`.
    pub(super) fn with_occupied(self, occupied: Tiles) -> Self {
        Self(self.0 & !u64::from(Tiles::MAX) | u64::from(occupied))
    }

    pub(super) fn colour(self, bit: usize) -> Option<Colour> {
        let sets = [self.red(), self.red_and_blue(), self.occupied()];
        let first = sets.iter().position(|tiles| tiles >> bit & 1 == 1)?;
        Some([Colour::Red, Colour::Blue, Colour::Green][first])
    }

    /// The four rows, top first, as in a [`Board`](crate::protocol::Board) message.
    pub fn rows(&self) -> Vec<String> {
        let symbol = |bit| self.colour(bit).map_or('.', Colour::letter);
        (0..SIDE).map(|row| (row * SIDE..(row + 1) * SIDE).map(symbol).collect()).collect()
    }

    /// Says so if a blue robot starts beside another or beside the red one. Such a board is still
    /// solved: the rule binds each robot that lands.
    pub fn warning(&self) -> Option<String> {
        let first_of = |tiles: Tiles| (tiles != 0).then(|| tiles.trailing_zeros() as usize);
        let first = first_of(self.red_and_blue() & neighbours(self.red_and_blue()))?;
        let second = first_of(self.red_and_blue() & neighbours(1 << first))?;
        Some(format!(
            "the start breaks the blue rule: {} at {} is next to {} at {}; \
             the rule is checked for each robot that lands",
            self.colour(first)?,
            tile(first),
            self.colour(second)?,
            tile(second),
        ))
    }

    /// The robots in reading order, named `red`, `green_1`, …, `blue_1`, …
    pub fn robots(&self) -> Vec<Robot> {
        let mut counts = [0; 3];
        let robot = |bit| {
            let colour = self.colour(bit)?;
            counts[colour as usize] += 1;
            let name = colour.robot_name(counts[colour as usize]);
            Some(Robot { name, colour, tile: tile(bit) })
        };
        (0..TILES).filter_map(robot).collect()
    }
}
