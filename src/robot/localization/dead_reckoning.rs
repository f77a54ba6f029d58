//! Sums the wheels' steps, corrected by their scales and by the IMU, into a track.

use std::time::Duration;

use super::gyro::Gyro;
use super::reading::TimedPose;
use super::settings::LocatorSettings;
use super::track::Track;
use crate::robot::geometry::PoseInMetres;

/// Wheels rest once they have stayed within these metres and radians for this long.
const REST_TOLERANCE: (f64, f64) = (0.01, 0.01);
const REST_TIME: Duration = Duration::from_millis(300);

#[derive(Debug, Default)]
pub(super) struct DeadReckoning {
    pub track: Track,
    pub gyro: Gyro,
    /// The odometry's reading when the wheels last moved, or were told to.
    last_motion: Option<TimedPose>,
}

impl DeadReckoning {
    /// Adds the `step` that led to the odometry's `reading`. The first reading starts the track.
    pub(super) fn advance(
        &mut self,
        reading: TimedPose,
        step: PoseInMetres,
        commanded: bool,
        settings: &LocatorSettings,
    ) {
        let resting = self.is_resting(reading, commanded);
        let wheels = step.yaw * settings.angular_scale;
        let imu = self.gyro.turn_until(reading.at, wheels, resting);
        let turn = imu.unwrap_or(wheels);
        // The chord of an arc points half-way between its two headings.
        let scale = settings.linear_scale;
        let chord = PoseInMetres::new(0.0, 0.0, (turn - step.yaw) / 2.0)
            .compose(PoseInMetres::new(scale * step.x, scale * step.y, 0.0));
        let step = PoseInMetres { yaw: turn, ..chord };
        let pose = self.track.latest().map_or(reading.pose, |last| last.pose.compose(step));
        self.track.push(TimedPose { pose, ..reading }, imu.is_some());
    }

    /// For when the clock has jumped.
    pub(super) fn forget_readings(&mut self) {
        (self.track, self.last_motion) = Default::default();
        self.gyro.forget_readings();
    }

    fn is_resting(&mut self, reading: TimedPose, commanded: bool) -> bool {
        let is_still = |since: &TimedPose| {
            since.pose.distance_to(reading.pose) < REST_TOLERANCE.0
                && since.pose.turn_to(reading.pose).abs() < REST_TOLERANCE.1
        };
        let since = match self.last_motion {
            Some(since) if !commanded && is_still(&since) => since,
            _ => reading,
        };
        self.last_motion = Some(since);
        reading.at >= since.at + REST_TIME
    }
}
