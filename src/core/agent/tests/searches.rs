//! Slow searches: queueing, cancelling and caching.

use super::*;

const LARGEST_SEARCH: &str = "B.GB/GR.G/G.../G.BG";

fn slow_rig() -> Rig {
    Rig { is_slow: true, ..Rig::new() }
}

fn finish_searches(rig: &mut Rig) {
    for search in std::mem::take(&mut rig.searches) {
        rig.input(Input::Solved(search.run()));
    }
}

#[test]
fn status_goes_on_during_a_search_and_a_percept_waits_for_it() {
    let mut rig = slow_rig();
    rig.board(wumpus(1));
    rig.percept(1, 0);

    rig.wait(2000);
    assert_eq!((rig.statuses.len(), rig.commands.len()), (3, 0));
    finish_searches(&mut rig);

    assert_eq!(rig.steps(), [1]);
}

#[test]
fn a_new_board_cancels_the_search() {
    let mut rig = slow_rig();
    rig.board(hot_spot(1, LARGEST_SEARCH));
    rig.board(hot_spot(2, ONE_JUMP));

    finish_searches(&mut rig);
    assert_eq!(rig.commands.iter().map(|c| c.episode).collect::<Vec<_>>(), [2]);

    // Had the first search run to its end, its answer would have been kept.
    rig.board(hot_spot(3, LARGEST_SEARCH));
    assert_eq!(rig.searches.len(), 1);
}

#[test]
fn what_was_solved_or_is_being_solved_is_not_searched_again() {
    let mut rig = slow_rig();
    rig.board(wumpus(1));
    rig.board(wumpus(2));
    assert_eq!(rig.searches.len(), 1);
    finish_searches(&mut rig);

    rig.board(wumpus(3));
    rig.percept(3, 0);

    assert_eq!((rig.searches.len(), rig.steps()), (0, vec![1]));
}
