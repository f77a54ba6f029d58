//! The segments that carry out one order: face its way, do it, then mend what is still off.

use std::f64::consts::{FRAC_PI_2, PI};
use std::time::Duration;

use super::failure::Failure;
use super::order::Order;
use super::segment::{Corridor, Progress, REST, Segment, Situation};
use super::{PoseInMetres, Settings};
use crate::games::grid::wrap_angle;
use crate::protocol::Action;

/// A robot that needs more segments than this to reach one pose is hunting.
const MOST_SEGMENTS: u32 = 10;
/// After this many, a measured pose may be half as far off again: its noise is being chased.
const STRICT_SEGMENTS: u32 = 4;
/// The reaction time of a first attempt and of the most careful one, in seconds.
const FIRST_REACTION: f64 = 0.05;
const LONGEST_REACTION: f64 = 0.5;
/// How long a pose is waited for, from a source that may not speak at rest.
const WAIT_FOR_POSE: Duration = Duration::from_millis(500);
/// How far a robot backs up to come at its target again, in tiles.
const RUN_UP: f64 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Goal {
    /// Driving from where the robot was put down to where the order starts.
    Starting,
    /// Turning to the heading that the order starts from.
    Facing,
    /// The order's own segment comes next.
    Leaving,
    /// That segment has been made, and the robot should be on its target.
    Arriving,
}

#[derive(Debug)]
pub(super) struct Manoeuvre {
    goal: Goal,
    segment: Option<Segment>,
    /// Those made in this goal.
    segments: u32,
    /// When the latest one came to rest.
    stopped_at: Option<Duration>,
}

impl Manoeuvre {
    /// Fails, before any motion, if the robot is not where the order starts. A robot whose pose is
    /// measured drives to its first order's start, and takes up an order that was begun.
    pub(super) fn new(
        order: &Order,
        pose: PoseInMetres,
        settings: &Settings,
    ) -> Result<Self, Failure> {
        let is_measured = settings.localization.uses_board_poses();
        if is_measured && order.command.started {
            return Self::resume(order, pose, settings);
        }
        let finds_start = is_measured && order.command.leg <= 1;
        let reach = match (finds_start, order.has_neighbours()) {
            (true, true) => settings.tile_size / 2.0,
            (true, false) => settings.tile_size,
            (false, _) => settings.pose_tolerance(),
        };
        if pose.distance_to(order.from) > reach {
            let [expected, found] = [order.from, pose].map(|p| p.in_tiles(settings.tile_size));
            return Err(match is_measured {
                true => Failure::SeenElsewhere { expected, found },
                false => Failure::Elsewhere { expected, found },
            });
        }
        Ok(Self::toward(if finds_start { Goal::Starting } else { Goal::Facing }))
    }

    /// Takes up an order that was begun, from wherever along its way the robot now stands.
    pub(super) fn resume(
        order: &Order,
        pose: PoseInMetres,
        settings: &Settings,
    ) -> Result<Self, Failure> {
        let astray = order.distance_from_way(pose);
        let may_be_starting = settings.localization.uses_board_poses()
            && order.command.leg <= 1
            && pose.distance_to(order.from) < 1.5 * settings.pose_tolerance();
        let limit = match order.command.action {
            Action::Move => order.corridor(settings).aside,
            _ => settings.pose_tolerance(),
        };
        match order.command.action {
            _ if may_be_starting && astray > limit / 2.0 => Ok(Self::toward(Goal::Starting)),
            _ if astray > limit => Err(Failure::Moved(astray)),
            Action::Turn => Ok(Self::toward(Goal::Arriving)),
            _ => Ok(Self::toward(Goal::Facing)),
        }
    }

    fn toward(goal: Goal) -> Self {
        Self { goal, segment: None, segments: 0, stopped_at: None }
    }

