//! The belief, and what it refuses, against counting every world.

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::{VARIANTS, every_world, setup};
use crate::games::grid::Tile;
use crate::games::wumpus::belief::Knowledge;
use crate::games::wumpus::{Act, Arena, Conditions, Setup, Signals, Variant, World};

type Worlds = Vec<(Arena, u64)>;

#[test]
fn the_belief_and_its_refusals_agree_with_brute_force_on_random_walks() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for variant in VARIANTS {
        for (width, height, pits, walks) in [
            (2, 2, None, 20),
            (2, 2, Some(1), 20),
            (3, 3, None, 40),
            (3, 3, Some(0), 10),
            (3, 3, Some(4), 40),
            (2, 6, None, 10),
            (4, 4, Some(1), 20),
            (4, 4, Some(2), 20),
            (5, 3, Some(3), 10),
        ] {
            let setup = setup(variant, width, height, pits);
            let worlds: Worlds =
                every_world(setup).map(|(world, weight)| (Arena::new(world), weight)).collect();
            (0..walks).for_each(|_| walk(setup, worlds.clone(), &mut rng));
        }
    }
}

#[test]
fn the_belief_follows_another_chance_of_a_pit() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for variant in VARIANTS {
        let conditions = Conditions::default().with_pit_chance(0.25).unwrap();
        let setup = setup(variant, 3, 3, None).under(conditions);
        let weighed = |(world, _): (World, u64)| {
            let empty_tiles = u32::from(setup.room_for_pits()) - world.pits().count() as u32;
            (Arena::new(world), 3u64.pow(empty_tiles))
        };
        let worlds: Worlds = every_world(setup).map(weighed).collect();
        (0..3).for_each(|_| walk(setup, worlds.clone(), &mut rng));
    }
}

/// Wanders through one world, stepping on any tile that happens to be harmless.
fn walk(setup: Setup, mut worlds: Worlds, rng: &mut ChaCha8Rng) {
    let mut truth = Arena::new(World::random(setup, rng.random()));
    let mut knowledge = Knowledge::new(setup);
    for _ in 0..60 {
        check_refusals(&knowledge, &worlds);
        knowledge.observe(truth.sense()).unwrap();
        worlds.retain(|(arena, _)| arena.sense() == truth.sense());
        check_odds(&knowledge, &worlds);

        let mut acts = vec![Act::Left, Act::Right];
        let mut ahead = truth.clone();
        if !ahead.act(Act::Forward).dead && ahead.pose() != truth.pose() {
            acts.extend([Act::Forward; 4]);
        }
        acts.extend((knowledge.shot.is_none() && truth.sense().stench).then_some(Act::Shoot));
        acts.extend((knowledge.shot.is_none() && rng.random_ratio(1, 8)).then_some(Act::Shoot));
        let act = if knowledge.is_on_gold() { Act::Grab } else { *acts.choose(rng).unwrap() };
        knowledge.act(act);
        truth.act(act);
        worlds.iter_mut().for_each(|(arena, _)| _ = arena.act(act));
    }
}

fn check_refusals(knowledge: &Knowledge, worlds: &Worlds) {
    let mut possible = Vec::new();
    for (arena, _) in worlds {
        if !possible.contains(&arena.sense()) {
            possible.push(arena.sense());
        }
    }
    for bits in 0..=32 {
        let [breeze, stench, glitter, gold, scream, dead] =
            [1, 2, 4, 8, 16, 32].map(|b| bits & b > 0);
        let sensed = Signals { breeze, stench, glitter, gold, scream, dead };
        // The two leniencies: a kill with no scream, and one of classic's two signals for gold.
        let meant = match knowledge.setup.variant() {
            Variant::Wumpus => Signals { scream: true, ..sensed },
            Variant::Classic => {
                Signals { gold: gold || glitter, glitter: gold || glitter, ..sensed }
            }
        };
        let mut tried = knowledge.clone();
        let verdict = tried.observe(sensed);
        let fits = possible.contains(&sensed) || possible.contains(&meant);
        assert_eq!(verdict.is_ok(), fits, "{sensed:?} gave {verdict:?} after {knowledge:?}");
        if let Err(contradiction) = verdict {
            let text = contradiction.to_string();
            assert!(text.contains(&format!("{} in step", knowledge.pose.tile)), "{text}");
            let summary = |it: &Knowledge| (it.odds_on(it.setup.size()), it.facts);
            assert_eq!(summary(&tried), summary(knowledge));
        }
    }
}

fn check_odds(knowledge: &Knowledge, worlds: &Worlds) {
    let size = knowledge.setup.size();
    let odds = knowledge.odds_on(size);
    let total: u64 = worlds.iter().map(|(_, weight)| weight).sum();
    let check = |chances: &[f64], holds: fn(&Arena, Tile) -> bool| {
        for (tile, &chance) in size.tiles().zip(chances) {
            let weight: u64 = worlds.iter().filter(|w| holds(&w.0, tile)).map(|w| w.1).sum();
            let tolerance = if weight == 0 || weight == total { 0.0 } else { 1e-12 };
            let counted = weight as f64 / total as f64;
            assert!((chance - counted).abs() <= tolerance, "{tile}: {counted} {knowledge:?}");
        }
    };
    check(&odds.pit, |arena, tile| arena.world().has_pit(tile));
    check(&odds.wumpus, |arena, tile| arena.wumpus_alive() && arena.world().wumpus() == tile);
    check(&odds.gold, |arena, tile| !arena.has_gold() && arena.world().gold() == tile);
}

#[test]
fn drawn_worlds_follow_the_odds() {
    const DRAWS: usize = 20_000;
    for (variant, pits) in VARIANTS.into_iter().flat_map(|v| [(v, None), (v, Some(4))]) {
        let mut knowledge = Knowledge::new(setup(variant, 5, 4, pits));
        knowledge.observe(super::signals("b")).unwrap();
        knowledge.act(Act::Forward);
        knowledge.observe(super::signals("bs")).unwrap();
        let drawn = knowledge.sample(DRAWS);
        for tile in knowledge.setup.size().tiles() {
            let pits = drawn.iter().filter(|world| world.pits.contains(tile)).count();
            let lairs = drawn.iter().filter(|world| world.wumpus == tile).count();
            for (count, chance) in [(pits, knowledge.pit(tile)), (lairs, knowledge.wumpus(tile))] {
                assert!((count as f64 / DRAWS as f64 - chance).abs() < 0.015, "{variant} {tile}");
            }
        }
    }
}

#[test]
fn random_worlds_follow_the_prior() {
    const DRAWS: u64 = 20_000;
    let priors = [(None, 0.2), (None, 0.35), (Some(3), 0.2)];
    for (variant, (pits, chance)) in itertools::iproduct!(VARIANTS, priors) {
        let conditions = Conditions::default().with_pit_chance(chance).unwrap();
        let setup = setup(variant, 3, 4, pits).under(conditions);
        let worlds: Vec<_> = (0..DRAWS).map(|seed| World::random(setup, seed)).collect();
        let prior = Knowledge::new(setup);
        for tile in setup.size().tiles() {
            let close = |chance: f64, holds: &dyn Fn(&&World) -> bool| {
                (worlds.iter().filter(holds).count() as f64 / DRAWS as f64 - chance).abs() < 0.015
            };
            assert!(close(prior.pit(tile), &|world| world.has_pit(tile)));
            assert!(close(prior.wumpus(tile), &|world| world.wumpus() == tile));
            assert!(close(prior.gold(tile), &|world| world.gold() == tile));
        }
    }
}
