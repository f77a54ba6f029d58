//! One motion from rest to rest: a turn on the spot, or a drive along a line or a curve.

use std::time::Duration;

use super::Settings;
use super::curve::Curve;
use super::failure::Failure;
use super::safety_gate::{DEAD_BAND_MARGIN, obstacle_lookahead};
use super::settings::Axis;
use crate::games::grid::wrap_angle;
use crate::robot::geometry::{PoseInMetres, Velocity};
use crate::robot::localization::{BoardEstimate, Pivot, TimedPose};

/// The share of the acceleration limit that braking plans with. The rest makes up for surprises.
const BRAKING: f64 = 0.8;
/// Added to every time allowance, for a base to wake and to settle, in seconds.
const ALLOWANCE_SLACK: f64 = 2.0;
/// The robot is at rest once it has all but stood still for this long.
pub(super) const REST: Duration = Duration::from_millis(55);
/// The distance over which a robot rejoins its line, at least and at most, in tiles.
const SHORTEST_LOOKAHEAD: f64 = 0.24;
const LONGEST_LOOKAHEAD: f64 = 0.5;
/// A turn that has gone this far backwards is not noise, in radians.
const WRONG_WAY: f64 = 0.8;
/// The places that are checked for obstacles are this many robot radii apart.
const PLACE_SPACING: f64 = 0.5;

/// What the robot is doing at one tick of the control loop.
#[derive(Clone, Copy, Debug)]
pub(super) struct Situation {
    /// The time since the previous tick, which counts against the time allowance.
    pub elapsed: Duration,
    pub measured: TimedPose,
    /// `measured`, moved on by the velocities that it does not show yet.
    pub predicted: PoseInMetres,
    /// The velocity last sent.
    pub velocity: Velocity,
    /// The highest speeds that are known not to move the robot.
    pub dead_band: Velocity,
    /// `None` unless poses on the board measure where the robot is.
    pub board: Option<BoardEstimate>,
}

impl Situation {
    /// As far as is known.
    pub(super) fn pivot(&self) -> Pivot {
        self.board.map_or_else(Pivot::default, |board| board.pivot)
    }
}

/// How far a drive may stray, in metres.
#[derive(Clone, Copy, Debug)]
pub(super) struct Corridor {
    pub aside: f64,
    pub past_end: f64,
}

impl Corridor {
    /// With no other robot near.
    pub(super) fn open(settings: &Settings) -> Self {
        Self { aside: settings.pose_tolerance(), past_end: settings.tile_size / 2.0 }
    }
}

/// How a piece of work stands after a tick.
#[derive(Debug, PartialEq)]
pub(super) enum Progress {
    Going(Velocity),
    Done,
}

#[derive(Debug)]
enum Path {
    /// `left` is what remained at the heading `yaw`. Counting it down, rather than comparing
    /// headings, keeps the direction of a half turn and knows no seam at ±π.
    Turn {
        left: f64,
        yaw: f64,
    },
    /// Along the line that runs through `end` in the direction of its yaw.
    Drive {
        end: PoseInMetres,
        corridor: Corridor,
    },
    Curve(Curve),
}

#[derive(Debug)]
enum Phase {
    Moving,
    Braking,
    /// Zero is being sent, and this is the reading that later ones are compared with.
    Settling(TimedPose),
}

#[derive(Debug)]
pub(super) struct Segment {
    path: Path,
    /// Signed: negative is to the right, or backwards.
    span: f64,
    /// The delay, in seconds, that the approach leaves room for.
    reaction: f64,
    phase: Phase,
    spent: Duration,
}

impl Segment {
    pub(super) fn turn(from: PoseInMetres, angle: f64, reaction: f64) -> Self {
        Self::new(Path::Turn { left: angle, yaw: from.yaw }, angle, reaction)
    }

    pub(super) fn drive(
        from: PoseInMetres,
        end: PoseInMetres,
        corridor: Corridor,
        reaction: f64,
    ) -> Self {
        Self::new(Path::Drive { end, corridor }, -from.seen_from(end).x, reaction)
    }

    /// Along `curve` to its end, from wherever on it the robot is.
    pub(super) fn curve(from: PoseInMetres, curve: Curve, reaction: f64) -> Self {
        Self::new(Path::Curve(curve), (curve.length() - curve.way_to(from)).max(0.0), reaction)
    }

    fn new(path: Path, span: f64, reaction: f64) -> Self {
        Self { path, span, reaction, phase: Phase::Moving, spent: Duration::ZERO }
    }

