//! Plans the short paths that correct a small pose error. `None` means that none is needed.

use std::f64::consts::{FRAC_PI_2, PI};

use womper_core::games::grid::wrap_angle;

use super::order::{Motion, Order};
use super::segment::{ControlState, Corridor, Path};
use crate::geometry::PoseInMetres;

/// How far a robot backs up for a run-up to its target, in tiles.
const LONGEST_RUN_UP: f64 = 0.3;
const SHORTEST_RUN_UP: f64 = 0.2;
/// A robot with a larger heading error, in radians, makes no run-up.
const ROUGHLY_ALIGNED: f64 = 0.3;
/// The share of the tolerance allowed for lateral error, which a straight drive cannot correct.
const LATERAL_SHARE: f64 = 0.7;

pub(super) fn face(state: &ControlState, target: PoseInMetres, tolerance: f64) -> Option<Path> {
    let angle = state.measured.pose.turn_to(target);
    (angle.abs() > tolerance).then_some(Path::Turn { angle, exit: None })
}

/// The next path toward `target`, until only a turn on the spot is needed.
pub(super) fn approach(state: &ControlState, target: PoseInMetres, tolerance: f64) -> Option<Path> {
    // A turn does not move the pivot, so the pivot is the point to bring into place.
    let pivot = state.pivot();
    let to_target = pivot.of(target).seen_from(pivot.of(state.measured.pose));
    if to_target.x.hypot(to_target.y) <= tolerance {
        return None;
    }
    if to_target.y.abs() < LATERAL_SHARE * tolerance {
        return Some(straight(state, to_target.x));
    }
    // Wheels cannot go sideways: point the nose at the target, or the tail if that is nearer.
    let bearing = to_target.y.atan2(to_target.x);
    let angle = if bearing.abs() > FRAC_PI_2 { wrap_angle(bearing + PI) } else { bearing };
    Some(Path::Turn { angle, exit: None })
}

/// Corrects a small lateral error as a car would, by backing up and driving in again, since turns
/// on the spot would shift a real robot by as much again. The robot backs along its own path or,
/// after a turn, within its tile.
pub(super) fn run_up(state: &ControlState, order: &Order, tolerance: f64) -> Option<Path> {
    let settings = state.settings;
    let room = match order.motion {
        Motion::Turn if order.ends_in_lane() || order.is_among_movers(settings) => 0.0,
        Motion::Turn => 0.9 * settings.room_on_tile(),
        _ => order.from.distance_to(order.to),
    };
    let offset = state.measured.pose.seen_from(order.to);
    let run_up = room.min(LONGEST_RUN_UP * settings.tile_size);
    let fits = state.board.is_some()
        && run_up > SHORTEST_RUN_UP * settings.tile_size
        && offset.yaw.abs() < ROUGHLY_ALIGNED
        && offset.y.abs() < run_up / 3.0;
    let end = if offset.x.abs() > run_up / 2.0 {
        order.to
    } else if offset.y.abs() > LATERAL_SHARE * tolerance && offset.x.hypot(offset.y) > tolerance {
        order.to.ahead(-run_up * order.command.distance.signum())
    } else {
        return None;
    };
    fits.then(|| Path::Drive { end, corridor: order.corridor(settings) })
}

/// A drive before a turn, which puts the robot's pivot on the line that the turn ends on. The
/// turn's shift then lies along that line, where one short drive corrects it.
pub(super) fn lead_in(state: &ControlState, order: &Order) -> Option<Path> {
    let (settings, pivot) = (state.settings, state.board?.pivot);
    let pivot = pivot.of(state.measured.pose).seen_from(pivot.of(order.to));
    let distance = -pivot.y / pivot.yaw.sin();
    let room = match order.ends_in_lane() {
        true => settings.lane_tolerance() / 2.0,
        false => settings.pose_tolerance(),
    };
    let is_needed = pivot.y.abs() > settings.position_tolerance;
    (is_needed && distance.abs() < room).then(|| straight(state, distance))
}

fn straight(state: &ControlState, distance: f64) -> Path {
    let end = state.measured.pose.ahead(distance);
    Path::Drive { end, corridor: Corridor::open(state.settings) }
}
