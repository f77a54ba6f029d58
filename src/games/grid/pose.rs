use std::f64::consts::{PI, TAU};

use super::TilePose;

/// A pose that need not be on a tile's centre: tiles and radians.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct PoseInTiles {
    pub x: f64,
    pub y: f64,
    pub yaw: f64,
}

impl From<TilePose> for PoseInTiles {
    fn from(TilePose { tile, heading }: TilePose) -> Self {
        Self { x: tile.x.into(), y: tile.y.into(), yaw: heading.yaw() }
    }
}

/// The same direction in (-π, π].
pub(crate) fn wrap_angle(angle: f64) -> f64 {
    PI - (PI - angle).rem_euclid(TAU)
}
