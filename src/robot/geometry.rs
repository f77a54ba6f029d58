//! Planar poses and velocities, in metres and radians.

use womper_core::games::grid::{PoseInTiles, wrap_angle};

/// A pose on the floor, in metres and radians. A pose also defines a frame with its origin there.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PoseInMetres {
    pub x: f64,
    pub y: f64,
    pub yaw: f64,
}

/// Metres a second ahead, and radians a second to the left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Velocity {
    pub linear: f64,
    pub angular: f64,
}

impl Velocity {
    pub const ZERO: Self = Self { linear: 0.0, angular: 0.0 };
}

impl PoseInMetres {
    pub const fn new(x: f64, y: f64, yaw: f64) -> Self {
        Self { x, y, yaw }
    }

    pub fn from_tiles(place: PoseInTiles, tile_size: f64) -> Self {
        Self::new(place.x * tile_size, place.y * tile_size, place.yaw)
    }

    pub fn in_tiles(self, tile_size: f64) -> PoseInTiles {
        PoseInTiles { x: self.x / tile_size, y: self.y / tile_size, yaw: self.yaw }
    }

    /// The yaw is NaN if the quaternion `[x, y, z, w]` is far from being a rotation.
    pub fn from_quaternion(x: f64, y: f64, [qx, qy, qz, qw]: [f64; 4]) -> Self {
        let norm_squared = qx * qx + qy * qy + qz * qz + qw * qw;
        let yaw = (2.0 * (qw * qz + qx * qy)).atan2(qw * qw + qx * qx - qy * qy - qz * qz);
        Self::new(x, y, if (0.5..2.0).contains(&norm_squared) { yaw } else { f64::NAN })
    }

    /// Transforms `local` from this pose's frame into the parent frame.
    pub fn compose(self, local: Self) -> Self {
        let (sin, cos) = self.yaw.sin_cos();
        Self {
            x: self.x + cos * local.x - sin * local.y,
            y: self.y + sin * local.x + cos * local.y,
            yaw: wrap_angle(self.yaw + local.yaw),
        }
    }

    /// This pose, moved `distance` along its own heading.
    pub fn ahead(self, distance: f64) -> Self {
        self.compose(Self::new(distance, 0.0, 0.0))
    }

    pub fn inverse(self) -> Self {
        Self::new(0.0, 0.0, -self.yaw).compose(Self::new(-self.x, -self.y, 0.0))
    }

    /// This pose as `viewer` sees it: x ahead, y to the left.
    pub fn seen_from(self, viewer: Self) -> Self {
        viewer.inverse().compose(self)
    }

    /// Whether two readings of the odometry differ by more than a standing robot's noise.
    pub(crate) fn has_moved_from(self, other: Self) -> bool {
        self.distance_to(other) > 0.03 || self.turn_to(other).abs() > 0.05
    }

    pub fn distance_to(self, other: Self) -> f64 {
        (other.x - self.x).hypot(other.y - self.y)
    }

    /// The shorter turn from this heading to `other`'s, left positive.
    pub(crate) fn turn_to(self, other: Self) -> f64 {
        wrap_angle(other.yaw - self.yaw)
    }

    /// This pose, moved toward `target` by these shares of the way and of the turn.
    pub(crate) fn toward(self, target: Self, position_share: f64, yaw_share: f64) -> Self {
        let Self { x, y, yaw } = target.seen_from(self);
        self.compose(Self::new(position_share * x, position_share * y, yaw_share * yaw))
    }

    /// The pose after a short time at `velocity`.
    pub(crate) fn after(self, velocity: Velocity, seconds: f64) -> Self {
        let (chord, turn) = (velocity.linear * seconds, velocity.angular * seconds);
        let (sin, cos) = (turn / 2.0).sin_cos();
        self.compose(Self::new(chord * cos, chord * sin, turn))
    }
}

/// From x, y and yaw, as parameters and state files have them.
impl From<[f64; 3]> for PoseInMetres {
    fn from([x, y, yaw]: [f64; 3]) -> Self {
        Self { x, y, yaw }
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::FRAC_PI_2;

    use super::*;

    #[test]
    fn a_pose_is_seen_ahead_and_to_the_left() {
        let seen =
            PoseInMetres::new(0.0, 3.0, 0.0).seen_from(PoseInMetres::new(1.0, 1.0, FRAC_PI_2));
        assert!(seen.distance_to(PoseInMetres::new(2.0, 1.0, 0.0)) < 1e-12);
        assert!((seen.yaw + FRAC_PI_2).abs() < 1e-12);
    }

    #[test]
    fn only_a_rotation_has_a_yaw() {
        let half = 0.5_f64.sqrt();
        let north = PoseInMetres::from_quaternion(0.0, 0.0, [0.0, 0.0, half, half]);
        assert!((north.yaw - FRAC_PI_2).abs() < 1e-12);
        assert!(PoseInMetres::from_quaternion(0.0, 0.0, [0.0; 4]).yaw.is_nan());
    }
}