    /// Done means at rest, which may be off the target.
    pub(super) fn step(
        &mut self,
        at: &Situation,
        settings: &Settings,
    ) -> Result<Progress, Failure> {
        let left = self.track(at, settings)?;
        let (mut axis, unit, speed, dead_band) = match self.path {
            Path::Turn { .. } => {
                (settings.angular(), "rad", at.velocity.angular, at.dead_band.angular)
            }
            Path::Drive { .. } => (settings.linear(), "m", at.velocity.linear, at.dead_band.linear),
            Path::Curve(curve) => {
                (curve.limits(settings), "m", at.velocity.linear, at.dead_band.linear)
            }
        };
        axis.crawl = axis.crawl.max(DEAD_BAND_MARGIN * dead_band);
        // A robot that cannot creep has to stop while it still has some way to go.
        let crawl = speed.abs().min(axis.crawl);
        let run_out = (crawl * crawl - dead_band * dead_band) / (2.0 * axis.acceleration);
        self.spent += at.elapsed;
        let least = axis.least_seconds(self.span);
        let allowance = settings.time_allowance_factor * least + ALLOWANCE_SLACK;
        if self.spent.as_secs_f64() > allowance {
            return Err(Failure::Stalled { left: left.abs(), unit, allowance });
        }
        match self.phase {
            Phase::Moving if left > run_out.max(axis.tolerance / 5.0) => {
                let speed = self.span.signum() * approach_speed(left, self.reaction, axis);
                return Ok(Progress::Going(self.steer(speed, left, at, settings)));
            }
            Phase::Moving | Phase::Braking if at.velocity != Velocity::ZERO => {
                self.phase = Phase::Braking;
            }
            Phase::Moving | Phase::Braking => self.phase = Phase::Settling(at.measured),
            Phase::Settling(earlier) if at.measured.at >= earlier.at + REST => {
                if is_still(earlier.pose, at.measured.pose, settings) {
                    return Ok(Progress::Done);
                }
                self.phase = Phase::Settling(at.measured);
            }
            Phase::Settling(_) => {}
        }
        Ok(Progress::Going(Velocity::ZERO))
    }

    /// The places that a robot at `pose` is about to pass. A turn sweeps the place where it is.
    pub(super) fn path_ahead(&self, pose: PoseInMetres, settings: &Settings) -> Vec<PoseInMetres> {
        let direction = self.span.signum();
        let (left, before_end): (_, &dyn Fn(f64) -> PoseInMetres) = match &self.path {
            _ if !matches!(self.phase, Phase::Moving) => return Vec::new(),
            Path::Turn { .. } => return vec![pose],
            Path::Drive { end, .. } => {
                (-direction * pose.seen_from(*end).x, &|way| end.ahead(-direction * way))
            }
            Path::Curve(curve) => {
                (curve.length() - curve.way_to(pose), &|way| curve.pose_at(curve.length() - way))
            }
        };
        let reach = left.min(obstacle_lookahead(settings));
        let places = (reach / (PLACE_SPACING * settings.robot_radius)).ceil().max(1.0);
        (1..=places as u32)
            .map(|place| before_end(left - reach * f64::from(place) / places))
            .collect()
    }

    /// What is left to cover, which is negative past the end.
    fn track(&mut self, at: &Situation, settings: &Settings) -> Result<f64, Failure> {
        let direction = self.span.signum();
        match &mut self.path {
            Path::Turn { left, yaw } => {
                *left -= wrap_angle(at.measured.pose.yaw - *yaw);
                *yaw = at.measured.pose.yaw;
                if direction * *left > self.span.abs() + WRONG_WAY {
                    return Err(Failure::WrongWay);
                }
                Ok(direction * (*left - at.measured.pose.turn_to(at.predicted)))
            }
            Path::Drive { end, corridor } => {
                let offset = at.measured.pose.seen_from(*end);
                let behind_start = -direction * offset.x - self.span.abs();
                for (astray, limit) in [
                    (offset.y.abs(), corridor.aside),
                    (direction * offset.x, corridor.past_end),
                    (behind_start, settings.pose_tolerance()),
                ] {
                    if astray > limit {
                        return Err(Failure::OffCourse { astray, limit });
                    }
                }
                Ok(-direction * at.predicted.seen_from(*end).x)
            }
            Path::Curve(curve) => {
                let way = curve.way_to(at.measured.pose);
                let astray = at.measured.pose.distance_to(curve.pose_at(way.max(0.0)));
                let limit = curve.tolerance_at(way, settings);
                if astray > limit {
                    return Err(Failure::OffCourse { astray, limit });
                }
                Ok(curve.length() - way - at.predicted.seen_from(at.measured.pose).x)
            }
        }
    }

    fn steer(&self, speed: f64, left: f64, at: &Situation, settings: &Settings) -> Velocity {
        // It is the point that the robot turns about which rolls without swinging sideways.
        let (pivot, pace) = (at.predicted.ahead(-at.pivot().behind), at.velocity.linear);
        let (line, curvature) = match self.path {
            Path::Turn { .. } => return Velocity { linear: 0.0, angular: speed },
            Path::Drive { end, .. } => (end, 0.0),
            Path::Curve(curve) => curve.eased_at(curve.way_to(pivot), pace, settings),
        };
        // Follow the cubic that meets the line, level with it, a short way ahead.
        let offset = pivot.seen_from(line);
        let ahead = (left / settings.tile_size).clamp(SHORTEST_LOOKAHEAD, LONGEST_LOOKAHEAD)
            * settings.tile_size;
        let ahead = ahead.max(8.0 * pace.abs() * self.reaction);
        let to_line = 6.0 * offset.y / (ahead * ahead) * pace;
        let to_heading = 4.0 * offset.yaw / ahead * pace.abs();
        Velocity { linear: speed, angular: curvature * pace - to_line - to_heading }
    }
}

/// The speed from which the robot can go on for `reaction` seconds, brake, and stop after `left`.
/// With no reaction time it is √(2·a·left).
fn approach_speed(left: f64, reaction: f64, axis: Axis) -> f64 {
    let braking = BRAKING * axis.acceleration;
    let lead = braking * reaction;
    ((2.0 * braking * left + lead * lead).sqrt() - lead).max(axis.crawl).min(axis.speed)
}

fn is_still(earlier: PoseInMetres, later: PoseInMetres, settings: &Settings) -> bool {
    earlier.distance_to(later) < settings.position_tolerance / 3.0
        && earlier.turn_to(later).abs() < settings.heading_tolerance / 3.0
}
