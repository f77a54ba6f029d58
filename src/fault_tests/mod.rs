//! Whole games on virtual time: the real agent, referee and drivers over a network that loses,
//! repeats, reorders and delays messages, with the agent killed and started again.

mod network;
mod robot;
mod run;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use self::network::NetworkFaults;
use self::run::{Run, Searches};
use crate::games::grid::Size;
use crate::games::puzzle::Puzzle;
use crate::games::wumpus::{Policy, Settings};
use crate::play::offline;
use crate::play::pick::Pick;
use crate::protocol::{Command, Game, Message, State};

const GAMES_BY_DEFAULT: u64 = 3000;
const EPISODE: u32 = 7;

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
    let pick = Pick { game: Some(game), source: None, seed, size, pits, winnable: false };
    (pick.puzzle().unwrap().0, Settings { policy, probe_shots: true })
}

/// Returns how often the agent was restarted.
fn play_and_check(seed: u64, searches: &Searches) -> u64 {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let (puzzle, settings) = scenario(seed, &mut random);
    let mut agent = searches.agent_that_has_solved(&puzzle, settings);
    let flawless = offline::play_with(&mut agent, puzzle.clone(), true, EPISODE);
    let expected: Vec<&Command> = (flawless.messages.iter())
        .filter_map(|message| if let Message::Command(c) = message { Some(c) } else { None })
        .collect();

    let faults = NetworkFaults::random(&mut random);
    let mut run = Run::new(puzzle, settings, faults, random, searches);
    let ending = run.finish().unwrap_or_else(|| panic!("seed {seed} never ended in {faults:?}"));

    assert_eq!(ending.state, flawless.ending.state, "seed {seed}: {}", ending.reason);
    assert!(settings.policy != Policy::Safe || ending.state != State::Died, "seed {seed}");
    assert_eq!(run.referee.is_won(), ending.state == State::Won, "seed {seed}");
    for command in &run.commands {
        assert!(command.same_order(expected[command.step as usize - 1]), "seed {seed}: {command}");
    }
    for robot in &run.robots {
        let own: Vec<_> = expected.iter().copied().filter(|c| c.robot == robot.name).collect();
        robot.check_that_it_did_each_once(&own).unwrap_or_else(|why| panic!("seed {seed}: {why}"));
    }
    run.restarts
}

/// `WOMPER_FAULT_GAMES=100000 cargo test --release faults` plays the full number.
#[test]
fn faults_never_change_a_game() {
    let games = std::env::var("WOMPER_FAULT_GAMES");
    let games = games.map_or(GAMES_BY_DEFAULT, |number| number.parse().unwrap());
    let searches = Searches::default();

    let restarts: u64 =
        (0..games).into_par_iter().map(|seed| play_and_check(seed, &searches)).sum();

    println!("{games} games, {restarts} restarts");
    assert!(restarts > games / 2, "only {restarts} restarts: the faults are not being injected");
}
