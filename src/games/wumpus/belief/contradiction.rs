//! Says which percepts disagree, when no world fits them all.

use super::clue::{Clue, Facts, Finding};
use super::inference::infer;
use crate::games::text::counted;
use crate::games::wumpus::setup::{Setup, Variant};
use crate::games::wumpus::wording::listed;

/// The most earlier clues that one message names.
const NAMED: usize = 6;
/// Bounds the time spent on a conflict that is spread over a large board, such as one pit too many.
const MOST_BATCHES: usize = 24;

/// A percept that no world could produce after the earlier ones.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Contradiction(pub(super) String);

impl Contradiction {
    /// Explains why no world fits the `fresh` clues of one step together with the `earlier` ones.
    pub(super) fn among(setup: Setup, earlier: &[Clue], fresh: &[Clue]) -> Self {
        for new in fresh {
            if let Some(old) = earlier.iter().find(|old| old.denies(new)) {
                return Self(format!("{new} contradicts {old}"));
            }
        }
        let conflict = minimal_conflict(setup, earlier, fresh);
        let (new, old): (Vec<&Clue>, Vec<&Clue>) =
            conflict.iter().partition(|clue| fresh.contains(clue));
        let unnamed = old.len().saturating_sub(NAMED);
        let mut against: Vec<_> = old[unnamed..].iter().map(ToString::to_string).collect();
        if unnamed > 0 {
            against.push(counted(unnamed, "earlier clue"));
        }
        if let Some(pits) = setup.pits().filter(|_| fits(setup.with_pits(None), &conflict)) {
            against.push(format!("a board with {}", counted(pits.into(), "pit")));
        }
        let hint = hint(setup, &new);
        let new = listed(new, "with");
        Self(if against.is_empty() {
            format!("{new} is impossible on a {} board{hint}", setup.size())
        } else {
            format!("{new} contradicts {}{hint}", listed(against, "and"))
        })
    }
}

fn fits(setup: Setup, clues: &[Clue]) -> bool {
    infer(setup, &Facts::new(setup).with(setup, clues)).is_some()
}

/// Drops clues, in ever smaller batches, for as long as the rest still fit no world.
fn minimal_conflict(setup: Setup, earlier: &[Clue], fresh: &[Clue]) -> Vec<Clue> {
    // Breezes go first: without the clues around them they would make inference slow.
    let (breezes, others): (Vec<Clue>, Vec<Clue>) =
        earlier.iter().chain(fresh).partition(|clue| clue.finding == Finding::Breeze(true));
    let mut conflict = needed(setup, breezes, &others);
    conflict.extend(needed(setup, others, &conflict));
    conflict.sort_by_key(|clue| clue.step);
    conflict
}

/// Those of `clues` that the conflict cannot do without, given that `kept` stay.
fn needed(setup: Setup, mut clues: Vec<Clue>, kept: &[Clue]) -> Vec<Clue> {
    let mut batch = clues.len().next_power_of_two();
    while batch > 0 && clues.len() / batch <= MOST_BATCHES {
        let mut at = 0;
        while at < clues.len() {
            let end = clues.len().min(at + batch);
            if fits(setup, &[&clues[..at], &clues[end..], kept].concat()) {
                at = end;
            } else {
                clues.drain(at..end);
            }
        }
        batch /= 2;
    }
    clues
}

/// Arenas built for other rules tend to get the gold's signals wrong.
fn hint(setup: Setup, new: &[&Clue]) -> &'static str {
    let about_gold = |clue: &&Clue| matches!(clue.finding, Finding::Gold(_) | Finding::Glitter(_));
    if setup.variant() == Variant::Wumpus && new.iter().any(about_gold) {
        "; the gold's neighbours give `glitter`, and its own tile gives only `gold`"
    } else {
        ""
    }
}
