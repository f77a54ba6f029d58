//! `robot_health`: the driver's findings, with those that only the ROS graph can give.

use std::collections::BTreeSet;

use womper_core::protocol::{Code, Finding, Level, RobotHealth};

use crate::runtime::Node;
use crate::watchdog_heartbeat;

pub(super) struct GraphHealth {
    namespace: String,
    needs_watchdog: bool,
    /// Each code is logged once, and each choice of sensors.
    logged: BTreeSet<(u16, Option<String>)>,
}

impl GraphHealth {
    pub fn new(node: &Node, needs_watchdog: bool) -> anyhow::Result<Self> {
        Ok(Self { namespace: node.raw.namespace()?, needs_watchdog, logged: BTreeSet::new() })
    }

    /// Adds to the driver's `health`, and logs what is new. `watchdog` is the name of the watchdog's
    /// computer.
    pub fn complete(
        &mut self,
        node: &mut Node,
        mut health: RobotHealth,
        watchdog: Option<&str>,
    ) -> RobotHealth {
        health.node_namespace.clone_from(&self.namespace);
        if let Some(host) = watchdog.filter(|_| self.needs_watchdog) {
            match shares_a_computer(node, "odom", watchdog_heartbeat::TOPIC) {
                Some(true) => {}
                Some(false) => health.findings.push(watchdog_elsewhere(host)),
                None => {
                    health.unchecked.push("whether the watchdog runs on the base's computer".into())
                }
            }
        }
        self.log_news(node, &health);
        health
    }

    fn log_news(&mut self, node: &mut Node, health: &RobotHealth) {
        // A watchdog may simply not have been discovered yet.
        let worth_a_line =
            health.findings.iter().filter(|it| it.code != Code::WatchdogMissing as u16);
        let choice =
            |it: &Finding| (it.code == Code::LocalizationChosen as u16).then(|| it.text.clone());
        for finding in worth_a_line.filter(|it| self.logged.insert((it.code, choice(it)))) {
            match finding.level {
                Level::Note => node.log.info(&finding.text),
                _ => node.log.warn(&finding.text),
            }
        }
    }
}

fn watchdog_elsewhere(host: &str) -> Finding {
    let text = format!(
        "its watchdog runs on {host}, and not on the base's computer, so it cannot stop a base that \
         has lost the network; run the driver and the watchdog on the robot, or set \
         `require_watchdog` to false for a base that stops by itself, such as a Create 3"
    );
    Code::WatchdogElsewhere.finding(Level::Warning, text)
}

/// Whether the publishers of two topics run on one computer. `None` if the middleware does not tell.
fn shares_a_computer(node: &Node, topic: &str, other: &str) -> Option<bool> {
    let computer = |topic| node.publishers(topic).ok()?.first()?.computer;
    Some(computer(topic)? == computer(other)?)
}
