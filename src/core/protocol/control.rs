//! The rules for `control`. Every node keeps a copy and repeats it, so that a pause or an abort
//! outlasts a lost message and the restart of any node.
//!
//! The higher revision wins, but a node that has just started cannot know how high the others have
//! counted. So a pause adds a large amount that is the node's own, and each answer to a pause
//! adds 1. The node that was asked to pause thus knows the answer to its pause from an older resume,
//! and outbids the older one.

use std::cmp::Reverse;
use std::time::Duration;

use super::{Control, RecentEpisodes};

/// An ended game can only come back while somebody still repeats its board.
const ENDINGS_SENT: usize = 16;
/// A revision this close above a pause's is no accident: it answers that pause.
const MAX_ANSWERS: u64 = 256;
/// A second pause adds this, so that it outranks the steps and the resume that its node has missed.
const MAX_MISSED_STEPS: u64 = MAX_ANSWERS / 4;
/// How long a new node that has heard no copy allows for a pause that it does not know of.
const DISCOVERY_TIME: Duration = Duration::from_secs(3);

#[derive(Clone, Debug, Default)]
pub struct SharedControl {
    latest: Control,
    ended: RecentEpisodes,
    /// What this node's pause adds to the revision.
    pause_increment: u64,
    /// Set while this node's own pause stands. A resume or step up to this revision knew of that
    /// pause. One with a higher revision did not, so the pause is renewed.
    answer_limit: Option<u64>,
    /// Another node's copy has outranked this one.
    was_outranked: bool,
}

impl SharedControl {
    /// For a node that takes requests. `node_id` is new at each start.
    pub fn new(node_id: u64) -> Self {
        Self { pause_increment: (1 << 16) + u64::from(node_id as u32), ..Self::default() }
    }

    /// Takes in the copy that this node stored before it was killed.
    pub fn restore(&mut self, stored: &Control) {
        self.merge(stored);
        self.answer_limit = stored.paused.then(|| stored.revision.saturating_add(MAX_ANSWERS));
        self.was_outranked = false;
    }

    /// Takes in another node's copy.
    pub fn merge(&mut self, other: &Control) {
        other.ended_episodes.iter().take(ENDINGS_SENT).rev().for_each(|&episode| self.end(episode));
        if rank(other) <= rank(&self.latest) {
            return;
        }
        self.was_outranked = true;
        self.answer_limit.take_if(|limit| other.revision <= *limit);
        let allows_motion = !other.paused || other.last_step > 0;
        if self.answer_limit.is_some() && allows_motion {
            // If both copies allow a step, either may be out of date, so neither step is allowed.
            let last_step = if other.paused { 0 } else { self.latest.last_step };
            self.latest.revision = other.revision;
            self.raise_pause(self.pause_increment, self.latest.episode, last_step);
        } else {
            let ended_episodes = std::mem::take(&mut self.latest.ended_episodes);
            self.latest = Control { ended_episodes, ..other.clone() };
        }
    }

    pub fn pause(&mut self) {
        let rise = if self.knows_of_pause() { MAX_MISSED_STEPS } else { self.pause_increment };
        self.raise_pause(rise, 0, 0);
    }

    /// Pauses once `last_step` is finished.
    pub fn pause_after(&mut self, episode: u32, last_step: u32) {
        let rise = if self.knows_of_pause() { 1 } else { self.pause_increment };
        self.raise_pause(rise, episode, last_step);
    }

    /// Whether the game is paused by a copy that another node has sent.
    fn knows_of_pause(&self) -> bool {
        self.latest.paused && self.was_outranked
    }

    fn raise_pause(&mut self, rise: u64, episode: u32, last_step: u32) {
        let revision = self.latest.revision.saturating_add(rise);
        let ended_episodes = std::mem::take(&mut self.latest.ended_episodes);
        self.latest = Control { revision, paused: true, episode, last_step, ended_episodes };
        self.answer_limit = Some(revision.saturating_add(rise.min(MAX_ANSWERS)));
    }

    /// Ends only a pause that this node knows of, since any other may be newer than the request.
    pub fn resume(&mut self) {
        if self.latest.paused {
            let revision = self.latest.revision.saturating_add(1);
            let ended_episodes = std::mem::take(&mut self.latest.ended_episodes);
            self.latest = Control { revision, ended_episodes, ..Control::default() };
            self.answer_limit = None;
        }
    }

