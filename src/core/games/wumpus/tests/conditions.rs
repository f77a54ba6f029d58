//! Arenas that go silent with the gold, or have another chance of a pit.

use itertools::iproduct;

use super::{VARIANTS, play_in, setup, signals, strategy, tally, world};
use crate::games::wumpus::Policy::{Bold, Rules, Safe, Score};
use crate::games::wumpus::Variant::{Classic, Wumpus};
use crate::games::wumpus::{
    Act, Arena, Conditions, Outcome, Player, Sensors, Signals, Tally, Trial, World, Worlds,
};

fn silent() -> Conditions {
    Conditions::default().with_silent_with_gold(true)
}

fn pit_chance(chance: f64) -> Conditions {
    Conditions::default().with_pit_chance(chance).unwrap()
}

#[test]
fn silence_with_the_gold_costs_no_win_and_no_life() {
    let games =
        [(Wumpus, Rules), (Wumpus, Safe), (Classic, Safe), (Wumpus, Bold), (Classic, Score)];
    for ((variant, policy), (side, pits)) in iproduct!(games, [(4, Some(2)), (6, None)]) {
        let setup = setup(variant, side, side, pits);
        let [loud, silent] = [setup, setup.under(silent())].map(|setup| {
            tally(&strategy(setup, policy, true), Worlds::Sample { count: 200, first_seed: 0 })
        });
        assert_eq!((silent.won, silent.died), (loud.won, loud.died), "{setup} {policy}");
        assert!(policy != Rules || silent == loud, "`rules` walks the same way");
    }
}

#[test]
fn a_silent_arena_gives_no_signal_from_the_grab_on() {
    let sensors = Sensors { conditions: silent().with_sensor_error(0.4).unwrap(), seed: 0 };
    let mut arena = Arena::new(world(Wumpus, "..../P.../GW../....")).with_sensors(sensors);
    assert!(arena.act(Act::Forward).gold);
    for act in [Act::Grab, Act::Sense, Act::Sense, Act::Left, Act::Right] {
        assert_eq!(arena.act(act), Signals::default());
    }
    assert!(arena.act(Act::Forward).dead);
}

#[test]
fn an_impossible_percept_after_the_grab_sends_the_robot_home_over_explored_tiles() {
    let mut shortcuts = 0;
    for (conditions, seed) in iproduct!([Conditions::default(), silent()], 0..40) {
        let setup = setup(Wumpus, 6, 6, Some(2)).under(conditions);
        let (strategy, world) = (strategy(setup, Safe, true), World::random(setup, seed));
        let leaves_explored = |player: &Player| {
            player.has_gold() && !player.belief().explored[setup.size().index(player.pose().tile)]
        };
        let undisturbed = play_in(&strategy, Arena::new(world.clone()), |player, _, _| {
            shortcuts += u32::from(leaves_explored(player));
        });

        let (mut player, mut arena) = (Player::new(strategy), Arena::new(world));
        let mut warnings = Vec::new();
        while arena.outcome().is_none() {
            player.observe(if arena.has_gold() { signals("g") } else { arena.sense() }).unwrap();
            warnings.extend(player.take_warning());
            arena.act(player.decide().act);
            assert!(!leaves_explored(&player), "seed {seed}");
        }
        assert_eq!(arena.outcome(), undisturbed.outcome());
        assert_eq!(warnings.len(), usize::from(arena.outcome() == Some(Outcome::Won)));
        assert!(warnings.iter().all(|it| it.to_string().contains("contradicts grabbing the gold")));
    }
    assert!(shortcuts > 0, "no game had a shortcut to give up");
}

#[test]
fn the_solver_plays_best_for_the_chance_that_it_is_told() {
    let stated = setup(Classic, 3, 3, None);
    for chance in [0.05, 0.45] {
        let setup = stated.under(pit_chance(chance));
        let trial = Trial { setup, worlds: Worlds::all(setup).unwrap() };
        let [told, not_told] = [setup, stated].map(|believed| {
            let strategy = strategy(believed, Score, true);
            (0..trial.batches()).fold(Tally::default(), |sum, at| sum + trial.play(&strategy, at))
        });
        assert!(told.mean(told.score) > not_told.mean(not_told.score) + 1.0, "{chance}");
    }
}

#[test]
fn safe_never_dies_at_the_least_or_greatest_chance_of_a_pit() {
    for (variant, side, chance) in iproduct!(VARIANTS, [3, 16], [0.001, 0.95]) {
        let setup = setup(variant, side, side, None).under(pit_chance(chance));
        let worlds = Worlds::Sample { count: 5, first_seed: 0 };
        assert_eq!(tally(&strategy(setup, Safe, true), worlds).died, 0);
    }
}

#[test]
fn a_chance_out_of_range_is_refused_by_name() {
    let stated = Conditions::default();
    for value in [-0.1, 0.5, 0.499_999_9, 5.0, f64::NAN, f64::INFINITY] {
        assert!(stated.with_sensor_error(value).unwrap_err().to_string().contains("sensor_error"));
    }
    for value in [-0.1, 0.0, 1.0, 15.0, f64::NAN] {
        assert!(stated.with_pit_chance(value).unwrap_err().to_string().contains("pit_chance"));
    }
    assert_eq!(stated.with_pit_chance(0.2).and_then(|it| it.with_sensor_error(0.0)), Ok(stated));
    assert!(stated.with_sensor_error(1e-9).unwrap().is_noisy());
}
