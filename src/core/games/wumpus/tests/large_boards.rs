//! Play where the best is not known.

use itertools::iproduct;

use super::{VARIANTS, play, setup, strategy, tally};
use crate::games::wumpus::Policy::{Bold, Rules, Safe, Score};
use crate::games::wumpus::{Act, Outcome, Variant, World, Worlds};

#[test]
fn safe_never_dies_and_the_belief_never_rules_out_the_truth() {
    let boards =
        [(5, 5, None), (3, 16, Some(4)), (9, 7, Some(8)), (16, 16, None), (16, 16, Some(20))];
    for (variant, (width, height, pits), probes) in iproduct!(VARIANTS, boards, [true, false]) {
        let setup = setup(variant, width, height, pits);
        let (size, strategy) = (setup.size(), strategy(setup, Safe, probes));
        for seed in 0..12 {
            let end = play(&strategy, World::random(setup, seed), |player, arena, decision| {
                let (odds, world) = (player.belief(), arena.world());
                assert!(world.pits().all(|pit| odds.pit[size.index(pit)] > 0.0));
                assert_eq!(odds.wumpus[size.index(world.wumpus())] > 0.0, arena.wumpus_alive());
                let expected: f64 = odds.pit.iter().sum();
                assert!(pits.is_none_or(|pits| (expected - f64::from(pits)).abs() < 1e-9));
                assert!(
                    probes || decision.act != Act::Shoot || arena.clone().act(Act::Shoot).scream
                );
            });
            assert_ne!(end.outcome(), Some(Outcome::Died), "{setup}, seed {seed}");
        }
    }
}

#[test]
fn every_policy_ends_its_game_on_the_emptiest_and_fullest_boards() {
    for (variant, policy, side) in iproduct!(VARIANTS, [Safe, Bold, Score], [2, 4, 5, 16]) {
        let room = setup(variant, side, side, None).room_for_pits();
        for pits in [0, room / 2, room - 1, room] {
            let setup = setup(variant, side, side, Some(pits));
            let worlds = Worlds::Sample { count: 5, first_seed: 0 };
            let tally = tally(&strategy(setup, policy, true), worlds);
            assert_eq!(tally.games, 5);
            assert!(policy != Safe || tally.died == 0, "{setup}");
        }
    }
}

#[test]
fn each_policy_leads_in_what_it_plays_for() {
    let setup = setup(Variant::Wumpus, 5, 5, None);
    let worlds = || Worlds::Sample { count: 1500, first_seed: 0 };
    let [rules, safe, bold, score] =
        [Rules, Safe, Bold, Score].map(|policy| tally(&strategy(setup, policy, true), worlds()));
    assert!(rules.won < safe.won && safe.won < score.won && score.won < bold.won);
    assert!([rules, safe, bold].iter().all(|t| t.mean(t.score) < score.mean(score.score)));
    assert_eq!((rules.died, safe.died), (0, 0));
}

#[test]
fn winnable_worlds_are_won_by_rules_and_safe() {
    let boards = [(2, 2, None), (4, 4, None), (4, 4, Some(5)), (7, 6, None)];
    let players = [(Rules, false), (Safe, false), (Safe, true)];
    for (variant, (width, height, pits), (policy, probes)) in iproduct!(VARIANTS, boards, players) {
        if (variant, policy) != (Variant::Classic, Rules) {
            let setup = setup(variant, width, height, pits);
            let worlds =
                (0..100).map(|seed| World::random_winnable(setup, seed).unwrap()).collect();
            let tally = tally(&strategy(setup, policy, probes), Worlds::Listed(worlds));
            assert_eq!(tally.won, 100, "{setup} {policy}");
        }
    }
    assert!(World::random_winnable(setup(Variant::Wumpus, 2, 2, Some(1)), 0).is_err());
}
