//! Counts the worlds that fit some [`Facts`], exactly and on a board of any size.
//!
//! A world is a path through a trellis with one layer for each tile. A node holds only what later
//! tiles depend on: the breezes that still lack a pit, the pits so far, and whether the wumpus and
//! the gold are placed. Tiles that no breeze links are far apart in the order, so the layers stay
//! narrow, and the many tiles that nothing tells apart are counted at the end by formula. One pass
//! forward and one back give every tile's odds. Nothing is ever subtracted, so a probability is
//! 0.0 only for what is impossible.
//!
//! With [`Readings`] that may be wrong, no signal rules a path out: each edge is weighted by how
//! well it agrees with them.

mod draw;

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::clue::Facts;
use super::layers::{Layer, breeze_bit, layers_beside, layers_beside_breezes};
use super::readings::{Readings, Signal};
use crate::games::grid::{Tile, TileSet};
use crate::games::wumpus::prior::pit_layouts;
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

/// With readings, a layer goes on from only this many patterns of breezes, the heaviest. That
/// bounds the time on a long and tangled frontier.
const MOST_PATTERNS: usize = 256;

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
    /// The tiles that this edge leaves with no breeze, by [`breeze_bit`]. Only with readings.
    calm: u64,
}

pub(super) struct Trellis {
    pub setup: Setup,
    pub facts: Facts,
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
    pub(super) fn new(setup: Setup, facts: Facts, readings: Option<&Readings>) -> Option<Self> {
        let mut unlimited = usize::MAX;
        Self::within(setup, facts, readings, &mut unlimited)
    }

    /// Takes one off `budget` for each node. Also `None` if that runs out.
    pub(super) fn within(
        setup: Setup,
        facts: Facts,
        readings: Option<&Readings>,
        budget: &mut usize,
    ) -> Option<Self> {
        if facts.wumpus.is_empty() || facts.gold.is_empty() {
            return None;
        }
        let [wumpus, gold] =
            if setup.shares_tiles() { [TileSet::EMPTY; 2] } else { [facts.wumpus, facts.gold] };
        let mut layers = match readings {
            Some(readings) => layers_beside(setup, &facts, readings.tiles(Signal::Breeze)),
            None => layers_beside_breezes(setup, &facts)?,
        };
        let linked: TileSet = layers.iter().map(|layer| layer.tile).collect();
        let mut pool = facts.possible_pits - linked;
        for tiles in [wumpus, gold] {
            let (inside, outside) = (pool & tiles, pool - tiles);
            pool = if inside.len() > outside.len() { inside } else { outside };
        }
        let loose = (facts.possible_pits | wumpus | gold) - linked - pool;
        layers.extend(loose.iter().map(|tile| Layer { tile, opens: 0, explains: 0, closes: 0 }));

        let (wumpus_placed, gold_placed) = (wumpus.is_empty(), gold.is_empty());
        let mut nodes = Vec::with_capacity(4 * layers.len() + 1);
        nodes.push((Node { unexplained: 0, pits: 0, wumpus_placed, gold_placed }, 1.0));
        let edges = Vec::with_capacity(8 * layers.len());
        let pit_weight = if setup.pits().is_none() { setup.pit_chance().odds() } else { 1.0 };
        let mut trellis =
            Self { setup, facts, pit_weight, pool, nodes, latest: 0, edges, onward: Vec::new() };
        let mut places = FxHashMap::default();
        for layer in &layers {
            places.clear();
            trellis.extend(layer, readings, &mut places);
            *budget = budget.saturating_sub(places.len());
            if *budget == 0 {
                return None;
            }
        }
        trellis.pass_back();
        (trellis.onward[0] > 0.0 && trellis.onward[0].is_finite()).then_some(trellis)
    }

