//! Counts the worlds of a belief in whole numbers, by inclusion and exclusion over its breezes.

use std::array;

use crate::games::wumpus::prior::layout_weight;
use crate::games::wumpus::setup::Setup;

/// A set of tiles, by [`Size::index`](crate::games::grid::Size::index).
pub(super) type Mask = u16;
pub(super) const MOST_TILES: usize = Mask::BITS as usize;

pub(super) fn indices(mut mask: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let at = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(at)
    })
}

#[derive(Clone, Debug)]
pub(super) struct Weights {
    setup: Setup,
    around: [Mask; MOST_TILES],
    /// By `n`, the weight of all the ways to lay out the pits when `n` tiles may have one.
    pit_layouts: [i64; MOST_TILES],
}

fn pit_layouts(setup: Setup) -> [i64; MOST_TILES] {
    let room = setup.room_for_pits();
    let choose = |n: i64, k: i64| (0..k).fold(1, |ways, i| ways * (n - i) / (i + 1));
    let layouts = |n: u16| {
        let with = |pits: u16| choose(n.into(), pits.into()) * layout_weight(setup, pits) as i64;
        if n > room { 0 } else { (0..=n).map(with).sum() }
    };
    array::from_fn(|n| layouts(n as u16))
}

impl Weights {
    pub(super) fn new(setup: Setup, around: [Mask; MOST_TILES]) -> Self {
        Self { setup, around, pit_layouts: pit_layouts(setup) }
    }

    /// The weight of the worlds with every pit in `pits` and a pit beside each of `breezes`: those
    /// that explain the other breezes, less those of them that leave the first unexplained.
    pub(super) fn of(&self, wumpus: Mask, gold: Mask, pits: Mask, breezes: Mask) -> i64 {
        let Some(first) = indices(breezes).next() else {
            return self.unconstrained_weight(wumpus, gold, pits);
        };
        let (causes, others) = (self.around[first] & pits, breezes & (breezes - 1));
        if causes == 0 {
            return 0;
        }
        self.of(wumpus, gold, pits, others) - self.of(wumpus, gold, pits & !causes, others)
    }

    fn unconstrained_weight(&self, wumpus: Mask, gold: Mask, pits: Mask) -> i64 {
        let count = |tiles: Mask| i64::from(tiles.count_ones());
        let room = pits.count_ones() as usize;
        if self.setup.shares_tiles() {
            return count(wumpus).max(1) * count(gold).max(1) * self.pit_layouts[room];
        }
        // The wumpus and the gold each take a tile from the pits, if they lie among them.
        let sides =
            |tiles: Mask| (count(tiles & pits), count(tiles & !pits) + i64::from(tiles == 0));
        let ((wumpus_in, wumpus_out), (gold_in, gold_out)) = (sides(wumpus), sides(gold));
        let placements = [
            wumpus_out * gold_out - count(wumpus & gold & !pits),
            wumpus_in * gold_out + wumpus_out * gold_in,
            wumpus_in * gold_in - count(wumpus & gold & pits),
        ];
        let layouts = self.pit_layouts[..=room].iter().rev();
        placements.iter().zip(layouts).map(|(placements, layouts)| placements * layouts).sum()
    }
}
