//! Finds the best goal for every belief and pose that best play can reach.
//!
//! Each position carries an upper bound on its value. The search follows the move with the highest
//! bound and lowers it, until that move leads only to settled positions: its value is then exact,
//! and no other move can beat it. Most positions are never visited. All values are whole numbers,
//! summed over the worlds of a belief, so there is no rounding to hide a better move.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::distances::Distances;
use super::free_walk::FreeWalk;
use super::model::{BeliefMasks, Branch, Model, Worth};
use crate::games::cancel::{Cancel, Cancelled};
use crate::games::grid::TilePose;
use crate::games::wumpus::policy::Goal;

/// A move is lowered this fraction of an action past its runner-up, so the two do not keep swapping.
const OVERSHOOT: i64 = 8;

struct SearchState {
    belief: BeliefMasks,
    pose: TilePose,
    weight: i64,
    upper_bound: i64,
    /// The best goal, once the upper bound is known to be the value.
    settled: Option<Goal>,
}

/// A goal from one belief. It is the same from every pose, apart from the walk there.
#[derive(Clone)]
struct Move {
    goal: Goal,
    /// What it pays at once; until it is opened, an upper bound on all that it leads to.
    payoff: i64,
    /// Into [`ExactSearch::links`], once opened.
    links: Option<Range<u32>>,
}

/// The payoff of a move that the settings forbid or that gives up a win.
const RULED_OUT: i64 = i64::MIN / 2;

pub(super) struct ExactSearch {
    model: Model,
    cancel: Cancel,
    free_walk: FreeWalk,
    pub distances: Distances,
    positions: Vec<SearchState>,
    position_at: FxHashMap<(BeliefMasks, TilePose), u32>,
    moves: Vec<Move>,
    moves_from: FxHashMap<BeliefMasks, Range<u32>>,
    /// The positions that moves lead to, and how many times each counts.
    links: Vec<(u32, u8)>,
}

impl ExactSearch {
    pub(super) fn new(model: &Model, cancel: &Cancel) -> Self {
        Self {
            model: model.clone(),
            cancel: cancel.clone(),
            free_walk: FreeWalk::new(model),
            distances: Distances::new(model),
            positions: Vec::new(),
            position_at: FxHashMap::default(),
            moves: Vec::new(),
            moves_from: FxHashMap::default(),
            links: Vec::new(),
        }
    }

    /// The most wins and the best value over all worlds.
    pub(super) fn optimum(&mut self) -> Result<Worth, Cancelled> {
        let starts = self.model.starts();
        let mut worth = Worth { wins: self.free_walk.total(&starts).wins, value: 0 };
        for branch in starts {
            worth.value += self.solve(branch, self.model.setup.start())?.1;
        }
        Ok(worth)
    }

    /// The best goal, and its value summed over the worlds of the branch's belief.
    pub fn solve(&mut self, branch: Branch, pose: TilePose) -> Result<(Goal, i64), Cancelled> {
        let at = self.position(branch, pose) as usize;
        loop {
            let SearchState { settled, upper_bound, weight, .. } = self.positions[at];
            match settled {
                Some(goal) => return Ok((goal, upper_bound)),
                None => self.lower(at, upper_bound - weight)?,
            }
        }
    }

    /// The value of a position, if it is settled.
    pub(super) fn settled_value(&self, belief: BeliefMasks, pose: TilePose) -> Option<i64> {
        let position = &self.positions[*self.position_at.get(&(belief, pose))? as usize];
        position.settled.map(|_| position.upper_bound)
    }

    /// Takes the best goal and the value of a new position on trust.
    pub(super) fn settle(&mut self, branch: Branch, pose: TilePose, goal: Goal, value: i64) {
        let Branch { belief, weight, .. } = branch;
        self.position_at.insert((belief, pose), self.positions.len() as u32);
        let settled = Some(goal);
        self.positions.push(SearchState { belief, pose, weight, upper_bound: value, settled });
    }

