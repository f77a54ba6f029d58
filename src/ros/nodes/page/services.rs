//! Calls the graph's services for the page, without ever waiting for one.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::{Duration, Instant};

use futures::FutureExt;
use futures::future::LocalBoxFuture;
use r2r::std_srvs::srv::Trigger;
use r2r::womper::srv::{FloorRequest, PlayedSteps};
use r2r::{Client, QosProfile, WrappedServiceTypeSupport};

use crate::protocol::Message;
use crate::ros::convert::Wire;
use crate::ros::runtime::Node;

/// A call whose service is not found by then is dropped, so that it cannot take effect later.
const TIME_TO_FIND: Duration = Duration::from_secs(3);
const TIME_TO_ANSWER: Duration = Duration::from_secs(20);
const AGENT: &str = "agent_node";
const REFEREE: &str = "referee_node";
/// Each `Trigger` service, and the node that offers it.
const TRIGGERS: [(&str, &str); 7] = [
    ("pause", AGENT),
    ("resume", AGENT),
    ("step", AGENT),
    ("abort", AGENT),
    ("roll_call", REFEREE),
    ("anchor_all", REFEREE),
    ("show_world", REFEREE),
];

pub(super) struct Services {
    triggers: BTreeMap<&'static str, Service<Trigger::Service>>,
    played_steps: Service<PlayedSteps::Service>,
    floor_request: Service<FloorRequest::Service>,
}

impl Services {
    pub fn new(node: &mut Node) -> anyhow::Result<Self> {
        let triggers = TRIGGERS.map(|(name, owner)| Ok((name, Service::new(node, name, owner)?)));
        Ok(Self {
            triggers: triggers.into_iter().collect::<anyhow::Result<_>>()?,
            played_steps: Service::new(node, "played_steps", REFEREE)?,
            floor_request: Service::new(node, "floor_request", REFEREE)?,
        })
    }

    /// `name` is one of [`TRIGGERS`].
    pub fn trigger(&self, name: &str) -> Call {
        self.triggers[name].call(Trigger::Request::default(), |answer| {
            if answer.success { Ok(answer.message) } else { Err(answer.message) }
        })
    }

    pub fn floor_request(&self, request: FloorRequest::Request) -> Call {
        self.floor_request
            .call(request, |answer| if answer.ok { Ok(answer.reason) } else { Err(answer.reason) })
    }

    pub fn agent_offers(name: &str) -> bool {
        TRIGGERS.contains(&(name, AGENT))
    }

    pub fn played_steps(&self) -> Call<Vec<Message>> {
        self.played_steps.call(PlayedSteps::Request::default(), |answer| {
            let commands = answer.commands.into_iter().map(Wire::from_ros).map(Message::Command);
            let percepts = answer.percepts.into_iter().map(Wire::from_ros).map(Message::Percept);
            Ok(commands.chain(percepts).collect())
        })
    }
}

struct Service<S: WrappedServiceTypeSupport> {
    client: Rc<Client<S>>,
    name: &'static str,
    owner: &'static str,
}

impl<S: WrappedServiceTypeSupport + 'static> Service<S> {
    fn new(node: &mut Node, name: &'static str, owner: &'static str) -> anyhow::Result<Self> {
        let client = node.raw.create_client(name, QosProfile::services_default())?;
        Ok(Self { client: Rc::new(client), name, owner })
    }

    fn call<T: 'static>(
        &self,
        request: S::Request,
        read: fn(S::Response) -> Result<T, String>,
    ) -> Call<T> {
        let (client, is_sent) = (self.client.clone(), Rc::new(Cell::new(false)));
        let sent = is_sent.clone();
        let answer = async move {
            r2r::Node::is_available(&*client)?.await?;
            sent.set(true);
            client.request(&request)?.await.map(read)
        };
        let Self { name, owner, .. } = *self;
        Call { answer: answer.boxed_local(), is_sent, began: Instant::now(), name, owner }
    }
}

/// A call under way.
pub(super) struct Call<T = String> {
    answer: LocalBoxFuture<'static, r2r::Result<Result<T, String>>>,
    is_sent: Rc<Cell<bool>>,
    began: Instant,
    name: &'static str,
    owner: &'static str,
}

impl<T> Call<T> {
    /// Drop the call once this gives its outcome.
    pub fn outcome(&mut self) -> Option<Result<T, String>> {
        let Self { name, owner, .. } = *self;
        let waited = self.began.elapsed();
        if !self.is_sent.get() && waited > TIME_TO_FIND {
            return Some(Err(format!("nothing offers the service {name}: is {owner} running?")));
        }
        match self.answer.as_mut().now_or_never() {
            Some(Ok(outcome)) => Some(outcome),
            Some(Err(error)) => Some(Err(format!("cannot call {name}: {error}"))),
            None if waited > TIME_TO_ANSWER => Some(Err(format!("{owner} did not answer {name}"))),
            None => None,
        }
    }
}
