//! A camera's intrinsics and distortion: converts between pixels and rays.

/// Pixels from the picture's top left corner, so the first pixel's centre is (0.5, 0.5).
pub type Pixel = [f64; 2];
/// A direction from the camera: how far right and down it goes for each metre ahead.
pub type Ray = [f64; 2];

/// The models of `sensor_msgs/CameraInfo`, with the coefficients in its order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Distortion {
    /// `rational_polynomial`: k1, k2, p1, p2, k3, k4, k5, k6. `plumb_bob` is the first five.
    Polynomial([f64; 8]),
    /// `equidistant`, for fisheye lenses.
    Fisheye([f64; 4]),
}

impl Distortion {
    pub(crate) fn radial(k1: f64, k2: f64) -> Self {
        Self::Polynomial([k1, k2, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0])
    }

    fn apply(&self, [x, y]: Ray) -> Ray {
        let r2 = x * x + y * y;
        match *self {
            Self::Polynomial([k1, k2, p1, p2, k3, k4, k5, k6]) => {
                let scale = (1.0 + r2 * (k1 + r2 * (k2 + r2 * k3)))
                    / (1.0 + r2 * (k4 + r2 * (k5 + r2 * k6)));
                [
                    x * scale + 2.0 * p1 * x * y + p2 * (r2 + 2.0 * x * x),
                    y * scale + p1 * (r2 + 2.0 * y * y) + 2.0 * p2 * x * y,
                ]
            }
            Self::Fisheye([k1, k2, k3, k4]) => {
                let radius = r2.sqrt().max(1e-12);
                let angle = radius.atan();
                let a2 = angle * angle;
                let scale = angle * (1.0 + a2 * (k1 + a2 * (k2 + a2 * (k3 + a2 * k4)))) / radius;
                [x * scale, y * scale]
            }
        }
    }

    /// Inverts the distortion by Newton's method. `None` beyond the radius at which the model folds
    /// back on itself.
    fn undistort(&self, target: Ray) -> Option<Ray> {
        const STEP: f64 = 1e-7;
        let [mut x, mut y] = target;
        for _ in 0..20 {
            let [u, v] = self.apply([x, y]);
            let (residual_u, residual_v) = (target[0] - u, target[1] - v);
            if residual_u.abs() + residual_v.abs() < 1e-12 {
                return Some([x, y]);
            }
            let ([ux, vx], [uy, vy]) = (self.apply([x + STEP, y]), self.apply([x, y + STEP]));
            let (a, b, c, d) = (ux - u, uy - u, vx - v, vy - v);
            let determinant = (a * d - b * c) / STEP;
            if determinant <= 0.0 {
                return None;
            }
            x += (d * residual_u - b * residual_v) / determinant;
            y += (a * residual_v - c * residual_u) / determinant;
        }
        None
    }
}

/// A camera's intrinsic parameters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    /// The focal lengths fx and fy, in pixels.
    pub focal: [f64; 2],
    pub centre: Pixel,
    pub distortion: Distortion,
}

impl Lens {
    pub(crate) fn project(&self, ray: Ray) -> Pixel {
        let [x, y] = self.distortion.apply(ray);
        [self.centre[0] + self.focal[0] * x, self.centre[1] + self.focal[1] * y]
    }

    pub(crate) fn unproject(&self, [x, y]: Pixel) -> Option<Ray> {
        let Self { focal, centre, distortion } = self;
        distortion.undistort([(x - centre[0]) / focal[0], (y - centre[1]) / focal[1]])
    }

    pub(super) fn unproject_four(&self, [a, b, c, d]: [Pixel; 4]) -> Option<[Ray; 4]> {
        Some([self.unproject(a)?, self.unproject(b)?, self.unproject(c)?, self.unproject(d)?])
    }
}

/// A lens as its calibration describes it, for pictures of one size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LensInfo {
    pub lens: Lens,
    pub picture_size: (u32, u32),
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum LensError {
    #[error("its focal length or size is 0, as for a camera that was never calibrated")]
    NotCalibrated,
    #[error("it holds a number that is not finite")]
    NotFinite,
    #[error("its distortion model `{0}` with {1} coefficients is not one that womper knows")]
    UnknownModel(String, usize),
}

impl LensInfo {
    /// From the fields of `sensor_msgs/CameraInfo`.
    pub fn new(
        picture_size: (u32, u32),
        matrix: &[f64],
        model: &str,
        coefficients: &[f64],
    ) -> Result<Self, LensError> {
        if !matrix.iter().chain(coefficients).all(|number| number.is_finite()) {
            return Err(LensError::NotFinite);
        }
        let &[fx, _, cx, _, fy, cy, ..] = matrix else { return Err(LensError::NotCalibrated) };
        if fx <= 0.0 || fy <= 0.0 || picture_size.0 == 0 || picture_size.1 == 0 {
            return Err(LensError::NotCalibrated);
        }
        let coefficient = |index: usize| coefficients.get(index).copied().unwrap_or_default();
        let count = coefficients.iter().rposition(|&value| value != 0.0).map_or(0, |last| last + 1);
        let distortion = match (model, count) {
            ("equidistant" | "fisheye", ..=4) => {
                Distortion::Fisheye(std::array::from_fn(coefficient))
            }
            ("plumb_bob" | "rational_polynomial", ..=8) | (_, 0) => {
                Distortion::Polynomial(std::array::from_fn(coefficient))
            }
            _ => return Err(LensError::UnknownModel(model.into(), count)),
        };
        // ROS puts the first pixel's centre at (0, 0).
        let lens = Lens { focal: [fx, fy], centre: [cx + 0.5, cy + 0.5], distortion };
        Ok(Self { lens, picture_size })
    }

    /// The lens for the same view at another resolution. `None` if the aspect ratio differs.
    pub(crate) fn scaled_to(&self, (width, height): (u32, u32)) -> Option<Lens> {
        let across = f64::from(width) / f64::from(self.picture_size.0);
        let down = f64::from(height) / f64::from(self.picture_size.1);
        let scaled = |[x, y]: [f64; 2]| [x * across, y * down];
        let Lens { focal, centre, distortion } = self.lens;
        let lens = Lens { focal: scaled(focal), centre: scaled(centre), distortion };
        ((across / down - 1.0).abs() < 0.01).then_some(lens)
    }
}
