//! Boards of untold size: the belief against counting every world of every size, and the policies.

use itertools::iproduct;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::{VARIANTS, every_world, setup, strategy};
use crate::games::grid::Tile;
use crate::games::wumpus::belief::Knowledge;
use crate::games::wumpus::{Act, Arena, Policy, Setup, Sides, Trial, Variant, World, Worlds};

/// Each with its chance, given its size.
type Arenas = Vec<(Arena, f64)>;

#[test]
fn the_belief_agrees_with_counting_the_worlds_of_every_size() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for (variant, (sides, pits)) in
        iproduct!(VARIANTS, [("2-3", None), ("2-4", Some(1)), ("3-4", Some(2))])
    {
        let sides: Sides = sides.parse().unwrap();
        let setups: Vec<Setup> =
            sides.sizes().map(|size| setup(variant, size.width, size.height, pits)).collect();
        let mut arenas = Arenas::new();
        for &setup in &setups {
            let total: u64 = every_world(setup).map(|(_, weight)| weight).sum();
            let weighed = |(world, weight)| (Arena::new(world), weight as f64 / total as f64);
            arenas.extend(every_world(setup).map(weighed));
        }
        for &setup in setups.iter().cycle().take(18) {
            walk(setup.hiding_size(Some(sides)), arenas.clone(), &mut rng);
        }
    }
}

/// Wanders through one world, into its walls too.
fn walk(setup: Setup, mut arenas: Arenas, rng: &mut ChaCha8Rng) {
    let mut truth = Arena::new(World::random(setup, rng.random()));
    let mut knowledge = Knowledge::new(setup);
    for _ in 0..40 {
        if knowledge.pose != truth.pose() {
            knowledge.bump().unwrap();
        }
        knowledge.observe(truth.sense()).unwrap();
        arenas.retain(|(arena, _)| (arena.sense(), arena.pose()) == (truth.sense(), truth.pose()));
        check_chances(&knowledge, &arenas);

        let mut acts = vec![Act::Left, Act::Right];
        if !truth.clone().act(Act::Forward).dead {
            acts.extend([Act::Forward; 4]);
        }
        acts.extend((knowledge.shot.is_none() && rng.random_ratio(1, 4)).then_some(Act::Shoot));
        let act = if knowledge.is_on_gold() { Act::Grab } else { *acts.choose(rng).unwrap() };
        knowledge.act(act);
        truth.act(act);
        arenas.iter_mut().for_each(|(arena, _)| _ = arena.act(act));
    }
}

fn check_chances(knowledge: &Knowledge, arenas: &Arenas) {
    let total: f64 = arenas.iter().map(|(_, weight)| weight).sum();
    for tile in knowledge.setup.size().tiles() {
        let weight = |holds: fn(&Arena, Tile) -> bool| -> f64 {
            let on_board = arenas.iter().filter(|(arena, _)| arena.world().size().contains(tile));
            on_board.filter(|(arena, _)| holds(arena, tile)).map(|(_, weight)| weight).sum()
        };
        let (on_board, deadly) = (weight(|_, _| true), weight(Arena::is_deadly));
        let gold = weight(|arena, tile| !arena.has_gold() && arena.world().gold() == tile);
        for (name, believed, counted) in [
            ("on the board", knowledge.on_board(tile), on_board / total),
            ("pit", knowledge.pit(tile), weight(|it, tile| it.world().has_pit(tile)) / on_board),
            ("risk", knowledge.risk(tile), deadly / on_board),
            ("gold", knowledge.gold(tile), gold / total),
        ] {
            let is_off = (believed - counted).abs() > 1e-9 || believed.is_nan() != counted.is_nan();
            assert!(!is_off, "{name} at {tile}: {believed}, not {counted}, in {knowledge:?}");
        }
        assert!(on_board == 0.0 || (knowledge.risk(tile) == 0.0) == (deadly == 0.0), "{tile}");
    }
}

#[test]
fn safe_never_dies_and_wins_nearly_as_often_as_when_it_is_told_the_size() {
    for (size, variant) in iproduct!(Sides::USUAL.sizes(), VARIANTS) {
        let told = setup(variant, size.width, size.height, None);
        let [told, hidden] = [told, told.hiding_size(Some(Sides::USUAL))].map(|setup| {
            let trial = Trial { setup, worlds: Worlds::Sample { count: 20, first_seed: 0 } };
            trial.play(&strategy(setup, Policy::Safe, true), 0)
        });
        assert_eq!(hidden.died, 0, "{variant} {size}");
        assert!(hidden.won + 3 >= told.won, "{variant} {size}: {hidden:?} {told:?}");
    }
}

#[test]
fn nothing_of_the_true_size_reaches_the_belief() {
    let [small, large] = [(4, 4), (7, 5)].map(|(width, height)| {
        Knowledge::new(setup(Variant::Classic, width, height, None).hiding_size(Some(Sides::USUAL)))
    });
    assert_eq!(format!("{small:?}"), format!("{large:?}"));
}

#[test]
fn a_bump_inside_the_smallest_board_is_refused() {
    let setup = setup(Variant::Classic, 4, 4, None).hiding_size(Some(Sides::USUAL));
    let mut knowledge = Knowledge::new(setup);
    knowledge.observe(super::signals("")).unwrap();
    knowledge.act(Act::Forward);
    assert!(knowledge.bump().unwrap_err().to_string().contains("with sides of 4-7"));
}
