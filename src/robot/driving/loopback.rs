//! A base with no physics: it integrates the velocities that it is sent.

use std::collections::VecDeque;
use std::time::Duration;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use super::{Fix, PoseInMetres, SettingsError, Velocity};

/// How a loopback base falls short of a perfect one. The default is perfect.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Flaws {
    /// The largest share of the wheels' motion that is lost on the floor, unseen by odometry.
    pub slip: f64,
    /// The largest error of a reading, in metres and in radians.
    pub noise: f64,
    /// The time before a velocity takes effect, in seconds.
    pub delay: f64,
    /// The base's own limits; 0 obeys at once.
    pub linear_acceleration: f64,
    pub angular_acceleration: f64,
}

/// What the base's odometry says.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reading {
    pub fix: Fix,
    pub velocity: Velocity,
}

/// Like many real ones, it has no timeout: it keeps the last velocity for ever.
#[derive(Debug)]
pub(crate) struct LoopbackBase {
    flaws: Flaws,
    random: ChaCha8Rng,
    now: Duration,
    /// Velocities, and when each takes effect.
    pending: VecDeque<(Duration, Velocity)>,
    wanted: Velocity,
    velocity: Velocity,
    odometry: PoseInMetres,
    truth: PoseInMetres,
}

impl LoopbackBase {
    /// A base at `start` on the board, whose odometry counts from there.
    pub(crate) fn new(start: PoseInMetres, flaws: Flaws, seed: u64) -> Result<Self, SettingsError> {
        SettingsError::check("slip", flaws.slip, 0.0..=1.0)?;
        SettingsError::check("noise", flaws.noise, 0.0..=1.0)?;
        SettingsError::check("delay", flaws.delay, 0.0..=10.0)?;
        SettingsError::check("linear_acceleration", flaws.linear_acceleration, 0.0..=1000.0)?;
        SettingsError::check("angular_acceleration", flaws.angular_acceleration, 0.0..=1000.0)?;
        Ok(Self {
            flaws,
            random: ChaCha8Rng::seed_from_u64(seed),
            now: Duration::ZERO,
            pending: VecDeque::new(),
            wanted: Velocity::ZERO,
            velocity: Velocity::ZERO,
            odometry: PoseInMetres::default(),
            truth: start,
        })
    }

    /// A velocity that is not a number stops the base.
    pub(crate) fn command(&mut self, velocity: Velocity) {
        let sane = velocity.linear.is_finite() && velocity.angular.is_finite();
        let due = self.now + Duration::from_secs_f64(self.flaws.delay);
        self.pending.push_back((due, if sane { velocity } else { Velocity::ZERO }));
    }

    /// Lets a short time pass, and reads the odometry with the given stamp.
    pub(crate) fn advance(&mut self, step: Duration, stamp: Duration) -> Reading {
        while let Some((_, velocity)) = self.pending.pop_front_if(|(due, _)| *due <= self.now) {
            self.wanted = velocity;
        }
        self.now += step;
        let seconds = step.as_secs_f64();
        let ease = |from: f64, to: f64, limit: f64| {
            if limit > 0.0 { to.clamp(from - limit * seconds, from + limit * seconds) } else { to }
        };
        let Flaws { slip, noise, linear_acceleration, angular_acceleration, .. } = self.flaws;
        let velocity = Velocity {
            linear: ease(self.velocity.linear, self.wanted.linear, linear_acceleration),
            angular: ease(self.velocity.angular, self.wanted.angular, angular_acceleration),
        };
        self.velocity = velocity;
        self.odometry = self.odometry.after(velocity, seconds);

        let mut grip = || 1.0 - slip * self.random.random::<f64>();
        let on_floor =
            Velocity { linear: velocity.linear * grip(), angular: velocity.angular * grip() };
        self.truth = self.truth.after(on_floor, seconds);

        let mut error = || noise * self.random.random_range(-1.0..=1.0);
        let pose = self.odometry.compose(PoseInMetres::new(error(), error(), error()));
        Reading { fix: Fix { stamp, pose }, velocity }
    }

    /// Where the base really is on the board.
    pub(crate) fn true_pose(&self) -> PoseInMetres {
        self.truth
    }

    /// Whether its last order was to move.
    pub(crate) fn is_driven(&self) -> bool {
        self.pending.back().map_or(self.wanted, |&(_, velocity)| velocity) != Velocity::ZERO
    }
}
