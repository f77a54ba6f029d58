//! The timing of one sensor's messages: their rate, their gaps and their delay.

use std::time::Duration;

use crate::localization::{Lateness, age};

/// The recent rate and delay are means over about this long.
const WINDOW: Duration = Duration::from_secs(2);
/// A silence counts as a gap only if it exceeds both of these.
const SHORTEST_GAP: Duration = Duration::from_millis(400);
const PERIODS_IN_GAP: f64 = 3.0;

/// Sums over some of the messages.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timing {
    pub messages: u64,
    /// From the message before the first that is counted, to the last.
    time: Duration,
    stamped: u64,
    total_delay: f64,
}

impl Timing {
    /// In messages a second.
    pub fn rate(self) -> Option<f64> {
        (!self.time.is_zero()).then(|| self.messages as f64 / self.time.as_secs_f64())
    }

    /// The mean of the seconds from a message's stamp to its arrival.
    pub fn delay(self) -> Option<f64> {
        (self.stamped > 0).then(|| self.total_delay / self.stamped as f64)
    }

    fn add(&mut self, since_last: Duration, delay: Option<f64>) {
        self.messages += 1;
        self.time += since_last;
        self.stamped += u64::from(delay.is_some());
        self.total_delay += delay.unwrap_or_default();
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Stream {
    pub last_heard: Option<Duration>,
    /// Of every message but the first.
    pub total: Timing,
    /// Of the latest complete window.
    pub recent: Timing,
    window: Timing,
    pub lateness: Lateness,
    pub gaps: u64,
    pub longest_silence: Duration,
}

impl Stream {
    /// `stamp` is zero for a message with none. Returns the gap before this message, if any.
    pub fn observe(&mut self, now: Duration, stamp: Duration) -> Option<Duration> {
        self.lateness.observe(now, stamp);
        let since_last = now.saturating_sub(self.last_heard.replace(now)?);
        let delay = (!stamp.is_zero()).then(|| age(stamp, now));
        let is_unusual = |rate: f64| since_last.as_secs_f64() * rate > PERIODS_IN_GAP;
        let is_gap = since_last > SHORTEST_GAP && self.total.rate().is_some_and(is_unusual);
        self.gaps += u64::from(is_gap);
        self.longest_silence = self.longest_silence.max(since_last);
        self.total.add(since_last, delay);
        // A gap says nothing of the sensor's rate, and the first silence may have been a gap.
        if !is_gap && self.total.messages > 1 {
            self.window.add(since_last, delay);
        }
        if self.window.time >= WINDOW {
            self.recent = std::mem::take(&mut self.window);
        }
        is_gap.then_some(since_last)
    }
}
