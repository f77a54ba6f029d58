//! Learns how long after its stamp each pose is really taken. Camera drivers stamp their pictures
//! up to a second early or half a second late, by a constant that is new at each start.
//!
//! Each candidate offset is scored by how well the poses' steps fit the dead reckoning at that
//! offset. Only changes of speed tell the candidates apart.

use std::time::Duration;

use super::reading::age;
use super::track::{PoseStep, Track, Travel};

/// The candidates, in seconds.
pub(super) const EARLIEST: f64 = -0.6;
const SPACING: f64 = 0.02;
const CANDIDATES: usize = 91;
/// The standard deviation of a step is a constant plus a share of the step.
const STEP_ERROR: Travel = Travel { metres: 0.004, radians: 0.012 };
const DRIVE_ERROR_SHARE: f64 = 0.05;
const TURN_ERROR_SHARE: f64 = 0.12;
/// Costs are squared standard deviations. One step counts no more than this, in case it is wrong.
const LARGEST_STEP_COST: f64 = 9.0;
/// A candidate is ruled out at this cost above the best.
const RULED_OUT: f64 = 6.0;
/// No candidate falls further behind, so that a new offset is found soon.
const LARGEST_COST: f64 = 60.0;
/// The offset is known once the remaining candidates span less than this, in seconds.
const KNOWN_WITHIN: f64 = 0.35;
/// A smaller offset is taken to be the wheels' own lag, and the stamps to be true.
const NEGLIGIBLE: f64 = 0.06;

/// A step of the tag, with the stamps of its two poses, and the time when the second pose came.
#[derive(Clone, Copy, Debug)]
pub(super) struct StampedStep {
    pub step: PoseStep,
    pub stamps: [Duration; 2],
    pub received: Duration,
}

/// When a pose was taken.
#[derive(Clone, Copy, Debug)]
pub(super) struct PoseTime {
    stamp: Duration,
    /// In seconds after the stamp: at the earliest, most likely, and at the latest.
    pub offsets: [f64; 3],
}

impl PoseTime {
    pub(super) fn exactly(stamp: Duration) -> Self {
        Self { stamp, offsets: [0.0; 3] }
    }

    pub(super) fn after(self, seconds: f64) -> Duration {
        shifted(self.stamp, seconds)
    }

    pub(super) fn earliest(self) -> Duration {
        self.after(self.offsets[0])
    }

    pub(super) fn likeliest(self) -> Duration {
        self.after(self.offsets[1])
    }
}

#[derive(Debug)]
pub(super) struct StampOffset {
    costs: [f64; CANDIDATES],
    /// The earliest, the likeliest and the latest offset that remain.
    offsets: [f64; 3],
}

impl Default for StampOffset {
    fn default() -> Self {
        Self { costs: [0.0; CANDIDATES], offsets: [EARLIEST, 0.0, candidate(CANDIDATES - 1)] }
    }
}

impl StampOffset {
    /// In seconds after the stamp.
    pub(super) fn known(&self) -> Option<f64> {
        let [earliest, likeliest, latest] = self.offsets;
        (latest - earliest < KNOWN_WITHIN).then_some(likeliest)
    }

    /// No pose is taken after it was `received`.
    pub(super) fn time_of(&self, stamp: Duration, received: Duration) -> PoseTime {
        let offsets = self.known().map_or(self.offsets, |offset| [offset; 3]);
        PoseTime { stamp, offsets: offsets.map(|offset| offset.min(age(stamp, received))) }
    }

    /// `track` must have reached the time when the step was received.
    pub(super) fn learn(&mut self, stamped: &StampedStep, track: &Track) {
        let StampedStep { step, stamps, received } = *stamped;
        let cost = |seen: f64, reckoned: f64, constant: f64, share: f64| {
            let error = constant + share * seen.abs().max(reckoned.abs());
            ((seen - reckoned) / error).powi(2).min(LARGEST_STEP_COST)
        };
        let age = age(stamps[1], received);
        // A tag that is askew shortens `forward`, but not the step.
        let metres = step.forward.hypot(step.sideways).copysign(step.forward);
        for (index, total) in self.costs.iter_mut().enumerate() {
            let offset = candidate(index);
            let [from, to] = stamps.map(|stamp| track.reckoned_at(shifted(stamp, offset)));
            let reckoned = to - from;
            *total += if offset > age + NEGLIGIBLE {
                2.0 * LARGEST_STEP_COST
            } else {
                cost(metres, reckoned.metres, STEP_ERROR.metres, DRIVE_ERROR_SHARE)
                    + cost(step.turn, reckoned.radians, STEP_ERROR.radians, TURN_ERROR_SHARE)
            };
        }
        let least = self.costs.into_iter().fold(f64::MAX, f64::min);
        self.costs = self.costs.map(|cost| (cost - least).min(LARGEST_COST));
        let costs = &self.costs;
        let below = |limit: f64| (0..CANDIDATES).filter(move |&i| costs[i] <= limit).map(candidate);
        let best = below(0.0).min_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or_default();
        let likeliest = if best.abs() <= NEGLIGIBLE { 0.0 } else { best };
        let (earliest, latest) = (below(RULED_OUT).next(), below(RULED_OUT).next_back());
        self.offsets = [earliest.unwrap_or(best), likeliest, latest.unwrap_or(best)];
    }
}

fn candidate(index: usize) -> f64 {
    EARLIEST + SPACING * index as f64
}

pub(super) fn shifted(time: Duration, seconds: f64) -> Duration {
    let by = Duration::from_secs_f64(seconds.abs());
    if seconds < 0.0 { time.saturating_sub(by) } else { time + by }
}
