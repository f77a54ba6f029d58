//! Finds which way is up for an IMU, and reads its turns about that axis.

use std::time::Duration;

use nalgebra::{Isometry3, Vector3};

use super::frames::rotation;
use crate::localization::ImuReading;

/// The length of gravity: in m/s², and for drivers that give it in g.
const GRAVITY: [std::ops::Range<f64>; 2] = [7.0..13.0, 0.7..1.3];
/// Gravity is the mean of about this many readings. One jolt must not pass for it, since some
/// drivers take gravity out.
const READINGS_IN_MEAN: u32 = 1000;
/// A larger acceleration is a glitch, in m/s².
const LARGEST_ACCELERATION: f64 = 100.0;
/// An IMU within 15° of an axis is taken to lie square, since the rest is the floor's slope.
const SQUARE: f64 = 0.966;
/// An orientation that has "up" within 45° of the vertical describes the IMU as it is mounted.
const UPRIGHT: f64 = 0.7;

/// The fields of a `sensor_msgs/Imu`, each with the first entry of its covariance.
#[derive(Clone, Copy, Debug, Default)]
pub struct ImuSample {
    pub stamp: Duration,
    /// As x, y, z and w.
    pub orientation: ([f64; 4], f64),
    pub angular_velocity: ([f64; 3], f64),
    pub acceleration: ([f64; 3], f64),
}

#[derive(Debug, Default)]
pub struct ImuMounting {
    /// The parameter `imu_up`, unless it is zero.
    given_up: Option<Vector3<f64>>,
    mean_acceleration: Vector3<f64>,
    readings: u32,
}

impl ImuMounting {
    pub fn new(imu_up: [f64; 3]) -> Self {
        Self { given_up: Vector3::from(imu_up).try_normalize(0.0), ..Self::default() }
    }

    /// `pose` is the IMU's on the robot, if TF gives it. The parameter outranks TF, and TF gravity.
    pub fn read(&mut self, sample: &ImuSample, pose: Option<Isometry3<f64>>) -> ImuReading {
        let by_tf = pose.map(|pose| pose.rotation.inverse() * Vector3::z());
        let up = self.given_up.or(by_tf).or(self.up_by_gravity(sample)).unwrap_or(Vector3::z());
        let rate = given(sample.angular_velocity).map(|rate| {
            // A NaN on an axis that does not count must not spoil the sum.
            (0..3).filter(|&axis| up[axis] != 0.0).map(|axis| rate[axis] * up[axis]).sum()
        });
        // Many drivers with no orientation leave it at its default, and do not mark it.
        let orientation = given(sample.orientation).filter(|q| q[..3] != [0.0; 3]);
        ImuReading { stamp: sample.stamp, yaw: orientation.and_then(|q| heading(q, up)), rate }
    }

    fn up_by_gravity(&mut self, sample: &ImuSample) -> Option<Vector3<f64>> {
        if let Some(felt) = given(sample.acceleration).map(Vector3::from)
            && felt.norm() < LARGEST_ACCELERATION
        {
            self.readings = (self.readings + 1).min(READINGS_IN_MEAN);
            self.mean_acceleration += (felt - self.mean_acceleration) / f64::from(self.readings);
        }
        let is_gravity = GRAVITY.iter().any(|range| range.contains(&self.mean_acceleration.norm()));
        let up = is_gravity.then(|| self.mean_acceleration.normalize())?;
        let axis = up.iamax();
        Some(if up[axis].abs() > SQUARE { Vector3::ith(axis, up[axis].signum()) } else { up })
    }
}

/// By the message's rule, a covariance of -1 marks a part that is not measured.
fn given<T>((value, covariance): (T, f64)) -> Option<T> {
    (covariance != -1.0).then_some(value)
}

/// The direction of a level axis of the IMU, anticlockwise as seen from above.
fn heading(orientation: [f64; 4], up: Vector3<f64>) -> Option<f64> {
    let orientation = rotation(orientation)?;
    let vertical = (orientation * up).z;
    // Otherwise the driver has already turned the orientation upright.
    let (up, sign) =
        if vertical.abs() > UPRIGHT { (up, vertical.signum()) } else { (Vector3::z(), 1.0) };
    let level = orientation * Vector3::ith((up.iamax() + 2) % 3, 1.0).cross(&up);
    Some(sign * level.y.atan2(level.x))
}
