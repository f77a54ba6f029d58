//! Chooses where to go next. Walking over explored tiles teaches nothing, so a policy is asked only
//! after the robot has entered a new tile, shot or grabbed.

mod caution;
mod exact;
mod goal;
mod lookahead;
mod rules;

pub(super) use caution::{Caution, CautiousStep, MOST_RISK};
use exact::ExactPlan;
pub(super) use exact::{BestPlan, Values};
pub use exact::{Page, bind};
pub(super) use goal::Goal;

use super::belief::Knowledge;
use super::settings::{Policy, Settings};
use super::setup::{Setup, Variant};
use crate::games::cancel::{Cancel, Cancelled};
use crate::games::grid::Routes;

/// A policy made ready for one setup. It holds nothing of any one game, so games can share it.
#[derive(Debug)]
pub struct Strategy {
    setup: Setup,
    settings: Settings,
    plan: Option<ExactPlan>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unsupported {
    #[error("the rules policy plays only the wumpus game: for classic, choose safe, bold or score")]
    ClassicByRules,
    #[error("the built-in policies cannot play with both a hidden size and a sensor error")]
    HiddenSizeWithNoise,
}

impl Strategy {
    pub fn supports(setup: Setup, settings: Settings) -> Result<(), Unsupported> {
        match (settings.policy, setup.variant()) {
            (Policy::Rules, Variant::Classic) => Err(Unsupported::ClassicByRules),
            _ if setup.hidden_sides().is_some() && setup.conditions().is_noisy() => {
                Err(Unsupported::HiddenSizeWithNoise)
            }
            _ => Ok(()),
        }
    }

    /// Does all the slow work, so that no decision has to.
    pub fn prepare(setup: Setup, settings: Settings, cancel: &Cancel) -> Result<Self, Cancelled> {
        cancel.check()?;
        let setup = setup.as_told();
        let plan = match settings.policy {
            Policy::Rules => None,
            _ => ExactPlan::best(setup, settings, cancel)?,
        };
        Ok(Self { setup, settings, plan })
    }

    /// The `score` policy, which other players are measured against.
    pub fn for_score(setup: Setup) -> Self {
        Self::prepare(setup, Settings::BEST_SCORE, &Cancel::default())
            .expect("nothing cancels this search")
    }

    pub fn setup(&self) -> Setup {
        self.setup
    }

    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// `routes` start at the robot and run over the explored tiles.
    pub(super) fn choose(&self, knowledge: &Knowledge, routes: &Routes) -> Goal {
        match self.settings.policy {
            Policy::Rules => rules::choose(knowledge, routes),
            _ => {
                let planned = self.plan.as_ref().and_then(|plan| plan.goal(knowledge));
                planned.unwrap_or_else(|| lookahead::choose(knowledge, self.settings, routes))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::games::grid::Size;
    use crate::games::wumpus::{Tally, Trial, Worlds};

    #[test]
    fn the_look_ahead_comes_close_to_the_optimum_where_that_is_known() {
        let setup = Setup::new(Variant::Wumpus, Size::STANDARD, Some(2)).unwrap();
        let trial = Trial { setup, worlds: Worlds::all(setup).unwrap() };
        let play = |strategy| {
            let strategy = Arc::new(strategy);
            (0..trial.batches()).fold(Tally::default(), |sum, at| sum + trial.play(&strategy, at))
        };
        for policy in [Policy::Safe, Policy::Bold, Policy::Score] {
            let settings = Settings { policy, probe_shots: true };
            let best = play(Strategy::prepare(setup, settings, &Cancel::default()).unwrap());
            let guess = play(Strategy { setup, settings, plan: None });
            let aim = |tally: Tally| {
                tally.mean(if policy == Policy::Score { tally.score } else { tally.wins })
            };
            let share = aim(guess) / aim(best);
            assert!((0.99..=1.0).contains(&share), "{policy} reaches {share} of the optimum");
        }
    }
}
