//! The segments that carry out one order: face its way, do it, then mend what is still off.

use std::time::Duration;

use super::Settings;
use super::failure::Failure;
use super::mender::Mender;
use super::order::{Motion, Order};
use super::segment::{Progress, REST, Segment, Situation};
use crate::robot::geometry::PoseInMetres;

/// A robot that needs more segments than this to reach one pose is hunting.
const MOST_SEGMENTS: u32 = 10;
/// After this many, a measured pose may be half as far off again: its noise is being chased.
const STRICT_SEGMENTS: u32 = 4;
/// The order's own segment, and one to back up. The drive back in is the last of a run-up.
const RUN_UP_SEGMENTS: u32 = 2;
/// The reaction time of a first attempt and of the most careful one, in seconds.
const FIRST_REACTION: f64 = 0.05;
const LONGEST_REACTION: f64 = 0.5;
/// How long a pose is waited for, from a source that may not speak at rest.
const WAIT_FOR_POSE: Duration = Duration::from_millis(500);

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
        let (astray, limit) = order.astray(pose, settings);
        let may_be_starting = settings.localization.uses_board_poses()
            && order.command.leg <= 1
            && pose.distance_to(order.from) < 1.5 * settings.pose_tolerance();
        match order.motion {
            _ if may_be_starting && astray > limit / 2.0 => Ok(Self::toward(Goal::Starting)),
            _ if astray > limit => Err(Failure::Moved(astray)),
            Motion::Turn => Ok(Self::toward(Goal::Arriving)),
            _ => Ok(Self::toward(Goal::Facing)),
        }
    }

    /// For an order that only faces some way, of a robot that must not leave its spot.
    pub(super) fn on_the_spot() -> Self {
        Self::toward(Goal::Facing)
    }

    /// The places that the robot is about to pass.
    pub(super) fn path_ahead(&self, at: &Situation, settings: &Settings) -> Vec<PoseInMetres> {
        let segment = self.segment.as_ref();
        segment.map_or_else(Vec::new, |segment| segment.path_ahead(at.measured.pose, settings))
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
        let (pose, mender) = (at.measured.pose, self.mender(at, settings));
        // A move or a turn absorbs a small error in the heading on its way.
        let slack = 3.0 * settings.heading_tolerance;
        let (segment, next) = match (self.goal, order.motion) {
            (Goal::Starting, _) => {
                (mender.approach(order.from, 2.0 * settings.position_tolerance), Goal::Facing)
            }
            (Goal::Facing, Motion::Face) => {
                (mender.face(order.from, settings.heading_tolerance), Goal::Facing)
            }
            (Goal::Facing, Motion::Landed) => (None, Goal::Arriving),
            (Goal::Facing, Motion::Curve(curve)) => {
                (mender.face(curve.pose_at(curve.way_to(pose)), slack), Goal::Leaving)
            }
            (Goal::Facing, motion) => {
                let turn = mender.face(order.from, slack);
                if turn.is_none() && matches!(motion, Motion::Turn) {
                    self.enter(Goal::Leaving);
                    return Ok(self.mender(at, settings).lead_in(order));
                }
                (turn, Goal::Leaving)
            }
            (Goal::Leaving, motion) => {
                (self.goal, self.segments) = (Goal::Arriving, 1);
                let angle = pose.turn_to(order.from) + order.command.angle;
                return Ok(Some(match motion {
                    Motion::Turn => Segment::turn(pose, angle, mender.reaction),
                    Motion::Curve(curve) => Segment::curve(pose, curve, mender.reaction),
                    _ => Segment::drive(pose, order.to, order.corridor(settings), mender.reaction),
                }));
            }
            (Goal::Arriving, _) => (self.mend(order, at, settings)?, Goal::Arriving),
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
    fn mender<'a>(&self, at: &'a Situation, settings: &'a Settings) -> Mender<'a> {
        let first = FIRST_REACTION.max(1.5 / settings.control_rate);
        let reaction = (first * f64::from(1 << self.segments)).min(LONGEST_REACTION);
        Mender { at, settings, reaction }
    }

    /// The segment that takes a robot near its target onto it, or `None` if it has arrived.
    fn mend(
        &self,
        order: &Order,
        at: &Situation,
        settings: &Settings,
    ) -> Result<Option<Segment>, Failure> {
        let (target, is_measured) = (order.to, at.board.is_some());
        let astray = at.measured.pose.distance_to(target);
        let limit = match order.motion {
            Motion::Turn if !is_measured => settings.pose_tolerance(),
            _ => settings.tile_size / 2.0,
        };
        if astray > limit {
            return Err(Failure::OffCourse { astray, limit });
        }
        let mender = self.mender(at, settings);
        let ease = if is_measured && self.segments > STRICT_SEGMENTS { 1.5 } else { 1.0 };
        let (near, level) = (ease * settings.position_tolerance, ease * settings.heading_tolerance);
        // Later segments steer too gently for a second run-up to gain anything.
        let arrive = |near| {
            let again = (self.segments <= RUN_UP_SEGMENTS).then(|| mender.come_again(order, near));
            again.flatten().or_else(|| mender.approach(target, near))
        };
        let (segment, level) = match order.motion {
            Motion::Drive => (arrive(near), level),
            // The next jump sets a heading of its own.
            Motion::Curve(_) => (arrive(near), 3.0 * level),
            Motion::Landed if self.segments == 0 && astray < 2.0 * near => return Ok(None),
            Motion::Landed => (mender.approach(target, near), 3.0 * level),
            // What is left of a turn's shift falls to the next move, which aims at an absolute place.
            _ if is_measured && (self.segments <= MOST_SEGMENTS / 2 || astray > 2.0 * near) => {
                let lane = if order.ends_in_lane() { settings.lane_tolerance() / 2.0 } else { 0.0 };
                (arrive(lane.max(1.5 * settings.position_tolerance)), level)
            }
            _ => (None, level),
        };
        Ok(segment.or_else(|| mender.face(target, level)))
    }
}
