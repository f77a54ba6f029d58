//! Refuses an order whose path leaves a fleet's floor.

use womper_core::games::grid::Size;

use crate::driving::Settings;
use crate::driving::failure::Failure;
use crate::driving::order::{Motion, Order};
use crate::geometry::PoseInMetres;

/// From the centre of the outermost tile to the far side of the parking ring, in tiles.
const TO_EDGE: f64 = 1.5;
/// Distances that differ by less than this many metres differ only by rounding.
const ROUNDING: f64 = 1e-6;

/// A robot that is outside already may turn, and drive toward the floor.
pub fn check_on_floor(order: &Order, floor: Size, settings: &Settings) -> Result<(), Failure> {
    // The floor is convex, so only a path's end and a curve's widest point can be outside.
    let extremes = match order.motion {
        Motion::Drive => vec![order.to],
        Motion::Curve(curve) => vec![curve.pose_at(curve.length() / 2.0), curve.end()],
        Motion::Turn | Motion::Corner | Motion::Face | Motion::Landed => Vec::new(),
    };
    let [from_x, from_y] = overhang(order.from, floor, settings);
    for pose in extremes {
        let [x, y] = overhang(pose, floor, settings);
        let is_returning =
            x.hypot(y) < from_x.hypot(from_y) - ROUNDING && x * from_x + y * from_y > 0.0;
        if x.hypot(y) > ROUNDING && !is_returning {
            return Err(Failure::LeavesFloor { reached: pose.in_tiles(settings.tile_size), floor });
        }
    }
    Ok(())
}

/// How far a robot at `pose` reaches over the edge to the east and to the north, in metres. West
/// and south are negative.
fn overhang(pose: PoseInMetres, floor: Size, settings: &Settings) -> [f64; 2] {
    let room = TO_EDGE * settings.tile_size - settings.robot_radius;
    [(pose.x, floor.width), (pose.y, floor.height)].map(|(metres, tiles)| {
        metres - metres.clamp(-room, f64::from(tiles - 1) * settings.tile_size + room)
    })
}
