//! The agent's side of one game. It sees percepts and never a world.

use std::collections::VecDeque;
use std::sync::Arc;

use super::belief::{Contradiction, Knowledge, Odds};
use super::policy::{Caution, CautiousStep, Goal, Strategy};
use super::reason::Purpose;
use super::settings::Policy;
use super::turn::{Act, Signals};
use crate::games::grid::{Routes, Size, Tile, TilePose, TileSet};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    pub act: Act,
    /// One line in plain words.
    pub reason: String,
}

/// Call [`observe`](Self::observe) and [`decide`](Self::decide) in turn, starting with what is
/// sensed on the start tile. The decisions depend on the strategy and the percepts alone.
#[derive(Clone, Debug)]
pub struct Player {
    strategy: Arc<Strategy>,
    knowledge: Knowledge,
    /// What is left of the way to the current goal.
    acts: VecDeque<Act>,
    /// `None` if nobody reads the reasons.
    purpose: Option<Purpose>,
    /// Only with sensors that may be wrong.
    caution: Option<Box<Caution>>,
    /// The signals are no longer believed, so the robot goes home over explored tiles.
    is_retreating: bool,
    warning: Option<Contradiction>,
}

impl Player {
    pub fn new(strategy: Arc<Strategy>) -> Self {
        let knowledge = Knowledge::new(strategy.setup());
        let is_noisy = strategy.setup().conditions().is_noisy();
        Self {
            caution: is_noisy.then(|| Caution::new(&knowledge).into()),
            strategy,
            knowledge,
            acts: VecDeque::new(),
            purpose: Some(Purpose::default()),
            is_retreating: false,
            warning: None,
        }
    }

    /// Gives empty reasons, and so saves the time that it takes to word them.
    pub(super) fn without_reasons(self) -> Self {
        Self { purpose: None, ..self }
    }

    /// A refused percept leaves the player as it was, so the right one can follow.
    ///
    /// With the gold, or with sensors that may be wrong, nothing is refused: an impossible percept
    /// leaves a [warning](Self::take_warning), and the robot goes home.
    pub fn observe(&mut self, signals: Signals) -> Result<(), Contradiction> {
        let verdict = if self.is_retreating || self.is_in_silence() {
            self.knowledge.observe_nothing();
            // The arena may not be silent after all. Its signals are then checked, but not used.
            let is_checked = !self.is_retreating && signals != Signals::default();
            if is_checked { self.knowledge.clone().observe(signals) } else { Ok(()) }
        } else {
            self.knowledge.observe(signals)
        };
        match verdict {
            Err(contradiction) if self.has_gold() || self.caution.is_some() => {
                self.knowledge.observe_nothing();
                self.acts.clear();
                self.is_retreating = true;
                self.warning = Some(contradiction);
            }
            Err(contradiction) => return Err(contradiction),
            // Any reading may change the plan.
            Ok(()) if self.caution.is_some() => self.acts.clear(),
            Ok(()) => {}
        }
        Ok(())
    }

    /// With a hidden size: the latest move has met a wall. Call it before that move's percept.
    pub fn bump(&mut self) -> Result<(), Contradiction> {
        self.knowledge.bump()
    }

    /// Bumps if the latest move would lead off a board of this size.
    pub fn meet_walls(&mut self, size: Size) -> Result<(), Contradiction> {
        if size.contains(self.pose().tile) { Ok(()) } else { self.bump() }
    }

    /// With a hidden size, the largest that is still possible.
    pub fn size(&self) -> Size {
        self.knowledge.setup.size()
    }

    /// The impossible percept that sent the robot home. A game has at most one.
    pub fn take_warning(&mut self) -> Option<Contradiction> {
        self.warning.take()
    }

    pub fn decide(&mut self) -> Choice {
        let act = loop {
            match self.acts.pop_front() {
                Some(act) => break act,
                None => self.plan(),
            }
        };
        self.knowledge.act(act);
        let reason = self.purpose.as_ref().map(|purpose| purpose.reason(self.acts.is_empty()));
        Choice { act, reason: reason.unwrap_or_default() }
    }

    /// Where the robot is after the action last decided.
    pub fn pose(&self) -> TilePose {
        self.knowledge.pose
    }