    /// Adds the edges for each thing that the layer's tile may hold.
    fn extend(
        &mut self,
        layer: &Layer,
        readings: Option<&Readings>,
        places: &mut FxHashMap<Node, usize>,
    ) {
        let likelihood = readings.map(|readings| readings.likelihood(layer));
        let kept = readings.and_then(|_| self.heaviest_patterns());
        let before = self.latest..self.nodes.len();
        self.latest = self.nodes.len();
        for from in before {
            let pattern = self.nodes[from].0.unexplained;
            if kept.as_ref().is_some_and(|kept| !kept.contains(&pattern)) {
                continue;
            }
            for content in [Content::Nothing, Content::Pit, Content::Wumpus, Content::Gold] {
                let Some(mut node) = self.follow(self.nodes[from].0, layer, content) else {
                    continue;
                };
                let calm = node.unexplained & layer.closes;
                let mut weight = if content == Content::Pit { self.pit_weight } else { 1.0 };
                if let Some(likelihood) = &likelihood {
                    let breezy = (pattern | layer.opens) & !node.unexplained;
                    weight *= likelihood.of_breezes(breezy, calm)
                        * match content {
                            Content::Wumpus => likelihood.wumpus,
                            Content::Gold => likelihood.gold,
                            Content::Nothing | Content::Pit => 1.0,
                        };
                    node.unexplained &= !calm;
                } else if calm != 0 {
                    continue;
                }
                let to = *places.entry(node).or_insert_with(|| {
                    self.nodes.push((node, 0.0));
                    self.nodes.len() - 1
                });
                self.nodes[to].1 += self.nodes[from].1 * weight;
                self.edges.push(Edge { from, to, tile: layer.tile, content, weight, calm });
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
        (node.pits <= self.setup.pits().unwrap_or(0)).then_some(node)
    }

    /// The patterns of breezes to go on from, if the latest layer has too many.
    fn heaviest_patterns(&self) -> Option<FxHashSet<u64>> {
        let latest = Some(&self.nodes[self.latest..]).filter(|it| it.len() > MOST_PATTERNS)?;
        let mut weights = BTreeMap::new();
        for (node, weight) in latest {
            *weights.entry(node.unexplained).or_insert(0.0) += weight;
        }
        let mut patterns: Vec<(u64, f64)> = weights.into_iter().collect();
        patterns.sort_by(|a, b| b.1.total_cmp(&a.1));
        Some(patterns.into_iter().take(MOST_PATTERNS).map(|entry| entry.0).collect())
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

    /// The chance that a world which is drawn by the rules fits the facts.
    pub(super) fn likelihood(&self) -> f64 {
        let Self { setup, facts, .. } = *self;
        let free = setup.size().area() as f64 - 1.0;
        let placed = match setup.shares_tiles() {
            true => (facts.wumpus.len() * facts.gold.len()) as f64 / (free * free),
            false => 1.0 / (free * (free - 1.0)),
        };
        let all_layouts = match setup.pits() {
            Some(_) => pit_layouts(setup),
            // `onward` leaves out the pool's tiles, whose weights then cancel.
            None => {
                let tiles = i32::from(setup.room_for_pits()) - self.pool.len() as i32;
                // This is weight^tiles. `powi` may round differently on another computer.
                let weight = 1.0 + self.pit_weight;
                (0..tiles.abs())
                    .fold(1.0, |all, _| if tiles > 0 { all * weight } else { all / weight })
            }
        };
        placed * self.onward[0] / all_layouts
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

    /// In the same order, the chance that a tile which was read truly has a breeze.
    pub(super) fn breezes(&self, readings: &Readings) -> Vec<f64> {
        let size = self.setup.size();
        let possible = readings.tiles(Signal::Breeze) & self.facts.possible_pits.neighbours(size);
        let mut chances: Vec<f64> =
            size.tiles().map(|tile| possible.contains(tile).into()).collect();
        for edge in self.edges.iter().filter(|edge| edge.calm != 0) {
            let through = self.nodes[edge.from].1 * edge.weight * self.onward[edge.to];
            for tile in size.neighbours(edge.tile).filter(|&it| edge.calm & breeze_bit(it) != 0) {
                chances[size.index(tile)] -= through / self.onward[0];
            }
        }
        chances
    }
}
