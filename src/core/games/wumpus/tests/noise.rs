//! Sensors that may be wrong: the arena's noise, the belief, and play.

use std::sync::Arc;

use itertools::iproduct;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::{VARIANTS, every_world, play_in, setup, signals, strategy, tally, world};
use crate::games::grid::Tile;
use crate::games::wumpus::Policy::{self, Safe};
use crate::games::wumpus::Variant::{Classic, Wumpus};
use crate::games::wumpus::belief::Knowledge;
use crate::games::wumpus::{
    Act, Arena, Conditions, Player, Sensors, Setup, Signals, Strategy, World, Worlds,
};

fn noisy(setup: Setup, error: f64) -> Setup {
    setup.under(Conditions::default().with_sensor_error(error).unwrap())
}

fn arena(setup: Setup, seed: u64) -> Arena {
    let sensors = Sensors { conditions: setup.conditions(), seed };
    Arena::new(World::random(setup, seed)).with_sensors(sensors)
}

#[test]
fn each_signal_is_wrong_as_often_as_asked_and_a_step_always_reads_the_same() {
    const READINGS: u32 = 10_000;
    let conditions = Conditions::default().with_sensor_error(0.1).unwrap();
    let mut arena = Arena::new(world(Wumpus, "...W/...G/P.../...."))
        .with_sensors(Sensors { conditions, seed: 3 });
    let mut wrong = [0; 4];
    for _ in 0..READINGS {
        let read = arena.act(Act::Sense);
        assert_eq!(read, arena.sense());
        assert!(!read.gold && !read.scream && !read.dead);
        let errors = [!read.breeze, read.stench, read.glitter, read.stench && read.glitter];
        wrong.iter_mut().zip(errors).for_each(|(count, error)| *count += u32::from(error));
    }
    for (count, chance) in wrong.into_iter().zip([0.1, 0.1, 0.1, 0.01]) {
        assert!((f64::from(count) / f64::from(READINGS) / chance - 1.0).abs() < 0.25, "{wrong:?}");
    }
}

#[test]
fn the_belief_and_its_doubts_agree_with_weighing_every_world() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let boards = [(3, 3, None), (2, 5, Some(2)), (4, 4, Some(1)), (4, 3, Some(3))];
    for (variant, (width, height, pits)) in iproduct!(VARIANTS, boards) {
        let setup = noisy(setup(variant, width, height, pits), 0.2);
        (0..4).for_each(|_| walk(setup, &mut rng));
    }
}

fn walk(setup: Setup, rng: &mut ChaCha8Rng) {
    let error = setup.conditions().sensor_error();
    let mut worlds: Vec<_> =
        every_world(setup).map(|(world, weight)| (Arena::new(world), weight as f64)).collect();
    let (mut truth, mut knowledge) = (arena(setup, rng.random()), Knowledge::new(setup));
    for _ in 0..25 {
        let read = truth.sense();
        knowledge.observe(read).unwrap();
        let certain = |it: Signals| (it.gold, it.scream, it.dead);
        worlds.retain(|(arena, _)| certain(arena.sense()) == certain(read));
        for (arena, weight) in &mut worlds {
            let Signals { breeze, stench, glitter, .. } = arena.sense();
            for agrees in [breeze == read.breeze, stench == read.stench, glitter == read.glitter] {
                *weight *= if agrees { 1.0 - error } else { error };
            }
        }
        let total: f64 = worlds.iter().map(|world| world.1).sum();
        let check = |chance: f64, holds: &dyn Fn(&Arena) -> bool| {
            let weight: f64 = worlds.iter().filter(|it| holds(&it.0)).map(|it| it.1).sum();
            assert!((chance - weight / total).abs() < 1e-6, "{chance} in {knowledge:?}");
        };
        for tile in setup.size().tiles() {
            check(knowledge.pit(tile), &|it| it.world().has_pit(tile));
            check(knowledge.wumpus(tile), &|it| it.wumpus_alive() && it.world().wumpus() == tile);
            check(knowledge.gold(tile), &|it| !it.has_gold() && it.world().gold() == tile);
        }
        for estimate in
            knowledge.signal_estimates().iter().filter(|it| it.signal.to_string() == "breeze")
        {
            let is_breezy = |it: &Arena| {
                setup.size().neighbours(estimate.tile).any(|tile: Tile| it.world().has_pit(tile))
            };
            check(estimate.error_chance, &|it| is_breezy(it) != estimate.is_there);
        }
        assert!(knowledge.likeliest(knowledge.pose).is_some());

        let mut acts = vec![Act::Left, Act::Right];
        let mut ahead = truth.clone();
        if !ahead.act(Act::Forward).dead && ahead.pose() != truth.pose() {
            acts.extend([Act::Forward; 6]);
        }
        acts.extend((knowledge.shot.is_none() && read.stench).then_some(Act::Shoot));
        let act = if knowledge.is_on_gold() { Act::Grab } else { *acts.choose(rng).unwrap() };
        knowledge.act(act);
        truth.act(act);
        worlds.iter_mut().for_each(|(arena, _)| _ = arena.act(act));
    }
}

