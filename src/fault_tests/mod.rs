//! Whole games on virtual time: the real agent, referee, drivers and watchdogs over a network that
//! loses, repeats, reorders and delays messages, while nodes restart, bases fail, and a person
//! stops, pauses and aborts. Everything is judged on the robots' true poses.

mod events;
mod judge;
mod network;
mod robot;
mod run;
mod searches;
mod trace;

use std::collections::BTreeMap;

use itertools::Itertools;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use self::run::Run;
use self::searches::Searches;
use self::trace::Trace;
use crate::games::grid::Size;
use crate::games::puzzle::Puzzle;
use crate::games::wumpus::{Policy, Settings};
use crate::play::offline;
use crate::play::pick::PuzzlePick;
use crate::protocol::{Game, Message};

const GAMES_BY_DEFAULT: u64 = 2000;
const FIRST_EPISODE: u32 = 7;

/// How often each kind of thing happened.
type Counts = BTreeMap<&'static str, u64>;

fn scenario(seed: u64, random: &mut ChaCha8Rng) -> (Puzzle, Settings) {
    let (game, policy, pits) = match random.random_range(0..10) {
        0 => (Game::HotSpot, Policy::Safe, None),
        1 => (Game::Wumpus, Policy::Rules, Some(2)),
        2 => (Game::Classic, Policy::Bold, None),
        3..6 => (Game::Wumpus, Policy::Safe, Some(2)),
        _ => (Game::Wumpus, Policy::Safe, None),
    };
    // Finding a board takes far longer than playing it.
    let seed = if game == Game::HotSpot { seed % 16 } else { seed };
    let size = Size::STANDARD;
    let pick = PuzzlePick {
        game: Some(game),
        source: None,
        seed,
        size,
        pits,
        winnable: false,
        conditions: Default::default(),
    };
    (pick.puzzle().unwrap().0, Settings { policy, probe_shots: true })
}

fn play_and_check(seed: u64, searches: &Searches, trace: Option<Trace>) -> Result<Counts, String> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let (puzzle, settings) = scenario(seed, &mut random);
    let mut agent = searches.agent_that_has_solved(&puzzle, settings);
    let flawless = offline::play_with(&mut agent, puzzle.clone(), run::options(), FIRST_EPISODE);
    let commands = (flawless.messages.into_iter())
        .filter_map(|message| if let Message::Command(c) = message { Some(c) } else { None });

    // Half of the games meet only what they must survive.
    let must_survive = seed.is_multiple_of(2) == (seed / 16).is_multiple_of(2);
    let mut run = Run::new(puzzle, settings, commands.collect(), must_survive, random, searches);
    run.trace = trace;
    let verdict = run.finish()?;

    if must_survive && verdict.as_ref().map(|verdict| verdict.state) != Some(flawless.ending.state)
    {
        return Err(format!("it ended as {verdict:?}, and not as {}", flawless.ending));
    }
    Ok(run.counts)
}

/// Plays each seed's game, and panics with every promise that was broken.
fn play_all(seeds: impl IntoParallelIterator<Item = u64>, is_traced: bool) -> Counts {
    let searches = Searches::default();
    let play = |seed| {
        play_and_check(seed, &searches, is_traced.then(Trace::default))
            .map_err(|why| format!("seed {seed}: {why}"))
    };
    let outcomes: Vec<_> = seeds.into_par_iter().map(play).collect();
    let (counts, failures): (Vec<_>, Vec<_>) = outcomes.into_iter().partition_result();
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
    let mut totals = Counts::new();
    for (name, count) in counts.into_iter().flatten() {
        *totals.entry(name).or_default() += count;
    }
    totals
}

/// `WOMPER_FAULT_GAMES=100000 cargo test --lib faults` plays the full number, and
/// `WOMPER_FAULT_SEED` prints one game alone.
#[test]
fn faults_never_move_a_robot_wrongly_or_make_a_win_false() {
    let number = |name| std::env::var(name).ok().map(|number: String| number.parse().unwrap());
    if let Some(seed) = number("WOMPER_FAULT_SEED") {
        play_all([seed], true);
        return;
    }
    let games = number("WOMPER_FAULT_GAMES").unwrap_or(GAMES_BY_DEFAULT);

    let totals = play_all(0..games, false);

    println!("{games} games: {totals:?}");
    for name in [
        "agent restarts",
        "referee restarts",
        "driver restarts",
        "stops",
        "pauses",
        "aborts",
        "faulty bases",
        "curves",
        "wins",
    ] {
        assert!(totals.get(name) > Some(&(games / 50)), "too few {name}: {totals:?}");
    }
}
