//! The best action, and why.

use itertools::Itertools;

use crate::games::grid::{Routes, Tile};
use crate::games::wumpus::belief::Knowledge;
use crate::games::wumpus::policy::{BestPlan, Goal};
use crate::games::wumpus::reason::Purpose;
use crate::games::wumpus::settings::Policy;
use crate::games::wumpus::setup::HOME;
use crate::games::wumpus::turn::Act;

#[derive(Clone, Debug, PartialEq)]
pub struct Advice {
    pub act: Act,
    pub reason: String,
    /// The tiles of the walk that the action begins, from the robot's own.
    pub route: Vec<Tile>,
}

impl Advice {
    pub(super) fn new(knowledge: &Knowledge, plan: BestPlan) -> Self {
        let here = knowledge.pose;
        let routes = Routes::new(knowledge.setup.size(), here, knowledge.explored);
        let (end, last_act) = match plan {
            BestPlan::Goal(Goal::Enter(end)) => (end, Act::Forward),
            BestPlan::Goal(Goal::Shoot(end)) => (end, Act::Shoot),
            BestPlan::Goal(Goal::Leave) => {
                (routes.arrival(HOME).map_or(here, |way| way.1), Act::Finish)
            }
            BestPlan::Fetch(end) => (end, Act::Grab),
        };
        let path = routes.path(end);
        let act = path.first().map_or(last_act, |&next| Act::between(here, next));
        let is_last = path.len() == usize::from(last_act == Act::Forward);
        let reason = match plan {
            BestPlan::Goal(goal) => {
                Purpose::new(knowledge, knowledge, Policy::Score, goal).reason(is_last)
            }
            BestPlan::Fetch(end) if is_last => Purpose::grab(end.tile).reason(true),
            BestPlan::Fetch(end) => format!("going back for the gold at {}", end.tile),
        };
        let route = [here].iter().chain(&path).map(|pose| pose.tile).dedup().collect();
        Self { act, reason, route }
    }
}
