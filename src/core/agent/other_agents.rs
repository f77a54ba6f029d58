//! Notices another agent on the same topics, by its status.

use std::time::Duration;

/// Three missed status messages: the other agent has gone.
const FORGET_AFTER: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(super) struct OtherAgents {
    last_heard: Option<(u64, Duration)>,
}

impl OtherAgents {
    /// Records another agent's status. Returns whether no other agent was known until now.
    pub(super) fn record(&mut self, now: Duration, agent_id: u64) -> bool {
        let is_new = self.warning(now).is_none();
        self.last_heard = Some((agent_id, now));
        is_new
    }

    pub(super) fn warning(&self, now: Duration) -> Option<String> {
        let (id, _) = self.last_heard.filter(|&(_, heard)| now < heard + FORGET_AFTER)?;
        Some(format!(
            "another agent (id {id}) is using these topics: stop one, or give each a namespace"
        ))
    }
}
