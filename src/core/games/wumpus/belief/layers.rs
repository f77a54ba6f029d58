//! The order in which inference visits the tiles beside breezes.

use super::clue::Facts;
use crate::games::grid::{Tile, TileSet};
use crate::games::wumpus::setup::Setup;

/// A tile, and the breezes for which it is the first candidate, any candidate and the last one.
pub(super) struct Layer {
    pub tile: Tile,
    pub opens: u64,
    pub explains: u64,
    pub closes: u64,
}

/// The tiles that could explain a breeze, one linked group after another and row by row within it.
pub(super) fn layers_beside_breezes(setup: Setup, facts: &Facts) -> Option<Vec<Layer>> {
    let size = setup.size();
    let causes = |breeze: Tile| setup.around(breeze) & facts.possible_pits;
    if !(facts.breezy - facts.possible_pits.neighbours(size)).is_empty() {
        return None;
    }
    // A breeze beside a certain pit says nothing more, and would only link groups.
    let certain: TileSet = facts.breezy.iter().filter_map(|breeze| causes(breeze).only()).collect();
    let informative = |&breeze: &Tile| !causes(breeze).meets(certain) || causes(breeze).len() == 1;
    Some(layers_beside(setup, facts, facts.breezy.iter().filter(informative).collect()))
}

/// The same for any tiles whose breeze matters, be it there or not.
pub(super) fn layers_beside(setup: Setup, facts: &Facts, mut breezes: TileSet) -> Vec<Layer> {
    let size = setup.size();
    let causes = |breeze: Tile| setup.around(breeze) & facts.possible_pits;
    breezes &= facts.possible_pits.neighbours(size);
    let mut layers = Vec::new();
    while let Some(seed) = breezes.iter().next() {
        let (mut group, mut grown) = (TileSet::EMPTY, causes(seed));
        while grown != group {
            group = grown;
            grown |= (group.neighbours(size) & breezes).neighbours(size) & facts.possible_pits;
        }
        for tile in group.iter() {
            let mut layer = Layer { tile, opens: 0, explains: 0, closes: 0 };
            for breeze in (setup.around(tile) & breezes).iter() {
                let (bit, causes) = (breeze_bit(breeze), causes(breeze));
                layer.explains |= bit;
                layer.opens |= if causes.iter().next() == Some(tile) { bit } else { 0 };
                layer.closes |= if causes.iter().last() == Some(tile) { bit } else { 0 };
            }
            layers.push(layer);
        }
        breezes -= group.neighbours(size);
    }
    layers
}

/// A breeze is open for at most three rows of the sweep, so rows four apart can share bits.
pub(super) fn breeze_bit(tile: Tile) -> u64 {
    1 << (usize::from(tile.y % 4) * TileSet::SIDE + usize::from(tile.x))
}
