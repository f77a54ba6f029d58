//! Notices a second agent, and another driver of this robot's name.

use std::time::Duration;

use womper_core::protocol::RobotState;

use crate::driving::Hold;

/// An agent repeats its status every second, and a driver reports at least that often. One that
/// has been silent for this long has gone.
const TIMEOUT: Duration = Duration::from_millis(2500);

/// Each duration is how much longer that node counts as running. They count down, since a clock
/// that is set forward would end a deadline early.
#[derive(Debug, Default)]
pub(in crate::driving) struct Rivals {
    latest_agent_id: u64,
    latest_agent: Duration,
    other_agent: Duration,
    other_driver: Duration,
}

impl Rivals {
    pub fn hear_agent(&mut self, agent_id: u64) {
        if agent_id != self.latest_agent_id {
            self.other_agent = self.latest_agent;
        }
        self.latest_agent_id = agent_id;
        self.latest_agent = TIMEOUT;
    }

    pub fn hear_driver(&mut self, report: &RobotState, own_name: &str, own_id: u64) {
        if report.robot == own_name && report.driver_id != own_id {
            self.other_driver = TIMEOUT;
        }
    }

    pub fn count_down(&mut self, elapsed: Duration) {
        for time in [&mut self.latest_agent, &mut self.other_agent, &mut self.other_driver] {
            *time = time.saturating_sub(elapsed);
        }
    }

    pub fn hold(&self) -> Option<Hold> {
        if !self.other_driver.is_zero() {
            Some(Hold::TwoDrivers)
        } else {
            (!self.other_agent.is_zero()).then_some(Hold::TwoAgents)
        }
    }
}
