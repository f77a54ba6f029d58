//! The last few seconds of dead reckoning, so that a late pose can be fused at its own time.

use std::collections::VecDeque;
use std::time::Duration;

use super::reading::TimedPose;
use crate::robot::geometry::PoseInMetres;

/// How late a pose may come.
pub(super) const HISTORY: Duration = Duration::from_secs(3);
const HISTORY_LIMIT: usize = 8192;

/// A short stretch of the track.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    /// In the robot's frame at the start of the step.
    pub motion: PoseInMetres,
    pub seconds: f64,
    /// The turn comes from the IMU, not the wheels.
    pub by_imu: bool,
}

#[derive(Clone, Copy, Debug)]
struct Point {
    timed: TimedPose,
    /// Whether the IMU measured the step that ends here.
    by_imu: bool,
}

/// Poses in a frame that drifts but never jumps, oldest first.
#[derive(Debug, Default)]
pub(super) struct Track(VecDeque<Point>);

impl Track {
    pub(super) fn latest(&self) -> Option<TimedPose> {
        self.0.back().map(|point| point.timed)
    }

    pub(super) fn push(&mut self, timed: TimedPose, by_imu: bool) {
        // Keep the history before the previous point, however old that point is.
        let newest = self.latest().map_or(timed.at, |latest| latest.at);
        while self.0.len() >= HISTORY_LIMIT
            || self.0.get(1).is_some_and(|old| old.timed.at + HISTORY < newest)
        {
            self.0.pop_front();
        }
        self.0.push_back(Point { timed: TimedPose { at: timed.at.max(newest), ..timed }, by_imu });
    }

    /// Interpolates the pose. A time outside the track gives the nearer end.
    pub(super) fn pose_at(&self, at: Duration) -> Option<PoseInMetres> {
        let later = self.first_after(at);
        let before = self.0.get(later.saturating_sub(1))?.timed;
        let Some(Point { timed: after, .. }) = self.0.get(later).filter(|_| later > 0) else {
            return Some(before.pose);
        };
        let share = (at - before.at).div_duration_f64(after.at - before.at);
        let PoseInMetres { x, y, yaw } = after.pose.seen_from(before.pose);
        Some(before.pose.compose(PoseInMetres::new(share * x, share * y, share * yaw)))
    }

    /// The steps that lead from the moment `from` to the moment `to`.
    pub(super) fn steps(&self, from: Duration, to: Duration) -> impl Iterator<Item = Step> {
        let mut last = TimedPose { pose: self.pose_at(from).unwrap_or_default(), at: from };
        self.0.range(self.first_after(from)..).map_while(move |&Point { mut timed, by_imu }| {
            if timed.at > to {
                timed = TimedPose { pose: self.pose_at(to).filter(|_| last.at < to)?, at: to };
            }
            let motion = timed.pose.seen_from(last.pose);
            let seconds = (timed.at - last.at).as_secs_f64();
            last = timed;
            Some(Step { motion, seconds, by_imu })
        })
    }

    fn first_after(&self, at: Duration) -> usize {
        self.0.partition_point(|point| point.timed.at <= at)
    }
}
