//! Grades a game against perfect play, from what the agent could know.
//!
//! Where the game is solved, an action costs the best expected score before it, less the best
//! after it. A game's regret is the sum of its costs. Elsewhere only plain mistakes are flagged.

mod advice;
mod evidence;
mod mistake;
mod skill;
mod witness;

use std::sync::{Mutex, MutexGuard};

pub use advice::Advice;
pub use mistake::{Blunder, Mistake, MistakeKind};
pub use skill::Skill;
pub use witness::Witness;

use super::belief::{Contradiction, Knowledge};
use super::history::History;
use super::policy::{BestPlan, Goal, Strategy, Values};
use super::setup::Setup;
use super::turn::{Act, DEATH_PENALTY};
use crate::games::grid::Routes;

/// Beyond this chance of death, not even a certain win after it would make up for the risk.
const HOPELESS_RISK: f64 = 0.55;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grade {
    /// `None` where the game is not solved.
    pub regret: Option<f64>,
    /// In the order of their steps.
    pub mistakes: Vec<Mistake>,
}

/// Grades games of one setup, from any thread. What it solves for one game serves the next.
pub struct Grader {
    setup: Setup,
    standard: Standard,
}

/// What a game is held against.
enum Standard {
    Exact(Box<Mutex<Values>>),
    LookAhead(Box<Strategy>),
}

impl Grader {
    /// `None` for noisy sensors, which no standard of ours is sure enough about.
    pub fn new(setup: Setup) -> Option<Self> {
        if setup.conditions().is_noisy() {
            return None;
        }
        Some(match Values::new(setup) {
            Some(values) => Self { setup, standard: Standard::Exact(Mutex::new(values).into()) },
            None => Self::look_ahead(setup),
        })
    }

    /// Flags only plain mistakes, even where the game is solved.
    pub fn without_costs(self) -> Self {
        if self.is_exact() { Self::look_ahead(self.setup) } else { self }
    }

    fn look_ahead(setup: Setup) -> Self {
        Self { setup, standard: Standard::LookAhead(Strategy::for_score(setup).into()) }
    }

    pub fn setup(&self) -> Setup {
        self.setup
    }

    pub fn is_exact(&self) -> bool {
        matches!(self.standard, Standard::Exact(_))
    }

    /// The best expected score, where the game is solved.
    pub fn optimum(&self) -> Option<f64> {
        self.values().map(|mut values| values.optimum())
    }

    /// Fails on percepts that no world gives.
    pub fn grade(&self, history: &History) -> Result<Grade, Contradiction> {
        let (mut witness, mut mistakes) = (Witness::new(self.setup), Vec::new());
        let choices = history.acts.iter().copied().map(Some);
        let choices = choices.chain(history.forfeited.then_some(None));
        for (step, (&signals, act)) in (1..).zip(history.percepts.iter().zip(choices)) {
            witness.observe(signals)?;
            mistakes.extend(self.judge(&witness.knowledge, step, act));
            act.inspect(|&act| witness.act(act));
        }
        if let Some(Mistake { cost: Some(cost), act: None, .. }) = mistakes.last_mut()
            && history.is_endless
        {
            *cost -= f64::from(DEATH_PENALTY);
        }
        let total = || mistakes.iter().filter_map(|m| m.cost).fold(0.0, |sum, cost| sum + cost);
        Ok(Grade { regret: self.is_exact().then(total), mistakes })
    }

    /// Puts mistakes that [`Self::grade`] found in `history` into words. They must be in order.
    pub fn explain(&self, history: &History, mistakes: &[Mistake]) -> Vec<Blunder> {
        let (mut witness, mut observed) = (Witness::new(self.setup), 0);
        let explain = |&mistake: &Mistake| {
            for at in observed..mistake.step as usize {
                if at > 0 {
                    witness.act(history.acts[at - 1]);
                }
                witness.observe(history.percepts[at]).expect("grading took this percept");
            }
            observed = mistake.step as usize;
            let (knowledge, best) = (&witness.knowledge, self.advise(&witness));
            let win_chances = self.values().map(|mut values| {
                [mistake.act, Some(best.act)].map(|act| values.win_chance(knowledge, act))
            });
            let chosen = mistake.act.map(|act| act.apply(self.setup.size(), knowledge.pose).tile);
            let goal = best.route.last().copied().filter(|_| mistake.skill != Skill::Walking);
            let is_about_a_shot = mistake.skill == Skill::Arrow;
            let signals =
                evidence::evidence(knowledge, witness.glittering, chosen, goal, is_about_a_shot);
            let did = mistake::describe(knowledge, mistake.act);
            Blunder { mistake, did, best, signals, win_chances }
        };
        mistakes.iter().map(explain).collect()
    }

    /// The best action after the latest percept that `witness` took.
    pub fn advise(&self, witness: &Witness) -> Advice {
        Advice::new(&witness.knowledge, self.best(&witness.knowledge))
    }

    #[cfg(test)]
    pub(super) fn cost(&self, witness: &Witness, act: Act) -> Option<f64> {
        self.values().map(|mut values| values.cost(&witness.knowledge, Some(act)))
    }

    fn judge(&self, knowledge: &Knowledge, step: u32, act: Option<Act>) -> Option<Mistake> {
        let kind = MistakeKind::of(knowledge, act);
        let cost = self.values().map(|mut values| values.cost(knowledge, act));
        let ahead = Act::Forward.apply(knowledge.setup.size(), knowledge.pose).tile;
        let risk = if kind == MistakeKind::Risk { knowledge.risk(ahead) } else { 0.0 };
        let is_mistake =
            cost.map_or_else(|| self.is_plainly_wrong(knowledge, kind, risk), |cost| cost != 0.0);
        let skill =
            is_mistake.then(|| MistakeKind::skill(knowledge, act, || self.best(knowledge)))?;
        Some(Mistake { step, act, kind, skill, cost, risk })
    }

    /// The look-ahead may itself be wrong about a gamble, so only a riskless choice, or hopeless
    /// odds, count against the agent's.
    fn is_plainly_wrong(&self, knowledge: &Knowledge, kind: MistakeKind, risk: f64) -> bool {
        let has_safe_plan = || match self.best(knowledge) {
            BestPlan::Goal(Goal::Enter(pose)) => knowledge.risk(pose.tile) == 0.0,
            BestPlan::Goal(Goal::Leave) => knowledge.has_gold(),
            BestPlan::Goal(Goal::Shoot(_)) => false,
            BestPlan::Fetch(_) => true,
        };
        match kind {
            MistakeKind::Forfeit => true,
            MistakeKind::Risk if risk > HOPELESS_RISK => true,
            MistakeKind::Risk | MistakeKind::GaveUp => has_safe_plan(),
            _ => false,
        }
    }

    fn best(&self, knowledge: &Knowledge) -> BestPlan {
        let strategy = match &self.standard {
            Standard::Exact(values) => return lock(values).best(knowledge),
            Standard::LookAhead(strategy) => strategy,
        };
        let routes = Routes::new(knowledge.setup.size(), knowledge.pose, knowledge.explored);
        match witness::gold_left(knowledge).and_then(|tile| routes.arrival(tile)) {
            Some((_, pose)) => BestPlan::Fetch(pose),
            None => BestPlan::Goal(strategy.choose(knowledge, &routes)),
        }
    }

    fn values(&self) -> Option<MutexGuard<'_, Values>> {
        match &self.standard {
            Standard::Exact(values) => Some(lock(values)),
            Standard::LookAhead(_) => None,
        }
    }
}

fn lock(values: &Mutex<Values>) -> MutexGuard<'_, Values> {
    values.lock().expect("no search panics")
}
