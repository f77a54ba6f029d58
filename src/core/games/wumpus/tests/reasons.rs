//! Every action has a reason, and what it claims holds in the real world.

use itertools::iproduct;

use super::{VARIANTS, play, setup, strategy, world};
use crate::games::grid::Tile;
use crate::games::wumpus::Policy::{self, Bold, Rules, Safe, Score};
use crate::games::wumpus::{Act, Arena, Settings, Strategy, Variant, World};

fn reasons(policy: Policy, rows: &str) -> Vec<String> {
    let world = world(Variant::Wumpus, rows);
    let mut reasons = Vec::new();
    let strategy = strategy(world.setup(false), policy, true);
    play(&strategy, world, |_, _, decision| reasons.push(decision.reason.clone()));
    reasons
}

#[test]
fn a_whole_game_in_words() {
    let expected = [
        "(0,1) is safe: no breeze or stench at (0,0); 50% chance of the gold",
        "the gold is here at (0,1)",
        "taking the gold home",
        "taking the gold home",
        "taking the gold home",
        "back at (0,0) with the gold",
    ];
    assert_eq!(reasons(Rules, "...W/..../G.../..P."), expected);
}

#[test]
fn probes_gambles_and_giving_up_give_their_odds() {
    assert_eq!(
        reasons(Safe, "...G/..../W.../....")[0],
        "probe shot: the wumpus is at (1,0) or (0,1); 50% chance of a hit"
    );
    assert_eq!(reasons(Bold, "W..G/..../P.../....")[0], "(0,1) is a gamble: 56% risk of a pit");
    assert_eq!(
        reasons(Safe, "W..G/..../P.../...."),
        ["giving up: no safe tile is left; the least risky is (1,0), with 56% risk of a pit"]
    );
}

/// The tiles named right after each `phrase`: one, or a list such as "(1,0), (2,1) or (0,3)".
fn named_after(reason: &str, phrase: &str) -> Option<Vec<Tile>> {
    let (_, rest) = reason.split_once(phrase)?;
    let list = rest.split([';', ':']).next()?.split(", and ").next()?;
    let tile = |text: &str| {
        let (x, y) = text.split_once(')')?.0.split_once(',')?;
        Some(Tile::new(x.parse().ok()?, y.parse().ok()?))
    };
    Some(list.split('(').filter_map(tile).collect())
}

/// A phrase, and what must be true of the tiles named after it.
type Claim<'a> = (&'a str, &'a dyn Fn(&[Tile]) -> bool);

fn check_claims(arena: &Arena, act: Act, reason: &str) {
    let world = arena.world();
    let around = |tile| world.size().neighbours(tile);
    let calm = |tiles: &[Tile]| around(tiles[0]).all(|tile| !world.has_pit(tile));
    let fresh = |tiles: &[Tile]| around(tiles[0]).all(|tile| tile != world.wumpus());
    let claims: [Claim<'_>; 6] = [
        ("no breeze at ", &calm),
        ("no stench at ", &fresh),
        ("no breeze or stench at ", &|tiles| calm(tiles) && fresh(tiles)),
        ("the wumpus is at ", &|tiles| tiles.contains(&world.wumpus())),
        ("the only pit is at ", &|tiles| world.pits().eq(tiles.iter().copied())),
        ("the pits are at ", &|tiles| world.pits().eq(tiles.iter().copied())),
    ];
    for (phrase, holds) in claims {
        assert!(
            named_after(reason, phrase).is_none_or(|tiles| holds(&tiles)),
            "{reason}: {world:?}"
        );
    }
    let sensed = arena.clone().act(act);
    assert!(!sensed.dead || reason.contains("is a gamble"), "{reason}");
    assert!(sensed.scream || !reason.starts_with("sure shot"), "{reason}");
    assert!(sensed.gold || !reason.starts_with('(') || !reason.ends_with("the gold is there"));
    assert!(!arena.wumpus_alive() || !reason.contains("dead") && !reason.contains("died"));
    assert_eq!(reason.starts_with("giving up: "), act == Act::Finish && !arena.has_gold());
    assert!((15..160).contains(&reason.len()) && !reason.contains('\n'), "{reason}");
}

#[test]
fn no_reason_claims_what_is_false() {
    let boards = [(4, 4, Some(1)), (4, 4, Some(3)), (4, 4, None), (6, 5, Some(3))];
    for (variant, (width, height, pits), policy) in
        iproduct!(VARIANTS, boards, [Rules, Safe, Bold, Score])
    {
        let setup = setup(variant, width, height, pits);
        if Strategy::supports(setup, Settings { policy, probe_shots: true }).is_ok() {
            let strategy = strategy(setup, policy, true);
            for world in (0..150).map(|seed| World::random(setup, seed)) {
                play(&strategy, world, |_, arena, it| check_claims(arena, it.act, &it.reason));
            }
        }
    }
}

#[test]
fn the_route_is_the_tiles_that_are_walked_next() {
    let world = world(Variant::Wumpus, "G..W/..../..../....");
    let mut routes = Vec::new();
    play(&strategy(world.setup(false), Rules, true), world, |it, _, _| routes.push(it.route()));
    assert_eq!(routes[4], [3, 2, 1, 0].map(|y| Tile::new(0, y)));
    assert_eq!(routes.last().unwrap(), &[Tile::new(0, 0)]);
}
