//! The rules for `control`. Every node keeps a copy and repeats it, so that a pause or an abort
//! outlasts a lost message and the restart of any node.

use super::{Control, RecentEpisodes};

/// An ended game can only come back while somebody still repeats its board.
const ENDINGS_SENT: usize = 16;

#[derive(Clone, Debug, Default)]
pub(crate) struct SharedControl {
    latest: Control,
    ended: RecentEpisodes,
}

impl SharedControl {
    /// Takes in another node's copy. The order in which copies come makes no difference.
    pub fn merge(&mut self, other: &Control) {
        if (other.revision, other.paused) > (self.latest.revision, self.latest.paused) {
            let ended_episodes = std::mem::take(&mut self.latest.ended_episodes);
            self.latest = Control { ended_episodes, ..other.clone() };
        }
        other.ended_episodes.iter().take(ENDINGS_SENT).rev().for_each(|&episode| self.end(episode));
    }

    pub fn set_paused(&mut self, paused: bool) {
        let revision = self.latest.revision.saturating_add(1);
        let latest = &mut self.latest;
        (latest.revision, latest.paused, latest.episode, latest.last_step) =
            (revision, paused, 0, 0);
    }

    /// Pauses once `last_step` is finished.
    pub fn pause_after(&mut self, episode: u32, last_step: u32) {
        self.set_paused(true);
        (self.latest.episode, self.latest.last_step) = (episode, last_step);
    }

    pub fn end(&mut self, episode: u32) {
        if !self.has_ended(episode) {
            self.ended.insert(episode);
            self.latest.ended_episodes.truncate(ENDINGS_SENT - 1);
            self.latest.ended_episodes.insert(0, episode);
        }
    }

    pub fn has_ended(&self, episode: u32) -> bool {
        self.ended.contains(episode)
    }

    /// Changes with each pause, step and resume.
    pub fn revision(&self) -> u64 {
        self.latest.revision
    }

    pub fn is_paused(&self) -> bool {
        self.latest.paused
    }

    /// Whether no pause stands in the way of this step.
    pub fn allows(&self, episode: u32, step: u32) -> bool {
        let Control { paused, last_step, .. } = self.latest;
        !paused || episode == self.latest.episode && (1..=last_step).contains(&step)
    }

    /// What to repeat, once there is anything to tell.
    pub fn message(&self) -> Option<Control> {
        (self.latest != Control::default()).then(|| self.latest.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_agree_in_whatever_order_they_come() {
        let mut agent = SharedControl::default();
        let mut sent = Vec::new();
        for (episode, paused) in [(7, true), (8, false), (9, true)] {
            agent.set_paused(paused);
            agent.end(episode);
            sent.extend(agent.message());
        }

        for order in [[0, 1, 2], [2, 1, 0], [2, 0, 1]] {
            let mut driver = SharedControl::default();
            order.into_iter().for_each(|index| driver.merge(&sent[index]));
            assert!(!driver.allows(10, 1) && [7, 8, 9].iter().all(|&e| driver.has_ended(e)));
        }
    }

    #[test]
    fn a_restarted_agent_outranks_its_earlier_self() {
        let (mut old, mut new) = (SharedControl::default(), SharedControl::default());
        old.set_paused(true);
        new.merge(&old.message().unwrap());
        new.pause_after(7, 3);

        old.merge(&new.message().unwrap());

        assert_eq!([(7, 3), (7, 4), (8, 3)].map(|(e, s)| old.allows(e, s)), [true, false, false]);
    }
}