    /// Done means measured at rest on the target.
    pub(super) fn step(
        &mut self,
        order: &Order,
        at: &Situation,
        settings: &Settings,
    ) -> Result<Progress, Failure> {
        loop {
            if let Some(segment) = &mut self.segment {
                if let going @ Progress::Going(_) = segment.step(at, settings)? {
                    return Ok(going);
                }
                (self.segment, self.stopped_at) = (None, Some(at.measured.at));
            }
            if self.awaits_pose(at, settings) {
                return Ok(Progress::Going(Default::default()));
            }
            let goal = self.goal;
            self.segment = self.next_segment(order, at, settings)?;
            if self.segment.is_none() && self.goal == goal {
                return Ok(Progress::Done);
            }
        }
    }

    /// A stop counts only once a pose that was taken after it has confirmed it.
    fn awaits_pose(&self, at: &Situation, settings: &Settings) -> bool {
        let Some(board) = at.board else { return false };
        let judges_stop = matches!(self.goal, Goal::Starting | Goal::Arriving);
        let stopped_at = self.stopped_at.filter(|_| judges_stop).unwrap_or_default();
        let is_confirmed = board.seen_at.is_some_and(|seen| seen + REST >= stopped_at);
        let may_come =
            settings.expects_steady_poses() || at.measured.at < stopped_at + WAIT_FOR_POSE;
        !is_confirmed && may_come
    }

    /// `None` means that the goal is reached. It is then the next one, if there is one.
    fn next_segment(
        &mut self,
        order: &Order,
        at: &Situation,
        settings: &Settings,
    ) -> Result<Option<Segment>, Failure> {
        let (pose, action) = (at.measured.pose, order.command.action);
        let is_motion = matches!(action, Action::Move | Action::Turn);
        let reaction = self.reaction(settings);
        let (segment, next) = match self.goal {
            Goal::Starting => {
                let tolerance = 2.0 * settings.position_tolerance;
                (self.approach(order.from, tolerance, at, settings), Goal::Facing)
            }
            Goal::Facing => {
                // A move or a turn absorbs a small error on its way.
                let slack = if is_motion { 3.0 } else { 1.0 };
                let turn = self.face(order.from, slack * settings.heading_tolerance, at, settings);
                if turn.is_none() && action == Action::Turn {
                    self.enter(Goal::Leaving);
                    return Ok(lead_in(order, at, self.reaction(settings), settings));
                }
                (turn, if is_motion { Goal::Leaving } else { Goal::Facing })
            }
            Goal::Leaving => {
                self.enter(Goal::Arriving);
                self.segments = 1;
                return Ok(Some(match action {
                    Action::Move => {
                        Segment::drive(pose, order.to, order.corridor(settings), reaction)
                    }
                    _ => Segment::turn(
                        pose,
                        pose.turn_to(order.from) + order.command.angle,
                        reaction,
                    ),
                }));
            }
            Goal::Arriving => (self.mend(order, at, settings)?, Goal::Arriving),
        };
        if segment.is_none() {
            self.enter(next);
        } else if self.segments >= MOST_SEGMENTS {
            let (metres, radians) = (pose.distance_to(order.to), pose.turn_to(order.to).abs());
            return Err(Failure::Unsettled { metres, radians });
        } else {
            self.segments += 1;
        }
        Ok(segment)
    }

    fn enter(&mut self, goal: Goal) {
        (self.goal, self.segments) = (goal, 0);
    }

    /// A miss is most often an overshoot, so each further attempt allows for more delay.
    fn reaction(&self, settings: &Settings) -> f64 {
        let first = FIRST_REACTION.max(1.5 / settings.control_rate);
        (first * f64::from(1 << self.segments)).min(LONGEST_REACTION)
    }