    /// Works on a position until it is settled or its upper bound is at most `target`.
    fn lower(&mut self, at: usize, target: i64) -> Result<(), Cancelled> {
        self.cancel.check()?;
        let SearchState { belief, pose, weight, .. } = self.positions[at];
        let walks = self.distances.walks(belief.seen, pose);
        let moves = self.moves(belief, weight);
        loop {
            // Among equals, one that is settled ends the work.
            let (mut best, mut rank, mut runner_up) = (0, (RULED_OUT, false), RULED_OUT);
            for index in moves.clone() {
                let walk = walks.cost(&self.model, self.moves[index].goal);
                let (upper_bound, settled) = self.appraise(&self.moves[index]);
                let mut other = (upper_bound - walk * weight, settled);
                if other > rank {
                    best = index;
                    std::mem::swap(&mut other, &mut rank);
                }
                runner_up = runner_up.max(other.0);
            }
            let ((upper_bound, settled), position) = (rank, &mut self.positions[at]);
            position.upper_bound = position.upper_bound.min(upper_bound);
            position.settled = settled.then_some(self.moves[best].goal);
            if settled || upper_bound <= target {
                return Ok(());
            }
            match self.moves[best].links.clone() {
                None => self.open(best, belief, weight),
                Some(links) => {
                    let lowered = target.max(runner_up - weight / OVERSHOOT - 1);
                    self.lower_all(links, upper_bound - lowered)?;
                }
            }
        }
    }

    /// Shares a fall of `drop` among the unsettled positions, by their weight.
    fn lower_all(&mut self, links: Range<u32>, mut drop: i64) -> Result<(), Cancelled> {
        for first in links.clone() {
            let rest = self.linked(first..links.end).filter(|link| link.0.settled.is_none());
            let open_weight: i64 = rest.map(|(position, copies)| copies * position.weight).sum();
            let (at, copies) = self.links[first as usize];
            let SearchState { upper_bound, weight, settled, .. } = self.positions[at as usize];
            if settled.is_none() && drop > 0 {
                let share = i128::from(drop) * i128::from(weight) / i128::from(open_weight);
                self.lower(at as usize, upper_bound - (share as i64).max(1))?;
                drop -= i64::from(copies) * (upper_bound - self.positions[at as usize].upper_bound);
            }
        }
        Ok(())
    }

    fn linked(&self, links: Range<u32>) -> impl Iterator<Item = (&SearchState, i64)> {
        let links = &self.links[links.start as usize..links.end as usize];
        links.iter().map(|&(at, copies)| (&self.positions[at as usize], copies.into()))
    }

    /// The upper bound of a move without its walk, and whether that is its exact value.
    fn appraise(&self, Move { payoff, links, .. }: &Move) -> (i64, bool) {
        let Some(links) = links.clone() else { return (*payoff, false) };
        self.linked(links).fold((*payoff, true), |(sum, settled), (position, copies)| {
            (sum + copies * position.upper_bound, settled && position.settled.is_some())
        })
    }

    fn position(&mut self, Branch { belief, weight, .. }: Branch, pose: TilePose) -> u32 {
        *self.position_at.entry((belief, pose)).or_insert_with(|| {
            let free = self.free_walk.best(belief, weight);
            let upper_bound = self.distances.upper_bound(belief, weight, free, pose);
            self.positions.push(SearchState { belief, pose, weight, upper_bound, settled: None });
            self.positions.len() as u32 - 1
        })
    }

    fn moves(&mut self, belief: BeliefMasks, weight: i64) -> Range<usize> {
        let moves = self.moves_from.entry(belief).or_insert_with(|| {
            let free = self.free_walk.best(belief, weight);
            let start = self.moves.len() as u32;
            self.moves.extend(self.model.goals(belief).into_iter().map(|goal| {
                let upper_bound = |pose| self.distances.upper_bound(belief, weight, free, pose);
                let payoff = goal.pose().map_or(free.prize, upper_bound);
                Move { goal, payoff, links: None }
            }));
            start..self.moves.len() as u32
        });
        moves.start as usize..moves.end as usize
    }

    /// Replaces a move's estimate by what it pays and the positions that it leads to.
    fn open(&mut self, index: usize, belief: BeliefMasks, weight: i64) {
        let goal = self.moves[index].goal;
        let branches = self.model.branches(belief, goal);
        let payoff = self.model.payoff(belief, weight, goal, &branches).filter(|_| {
            let ends_in_a_win = goal == Goal::Leave && belief.has_gold();
            ends_in_a_win
                || self.free_walk.total(&branches).wins == self.free_walk.best(belief, weight).wins
        });
        let Some(payoff) = payoff else { return self.moves[index].payoff = RULED_OUT };
        let payoff = payoff - belief.grabs(&branches);
        let start = self.links.len() as u32;
        if let Some(pose) = goal.pose() {
            for branch in branches {
                let at = self.position(branch, pose);
                self.links.push((at, branch.copies as u8));
            }
        }
        self.moves[index] = Move { goal, payoff, links: Some(start..self.links.len() as u32) };
    }
}
