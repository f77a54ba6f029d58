//! The games' numbers. A program plays them in that order, and is told each as its episode.

use itertools::Itertools;
use womper_core::games::wumpus::{Trial, World, Worlds};
use womper_core::pick::{seed_of_text, shuffled};

/// Sizes follow a pattern if so many of them are told by the one before.
const PATTERN_SHARE: f64 = 0.8;

/// For each game of the trials, in their order: its place in the order of play, from 0. Empty if
/// those orders are the same.
#[derive(Default)]
pub struct GameOrder(pub Vec<usize>);

impl GameOrder {
    /// `index` counts the trials' games from 0, and the number counts from 1.
    pub(super) fn number(&self, index: u64) -> u64 {
        self.0.get(index as usize).map_or(index, |&place| place as u64) + 1
    }

    /// Shuffles the games if a game's number would tell its size, and returns whether it has. The
    /// seed is made from the worlds, so it is as secret as they are.
    pub fn hide_sizes(&mut self, trials: &[Trial]) -> bool {
        if trials.len() < 2 {
            return false;
        }
        let worlds = trials.iter().flat_map(worlds).collect_vec();
        let played = (0..worlds.len()).sorted_by_key(|&index| self.number(index as u64));
        let sizes = played.map(|index| worlds[index].size()).collect_vec();
        let followers = sizes.iter().tuple_windows().into_group_map();
        let commonest = |next: &Vec<_>| next.iter().counts().into_values().max().unwrap_or(0);
        let told: usize = followers.values().map(commonest).sum();
        let has_pattern = (2..sizes.len().div_ceil(2)).contains(&followers.len())
            && told as f64 >= PATTERN_SHARE * sizes.len() as f64;
        if has_pattern {
            let rows: String = worlds.iter().flat_map(World::rows).collect();
            self.0 = shuffled(worlds.len(), seed_of_text(&rows));
        }
        has_pattern
    }

    /// Makes `tries` games in a row of each world.
    pub fn repeat(&mut self, trials: &mut [Trial], tries: usize) {
        for trial in trials {
            let repeated = worlds(trial).flat_map(|world| std::iter::repeat_n(world, tries));
            trial.worlds = Worlds::Listed(repeated.collect());
        }
        self.0 = self.0.iter().flat_map(|place| place * tries..(place + 1) * tries).collect();
    }
}

fn worlds(trial: &Trial) -> impl Iterator<Item = World> {
    (0..trial.batches()).flat_map(|at| trial.batch(at)).map(|(arena, _)| arena.world().clone())
}
