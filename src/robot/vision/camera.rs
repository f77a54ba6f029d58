//! A camera's pose and lens: converts between pixels and positions on the board.

use nalgebra::{Matrix3, Rotation3, Vector3};

use super::lens::{Lens, Pixel, Ray};

/// Metres east and north of the centre of tile (0, 0).
pub type Position = [f64; 2];

#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub lens: Lens,
    /// The columns are the camera's right, down and forward axes, in the board's frame.
    rotation: Matrix3<f64>,
    pub position: Vector3<f64>,
}

impl Camera {
    /// A camera whose axis meets the floor at `target`, `distance` away. `vertical` is the ray
    /// that points straight down. With no `turn`, east is to the right in the picture.
    pub(crate) fn aimed(
        lens: Lens,
        target: Position,
        distance: f64,
        vertical: Ray,
        turn: f64,
    ) -> Self {
        let (vertical, ahead) = (Vector3::new(vertical[0], vertical[1], 1.0), Vector3::z());
        // `atan2` keeps a tiny tilt exact, which the `acos` in `rotation_between` does not.
        let axis = vertical.cross(&ahead);
        let angle = axis.norm().atan2(1.0);
        let tilt = Rotation3::new(axis * (angle / axis.norm().max(f64::MIN_POSITIVE)));
        let face_down = Matrix3::from_diagonal(&Vector3::new(1.0, -1.0, -1.0));
        let rotation = Rotation3::new(ahead * turn).matrix() * face_down * tilt.matrix();
        let position = Vector3::new(target[0], target[1], 0.0) - rotation * ahead * distance;
        Self { lens, rotation, position }
    }

    /// Where `ray` meets the level plane `height` above the floor.
    pub(crate) fn intersect(&self, [x, y]: Ray, height: f64) -> Option<Position> {
        // Written out, since drawing a picture does this for every pixel.
        let [right, down, ahead] = &self.rotation.data.0;
        let [[from_x, from_y, from_z]] = self.position.data.0;
        let along = |axis: usize| right[axis] * x + down[axis] * y + ahead[axis];
        let reach = (height - from_z) / along(2);
        (from_z > height && along(2) < 0.0)
            .then(|| [from_x + reach * along(0), from_y + reach * along(1)])
    }

    /// The pixel that shows this point, or `None` if the point is behind the camera.
    pub(crate) fn project(&self, [x, y]: Position, height: f64) -> Option<Pixel> {
        let seen = self.rotation.tr_mul(&(Vector3::new(x, y, height) - self.position));
        (seen.z > 1e-6).then(|| self.lens.project([seen.x / seen.z, seen.y / seen.z]))
    }
}
