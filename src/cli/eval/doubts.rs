//! What a teacher should know before trusting the marks.

use itertools::Itertools;
use womper_classroom::tournament::GameRecord;
use womper_core::games::wumpus::{SetRules, World};
use womper_core::pick::shuffled;

/// A seed below this may be one that a person chose, and so one that a student can guess.
pub(super) const LEAST_SECRET_SEED: u64 = 1 << 32;
/// An exam in a file is compared with the worlds of so many first seeds.
const SEEDS_TRIED: u64 = 20_000;
/// Fewer worlds could match by chance.
const TELLING_WORLDS: usize = 4;
/// A teacher may have changed or added later ones.
const COMPARED_WORLDS: usize = 20;
/// An honest agent can beat womper's policy, which is near the best, by at most this many points a game.
const HONEST_LEAD: f64 = 10.0;
/// Marks this many points apart should not be in their order by luck.
const RESOLUTION: f64 = 25.0;

/// The seed with which `womper generate` makes this exam, if it is easily guessed.
pub(super) fn small_seed(exam: &[(World, SetRules)]) -> Option<u64> {
    let is_from = |first_seed: u64, order: Vec<usize>| {
        exam.iter().zip(order).take(COMPARED_WORLDS).all(|((world, rules), drawn)| {
            let (setup, seed) = (world.setup(rules.has_chosen_pits), first_seed + drawn as u64);
            match rules.is_winnable {
                true => World::random_winnable(setup, seed).is_ok_and(|it| it == *world),
                false => World::random(setup, seed) == *world,
            }
        })
    };
    let mut seeds = (0..SEEDS_TRIED).filter(|_| exam.len() >= TELLING_WORLDS);
    seeds.find(|&seed| {
        is_from(seed, (0..exam.len()).collect()) || is_from(seed, shuffled(exam.len(), seed))
    })
}

/// Only first tries count, since an honest agent remembers a world in its later ones.
pub(super) fn too_good(games: &[GameRecord], tries: usize) -> Option<String> {
    let lead = |game: &GameRecord| Some(f64::from(game.result.score - game.reference?));
    let leads: Vec<_> = games.iter().step_by(tries).map(lead).collect::<Option<_>>()?;
    let (mean, error) = mean_and_error(&leads)?;
    (mean - 3.0 * error > HONEST_LEAD).then(|| {
        format!(
            "it beats womper's best policy by {mean:.0} ± {error:.0} points a game, which is too \
             good to be honest: it may know the worlds"
        )
    })
}

/// What each world adds to a mark.
pub(super) fn points_by_world(games: &[GameRecord], tries: usize) -> Vec<f64> {
    let points = |game: &GameRecord| game.regret.map_or(game.result.score.into(), |it| -it);
    games.chunks(tries).map(|it| it.iter().map(points).sum::<f64>() / tries as f64).collect()
}

/// Compares each student with the next in the ranking, world by world.
pub(super) fn too_small(class: &[Vec<f64>]) -> Option<String> {
    let total = |points: &Vec<f64>| points.iter().sum::<f64>();
    let ranked = class.iter().sorted_by(|a, b| total(a).total_cmp(&total(b)));
    let doubt = |(a, b): (&Vec<f64>, &Vec<f64>)| {
        let (gap, error) = mean_and_error(&b.iter().zip(a).map(|(b, a)| b - a).collect_vec())?;
        Some(2.0 * error).filter(|&luck| luck > gap.max(RESOLUTION))
    };
    let luck = ranked.tuple_windows().filter_map(doubt).reduce(f64::max)?;
    let needed = (class[0].len() as f64 * (luck / RESOLUTION).powi(2) / 100.0).ceil() * 100.0;
    Some(format!(
        "the exam is too small to rank this class, since luck moves one student against the next by \
         up to {luck:.0} points; about {needed} worlds would bring that down to {RESOLUTION}"
    ))
}

fn mean_and_error(values: &[f64]) -> Option<(f64, f64)> {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (values.len() > 1).then(|| (mean, (squares / (count - 1.0) / count).sqrt()))
}
