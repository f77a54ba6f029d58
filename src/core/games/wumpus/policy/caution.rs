//! Play on readings that may be wrong.
//!
//! The policy chooses its goal as if the likeliest signals were true. Before the robot steps towards
//! that goal, each signal is given an expected loss: the chance that it is wrong, times what the goal
//! would then lose. A tile is read again when its losses exceed the actions that this takes.

use super::{Goal, Strategy};
use crate::games::grid::{Routes, Size, Tile, TilePose, TileSet};
use crate::games::wumpus::belief::{Knowledge, SignalEstimate};
use crate::games::wumpus::setup::{HOME, Setup};

// What each mistake is worth in actions, tuned on generated worlds. Higher values cost more readings
// and save few games.
/// A death on 4x4. On a larger board it counts for more, since a game there enters more tiles.
const DEATH: f64 = 1000.0;
/// Giving up while there is a way on.
const EARLY_END: f64 = 50.0;
/// A shot or a gamble that the policy would not have chosen.
const WRONG_VENTURE: f64 = 15.0;

/// A tile that only looks safe is never entered at a greater risk, however far the reading is.
pub(in crate::games::wumpus) const MOST_RISK: f64 = 0.005;
/// The most signals whose loss one decision works out, which bounds its time.
const MAX_SIGNALS_WEIGHED: usize = 16;
/// A signal whose loss cannot reach this many actions is skipped.
const MIN_LOSS: f64 = 0.05;

pub(in crate::games::wumpus) enum CautiousStep<'a> {
    /// With the knowledge that it was chosen on.
    Pursue(Goal, &'a Knowledge),
    /// Read the signal's tile again, before pursuing the goal.
    Check(SignalEstimate, Goal),
    /// The readings do not settle, so go home.
    Retreat,
}

/// What one game remembers between its decisions.
#[derive(Clone, Debug)]
pub(in crate::games::wumpus) struct Caution {
    /// The explored tiles and the shot, which change with every goal that is reached.
    progress: (TileSet, Option<TilePose>),
    /// Where that goal ended. Choosing from there keeps the game on the solved plans.
    anchor: TilePose,
    decisions_since: u32,
    choice: Option<(Goal, Knowledge)>,
    /// A signal to read again on another tile, which the robot is on its way to.
    errand: Option<SignalEstimate>,
}

impl Caution {
    pub fn new(knowledge: &Knowledge) -> Self {
        let (progress, anchor) = ((knowledge.explored, knowledge.shot), knowledge.pose);
        Self { progress, anchor, decisions_since: 0, choice: None, errand: None }
    }

    /// Ask after every percept. `routes` start at the robot and run over the explored tiles.
    pub fn next_step(
        &mut self,
        strategy: &Strategy,
        knowledge: &Knowledge,
        routes: &Routes,
    ) -> CautiousStep<'_> {
        if self.progress != (knowledge.explored, knowledge.shot) {
            *self = Self::new(knowledge);
        }
        self.decisions_since += 1;
        let is_patient = self.decisions_since <= patience(knowledge.setup);
        let Some(likeliest) = knowledge.likeliest(self.anchor).filter(|_| is_patient) else {
            return CautiousStep::Retreat;
        };
        self.choice.take_if(|(_, before)| before.facts != likeliest.facts);
        let (goal, likeliest) = match &mut self.choice {
            Some(choice) => &*choice,
            none => {
                self.errand = None;
                none.insert((choose(strategy, &likeliest), likeliest))
            }
        };
        let (goal, here) = (*goal, knowledge.pose.tile);
        self.errand.take_if(|estimate| estimate.tile == here);
        if let Some(estimate) = self.errand {
            return CautiousStep::Check(estimate, goal);
        }
        let way = routes.path(goal.end(routes));
        // A turn brings a reading for nothing.
        if way.first().is_some_and(|next| next.tile == here) {
            return CautiousStep::Pursue(goal, likeliest);
        }
        let pricing = Pricing { strategy, knowledge, likeliest, goal };
        let passed = way.iter().map(|pose| pose.tile).collect::<TileSet>() | here;
        match pricing.costliest(routes, passed) {
            Some(estimate) if estimate.tile == here => CautiousStep::Check(estimate, goal),
            Some(estimate) if !passed.contains(estimate.tile) => {
                self.errand = Some(estimate);
                CautiousStep::Check(estimate, goal)
            }
            None if way.len() == 1 && pricing.is_too_risky() => CautiousStep::Retreat,
            _ => CautiousStep::Pursue(goal, likeliest),
        }
    }
}

fn choose(strategy: &Strategy, knowledge: &Knowledge) -> Goal {
    let routes = Routes::new(knowledge.setup.size(), knowledge.pose, knowledge.explored);
    strategy.choose(knowledge, &routes)
}

