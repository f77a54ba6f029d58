//! Which world or board to play, as chosen by flags or by node parameters.

use anyhow::ensure;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use crate::games::grid::Size;
use crate::games::puzzle::Puzzle;
use crate::games::wumpus::{Conditions, SetRules, Setup, Variant, World};
use crate::games::{files, hotspot};
use crate::protocol::{Game, SETUP_BIT, SIMULATED_EPISODES, is_simulated};

/// A seeded Hot Spot board is small enough to watch.
const SEEDED_JUMPS: usize = 4;
const SEEDED_ROBOTS: u32 = 5;

/// Seeds have 53 bits, which any JSON reader keeps whole.
const SEEDS: u64 = 1 << 53;

/// One of too many to try them all.
pub fn secret_seed() -> u64 {
    rand::random_range(SEEDS / 2..SEEDS)
}

/// The numbers below `count`, in the order that `seed` gives them.
pub fn shuffled(count: usize, seed: u64) -> Vec<usize> {
    let mut order: Vec<_> = (0..count).collect();
    order.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
    order
}

/// The FNV-1a hash, which must never change.
pub fn seed_of_text(text: &str) -> u64 {
    let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    text.trim().bytes().fold(0xcbf2_9ce4_8422_2325, mix) % SEEDS
}

#[derive(Clone, Debug)]
pub struct PuzzlePick {
    /// With `None`, `source` decides the game, and a seeded puzzle is `wumpus`.
    pub game: Option<Game>,
    /// A file, or the rows themselves. With `None`, the other fields describe a seeded puzzle.
    pub source: Option<String>,
    pub seed: u64,
    pub size: Size,
    pub pits: Option<u16>,
    pub winnable: bool,
    /// Only the chance of a pit affects a seeded world.
    pub conditions: Conditions,
}

impl PuzzlePick {
    /// The puzzle, and any warnings about its file.
    pub fn puzzle(&self) -> anyhow::Result<(Puzzle, Vec<String>)> {
        self.puzzle_and_rules().map(|((puzzle, _), warnings)| (puzzle, warnings))
    }

    /// The same, with the rules that the first line of its file gives.
    pub fn puzzle_and_rules(&self) -> anyhow::Result<((Puzzle, SetRules), Vec<String>)> {
        let ((puzzle, rules), warnings) = match &self.source {
            Some(source) => files::puzzle_of_set(source, self.game.map(Game::variant))?,
            None => ((self.seeded_puzzle()?, SetRules::default()), Vec::new()),
        };
        if let (Puzzle::Wumpus(world), Some(told)) = (&puzzle, self.pits) {
            let found = world.pits().count();
            ensure!(found == usize::from(told), "pits is {told}, but the world has {found}");
        }
        Ok(((puzzle, rules), warnings))
    }

    fn seeded_puzzle(&self) -> anyhow::Result<Puzzle> {
        let Some(variant) = self.game.map_or(Some(Variant::Wumpus), Game::variant) else {
            return Ok(Puzzle::HotSpot(hotspot::generate(self.seed, SEEDED_JUMPS, SEEDED_ROBOTS)?));
        };
        let setup = Setup::new(variant, self.size, self.pits)?.under(self.conditions);
        if self.winnable {
            return Ok(Puzzle::Wumpus(World::random_winnable(setup, self.seed)?));
        }
        Ok(Puzzle::Wumpus(World::random(setup, self.seed)))
    }
}

/// Numbers a dealer's games, so that a real robot can tell those that it must not obey.
pub struct EpisodeNumbers {
    /// No game of this dealer is for a real robot.
    is_simulation: bool,
    /// These are counted, since random numbers from so small a range would soon repeat.
    simulated: u32,
}

impl EpisodeNumbers {
    pub fn new(is_simulation: bool) -> Self {
        Self { is_simulation, simulated: rand::random_range(SIMULATED_EPISODES) }
    }

    /// `is_by_hand` is for a game in which a person moves the robot.
    pub fn next(&mut self, is_by_hand: bool) -> u32 {
        if !self.is_simulation && !is_by_hand {
            return fresh_episode();
        }
        self.simulated += 1;
        if self.simulated == SIMULATED_EPISODES.end {
            self.simulated = SIMULATED_EPISODES.start;
        }
        self.simulated
    }
}

/// An episode number that real robots obey, and that no recent run is likely to have used.
pub fn fresh_episode() -> u32 {
    loop {
        let episode = rand::random_range(1..SETUP_BIT);
        if !is_simulated(episode) {
            return episode;
        }
    }
}

/// A node's identity, small enough to survive a JSON reader that has only doubles.
pub fn fresh_node_id() -> u64 {
    rand::random_range(1..1 << f64::MANTISSA_DIGITS)
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn a_simulation_uses_every_simulated_number_before_it_repeats_one() {
        let mut numbers = EpisodeNumbers::new(true);

        let used = SIMULATED_EPISODES.map(|_| numbers.next(false)).sorted();

        assert!(used.eq(SIMULATED_EPISODES));
    }

    #[test]
    fn a_real_game_never_gets_a_simulated_number() {
        let mut numbers = EpisodeNumbers::new(false);

        // Of this many draws from all numbers, 14 would be simulated.
        assert!((0..300_000).all(|_| !is_simulated(numbers.next(false))));
    }
}
