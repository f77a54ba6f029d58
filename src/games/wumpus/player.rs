//! The agent's side of one game. It sees percepts and never a world.

use std::collections::VecDeque;
use std::sync::Arc;

use super::belief::{Contradiction, Knowledge, Odds};
use super::policy::{Goal, Strategy};
use super::reason::Purpose;
use super::setup::HOME;
use super::turn::{Act, Signals};
use crate::games::grid::{Routes, Tile, TilePose};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Decision {
    pub act: Act,
    /// One line in plain words.
    pub reason: String,
}

/// Call [`observe`](Self::observe) and [`decide`](Self::decide) in turn, starting with what is
/// sensed on the start tile. The decisions depend on the strategy and the percepts alone.
#[derive(Clone, Debug)]
pub(crate) struct Player {
    strategy: Arc<Strategy>,
    knowledge: Knowledge,
    /// What is left of the way to the current goal.
    acts: VecDeque<Act>,
    purpose: Purpose,
}

impl Player {
    pub(crate) fn new(strategy: Arc<Strategy>) -> Self {
        let knowledge = Knowledge::new(strategy.setup());
        Self { strategy, knowledge, acts: VecDeque::new(), purpose: Purpose::default() }
    }

    /// A refused percept leaves the player as it was, so the right one can follow.
    pub(crate) fn observe(&mut self, signals: Signals) -> Result<(), Contradiction> {
        self.knowledge.observe(signals)
    }

    pub(crate) fn decide(&mut self) -> Decision {
        let act = loop {
            match self.acts.pop_front() {
                Some(act) => break act,
                None => self.plan(),
            }
        };
        self.knowledge.act(act);
        Decision { act, reason: self.purpose.reason(self.acts.is_empty()) }
    }

    /// Where the robot is after the action last decided.
    pub(crate) fn pose(&self) -> TilePose {
        self.knowledge.pose
    }

    pub(crate) fn has_gold(&self) -> bool {
        self.knowledge.has_gold()
    }

    pub(crate) fn belief(&self) -> Odds {
        self.knowledge.odds()
    }

    /// The tiles that the robot means to walk, starting with that of [`pose`](Self::pose).
    pub(crate) fn route(&self) -> Vec<Tile> {
        let mut pose = self.pose();
        let mut tiles = vec![pose.tile];
        for act in &self.acts {
            pose = act.apply(self.knowledge.setup.size(), pose);
            tiles.push(pose.tile);
        }
        tiles.dedup();
        tiles
    }

    /// Queues at least one action.
    fn plan(&mut self) {
        let knowledge = &self.knowledge;
        let mut pose = knowledge.pose;
        if knowledge.is_on_gold() {
            self.purpose = Purpose::grab(pose.tile);
            return self.acts.push_back(Act::Grab);
        }
        let routes = Routes::new(knowledge.setup.size(), pose, knowledge.explored);
        let goal = self.strategy.choose(knowledge, &routes);
        let (end, last_act) = match goal {
            Goal::Enter(end) => (end, None),
            Goal::Shoot(end) => (end, Some(Act::Shoot)),
            Goal::Leave => (routes.arrival(HOME).map_or(pose, |way| way.1), Some(Act::Finish)),
        };
        for next in routes.path(end) {
            self.acts.push_back(Act::between(pose, next));
            pose = next;
        }
        self.acts.extend(last_act);
        assert!(!self.acts.is_empty(), "{goal:?} cannot be reached");
        self.purpose = Purpose::new(knowledge, self.strategy.settings().policy, goal);
    }
}