    pub fn has_gold(&self) -> bool {
        self.knowledge.has_gold()
    }

    pub fn belief(&self) -> Odds {
        self.belief_on(self.size())
    }

    pub(crate) fn belief_on(&self, size: Size) -> Odds {
        self.knowledge.odds_on(size)
    }

    /// The tiles that the robot means to walk, starting with that of [`pose`](Self::pose).
    pub fn route(&self) -> Vec<Tile> {
        let mut tiles = vec![self.pose().tile];
        tiles.extend(self.planned().map(|(_, pose)| pose.tile));
        tiles.dedup();
        tiles
    }

    /// The next actions, each with the pose after it, before which there is nothing to learn.
    /// With sensors that may be wrong there are none, since every reading counts.
    pub(crate) fn certain_next_acts(&self) -> impl Iterator<Item = (Act, TilePose)> {
        self.planned().filter(|_| self.caution.is_none())
    }

    fn planned(&self) -> impl Iterator<Item = (Act, TilePose)> {
        self.acts.iter().scan(self.pose(), |pose, &act| {
            *pose = act.apply(self.knowledge.setup.size(), *pose);
            Some((act, *pose))
        })
    }

    /// Queues at least one action.
    fn plan(&mut self) {
        let (knowledge, policy) = (&self.knowledge, self.strategy.settings().policy);
        if knowledge.is_on_gold() {
            explain(&mut self.purpose, || Purpose::grab(knowledge.pose.tile));
            return self.acts.push_back(Act::Grab);
        }
        let routes = Routes::new(knowledge.setup.size(), knowledge.pose, self.open_tiles());
        let goes_straight_home = self.is_in_silence() || self.has_gold() && self.caution.is_some();
        let purpose = &mut self.purpose;
        let step = match &mut self.caution {
            _ if self.is_retreating => CautiousStep::Retreat,
            _ if goes_straight_home => CautiousStep::Pursue(Goal::Leave, knowledge),
            None => CautiousStep::Pursue(self.strategy.choose(knowledge, &routes), knowledge),
            Some(caution) => caution.next_step(&self.strategy, knowledge, &routes),
        };
        let goal = match step {
            CautiousStep::Pursue(goal, likeliest) => {
                explain(purpose, || Purpose::new(likeliest, knowledge, policy, goal));
                goal
            }
            CautiousStep::Check(estimate, goal) => {
                explain(purpose, || Purpose::check(estimate, goal));
                let way = routes.arrival(estimate.tile).filter(|&(walk, _)| walk > 0);
                return match way {
                    Some((_, end)) => self.walk(&routes, end),
                    None => self.acts.push_back(Act::Sense),
                };
            }
            CautiousStep::Retreat => {
                self.is_retreating = true;
                explain(purpose, || Purpose::retreat(knowledge));
                Goal::Leave
            }
        };
        self.walk(&routes, goal.end(&routes));
        self.acts.extend(match goal {
            Goal::Enter(_) => None,
            Goal::Shoot(_) => Some(Act::Shoot),
            Goal::Leave => Some(Act::Finish),
        });
        assert!(!self.acts.is_empty(), "{goal:?} cannot be reached");
    }

    /// The tiles that a route may cross.
    fn open_tiles(&self) -> TileSet {
        let knowledge = &self.knowledge;
        // With no more signals to wait for, the whole way home is planned at the grab.
        let takes_shortcuts = self.is_in_silence()
            && !self.is_retreating
            && self.caution.is_none()
            && self.strategy.settings().policy != Policy::Rules;
        if takes_shortcuts { knowledge.passable() } else { knowledge.explored }
    }

    fn is_in_silence(&self) -> bool {
        self.has_gold() && self.knowledge.setup.conditions().silent_with_gold()
    }

    fn walk(&mut self, routes: &Routes, end: TilePose) {
        let mut pose = self.knowledge.pose;
        for next in routes.path(end) {
            self.acts.push_back(Act::between(pose, next));
            pose = next;
        }
    }
}

fn explain(purpose: &mut Option<Purpose>, word: impl FnOnce() -> Purpose) {
    if let Some(purpose) = purpose {
        *purpose = word();
    }
}
