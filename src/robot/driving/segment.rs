//! One motion that ends at rest: a turn, or a drive along a line or a curve.

use std::time::Duration;

use womper_core::games::grid::wrap_angle;

use super::Settings;
use super::curve::Curve;
use super::failure::Failure;
use crate::geometry::{PoseInMetres, Velocity};
use crate::localization::{BoardEstimate, Pivot, TimedPose};
use crate::settings::AxisLimits;

/// The share of the acceleration limit that braking plans with. The rest absorbs disturbances.
const BRAKING_SHARE: f64 = 0.8;
/// A crawl is this many times as fast as the highest speed that does not move the robot.
pub(super) const DEAD_BAND_MARGIN: f64 = 1.4;
/// Added to every time allowance, for a base to wake and to settle, in seconds.
const ALLOWANCE_SLACK: f64 = 2.0;
/// The robot is at rest once it has all but stood still for this long.
pub(super) const REST: Duration = Duration::from_millis(55);
/// The distance over which a robot rejoins its line, at least and at most, in tiles.
const SHORTEST_LOOKAHEAD: f64 = 0.24;
const LONGEST_LOOKAHEAD: f64 = 0.5;
/// A turn that has gone this far backwards is not noise, in radians.
const WRONG_WAY: f64 = 0.8;
/// A heading error above this, in radians, is the rest of a turn.
const MID_TURN: f64 = 0.35;
/// The poses that are checked for obstacles are this many robot radii apart.
const SAMPLE_SPACING: f64 = 0.5;

/// What the controller knows at one tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct ControlState<'a> {
    pub settings: &'a Settings,
    /// The time since the previous tick, which counts against the time allowance.
    pub elapsed: Duration,
    pub measured: TimedPose,
    /// `measured`, advanced by the velocities sent that the odometry does not show yet.
    pub predicted: PoseInMetres,
    /// The velocity last sent.
    pub velocity: Velocity,
    /// The highest speeds that are known not to move the robot.
    pub dead_band: Velocity,
    /// `None` unless poses on the board measure where the robot is.
    pub board: Option<BoardEstimate>,
    /// How many metres of the path the safety gate must be told of.
    pub obstacle_lookahead: f64,
}

impl ControlState<'_> {
    /// The estimated pivot, or the middle of the axle if there is no estimate.
    pub fn pivot(&self) -> Pivot {
        self.board.map_or_else(Pivot::default, |board| board.pivot)
    }
}

/// How far a drive may be off its line, in metres.
#[derive(Clone, Copy, Debug)]
pub(super) struct Corridor {
    pub lateral: f64,
    pub overshoot: f64,
}

impl Corridor {
    /// With no other robot near.
    pub fn open(settings: &Settings) -> Self {
        Self { lateral: settings.pose_tolerance(), overshoot: settings.tile_size / 2.0 }
    }
}

/// A velocity that the controller asks for, and where that velocity leads.
#[derive(Debug)]
pub(super) struct MotionRequest {
    pub velocity: Velocity,
    /// The robot's pose on the board.
    pub pose: PoseInMetres,
    /// The poses on the board that the robot is about to pass.
    pub path: Vec<PoseInMetres>,
    /// Whether other robots share the board.
    pub has_neighbours: bool,
}

#[derive(Debug)]
pub(super) enum Path {
    Turn {
        /// What is still to be turned. Counting it down, rather than comparing headings, keeps the
        /// direction of a half turn and avoids the wrap at ±π.
        angle: f64,
        /// For a corner, the line that the robot rolls onto. `None` for a turn on the spot.
        exit: Option<PoseInMetres>,
    },
    /// Along the line that runs through `end` in the direction of its yaw.
    Drive { end: PoseInMetres, corridor: Corridor },
    /// To the curve's end, from its point nearest to the robot.
    Curve(Curve),
}

#[derive(Debug)]
enum Phase {
    Moving,
    Braking,
    /// Zero is being sent. Later poses are compared with this pose to detect rest.
    Settling(TimedPose),
}

#[derive(Debug)]
pub(super) struct Segment {
    path: Path,
    /// Signed: negative is to the right, or backwards.
    span: f64,
    /// The heading that a turn has been counted down to.
    yaw: f64,
    /// The delay, in seconds, that the approach leaves room for.
    reaction_time: f64,
    phase: Phase,
    spent: Duration,
}

