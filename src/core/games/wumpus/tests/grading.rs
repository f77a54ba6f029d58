//! Regret, against the scores that games really end with.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::{ACTS, VARIANTS, act, every_world, setup, strategy, world};
use crate::games::wumpus::{
    Act, Arena, GameResult, Grader, HOME, History, MistakeKind, Playout, Policy, Setup, Variant,
    Witness, World,
};

fn history_of(world: World, letters: &str) -> History {
    let mut arena = Arena::new(world);
    let mut history = History { percepts: vec![arena.sense()], ..History::default() };
    for act in letters.chars().map(act) {
        history.acts.push(act);
        history.percepts.push(arena.act(act));
    }
    history
}

/// A policy that does anything at all, but the same for the same percepts. It forfeits in the end,
/// which costs 1000 points unless the game counts as endless.
fn play_erratically(world: World, seed: u64) -> (History, GameResult) {
    let mut arena = Arena::new(world);
    let mut history = History { percepts: vec![arena.sense()], ..History::default() };
    while arena.outcome().is_none() && history.acts.len() < 25 {
        let mut hasher = FxHasher::default();
        (seed, &history.percepts).hash(&mut hasher);
        let act = act(b"FFFFFFLLRRSGGE"[(hasher.finish() % 1009) as usize % 14].into());
        let is_refused = act == Act::Finish && arena.pose().tile != HOME;
        let act = if is_refused { Act::Left } else { act };
        history.acts.push(act);
        history.percepts.push(arena.act(act));
    }
    history.forfeited = arena.outcome().is_none();
    history.is_endless = history.forfeited && seed % 2 == 1;
    let penalty = if history.forfeited && !history.is_endless { 1000 } else { 0 };
    (history, GameResult { score: arena.score() - penalty, ..GameResult::of(&arena) })
}

fn small_setups() -> impl Iterator<Item = Setup> {
    let boards = [(3, 2, None), (3, 3, Some(1))];
    itertools::iproduct!(VARIANTS, boards).map(|(game, (x, y, pits))| setup(game, x, y, pits))
}

/// Each game comes with its weight.
fn assert_regret_is_the_shortfall(
    grader: &Grader,
    games: impl Iterator<Item = (History, GameResult, u64)>,
) {
    let (mut sum, mut total) = (0.0, 0.0);
    for (history, result, weight) in games {
        let regret = grader.grade(&history).unwrap().regret.unwrap();
        sum += (regret + f64::from(result.score)) * weight as f64;
        total += weight as f64;
    }
    let optimum = grader.optimum().unwrap();
    assert!((sum / total - optimum).abs() < 1e-6, "{} is not {optimum}", sum / total);
}

fn games_of(setup: Setup, policy: Policy) -> impl Iterator<Item = (History, GameResult, u64)> {
    let worlds: Vec<_> =
        every_world(setup).map(|(world, weight)| (Arena::new(world), weight)).collect();
    let playouts = Playout::all(&strategy(setup, policy, true), &worlds);
    playouts.into_iter().map(move |Playout { history, result, worlds: indices }| {
        (history, result, indices.iter().map(|&at| worlds[at].1).sum())
    })
}

#[test]
fn the_score_policy_has_no_regret_anywhere() {
    for setup in small_setups().chain([setup(Variant::Wumpus, 4, 4, Some(1))]) {
        let grader = Grader::new(setup).unwrap();
        for (history, ..) in games_of(setup, Policy::Score) {
            assert_eq!(grader.grade(&history).unwrap().mistakes, [], "{setup}");
        }
    }
}

#[test]
fn mean_regret_is_the_optimum_less_the_mean_score_for_any_policy() {
    for setup in small_setups() {
        let grader = Grader::new(setup).unwrap();
        for policy in [Policy::Safe, Policy::Bold] {
            assert_regret_is_the_shortfall(&grader, games_of(setup, policy));
        }
        for seed in 0..3 {
            let games = every_world(setup).map(|(world, weight)| {
                let (history, result) = play_erratically(world, seed);
                (history, result, weight)
            });
            assert_regret_is_the_shortfall(&grader, games);
        }
    }
}

#[test]
fn the_same_holds_on_the_board_of_the_book() {
    let setup = setup(Variant::Wumpus, 4, 4, Some(1));
    let grader = Grader::new(setup).unwrap();
    assert_eq!(format!("{:.2}", grader.optimum().unwrap()), "845.82");
    assert_regret_is_the_shortfall(&grader, games_of(setup, Policy::Rules));
}

/// Bellman's equation, which only the true values solve.
#[test]
fn wherever_play_leads_no_action_gains_and_the_advised_one_costs_nothing() {
    for setup in small_setups().chain([setup(Variant::Wumpus, 4, 3, Some(2))]) {
        let grader = Grader::new(setup).unwrap();
        for seed in 0..25 {
            let (game, _) = play_erratically(World::random(setup, seed), seed);
            let mut witness = Witness::new(setup);
            for (done, &played) in game.acts.iter().enumerate() {
                witness.observe(game.percepts[done]).unwrap();
                let advised = grader.advise(&witness).act;
                let at_home = witness.pose().tile == HOME;
                for (_, act) in ACTS.into_iter().filter(|pair| pair.1 != Act::Finish || at_home) {
                    let cost = grader.cost(&witness, act).unwrap();
                    assert!(cost >= 0.0 && (act != advised || cost == 0.0), "{game:?} {done}");
                }
                witness.act(played);
            }
        }
    }
}

#[test]
fn each_kind_of_mistake_is_named_and_priced() {
    let cave = world(Variant::Wumpus, "..W/G../..P");
    let grader = Grader::new(cave.setup(true)).unwrap();
    for (letters, kind, cost, did) in [
        ("G", MistakeKind::Futile, 1.0, "grabbed on (0,0), where no gold lay"),
        ("FGLF", MistakeKind::Futile, 1.0, "walked into the wall at (0,1)"),
        ("FGS", MistakeKind::Shot, 11.0, "shot north from (0,1), where the wumpus could not be"),
        ("FF", MistakeKind::LeftGold, 2.0, "stepped onto (0,2)"),
        ("FLLFE", MistakeKind::GaveUp, 993.0, "finished, and left the gold on (0,1)"),
    ] {
        let history = history_of(cave.clone(), letters);
        let mistake = *grader.grade(&history).unwrap().mistakes.last().unwrap();
        assert_eq!((mistake.step as usize, mistake.kind), (letters.len(), kind), "{letters}");
        assert_eq!(
            (mistake.cost, &*grader.explain(&history, &[mistake])[0].did),
            (Some(cost), did)
        );
    }
}

#[test]
fn on_a_large_board_needless_risk_and_giving_up_are_flagged_without_a_cost() {
    let cave = world(Variant::Wumpus, "....G/....W/P..../...../.....");
    let grader = Grader::new(cave.setup(false)).unwrap();
    for (letters, kinds) in
        [("FF", &[MistakeKind::Risk][..]), ("E", &[MistakeKind::GaveUp]), ("FLLFLF", &[])]
    {
        let grade = grader.grade(&history_of(cave.clone(), letters)).unwrap();
        assert_eq!(grade.mistakes.iter().map(|m| m.kind).collect::<Vec<_>>(), kinds);
        assert!(grade.regret.is_none() && grade.mistakes.iter().all(|m| m.cost.is_none()));
    }
}
