//! Whether the plain `Bool` holds the emergency stop. A stop wins every doubt.
//!
//! `std_msgs/Bool` has no stamp, and comes by three subscriptions that can each be late. So a
//! `true` counts at once however it comes, and a `false` only when no `true` can be newer.

use std::time::Duration;

use super::repeated_false::RepeatedFalse;

/// A release counts after this long, in which any `true` cancels it.
const RELEASE_DELAY: Duration = Duration::from_millis(300);
/// Two copies of one packet come this close together.
const SAME_MOMENT: Duration = Duration::from_millis(50);

/// The subscription that delivered a message.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(feature = "ros"), allow(dead_code))]
pub(crate) enum StopSource {
    /// Live and in order, from any publisher, but a lost message stays lost.
    BestEffort,
    /// Live, but a lost message is sent again, and holds up those behind it.
    Reliable,
    /// From transient-local publishers, so a message may be of any age.
    Latched(LatchedBy),
    /// The watchdog's own view, on `remembered_stop`.
    Watchdog,
}

/// What the graph tells about the publishers that a latched message may be from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(feature = "ros"), allow(dead_code))]
pub(crate) enum LatchedBy {
    /// A publisher has appeared since the stop began, so its `false` is newer than the stop.
    NewPublisher,
    /// There is just one publisher, so the latched messages are in order.
    OnlyPublisher,
    Unknown,
}

#[derive(Debug, Default)]
pub(super) struct PlainStop {
    /// No old message clears this.
    stopped_live: bool,
    stopped_by_latch: bool,
    stopped_by_watchdog: bool,
    /// When the best-effort subscription delivered a stop that it has not yet released.
    best_effort_stop: Option<Duration>,
    /// When the reliable subscription last had a stop.
    reliable_stop: Option<Duration>,
    release_due: Option<Duration>,
    /// A live subscription has released the stop, and the latched subscription may still lag.
    release_is_live: bool,
    /// For the best-effort subscription and the reliable one.
    repeated_false: [RepeatedFalse; 2],
}

impl PlainStop {
    pub fn hear(&mut self, now: Duration, on: bool, source: StopSource) {
        if on {
            // The watchdog's echo of a known stop is no new press of a button.
            if source != StopSource::Watchdog || !self.is_on() {
                self.repeated_false.iter_mut().for_each(RepeatedFalse::hear_true);
            }
            return self.hear_stop(now, source);
        }
        match source {
            StopSource::BestEffort => self.repeated_false[0].hear_false(now),
            StopSource::Reliable => self.repeated_false[1].hear_false(now),
            StopSource::Latched(_) | StopSource::Watchdog => {}
        }
        let is_repeat = self.repeated_false.iter().any(|repeats| repeats.is_unbroken(now));
        if is_repeat && source != StopSource::Watchdog {
            // A backlog may have shown that the pause behind a pending release was none.
            (self.release_due, self.release_is_live) = (None, false);
        } else if self.hear_release(now, source) {
            self.release_is_live = true;
            self.release_due.get_or_insert(now + RELEASE_DELAY);
        }
    }

    pub fn restore(&mut self, now: Duration) {
        self.stopped_live = true;
        self.repeated_false.iter_mut().for_each(|repeats| repeats.presume(now));
    }

    pub fn accept_repeated_false(&mut self) {
        self.repeated_false.iter_mut().for_each(RepeatedFalse::accept);
    }

    pub fn tick(&mut self, now: Duration) {
        if self.release_due.is_some_and(|due| now >= due) {
            self.release_due = None;
            (self.stopped_live, self.stopped_by_latch, self.stopped_by_watchdog) =
                (false, false, false);
            self.release_is_live = false;
        }
    }

    pub fn is_on(&self) -> bool {
        self.stopped_live || self.stopped_by_latch || self.stopped_by_watchdog
    }

    fn hear_stop(&mut self, now: Duration, source: StopSource) {
        match source {
            StopSource::BestEffort => {
                (self.stopped_live, self.release_is_live) = (true, false);
                self.best_effort_stop = Some(now);
            }
            StopSource::Reliable => (self.stopped_live, self.reliable_stop) = (true, Some(now)),
            StopSource::Latched(_) => self.stopped_by_latch = true,
            // The watchdog only echoes a stop that this node has heard and seen released.
            StopSource::Watchdog if self.stopped_live && self.release_due.is_some() => return,
            StopSource::Watchdog => self.stopped_by_watchdog = true,
        }
        self.release_due = None;
    }

    /// Whether the reliable subscription may have yet to deliver the newest stop. A late stop may
    /// be an older message, so only a copy from the same moment settles the question.
    fn may_be_catching_up(&self) -> bool {
        self.best_effort_stop.is_some_and(|newest| {
            self.reliable_stop.is_none_or(|stop| stop.abs_diff(newest) >= SAME_MOMENT)
        })
    }

