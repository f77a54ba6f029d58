//! Notices another agent on the same topics, by its status.

use std::time::Duration;

/// Three missed status messages: the other agent has gone.
const FORGET_AFTER: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(super) struct OtherAgents {
    last_heard: Option<(u64, Duration)>,
}

impl OtherAgents {
    /// Returns whether this is news.
    pub(super) fn hear(&mut self, now: Duration, agent_id: u64) -> bool {
        let is_news = self.complaint(now).is_none();
        self.last_heard = Some((agent_id, now));
        is_news
    }

    pub(super) fn complaint(&self, now: Duration) -> Option<String> {
        let (id, _) = self.last_heard.filter(|&(_, heard)| now < heard + FORGET_AFTER)?;
        Some(format!(
            "another agent (id {id}) is using these topics: stop one, or give each a namespace"
        ))
    }
}
