//! What sensors that may be wrong have said of each tile.

use super::clue::Finding;
use super::layers::{Layer, breeze_bit};
use crate::games::grid::{Tile, TileSet};
use crate::games::wumpus::setup::Setup;

/// No number of readings counts for more than this, so that the weights stay within an `f64`.
const STRONGEST: f64 = 1e9;

/// A signal that may be misread.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
#[display(rename_all = "lowercase")]
pub(in crate::games::wumpus) enum Signal {
    Breeze,
    Stench,
    Glitter,
}

impl Signal {
    pub(super) const ALL: [Self; 3] = [Self::Breeze, Self::Stench, Self::Glitter];

    pub(super) fn finding(self, is_there: bool) -> Finding {
        match self {
            Self::Breeze => Finding::Breeze(is_there),
            Self::Stench => Finding::Stench(is_there),
            Self::Glitter => Finding::Glitter(is_there),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Readings {
    setup: Setup,
    /// By [`Signal`], the tiles on which it was read.
    tiles: [TileSet; 3],
    /// By tile and [`Signal`], the likelihood ratio: how much likelier the readings are if the
    /// signal is there than if it is not.
    ratios: Vec<[f64; 3]>,
}

impl Readings {
    pub(super) fn new(setup: Setup) -> Self {
        Self { setup, tiles: [TileSet::EMPTY; 3], ratios: vec![[1.0; 3]; setup.size().area()] }
    }

    pub(super) fn add(&mut self, tile: Tile, signal: Signal, sensed: bool) {
        let wrong = self.setup.conditions().sensor_error.odds();
        let ratio = self.ratio(tile, signal) * if sensed { 1.0 / wrong } else { wrong };
        self.set(tile, signal, ratio.clamp(1.0 / STRONGEST, STRONGEST));
    }

    /// Replaces the readings of one signal by something that outweighs any others.
    pub(super) fn suppose(&mut self, tile: Tile, signal: Signal, is_there: bool) {
        let sure = STRONGEST * STRONGEST;
        self.set(tile, signal, if is_there { sure } else { 1.0 / sure });
    }

    pub(super) fn tiles(&self, signal: Signal) -> TileSet {
        self.tiles[signal as usize]
    }

    /// The tiles that get `signal` from a source on `tile`, which also give it to `tile`.
    pub(super) fn range(&self, tile: Tile, signal: Signal) -> TileSet {
        let around = self.setup.around(tile);
        if signal == Signal::Stench && self.setup.shares_tiles() { around | tile } else { around }
    }

    /// How much likelier the readings are with the source of `signal` on `tile` than far away.
    pub(super) fn support(&self, tile: Tile, signal: Signal) -> f64 {
        let witnesses = self.range(tile, signal) & self.tiles(signal);
        witnesses.iter().map(|witness| self.ratio(witness, signal)).product()
    }

    pub(super) fn likelihood(&self, layer: &Layer) -> Likelihood {
        let breezes = self.setup.around(layer.tile) & self.tiles(Signal::Breeze);
        let entry = |tile| (breeze_bit(tile), self.ratio(tile, Signal::Breeze));
        Likelihood {
            wumpus: self.support(layer.tile, Signal::Stench),
            gold: self.support(layer.tile, Signal::Glitter),
            breezes: breezes.iter().map(entry).collect(),
        }
    }

    fn ratio(&self, tile: Tile, signal: Signal) -> f64 {
        self.ratios[self.setup.size().index(tile)][signal as usize]
    }

    fn set(&mut self, tile: Tile, signal: Signal, ratio: f64) {
        self.tiles[signal as usize].insert(tile);
        self.ratios[self.setup.size().index(tile)][signal as usize] = ratio;
    }
}

/// How well the readings around one tile agree with each thing that it may hold.
pub(super) struct Likelihood {
    pub wumpus: f64,
    pub gold: f64,
    /// For each neighbour that was read, its [`breeze_bit`] and its likelihood ratio.
    breezes: Vec<(u64, f64)>,
}

impl Likelihood {
    /// For a path that has just given the `breezy` tiles their first pit, and left the `calm` ones
    /// with none. It is at most 1, so that a path is light as soon as it denies a reading.
    pub(super) fn of_breezes(&self, breezy: u64, calm: u64) -> f64 {
        let factor = |&(bit, ratio): &(u64, f64)| match (breezy & bit, calm & bit) {
            (0, 0) => 1.0,
            (0, _) => ratio.recip().min(1.0),
            _ => ratio.min(1.0),
        };
        self.breezes.iter().map(factor).product()
    }
}
