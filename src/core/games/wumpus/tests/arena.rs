//! The rules, as the referee plays them.

use super::{act, signals, world};
use crate::games::grid::{Heading, Size, Tile, TilePose};
use crate::games::wumpus::Variant::{Classic, Wumpus};
use crate::games::wumpus::{Arena, Outcome, Policy, Setup, Variant, World};

/// Plays a script such as `"F:s S:!"`: each action, and the signals that must follow it.
fn run(variant: Variant, rows: &str, script: &str) -> Arena {
    let mut arena = Arena::new(world(variant, rows));
    for step in script.split(' ') {
        let sensed = arena.act(act(step.chars().next().unwrap()));
        assert_eq!(sensed, signals(&step[1..]), "{step} in {script}");
    }
    arena
}

#[test]
fn a_kill_clears_the_stench_and_gold_glitters_until_it_is_grabbed() {
    let script = "F:s S:! F:g R:g F:b$ G:b R:b F F R F E";
    let arena = run(Wumpus, "..../WGP./..../...P", script);
    assert_eq!((arena.outcome(), arena.score()), (Some(Outcome::Won), 1000 - 12 - 10));
}

#[test]
fn the_short_arrow_misses_at_two_tiles_and_is_spent() {
    let arena = run(Wumpus, "...G/W.../..../....", "S F:s S:s F:d L:d");
    assert_eq!((arena.outcome(), arena.score()), (Some(Outcome::Died), -1000 - 4 - 10));
}

#[test]
fn the_classic_arrow_flies_on_and_the_carcass_stinks() {
    let arena = run(Classic, "..../..../..../.G.W", "S:! F:g$ G F:s F:s F:s E:s");
    assert_eq!((arena.pose().tile, arena.outcome()), (Tile::new(3, 0), Some(Outcome::GaveUp)));
    run(Classic, ".,.,.,G/.,.,.,./.,.,.,./.,WP,.,.", "S:bs! F:d");
}

#[test]
fn a_true_pose_from_a_simulator_can_kill() {
    let mut arena = Arena::new(world(Wumpus, "W..G/..../..../..P."));
    let at = |x| TilePose { tile: Tile::new(x, 0), heading: Heading::East };
    assert_eq!(arena.put(at(1)), signals("b"));
    assert_eq!((arena.put(at(99)), arena.actions()), (signals("b"), 1));
    assert_eq!(arena.put(at(2)), signals("d"));
    assert_eq!(arena.put(at(1)), signals("d"));
}

#[test]
fn a_bad_setup_names_the_limit() {
    let error = |variant, width, pits| Setup::new(variant, Size::new(width, 4), pits).unwrap_err();
    assert!(error(Wumpus, 17, None).to_string().ends_with("from 2x2 to 16x16"));
    assert!(error(Wumpus, 1, None).to_string().starts_with("the board is 1x4"));
    assert!(error(Wumpus, 4, Some(14)).to_string().ends_with("at most 13"));
    assert!(error(Classic, 4, Some(16)).to_string().ends_with("at most 15"));
    let unknown = "best".parse::<Policy>().unwrap_err().to_string();
    assert_eq!(unknown, "unknown policy \"best\": choose from rules, safe, bold, score");
}

#[test]
fn a_bad_layout_names_the_tile() {
    let (a, b) = (Tile::new(1, 0), Tile::new(2, 2));
    let new = |variant, gold, pit| World::new(variant, Size::STANDARD, a, gold, [pit]);
    let error = |gold, pit| new(Wumpus, gold, pit).unwrap_err().to_string();
    assert!(error(b, Tile::new(200, 0)).starts_with("a pit at (200,0) is outside the 4x4 board"));
    assert!(error(Tile::new(0, 0), b).starts_with("the gold is on the start tile"));
    assert!(error(b, b).starts_with("the gold and a pit share (2,2)"));
    assert!(new(Classic, a, a).is_ok());
}
