//! The velocities sent to the base: kept within the limits, and remembered for a moment.

use std::collections::VecDeque;
use std::time::Duration;

use crate::driving::Settings;
use crate::driving::context::Context;
use crate::geometry::{PoseInMetres, Velocity};
use crate::localization::{TimedPose, Travel};
use crate::settings::AxisLimits;

/// Longer than any odometry's age plus any `base_latency`.
const MEMORY: Duration = Duration::from_secs(2);

#[derive(Debug, Default)]
pub(in crate::driving) struct VelocityLimiter {
    sent: VecDeque<(Duration, Velocity)>,
}

impl VelocityLimiter {
    pub fn velocity(&self) -> Velocity {
        self.sent.back().map_or(Velocity::ZERO, |&(_, velocity)| velocity)
    }

    /// Goes as far toward `wanted` as the speed and acceleration limits allow.
    pub fn ease(&mut self, now: Duration, wanted: Velocity, settings: &Settings) {
        let period = settings.control_period();
        let elapsed = self.sent.back().map_or(period, |&(at, _)| now.saturating_sub(at));
        let current = self.velocity();
        // A late tick may brake for all the time that has passed, but not leap ahead.
        let ease = |from: f64, to: f64, axis: AxisLimits| {
            let time = if to.abs() > from.abs() { elapsed.min(2 * period) } else { elapsed };
            let largest_change = axis.acceleration * time.as_secs_f64();
            to.clamp(-axis.speed, axis.speed).clamp(from - largest_change, from + largest_change)
        };
        let linear = ease(current.linear, wanted.linear, settings.linear());
        let angular = ease(current.angular, wanted.angular, settings.angular());
        self.set(now, Velocity { linear, angular });
    }

    /// Where the robot will be once it has obeyed every velocity sent. Odometry shows the past, so
    /// steering by it alone overshoots. Speeds within `dead_band` are known to have no effect.
    pub fn predict(&self, estimate: TimedPose, dead_band: Velocity, cx: &Context) -> PoseInMetres {
        let unseen = estimate.at.saturating_sub(Duration::from_secs_f64(cx.settings.base_latency));
        let moves = |(velocity, _): &(Velocity, f64)| {
            velocity.linear.abs() > dead_band.linear || velocity.angular.abs() > dead_band.angular
        };
        let intervals = self.intervals(unseen, cx.now).filter(moves);
        intervals.fold(estimate.pose, |pose, (velocity, seconds)| pose.after(velocity, seconds))
    }

    /// The motion that was commanded between two recent moments.
    pub fn commanded(&self, from: Duration, to: Duration) -> Travel {
        self.intervals(from, to).fold(Travel::default(), |sum, (velocity, seconds)| {
            sum + Travel { metres: velocity.linear, radians: velocity.angular }.times(seconds)
        })
    }

    /// The velocities that held between two moments, each with its seconds.
    fn intervals(&self, from: Duration, to: Duration) -> impl Iterator<Item = (Velocity, f64)> {
        let first = self.sent.partition_point(|&(at, _)| at <= from).saturating_sub(1);
        let ends = self.sent.range(first..).skip(1).map(|&(at, _)| at).chain([to]);
        self.sent.range(first..).zip(ends).map(move |(&(start, velocity), end)| {
            (velocity, end.min(to).saturating_sub(start.max(from)).as_secs_f64())
        })
    }

    /// Notes a velocity that was sent without the limits, as a stop is.
    pub fn set(&mut self, now: Duration, velocity: Velocity) {
        if velocity == Velocity::ZERO && self.sent.back() == Some(&(now, velocity)) {
            return;
        }
        while self.sent.front().is_some_and(|&(at, _)| at + MEMORY < now) {
            self.sent.pop_front();
        }
        self.sent.push_back((now, velocity));
    }
}
