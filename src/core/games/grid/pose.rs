use std::f64::consts::{PI, TAU};
use std::fmt;

use super::{Size, Tile, TilePose};

/// A pose that need not be on a tile's centre: tiles and radians.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PoseInTiles {
    pub x: f64,
    pub y: f64,
    pub yaw: f64,
}

impl PoseInTiles {
    /// The tile under it, if that is on the board.
    pub fn tile(self, size: Size) -> Option<Tile> {
        let index = |along: f64, count: u8| {
            (0.0..f64::from(count)).contains(&along.round()).then_some(along.round() as u8)
        };
        Some(Tile::new(index(self.x, size.width)?, index(self.y, size.height)?))
    }

    pub fn ahead(self, tiles: f64) -> Self {
        Self { x: self.x + tiles * self.yaw.cos(), y: self.y + tiles * self.yaw.sin(), ..self }
    }

    pub fn distance_to(self, other: Self) -> f64 {
        (other.x - self.x).hypot(other.y - self.y)
    }

    /// Whether the two differ by more than a camera's noise: 0.02 tiles or 0.05 radians.
    pub fn differs_visibly_from(self, earlier: Self) -> bool {
        self.distance_to(earlier) > 0.02 || wrap_angle(self.yaw - earlier.yaw).abs() > 0.05
    }

    /// To the nearest point of the straight line that runs from `from` to `to` and no further.
    pub fn distance_to_line(self, from: Self, to: Self) -> f64 {
        let (dx, dy) = (to.x - from.x, to.y - from.y);
        let along = ((self.x - from.x) * dx + (self.y - from.y) * dy) / (dx * dx + dy * dy);
        let share = if along.is_nan() { 0.0 } else { along.clamp(0.0, 1.0) };
        self.distance_to(Self { x: from.x + share * dx, y: from.y + share * dy, yaw: 0.0 })
    }
}

impl fmt::Display for PoseInTiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Adding 0 turns -0 into 0.
        let [x, y] = [self.x, self.y].map(|tiles| (tiles * 100.0).round() / 100.0 + 0.0);
        write!(f, "({x}, {y})")
    }
}

impl From<TilePose> for PoseInTiles {
    fn from(TilePose { tile, heading }: TilePose) -> Self {
        Self { x: tile.x.into(), y: tile.y.into(), yaw: heading.yaw() }
    }
}

/// The same direction in (-π, π].
pub fn wrap_angle(angle: f64) -> f64 {
    PI - (PI - angle).rem_euclid(TAU)
}