    /// Returns whether the `false` is newer than every stop.
    fn hear_release(&mut self, now: Duration, source: StopSource) -> bool {
        match source {
            StopSource::BestEffort => {
                self.best_effort_stop = None;
                true
            }
            StopSource::Reliable => {
                // A release right behind a stop shows that a backlog is being delivered.
                if self.reliable_stop.is_some_and(|stop| now < stop + SAME_MOMENT) {
                    self.reliable_stop = None;
                }
                !self.may_be_catching_up()
            }
            StopSource::Latched(LatchedBy::NewPublisher) => {
                !self.may_be_catching_up() || self.release_is_live
            }
            StopSource::Latched(by) => {
                self.stopped_by_latch &= by != LatchedBy::OnlyPublisher;
                self.release_is_live
            }
            StopSource::Watchdog => {
                self.stopped_by_watchdog = false;
                false
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::LatchedBy::*;
    use super::StopSource::*;
    use super::*;

    const SUBSCRIPTIONS: [StopSource; 3] = [BestEffort, Reliable, Latched(Unknown)];

    /// Whether the stop is on after each message, with `pause` milliseconds after each.
    fn history(messages: &[(bool, StopSource)], pause: u64) -> Vec<bool> {
        let (mut stop, mut now) = (PlainStop::default(), Duration::ZERO);
        let mut hear = |index, &(on, source): &(bool, StopSource)| {
            stop.hear(now, on, source);
            now += Duration::from_millis(if index + 1 == messages.len() { 1000 } else { pause });
            stop.tick(now);
            stop.is_on()
        };
        messages.iter().enumerate().map(|(index, message)| hear(index, message)).collect()
    }

    fn ends_on(messages: &[(bool, StopSource)]) -> bool {
        history(messages, 1000).pop().unwrap()
    }

    /// Every order in which the subscriptions can bring `first` and then its opposite.
    fn interleavings(first: bool) -> impl Iterator<Item = Vec<(bool, StopSource)>> {
        let orders = [0, 0, 1, 1, 2, 2].into_iter().permutations(6).unique();
        orders.map(move |order| {
            let is_first = |at: usize| !order[..at].contains(&order[at]);
            (0..6).map(|at| (first == is_first(at), SUBSCRIPTIONS[order[at]])).collect()
        })
    }

    #[test]
    fn a_stop_after_a_release_holds_from_its_first_copy_whatever_is_lost_or_late() {
        for mut messages in interleavings(false) {
            // A best-effort message comes at once or never, so its release is before every stop.
            messages.retain(|&message| message != (false, BestEffort));
            let first_stop = messages.iter().position(|&(on, _)| on).unwrap();
            let pause = if messages[first_stop].1 == BestEffort { 1000 } else { 10 };
            assert!(history(&messages, pause)[first_stop..].iter().all(|&on| on), "{messages:?}");
        }
    }

    #[test]
    fn a_release_right_after_a_stop_works_in_every_order() {
        for messages in interleavings(true) {
            assert_eq!(history(&messages, 10).last(), Some(&false), "{messages:?}");
        }
    }

    #[test]
    fn any_live_publisher_releases_any_stop() {
        for stop in [BestEffort, Reliable, Latched(Unknown), Watchdog] {
            assert!(!ends_on(&[(true, stop), (false, BestEffort)]));
        }
        for (first, second) in [(Reliable, BestEffort), (BestEffort, Reliable)] {
            // The latched copy only lets time pass.
            let stop = [(true, first), (true, second), (true, Latched(Unknown))];
            let on = history(&[&stop[..], &[(false, Reliable)]].concat(), 40);
            assert_eq!(on.last(), Some(&false));
        }
        assert!(!ends_on(&[(true, Watchdog), (false, Latched(NewPublisher))]));
    }

    #[test]
    fn an_old_release_undoes_no_stop() {
        for by in [Unknown, OnlyPublisher] {
            assert!(ends_on(&[(true, Watchdog), (false, Latched(by))]));
            assert!(ends_on(&[(false, Latched(by)), (true, Watchdog)]));
        }
        assert!(ends_on(&[(true, Latched(Unknown)), (false, Latched(Unknown))]));
        assert!(ends_on(&[(true, BestEffort), (false, Watchdog)]));
    }

    #[test]
    fn an_older_stop_and_its_release_that_come_late_undo_no_newer_stop() {
        let (live, late) = ((true, BestEffort), [(true, Reliable), (false, Reliable)]);
        for pause in [10, 1000] {
            for messages in [
                vec![live, late[0], late[1]],
                vec![live, (false, BestEffort), live, late[0], late[1]],
                vec![late[0], live, late[1]],
            ] {
                assert_eq!(history(&messages, pause).last(), Some(&true), "{messages:?}");
            }
        }
    }

    #[test]
    fn a_source_takes_back_its_own_stop() {
        for source in [Watchdog, Latched(OnlyPublisher)] {
            assert!(!ends_on(&[(true, source), (false, source)]));
        }
    }
}
