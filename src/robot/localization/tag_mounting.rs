//! Learns where a robot's tag sits on it, from how the tag moves.
//!
//! Wheels cannot go sideways, so a tag that does so on a straight drive is askew. A tag that swings
//! around in a turn is off centre. With steps written as complex numbers, both are linear:
//! `step = distance · a + chord · b`, where `a` holds the tag's angle and `b` its offset.

use nalgebra::Complex;

use super::track::{PoseStep, Travel};
use crate::geometry::PoseInMetres;

/// The noise of neighbouring steps cancels, so steps are summed up to these metres or radians.
const LONGEST_RUN: Travel = Travel { metres: 0.5, radians: 1.2 };
/// A smaller step is rest, and ends a run.
const REST: Travel = Travel { metres: 0.002, radians: 0.01 };
/// The standard deviation of a run's end, in metres.
const RUN_ERROR: f64 = 0.004;
/// An angle counts once it is this many standard deviations from zero, and this many radians.
const LEAST_DEVIATIONS: f64 = 3.5;
const LEAST_ANGLE: f64 = 0.01;
/// An offset counts after turns of this many radians, if it is this many metres.
const LEAST_TURNING: f64 = 1.1;
const LEAST_OFFSET: f64 = 0.008;
/// Wheels that skid also swing the robot: by up to these metres for each share of a turn lost.
const SWING_BY_SKID: f64 = 0.3;
/// The furthest that a tag is from the robot's centre, in metres.
const LARGEST_OFFSET: f64 = 0.1;
/// Keeps the fit solvable before the robot has both driven and turned.
const RIDGE: f64 = 1e-6;

/// A sum of steps.
#[derive(Clone, Copy, Debug, Default)]
struct Run {
    step: Complex<f64>,
    distance: f64,
    /// The chord of the tag's turn on a unit circle.
    chord: f64,
    turn: f64,
    wheels_turn: f64,
}

/// The sums of the normal equations.
#[derive(Clone, Copy, Debug, Default)]
struct Fit {
    distance_squared: f64,
    distance_by_chord: f64,
    chord_squared: f64,
    distance_by_step: Complex<f64>,
    chord_by_step: Complex<f64>,
    turn_by_wheels_turn: f64,
    wheels_turn_squared: f64,
}

impl Fit {
    fn with(self, run: Run) -> Self {
        Self {
            distance_squared: self.distance_squared + run.distance * run.distance,
            distance_by_chord: self.distance_by_chord + run.distance * run.chord,
            chord_squared: self.chord_squared + run.chord * run.chord,
            distance_by_step: self.distance_by_step + run.step * run.distance,
            chord_by_step: self.chord_by_step + run.step * run.chord,
            turn_by_wheels_turn: self.turn_by_wheels_turn + run.turn * run.wheels_turn,
            wheels_turn_squared: self.wheels_turn_squared + run.wheels_turn * run.wheels_turn,
        }
    }

    /// `a`, its standard deviation, and `b`.
    fn solve(self) -> (Complex<f64>, f64, Complex<f64>) {
        let dd = self.distance_squared + RIDGE;
        let dc = self.distance_by_chord;
        let cc = self.chord_squared + 1e4 * RIDGE;
        let determinant = dd * cc - dc * dc;
        let a = (self.distance_by_step * cc - self.chord_by_step * dc) / determinant;
        let b = (self.chord_by_step * dd - self.distance_by_step * dc) / determinant;
        (a, RUN_ERROR * (cc / determinant).sqrt(), b)
    }
}

#[derive(Debug, Default)]
pub(super) struct TagMounting {
    fit: Fit,
    run: Run,
    /// The tag's pose on the robot.
    pub pose: PoseInMetres,
}

impl TagMounting {
    /// Takes a step of the tag, and what the wheels made of the same time.
    pub(super) fn learn(&mut self, step: PoseStep, wheels: Travel) {
        let seen = Complex::new(step.forward, step.sideways);
        let chord = 2.0 * (step.turn / 2.0).sin();
        let room = 0.02 + 0.6 * wheels.metres.abs() + LARGEST_OFFSET * chord.abs();
        let is_outlier = (seen - wheels.metres).norm_sqr() > room * room
            || (step.turn - wheels.radians).abs() > 0.1 + wheels.radians.abs();
        let is_resting = wheels.metres.abs() < REST.metres && wheels.radians.abs() < REST.radians;
        if is_outlier {
            self.run = Run::default();
            return;
        }
        let run = &mut self.run;
        run.step += seen;
        run.distance += wheels.metres;
        run.chord += chord;
        run.turn += step.turn;
        run.wheels_turn += wheels.radians;
        if is_resting
            || run.distance.abs() >= LONGEST_RUN.metres
            || run.chord.abs() >= LONGEST_RUN.radians
        {
            self.fit = self.fit.with(std::mem::take(run));
            let offset = self.offset().unwrap_or_default();
            self.pose = PoseInMetres::new(offset.re, offset.im, self.pose.yaw);
        }
        let (a, deviation, _) = self.fit.with(self.run).solve();
        let yaw = -a.im.atan2(a.re);
        let least = (LEAST_DEVIATIONS * deviation).max(LEAST_ANGLE);
        if yaw.abs() > least && deviation < 0.05 || self.pose.yaw != 0.0 {
            self.pose.yaw = yaw;
        }
    }

    /// The tag's swing, less what a skid may explain. `None` if it is too small to tell.
    fn offset(&self) -> Option<Complex<f64>> {
        if self.fit.chord_squared.sqrt() < LEAST_TURNING {
            return None;
        }
        let (_, _, b) = self.fit.solve();
        let (sin, cos) = self.pose.yaw.sin_cos();
        let swing = b * Complex::new(sin, -cos);
        let turn_scale = self.fit.turn_by_wheels_turn / self.fit.wheels_turn_squared;
        let skid = SWING_BY_SKID * (1.0 - turn_scale).abs();
        let length = swing.norm_sqr().sqrt();
        let kept = (length - skid).min(LARGEST_OFFSET);
        (kept > LEAST_OFFSET).then(|| swing * kept / length)
    }
}
