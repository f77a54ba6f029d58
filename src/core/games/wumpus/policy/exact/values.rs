//! The best expected score from any position, and so what each action costs.
//!
//! The search knows only sensible play: it grabs gold at once, and shoots only where it might hit.
//! The positions that other play leads to are worked out here.

use rustc_hash::FxHashMap;

use super::ExactPlan;
use super::free_walk::Prospect;
use super::model::{BeliefMasks, Branch, Model};
use super::search::ExactSearch;
use crate::games::cancel::Cancel;
use crate::games::grid::{Tile, TilePose};
use crate::games::wumpus::belief::Knowledge;
use crate::games::wumpus::policy::Goal;
use crate::games::wumpus::settings::Settings;
use crate::games::wumpus::setup::{HOME, Setup};
use crate::games::wumpus::turn::Act;

/// What the best play does next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::games::wumpus) enum BestPlan {
    Goal(Goal),
    /// Walk to this pose, and grab the gold that is known to lie there.
    Fetch(TilePose),
}

#[derive(Clone, Copy)]
struct Position {
    /// As if gold that has been found were in hand.
    belief: BeliefMasks,
    weight: i64,
    pose: TilePose,
    /// Where gold was found and not grabbed.
    gold_left: Option<Tile>,
}

/// Values are whole numbers, summed over the worlds of a position by their weight.
pub(in crate::games::wumpus) struct Values {
    model: Model,
    search: ExactSearch,
    with_gold_left: FxHashMap<(BeliefMasks, TilePose, Tile), (BestPlan, i64)>,
    /// The weight of the worlds that the best play wins.
    wins: FxHashMap<(BeliefMasks, TilePose), i64>,
}

impl Values {
    /// `None` where the `score` policy is not exact.
    pub fn new(setup: Setup) -> Option<Self> {
        let settings = Settings::BEST_SCORE;
        // The search counts on signals to find a short way home.
        if setup.conditions().silent_with_gold() {
            return None;
        }
        let plan = ExactPlan::best(setup, settings, &Cancel::default()).ok()??;
        let model = Model::new(setup, settings);
        let mut values = Self {
            search: ExactSearch::new(&model, &Cancel::default()),
            with_gold_left: FxHashMap::default(),
            wins: FxHashMap::default(),
            model,
        };
        for branch in values.model.starts() {
            values.trust(&plan, branch, setup.start());
        }
        Some(values)
    }

    /// The best expected score before the first percept.
    pub fn optimum(&mut self) -> f64 {
        let (starts, pose) = (self.model.starts(), self.model.setup.start());
        let total: i64 = starts.iter().map(|&branch| self.solve(branch, pose).1).sum();
        total as f64 / starts.iter().map(|branch| branch.weight).sum::<i64>() as f64
    }

    pub fn best(&mut self, knowledge: &Knowledge) -> BestPlan {
        self.value(self.position(knowledge)).0
    }

    /// The best expected score, less the best after `act`. `None` stands for a forfeit.
    pub fn cost(&mut self, knowledge: &Knowledge, act: Option<Act>) -> f64 {
        let position = self.position(knowledge);
        let after = match act {
            Some(act) => self.value_of_act(position, act, knowledge.shot.is_none()),
            None => -self.model.stakes.death * position.weight,
        };
        (self.value(position).1 - after) as f64 / position.weight as f64
    }

    /// The chance of winning after `act`, with the best play from there on.
    pub fn win_chance(&mut self, knowledge: &Knowledge, act: Option<Act>) -> f64 {
        let position @ Position { belief, weight, pose, .. } = self.position(knowledge);
        let Some(act) = act else { return 0.0 };
        let next = act.apply(self.model.setup.size(), pose);
        let wins = match act {
            Act::Forward if belief.seen & self.model.bit(next.tile) == 0 => {
                self.wins_by_goal(position, Goal::Enter(next))
            }
            Act::Shoot if knowledge.shot.is_none() => {
                self.wins_by_goal(position, Goal::Shoot(pose))
            }
            Act::Finish if !knowledge.has_gold() => 0,
            _ => self.wins_from(Position { pose: next, ..position }),
        };
        wins as f64 / weight as f64
    }

    fn wins_by_goal(&mut self, position: Position, goal: Goal) -> i64 {
        let (_, outcomes) = self.outcomes(position, goal);
        outcomes.into_iter().map(|(next, copies)| copies * self.wins_from(next)).sum()
    }

    fn wins_from(&mut self, position: Position) -> i64 {
        let key = (position.belief, position.pose);
        if position.belief.has_gold() {
            return position.weight;
        } else if let Some(&wins) = self.wins.get(&key) {
            return wins;
        }
        let wins = match self.value(position).0 {
            BestPlan::Goal(Goal::Leave) | BestPlan::Fetch(_) => 0,
            BestPlan::Goal(goal) => self.wins_by_goal(position, goal),
        };
        self.wins.insert(key, wins);
        wins
    }

    fn position(&self, knowledge: &Knowledge) -> Position {
        let mut belief = self.model.belief_of(knowledge);
        let gold_left = self.model.tiles(belief.gold & belief.seen).next();
        belief.gold &= !belief.seen;
        Position { belief, weight: self.model.weight(belief), pose: knowledge.pose, gold_left }
    }

