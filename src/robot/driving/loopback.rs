//! A simulated base with no physics, which integrates the velocities sent.

use std::collections::VecDeque;
use std::f64::consts::SQRT_2;
use std::time::Duration;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use womper_core::games::grid::wrap_angle;

use super::{BaseErrors, SettingsError};
use crate::geometry::{PoseInMetres, Velocity};
use crate::localization::Fix;

/// What the base's odometry and gyro say.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    pub fix: Fix,
    pub velocity: Velocity,
    /// The gyro's rate of turn over the last step, in radians a second.
    pub gyro_rate: f64,
    /// The sum of the gyro's rates, as an IMU with no compass reports its heading.
    pub gyro_yaw: f64,
}

/// Like many real bases, this base has no timeout and keeps its last velocity for ever.
#[derive(Debug)]
pub struct LoopbackBase {
    errors: BaseErrors,
    random: ChaCha8Rng,
    /// A separate generator, so that the gyro's noise does not change how the wheels slip.
    gyro_random: ChaCha8Rng,
    now: Duration,
    /// Velocities, and when each takes effect.
    pending: VecDeque<(Duration, Velocity)>,
    wanted: Velocity,
    velocity: Velocity,
    odometry: PoseInMetres,
    gyro_yaw: f64,
    truth: PoseInMetres,
}

impl LoopbackBase {
    /// A base put down at `start`, give or take its placement error. Odometry counts from there.
    pub fn new(start: PoseInMetres, errors: BaseErrors, seed: u64) -> Result<Self, SettingsError> {
        errors.check()?;
        Ok(Self {
            errors,
            random: ChaCha8Rng::seed_from_u64(seed),
            gyro_random: ChaCha8Rng::seed_from_u64(!seed),
            now: Duration::ZERO,
            pending: VecDeque::new(),
            wanted: Velocity::ZERO,
            velocity: Velocity::ZERO,
            odometry: PoseInMetres::default(),
            gyro_yaw: 0.0,
            truth: errors.misplace(start, seed),
        })
    }

    /// A velocity that is not a number stops the base.
    pub fn command(&mut self, velocity: Velocity) {
        let sane = velocity.linear.is_finite() && velocity.angular.is_finite();
        let due = self.now + Duration::from_secs_f64(self.errors.delay);
        self.pending.push_back((due, if sane { velocity } else { Velocity::ZERO }));
    }

    /// Lets a short time pass, and reads the odometry with the given stamp.
    pub fn advance(&mut self, step: Duration, stamp: Duration) -> Reading {
        while let Some((_, velocity)) = self.pending.pop_front_if(|(due, _)| *due <= self.now) {
            self.wanted = velocity;
        }
        self.now += step;
        let seconds = step.as_secs_f64();
        let ease = |from: f64, to: f64, limit: f64| {
            if limit > 0.0 { to.clamp(from - limit * seconds, from + limit * seconds) } else { to }
        };
        let BaseErrors { slip, noise, linear_acceleration, angular_acceleration, .. } = self.errors;
        let wanted = self.errors.past_dead_band(self.wanted);
        let velocity = Velocity {
            linear: ease(self.velocity.linear, wanted.linear, linear_acceleration),
            angular: ease(self.velocity.angular, wanted.angular, angular_acceleration),
        };
        self.velocity = velocity;
        self.odometry = self.odometry.after(velocity, seconds);

        let mut grip = || 1.0 - slip * self.random.random::<f64>();
        let on_floor = self.errors.on_floor(Velocity {
            linear: velocity.linear * grip(),
            angular: velocity.angular * grip(),
        });
        // Turning about a point behind the axle swings the axle sideways.
        let swing = self.errors.turn_shift / SQRT_2 * on_floor.angular * seconds / 2.0;
        let swing = PoseInMetres::new(0.0, swing, 0.0);
        self.truth = self.truth.compose(swing).after(on_floor, seconds).compose(swing);

        let gyro_noise = self.errors.gyro_noise * self.gyro_random.random_range(-1.0..=1.0);
        let gyro_rate = on_floor.angular + self.errors.gyro_bias + gyro_noise;
        self.gyro_yaw = wrap_angle(self.gyro_yaw + gyro_rate * seconds);

        let mut error = || noise * self.random.random_range(-1.0..=1.0);
        let pose = self.odometry.compose(PoseInMetres::new(error(), error(), error()));
        Reading { fix: Fix { stamp, pose }, velocity, gyro_rate, gyro_yaw: self.gyro_yaw }
    }

