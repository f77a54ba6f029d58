use std::f64::consts::{FRAC_PI_2, PI};

/// A compass direction, in the order of left turns from yaw 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, derive_more::Display)]
#[display(rename_all = "lowercase")]
pub enum Heading {
    East,
    North,
    West,
    South,
}

impl Heading {
    pub const ALL: [Self; 4] = [Self::East, Self::North, Self::West, Self::South];

    pub fn left(self) -> Self {
        Self::ALL[(self as usize + 1) % 4]
    }

    pub fn right(self) -> Self {
        Self::ALL[(self as usize + 3) % 4]
    }

    pub(crate) fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    /// Radians in (-π, π].
    pub fn yaw(self) -> f64 {
        [0.0, FRAC_PI_2, PI, -FRAC_PI_2][self as usize]
    }

    pub fn nearest(yaw: f64) -> Self {
        Self::ALL[((yaw / FRAC_PI_2).round() as i64).rem_euclid(4) as usize]
    }

    /// The change in x and y of one step this way.
    pub fn delta(self) -> (i8, i8) {
        [(1, 0), (0, 1), (-1, 0), (0, -1)][self as usize]
    }
}