    fn value_of_act(&mut self, position: Position, act: Act, has_arrow: bool) -> i64 {
        let Position { belief, weight, pose, gold_left } = position;
        let next = act.apply(self.model.setup.size(), pose);
        let onward = match act {
            Act::Forward if belief.seen & self.model.bit(next.tile) == 0 => {
                self.value_of_goal(position, Goal::Enter(next))
            }
            Act::Shoot if has_arrow => self.value_of_goal(position, Goal::Shoot(pose)),
            Act::Grab if gold_left == Some(pose.tile) => {
                self.value(Position { gold_left: None, ..position }).1
            }
            Act::Finish if pose.tile == HOME && belief.has_gold() && gold_left.is_none() => {
                self.model.stakes.win * weight
            }
            Act::Finish => 0,
            _ => self.value(Position { pose: next, ..position }).1,
        };
        onward - weight
    }

    /// Not counting the actions up to and including the goal's own.
    fn value_of_goal(&mut self, position: Position, goal: Goal) -> i64 {
        let (payoff, outcomes) = self.outcomes(position, goal);
        outcomes.into_iter().fold(payoff, |sum, (next, copies)| sum + copies * self.value(next).1)
    }

    /// What an entry or a shot pays at once, and the positions that it leads to, with their counts.
    fn outcomes(&self, position: Position, goal: Goal) -> (i64, Vec<(Position, i64)>) {
        let Position { belief, weight, gold_left, .. } = position;
        let (model, pose) = (&self.model, goal.pose().unwrap_or(position.pose));
        let mut branches = model.branches(belief, goal);
        let payoff = if goal == Goal::Shoot(pose) {
            if model.targets(belief, pose) == 0 {
                // The model expects a shot to have a chance. The miss comes last.
                branches.drain(..branches.len() - 1);
            }
            -model.stakes.shot * weight
        } else {
            -model.stakes.death * (weight - branches.iter().map(|b| b.weight).sum::<i64>())
        };
        let outcome = |branch: Branch| {
            let is_found = branch.belief.has_gold() && !belief.has_gold();
            let gold_left = if is_found { Some(pose.tile) } else { gold_left };
            let Branch { belief, weight, copies } = branch;
            (Position { belief, weight, pose, gold_left }, copies)
        };
        (payoff, branches.into_iter().map(outcome).collect())
    }

    fn value(&mut self, position: Position) -> (BestPlan, i64) {
        let Position { belief, weight, pose, gold_left } = position;
        let branch = Branch { belief, weight, copies: 1 };
        match gold_left {
            None => {
                let (goal, value) = self.solve(branch, pose);
                (BestPlan::Goal(goal), value)
            }
            Some(tile) if tile == pose.tile => {
                (BestPlan::Fetch(pose), self.solve(branch, pose).1 - weight)
            }
            Some(tile) => {
                let key = (belief, pose, tile);
                let known = self.with_gold_left.get(&key).copied();
                let best = known.unwrap_or_else(|| self.way_back_to_gold(position, tile));
                self.with_gold_left.insert(key, best);
                best
            }
        }
    }

    /// Walking back over seen tiles is mostly best, but a new tile may be a short cut.
    fn way_back_to_gold(&mut self, position: Position, tile: Tile) -> (BestPlan, i64) {
        let Position { belief, weight, pose, .. } = position;
        let walks = self.search.distances.walks(belief.seen, pose);
        let mut best = (BestPlan::Goal(Goal::Leave), i64::MIN);
        for pose in tile.poses() {
            let walk = walks.cost(&self.model, Goal::Enter(pose));
            let value = self.value(Position { pose, ..position }).1 - walk * weight;
            if value > best.1 {
                best = (BestPlan::Fetch(pose), value);
            }
        }
        for goal in self.model.goals(belief).into_iter().filter(|&goal| goal != Goal::Leave) {
            let walk = walks.cost(&self.model, goal) * weight;
            let (payoff, outcomes) = self.outcomes(position, goal);
            let upper_bounds =
                outcomes.iter().map(|&(next, copies)| copies * self.upper_bound(next, tile));
            if payoff + upper_bounds.sum::<i64>() - walk > best.1 {
                let value = self.value_of_goal(position, goal) - walk;
                if value > best.1 {
                    best = (BestPlan::Goal(goal), value);
                }
            }
        }
        best
    }

    /// The value of fetching the gold from `tile` if nothing were in the way.
    fn upper_bound(&self, Position { mut belief, weight, pose, .. }: Position, tile: Tile) -> i64 {
        belief.gold = self.model.bit(tile);
        let sure_win = Prospect { wins: 0, prize: self.model.stakes.win * weight };
        self.search.distances.upper_bound(belief, weight, sure_win, pose)
    }

    fn solve(&mut self, branch: Branch, pose: TilePose) -> (Goal, i64) {
        self.search.solve(branch, pose).expect("nothing cancels this search")
    }

    /// Settles the positions of the best plan, which spares the search its longest work.
    fn trust(&mut self, plan: &ExactPlan, branch: Branch, pose: TilePose) -> i64 {
        let Branch { belief, weight, .. } = branch;
        if let Some(value) = self.search.settled_value(belief, pose) {
            return value;
        }
        let goal = plan.goals[&(belief, pose)];
        let branches = self.model.branches(belief, goal);
        let payoff = self.model.payoff(belief, weight, goal, &branches);
        let walk = self.search.distances.walks(belief.seen, pose).cost(&self.model, goal);
        let mut value =
            payoff.expect("the plan keeps the rules") - walk * weight - belief.grabs(&branches);
        for next in branches {
            value += next.copies * self.trust(plan, next, goal.pose().unwrap_or(pose));
        }
        self.search.settle(branch, pose, goal, value);
        value
    }
}
