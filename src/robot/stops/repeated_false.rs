//! Tells an idle button from a release on `emergency_stop`.
//!
//! Many buttons publish `false` at a steady rate while nobody presses them. That must not release
//! another publisher's stop. A `Bool` does not name its publisher, so only the timing can tell:
//!
//! ```text
//! F   F   F   T   T   F   F    a gap in the Fs: this button was pressed and let go, so F releases
//! F   F   F T F   F   F   F    no gap: the T is somebody else's, so F releases nothing
//! ```

use std::collections::VecDeque;
use std::time::Duration;

/// A longer silence is always a gap.
const MAX_PERIOD: Duration = Duration::from_secs(2);
/// A shorter silence with no `true` in it may be only lost messages.
const MIN_GAP_WITHOUT_TRUE: Duration = Duration::from_secs(1);
/// It takes this many `false`s in a row to count as a repeating button, and to know its period.
const MIN_REPEATS: usize = 3;
const KEPT_ARRIVALS: usize = 16;
/// Messages that the network has delayed arrive in a burst that is no longer than this.
const MAX_BURST: Duration = Duration::from_millis(250);

/// A gap that may be only a delay in the network. If so, the missing messages follow in a burst.
#[derive(Debug)]
struct Gap {
    start: Duration,
    end: Duration,
    period: Duration,
    arrivals_before: VecDeque<Duration>,
    messages_since: u32,
}

/// The timing of the `false`s on one subscription.
#[derive(Debug, Default)]
pub(super) struct RepeatedFalse {
    /// When each `false` since the latest gap came.
    arrivals: VecDeque<Duration>,
    /// This run of `false`s was already going on when the stop came.
    began_before_stop: bool,
    is_latest_message_true: bool,
    gap: Option<Gap>,
}

impl RepeatedFalse {
    /// Whether `false` has kept coming, with no gap, since before the stop.
    pub fn is_idle_button(&self, now: Duration) -> bool {
        self.began_before_stop && !self.is_in_gap(now)
    }

    pub fn hear_true(&mut self) {
        self.began_before_stop |= self.arrivals.len() >= MIN_REPEATS;
        self.is_latest_message_true = true;
        self.gap = None;
    }

    pub fn hear_false(&mut self, now: Duration) {
        if self.is_in_gap(now) {
            self.gap = self.gap_until(now).filter(|_| self.began_before_stop);
            self.arrivals.clear();
            self.began_before_stop = false;
        }
        self.is_latest_message_true = false;
        self.arrivals.push_back(now);
        self.close_gap_if_only_delayed(now);
        self.arrivals.drain(..self.arrivals.len().saturating_sub(KEPT_ARRIVALS));
    }

    /// For a node that starts under a stop, and so cannot know what was sent before that stop.
    pub fn assume_idle_button(&mut self, now: Duration) {
        *self = Self { arrivals: [now].into(), began_before_stop: true, ..Self::default() };
    }

    /// Lets this run of `false`s release the present stop.
    pub fn allow_release(&mut self) {
        self.began_before_stop = false;
        self.gap = None;
    }

    fn period(&self) -> Option<Duration> {
        let span = *self.arrivals.back()? - *self.arrivals.front()?;
        (self.arrivals.len() >= MIN_REPEATS).then(|| span / (self.arrivals.len() as u32 - 1))
    }

    /// Whether the next `false` is overdue.
    fn is_in_gap(&self, now: Duration) -> bool {
        let limit = match self.period() {
            // A pressed button sends `true` in place of `false`, so one missing `false` is enough.
            Some(period) if self.is_latest_message_true => period * 3 / 2,
            Some(period) => MIN_GAP_WITHOUT_TRUE.max(period * 3),
            None => MAX_PERIOD,
        };
        self.arrivals.back().is_some_and(|&last| now > last + limit.min(MAX_PERIOD))
    }

    fn gap_until(&self, end: Duration) -> Option<Gap> {
        let (start, period) = (*self.arrivals.back()?, self.period()?);
        Some(Gap { start, end, period, arrivals_before: self.arrivals.clone(), messages_since: 0 })
    }

    /// If a burst brings as many `false`s as fit in the gap, the button never stopped sending.
    fn close_gap_if_only_delayed(&mut self, now: Duration) {
        let Some(mut gap) = self.gap.take().filter(|gap| now < gap.end + MAX_BURST) else { return };
        gap.messages_since += 1;
        let filled_until = gap.start + gap.period * gap.messages_since + gap.period / 2;
        if now > filled_until {
            self.gap = Some(gap);
        } else {
            self.arrivals =
                gap.arrivals_before.into_iter().chain(self.arrivals.drain(..)).collect();
            self.began_before_stop = true;
        }
    }
}
