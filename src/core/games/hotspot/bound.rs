//! A lower bound on the jumps still to make: the fewest in an easier game that has no green
//! robots, and in which the others may jump over empty tiles. Each real jump of a red or blue robot
//! is a jump of that game too, so the bound falls by at most one a jump, as A* needs.

use std::sync::OnceLock;

use super::depths::{block_count, block_number};
use super::layout::{HOME, Layout, TILES, are_apart, subsets};

const UNSOLVABLE: u8 = u8::MAX;

/// The easier game, solved for every way to place the red robot and one number of blue ones.
pub(super) struct LowerBound {
    jumps: Vec<u8>,
    pub largest: u8,
}

impl LowerBound {
    /// The bound for all boards that can follow `start`.
    pub(super) fn for_search_from(start: Layout) -> &'static Self {
        static SOLVED: [[OnceLock<LowerBound>; 2]; TILES] =
            [const { [OnceLock::new(), OnceLock::new()] }; TILES];
        let (blues, legal) =
            (start.red_and_blue().count_ones() - 1, are_apart(start.red_and_blue()));
        SOLVED[blues as usize][usize::from(legal)].get_or_init(|| Self::new(blues, legal))
    }

    /// A legal start leads only to legal boards, which are far fewer.
    fn new(blues: u32, only_legal: bool) -> Self {
        let mut jumps = vec![UNSOLVABLE; block_count(blues + 1)];
        let mut claim = |layout: Layout, depth: u8| {
            let slot = &mut jumps[block_number(layout)];
            let is_new = *slot == UNSOLVABLE && (!only_legal || are_apart(layout.red_and_blue()));
            if is_new {
                *slot = depth;
            }
            is_new
        };
        let solved = subsets(!HOME, blues).map(|blue| Layout::new(HOME, 0, blue));
        let mut layer: Vec<Layout> = solved.filter(|&layout| claim(layout, 0)).collect();
        let mut depth = 0;
        while !layer.is_empty() {
            depth += 1;
            let earlier = layer.into_iter().flat_map(Layout::leaps_back);
            layer = earlier.filter(|&layout| claim(layout, depth)).collect();
        }
        Self { jumps, largest: depth - 1 }
    }

    /// 0 if `layout` is solved, and `None` if not even the easier game can be.
    #[inline]
    pub(super) fn of(&self, layout: Layout) -> Option<usize> {
        let jumps = self.jumps[block_number(layout)];
        (jumps != UNSOLVABLE).then_some(jumps.into())
    }
}
