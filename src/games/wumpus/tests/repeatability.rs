//! What recordings and seeds rely on, and no release may change.

use super::{ACTS, play, setup, strategy};
use crate::games::wumpus::{Policy, Variant, World, grid_text};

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

#[test]
fn rules_makes_the_same_moves_for_ever() {
    let moves = |side, seed| {
        let setup = setup(Variant::Wumpus, side, side, Some(2));
        let mut letters = String::new();
        play(
            &strategy(setup, Policy::Rules, true),
            World::random(setup, seed),
            |_, _, decision| {
                letters
                    .extend(ACTS.iter().filter(|pair| pair.1 == decision.act).map(|pair| pair.0));
            },
        );
        letters
    };
    let letters = (0..600).flat_map(|seed| moves(4 + seed as u8 % 3, seed).into_bytes());
    let checksum =
        letters.fold(0u32, |sum, letter| sum.wrapping_mul(31).wrapping_add(letter.into()));
    assert_eq!(checksum, 1_732_594_422);
}
