//! The `anchor_all` service, which calls `anchor` on every driver of a fleet.

use std::time::{Duration, Instant};

use futures::FutureExt;
use futures::future::LocalBoxFuture;
use r2r::QosProfile;
use r2r::std_srvs::srv::Trigger;

use crate::robot::fleet::Fleet;
use crate::ros::runtime::Node;
use crate::ros::triggers::Call;

const PATIENCE: Duration = Duration::from_secs(3);

/// A robot's name, and whether it answers.
type Awaited = (String, LocalBoxFuture<'static, bool>);

pub(super) struct AnchorAll {
    clients: Vec<(String, r2r::Client<Trigger::Service>)>,
    under_way: Option<(Call, Vec<Awaited>, Instant)>,
}

impl AnchorAll {
    pub fn new(node: &mut Node, fleet: Option<&Fleet>) -> anyhow::Result<Self> {
        let mut clients = Vec::new();
        for robot in fleet.iter().flat_map(|fleet| &fleet.robots) {
            // A simulator puts each robot under its name.
            for namespace in std::collections::BTreeSet::from([&robot.name, &robot.namespace]) {
                let service = format!("{namespace}/anchor");
                clients.push((
                    robot.name.clone(),
                    node.raw.create_client(&service, QosProfile::services_default())?,
                ));
            }
        }
        Ok(Self { clients, under_way: None })
    }

    pub fn begin(&mut self, node: &mut Node, call: Call) {
        if self.clients.is_empty() || self.under_way.is_some() {
            let why = if self.clients.is_empty() {
                "this needs a fleet file: call each driver's anchor"
            } else {
                "an earlier call is still under way"
            };
            return call.answer(node, Err(why.into()));
        }
        let ask = |(robot, client): &(String, r2r::Client<Trigger::Service>)| {
            let response = client.request(&Trigger::Request::default());
            let answer = async { Ok::<_, r2r::Error>(response?.await?.success) };
            (robot.clone(), answer.map(|answer| answer.unwrap_or(false)).boxed_local())
        };
        self.under_way = Some((call, self.clients.iter().map(ask).collect(), Instant::now()));
    }

    pub fn update(&mut self, node: &mut Node) {
        let Some((_, awaited, began)) = &mut self.under_way else { return };
        let mut anchored = Vec::new();
        for (robot, answer) in awaited.iter_mut() {
            match answer.now_or_never() {
                Some(true) => anchored.push(robot.clone()),
                Some(false) => *answer = futures::future::pending().boxed_local(),
                None => {}
            }
        }
        awaited.retain(|(robot, _)| !anchored.contains(robot));
        if (awaited.is_empty() || began.elapsed() > PATIENCE)
            && let Some((call, awaited, _)) = self.under_way.take()
        {
            let mut silent: Vec<_> = awaited.into_iter().map(|(robot, _)| robot).collect();
            silent.dedup();
            call.answer(
                node,
                match silent.is_empty() {
                    true => Ok("every robot is taken to stand on its home, facing north".into()),
                    false => Err(format!("no answer from {}", silent.join(", "))),
                },
            );
        }
    }
}
