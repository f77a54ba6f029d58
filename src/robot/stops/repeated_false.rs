//! Recognises a `false` that was being repeated before a stop and has not paused since. Such a
//! `false` comes from a button that nobody has pressed, so it releases nothing.
//!
//! A `Bool` does not name its publisher, so only its timing tells one button from two. A pressed
//! button sends `true` in the place of its repeats, which leaves a pause in them.

use std::collections::VecDeque;
use std::time::Duration;

/// After a silence this long, a `false` is no repeat, whatever the period.
const LONGEST_GAP: Duration = Duration::from_secs(2);
/// A silence with no `true` in it must last this long, and three periods, to count as a pause.
const SHORTEST_SILENCE: Duration = Duration::from_secs(1);
/// This many messages in a row make a repetition.
const MIN_REPEATS: usize = 3;
const KEPT_ARRIVALS: usize = 16;
/// Messages that were only held up arrive within this long of each other.
const BACKLOG_TIME: Duration = Duration::from_millis(250);

/// A gap that looked like a pause, until the messages that are missing from it turn up.
#[derive(Debug)]
struct Pause {
    start: Duration,
    end: Duration,
    period: Duration,
    /// The arrivals before the gap.
    before: VecDeque<Duration>,
    /// How many messages have come since the gap.
    arrived: u32,
}

/// Watches one subscription.
#[derive(Debug, Default)]
pub(super) struct RepeatedFalse {
    /// When the latest `false`s came, since the last pause.
    arrivals: VecDeque<Duration>,
    predates_stop: bool,
    /// A `true` has come since the last `false`.
    is_interrupted: bool,
    pause: Option<Pause>,
}

impl RepeatedFalse {
    /// Whether a `false` that comes now is part of a repetition from before the stop.
    pub fn is_unbroken(&self, now: Duration) -> bool {
        self.predates_stop && !self.has_paused(now)
    }

    pub fn hear_true(&mut self) {
        self.predates_stop |= self.arrivals.len() >= MIN_REPEATS;
        (self.is_interrupted, self.pause) = (true, None);
    }

    pub fn hear_false(&mut self, now: Duration) {
        if self.has_paused(now) {
            let (period, start) = (self.period(), self.arrivals.back().copied());
            let before = std::mem::take(&mut self.arrivals);
            let known = period.zip(start).filter(|_| self.predates_stop);
            self.pause =
                known.map(|(period, start)| Pause { start, end: now, period, before, arrived: 0 });
            self.predates_stop = false;
        }
        self.is_interrupted = false;
        self.arrivals.push_back(now);
        self.undo_pause_if_nothing_is_missing(now);
        self.arrivals.drain(..self.arrivals.len().saturating_sub(KEPT_ARRIVALS));
    }

    /// A node that starts under a stop cannot know how long a `false` has been repeated.
    pub fn assume_repeating(&mut self, now: Duration) {
        *self = Self { arrivals: [now].into(), predates_stop: true, ..Self::default() };
    }

    /// Lets the repeated `false` count, until the next stop.
    pub fn accept(&mut self) {
        (self.predates_stop, self.pause) = (false, None);
    }

    fn period(&self) -> Option<Duration> {
        let span = *self.arrivals.back()? - *self.arrivals.front()?;
        (self.arrivals.len() >= MIN_REPEATS).then(|| span / (self.arrivals.len() as u32 - 1))
    }

    fn has_paused(&self, now: Duration) -> bool {
        let limit = match self.period() {
            // A single button sends its `true` in the place of a `false`.
            Some(period) if self.is_interrupted => period * 3 / 2,
            Some(period) => SHORTEST_SILENCE.max(period * 3),
            None => LONGEST_GAP,
        };
        self.arrivals.back().is_some_and(|&last| now > last + limit.min(LONGEST_GAP))
    }

    fn undo_pause_if_nothing_is_missing(&mut self, now: Duration) {
        let Some(mut pause) = self.pause.take().filter(|pause| now < pause.end + BACKLOG_TIME)
        else {
            return;
        };
        pause.arrived += 1;
        let accounted_for = pause.period * pause.arrived + pause.period / 2;
        if now > pause.start + accounted_for {
            self.pause = Some(pause);
            return;
        }
        self.arrivals = pause.before.into_iter().chain(self.arrivals.drain(..)).collect();
        self.predates_stop = true;
    }
}
