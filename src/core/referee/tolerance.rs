//! Compares commanded poses, with room for rounding.

use crate::games::grid::{PoseInTiles, Size, Tile, wrap_angle};

/// In tiles and radians: room for a number that was typed with a few digits.
pub(super) const TOLERANCE: f64 = 0.01;

pub(super) fn is_same_pose(a: PoseInTiles, b: PoseInTiles) -> bool {
    let differences = [a.x - b.x, a.y - b.y, wrap_angle(a.yaw - b.yaw)];
    differences.iter().all(|difference| difference.abs() < TOLERANCE)
}

/// The Hot Spot tile whose centre is at `pose`, if any.
pub(super) fn centre_at(pose: PoseInTiles) -> Option<Tile> {
    let is_whole = |along: f64| (along - along.round()).abs() < TOLERANCE;
    pose.tile(Size::STANDARD).filter(|_| is_whole(pose.x) && is_whole(pose.y))
}
