//! What recordings and seeds rely on, and no release may change.

use super::{ACTS, play, setup, strategy};
use crate::games::wumpus::world_file::tests::grid_text;
use crate::games::wumpus::{Policy, Variant, World};

#[test]
fn a_seed_gives_the_same_world_for_ever() {
    let rows = |world: World| grid_text(&world).trim().replace('\n', "/");
    let (untold, told) =
        (setup(Variant::Wumpus, 4, 4, None), setup(Variant::Classic, 5, 3, Some(3)));
    let worlds = [
        World::random(untold, 7),
        World::random(told, 7),
        World::random_winnable(untold, 7).unwrap(),
    ];
    assert_eq!(
        worlds.map(rows),
        ["...G/..../..P./.P.W", ".,.,.,.,P/.,.,.,.,./.,.,W,GP,P", "...G/.P../..../...W"]
    );
}

/// A line of the file is a board's side, a seed, and the moves in that world with two pits.
#[test]
fn rules_makes_the_same_moves_for_ever() {
    let games = include_str!("../../../../../tests/data/rules_moves.txt");
    let mut changed = Vec::new();
    for line in games.lines() {
        let [side, seed, before] = line.split(' ').collect::<Vec<_>>()[..] else {
            panic!("not a side, a seed and moves: {line}");
        };
        let side = side.parse().unwrap();
        let setup = setup(Variant::Wumpus, side, side, Some(2));
        let world = World::random(setup, seed.parse().unwrap());
        let mut now = String::new();
        play(&strategy(setup, Policy::Rules, true), world, |_, _, decision| {
            now.extend(ACTS.iter().filter(|pair| pair.1 == decision.act).map(|pair| pair.0));
        });
        if now != before {
            let step = 1 + now.chars().zip(before.chars()).take_while(|(a, b)| a == b).count();
            changed.push(format!(
                "from step {step} of `womper play --policy rules --pits 2 --size {side} --seed \
                 {seed}`:\n  before {before}\n  now    {now}"
            ));
        }
    }
    assert_eq!(games.lines().count(), 600);
    assert!(changed.is_empty(), "{} games changed, the first {}", changed.len(), changed[0]);
}
