//! The last few seconds of dead reckoning, so that a late pose can be fused at its own time.

use std::collections::VecDeque;
use std::time::Duration;

use super::reading::TimedPose;
use crate::geometry::PoseInMetres;

/// How late a pose may come.
pub(super) const HISTORY: Duration = Duration::from_secs(3);
const HISTORY_LIMIT: usize = 8192;

/// Sums of motion, forward and to the left, as an odometer counts them.
#[derive(Clone, Copy, Debug, Default, PartialEq, derive_more::Add, derive_more::Sub)]
pub struct Travel {
    pub metres: f64,
    pub radians: f64,
}

impl Travel {
    pub(crate) fn times(self, factor: f64) -> Self {
        Self { metres: factor * self.metres, radians: factor * self.radians }
    }

    /// Whether the drive or the turn is over its limit, in either direction.
    pub(super) fn exceeds(self, limit: Self) -> bool {
        self.metres.abs() > limit.metres || self.radians.abs() > limit.radians
    }
}

/// The motion between two poses, in metres and radians. A wheeled robot drives along arcs, so the
/// directions are those of the heading half-way between the two.
#[derive(Clone, Copy, Debug)]
pub(super) struct PoseStep {
    pub forward: f64,
    pub sideways: f64,
    pub turn: f64,
}

impl PoseStep {
    pub(super) fn between(from: PoseInMetres, to: PoseInMetres) -> Self {
        let turn = from.turn_to(to);
        let chord = to.seen_from(PoseInMetres { yaw: from.yaw + turn / 2.0, ..from });
        Self { forward: chord.x, sideways: chord.y, turn }
    }
}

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
    /// The travel up to here: by the wheels alone, and with the IMU's turns.
    wheels: Travel,
    reckoned: Travel,
}

/// Poses in a frame that drifts but never jumps, oldest first.
#[derive(Debug, Default)]
pub(super) struct Track(VecDeque<Point>);

impl Track {
    pub(super) fn latest(&self) -> Option<TimedPose> {
        self.0.back().map(|point| point.timed)
    }

    /// `wheels` is the step that ends at `timed`, and `imu_turn` its turn by the IMU.
    pub(super) fn push(&mut self, timed: TimedPose, wheels: Travel, imu_turn: Option<f64>) {
        let reckoned = Travel { radians: imu_turn.unwrap_or(wheels.radians), ..wheels };
        let (wheels, reckoned) = match self.0.back() {
            Some(last) => (last.wheels + wheels, last.reckoned + reckoned),
            None => Default::default(),
        };
        // Keep the history before the previous point, however old that point is.
        let newest = self.latest().map_or(timed.at, |latest| latest.at);
        while self.0.len() >= HISTORY_LIMIT
            || self.0.get(1).is_some_and(|old| old.timed.at + HISTORY < newest)
        {
            self.0.pop_front();
        }
        let timed = TimedPose { at: timed.at.max(newest), ..timed };
        self.0.push_back(Point { timed, by_imu: imu_turn.is_some(), wheels, reckoned });
    }

    /// The wheels' travel. A time outside the track gives the nearer end.
    pub(super) fn wheels_at(&self, at: Duration) -> Travel {
        self.travel_at(at, |point| point.wheels)
    }

    /// The same, with the IMU's turns.
    pub(super) fn reckoned_at(&self, at: Duration) -> Travel {
        self.travel_at(at, |point| point.reckoned)
    }

    /// Whether the wheels have stayed within `tolerance` of where they are now, by `measure`.
    pub(super) fn wheels_rest_since(
        &self,
        since: Duration,
        measure: impl Fn(Travel) -> f64,
        tolerance: f64,
    ) -> bool {
        let now = self.wheels_at(Duration::MAX);
        let mut points = self.0.range(self.first_after(since).saturating_sub(1)..);
        points.all(|point| measure(point.wheels - now).abs() < tolerance)
    }

    fn travel_at(&self, at: Duration, travel: fn(&Point) -> Travel) -> Travel {
        let later = self.first_after(at);
        let Some(before) = self.0.get(later.saturating_sub(1)) else { return Travel::default() };
        let Some(after) = self.0.get(later).filter(|_| later > 0) else { return travel(before) };
        let share = (at - before.timed.at).div_duration_f64(after.timed.at - before.timed.at);
        travel(before) + (travel(after) - travel(before)).times(share)
    }

    /// Interpolates the pose. A time outside the track gives the nearer end.
    pub(super) fn pose_at(&self, at: Duration) -> Option<PoseInMetres> {
        let later = self.first_after(at);
        let before = self.0.get(later.saturating_sub(1))?.timed;
        let Some(Point { timed: after, .. }) = self.0.get(later).filter(|_| later > 0) else {
            return Some(before.pose);
        };
        let share = (at - before.at).div_duration_f64(after.at - before.at);
        Some(before.pose.toward(after.pose, share, share))
    }

    /// The steps that lead from the moment `from` to the moment `to`.
    pub(super) fn steps(&self, from: Duration, to: Duration) -> impl Iterator<Item = Step> {
        let mut last = TimedPose { pose: self.pose_at(from).unwrap_or_default(), at: from };
        self.0.range(self.first_after(from)..).map_while(
            move |&Point { mut timed, by_imu, .. }| {
                if timed.at > to {
                    timed = TimedPose { pose: self.pose_at(to).filter(|_| last.at < to)?, at: to };
                }
                let motion = timed.pose.seen_from(last.pose);
                let seconds = (timed.at - last.at).as_secs_f64();
                last = timed;
                Some(Step { motion, seconds, by_imu })
            },
        )
    }

    fn first_after(&self, at: Duration) -> usize {
        self.0.partition_point(|point| point.timed.at <= at)
    }
}
