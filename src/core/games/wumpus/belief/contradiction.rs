//! Says which percepts disagree, when no world fits them all.

use super::clue::{Clue, Facts, Finding};
use super::trellis::Trellis;
use crate::games::text::{counted, listed};
use crate::games::wumpus::setup::{Setup, Variant};

/// The most earlier clues that one message names.
const NAMED: usize = 6;
/// The clues and trellis nodes that the search for a small conflict may work through: a few
/// milliseconds. One that is spread over a large board, such as a pit too many, would take minutes.
const BUDGET: usize = 50_000;

/// A percept that no world could produce after the earlier ones.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Contradiction(pub(super) String);

impl Contradiction {
    /// Explains why no world fits the `fresh` clues of one step together with the `earlier` ones.
    pub(super) fn among(setup: Setup, earlier: &[Clue], fresh: &[Clue]) -> Self {
        for new in fresh {
            if let Some(old) = earlier.iter().find(|old| old.denies(new)) {
                return Self(format!("{new} contradicts {old}"));
            }
        }
        let mut search = ConflictSearch { setup, budget: BUDGET };
        let Some(conflict) = search.minimal(earlier, fresh) else {
            return Self::in_general(setup, earlier, fresh);
        };
        let (new, old): (Vec<&Clue>, Vec<&Clue>) =
            conflict.iter().partition(|clue| fresh.contains(clue));
        let unnamed = old.len().saturating_sub(NAMED);
        let mut against: Vec<_> = old[unnamed..].iter().map(ToString::to_string).collect();
        if unnamed > 0 {
            against.push(counted(unnamed, "earlier clue"));
        }
        let mut untold = ConflictSearch { setup: setup.with_pits(None), budget: BUDGET };
        if let Some(pits) = setup.pits().filter(|_| untold.fits(&conflict) != Some(false)) {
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

    /// Names no earlier clue, and costs about one step for each fresh clue that says something new.
    fn in_general(setup: Setup, earlier: &[Clue], fresh: &[Clue]) -> Self {
        let known = Facts::new(setup).with(setup, earlier);
        let news: Vec<_> =
            fresh.iter().filter(|&clue| known.with(setup, [clue]) != known).collect();
        let is_enough =
            |clue: &Clue| Trellis::new(setup, known.with(setup, [clue]), None).is_none();
        let culprit = news.iter().find(|clue| news.len() == 1 || is_enough(clue));
        let new = culprit.map_or_else(|| news.clone(), |&clue| vec![clue]);
        let board = |pits: u16| format!(" on a board with {}", counted(pits.into(), "pit"));
        let (board, hint) = (setup.pits().map(board).unwrap_or_default(), hint(setup, &new));
        Self(format!("{} contradicts the earlier signals{board}{hint}", listed(new, "with")))
    }
}

/// Each method gives `None` once the budget is spent.
struct ConflictSearch {
    setup: Setup,
    budget: usize,
}

impl ConflictSearch {
    fn fits(&mut self, clues: &[Clue]) -> Option<bool> {
        self.budget = self.budget.checked_sub(clues.len())?;
        let facts = Facts::new(self.setup).with(self.setup, clues);
        let fits = Trellis::within(self.setup, facts, None, &mut self.budget).is_some();
        (self.budget > 0).then_some(fits)
    }

    /// Drops clues, in ever smaller batches, for as long as the rest still fit no world.
    fn minimal(&mut self, earlier: &[Clue], fresh: &[Clue]) -> Option<Vec<Clue>> {
        // Breezes go first: without the clues around them they would make inference slow.
        let (breezes, others): (Vec<Clue>, Vec<Clue>) =
            earlier.iter().chain(fresh).partition(|clue| clue.finding == Finding::Breeze(true));
        let mut conflict = self.needed(breezes, &others)?;
        conflict.extend(self.needed(others, &conflict)?);
        conflict.sort_by_key(|clue| clue.step);
        Some(conflict)
    }

    /// Those of `clues` that the conflict cannot do without, given that `kept` stay.
    fn needed(&mut self, mut clues: Vec<Clue>, kept: &[Clue]) -> Option<Vec<Clue>> {
        let mut batch = clues.len().next_power_of_two();
        while batch > 0 {
            let mut at = 0;
            while at < clues.len() {
                let end = clues.len().min(at + batch);
                if self.fits(&[&clues[..at], &clues[end..], kept].concat())? {
                    at = end;
                } else {
                    clues.drain(at..end);
                }
            }
            batch /= 2;
        }
        Some(clues)
    }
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
