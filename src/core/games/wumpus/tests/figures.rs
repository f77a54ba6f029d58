//! Every 4x4 world played out in the arena, against an independent program's figures.

use super::{play_every_world, setup};
use crate::games::wumpus::Policy::{self, Bold, Rules, Safe, Score};
use crate::games::wumpus::Tally;
use crate::games::wumpus::Variant::{Classic, Wumpus};

/// With 1, 2 and 3 pits.
fn told(policy: Policy, probe_shots: bool) -> [Tally; 3] {
    [1, 2, 3].map(|pits| play_every_world(setup(Wumpus, 4, 4, Some(pits)), policy, probe_shots))
}

fn percent_won(tally: Tally, digits: usize) -> String {
    format!("{:.digits$}", 100.0 * tally.mean(tally.wins))
}

#[test]
fn rules_wins_as_the_original_did_and_never_dies() {
    let tallies = told(Rules, true);
    assert_eq!(tallies.map(|tally| tally.games), [2730, 16_380, 60_060]);
    assert_eq!(tallies.map(|tally| (tally.won, tally.died)), [(1885, 0), (7580, 0), (18_444, 0)]);
}

#[test]
fn safe_wins_the_most_in_the_fewest_actions_and_never_dies() {
    let tallies = told(Safe, true);
    assert_eq!(tallies.map(|tally| (tally.won, tally.died)), [(2355, 0), (10_616, 0), (26_295, 0)]);
    let actions = tallies.map(|tally| format!("{:.2}", tally.mean(tally.actions)));
    assert_eq!(actions, ["14.43", "12.99", "10.39"]);
}

#[test]
fn safe_without_probe_shots() {
    let results = told(Safe, false).map(|tally| (tally.won, tally.died));
    assert_eq!(results, [(2028, 0), (9128, 0), (22_495, 0)]);
}

#[test]
fn bold_wins_the_most() {
    assert_eq!(told(Bold, true).map(|tally| tally.won), [2536, 13_577, 40_289]);
}

#[test]
fn score_scores_the_most() {
    let scores = told(Score, true).map(|tally| format!("{:.2}", tally.mean(tally.score)));
    assert_eq!(scores, ["845.82", "682.23", "458.54"]);
}

/// The other games with pits not told take longer, and are in `cargo bench --bench wumpus`.
#[test]
fn the_default_game_weighted_by_the_prior() {
    let tally = play_every_world(setup(Wumpus, 4, 4, None), Safe, true);
    assert_eq!((percent_won(tally, 4), tally.died), ("53.3864".to_owned(), 0));
}

#[test]
fn classic_weighted_by_the_prior() {
    let tally = play_every_world(setup(Classic, 4, 4, None), Safe, true);
    assert_eq!((percent_won(tally, 4), tally.died), ("35.1958".to_owned(), 0));
}
