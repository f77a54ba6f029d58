//! Plays a policy over many worlds.

use std::sync::Arc;

use super::arena::Arena;
use super::history::{GameResult, History};
use super::player::Player;
use super::policy::Strategy;
use super::prior::{pit_layouts, placements, worlds_with};
use super::sensors::Sensors;
use super::setup::Setup;
use super::world::World;
use crate::games::grid::Tile;

/// The most worlds that are played one by one.
const MOST_WORLDS: f64 = 1e8;
/// Small enough to keep every core busy, large enough for games to share their openings.
const BATCH: usize = 256;

/// Which worlds of a setup to play.
#[derive(Clone, Debug)]
pub enum Worlds {
    /// Every one, weighted by the prior. Holds the tiles of the wumpus and the gold.
    All(Vec<(Tile, Tile)>),
    /// Those that [`World::random`] gives for `count` seeds from `first_seed` up.
    Sample {
        count: usize,
        first_seed: u64,
    },
    Listed(Vec<World>),
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("this game has {0:.1e} worlds, and at most {MOST_WORLDS:e} can be played in full")]
pub struct TooManyWorlds(f64);

impl Worlds {
    pub fn all(setup: Setup) -> Result<Self, TooManyWorlds> {
        let placements = placements(setup);
        let count = placements.len() as f64 * pit_layouts(setup);
        if count > MOST_WORLDS { Err(TooManyWorlds(count)) } else { Ok(Self::All(placements)) }
    }
}

/// Worlds of one setup, in batches that can be played in any order and on any thread.
#[derive(Clone, Debug)]
pub struct Trial {
    pub setup: Setup,
    pub worlds: Worlds,
}

impl Trial {
    pub fn games(&self) -> u64 {
        match &self.worlds {
            Worlds::All(placements) => placements.len() as u64 * pit_layouts(self.setup) as u64,
            Worlds::Sample { count, .. } => *count as u64,
            Worlds::Listed(worlds) => worlds.len() as u64,
        }
    }

    pub fn batches(&self) -> usize {
        match &self.worlds {
            Worlds::All(placements) => placements.len(),
            _ => (self.games() as usize).div_ceil(BATCH),
        }
    }

    /// How many games the batches before this one hold.
    pub fn games_before(&self, batch: usize) -> u64 {
        let size = match &self.worlds {
            Worlds::All(_) => pit_layouts(self.setup) as u64,
            _ => BATCH as u64,
        };
        batch as u64 * size
    }

    /// The games of one batch, ready to play, and their weights.
    pub fn batch(&self, batch: usize) -> Vec<(Arena, u64)> {
        let indices = batch * BATCH..(self.games() as usize).min((batch + 1) * BATCH);
        let conditions = self.setup.conditions();
        let arena = |world, seed| Arena::new(world).with_sensors(Sensors { conditions, seed });
        match &self.worlds {
            Worlds::All(placements) => {
                let (wumpus, gold) = placements[batch];
                let worlds = worlds_with(self.setup, wumpus, gold).into_iter().zip(0..);
                worlds.map(|((world, weight), seed)| (arena(world, seed), weight)).collect()
            }
            Worlds::Sample { first_seed, .. } => {
                let seeds = indices.map(|index| first_seed.wrapping_add(index as u64));
                seeds.map(|seed| (arena(World::random(self.setup, seed), seed), 1)).collect()
            }
            Worlds::Listed(worlds) => {
                indices.map(|index| (arena(worlds[index].clone(), index as u64), 1)).collect()
            }
        }
    }
}

/// One course of a game, and the worlds in which the game takes it.
#[derive(Clone, Debug)]
pub struct Playout {
    pub history: History,
    pub result: GameResult,
    /// Indices into the batch.
    pub worlds: Vec<usize>,
}

impl Playout {
    /// Plays the real game in every world, which are all of one size. Worlds share one player until
    /// their percepts differ.
    pub fn all(strategy: &Arc<Strategy>, batch: &[(Arena, u64)]) -> Vec<Self> {
        let arenas = batch.iter().map(|(arena, _)| arena.clone()).enumerate();
        let player = Player::new(Arc::clone(strategy)).without_reasons();
        let mut pending = vec![(player, History::default(), arenas.collect::<Vec<_>>())];
        let mut playouts = Vec::new();
        while let Some((mut player, mut history, mut arenas)) = pending.pop() {
            let signals = arenas[0].1.sense();
            let others: Vec<_> =
                arenas.extract_if(1.., |(_, arena)| arena.sense() != signals).collect();
            if !others.is_empty() {
                pending.push((player.clone(), history.clone(), others));
            }
            let seen = player.meet_walls(arenas[0].1.world().size());
            seen.and_then(|()| player.observe(signals)).expect("a real world gave this percept");
            history.percepts.push(signals);
            if arenas[0].1.outcome().is_some() {
                let worlds = arenas.iter().map(|(index, _)| *index).collect();
                playouts.push(Self { history, result: GameResult::of(&arenas[0].1), worlds });
            } else {
                let act = player.decide().act;
                history.acts.push(act);
                arenas.iter_mut().for_each(|(_, arena)| arena.act_without_sensing(act));
                pending.push((player, history, arenas));
            }
        }
        playouts
    }
}