    /// Refuses a resume or a step that an unheard pause would overrule, so that the caller knows.
    pub fn check_informed(&self, uptime: Duration) -> Result<(), String> {
        if self.latest.revision == 0 && uptime < DISCOVERY_TIME {
            return Err(
                "this node has just started, and has not heard of a pause: ask again".into()
            );
        }
        Ok(())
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

/// In a tie, the copy that allows less motion wins.
fn rank(control: &Control) -> impl Ord + use<> {
    (control.revision, control.paused, Reverse(control.last_step))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A revision from a file of a release that took them from the clock.
    const NANOSECONDS: u64 = 1_798_375_791_018_515_868;

    fn copy(revision: u64, paused: bool) -> Control {
        Control { revision, paused, ..Control::default() }
    }

    /// The nodes repeat their copies to each other, until none has news.
    fn exchange(nodes: &mut [&mut SharedControl]) {
        for _ in 0..10 {
            let sent: Vec<_> = nodes.iter().filter_map(|node| node.message()).collect();
            nodes.iter_mut().for_each(|node| sent.iter().for_each(|copy| node.merge(copy)));
            if nodes.iter().filter_map(|node| node.message()).eq(sent) {
                return;
            }
        }
        panic!("the nodes outbid each other without end");
    }

    #[test]
    fn copies_agree_in_whatever_order_they_come() {
        let mut agent = SharedControl::new(1);
        let mut sent = Vec::new();
        for (episode, paused) in [(7, true), (8, false), (9, true)] {
            if paused {
                agent.pause()
            } else {
                agent.resume()
            }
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
    fn a_step_of_a_restarted_node_outlasts_an_older_resume() {
        for revision in [2, 1 << 20, NANOSECONDS] {
            let (mut driver, mut agent) = (SharedControl::default(), SharedControl::new(5));
            driver.merge(&copy(revision, false));
            agent.pause_after(7, 3);

            exchange(&mut [&mut driver, &mut agent]);

            let allowed = [(7, 3), (7, 4), (8, 3)].map(|(e, s)| driver.allows(e, s));
            assert_eq!(allowed, [true, false, false], "{revision}");
        }
    }

    #[test]
    fn a_pause_outlasts_every_older_copy_in_whatever_order_they_come() {
        let step = Control { episode: 7, last_step: 3, ..copy(NANOSECONDS + 1, true) };
        let older = [copy(NANOSECONDS, true), step, copy(NANOSECONDS + 2, false)];
        for order in itertools::Itertools::permutations(older.iter(), 3) {
            for has_file in [false, true] {
                let mut agent = SharedControl::new(5);
                if has_file {
                    agent.restore(&older[0]);
                }
                agent.pause();

                for copy in &order {
                    agent.merge(copy);
                    assert!(!agent.allows(7, 3), "{order:?}");
                }
                assert!(agent.revision() > NANOSECONDS + 2);
            }
        }
    }

    #[test]
    fn a_stored_pause_yields_only_to_its_own_resume() {
        for (resume, stays_paused) in [(1001, false), (1003, false), (NANOSECONDS, true)] {
            let mut agent = SharedControl::new(5);
            agent.restore(&copy(1000, true));

            agent.merge(&copy(resume, false));

            assert_eq!(agent.is_paused(), stays_paused);
        }
    }

    #[test]
    fn one_node_may_pause_again_step_and_resume_what_another_has_paused() {
        let (mut agent, mut manager) = (SharedControl::new(5), SharedControl::new(9000));
        agent.pause();
        exchange(&mut [&mut agent, &mut manager]);
        manager.pause();
        exchange(&mut [&mut agent, &mut manager]);

        manager.pause_after(7, 3);
        exchange(&mut [&mut agent, &mut manager]);
        assert!(agent.allows(7, 3) && agent.is_paused());

        agent.resume();
        exchange(&mut [&mut agent, &mut manager]);
        assert!(!agent.is_paused() && !manager.is_paused());
    }

    #[test]
    fn a_second_pause_outlasts_a_step_and_a_resume_that_its_node_has_missed() {
        let (mut agent, mut manager) = (SharedControl::new(5), SharedControl::new(9000));
        manager.pause();
        exchange(&mut [&mut agent, &mut manager]);
        manager.pause_after(7, 3);
        manager.resume();

        agent.pause();

        exchange(&mut [&mut agent, &mut manager]);
        assert!(!agent.allows(7, 3) && !manager.allows(7, 3));
    }

    #[test]
    fn two_nodes_that_step_unaware_of_each_other_end_up_paused() {
        let (mut agent, mut manager) = (SharedControl::new(5), SharedControl::new(9000));
        agent.pause_after(7, 3);
        manager.pause_after(7, 4);

        exchange(&mut [&mut agent, &mut manager]);

        assert!(!agent.allows(7, 3) && !manager.allows(7, 3));
    }
}
