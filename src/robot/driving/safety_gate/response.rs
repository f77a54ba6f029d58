//! Compares what the sensors show with what was commanded.

use std::time::Duration;

use super::velocity_limiter::VelocityLimiter;
use crate::robot::driving::Settings;
use crate::robot::driving::failure::Failure;
use crate::robot::driving::settings::AxisLimits;
use crate::robot::geometry::{PoseInMetres, Velocity};
use crate::robot::localization::{Locator, TimedPose};

/// The most motion that may be commanded and not measured, in tiles and in radians. With the
/// stopping distance, that is under a fifth of a tile and 45°.
const MOST_UNSEEN: (f64, f64) = (0.13, 0.5);
/// The share of that limit which, once measured, counts as a response.
const PROGRESS_SHARE: f64 = 0.12;
/// A hiccup of the network looks like a fault, so the robot first stands this long, a few times.
const CATCH_UP_TIME: Duration = Duration::from_secs(1);
const MOST_WAITS: u32 = 3;
/// How long a slow speed may have no effect before it is raised, at first and later, in seconds.
const FIRST_RAISE_DELAY: f64 = 0.45;
const LATER_RAISE_DELAY: f64 = 0.15;
/// The factor by which a speed within the dead band is raised.
pub(in crate::robot::driving) const DEAD_BAND_MARGIN: f64 = 1.4;

/// Stops a robot whose sensors do not follow its commands, and learns its motors' dead band.
#[derive(Debug, Default)]
pub(super) struct ResponseMonitor {
    /// The previous odometry, and the dead reckoning of that moment.
    last: Option<(TimedPose, PoseInMetres)>,
    driving: MotionTally,
    turning: MotionTally,
    /// Turns by dead reckoning, which uses the IMU if there is one.
    imu_turning: MotionTally,
    waiting_since: Option<Duration>,
    waits: u32,
    linear: DeadBand,
    angular: DeadBand,
}

impl ResponseMonitor {
    /// The highest speeds that are known not to move the robot.
    pub(super) fn dead_band(&self) -> Velocity {
        Velocity { linear: self.linear.speed, angular: self.angular.speed }
    }

    /// Call after each odometry reading.
    pub(super) fn check(
        &mut self,
        locator: &Locator,
        limiter: &VelocityLimiter,
        settings: &Settings,
    ) -> Result<(), Failure> {
        let Some((odometry, reckoned)) = locator.odometry().zip(locator.reckoned()) else {
            return Ok(());
        };
        let Some((before, reckoned_before)) = self.last.replace((odometry, reckoned.pose)) else {
            return Ok(());
        };
        let latency = Duration::from_secs_f64(settings.base_latency);
        let [from, to] = [before.at, odometry.at].map(|at| at.saturating_sub(latency));
        let (metres, radians) = limiter.commanded(from, to);
        let seen = odometry.pose.seen_from(before.pose);

        let seconds = to.saturating_sub(from).as_secs_f64();
        let on_the_spot = if metres == 0.0 { radians } else { 0.0 };
        self.linear.learn(metres, seen.x, seconds, settings.linear(), settings);
        self.angular.learn(on_the_spot, seen.yaw, seconds, settings.angular(), settings);

        // Gentle steering may do no more than hold a base straight that pulls to one side.
        if radians.abs() * settings.tile_size < metres.abs() && !self.is_waiting() {
            (self.turning, self.imu_turning) = Default::default();
        }
        let driving = self.driving.add(metres, seen.x, most_unseen_metres(settings));
        let turning = self.turning.add(radians, seen.yaw, MOST_UNSEEN.1);
        let imu_turning =
            self.imu_turning.add(radians, reckoned_before.turn_to(reckoned.pose), MOST_UNSEEN.1);
        let shortfall = match (driving, turning, imu_turning) {
            (Some(commanded), ..) => Failure::NoDriveSeen(commanded),
            (_, Some(commanded), _) => Failure::NoTurnSeen(commanded),
            // Wheels that have only just stopped short are the likelier cause.
            (.., Some(commanded)) if self.turning.commanded.abs() > MOST_UNSEEN.1 / 2.0 => {
                Failure::NoTurnSeen(commanded)
            }
            (.., Some(commanded)) => Failure::NoTurnOnImu(commanded),
            _ => {
                self.waiting_since = None;
                return Ok(());
            }
        };
        if self.waiting_since.is_none() {
            self.waits += 1;
        }
        let since = *self.waiting_since.get_or_insert(odometry.at);
        if odometry.at > since + CATCH_UP_TIME || locator.odometry_skew().is_some() {
            Err(shortfall)
        } else if self.waits > MOST_WAITS {
            Err(Failure::SlowToRespond)
        } else {
            Ok(())
        }
    }

    /// Whether the robot must stand still, to see if its sensors catch up with its commands.
    pub(super) fn is_waiting(&self) -> bool {
        self.waiting_since.is_some()
    }

    /// Whether the robot may have moved more than its sensors have shown.
    pub(super) fn has_unseen_motion(&self, settings: &Settings) -> bool {
        let radians = self.turning.commanded.abs().max(self.imu_turning.commanded.abs());
        self.driving.commanded.abs() > most_unseen_metres(settings) / 2.0
            || radians > MOST_UNSEEN.1 / 2.0
    }

    /// For when the driver is not driving. The learnt dead band stays.
    pub(super) fn rest(&mut self) {
        *self = Self { linear: self.linear, angular: self.angular, ..Self::default() };
    }
}

fn most_unseen_metres(settings: &Settings) -> f64 {
    (MOST_UNSEEN.0 * settings.tile_size).max(0.02)
}

/// What was commanded and seen on one axis since the robot last clearly moved.
#[derive(Debug, Default)]
struct MotionTally {
    commanded: f64,
    seen: f64,
}

impl MotionTally {
    /// Returns the motion commanded without a response, once that exceeds `limit`.
    fn add(&mut self, commanded: f64, seen: f64, limit: f64) -> Option<f64> {
        *self = Self { commanded: self.commanded + commanded, seen: self.seen + seen };
        if self.seen.abs() > PROGRESS_SHARE * limit {
            *self = Self::default();
        }
        Some(self.commanded.abs()).filter(|&commanded| commanded > limit)
    }
}

/// Finds the speed on one axis below which the motors only hum.
#[derive(Clone, Copy, Debug, Default)]
struct DeadBand {
    speed: f64,
    /// The motion, and the seconds under command, since the robot last moved at all.
    seen: f64,
    waited: f64,
}

impl DeadBand {
    fn learn(
        &mut self,
        commanded: f64,
        seen: f64,
        seconds: f64,
        axis: AxisLimits,
        settings: &Settings,
    ) {
        self.seen += seen;
        if self.seen.abs() > axis.tolerance / 4.0 {
            (self.seen, self.waited) = (0.0, 0.0);
        } else if commanded != 0.0 {
            self.waited += seconds;
            let speed = commanded.abs() / seconds;
            let has_room = speed * DEAD_BAND_MARGIN <= axis.speed;
            if self.waited > FIRST_RAISE_DELAY + settings.base_latency
                && speed > self.speed
                && has_room
            {
                (self.speed, self.waited) = (speed, FIRST_RAISE_DELAY - LATER_RAISE_DELAY);
            }
        }
    }
}
