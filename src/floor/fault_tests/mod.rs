//! Whole games on virtual time: the real agent, referee, drivers and watchdogs over a network that
//! loses, repeats, reorders and delays messages, while nodes restart, bases fail, and a person
//! stops, pauses and aborts. Everything is judged on the robots' true poses.

mod action_robot;
mod day;
mod events;
mod firmware;
mod flawless;
mod graph;
mod judge;
mod network;
mod robot;
mod run;
mod searches;
mod stops;
mod trace;

use std::collections::BTreeMap;

use itertools::Itertools;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use womper_core::games::grid::Size;
use womper_core::games::puzzle::Puzzle;
use womper_core::games::wumpus::{Policy, Settings};
use womper_core::pick::PuzzlePick;
use womper_core::protocol::Game;

use self::run::Run;
use self::searches::Searches;
use self::trace::Trace;

const GAMES_BY_DEFAULT: u64 = 2000;
const DAYS_BY_DEFAULT: u64 = 100;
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
    let (commands, ending) = searches.flawless_game(&puzzle, settings);

    // Half of the games meet only what they must survive.
    let must_survive = seed.is_multiple_of(2) == (seed / 16).is_multiple_of(2);
    let mut run = Run::new(puzzle, settings, commands, must_survive, random, searches);
    run.graph.trace = trace;
    let verdict = run.finish()?;

    if must_survive && verdict.as_ref().map(|verdict| verdict.state) != Some(ending.state) {
        return Err(format!("it ended as {verdict:?}, and not as {ending}"));
    }
    Ok(run.counts)
}

type Simulation = fn(u64, &Searches, Option<Trace>) -> Result<Counts, String>;

/// Plays as many seeds as the variable `count_name` says, and panics with every promise that was
/// broken. Each of `expected` must have happened once in 50 seeds. With `WOMPER_FAULT_SEED`, it
/// plays that seed alone, and prints all that happens.
fn play_all(simulation: Simulation, count_name: &str, usual_count: u64, expected: &[&str]) {
    let number = |name| std::env::var(name).ok().map(|number: String| number.parse().unwrap());
    let (only_seed, count) =
        (number("WOMPER_FAULT_SEED"), number(count_name).unwrap_or(usual_count));
    let (seeds, searches) =
        (only_seed.map_or(0..count, |seed| seed..seed + 1), Searches::default());
    let play = |seed| {
        simulation(seed, &searches, only_seed.map(|_| Trace::default()))
            .map_err(|why| format!("seed {seed}: {why}"))
    };
    let outcomes: Vec<_> = seeds.into_par_iter().map(play).collect();
    let (counts, failures): (Vec<_>, Vec<_>) = outcomes.into_iter().partition_result();
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
    let mut totals = Counts::new();
    for (name, count) in counts.into_iter().flatten() {
        *totals.entry(name).or_default() += count;
    }
    println!("{count_name}={count}: {totals:?}");
    for name in expected.iter().filter(|_| only_seed.is_none()) {
        assert!(totals.get(name) > Some(&(count / 50)), "too few {name}: {totals:?}");
    }
}

#[test]
fn faults_never_move_a_robot_wrongly_or_make_a_win_false() {
    let expected = [
        "agent restarts",
        "referee restarts",
        "driver restarts",
        "stops",
        "pauses",
        "aborts",
        "faulty bases",
        "second agents",
        "second drivers",
        "simulations nearby",
        "clock steps",
        "faulty files",
        "checks cut short",
        "games with firmware",
        "games with action servers",
        "games that the robot senses",
        "curves",
        "answers under way",
        "wins",
    ];
    play_all(play_and_check, "WOMPER_FAULT_GAMES", GAMES_BY_DEFAULT, &expected);
}

#[test]
fn an_open_day_has_no_contact_and_no_false_win_and_can_always_go_on() {
    let expected = [
        "manager restarts",
        "flat batteries",
        "stops",
        "robots carried",
        "seconds of driving together",
        "games ended for a carried robot",
        "late requests refused",
        "wins",
    ];
    play_all(day::play_and_check, "WOMPER_FAULT_DAYS", DAYS_BY_DEFAULT, &expected);
}
