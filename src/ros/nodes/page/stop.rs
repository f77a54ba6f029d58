//! The page's STOP, Release and Clear, and the stops that it shows.

use serde_json::{Value, json};
use womper_core::protocol::Stop;
use womper_robot::stops::PageStop;

use super::request::Outcome;
use crate::convert::Wire;
use crate::runtime::{Node, Outlet, RELIABLE};
use crate::stops::{self, Stops};

/// How many of the page's messages DDS keeps for a node that has lost one.
const DEPTH: usize = 100;

pub(super) struct EmergencyStop {
    pub stops: Stops,
    own: PageStop,
    outlet: Outlet<<Stop as Wire>::Ros>,
}

impl EmergencyStop {
    pub fn new(node: &mut Node) -> anyhow::Result<Self> {
        Ok(Self {
            stops: Stops::new(node)?,
            own: PageStop::new(node.raw.name()?),
            outlet: node.advertise(&stops::named_topic(node), RELIABLE.keep_last(DEPTH))?,
        })
    }

    pub fn stop(&mut self, node: &mut Node) -> Outcome {
        let stop = self.own.stop(self.stops.now(), &mut self.stops.table);
        node.publish(&self.outlet, &stop.into_ros(node.header()));
        Ok(String::new())
    }

    /// Answers with who else holds a stop.
    pub fn release(&mut self, node: &mut Node, serial: u64) -> Outcome {
        let (source, others) = (self.own.source.clone(), self.own.other_holders(&self.stops.table));
        if !self.stops.table.held().contains_key(&source) && !others.is_empty() {
            return Err(others);
        }
        self.clear(node, &source, serial).and(Ok(others))
    }

    pub fn clear(&mut self, node: &mut Node, source: &str, serial: u64) -> Outcome {
        let release = self.own.release(&self.stops.table, source, serial);
        let release = release.map_err(|refusal| refusal.to_string())?;
        node.publish(&self.outlet, &release.into_ros(node.header()));
        Ok(String::new())
    }

    pub fn is_held(&self) -> bool {
        !self.stops.table.held().is_empty()
    }

    pub fn add_to_state(&self, state: &mut Value) {
        let held = self.stops.table.held();
        let holders = held.iter().map(|(source, stop)| {
            json!({ "source": source, "number": stop.serial, "isOwn": *source == self.own.source })
        });
        state["isStopped"] = json!(self.is_held());
        state["stopNumber"] = json!(held.get(&self.own.source).map_or(0, |stop| stop.serial));
        state["stopHolders"] = holders.collect();
        state["stopProblem"] = json!(self.stops.problem);
    }
}
