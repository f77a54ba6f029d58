//! The worlds that a setup allows, drawn at random or listed in full.

use std::iter::repeat_n;

use itertools::Itertools;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::setup::{HOME, Setup};
use super::world::World;
use crate::games::grid::{Tile, TileSet};

const DRAWS: usize = 200_000;
const STATED_ODDS_AGAINST_A_PIT: u64 = 4;
/// What all pit layouts weigh together under any other chance. The exact solver's sums must fit.
const TOTAL_WEIGHT: f64 = 3e10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("none of {DRAWS} random worlds can be won without risk: use fewer pits or a larger board")]
pub struct NoWinnableWorld;

impl World {
    /// A world drawn from the prior. A seed gives the same world in every release.
    pub fn random(setup: Setup, seed: u64) -> Self {
        draw(setup, &mut ChaCha8Rng::seed_from_u64(seed))
    }

    /// A random world that `rules` and `safe` win, whether or not they may fire probe shots.
    pub fn random_winnable(setup: Setup, seed: u64) -> Result<Self, NoWinnableWorld> {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut worlds = (0..DRAWS).map(|_| draw(setup, &mut rng));
        worlds.find(Self::is_winnable_without_risk).ok_or(NoWinnableWorld)
    }
}

fn draw(setup: Setup, rng: &mut ChaCha8Rng) -> World {
    let mut free: Vec<Tile> = setup.size().tiles().filter(|&tile| tile != HOME).collect();
    let mut pick = |keep_free: bool| {
        let at = rng.random_range(0..free.len() as u32) as usize;
        if keep_free { free[at] } else { free.swap_remove(at) }
    };
    let (wumpus, gold) = (pick(setup.shares_tiles()), pick(setup.shares_tiles()));
    let pits = match setup.pits() {
        Some(count) => (0..count).map(|_| pick(false)).collect(),
        None => free.into_iter().filter(|_| setup.pit_chance().happens(rng)).collect(),
    };
    World::laid_out(setup, wumpus, gold, pits)
}

/// Each pair of tiles that the wumpus and the gold may have.
pub(super) fn placements(setup: Setup) -> Vec<(Tile, Tile)> {
    let tiles = || setup.size().tiles().filter(|&tile| tile != HOME);
    let pairs = tiles().flat_map(|wumpus| tiles().map(move |gold| (wumpus, gold)));
    pairs.filter(|(wumpus, gold)| wumpus != gold || setup.shares_tiles()).collect()
}

/// How many worlds have one placement of the wumpus and the gold; exact below 2^53.
pub(super) fn pit_layouts(setup: Setup) -> f64 {
    let room = setup.room_for_pits();
    match setup.pits() {
        Some(pits) => (0..pits.min(room - pits))
            .fold(1.0, |ways, i| ways * f64::from(room - i) / f64::from(i + 1)),
        None => 2f64.powi(room.into()),
    }
}

/// How likely one layout of `pits` pits is against the others, as a whole number.
pub(super) fn layout_weight(setup: Setup, pits: u16) -> u64 {
    let empty_tiles = setup.room_for_pits() - pits;
    match setup.pits() {
        Some(told) => (pits == told).into(),
        None if setup.has_stated_prior() => STATED_ODDS_AGAINST_A_PIT.pow(empty_tiles.into()),
        None => {
            // Plain products round alike on every machine, and `powi` may not.
            let chance = setup.pit_chance().value();
            let tiles =
                repeat_n(chance, pits.into()).chain(repeat_n(1.0 - chance, empty_tiles.into()));
            ((TOTAL_WEIGHT * tiles.product::<f64>()).round() as u64).max(1)
        }
    }
}

/// Every world with the wumpus and the gold on these tiles, and its weight in the prior.
pub(super) fn worlds_with(setup: Setup, wumpus: Tile, gold: Tile) -> Vec<(World, u64)> {
    let taken = |tile| tile == HOME || !setup.shares_tiles() && (tile == wumpus || tile == gold);
    let free: Vec<_> = setup.size().tiles().filter(|&tile| !taken(tile)).collect();
    let room = setup.room_for_pits();
    let counts = setup.pits().map_or(0..=room, |pits| pits..=pits);
    let mut worlds = Vec::new();
    for count in counts {
        let weight = layout_weight(setup, count);
        let layouts = free.iter().copied().combinations(count.into()).map(TileSet::from_iter);
        worlds.extend(layouts.map(|pits| (World::laid_out(setup, wumpus, gold, pits), weight)));
    }
    worlds
}
