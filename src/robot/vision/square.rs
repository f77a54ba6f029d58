//! A tag as a square on a level plane.

use std::f64::consts::{FRAC_PI_4, SQRT_2};

use nalgebra::Complex;
use womper_core::games::grid::wrap_angle;

use super::camera::{Camera, Position};
use super::lens::Ray;

pub(super) struct Square {
    pub centre: Position,
    /// The direction that the top edge faces.
    pub yaw: f64,
    pub side: f64,
    /// How far from square the tag is: half its stretch along the sides, and along the diagonals.
    pub skew: [f64; 2],
}

impl Square {
    /// The square nearest to where the rays through a tag's `corners` meet the plane `height` up.
    pub(super) fn fit(camera: &Camera, corners: &[Ray; 4], height: f64) -> Option<Self> {
        let corner =
            |i: usize| camera.intersect(corners[i], height).map(|[x, y]| Complex::new(x, y));
        let [a, b, c, d] = [corner(0)?, corner(1)?, corner(2)?, corner(3)?];
        // A square's second diagonal is its first diagonal turned by a right angle.
        let (first, turned_back) = (a - c, (d - b) * Complex::i());
        let (centre, diagonal) = ((a + b + c + d) / 4.0, (first + turned_back) / 2.0);
        let skew = (first - turned_back) / 2.0 / diagonal;
        Some(Self {
            centre: [centre.re, centre.im],
            yaw: wrap_angle(diagonal.im.atan2(diagonal.re) - 3.0 * FRAC_PI_4),
            side: diagonal.norm_sqr().sqrt() / SQRT_2,
            skew: [skew.im, skew.re],
        })
    }
}