#[test]
fn safe_keeps_its_wins_and_its_life_at_five_percent() {
    let setup = setup(Wumpus, 4, 4, Some(2));
    let [sure, unsure] = [setup, noisy(setup, 0.05)].map(|setup| {
        tally(&strategy(setup, Safe, true), Worlds::Sample { count: 1000, first_seed: 0 })
    });
    assert!(unsure.won * 100 >= sure.won * 98, "{} of {}", unsure.won, sure.won);
    assert!(unsure.died <= 2, "{}", unsure.died);
    assert!(unsure.mean(unsure.actions) < sure.mean(sure.actions) + 6.0);
}

#[test]
fn a_doubt_is_checked_before_the_step_that_it_matters_to() {
    let mut player = Player::new(strategy(noisy(setup(Wumpus, 4, 4, Some(2)), 0.05), Safe, true));
    let mut decide = || {
        player.observe(signals("")).unwrap();
        player.decide()
    };
    let (first, second) = (decide(), decide());
    assert_eq!((first.act, second.act), (Act::Sense, Act::Forward));
    assert!(first.reason.starts_with("checking before entering (0,1): "), "{}", first.reason);
    assert!(second.reason.starts_with("(0,1) looks safe (0.0"), "{}", second.reason);
}

#[test]
fn every_policy_ends_its_noisy_games_and_repeats_them_exactly() {
    let boards = [(2, 2, Some(1), 0.3), (3, 3, None, 0.2), (5, 6, Some(4), 0.1)];
    for (variant, policy, (width, height, pits, error)) in iproduct!(VARIANTS, Policy::ALL, boards)
    {
        if (variant, policy) == (Classic, Policy::Rules) {
            continue;
        }
        let setup = noisy(setup(variant, width, height, pits), error);
        let strategy = strategy(setup, policy, true);
        let decisions = |seed| {
            let mut decisions = Vec::new();
            play_in(&strategy, arena(setup, seed), |_, _, it| decisions.push(it.clone()));
            decisions
        };
        (0..2).for_each(|seed| assert_eq!(decisions(seed), decisions(seed)));
    }
}

/// Plays to the finish on signals that come from no world, and gives the number of warnings.
fn survive(strategy: &Arc<Strategy>, mut sense: impl FnMut(u32) -> Signals) -> usize {
    let (mut player, mut warnings) = (Player::new(Arc::clone(strategy)), 0);
    for step in 0..5000 {
        player.observe(sense(step)).unwrap();
        warnings += player.take_warning().iter().len();
        if player.decide().act == Act::Finish {
            assert_eq!(player.pose().tile, Tile::new(0, 0));
            return warnings;
        }
    }
    panic!("the game does not end");
}

#[test]
fn with_broken_sensors_the_robot_goes_home_and_never_faults() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for (variant, pits) in iproduct!(VARIANTS, [Some(0), Some(2)]) {
        let strategy = strategy(noisy(setup(variant, 4, 4, pits), 0.05), Safe, true);
        for stuck in ["", "b", "s", "g", "bsg"] {
            survive(&strategy, |_| signals(stuck));
            survive(&strategy, |step| signals(if step % 2 == 0 { stuck } else { "" }));
        }
        survive(&strategy, |_| {
            let [breeze, stench, glitter] = rng.random();
            Signals { breeze, stench, glitter, ..Signals::default() }
        });
        for impossible in ["$", "!"] {
            assert_eq!(survive(&strategy, |_| signals(impossible)), 1);
        }
    }
}
