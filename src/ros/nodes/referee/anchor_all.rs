//! Calls `anchor` on some of a fleet's drivers, and collects their answers.

use std::time::Duration;

use itertools::Itertools;
use r2r::std_srvs::srv::Trigger;
use womper_robot::fleet::Fleet;

use crate::runtime::Node;
use crate::service_call::{Call, Service};

const TIMEOUT: Duration = Duration::from_secs(3);

pub(super) struct AnchorClients(Vec<(String, Service<Trigger::Service>)>);

pub(super) struct AnchorCalls {
    /// Each with its robot's name.
    under_way: Vec<(String, Call)>,
    asked: Vec<String>,
    pub anchored: Vec<String>,
}

impl AnchorClients {
    pub fn new(node: &mut Node, fleet: Option<&Fleet>) -> anyhow::Result<Self> {
        let mut clients = Vec::new();
        for robot in fleet.iter().flat_map(|fleet| &fleet.robots) {
            // A simulator puts each robot under its name.
            for namespace in [&robot.name, &robot.namespace].into_iter().dedup() {
                let service = Service::new(node, &format!("{namespace}/anchor"), "its driver")?;
                clients.push((robot.name.clone(), service));
            }
        }
        Ok(Self(clients))
    }

    pub fn call(&self, asked: Vec<String>) -> AnchorCalls {
        let chosen = self.0.iter().filter(|(robot, _)| asked.contains(robot));
        let calls = chosen.map(|(robot, it)| (robot.clone(), it.trigger().with_timeout(TIMEOUT)));
        AnchorCalls { under_way: calls.collect(), asked, anchored: Vec::new() }
    }
}

impl AnchorCalls {
    /// The reply, once every driver has answered or time is up.
    pub fn reply(&mut self) -> Option<Result<String, String>> {
        self.under_way.retain_mut(|(robot, call)| {
            let Some(outcome) = call.outcome() else { return true };
            self.anchored.extend(outcome.is_ok().then(|| robot.clone()));
            false
        });
        let silent = self.asked.iter().filter(|robot| !self.anchored.contains(robot)).join(", ");
        if silent.is_empty() {
            let robots = self.anchored.iter().sorted().join(", ");
            return Some(Ok(format!("taken to stand on its home, facing north: {robots}")));
        }
        self.under_way.is_empty().then(|| Err(format!("no answer from {silent}")))
    }
}
