//! The strokes that carry out one order: face its way, do it, then mend what is still off.

use std::f64::consts::{FRAC_PI_2, PI};

use super::failure::Failure;
use super::order::Order;
use super::stroke::{Progress, Situation, Stroke};
use super::{Pose2, Settings};
use crate::games::grid::wrap_angle;
use crate::protocol::Action;

/// A robot that needs more strokes than this to reach one pose is hunting.
const MOST_STROKES: u32 = 10;
/// The reaction time of a first attempt and of the most careful one, in seconds.
const REACTION: (f64, f64) = (0.05, 0.5);

#[derive(Debug, PartialEq)]
enum Stage {
    /// Turning to the heading that the order starts from.
    Facing,
    /// The order's own stroke has been made, and the robot should be on its target.
    Arriving,
}

#[derive(Debug)]
pub(super) struct Manoeuvre {
    stage: Stage,
    stroke: Option<Stroke>,
    /// Those made in this stage.
    strokes: u32,
}

impl Manoeuvre {
    /// Fails, before any motion, if the robot is not where the order starts.
    pub(super) fn new(order: &Order, pose: Pose2, settings: &Settings) -> Result<Self, Failure> {
        if pose.distance_to(order.from) > settings.place_tolerance() {
            let [expected, found] = [order.from, pose].map(|p| p.to_place(settings.tile_size));
            return Err(Failure::Elsewhere { expected, found });
        }
        Ok(Self { stage: Stage::Facing, stroke: None, strokes: 0 })
    }

    /// Done means measured at rest on the target.
    pub(super) fn step(
        &mut self,
        order: &Order,
        at: &Situation,
        settings: &Settings,
    ) -> Result<Progress, Failure> {
        loop {
            if let Some(stroke) = &mut self.stroke
                && let going @ Progress::Going(_) = stroke.step(at, settings)?
            {
                return Ok(going);
            }
            self.stroke = self.next_stroke(order, at.measured.pose, settings)?;
            if self.stroke.is_none() {
                return Ok(Progress::Done);
            }
            self.strokes += 1;
        }
    }

    fn next_stroke(
        &mut self,
        order: &Order,
        pose: Pose2,
        settings: &Settings,
    ) -> Result<Option<Stroke>, Failure> {
        // A miss is most often an overshoot, so each further attempt allows for more delay.
        let first_reaction = REACTION.0.max(1.5 / settings.control_rate);
        let reaction = (first_reaction * f64::from(1 << self.strokes)).min(REACTION.1);
        let action = order.command.action;
        let stroke = if self.stage == Stage::Facing {
            // A move or a turn absorbs a small error on its way.
            let slack = if matches!(action, Action::Move | Action::Turn) { 3.0 } else { 1.0 };
            let error = pose.turn_to(order.from);
            if error.abs() <= slack * settings.heading_tolerance {
                (self.stage, self.strokes) = (Stage::Arriving, 0);
                return Ok(match action {
                    Action::Move => Some(Stroke::drive(pose, order.to, first_reaction)),
                    Action::Turn => {
                        Some(Stroke::turn(pose, error + order.command.angle, first_reaction))
                    }
                    _ => None,
                });
            }
            Some(Stroke::turn(pose, error, reaction))
        } else {
            mend(order, pose, reaction, settings)?
        };
        if stroke.is_some() && self.strokes >= MOST_STROKES {
            let (metres, radians) = (pose.distance_to(order.to), pose.turn_to(order.to).abs());
            return Err(Failure::Unsettled { metres, radians });
        }
        Ok(stroke)
    }
}

/// The stroke that takes a robot near its target onto it, or `None` if it has arrived.
fn mend(
    order: &Order,
    pose: Pose2,
    reaction: f64,
    settings: &Settings,
) -> Result<Option<Stroke>, Failure> {
    let miss = pose.distance_to(order.to);
    let is_move = order.command.action == Action::Move;
    if miss > if is_move { settings.tile_size / 2.0 } else { settings.place_tolerance() } {
        return Err(Failure::OffCourse(miss));
    }
    // What a turn drifts is left to the next move, which aims at an absolute place.
    if is_move && miss > settings.position_tolerance {
        let target = order.to.seen_from(pose);
        if target.y.abs() < settings.position_tolerance * 0.7 {
            let end = pose.compose(Pose2::new(target.x, 0.0, 0.0));
            return Ok(Some(Stroke::drive(pose, end, reaction)));
        }
        // Wheels cannot go sideways: point the nose at the target, or the tail if that is nearer.
        let bearing = target.y.atan2(target.x);
        let angle = if bearing.abs() > FRAC_PI_2 { wrap_angle(bearing + PI) } else { bearing };
        return Ok(Some(Stroke::turn(pose, angle, reaction)));
    }
    let error = pose.turn_to(order.to);
    Ok((error.abs() > settings.heading_tolerance).then(|| Stroke::turn(pose, error, reaction)))
}
