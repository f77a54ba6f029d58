//! The page's ends of `stop` and `emergency_stop`: see [`PageStop`] for the rules.

use std::time::{Instant, SystemTime};

use r2r::std_msgs::msg::Bool;
use serde_json::{Value, json};

use super::request::Outcome;
use crate::protocol::printable;
use crate::robot::driving::{PageStop, PageStopInput, PageStopOutput};
use crate::ros::emergency_stop::{NumberedTopic, PLAIN_TOPIC};
use crate::ros::runtime::{Inbox, LATCHED, Node, Outlet};

pub(super) struct EmergencyStop {
    stop: PageStop,
    numbered: NumberedTopic,
    plain_inbox: Inbox<Bool>,
    plain_outlet: Outlet<Bool>,
    started: Instant,
}

impl EmergencyStop {
    pub fn new(node: &mut Node) -> anyhow::Result<Self> {
        let wall_clock = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        Ok(Self {
            stop: PageStop::new(node.raw.name()?, wall_clock.as_millis() as u64),
            numbered: NumberedTopic::new(node)?,
            plain_inbox: node.listen(PLAIN_TOPIC)?,
            plain_outlet: node.advertise(PLAIN_TOPIC, LATCHED)?,
            started: Instant::now(),
        })
    }

    /// Follows what others publish.
    pub fn listen(&mut self, node: &mut Node) {
        let now = self.started.elapsed();
        while let Some(Bool { data }) = self.plain_inbox.take() {
            self.stop.handle_input(now, PageStopInput::Plain(data));
        }
        while let Some(stop) = self.numbered.take() {
            self.stop.handle_input(now, PageStopInput::Numbered(stop));
        }
        self.stop.handle_input(now, PageStopInput::Tick);
        if let Err(error) = self.publish(node) {
            node.log.error(error);
        }
    }

    pub fn stop(&mut self, node: &mut Node) -> Outcome {
        self.stop.stop(self.started.elapsed());
        self.publish(node)?;
        node.log.warn("stopped from the page");
        Ok(String::new())
    }

    pub fn release(&mut self, node: &mut Node, number: u32) -> Outcome {
        let others = self.stop.release(self.started.elapsed(), number)?;
        self.publish(node)?;
        node.log.warn("released from the page");
        Ok(others)
    }

    pub fn clear(&mut self, node: &mut Node, source: &str, number: f64) -> Outcome {
        self.stop.clear(self.started.elapsed(), source, number)?;
        self.publish(node)?;
        node.log.warn(format_args!("the stop of {} was cleared from the page", printable(source)));
        Ok(String::new())
    }

    pub fn add_to_state(&self, state: &mut Value) {
        let holders = self.stop.holders();
        state["isStopped"] = json!(!holders.is_empty());
        state["stopNumber"] = json!(self.stop.stop_number());
        state["stopHolders"] = json!(holders);
    }

    fn publish(&mut self, node: &mut Node) -> Result<(), String> {
        let mut published = Ok(());
        while let Some(output) = self.stop.poll_output() {
            match output {
                PageStopOutput::Numbered(stop) => self.numbered.publish(node, stop),
                PageStopOutput::Plain(data) => {
                    published = published.and(self.plain_outlet.publisher.publish(&Bool { data }));
                }
            }
        }
        published.map_err(|error| format!("cannot publish on {PLAIN_TOPIC}: {error}"))
    }
}
