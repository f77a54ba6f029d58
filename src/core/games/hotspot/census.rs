//! Solves every legal board at once, by searching outwards from the solved ones.

use rayon::prelude::*;

use super::depths::{Depth, Depths};
use super::layout::{HOME, Layout, TILES, Tiles, are_apart, subsets};

/// The legal boards with these robots beside the red one. No jump leaves a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Class {
    greens: u32,
    pub blues: u32,
}

impl Class {
    /// Red and blue robots keep apart, so they fill at most half of the board.
    pub(super) const MOST_BLUES: u32 = TILES as u32 / 2 - 1;

    /// The classes with this many robots, the red one included.
    pub(super) fn with_robots(robots: u32) -> impl Iterator<Item = Self> {
        let others = (1..=TILES as u32).contains(&robots).then(|| robots - 1);
        others.into_iter().flat_map(|others| {
            (0..=others.min(Self::MOST_BLUES)).map(move |b| Self { greens: others - b, blues: b })
        })
    }

    /// Every way to place the red and blue robots, without saying which is red.
    fn red_and_blue_sets(self) -> impl Iterator<Item = Tiles> {
        subsets(Tiles::MAX, self.blues + 1).filter(|&red_and_blue| are_apart(red_and_blue))
    }

    fn size(self) -> u64 {
        let green_sets = subsets(Tiles::MAX >> (self.blues + 1), self.greens).count();
        (self.red_and_blue_sets().count() * green_sets) as u64 * u64::from(self.blues + 1)
    }

    /// A search from all the solved boards. Between legal boards every jump can be taken back, so
    /// a board's depth in it is its fewest jumps.
    pub(super) fn search(self) -> Layers {
        let with_greens = |red_and_blue: Tiles| {
            let greens = subsets(!red_and_blue, self.greens);
            greens.map(move |green| Layout::new(HOME, green, red_and_blue ^ HOME))
        };
        let solved = self.red_and_blue_sets().filter(|red_and_blue| red_and_blue & HOME != 0);
        let layer: Vec<Layout> = solved.flat_map(with_greens).collect();
        Layers { depths: Depths::new(&layer), depth: 0, layer }
    }
}

/// A breadth-first search.
pub(super) struct Layers {
    depths: Depths,
    pub depth: Depth,
    /// The boards at this depth; none once the search is exhausted.
    pub layer: Vec<Layout>,
}

impl Layers {
    pub(super) fn advance(&mut self) {
        self.depths.expand(&self.layer, self.depth, Layout::successors).clone_into(&mut self.layer);
        self.depth += 1;
    }
}

/// How hard the legal boards are.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Census {
    pub boards: u64,
    /// The number of different mixes of green and blue robots.
    pub classes: usize,
    pub largest_class: u64,
    /// How many boards take 0, 1, 2, … jumps.
    pub by_jumps: Vec<u64>,
    /// The boards that take the most.
    pub hardest: Vec<Layout>,
}

impl Census {
    pub fn solvable(&self) -> u64 {
        self.by_jumps.iter().sum()
    }

    fn of(class: Class) -> Self {
        let boards = class.size();
        let mut census = Self { boards, classes: 1, largest_class: boards, ..Self::default() };
        let mut search = class.search();
        while !search.layer.is_empty() {
            census.by_jumps.push(search.layer.len() as u64);
            search.layer.clone_into(&mut census.hardest);
            search.advance();
        }
        census.hardest.shrink_to_fit();
        census
    }

    fn merge(self, other: Self) -> Self {
        let (mut deeper, other) =
            if self.by_jumps.len() >= other.by_jumps.len() { (self, other) } else { (other, self) };
        if deeper.by_jumps.len() == other.by_jumps.len() {
            deeper.hardest.extend(other.hardest);
        }
        for (total, count) in deeper.by_jumps.iter_mut().zip(other.by_jumps) {
            *total += count;
        }
        deeper.boards += other.boards;
        deeper.classes += other.classes;
        deeper.largest_class = deeper.largest_class.max(other.largest_class);
        deeper
    }
}

/// Solves every board that keeps the blue rule, on all cores.
pub fn census() -> Census {
    let classes: Vec<Class> = (1..=TILES as u32).flat_map(Class::with_robots).collect();
    let each = classes.into_par_iter().with_max_len(1).map(Census::of);
    let mut census = each.reduce(Census::default, Census::merge);
    census.hardest.sort_by_cached_key(Layout::rows);
    census
}
