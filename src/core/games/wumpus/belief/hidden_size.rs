//! The exact belief on a board of untold size: the beliefs for each size, mixed by Bayes' rule.
//!
//! The percepts say much about the size. A breeze needs a tile for its pit, and the longer the gold
//! is not found, the likelier a large board becomes.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::clue::Facts;
use super::inference::{Chances, Hazards, chances, draws};
use super::trellis::Trellis;
use crate::games::grid::TileSet;
use crate::games::wumpus::setup::Setup;
use crate::games::wumpus::sides::Sides;

/// One size that the board may still have.
struct Candidate {
    trellis: Trellis,
    likelihood: f64,
}

/// For one tile, the summed likelihood of the worlds in which each of these holds.
#[derive(Clone, Default)]
struct TileWeights {
    on_board: f64,
    pit: f64,
    wumpus: f64,
    gold: f64,
    deadly: f64,
}

pub(super) struct Candidates {
    /// Its size is the largest that the bumps so far allow.
    setup: Setup,
    all: Vec<Candidate>,
    total: f64,
}

impl Candidates {
    /// `None` if no world of any size fits.
    pub(super) fn new(setup: Setup, sides: Sides, facts: &Facts, visited: TileSet) -> Option<Self> {
        let candidate = |size| {
            let (board, sized) = (TileSet::all(size), setup.with_size(size));
            let is_possible = (board - TileSet::all(setup.size())).is_empty()
                && (visited - board).is_empty()
                && setup.pits().is_none_or(|pits| pits <= sized.room_for_pits());
            let trellis = Trellis::new(sized, is_possible.then(|| facts.within(size))?, None)?;
            Some(Candidate { likelihood: trellis.likelihood(), trellis })
        };
        let all: Vec<Candidate> = sides.sizes().filter_map(candidate).collect();
        let total = all.iter().map(|it| it.likelihood).sum();
        (!all.is_empty()).then_some(Self { setup, all, total })
    }

    pub(super) fn chances(&self) -> Chances {
        let size = self.setup.size();
        let mut sums = vec![TileWeights::default(); size.area()];
        for Candidate { trellis, likelihood } in &self.all {
            let Chances { pit, wumpus, gold, .. } = chances(trellis, None);
            for (at, tile) in trellis.setup.size().tiles().enumerate() {
                let sum = &mut sums[size.index(tile)];
                sum.on_board += likelihood;
                sum.pit += likelihood * pit[at];
                sum.wumpus += likelihood * wumpus[at];
                sum.gold += likelihood * gold[at];
                sum.deadly += likelihood * self.setup.variant().risk(pit[at], wumpus[at]);
            }
        }
        Chances {
            pit: sums.iter().map(|sum| sum.pit / sum.on_board).collect(),
            wumpus: sums.iter().map(|sum| sum.wumpus / sum.on_board).collect(),
            risk: sums.iter().map(|sum| sum.deadly / sum.on_board).collect(),
            gold: sums.iter().map(|sum| sum.gold / self.total).collect(),
            on_board: sums.iter().map(|sum| sum.on_board / self.total).collect(),
            breeze: Vec::new(),
        }
    }

    /// `count` draws with a fixed seed, of which each size has its share.
    pub(super) fn sample(&self, count: usize) -> Vec<Hazards> {
        let (mut rng, mut so_far) = (ChaCha8Rng::seed_from_u64(0), 0.0);
        let mut sample = Vec::with_capacity(count);
        for Candidate { trellis, likelihood } in &self.all {
            so_far += likelihood;
            let numbers = sample.len()..(count as f64 * so_far / self.total).round() as usize;
            sample.extend(draws(trellis, numbers, &mut rng));
        }
        sample
    }
}
