//! The page's emergency stop. It publishes only when a person asks.

use r2r::std_msgs::msg::Bool;

use super::request::Outcome;
use crate::ros::runtime::{Inbox, LATCHED, Node, Outlet};

const TOPIC: &str = "emergency_stop";

pub(super) struct EmergencyStop {
    heard: Inbox<Bool>,
    outlet: Outlet<Bool>,
    pub is_on: bool,
    /// Changes with each stop. It starts anywhere, so that it means nothing after a restart.
    pub number: u32,
}

impl EmergencyStop {
    pub fn new(node: &mut Node) -> anyhow::Result<Self> {
        let (heard, outlet) = (node.listen(TOPIC)?, node.advertise(TOPIC, LATCHED)?);
        Ok(Self { heard, outlet, is_on: false, number: rand::random() })
    }

    /// Follows what others publish.
    pub fn listen(&mut self) {
        while let Some(Bool { data }) = self.heard.take() {
            self.number = self.number.wrapping_add((data && !self.is_on).into());
            self.is_on = data;
        }
    }

    pub fn stop(&mut self, node: &mut Node) -> Outcome {
        self.number = self.number.wrapping_add(1);
        self.publish(node, true)
    }

    /// A release that was slow on its way must not undo a stop that came after it was sent.
    pub fn release(&mut self, node: &mut Node, number: u32) -> Outcome {
        if number != self.number {
            return Err("there has been another stop since: look, then release again".into());
        }
        self.publish(node, false)
    }

    fn publish(&mut self, node: &mut Node, data: bool) -> Outcome {
        let published = self.outlet.publisher.publish(&Bool { data });
        published.map_err(|error| format!("cannot publish on {TOPIC}: {error}"))?;
        self.is_on = data;
        node.log.warn(if data { "stopped from the page" } else { "released from the page" });
        Ok(String::new())
    }
}
