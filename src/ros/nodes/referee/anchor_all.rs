//! Calls `anchor` on some of a fleet's drivers, and collects their answers.

use std::time::{Duration, Instant};

use futures::FutureExt;
use futures::future::LocalBoxFuture;
use itertools::Itertools;
use r2r::QosProfile;
use r2r::std_srvs::srv::Trigger;
use womper_robot::fleet::Fleet;

use crate::runtime::Node;

const PATIENCE: Duration = Duration::from_secs(3);

pub(super) struct AnchorClients(Vec<(String, r2r::Client<Trigger::Service>)>);

/// The calls that are under way.
pub(super) struct AnchorCalls {
    /// Each robot's name, and whether its driver agrees.
    awaited: Vec<(String, LocalBoxFuture<'static, bool>)>,
    pub anchored: Vec<String>,
    began: Instant,
}

impl AnchorClients {
    pub fn new(node: &mut Node, fleet: Option<&Fleet>) -> anyhow::Result<Self> {
        let mut clients = Vec::new();
        for robot in fleet.iter().flat_map(|fleet| &fleet.robots) {
            // A simulator puts each robot under its name.
            for namespace in [&robot.name, &robot.namespace].into_iter().dedup() {
                let service = format!("{namespace}/anchor");
                let client = node.raw.create_client(&service, QosProfile::services_default())?;
                clients.push((robot.name.clone(), client));
            }
        }
        Ok(Self(clients))
    }

    pub fn call(&self, robots: &[String]) -> AnchorCalls {
        let ask = |(robot, client): &(String, r2r::Client<Trigger::Service>)| {
            let response = client.request(&Trigger::Request::default());
            let answer = async { Ok::<_, r2r::Error>(response?.await?.success) };
            (robot.clone(), answer.map(|answer| answer.unwrap_or(false)).boxed_local())
        };
        let awaited = self.0.iter().filter(|(robot, _)| robots.contains(robot)).map(ask).collect();
        AnchorCalls { awaited, anchored: Vec::new(), began: Instant::now() }
    }
}

impl AnchorCalls {
    /// The reply, once every driver has answered or time is up.
    pub fn reply(&mut self) -> Option<Result<String, String>> {
        for (robot, answer) in &mut self.awaited {
            match answer.now_or_never() {
                Some(true) => self.anchored.push(robot.clone()),
                Some(false) => *answer = futures::future::pending().boxed_local(),
                None => {}
            }
        }
        self.awaited.retain(|(robot, _)| !self.anchored.contains(robot));
        if self.awaited.is_empty() {
            let robots = self.anchored.iter().sorted().join(", ");
            return Some(Ok(format!("taken to stand on its home, facing north: {robots}")));
        }
        let mut silent = self.awaited.iter().map(|(robot, _)| robot).dedup();
        (self.began.elapsed() > PATIENCE)
            .then(|| Err(format!("no answer from {}", silent.join(", "))))
    }
}
