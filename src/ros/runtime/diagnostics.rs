//! A node's health on `/diagnostics`.

use std::time::{Duration, Instant};

use r2r::diagnostic_msgs::msg::{DiagnosticArray, DiagnosticStatus, KeyValue};
use womper_core::protocol::printable;

use super::{Node, Outlet, RELIABLE};

const PERIOD: Duration = Duration::from_secs(1);

/// The numbers are those of `diagnostic_msgs/DiagnosticStatus`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Level {
    Ok = 0,
    Warn = 1,
    Error = 2,
}

pub(crate) struct Health {
    pub level: Level,
    pub message: String,
    pub values: Vec<(&'static str, String)>,
}

pub(crate) struct Diagnostics {
    outlet: Outlet<DiagnosticArray>,
    name: String,
    hardware_id: String,
    due: Instant,
}

impl Diagnostics {
    pub fn new(node: &mut Node, hardware_id: &str) -> anyhow::Result<Self> {
        Ok(Self {
            outlet: node.advertise("/diagnostics", RELIABLE)?,
            name: node.raw.fully_qualified_name()?,
            hardware_id: printable(hardware_id),
            due: Instant::now(),
        })
    }

    /// Publishes once a second on the wall clock, so that a stopped `/clock` can be diagnosed.
    pub fn update(&mut self, node: &mut Node, health: impl FnOnce() -> Health) {
        if Instant::now() < self.due {
            return;
        }
        self.due = Instant::now() + PERIOD;
        let Health { level, message, values } = health();
        let pair =
            |(key, value): (&str, String)| KeyValue { key: key.into(), value: printable(&value) };
        let status = DiagnosticStatus {
            level: level as u8,
            name: self.name.clone(),
            message: printable(&message),
            hardware_id: self.hardware_id.clone(),
            values: values.into_iter().map(pair).collect(),
        };
        node.publish(
            &self.outlet,
            &DiagnosticArray { header: node.header(), status: vec![status] },
        );
    }
}
