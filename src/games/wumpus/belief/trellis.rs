//! Counts the worlds that fit some [`Facts`], exactly and on a board of any size.
//!
//! A world is a path through a trellis with one layer for each tile. A node holds only what later
//! tiles depend on: the breezes that still lack a pit, the pits so far, and whether the wumpus and
//! the gold are placed. Tiles that no breeze links are far apart in the order, so the layers stay
//! narrow, and the many tiles that nothing tells apart are counted at the end by formula. One pass
//! forward and one back give every tile's odds. Nothing is ever subtracted, so a probability is
//! 0.0 only for what is impossible.

use std::iter::repeat_n;

use rand::{Rng, RngExt};
use rustc_hash::FxHashMap;

use super::clue::Facts;
use super::layers::{Layer, layers_beside_breezes};
use crate::games::grid::{Tile, TileSet};
use crate::games::wumpus::setup::Setup;

/// What a tile holds; indexes [`Weights`].
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Content {
    Nothing,
    Pit,
    Wumpus,
    Gold,
}

/// The total weight of the worlds in which a tile has each [`Content`].
pub(super) type Weights = [f64; 4];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    /// By [`breeze_bit`].
    unexplained: u64,
    /// Stays 0 when the number of pits is not told.
    pits: u16,
    wumpus_placed: bool,
    gold_placed: bool,
}

struct Edge {
    from: usize,
    to: usize,
    tile: Tile,
    content: Content,
    weight: f64,
}

pub(super) struct Trellis {
    setup: Setup,
    facts: Facts,
    /// The weight of a pit against an empty tile.
    pit_weight: f64,
    /// The tiles that have no layer, because they are all alike.
    pool: TileSet,
    /// Every node, with the weight of the paths that lead to it.
    nodes: Vec<(Node, f64)>,
    /// Where the nodes after the latest layer begin.
    latest: usize,
    /// In the order of the nodes that they leave.
    edges: Vec<Edge>,
    /// For every node, the weight of the ways to go on from it.
    onward: Vec<f64>,
}

impl Trellis {
    /// `None` if no world fits. Where things may share tiles, the wumpus and the gold say nothing
    /// about the pits, and are left out.
    pub(super) fn new(setup: Setup, mut facts: Facts) -> Option<Self> {
        if facts.wumpus.is_empty() || facts.gold.is_empty() {
            return None;
        }
        if setup.shares_tiles() {
            (facts.wumpus, facts.gold) = (TileSet::EMPTY, TileSet::EMPTY);
        }
        let mut layers = layers_beside_breezes(setup, &facts)?;
        let linked: TileSet = layers.iter().map(|layer| layer.tile).collect();
        let mut pool = facts.possible_pits - linked;
        for tiles in [facts.wumpus, facts.gold] {
            let (inside, outside) = (pool & tiles, pool - tiles);
            pool = if inside.len() > outside.len() { inside } else { outside };
        }
        let loose = (facts.possible_pits | facts.wumpus | facts.gold) - linked - pool;
        layers.extend(loose.iter().map(|tile| Layer { tile, opens: 0, explains: 0, closes: 0 }));

        let (wumpus_placed, gold_placed) = (facts.wumpus.is_empty(), facts.gold.is_empty());
        let mut nodes = Vec::with_capacity(4 * layers.len() + 1);
        nodes.push((Node { unexplained: 0, pits: 0, wumpus_placed, gold_placed }, 1.0));
        let edges = Vec::with_capacity(8 * layers.len());
        let pit_weight = if setup.pits().is_none() { setup.pit_chance().odds() } else { 1.0 };
        let mut trellis =
            Self { setup, facts, pit_weight, pool, nodes, latest: 0, edges, onward: Vec::new() };
        let mut places = FxHashMap::default();
        for layer in &layers {
            places.clear();
            trellis.extend(layer, &mut places);
        }
        trellis.pass_back();
        (trellis.onward[0] > 0.0).then_some(trellis)
    }

