//! Provably best play on small boards. `docs/wumpus.md` gives the argument.

mod book;
mod distances;
mod free_walk;
mod model;
mod search;
mod values;
mod weights;

pub use book::{Page, bind};
use rustc_hash::FxHashMap;
pub(in crate::games::wumpus) use values::{BestPlan, Values};

use self::distances::Distances;
use self::model::{BeliefMasks, Branch, Model, Worth};
use super::Goal;
use crate::games::grid::TilePose;
use crate::games::wumpus::belief::Knowledge;

/// The goal for every position that following the plan can lead to.
#[derive(Debug)]
pub(super) struct ExactPlan {
    model: Model,
    goals: FxHashMap<(BeliefMasks, TilePose), Goal>,
}

impl ExactPlan {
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
            let counted = |branch: Branch| Branch { copies: copies * branch.copies, ..branch };
            match goal.pose() {
                Some(pose) => pending.extend(branches.into_iter().map(|it| (counted(it), pose))),
                None if belief.has_gold() => worth.wins += model.stakes.first * copies * weight,
                None => {}
            }
        }
        Some(worth)
    }
}
