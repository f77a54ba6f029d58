//! The same game with walking free, where the pose drops out and a safe tile is always worth
//! entering. It gives the most wins exactly, and an upper bound for everything else.

use rustc_hash::FxHashMap;

use super::model::{BeliefMasks, Branch, Model};
use crate::games::grid::{Heading, TilePose};
use crate::games::wumpus::policy::Goal;

/// Totals over the worlds of a belief. The order is the policy's preference.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Prospect {
    /// Stays 0 for `score`, which does not put wins first.
    pub wins: i64,
    /// What the [`Stakes`](super::model::Stakes) pay.
    pub prize: i64,
}

pub(super) struct FreeWalk {
    model: Model,
    solved: FxHashMap<BeliefMasks, Prospect>,
}

impl FreeWalk {
    pub(super) fn new(model: &Model) -> Self {
        Self { model: model.clone(), solved: FxHashMap::default() }
    }

    /// The best that can be had from `belief`, whose worlds have `weight`.
    pub(super) fn best(&mut self, belief: BeliefMasks, weight: i64) -> Prospect {
        if belief.has_gold() {
            let wins = self.model.stakes.first * weight;
            return Prospect { wins, prize: self.model.stakes.win * weight };
        }
        if let Some(&prospect) = self.solved.get(&belief) {
            return prospect;
        }
        let mut best = Prospect::default();
        for goal in self.distinct_goals(belief) {
            let branches = self.model.branches(belief, goal);
            if let Some(payoff) = self.model.payoff(belief, weight, goal, &branches) {
                let onward = self.total(&branches);
                best = best.max(Prospect { prize: onward.prize + payoff, ..onward });
            }
        }
        self.solved.insert(belief, best);
        best
    }

    pub(super) fn total(&mut self, branches: &[Branch]) -> Prospect {
        branches.iter().fold(Prospect::default(), |sum, branch| {
            let Prospect { wins, prize } = self.best(branch.belief, branch.weight);
            Prospect {
                wins: sum.wins + branch.copies * wins,
                prize: sum.prize + branch.copies * prize,
            }
        })
    }

    /// The goals worth trying, with only one pose for each effect.
    fn distinct_goals(&self, belief: BeliefMasks) -> Vec<Goal> {
        let model = &self.model;
        if let Some(tile) = model.tiles(model.plainly_safe(belief)).next() {
            return vec![Goal::Enter(TilePose { tile, heading: Heading::East })];
        }
        let effect = |goal: &Goal| match *goal {
            Goal::Enter(pose) => (model.bit(pose.tile), 0),
            Goal::Shoot(pose) => (0, model.targets(belief, pose)),
            Goal::Leave => (0, 0),
        };
        let mut goals = model.goals(belief);
        goals.sort_by_cached_key(effect);
        goals.dedup_by_key(|goal| effect(goal));
        goals
    }
}
