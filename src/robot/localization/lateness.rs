//! Tells messages that queue on their way from messages whose clock is set differently.

use std::time::Duration;

use super::reading::{LONGEST_DELAY, age};

/// Stamps that fall further behind than this many seconds show that a clock was set.
const LONGEST_QUEUE: f64 = 10.0;

/// A delay only ever adds to a message's age, so the least age that was seen bounds the offset
/// between the clocks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lateness {
    last_stamp: Duration,
    /// In seconds.
    least_age: Option<f64>,
}

impl Lateness {
    /// `stamp` is zero for a message with none.
    pub fn observe(&mut self, now: Duration, stamp: Duration) {
        if stamp.is_zero() {
            return;
        }
        let age = age(stamp, now);
        let has_gone_back = stamp + LONGEST_DELAY < self.last_stamp;
        let earlier = self.least_age.filter(|least| !has_gone_back && age - least < LONGEST_QUEUE);
        self.least_age = Some(earlier.unwrap_or(age).min(age));
        self.last_stamp = stamp;
    }

    /// How long a message of this `age` has queued, if that is over `tolerance`. All in seconds.
    pub fn delay(&self, age: f64, tolerance: f64) -> Option<f64> {
        let clock_offset = self.least_age.filter(|least| least.abs() > tolerance);
        Some(age - clock_offset.unwrap_or_default()).filter(|&delay| delay > tolerance)
    }
}
