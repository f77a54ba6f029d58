//! The check before a game: a small turn and a short drive inside the robot's own tile.
//!
//! The velocities depend on no sensor, so a faulty sensor cannot lead the robot astray. The
//! cross-checks run as they do in a game, and the sensors are read while the robot rests.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::Settings;
use super::context::Context;
use super::segment::approach_speed;
use crate::geometry::{PoseInMetres, Velocity};
use crate::localization::{Locator, Odometers, Travel};
use crate::settings::{ANGULAR_SCALES, LINEAR_SCALES};

/// Each axis goes out, twice as far back, and out again. The middle motion is measured.
const OUT_AND_BACK: [f64; 3] = [1.0, -2.0, 1.0];
/// How far the robot goes out: in radians, and in tiles unless its tile has less room.
const TURN: f64 = 0.7;
const DRIVE: f64 = 0.16;
/// The rest after each motion. Poses on the board may be over a second late.
const REST: Duration = Duration::from_millis(800);
const REST_WITH_POSES: Duration = Duration::from_millis(2200);
/// The sensors are averaged over this last part of a rest.
const AVERAGING: Duration = Duration::from_millis(500);
const REACTION_TIME: f64 = 0.05;
/// A motion is complete within this share of its length.
const COMPLETE: f64 = 0.01;

/// What a finished check has measured, and what it had no way to measure.
#[derive(Clone, Debug, Default)]
pub(super) struct Measurements {
    /// Parameters, each as a line of YAML.
    pub lines: Vec<String>,
    pub unchecked: Vec<&'static str>,
}

#[derive(Debug, Default)]
pub(super) struct MotionCheck {
    /// How long the present hold has lasted.
    pub held_for: Duration,
    pub has_begun: bool,
    /// The robot was on its start when it began, and is so again if it comes back.
    pub began_on_start: bool,
    /// The motions, each along one axis. The first is empty, for the rest before the others.
    motions: Vec<Travel>,
    current: usize,
    /// Of the current motion, as shares of its length: what was commanded, and what the wheels did.
    commanded: Progress,
    wheels: Progress,
    rested: Duration,
    /// The readings in the last part of this rest.
    readings: Vec<Odometers>,
    /// The mean reading of each finished rest.
    rests: Vec<Odometers>,
    latencies: Vec<f64>,
}

/// A share of a motion over time.
#[derive(Clone, Copy, Debug, Default)]
struct Progress {
    share: f64,
    at: Duration,
    /// When half of the motion was done, in seconds.
    half_way: Option<f64>,
}

impl Progress {
    fn advance(&mut self, share: f64, at: Duration) {
        if self.half_way.is_none() && share >= 0.5 {
            let late =
                (share - 0.5) / (share - self.share) * at.saturating_sub(self.at).as_secs_f64();
            self.half_way = Some(at.as_secs_f64() - late);
        }
        *self = Self { share, at, ..*self };
    }
}

impl MotionCheck {
    pub fn new(settings: &Settings) -> Self {
        let room = settings.room_on_tile();
        let drive = Travel { metres: (DRIVE * settings.tile_size).min(0.8 * room), radians: 0.0 };
        let axes = [Travel { metres: 0.0, radians: TURN }, drive];
        let motions = axes.into_iter().flat_map(|out| OUT_AND_BACK.map(|times| out.times(times)));
        let motions = std::iter::once(Travel::default()).chain(motions).collect();
        Self { motions, ..Self::default() }
    }

    /// Call at every tick, with what was `commanded` since the previous tick.
    pub fn observe(&mut self, now: Duration, commanded: Travel, locator: &Locator) {
        let (Some(&motion), Some(start), Some(odometry)) =
            (self.motions.get(self.current), self.rests.last(), locator.odometry())
        else {
            return;
        };
        // A motion is a turn or a drive, so this divides by its angle or by its length.
        let share = |done: Travel| {
            (done.metres * motion.metres + done.radians * motion.radians)
                / (motion.metres.powi(2) + motion.radians.powi(2))
        };
        self.commanded.advance(self.commanded.share + share(commanded), now);
        if odometry.at > self.wheels.at {
            self.wheels.advance(share(locator.odometers(now).wheels - start.wheels), odometry.at);
        }
    }

