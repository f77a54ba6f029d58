//! Checks the wheels against what was commanded. The locator checks the other sensors against the
//! wheels.

use std::time::Duration;

use super::velocity_limiter::VelocityLimiter;
use crate::driving::Settings;
use crate::driving::failure::Failure;
use crate::driving::segment::DEAD_BAND_MARGIN;
use crate::geometry::Velocity;
use crate::localization::{
    Agreement, Locator, MAX_UNCONFIRMED_RADIANS, MAX_UNCONFIRMED_TILES, TimedPose, Travel,
};
use crate::settings::AxisLimits;

/// The base has responded once the odometry shows this share of the most unconfirmed motion.
const PROGRESS_SHARE: f64 = 0.12;
/// A hiccup of the network looks like a fault, so the robot first stands this long, a few times.
const CATCH_UP_TIME: Duration = Duration::from_secs(1);
const MOST_WAITS: u32 = 3;
/// How long a slow speed may have no effect before it is raised, at first and later, in seconds.
const FIRST_RAISE_DELAY: f64 = 0.45;
const LATER_RAISE_DELAY: f64 = 0.15;

/// Stops a robot whose sensors do not follow its commands, and learns its motors' dead band.
#[derive(Debug, Default)]
pub(in crate::driving) struct ResponseMonitor {
    last: Option<TimedPose>,
    driving: MotionTally,
    turning: MotionTally,
    drive_direction: DirectionCheck,
    turn_direction: DirectionCheck,
    waiting_since: Option<Duration>,
    waits: u32,
    linear: DeadBand,
    angular: DeadBand,
}

impl ResponseMonitor {
    /// The highest speeds that are known not to move the robot.
    pub fn dead_band(&self) -> Velocity {
        Velocity { linear: self.linear.speed, angular: self.angular.speed }
    }

    /// Call after each odometry reading.
    pub fn check(
        &mut self,
        locator: &Locator,
        limiter: &VelocityLimiter,
        settings: &Settings,
    ) -> Result<(), Failure> {
        let Some(odometry) = locator.odometry() else { return Ok(()) };
        let Some(before) = self.last.replace(odometry) else { return Ok(()) };
        let latency = Duration::from_secs_f64(settings.base_latency);
        let [from, to] = [before.at, odometry.at].map(|at| at.saturating_sub(latency));
        let Travel { metres, radians } = limiter.commanded(from, to);
        let seen = odometry.pose.seen_from(before.pose);

        let seconds = to.saturating_sub(from).as_secs_f64();
        let on_the_spot = if metres == 0.0 { radians } else { 0.0 };
        self.linear.learn(metres, seen.x, seconds, settings.linear(), settings);
        self.angular.learn(on_the_spot, seen.yaw, seconds, settings.angular(), settings);

        let metres_limit = max_unconfirmed_metres(settings);
        if self.drive_direction.is_reversed(metres, seen.x, metres_limit) {
            return Err(Failure::WrongWay("drives"));
        }
        if self.turn_direction.is_reversed(on_the_spot, seen.yaw, MAX_UNCONFIRMED_RADIANS) {
            return Err(Failure::WrongWay("turns"));
        }
        // Gentle steering may do no more than hold a base straight that pulls to one side.
        let is_gentle = radians.abs() * settings.tile_size < metres.abs();
        let is_within_dead_band =
            metres != 0.0 && radians.abs() < DEAD_BAND_MARGIN * self.angular.speed * seconds;
        if (is_gentle || is_within_dead_band) && !self.is_waiting() {
            self.turning = MotionTally::default();
        }
        let driving = self.driving.add(metres, seen.x, metres_limit);
        let turning = self.turning.add(radians, seen.yaw, MAX_UNCONFIRMED_RADIANS);
        let shortfall = match (driving, turning) {
            (Some(commanded), _) => Failure::NoDriveSeen(commanded),
            (_, Some(commanded)) => Failure::NoTurnSeen(commanded),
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
    pub fn is_waiting(&self) -> bool {
        self.waiting_since.is_some()
    }

    /// Whether the robot may have moved more than its sensors have shown.
    pub fn has_unseen_motion(&self, settings: &Settings) -> bool {
        self.driving.commanded.abs() > max_unconfirmed_metres(settings) / 2.0
            || self.turning.commanded.abs() > MAX_UNCONFIRMED_RADIANS / 2.0
    }

    /// For when the driver is not driving. The learnt dead band stays.
    pub fn rest(&mut self) {
        *self = Self { linear: self.linear, angular: self.angular, ..Self::default() };
    }
}

fn max_unconfirmed_metres(settings: &Settings) -> f64 {
    (MAX_UNCONFIRMED_TILES * settings.tile_size).max(0.02)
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
        self.commanded += commanded;
        self.seen += seen;
        if self.seen.abs() > PROGRESS_SHARE * limit {
            *self = Self::default();
        }
        Some(self.commanded.abs()).filter(|&commanded| commanded > limit)
    }
}

/// Judges the direction of each motion that starts from rest.
#[derive(Debug, Default)]
struct DirectionCheck {
    tally: MotionTally,
    is_judged: bool,
}

impl DirectionCheck {
    fn is_reversed(&mut self, commanded: f64, seen: f64, limit: f64) -> bool {
        if commanded == 0.0 {
            // A base that is still rolling would seem to go the wrong way.
            let is_judged = seen.abs() > PROGRESS_SHARE * limit / 2.0;
            *self = Self { tally: MotionTally::default(), is_judged };
            return false;
        }
        self.tally.commanded += commanded;
        self.tally.seen += seen;
        let is_due = !self.is_judged && self.tally.commanded.abs() >= limit;
        self.is_judged |= is_due;
        is_due && Agreement::of(self.tally.seen, self.tally.commanded) == Agreement::Reversed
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
            self.seen = 0.0;
            self.waited = 0.0;
        } else if commanded != 0.0 {
            self.waited += seconds;
            let speed = commanded.abs() / seconds;
            let has_room = speed * DEAD_BAND_MARGIN <= axis.speed;
            if self.waited > FIRST_RAISE_DELAY + settings.base_latency
                && speed > self.speed
                && has_room
            {
                self.speed = speed;
                self.waited = FIRST_RAISE_DELAY - LATER_RAISE_DELAY;
            }
        }
    }
}