impl Segment {
    pub fn new(path: Path, from: PoseInMetres, reaction_time: f64) -> Self {
        let span = match path {
            Path::Turn { angle, .. } => angle,
            Path::Drive { end, .. } => -from.seen_from(end).x,
            Path::Curve(curve) => (curve.length() - curve.arc_length_at(from)).max(0.0),
        };
        let yaw = from.yaw;
        Self { path, span, yaw, reaction_time, phase: Phase::Moving, spent: Duration::ZERO }
    }

    /// The velocity to ask for. `None` once the robot is at rest, which may be off the target.
    pub fn step(&mut self, state: &ControlState) -> Result<Option<Velocity>, Failure> {
        let ControlState { settings, velocity, dead_band, .. } = *state;
        let remaining = self.track_progress(state)?;
        let (mut axis, unit, speed, dead_band) = match self.path {
            Path::Turn { .. } => (settings.angular(), "rad", velocity.angular, dead_band.angular),
            Path::Drive { .. } => (settings.linear(), "m", velocity.linear, dead_band.linear),
            Path::Curve(curve) => (curve.limits(settings), "m", velocity.linear, dead_band.linear),
        };
        axis.crawl_speed = axis.crawl_speed.max(DEAD_BAND_MARGIN * dead_band);
        // A robot that cannot creep has to stop while it still has some way to go.
        let crawl_speed = speed.abs().min(axis.crawl_speed);
        let stopping_distance =
            (crawl_speed * crawl_speed - dead_band * dead_band) / (2.0 * axis.acceleration);
        self.spent += state.elapsed;
        let share = if let Path::Turn { .. } = self.path { settings.turn_share() } else { 1.0 };
        let least = axis.min_seconds(self.span / share);
        let allowance = settings.time_allowance_factor * least + ALLOWANCE_SLACK;
        if self.spent.as_secs_f64() > allowance {
            return Err(Failure::Stalled { remaining: remaining.abs(), unit, allowance });
        }
        match self.phase {
            Phase::Moving if remaining > stopping_distance.max(axis.tolerance / 5.0) => {
                let speed =
                    self.span.signum() * approach_speed(remaining, self.reaction_time, axis);
                return Ok(Some(self.steer(speed, remaining, state)));
            }
            Phase::Moving | Phase::Braking if velocity != Velocity::ZERO => {
                self.phase = Phase::Braking;
            }
            Phase::Moving | Phase::Braking => self.phase = Phase::Settling(state.measured),
            Phase::Settling(earlier) if state.measured.at >= earlier.at + REST => {
                if is_still(earlier.pose, state.measured.pose, settings) {
                    return Ok(None);
                }
                self.phase = Phase::Settling(state.measured);
            }
            Phase::Settling(_) => {}
        }
        Ok(Some(Velocity::ZERO))
    }

    /// The poses that the robot is about to pass. A turn on the spot sweeps only its own.
    pub fn path_ahead(&self, state: &ControlState) -> Vec<PoseInMetres> {
        let (settings, pose) = (state.settings, state.measured.pose);
        let direction = self.span.signum();
        let (remaining, before_end): (_, &dyn Fn(f64) -> PoseInMetres) = match &self.path {
            _ if !matches!(self.phase, Phase::Moving) => return Vec::new(),
            Path::Turn { exit: None, .. } => return vec![pose],
            Path::Turn { exit: Some(exit), .. } => {
                return vec![pose, *exit, exit.ahead(settings.room_on_tile())];
            }
            Path::Drive { end, .. } => {
                (-direction * pose.seen_from(*end).x, &|gap| end.ahead(-direction * gap))
            }
            Path::Curve(curve) => (curve.length() - curve.arc_length_at(pose), &|gap| {
                curve.pose_at(curve.length() - gap)
            }),
        };
        let reach = remaining.min(state.obstacle_lookahead);
        let samples = (reach / (SAMPLE_SPACING * settings.robot_radius)).ceil().max(1.0);
        (1..=samples as u32)
            .map(|sample| before_end(remaining - reach * f64::from(sample) / samples))
            .collect()
    }