    /// The velocity to ask for, and the metres still to drive. `None` once the check is complete.
    pub fn step(
        &mut self,
        elapsed: Duration,
        reading: Odometers,
        settings: &Settings,
    ) -> Option<(Velocity, f64)> {
        let motion = *self.motions.get(self.current)?;
        let left = motion.times(1.0 - self.commanded.share);
        if self.current > 0 && self.rested.is_zero() && self.commanded.share < 1.0 - COMPLETE {
            let speed = |left: f64, axis| match left {
                0.0 => 0.0,
                _ => approach_speed(left.abs(), REACTION_TIME, axis).copysign(left),
            };
            let linear = speed(left.metres, settings.linear());
            let velocity = Velocity { linear, angular: speed(left.radians, settings.angular()) };
            return Some((velocity, left.metres));
        }
        self.rested += elapsed;
        let rest = if reading.poses.is_some() { REST_WITH_POSES } else { REST };
        if self.rested + AVERAGING >= rest {
            self.readings.push(reading);
        }
        if self.rested >= rest {
            self.finish_motion();
        }
        Some((Velocity::ZERO, 0.0))
    }

    fn finish_motion(&mut self) {
        self.rests.push(mean(&std::mem::take(&mut self.readings)));
        let halves = self.wheels.half_way.zip(self.commanded.half_way);
        self.latencies.extend(halves.map(|(wheels, commanded)| wheels - commanded));
        self.commanded = Default::default();
        self.wheels = Default::default();
        self.rested = Default::default();
        self.current += 1;
    }

    /// Call once the check is complete.
    pub fn measurements(mut self, Context { locator, settings, .. }: &Context) -> Measurements {
        let mut measured = Measurements::default();
        self.latencies.sort_by(f64::total_cmp);
        if let Some(latency) = self.latencies.get(self.latencies.len() / 2) {
            measured.lines.push(format!("base_latency: {:.2}", latency.clamp(0.0, 0.5)));
        }
        let [_, turn_from, turn_to, _, drive_from, drive_to, _] = self.rests[..] else {
            return measured;
        };
        let scale = |share: f64, given: f64, range: RangeInclusive<f64>| {
            (given * share).clamp(*range.start(), *range.end())
        };
        let by_poses = |from: Odometers, to: Odometers| Some(to.poses? - from.poses?);
        let by_imu = turn_to.imu.zip(turn_from.imu).map(|(to, from)| to - from);
        match by_poses(turn_from, turn_to).map(|travel| travel.radians).or(by_imu) {
            Some(seen) => {
                let wheels = turn_to.wheels.radians - turn_from.wheels.radians;
                let scale = scale(seen / wheels, settings.angular_scale, ANGULAR_SCALES);
                measured.lines.push(format!("angular_scale: {scale:.3}"));
            }
            None => measured.unchecked.push(
                "the turn's direction and `angular_scale`, which need an IMU or a camera: the robot \
                 must have turned left first",
            ),
        }
        match by_poses(drive_from, drive_to) {
            Some(seen) => {
                let wheels = drive_to.wheels.metres - drive_from.wheels.metres;
                let scale = scale(seen.metres / wheels, settings.linear_scale, LINEAR_SCALES);
                let PoseInMetres { x, y, yaw } = locator.tag_pose();
                measured.lines.push(format!("linear_scale: {scale:.3}"));
                measured.lines.push(format!("tag_pose: [{x:.3}, {y:.3}, {yaw:.3}]"));
            }
            None => measured.unchecked.push(
                "the drive's direction, `linear_scale` and the tag, which need a camera: the robot \
                 must have driven forward first",
            ),
        }
        measured
    }
}

/// A source counts only if it is in every reading.
fn mean(readings: &[Odometers]) -> Odometers {
    let weight = 1.0 / readings.len() as f64;
    let mean = |travel: fn(&Odometers) -> Option<Travel>| {
        readings.iter().try_fold(Travel::default(), |sum, it| Some(sum + travel(it)?.times(weight)))
    };
    Odometers {
        wheels: mean(|it| Some(it.wheels)).unwrap_or_default(),
        imu: readings.iter().map(|it| Some(weight * it.imu?)).sum(),
        poses: mean(|it| it.poses),
    }
}
