//! The mapping between a plane and an undistorted picture of it.

use nalgebra::{Matrix3, Vector3};

pub(super) const UNIT_SQUARE: [[f64; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];

#[derive(Clone, Copy)]
pub(super) struct Homography(pub Matrix3<f64>);

impl Homography {
    /// `None` if three of the points are collinear.
    pub(super) fn between(from: [[f64; 2]; 4], to: [[f64; 2]; 4]) -> Option<Self> {
        let matrix = projective_basis(to)? * projective_basis(from)?.try_inverse()?;
        matrix.iter().all(|entry| entry.is_finite()).then_some(Self(matrix))
    }

    pub(super) fn inverse(&self) -> Option<Self> {
        self.0.try_inverse().map(Self)
    }

    pub(super) fn apply(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [a, b, c] = &self.0.data.0;
        let scale = 1.0 / (a[2] * x + b[2] * y + c[2]);
        [(a[0] * x + b[0] * y + c[0]) * scale, (a[1] * x + b[1] * y + c[1]) * scale]
    }

    /// The derivatives of [`Self::apply`] by x and by y, from finite differences.
    pub(super) fn jacobian(&self, [x, y]: [f64; 2]) -> [[f64; 2]; 2] {
        const STEP: f64 = 1e-4;
        let [u, v] = self.apply([x, y]);
        [[x + STEP, y], [x, y + STEP]].map(|near| {
            let [near_u, near_v] = self.apply(near);
            [(near_u - u) / STEP, (near_v - v) / STEP]
        })
    }
}

/// The matrix that maps the three axes and (1, 1, 1) to the four points.
fn projective_basis(points: [[f64; 2]; 4]) -> Option<Matrix3<f64>> {
    let [a, b, c, d] = points.map(|[x, y]| Vector3::new(x, y, 1.0));
    let axes = Matrix3::from_columns(&[a, b, c]);
    Some(axes * Matrix3::from_diagonal(&(axes.try_inverse()? * d)))
}

pub(super) fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}
