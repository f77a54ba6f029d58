//! The motion and sensor errors of a simulated base.

use std::f64::consts::{PI, TAU};

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use super::SettingsError;
use crate::geometry::{PoseInMetres, Velocity};

/// The default is perfect. Odometry misses each error in motion; the gyro sees those in turning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BaseErrors {
    /// The largest share of the wheels' motion that is lost on the floor, at random.
    pub slip: f64,
    /// The largest error of an odometry reading, in metres and in radians.
    pub noise: f64,
    /// The time before a velocity takes effect, in seconds.
    pub delay: f64,
    /// The base's own limits; 0 obeys at once.
    pub linear_acceleration: f64,
    pub angular_acceleration: f64,
    /// The share by which both wheels are larger than odometry assumes.
    pub wheel_scale_error: f64,
    /// Radians turned to the left in each metre ahead, as when one wheel is the larger.
    pub veer: f64,
    /// The share of every turn that is lost on the floor.
    pub turn_slip: f64,
    /// How far a quarter turn on the spot moves the base, in metres.
    pub turn_shift: f64,
    /// How far to the left of the middle of its axle the base turns, in metres.
    pub pivot_left: f64,
    /// What the gyro reads at rest, and its largest random error, in radians a second.
    pub gyro_bias: f64,
    pub gyro_noise: f64,
    /// The base ignores slower speeds than these, in metres and in radians a second.
    pub linear_dead_band: f64,
    pub angular_dead_band: f64,
    /// The base is put down exactly this far from its start, in metres, in a seeded direction.
    pub placement_error: f64,
    /// The base is also turned by exactly this many radians, to a seeded side.
    pub placement_yaw_error: f64,
}

impl BaseErrors {
    pub fn check(&self) -> Result<(), SettingsError> {
        let check = SettingsError::check;
        check("slip", self.slip, 0.0..=1.0)?;
        check("noise", self.noise, 0.0..=1.0)?;
        check("delay", self.delay, 0.0..=10.0)?;
        check("linear_acceleration", self.linear_acceleration, 0.0..=1000.0)?;
        check("angular_acceleration", self.angular_acceleration, 0.0..=1000.0)?;
        check("wheel_scale_error", self.wheel_scale_error, -0.5..=0.5)?;
        check("veer", self.veer, -1.0..=1.0)?;
        check("turn_slip", self.turn_slip, 0.0..=1.0)?;
        check("turn_shift", self.turn_shift, 0.0..=0.5)?;
        check("pivot_left", self.pivot_left, -0.5..=0.5)?;
        check("gyro_bias", self.gyro_bias, -1.0..=1.0)?;
        check("gyro_noise", self.gyro_noise, 0.0..=1.0)?;
        check("linear_dead_band", self.linear_dead_band, 0.0..=1.0)?;
        check("angular_dead_band", self.angular_dead_band, 0.0..=2.0)?;
        check("placement_error", self.placement_error, 0.0..=10.0)?;
        check("placement_yaw_error", self.placement_yaw_error, 0.0..=PI)
    }

    /// Where a base that was meant for `start` is really put down.
    pub fn misplace(&self, start: PoseInMetres, seed: u64) -> PoseInMetres {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let (sin, cos) = random.random_range(0.0..TAU).sin_cos();
        let side = if random.random() { 1.0 } else { -1.0 };
        PoseInMetres {
            x: start.x + self.placement_error * cos,
            y: start.y + self.placement_error * sin,
            yaw: start.yaw + self.placement_yaw_error * side,
        }
    }

    pub(super) fn past_dead_band(&self, wanted: Velocity) -> Velocity {
        let past = |speed: f64, band: f64| if speed.abs() < band { 0.0 } else { speed };
        Velocity {
            linear: past(wanted.linear, self.linear_dead_band),
            angular: past(wanted.angular, self.angular_dead_band),
        }
    }

    /// The motion that the wheels' velocity really gives.
    pub(super) fn on_floor(&self, wheels: Velocity) -> Velocity {
        let scale = 1.0 + self.wheel_scale_error;
        let linear = wheels.linear * scale;
        let angular = wheels.angular * scale * (1.0 - self.turn_slip) + linear * self.veer;
        Velocity { linear: linear + angular * self.pivot_left, angular }
    }
}
