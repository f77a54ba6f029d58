//! Sums the wheels' steps, corrected by their scales and by the IMU, into a track.

use std::time::Duration;

use super::cross_check::{ImuCheck, ImuStatus, MeasuredTurns, SensorFault};
use super::gyro::Gyro;
use super::reading::{ImuReading, TimedPose};
use super::track::{Track, Travel};
use crate::geometry::PoseInMetres;
use crate::settings::Settings;

/// Wheels rest once they have stayed within this tolerance for this long.
const REST_TOLERANCE: Travel = Travel { metres: 0.01, radians: 0.01 };
const REST_TIME: Duration = Duration::from_millis(300);

#[derive(Debug, Default)]
pub(super) struct DeadReckoning {
    pub track: Track,
    pub imu_check: ImuCheck,
    /// The IMU's rate of turn and its orientation are summed apart, so that each checks the other.
    gyro: Gyro,
    orientation: Gyro,
    /// The odometry's reading when the wheels last moved, or were told to.
    last_motion: Option<TimedPose>,
}

impl DeadReckoning {
    pub(super) fn observe_imu(&mut self, now: Duration, imu: ImuReading) {
        self.gyro.observe(now, ImuReading { yaw: None, ..imu });
        self.orientation.observe(now, ImuReading { rate: None, ..imu });
    }

    /// The parts of the IMU that have been heard, and are not faulty.
    pub(super) fn working_imu_parts(&self) -> impl Iterator<Item = &Gyro> {
        let parts = [&self.gyro, &self.orientation].into_iter().zip(self.imu_check.faults());
        parts.filter_map(|(part, fault)| (part.last.is_some() && fault.is_none()).then_some(part))
    }

    /// The fault that leaves no part of the IMU to go by.
    pub(super) fn total_imu_fault(&self) -> Option<SensorFault> {
        let fault = self.imu_check.faults().into_iter().flatten().next();
        fault.filter(|_| self.working_imu_parts().next().is_none())
    }

    /// A faulty part is ignored while the other part works.
    pub(super) fn imu_status(&self) -> ImuStatus {
        if self.working_imu_parts().next().is_some() {
            ImuStatus::FollowsWheels
        } else if self.imu_check.faults().contains(&Some(SensorFault::ImuShowsNoTurn)) {
            ImuStatus::ShowsNoTurn
        } else {
            ImuStatus::Unavailable
        }
    }

    /// Adds the `step` that led to the odometry's `reading`. The first reading starts the track.
    pub(super) fn advance(
        &mut self,
        reading: TimedPose,
        step: PoseInMetres,
        commanded: bool,
        settings: &Settings,
    ) {
        let resting = self.is_resting(reading, commanded);
        let wheels = step.yaw * settings.angular_scale;
        let scale = settings.linear_scale;
        let metres = scale * step.x;
        let imu = self.imu_check.turn(MeasuredTurns {
            metres,
            wheels,
            is_resting: resting,
            gyro: self.gyro.turn_until(reading.at, wheels, resting),
            orientation: self.orientation.turn_until(reading.at, wheels, resting),
        });
        let turn = imu.unwrap_or(wheels);
        // The chord of an arc points half-way between its two headings.
        let chord = PoseInMetres::new(0.0, 0.0, (turn - step.yaw) / 2.0)
            .compose(PoseInMetres::new(metres, scale * step.y, 0.0));
        let step = PoseInMetres { yaw: turn, ..chord };
        let pose = self.track.latest().map_or(reading.pose, |last| last.pose.compose(step));
        self.track.push(TimedPose { pose, ..reading }, Travel { metres, radians: wheels }, imu);
    }

    /// For when the clock has jumped.
    pub(super) fn forget_readings(&mut self) {
        self.track = Default::default();
        self.last_motion = Default::default();
        self.gyro.forget_readings();
        self.orientation.forget_readings();
    }

    fn is_resting(&mut self, reading: TimedPose, commanded: bool) -> bool {
        let is_still = |since: &TimedPose| {
            since.pose.distance_to(reading.pose) < REST_TOLERANCE.metres
                && since.pose.turn_to(reading.pose).abs() < REST_TOLERANCE.radians
        };
        self.last_motion.take_if(|since| commanded || !is_still(since));
        reading.at >= self.last_motion.get_or_insert(reading).at + REST_TIME
    }
}
