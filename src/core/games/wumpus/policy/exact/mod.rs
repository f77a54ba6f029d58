//! Provably best play on small boards. `docs/wumpus.md` gives the argument.

mod book;
mod distances;
mod free_walk;
mod mask;
mod model;
mod search;
mod values;
mod weights;

pub use book::{Page, bind};
use rustc_hash::FxHashMap;
pub(in crate::games::wumpus) use values::{BestPlan, Values};

use self::distances::Distances;
use self::model::{BeliefMasks, Branch, Model, Worth};
use self::search::ExactSearch;
use super::Goal;
use crate::games::cancel::{Cancel, Cancelled};
use crate::games::grid::{Size, TilePose};
use crate::games::wumpus::belief::Knowledge;
use crate::games::wumpus::conditions::Conditions;
use crate::games::wumpus::settings::Settings;
use crate::games::wumpus::setup::Setup;

/// Up to this many tiles the search is quick enough to run when the board arrives.
const SOLVED_ON_THE_SPOT: usize = 14;

/// The goal for every position that following the plan can lead to.
#[derive(Debug)]
pub(super) struct ExactPlan {
    model: Model,
    goals: FxHashMap<(BeliefMasks, TilePose), Goal>,
}

impl ExactPlan {
    /// `None` for a board that is too large to solve, or whose size is hidden.
    pub(super) fn best(
        setup: Setup,
        settings: Settings,
        cancel: &Cancel,
    ) -> Result<Option<Self>, Cancelled> {
        if setup.hidden_sides().is_some() {
            return Ok(None);
        }
        // The book has only the stated chance of a pit, so 4x4 with another must be solved too.
        let is_missing_page = setup.size() == Size::STANDARD && !setup.has_stated_prior();
        if setup.size().area() > SOLVED_ON_THE_SPOT && !is_missing_page {
            return Ok(Page { setup: setup.under(Conditions::default()), settings }.read());
        }
        let model = Model::new(setup, settings);
        let mut search = ExactSearch::new(&model, cancel);
        Self::follow(&model, |branch, pose| Ok(search.solve(branch, pose)?.0)).map(Some)
    }

    pub(super) fn goal(&self, knowledge: &Knowledge) -> Option<Goal> {
        self.goals.get(&(self.model.belief_of(knowledge), knowledge.pose)).copied()
    }

    /// Asks `choose` once about each position that its choices lead to, always in the same order.
    fn follow<E>(
        model: &Model,
        mut choose: impl FnMut(Branch, TilePose) -> Result<Goal, E>,
    ) -> Result<Self, E> {
        let mut goals = FxHashMap::default();
        let start = model.setup.start();
        let mut pending: Vec<_> =
            model.starts().into_iter().map(|branch| (branch, start)).collect();
        while let Some((branch, pose)) = pending.pop() {
            if goals.contains_key(&(branch.belief, pose)) {
                continue;
            }
            let goal = choose(branch, pose)?;
            goals.insert((branch.belief, pose), goal);
            if let Some(pose) = goal.pose() {
                let branches = model.branches(branch.belief, goal);
                pending.extend(branches.into_iter().map(|branch| (branch, pose)));
            }
        }
        Ok(Self { model: model.clone(), goals })
    }

    /// Plays the plan out over all worlds. `None` if it does something that its settings forbid.
    fn worth(&self) -> Option<Worth> {
        let (model, mut worth) = (&self.model, Worth::default());
        let mut distances = Distances::new(model);
        let start = model.setup.start();
        let mut pending: Vec<_> =
            model.starts().into_iter().map(|branch| (branch, start)).collect();
        while let Some((Branch { belief, weight, copies }, pose)) = pending.pop() {
            let goal = self.goals[&(belief, pose)];
            let branches = model.branches(belief, goal);
            let walk = distances.walks(belief.seen, pose).cost(model, goal);
            let actions = walk * weight + belief.grabs(&branches);
            worth.value += copies * (model.payoff(belief, weight, goal, &branches)? - actions);
            match goal.pose() {
                Some(pose) => pending.extend(
                    branches
                        .into_iter()
                        .map(|branch| (Branch { copies: copies * branch.copies, ..branch }, pose)),
                ),
                None if belief.has_gold() => worth.wins += model.stakes.first * copies * weight,
                None => {}
            }
        }
        Some(worth)
    }
}