/// The most actions between two goals: far more than honest sensors need, so that a game ends even
/// if the readings never settle.
fn patience(setup: Setup) -> u32 {
    let readings = (60.0 * setup.conditions().readings_per_signal()).min(2000.0);
    2 * setup.size().area() as u32 + readings as u32
}

struct Pricing<'a> {
    strategy: &'a Strategy,
    knowledge: &'a Knowledge,
    likeliest: &'a Knowledge,
    goal: Goal,
}

impl Pricing<'_> {
    /// The tile that the goal enters, if the likeliest signals call it safe.
    fn trusted_tile(&self) -> Option<Tile> {
        match self.goal {
            Goal::Enter(pose) if self.likeliest.risk(pose.tile) == 0.0 => Some(pose.tile),
            _ => None,
        }
    }

    fn is_too_risky(&self) -> bool {
        self.trusted_tile().is_some_and(|tile| self.knowledge.risk(tile) > MOST_RISK)
    }

    /// The costliest signal on the tile that best repays a reading, if any does. The robot's own tile
    /// comes first, because coming back to it would cost more.
    fn costliest(&self, routes: &Routes, passed: TileSet) -> Option<SignalEstimate> {
        let (setup, here) = (self.knowledge.setup, self.knowledge.pose.tile);
        let least_return = if self.is_too_risky() { 0.0 } else { 1.0 };
        let actions = |tile| match routes.arrival(tile) {
            Some((walk, _)) if !passed.contains(tile) => f64::from(2 * walk),
            _ => 1.0,
        };
        let mut estimates = self.knowledge.signal_estimates();
        estimates.retain(|&estimate| self.upper_bound(estimate) > MIN_LOSS);
        let on =
            |tile: Tile| estimates.iter().filter(move |estimate| estimate.tile == tile).copied();
        let upper_bound =
            |tile| on(tile).map(|estimate| self.upper_bound(estimate)).sum::<f64>() / actions(tile);
        let uncertain: TileSet = estimates.iter().map(|estimate| estimate.tile).collect();
        let mut tiles: Vec<_> = uncertain.iter().map(|tile| (tile, upper_bound(tile))).collect();
        let beside_goal = setup.around(self.goal.pose().map_or(HOME, |pose| pose.tile));
        let rank = |tile: Tile| (tile != here, !beside_goal.contains(tile));
        tiles.sort_by(|a, b| rank(a.0).cmp(&rank(b.0)).then(b.1.total_cmp(&a.1)));

        let (mut best, mut best_return, mut weighed) = (None, least_return, 0);
        for (tile, upper_bound) in tiles {
            if upper_bound <= best_return || weighed >= MAX_SIGNALS_WEIGHED {
                continue;
            }
            let losses: Vec<_> =
                on(tile).map(|estimate| (self.expected_loss(estimate), estimate)).collect();
            weighed += losses.len();
            let tile_return = losses.iter().map(|entry| entry.0).sum::<f64>() / actions(tile);
            if tile_return > best_return {
                best = losses.iter().max_by(|a, b| a.0.total_cmp(&b.0)).map(|entry| entry.1);
                best_return = tile_return;
            }
            if tile == here && tile_return > 1.0 {
                break;
            }
        }
        best
    }

    fn stake(&self) -> f64 {
        let area = self.knowledge.setup.size().area().max(Size::STANDARD.area());
        match (self.trusted_tile(), self.goal) {
            (Some(_), _) => DEATH * area as f64 / Size::STANDARD.area() as f64,
            (None, Goal::Leave) => EARLY_END,
            (None, _) => WRONG_VENTURE,
        }
    }

    /// At least the [`expected_loss`](Self::expected_loss), and quick to work out.
    fn upper_bound(&self, estimate: SignalEstimate) -> f64 {
        let risk = self.trusted_tile().map_or(1.0, |tile| self.knowledge.risk(tile));
        estimate.error_chance.min(risk) * self.stake()
    }

    /// What the goal is expected to lose if this estimate is wrong, in actions.
    fn expected_loss(&self, estimate: SignalEstimate) -> f64 {
        let Some(other) = self.knowledge.if_wrong(estimate) else { return 0.0 };
        let harm = match self.trusted_tile() {
            Some(tile) => other.risk(tile),
            None => {
                let other = other.likeliest(self.likeliest.pose);
                let goal = other.map(|other| choose(self.strategy, &other));
                f64::from(goal.is_some_and(|goal| !self.has_same_effect(goal)))
            }
        };
        estimate.error_chance * harm * self.stake()
    }

    fn has_same_effect(&self, other: Goal) -> bool {
        let setup = self.knowledge.setup;
        match (self.goal, other) {
            (Goal::Enter(a), Goal::Enter(b)) => a.tile == b.tile,
            (Goal::Shoot(a), Goal::Shoot(b)) => setup.line_of_fire(a) == setup.line_of_fire(b),
            (a, b) => a == b,
        }
    }
}
