//! Notices a second agent, and another driver of this robot's name.

use std::time::Duration;

use crate::robot::driving::Hold;

/// An agent repeats its status every second, and a driver reports four times a second. One that
/// has been silent for this long has gone.
const TIMEOUT: Duration = Duration::from_millis(2500);

#[derive(Debug, Default)]
pub(in crate::robot::driving) struct Rivals {
    /// The id of the agent that was heard last, and when.
    latest_agent: Option<(u64, Duration)>,
    /// When any other agent was last heard.
    other_agent_heard: Option<Duration>,
    other_driver_heard: Option<Duration>,
}

impl Rivals {
    pub fn hear_agent(&mut self, now: Duration, agent_id: u64) {
        if let Some((previous_id, heard)) = self.latest_agent.replace((agent_id, now))
            && previous_id != agent_id
        {
            self.other_agent_heard = Some(heard);
        }
    }

    pub fn hear_other_driver(&mut self, now: Duration) {
        self.other_driver_heard = Some(now);
    }

    pub fn hold(&self, now: Duration) -> Option<Hold> {
        // The clock may have jumped back since.
        let is_recent =
            |heard: Option<Duration>| heard.is_some_and(|it| now.abs_diff(it) < TIMEOUT);
        if is_recent(self.other_driver_heard) {
            Some(Hold::TwoDrivers)
        } else {
            is_recent(self.other_agent_heard).then_some(Hold::TwoAgents)
        }
    }
}
