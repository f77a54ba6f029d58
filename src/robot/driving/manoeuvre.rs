//! The segments that carry out one order: face its way, do it, then mend what is still off.

use std::f64::consts::{FRAC_PI_2, PI};

use super::failure::Failure;
use super::order::Order;
use super::segment::{Progress, Segment, Situation};
use super::{PoseInMetres, Settings};
use crate::games::grid::wrap_angle;
use crate::protocol::Action;

/// A robot that needs more segments than this to reach one pose is hunting.
const MOST_SEGMENTS: u32 = 10;
/// The reaction time of a first attempt and of the most careful one, in seconds.
const FIRST_REACTION: f64 = 0.05;
const LONGEST_REACTION: f64 = 0.5;

#[derive(Debug, PartialEq)]
enum Goal {
    /// Turning to the heading that the order starts from.
    Facing,
    /// The order's own segment has been made, and the robot should be on its target.
    Arriving,
}

#[derive(Debug)]
pub(super) struct Manoeuvre {
    goal: Goal,
    segment: Option<Segment>,
    /// Those made in this goal.
    segments: u32,
}

impl Manoeuvre {
    /// Fails, before any motion, if the robot is not where the order starts.
    pub(super) fn new(
        order: &Order,
        pose: PoseInMetres,
        settings: &Settings,
    ) -> Result<Self, Failure> {
        if pose.distance_to(order.from) > settings.pose_tolerance() {
            let [expected, found] = [order.from, pose].map(|p| p.in_tiles(settings.tile_size));
            return Err(Failure::Elsewhere { expected, found });
        }
        Ok(Self { goal: Goal::Facing, segment: None, segments: 0 })
    }

    /// Takes up an order that was begun, from wherever along its way the robot now stands.
    #[allow(dead_code)]
    pub(super) fn resume(
        order: &Order,
        pose: PoseInMetres,
        settings: &Settings,
    ) -> Result<Self, Failure> {
        let astray = order.distance_from_way(pose);
        if astray > settings.pose_tolerance() {
            return Err(Failure::Moved(astray));
        }
        let goal = if order.command.action == Action::Turn { Goal::Arriving } else { Goal::Facing };
        Ok(Self { goal, segment: None, segments: 0 })
    }

    /// Done means measured at rest on the target.
    pub(super) fn step(
        &mut self,
        order: &Order,
        at: &Situation,
        settings: &Settings,
    ) -> Result<Progress, Failure> {
        loop {
            if let Some(segment) = &mut self.segment
                && let going @ Progress::Going(_) = segment.step(at, settings)?
            {
                return Ok(going);
            }
            self.segment = self.next_segment(order, at.measured.pose, settings)?;
            if self.segment.is_none() {
                return Ok(Progress::Done);
            }
            self.segments += 1;
        }
    }

    fn next_segment(
        &mut self,
        order: &Order,
        pose: PoseInMetres,
        settings: &Settings,
    ) -> Result<Option<Segment>, Failure> {
        // A miss is most often an overshoot, so each further attempt allows for more delay.
        let first_reaction = FIRST_REACTION.max(1.5 / settings.control_rate);
        let reaction = (first_reaction * f64::from(1 << self.segments)).min(LONGEST_REACTION);
        let action = order.command.action;
        let segment = if self.goal == Goal::Facing {
            // A move or a turn absorbs a small error on its way.
            let slack = if matches!(action, Action::Move | Action::Turn) { 3.0 } else { 1.0 };
            let error = pose.turn_to(order.from);
            if error.abs() <= slack * settings.heading_tolerance {
                (self.goal, self.segments) = (Goal::Arriving, 0);
                return Ok(match action {
                    Action::Move => Some(Segment::drive(pose, order.to, first_reaction)),
                    Action::Turn => {
                        Some(Segment::turn(pose, error + order.command.angle, first_reaction))
                    }
                    _ => None,
                });
            }
            Some(Segment::turn(pose, error, reaction))
        } else {
            mend(order, pose, reaction, settings)?
        };
        if segment.is_some() && self.segments >= MOST_SEGMENTS {
            let (metres, radians) = (pose.distance_to(order.to), pose.turn_to(order.to).abs());
            return Err(Failure::Unsettled { metres, radians });
        }
        Ok(segment)
    }
}

/// The segment that takes a robot near its target onto it, or `None` if it has arrived.
fn mend(
    order: &Order,
    pose: PoseInMetres,
    reaction: f64,
    settings: &Settings,
) -> Result<Option<Segment>, Failure> {
    let miss = pose.distance_to(order.to);
    let is_move = order.command.action == Action::Move;
    if miss > if is_move { settings.tile_size / 2.0 } else { settings.pose_tolerance() } {
        return Err(Failure::OffCourse(miss));
    }
    // What a turn drifts is left to the next move, which aims at an absolute place.
    if is_move && miss > settings.position_tolerance {
        let target = order.to.seen_from(pose);
        if target.y.abs() < settings.position_tolerance * 0.7 {
            let end = pose.compose(PoseInMetres::new(target.x, 0.0, 0.0));
            return Ok(Some(Segment::drive(pose, end, reaction)));
        }
        // Wheels cannot go sideways: point the nose at the target, or the tail if that is nearer.
        let bearing = target.y.atan2(target.x);
        let angle = if bearing.abs() > FRAC_PI_2 { wrap_angle(bearing + PI) } else { bearing };
        return Ok(Some(Segment::turn(pose, angle, reaction)));
    }
    let error = pose.turn_to(order.to);
    Ok((error.abs() > settings.heading_tolerance).then(|| Segment::turn(pose, error, reaction)))
}
