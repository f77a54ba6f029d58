use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;

use super::{any_board, cases, layout, plain, seeded, solution};
use crate::games::cancel::{Cancel, Cancelled};
use crate::games::grid::Tile;
use crate::games::hotspot::census::Class;
use crate::games::hotspot::generate::GenerateError;
use crate::games::hotspot::{Hop, Layout, generate, solve};

/// Plays `hops` by the plain rules, which must allow each one and end with red at home.
fn assert_solves(board: &str, hops: &[Hop]) {
    let square = |tile: Tile| (3 - i32::from(tile.y), i32::from(tile.x));
    let end = hops.iter().fold(plain::board(board), |before, hop| {
        let mut result = None;
        plain::for_each_jump(&before, |from, to, after| {
            if (from, to) == (square(hop.from), square(hop.to)) {
                result = Some(after);
            }
        });
        result.unwrap_or_else(|| panic!("{board}: {hop:?} is not legal"))
    });
    assert_eq!(end[0], b'R', "{board}");
}

/// The least distance that any solution of exactly `jumps` jumps covers.
fn least_distance(board: &str, jumps: usize) -> Option<u32> {
    let mut reached = BTreeMap::from([(plain::board(board), 0)]);
    for _ in 0..jumps {
        for (before, so_far) in std::mem::take(&mut reached) {
            plain::for_each_jump(&before, |from, to, after| {
                let distance = so_far + from.0.abs_diff(to.0) + from.1.abs_diff(to.1);
                let best = reached.entry(after).or_insert(distance);
                *best = distance.min(*best);
            });
        }
    }
    reached.into_iter().filter(|(end, _)| end[0] == b'R').map(|(_, distance)| distance).min()
}

#[test]
fn every_case_takes_its_fewest_jumps_and_each_jump_is_legal() {
    assert!(cases().count() > 100);
    for (board, fewest) in cases() {
        let hops = solution(layout(board));
        assert_eq!(hops.as_ref().map(Vec::len), fewest, "{board}");
        hops.inspect(|hops| assert_solves(board, hops));
    }
}

#[test]
fn the_drive_is_the_shortest_among_the_fewest_jumps() {
    for (board, fewest) in cases() {
        let Some(jumps @ ..=9) = fewest else { continue };
        let hops = solution(layout(board)).unwrap();
        let distance = hops.iter().map(|hop| u32::from(hop.length())).sum();
        assert_eq!(Some(distance), least_distance(board, jumps), "{board}");
    }
}

#[test]
fn a_robot_may_leave_a_tile_that_it_could_not_land_on() {
    let start = layout(".GRB/..../..../....");
    assert!(start.warning().unwrap().contains("red at (2,3) is next to blue at (3,3)"));
    let end = layout("RG.B/..../..../....");
    assert!(start.successors().any(|after| after == end));
    assert_eq!(end.warning(), None);
    assert!(end.predecessors().any(|before| before == start));
    assert!(end.successors().all(|after| after != start));
}

#[test]
fn the_search_from_a_board_agrees_with_the_search_from_the_solved_ones() {
    for class in (2..=16).flat_map(Class::with_robots).step_by(3) {
        let mut search = class.search();
        while let Some(&board) = search.layer.last() {
            assert_eq!(
                solution(board).map(|hops| hops.len()),
                Some(search.depth.into()),
                "{board:?}"
            );
            search.advance();
        }
    }
}

#[test]
fn a_raised_flag_stops_the_search() {
    let cancel = Cancel::default();
    cancel.raise();
    assert_eq!(solve(layout("B.GB/GR.G/G.../G.BG"), &cancel), Err(Cancelled));
}

#[test]
fn generated_boards_are_legal_and_as_asked() {
    for (seed, jumps, robots) in
        [(0, 0, 1), (1, 1, 2), (2, 5, 4), (3, 10, 8), (4, 30, 9), (5, 0, 16)]
    {
        let puzzle = generate(seed, jumps, robots).unwrap();
        assert_eq!(plain::fewest_jumps(plain::board(&puzzle.to_string())), Some(jumps));
        assert_eq!((puzzle.robots().len(), puzzle.warning()), (robots as usize, None));
        assert_eq!(generate(seed, jumps, robots), Ok(puzzle));
    }
    let puzzles: BTreeSet<_> = (0..10).map(|seed| generate(seed, 4, 5).unwrap().rows()).collect();
    assert!(puzzles.len() > 7, "{puzzles:?}");
}

#[test]
fn an_impossible_puzzle_is_refused_with_the_limit() {
    assert_eq!(generate(0, 1, 0), Err(GenerateError::Robots(0)));
    assert_eq!(generate(0, 1, 17), Err(GenerateError::Robots(17)));
    let Err(GenerateError::Jumps { most, .. }) = generate(0, usize::MAX, 4) else { panic!() };
    assert!(generate(0, most, 4).is_ok() && generate(0, most + 1, 4).is_err());
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn the_jumps_are_those_of_the_plain_rules(board in any_board()) {
        let mut expected = BTreeSet::new();
        plain::for_each_jump(&plain::board(&board), |_, _, after| _ = expected.insert(after));
        let start = layout(&board);
        let tiles = |layout: Layout| plain::board(&layout.to_string());
        prop_assert_eq!(start.successors().map(tiles).collect::<BTreeSet<_>>(), expected);
        prop_assert!(start.successors().all(|next| next.predecessors().any(|l| l == start)));
        prop_assert!(start.predecessors().all(|before| before.successors().any(|l| l == start)));
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_board_takes_as_many_jumps_as_a_plain_search_finds(board in any_board()) {
        let hops = solution(layout(&board));
        prop_assert_eq!(hops.as_ref().map(Vec::len), plain::fewest_jumps(plain::board(&board)));
        hops.inspect(|hops| assert_solves(&board, hops));
    }
}
