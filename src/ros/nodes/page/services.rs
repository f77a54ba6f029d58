//! The services that the page calls.

use std::collections::BTreeMap;

use r2r::std_srvs::srv::Trigger;
use r2r::womper::srv::{FloorRequest, PlayedSteps};
use womper_core::protocol::Message;

use crate::convert::Wire;
use crate::runtime::Node;
use crate::service_call::{Call, Service};

const AGENT: &str = "agent_node";
const REFEREE: &str = "referee_node";
/// Each `Trigger` service, and the node that offers it.
const TRIGGERS: [(&str, &str); 6] = [
    ("pause", AGENT),
    ("resume", AGENT),
    ("step", AGENT),
    ("abort", AGENT),
    ("roll_call", REFEREE),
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
        self.triggers[name].trigger()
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