    /// The segment that takes a robot near its target onto it, or `None` if it has arrived.
    fn mend(
        &self,
        order: &Order,
        at: &Situation,
        settings: &Settings,
    ) -> Result<Option<Segment>, Failure> {
        let (pose, is_move) = (at.measured.pose, order.command.action == Action::Move);
        let astray = pose.distance_to(order.to);
        let limit = match is_move || at.board.is_some() {
            true => settings.tile_size / 2.0,
            false => settings.pose_tolerance(),
        };
        if astray > limit {
            return Err(Failure::OffCourse { astray, limit });
        }
        let ease = if at.board.is_some() && self.segments > STRICT_SEGMENTS { 1.5 } else { 1.0 };
        let tolerance = ease * settings.position_tolerance;
        let segment = match (is_move, at.board) {
            (true, Some(_)) => self
                .come_again(order, tolerance, at, settings)
                .or_else(|| self.approach(order.to, tolerance, at, settings)),
            (true, None) => self.approach(order.to, tolerance, at, settings),
            // What is left of a turn's shift falls to the next move, which aims at an absolute place.
            (false, Some(_)) if self.segments <= MOST_SEGMENTS / 2 => {
                self.approach(order.to, 1.5 * settings.position_tolerance, at, settings)
            }
            (false, _) => None,
        };
        Ok(segment.or_else(|| self.face(order.to, ease * settings.heading_tolerance, at, settings)))
    }

    /// Mends a small sideways miss as a car would, by backing up the way that it came and driving
    /// in again. Turns on the spot would shift a skidding robot by more than they mend.
    fn come_again(
        &self,
        order: &Order,
        tolerance: f64,
        at: &Situation,
        settings: &Settings,
    ) -> Option<Segment> {
        let pose = at.measured.pose;
        let (offset, run_up) = (pose.seen_from(order.to), RUN_UP * settings.tile_size);
        let fits = order.from.distance_to(order.to) >= run_up
            && offset.yaw.abs() < 0.3
            && offset.y.abs() < run_up / 3.0;
        let end = if offset.x.abs() > run_up / 2.0 {
            order.to
        } else if offset.y.abs() > 0.7 * tolerance && pose.distance_to(order.to) > tolerance {
            order.to.ahead(-run_up * order.command.distance.signum())
        } else {
            return None;
        };
        fits.then(|| Segment::drive(pose, end, order.corridor(settings), self.reaction(settings)))
    }

    /// The next segment toward `target`, or `None` once only a turn on the spot is needed.
    fn approach(
        &self,
        target: PoseInMetres,
        tolerance: f64,
        at: &Situation,
        settings: &Settings,
    ) -> Option<Segment> {
        let (pose, reaction) = (at.measured.pose, self.reaction(settings));
        // Turns leave the pivot where it is, so that is the point to bring to its place.
        let way = target.ahead(-at.pivot()).seen_from(pose.ahead(-at.pivot()));
        if way.x.hypot(way.y) <= tolerance {
            return None;
        }
        if way.y.abs() < tolerance * 0.7 {
            return Some(Segment::drive(
                pose,
                pose.ahead(way.x),
                Corridor::open(settings),
                reaction,
            ));
        }
        // Wheels cannot go sideways: point the nose at the target, or the tail if that is nearer.
        let bearing = way.y.atan2(way.x);
        let angle = if bearing.abs() > FRAC_PI_2 { wrap_angle(bearing + PI) } else { bearing };
        Some(Segment::turn(pose, angle, reaction))
    }

    fn face(
        &self,
        target: PoseInMetres,
        tolerance: f64,
        at: &Situation,
        settings: &Settings,
    ) -> Option<Segment> {
        let error = at.measured.pose.turn_to(target);
        (error.abs() > tolerance)
            .then(|| Segment::turn(at.measured.pose, error, self.reaction(settings)))
    }
}

/// A short drive before a turn, which puts the robot's pivot on the line that the turn ends on.
/// The shift that the turn causes is then along that line, where one short drive mends it.
fn lead_in(order: &Order, at: &Situation, reaction: f64, settings: &Settings) -> Option<Segment> {
    let pose = at.measured.pose;
    let pivot = pose.ahead(-at.board?.pivot).seen_from(order.to);
    let distance = -pivot.y / pivot.yaw.sin();
    let room = if order.ends_in_lane() {
        settings.lane_tolerance() / 2.0
    } else {
        settings.pose_tolerance()
    };
    (pivot.y.abs() > settings.position_tolerance && distance.abs() < room)
        .then(|| Segment::drive(pose, pose.ahead(distance), Corridor::open(settings), reaction))
}