    /// The distance or angle still to cover, negative past the end. Fails if off course.
    fn track_progress(&mut self, state: &ControlState) -> Result<f64, Failure> {
        let (settings, pose) = (state.settings, state.measured.pose);
        let direction = self.span.signum();
        match &mut self.path {
            Path::Turn { angle, .. } => {
                *angle -= wrap_angle(pose.yaw - self.yaw);
                self.yaw = pose.yaw;
                if direction * *angle > self.span.abs() + WRONG_WAY {
                    return Err(Failure::WrongWay("turns"));
                }
                Ok(direction * (*angle - pose.turn_to(state.predicted)))
            }
            Path::Drive { end, corridor } => {
                let offset = pose.seen_from(*end);
                let behind_start = -direction * offset.x - self.span.abs();
                for (deviation, limit) in [
                    (offset.y.abs(), corridor.lateral),
                    (direction * offset.x, corridor.overshoot),
                    (behind_start, settings.pose_tolerance()),
                ] {
                    if deviation > limit {
                        return Err(Failure::OffCourse { deviation, limit });
                    }
                }
                Ok(-direction * state.predicted.seen_from(*end).x)
            }
            Path::Curve(curve) => {
                let arc_length = curve.arc_length_at(pose);
                let deviation = pose.distance_to(curve.pose_at(arc_length.max(0.0)));
                let limit = curve.tolerance_at(arc_length, settings);
                if deviation > limit {
                    return Err(Failure::OffCourse { deviation, limit });
                }
                Ok(curve.length() - arc_length - state.predicted.seen_from(pose).x)
            }
        }
    }

    fn steer(&self, speed: f64, remaining: f64, state: &ControlState) -> Velocity {
        let (settings, current_speed) = (state.settings, state.velocity.linear);
        // Steer the pivot, since only that point rolls without swinging sideways.
        let pivot = state.predicted.ahead(-state.pivot().behind);
        let (line, curvature) = match self.path {
            Path::Turn { exit: None, .. } => return Velocity { linear: 0.0, angular: speed },
            Path::Turn { exit: Some(exit), .. } => {
                // The arc that meets the line at a tangent, as far as it fits on the tile.
                let gap = self.span.signum() * pivot.seen_from(exit).y;
                let radius = (gap / (1.0 - remaining.cos())).clamp(0.0, settings.room_on_tile());
                let speed = speed.abs().min(settings.max_linear_speed / radius).copysign(speed);
                return Velocity { linear: radius * state.velocity.angular.abs(), angular: speed };
            }
            Path::Drive { end, .. } => (end, 0.0),
            Path::Curve(curve) => {
                curve.eased_at(curve.arc_length_at(pivot), current_speed, settings)
            }
        };
        // Follow the cubic that meets the line at a tangent, one lookahead distance away.
        let offset = pivot.seen_from(line);
        let ahead = (remaining / settings.tile_size).clamp(SHORTEST_LOOKAHEAD, LONGEST_LOOKAHEAD)
            * settings.tile_size;
        let ahead = ahead.max(8.0 * current_speed.abs() * self.reaction_time);
        let cross_track_term = 6.0 * offset.y / (ahead * ahead) * current_speed;
        // A robot that sets off in mid-turn must keep turning while it gathers speed.
        let steering_speed = if offset.yaw.abs() > MID_TURN { speed } else { current_speed };
        let heading_term = 4.0 * offset.yaw / ahead * steering_speed.abs();
        let angular = curvature * current_speed - cross_track_term - heading_term;
        Velocity { linear: speed, angular: angular / settings.turn_share() }
    }
}

/// The speed from which the robot can go on for `reaction_time` seconds, brake, and stop after
/// `remaining`. With no reaction time the speed is √(2·a·remaining).
pub(super) fn approach_speed(remaining: f64, reaction_time: f64, axis: AxisLimits) -> f64 {
    let braking = BRAKING_SHARE * axis.acceleration;
    let lead = braking * reaction_time;
    ((2.0 * braking * remaining + lead * lead).sqrt() - lead).max(axis.crawl_speed).min(axis.speed)
}

fn is_still(earlier: PoseInMetres, later: PoseInMetres, settings: &Settings) -> bool {
    earlier.distance_to(later) < settings.position_tolerance / 3.0
        && earlier.turn_to(later).abs() < settings.heading_tolerance / 3.0
}