    /// Where the base really is on the board.
    pub fn true_pose(&self) -> PoseInMetres {
        self.truth
    }

    /// Carries the base to `pose`, as a hand would, unseen by its odometry and its gyro.
    pub fn carry_to(&mut self, pose: PoseInMetres) {
        self.truth = pose;
    }

    /// Whether the latest velocity sent was not zero.
    pub fn is_driven(&self) -> bool {
        self.pending.back().map_or(self.wanted, |&(_, velocity)| velocity) != Velocity::ZERO
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::FRAC_PI_2;

    use super::*;

    const AHEAD: Velocity = Velocity { linear: 0.5, angular: 0.0 };
    const QUARTER_TURN: Velocity = Velocity { linear: 0.0, angular: FRAC_PI_2 / 2.0 };
    const ORIGIN: PoseInMetres = PoseInMetres::new(0.0, 0.0, 0.0);

    fn base(errors: BaseErrors) -> LoopbackBase {
        LoopbackBase::new(ORIGIN, errors, 1).unwrap()
    }

    fn drive_two_seconds(base: &mut LoopbackBase, velocity: Velocity) -> Reading {
        base.command(velocity);
        let readings = (0..100).map(|_| base.advance(Duration::from_millis(20), Duration::ZERO));
        readings.reduce(|_, newer| newer).unwrap()
    }

    fn is_near(a: f64, b: f64) -> bool {
        (a - b).abs() < 1e-4
    }

    #[test]
    fn wrong_wheels_take_the_base_where_odometry_does_not_say() {
        let mut large = base(BaseErrors { wheel_scale_error: 0.02, ..BaseErrors::default() });
        assert!(is_near(drive_two_seconds(&mut large, AHEAD).fix.pose.x, 1.0));
        assert!(is_near(large.true_pose().x, 1.02));

        let mut uneven = base(BaseErrors { veer: 0.1, ..BaseErrors::default() });
        let reading = drive_two_seconds(&mut uneven, AHEAD);
        assert!(is_near(reading.fix.pose.yaw, 0.0) && is_near(uneven.true_pose().yaw, 0.1));
    }

    #[test]
    fn the_gyro_sees_a_slipping_turn_and_adds_its_bias() {
        let mut base =
            base(BaseErrors { turn_slip: 0.1, gyro_bias: 0.01, ..BaseErrors::default() });
        let reading = drive_two_seconds(&mut base, QUARTER_TURN);
        assert!(is_near(reading.fix.pose.yaw, FRAC_PI_2));
        assert!(is_near(base.true_pose().yaw, 0.9 * FRAC_PI_2));
        assert!(is_near(reading.gyro_yaw, 0.9 * FRAC_PI_2 + 0.02));
        assert!(is_near(drive_two_seconds(&mut base, Velocity::ZERO).gyro_rate, 0.01));
    }

    #[test]
    fn a_quarter_turn_shifts_the_base_by_its_turn_shift() {
        let mut base = base(BaseErrors { turn_shift: 0.04, ..BaseErrors::default() });
        let reading = drive_two_seconds(&mut base, QUARTER_TURN);
        assert!(is_near(reading.fix.pose.distance_to(ORIGIN), 0.0));
        assert!(is_near(base.true_pose().distance_to(ORIGIN), 0.04));
    }

    #[test]
    fn a_base_stands_still_inside_its_dead_band() {
        let errors =
            BaseErrors { linear_dead_band: 0.05, angular_dead_band: 0.2, ..BaseErrors::default() };
        let mut base = base(errors);
        drive_two_seconds(&mut base, Velocity { linear: -0.049, angular: 0.19 });
        assert_eq!(base.true_pose(), ORIGIN);
        drive_two_seconds(&mut base, Velocity { linear: 0.05, angular: 0.0 });
        assert!(is_near(base.true_pose().x, 0.1));
    }

    #[test]
    fn odometry_knows_nothing_of_placing_or_carrying() {
        let errors =
            BaseErrors { placement_error: 0.1, placement_yaw_error: 0.3, ..BaseErrors::default() };
        let mut base = base(errors);
        let placed = base.true_pose();
        assert!(is_near(placed.distance_to(ORIGIN), 0.1) && is_near(placed.yaw.abs(), 0.3));
        base.carry_to(PoseInMetres::new(1.0, 0.0, 0.0));
        assert_eq!(drive_two_seconds(&mut base, Velocity::ZERO).fix.pose, ORIGIN);
        assert_eq!(base.true_pose().x, 1.0);
    }
}
