//! Calls `check_motion` on some drivers, one after another, so that only one robot moves at a time.

use std::collections::VecDeque;
use std::time::Duration;

use womper_core::protocol::{Code, RobotHealth, printable};

use super::runtime::Node;
use super::service_call::{Call, Service};

/// Several times what a check takes, even for a slow robot.
const TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Default)]
pub(super) struct MotionChecks {
    waiting: VecDeque<RobotHealth>,
    /// The robot that is being checked.
    current: Option<(String, Call)>,
}

impl MotionChecks {
    /// Does nothing while other checks are under way.
    pub fn start(&mut self, robots: impl IntoIterator<Item = RobotHealth>) {
        if self.is_done() {
            self.waiting.extend(robots);
        }
    }

    pub fn is_done(&self) -> bool {
        self.waiting.is_empty() && self.current.is_none()
    }

    /// After a stop or a pause no further robot sets off, even if that is released at once.
    pub fn hear(&mut self, health: &RobotHealth) {
        if [Code::EmergencyStop, Code::Paused].map(|code| code as u16).contains(&health.hold_code)
            && self.current.is_some()
        {
            self.waiting.clear();
        }
    }

    /// The name and the outcome of a robot whose check has just ended.
    pub fn poll(&mut self, node: &mut Node) -> Option<(String, Result<String, String>)> {
        if self.current.is_none() {
            let RobotHealth { robot, node_namespace, .. } = self.waiting.pop_front()?;
            let name = format!("{}/check_motion", printable(node_namespace.trim_end_matches('/')));
            match Service::new(node, &name, "its driver") {
                Ok(service) => {
                    self.current = Some((robot, service.trigger().with_timeout(TIMEOUT)))
                }
                Err(error) => return Some((robot, Err(format!("cannot call {name}: {error}")))),
            }
        }
        let outcome = self.current.as_mut()?.1.outcome()?;
        self.current.take().map(|(robot, _)| (robot, outcome))
    }
}