    /// Adds the edges for each thing that the layer's tile may hold.
    fn extend(&mut self, layer: &Layer, places: &mut FxHashMap<Node, usize>) {
        let before = self.latest..self.nodes.len();
        self.latest = self.nodes.len();
        for from in before {
            for content in [Content::Nothing, Content::Pit, Content::Wumpus, Content::Gold] {
                let Some(node) = self.follow(self.nodes[from].0, layer, content) else { continue };
                let to = *places.entry(node).or_insert_with(|| {
                    self.nodes.push((node, 0.0));
                    self.nodes.len() - 1
                });
                let weight = if content == Content::Pit { self.pit_weight } else { 1.0 };
                self.nodes[to].1 += self.nodes[from].1 * weight;
                self.edges.push(Edge { from, to, tile: layer.tile, content, weight });
            }
        }
    }

    fn follow(&self, mut node: Node, layer: &Layer, content: Content) -> Option<Node> {
        node.unexplained |= layer.opens;
        match content {
            Content::Nothing => {}
            Content::Pit if self.facts.possible_pits.contains(layer.tile) => {
                node.unexplained &= !layer.explains;
                node.pits += u16::from(self.setup.pits().is_some());
            }
            Content::Wumpus if !node.wumpus_placed && self.facts.wumpus.contains(layer.tile) => {
                node.wumpus_placed = true;
            }
            Content::Gold if !node.gold_placed && self.facts.gold.contains(layer.tile) => {
                node.gold_placed = true;
            }
            _ => return None,
        }
        let fits = node.pits <= self.setup.pits().unwrap_or(0);
        (fits && node.unexplained & layer.closes == 0).then_some(node)
    }

    /// The weight of the ways to put what `node` lacks into the pool, and how many of the pool's
    /// tiles then have each content, on average.
    fn complete(&self, node: Node) -> Option<(f64, Weights)> {
        let (mut free, mut ways, mut tiles) = (self.pool.len(), 1.0, [0.0; 4]);
        for (placed, candidates, content) in [
            (node.wumpus_placed, self.facts.wumpus, Content::Wumpus),
            (node.gold_placed, self.facts.gold, Content::Gold),
        ] {
            if !placed {
                // Left alone, the tile would have been empty or a pit.
                let displaced =
                    if self.setup.pits().is_none() { 1.0 + self.pit_weight } else { 1.0 };
                ways *= free as f64 / displaced;
                free = free.checked_sub(1).filter(|_| self.pool.meets(candidates))?;
                tiles[content as usize] = 1.0;
            }
        }
        let pits = match self.setup.pits() {
            None => self.setup.pit_chance().of(free as f64),
            Some(told) => {
                let pits = usize::from(told - node.pits);
                let empty = free.checked_sub(pits)?;
                ways *= (1..=pits).map(|i| (empty + i) as f64 / i as f64).product::<f64>();
                pits as f64
            }
        };
        tiles[Content::Pit as usize] = pits;
        tiles[Content::Nothing as usize] = free as f64 - pits;
        Some((ways, tiles))
    }

    fn pass_back(&mut self) {
        self.onward = vec![0.0; self.nodes.len()];
        for at in self.latest..self.nodes.len() {
            self.onward[at] = self.complete(self.nodes[at].0).map_or(0.0, |(ways, _)| ways);
        }
        for edge in self.edges.iter().rev() {
            self.onward[edge.from] += edge.weight * self.onward[edge.to];
        }
    }

    /// By [`Size::index`](crate::games::grid::Size::index). Each tile's weights have a scale of their own.
    pub(super) fn weights(&self) -> Vec<Weights> {
        let size = self.setup.size();
        let mut pooled = [0.0; 4];
        for &(node, so_far) in &self.nodes[self.latest..] {
            if let Some((ways, tiles)) = self.complete(node) {
                pooled = std::array::from_fn(|i| pooled[i] + so_far * ways * tiles[i]);
            }
        }
        let mut weights = vec![[0.0; 4]; size.area()];
        self.pool.iter().for_each(|tile| weights[size.index(tile)] = pooled);
        for edge in &self.edges {
            let through = self.nodes[edge.from].1 * edge.weight * self.onward[edge.to];
            weights[size.index(edge.tile)][edge.content as usize] += through;
        }
        weights
    }

    /// Draws one world by its weight, and calls `put` for at least the tiles that hold something.
    pub(super) fn draw(&self, rng: &mut impl Rng, mut put: impl FnMut(Tile, Content)) {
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
