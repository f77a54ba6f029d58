//! Random worlds from a trellis.

use std::iter::repeat_n;

use rand::{Rng, RngExt};

use super::{Content, Trellis};
use crate::games::grid::Tile;

impl Trellis {
    /// Draws one world by its weight, and calls `put` for at least the tiles that hold something.
    pub fn draw(&self, rng: &mut impl Rng, mut put: impl FnMut(Tile, Content)) {
        let mut at = 0;
        while at < self.latest {
            let edges = &self.edges[self.edges.partition_point(|edge| edge.from < at)..];
            let mut left = rng.random::<f64>() * self.onward[at];
            let mut taken = &edges[0];
            for edge in edges.iter().take_while(|edge| edge.from == at) {
                if left >= 0.0 && self.onward[edge.to] > 0.0 {
                    taken = edge;
                    left -= edge.weight * self.onward[edge.to];
                }
            }
            put(taken.tile, taken.content);
            at = taken.to;
        }
        let (node, mut free) = (self.nodes[at].0, self.pool.iter().collect::<Vec<_>>());
        let told_pits = self.setup.pits().map_or(0, |told| told - node.pits);
        let lacking = repeat_n(Content::Wumpus, (!node.wumpus_placed).into())
            .chain(repeat_n(Content::Gold, (!node.gold_placed).into()))
            .chain(repeat_n(Content::Pit, told_pits.into()));
        for content in lacking {
            put(free.swap_remove(rng.random_range(0..free.len() as u32) as usize), content);
        }
        if self.setup.pits().is_none() {
            let pits = free.into_iter().filter(|_| self.setup.pit_chance().happens(rng));
            pits.for_each(|tile| put(tile, Content::Pit));
        }
    }
}
