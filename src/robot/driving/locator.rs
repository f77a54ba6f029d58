//! Where the robot is on the board: odometry, an optional corrected pose, and the anchor.

use std::collections::VecDeque;
use std::time::Duration;

use super::failure::Failure;
use super::{PoseInMetres, Settings};

/// How long odometry is kept, to pair with a corrected pose that comes late.
const HISTORY: Duration = Duration::from_secs(3);
const HISTORY_LIMIT: usize = 2048;
/// A stamp further from our own time is taken to be on a different clock.
const LONGEST_DELAY: Duration = Duration::from_millis(400);
/// A stamp this far behind the last one means that the base restarted, not that it came late.
const RESTART: Duration = Duration::from_secs(1);
/// Room for any map frame on Earth, in metres.
const FURTHEST: f64 = 1e7;
/// What noise or a bump may add between two readings.
const LARGEST_SKIP_METRES: f64 = 0.25;
const LARGEST_SKIP_RADIANS: f64 = 0.8;

/// A measured pose, in its source's own frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Fix {
    /// On its source's clock; zero if the source sets none.
    pub stamp: Duration,
    pub pose: PoseInMetres,
}

impl Fix {
    pub(super) fn is_sane(&self) -> bool {
        self.pose.x.abs() < FURTHEST && self.pose.y.abs() < FURTHEST && self.pose.yaw.is_finite()
    }
}

/// The robot's pose on the board, and when it was so.
#[derive(Clone, Copy, Debug)]
pub(super) struct TimedPose {
    pub pose: PoseInMetres,
    pub at: Duration,
}

#[derive(Clone, Copy, Debug)]
struct Sample {
    fix: Fix,
    heard: Duration,
}

#[derive(Debug, Default)]
pub(super) struct Locator {
    odometry: VecDeque<Sample>,
    /// The previous reading was a jump, and was left out.
    in_doubt: bool,
    /// The odometry's frame in the corrected pose's, once there is one.
    correction: Option<PoseInMetres>,
    /// The corrected pose's frame, or else the odometry's, on the board.
    anchor: Option<PoseInMetres>,
}

impl Locator {
    /// Takes in odometry. While the robot is `busy`, one reading that no motion could explain is
    /// left out as a glitch, and a second is an error. An idle robot may have been carried.
    pub(super) fn observe(
        &mut self,
        now: Duration,
        fix: Fix,
        busy: bool,
        settings: &Settings,
    ) -> Result<(), Failure> {
        let sample = Sample { fix, heard: now };
        let mut outcome = Ok(());
        if let Some(&last) = self.odometry.back() {
            let behind = last.fix.stamp.checked_sub(fix.stamp);
            if !fix.stamp.is_zero() && behind.is_some_and(|behind| behind < RESTART) {
                return Ok(());
            }
            if busy {
                outcome = check_continuity(last, sample, settings);
            }
        }
        self.in_doubt = outcome.is_err() && !self.in_doubt;
        if self.in_doubt {
            return Ok(());
        }
        let expired = |old: &Sample| old.heard + HISTORY < now;
        while self.odometry.front().is_some_and(expired) || self.odometry.len() >= HISTORY_LIMIT {
            self.odometry.pop_front();
        }
        self.odometry.push_back(sample);
        outcome
    }

    /// Pairs a corrected pose with the odometry of its moment, which carries it forward from there.
    pub(super) fn correct(&mut self, fix: Fix) {
        let gap = |sample: &&Sample| sample.fix.stamp.abs_diff(fix.stamp);
        let nearest = self.odometry.iter().rev().min_by_key(gap);
        let same_clock = nearest.filter(|sample| gap(sample) < HISTORY && !fix.stamp.is_zero());
        let Some(then) = same_clock.or(self.odometry.back()) else { return };
        let correction = fix.pose.compose(then.fix.pose.inverse());
        if self.correction.replace(correction).is_none() {
            // The first one only tells how the frames lie: the robot stays where it was thought.
            self.anchor = self.anchor.map(|anchor| anchor.compose(correction.inverse()));
        }
    }

    pub(super) fn last_heard(&self) -> Option<Duration> {
        self.odometry.back().map(|sample| sample.heard)
    }

    /// `None` without odometry or an anchor.
    pub(super) fn estimate(&self) -> Option<TimedPose> {
        let Sample { fix, heard } = *self.odometry.back()?;
        let same_clock = heard.checked_sub(fix.stamp).is_some_and(|age| age <= LONGEST_DELAY);
        let at = if same_clock { fix.stamp } else { heard };
        Some(TimedPose { pose: self.anchor?.compose(self.corrected()?), at })
    }

    /// Declares that the robot now stands at `on_board`.
    pub(super) fn anchor_at(&mut self, on_board: PoseInMetres) {
        self.anchor = self.corrected().map(|pose| on_board.compose(pose.inverse()));
    }

    pub(super) fn is_anchored(&self) -> bool {
        self.anchor.is_some()
    }

    /// The correction goes too: a robot that was carried has moved without its odometry.
    pub(super) fn forget_anchor(&mut self) {
        (self.anchor, self.correction) = (None, None);
    }

    pub(super) fn forget_odometry(&mut self) {
        self.odometry.clear();
    }

    fn corrected(&self) -> Option<PoseInMetres> {
        Some(self.correction.unwrap_or_default().compose(self.odometry.back()?.fix.pose))
    }
}

fn check_continuity(last: Sample, next: Sample, settings: &Settings) -> Result<(), Failure> {
    let stamped = next.fix.stamp.saturating_sub(last.fix.stamp);
    let seconds = stamped.max(next.heard.saturating_sub(last.heard)).as_secs_f64();
    let metres = last.fix.pose.distance_to(next.fix.pose);
    let radians = last.fix.pose.turn_to(next.fix.pose).abs();
    if metres > LARGEST_SKIP_METRES + 2.0 * settings.max_linear_speed * seconds
        || radians > LARGEST_SKIP_RADIANS + 2.0 * settings.max_angular_speed * seconds
    {
        return Err(Failure::OdometryJumped { metres, radians });
    }
    Ok(())
}
