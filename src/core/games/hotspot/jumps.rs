//! The rules: which jumps a board allows, found for all robots at once with bit sets.

use super::layout::{EAST_EDGE, Layout, SIDE, TILES, Tiles, WEST_EDGE, neighbours, tile};
use crate::games::grid::Tile;

/// One jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
#[display("{from} -> {to}")]
pub struct Hop {
    pub from: Tile,
    pub to: Tile,
}

impl Hop {
    /// The jump that turns `before` into `after`.
    pub(super) fn between(before: Layout, after: Layout) -> Self {
        let only_in = |a: Layout, b: Layout| (a.occupied() & !b.occupied()).trailing_zeros();
        let [from, to] = [only_in(before, after), only_in(after, before)];
        Self { from: tile(from as usize), to: tile(to as usize) }
    }

    /// In tiles: 2 or 3.
    pub fn length(self) -> u8 {
        self.from.x.abs_diff(self.to.x) + self.from.y.abs_diff(self.to.y)
    }
}

/// The change in a tile's bit number of a step east, west, south and north.
const STEPS: [i32; 4] = [1, -1, SIDE as i32, -(SIDE as i32)];

/// The tiles from which one step in `direction` reaches one of `tiles`.
fn behind(tiles: Tiles, direction: usize) -> Tiles {
    match direction {
        0 => (tiles & !WEST_EDGE) >> 1,
        1 => (tiles & !EAST_EDGE) << 1,
        2 => tiles >> SIDE,
        _ => tiles << SIDE,
    }
}

/// The two ends of each jump, by `direction * 16 + tile` and then by whether it clears two robots.
const ENDS: [[Tiles; 2]; 4 * TILES] = {
    let mut ends = [[0; 2]; 4 * TILES];
    let mut jump = 0;
    while jump < ends.len() {
        let (from, step) = ((jump % TILES) as i32, STEPS[jump / TILES]);
        // A jump off the board wraps round here, and is never looked up.
        ends[jump][0] = 1 << from | 1 << (from + 2 * step).rem_euclid(TILES as i32);
        ends[jump][1] = 1 << from | 1 << (from + 3 * step).rem_euclid(TILES as i32);
        jump += 1;
    }
    ends
};

/// The boards that are one jump away from a board.
pub(super) struct Jumps {
    layout: Layout,
    /// Bit `direction * 16 + tile`: the robot on that tile can jump that way.
    open: u64,
    /// In the same order: two robots stand in the way, not one.
    long: u64,
}

impl Jumps {
    /// `groups` pairs sets of robots with the tiles that they may land on.
    #[inline(always)]
    fn new<const N: usize>(layout: Layout, groups: [(Tiles, Tiles); N]) -> Self {
        let occupied = layout.occupied();
        let (mut open, mut long) = (0, 0);
        for direction in 0..STEPS.len() {
            let over_a_robot_to = |tiles| behind(occupied & tiles, direction);
            for (robots, landings) in groups {
                let short = over_a_robot_to(behind(landings, direction));
                let jumpers = robots & (short | over_a_robot_to(short));
                open |= u64::from(jumpers) << (direction * TILES);
            }
            long |=
                u64::from(behind(behind(occupied, direction), direction)) << (direction * TILES);
        }
        Self { layout, open, long }
    }
}

impl Iterator for Jumps {
    type Item = Layout;

    #[inline(always)]
    fn next(&mut self) -> Option<Layout> {
        if self.open == 0 {
            return None;
        }
        let jump = self.open.trailing_zeros() as usize;
        self.open &= self.open - 1;
        let ends = ENDS[jump][(self.long >> jump & 1) as usize];
        Some(self.layout.moved((jump % TILES) as u8, ends))
    }
}

impl Layout {
    /// Every board that one jump leads to.
    #[inline(always)]
    pub(super) fn successors(self) -> Jumps {
        let green = (self.green(), !self.occupied());
        Jumps::new(self, [green, (self.red_and_blue(), self.red_and_blue_landings())])
    }

    /// The successors in which a green robot has jumped.
    #[inline(always)]
    pub(super) fn green_successors(self) -> impl Iterator<Item = Layout> {
        let jumps = Jumps::new(self, [(self.green(), !self.occupied())]);
        // Saying that the others stay put lets the compiler look their block up only once.
        jumps.map(move |after| self.with_occupied(after.occupied()))
    }

    /// The successors in which the red or a blue robot has jumped.
    #[inline(always)]
    pub(super) fn red_and_blue_successors(self) -> Jumps {
        Jumps::new(self, [(self.red_and_blue(), self.red_and_blue_landings())])
    }

    /// A robot lands two or three tiles away, so the tile that it left is never a neighbour.
    fn red_and_blue_landings(self) -> Tiles {
        !self.occupied() & !neighbours(self.red_and_blue())
    }

    /// Every board from which one jump leads here. They differ from the successors only through
    /// the blue rule: a robot may leave a tile that breaks it, but cannot have landed on one.
    pub(super) fn predecessors(self) -> Jumps {
        let empty = !self.occupied();
        let landed = self.red_and_blue() & !neighbours(self.red_and_blue());
        Jumps::new(self, [(self.green(), empty), (landed, empty)])
    }

    /// The predecessors in an easier game, in which robots may jump over empty tiles too.
    pub(super) fn leaps_back(self) -> impl Iterator<Item = Layout> {
        let leapers = self.red_and_blue() & !neighbours(self.red_and_blue());
        [(2, 0), (3, u64::MAX)].into_iter().flat_map(move |(length, long)| {
            let towards = |direction| {
                let origins = (0..length).fold(!self.occupied(), |to, _| behind(to, direction));
                u64::from(leapers & origins) << (direction * TILES)
            };
            Jumps { layout: self, open: (0..STEPS.len()).map(towards).sum(), long }
        })
    }
}
