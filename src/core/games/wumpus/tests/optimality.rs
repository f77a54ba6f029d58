//! The search and the book, against a plain solver that shares none of their shortcuts.

use std::collections::{HashMap, VecDeque};

use super::{VARIANTS, every_world, play_every_world, setup, strategy};
use crate::games::cancel::{Cancel, Cancelled};
use crate::games::grid::TilePose;
use crate::games::wumpus::{Act, Arena, Outcome, Page, Policy, Settings, Strategy, Variant};

/// Wins where they come first, then points; both summed by weight.
type Value = (i64, i64);
/// The arenas that the percepts so far leave open, with each one's number and weight.
type Worlds = Vec<(usize, Arena, i64)>;

/// Tries every sequence of single actions, in the real arena, on explicit lists of worlds.
struct Plain {
    settings: Settings,
    solved: HashMap<(Vec<usize>, TilePose, [bool; 3]), Value>,
}

impl Plain {
    /// Splits the worlds by what is sensed, and adds up the best for each part.
    fn after_percept(&mut self, mut worlds: Worlds, armed: bool) -> Value {
        let mut sum = (0, 0);
        while let Some((_, first, _)) = worlds.first().cloned() {
            let part: Worlds = worlds.extract_if(.., |w| w.1.sense() == first.sense()).collect();
            let value = if first.outcome().is_none() { self.best(part, armed) } else { (0, 0) };
            sum = (sum.0 + value.0, sum.1 + value.1);
        }
        sum
    }

    /// Walks breadth first for as long as that teaches nothing, trying each action on the way.
    fn best(&mut self, worlds: Worlds, armed: bool) -> Value {
        let arena = &worlds[0].1;
        let (pose, state) = (arena.pose(), [armed, arena.has_gold(), arena.wumpus_alive()]);
        let key = (worlds.iter().map(|world| world.0).collect(), pose, state);
        if let Some(&value) = self.solved.get(&key) {
            return value;
        }
        let (mut best, mut poses) = ((0, i64::MIN), vec![pose]);
        let mut queue = VecDeque::from([(worlds, 0)]);
        while let Some((worlds, spent)) = queue.pop_front() {
            for act in [Act::Forward, Act::Left, Act::Right, Act::Shoot, Act::Grab, Act::Finish] {
                let Some((after, paid)) = self.try_act(&worlds, act, armed) else { continue };
                let first = &after[0].1;
                let is_walk = matches!(act, Act::Forward | Act::Left | Act::Right);
                if is_walk
                    && after.iter().all(|w| w.1.sense() == first.sense() && !w.1.sense().dead)
                {
                    if !poses.contains(&first.pose()) {
                        poses.push(first.pose());
                        queue.push_back((after, spent + paid.1));
                    }
                } else {
                    let rest = self.after_percept(after, armed && act != Act::Shoot);
                    best = best.max((paid.0 + rest.0, spent + paid.1 + rest.1));
                }
            }
        }
        self.solved.insert(key, best);
        best
    }

    /// The worlds afterwards and what the action paid, if it is of use and allowed.
    fn try_act(&self, worlds: &Worlds, act: Act, armed: bool) -> Option<(Worlds, Value)> {
        let Settings { policy, probe_shots } = self.settings;
        let (mut after, mut paid) = (worlds.clone(), (0, 0));
        for (_, arena, weight) in &mut after {
            let (before, on_gold) = (arena.score(), arena.sense().gold);
            let sensed = arena.act(act);
            let refused = match act {
                Act::Shoot => !armed || !probe_shots && !sensed.scream,
                Act::Grab => !on_gold,
                Act::Finish => arena.pose().tile != arena.world().setup(false).start().tile,
                _ => sensed.dead && policy == Policy::Safe,
            };
            if refused {
                return None;
            }
            let won = arena.outcome() == Some(Outcome::Won) && policy != Policy::Score;
            let points = if policy == Policy::Safe { -1 } else { arena.score() - before };
            paid = (paid.0 + *weight * i64::from(won), paid.1 + *weight * i64::from(points));
        }
        Some((after, paid))
    }
}

#[test]
fn no_sequence_of_actions_beats_the_search_on_tiny_boards() {
    let boards = [(2, 2, None), (3, 2, None), (2, 4, Some(1))];
    for (variant, (width, height, pits)) in itertools::iproduct!(VARIANTS, boards) {
        let setup = setup(variant, width, height, pits);
        let numbered = every_world(setup).enumerate();
        let worlds: Worlds = numbered.map(|(at, w)| (at, Arena::new(w.0), w.1 as i64)).collect();
        let total: i64 = worlds.iter().map(|world| world.2).sum();
        for (policy, probe_shots) in [
            (Policy::Safe, true),
            (Policy::Safe, false),
            (Policy::Bold, true),
            (Policy::Score, true),
        ] {
            let mut plain =
                Plain { settings: Settings { policy, probe_shots }, solved: HashMap::new() };
            let tally = play_every_world(setup, policy, probe_shots);
            let sum = |sums| (tally.mean(sums) * total as f64).round() as i64;
            let ours = match policy {
                Policy::Safe => (sum(tally.wins), -sum(tally.actions)),
                Policy::Bold => (sum(tally.wins), sum(tally.score)),
                _ => (0, sum(tally.score)),
            };
            assert_eq!(ours, plain.after_percept(worlds.clone(), true), "{setup} {policy}");
        }
    }
}

/// `womper book` checks every page, which takes too long for a test.
#[test]
fn pages_from_all_through_the_book_are_optimal() {
    let is_quick = |page: &Page| matches!(page.setup.pits(), Some(9..));
    let pages: Vec<_> = Page::all().filter(is_quick).collect();
    assert_eq!(pages.last(), Page::all().last().as_ref());
    for page in pages {
        assert_eq!(page.is_optimal(&Cancel::default()), Ok(true), "{page}");
    }
}

#[test]
fn a_search_can_be_cancelled() {
    let (cancel, setup) = (Cancel::default(), setup(Variant::Classic, 4, 3, None));
    let page = Page { setup, settings: strategy(setup, Policy::Safe, true).settings() };
    cancel.raise();
    assert_eq!(page.write(&cancel), Err(Cancelled));
    assert!(Strategy::prepare(setup, page.settings, &cancel).is_err());
}
