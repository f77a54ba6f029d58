//! The short segments that take a robot from near a pose onto it. Each gives `None` where it is
//! not needed.

use std::f64::consts::{FRAC_PI_2, PI};

use super::Settings;
use super::order::{Motion, Order};
use super::segment::{Corridor, Segment, Situation};
use crate::games::grid::wrap_angle;
use crate::robot::geometry::PoseInMetres;

/// How far a robot backs up to come at its target again, at most and at least, in tiles.
const RUN_UP: f64 = 0.3;
const LEAST_RUN_UP: f64 = 0.2;
/// Beyond this many radians off its heading, a robot is not on its way in.
const ROUGHLY_LEVEL: f64 = 0.3;
/// The share of the tolerance that may be left sideways, which a straight drive cannot mend.
const SIDEWAYS: f64 = 0.7;

pub(super) struct Mender<'a> {
    pub at: &'a Situation,
    pub settings: &'a Settings,
    /// The delay, in seconds, that each segment leaves room for.
    pub reaction: f64,
}

impl Mender<'_> {
    pub(super) fn face(&self, target: PoseInMetres, tolerance: f64) -> Option<Segment> {
        let error = self.pose().turn_to(target);
        (error.abs() > tolerance).then(|| Segment::turn(self.pose(), error, self.reaction))
    }

    /// The next segment toward `target`, until only a turn on the spot is needed.
    pub(super) fn approach(&self, target: PoseInMetres, tolerance: f64) -> Option<Segment> {
        // Turns leave the pivot where it is, so that is the point to bring to its place.
        let pivot = self.at.pivot();
        let way = pivot.of(target).seen_from(pivot.of(self.pose()));
        if way.x.hypot(way.y) <= tolerance {
            return None;
        }
        if way.y.abs() < SIDEWAYS * tolerance {
            return Some(self.straight(way.x));
        }
        // Wheels cannot go sideways: point the nose at the target, or the tail if that is nearer.
        let bearing = way.y.atan2(way.x);
        let angle = if bearing.abs() > FRAC_PI_2 { wrap_angle(bearing + PI) } else { bearing };
        Some(Segment::turn(self.pose(), angle, self.reaction))
    }

    /// Mends a small sideways miss as a car would, by backing up and driving in again, since turns
    /// on the spot would shift a real robot by as much again. It backs the way that it came, or
    /// after a turn within its tile.
    pub(super) fn come_again(&self, order: &Order, tolerance: f64) -> Option<Segment> {
        let Settings { tile_size, robot_radius, .. } = *self.settings;
        let room = match order.motion {
            Motion::Turn if order.ends_in_lane() => 0.0,
            Motion::Turn => 0.9 * (tile_size / 2.0 - robot_radius),
            _ => order.from.distance_to(order.to),
        };
        let (offset, run_up) = (self.pose().seen_from(order.to), room.min(RUN_UP * tile_size));
        let fits = self.at.board.is_some()
            && run_up > LEAST_RUN_UP * tile_size
            && offset.yaw.abs() < ROUGHLY_LEVEL
            && offset.y.abs() < run_up / 3.0;
        let end = if offset.x.abs() > run_up / 2.0 {
            order.to
        } else if offset.y.abs() > SIDEWAYS * tolerance && offset.x.hypot(offset.y) > tolerance {
            order.to.ahead(-run_up * order.command.distance.signum())
        } else {
            return None;
        };
        fits.then(|| Segment::drive(self.pose(), end, order.corridor(self.settings), self.reaction))
    }

    /// A drive before a turn, which puts the robot's pivot on the line that the turn ends on. The
    /// shift that the turn causes is then along that line, where one short drive mends it.
    pub(super) fn lead_in(&self, order: &Order) -> Option<Segment> {
        let pivot = self.at.board?.pivot;
        let pivot = pivot.of(self.pose()).seen_from(pivot.of(order.to));
        let distance = -pivot.y / pivot.yaw.sin();
        let room = match order.ends_in_lane() {
            true => self.settings.lane_tolerance() / 2.0,
            false => self.settings.pose_tolerance(),
        };
        let is_needed = pivot.y.abs() > self.settings.position_tolerance;
        (is_needed && distance.abs() < room).then(|| self.straight(distance))
    }

    fn straight(&self, distance: f64) -> Segment {
        let corridor = Corridor::open(self.settings);
        Segment::drive(self.pose(), self.pose().ahead(distance), corridor, self.reaction)
    }

    fn pose(&self) -> PoseInMetres {
        self.at.measured.pose
    }
}
