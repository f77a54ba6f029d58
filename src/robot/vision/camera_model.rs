//! The camera's parameters, and the residuals that say how well they explain the tags.
//!
//! Three facts constrain the camera: the floor tags lie on known tiles, every tag is square, and
//! the robots' tags have a known size. Priors for a typical webcam settle the remaining freedom.

use womper_core::games::grid::Size;

use super::camera::{Camera, Position};
use super::detection::Detection;
use super::dimensions::Dimensions;
use super::homography::Homography;
use super::lens::{Distortion, Lens, Ray};
use super::square::Square;
use super::tags::{Tag, floor_tag_tiles};

/// The parameters are chosen to be nearly independent in their effect on the picture, so that the
/// fit converges quickly. Lengths in the picture are in half diagonals.
pub(super) type Parameters = [f64; 13];
/// Where the camera's axis meets the floor; two numbers.
const TARGET: usize = 0;
/// The logarithm of the distance to the target over the focal length.
const SCALE: usize = 2;
/// How quickly the floor comes nearer towards the right and the bottom; two numbers.
const PERSPECTIVE: usize = 3;
const YAW: usize = 5;
/// The logarithm of the focal length.
const FOCAL: usize = 6;
/// Two radial coefficients.
const DISTORTION: usize = 7;
/// The principal point, from the picture's centre; two numbers.
const CENTRE: usize = 9;
const TAG_HEIGHT: usize = 11;
/// The logarithm of the real size of the robots' tags over the given one.
const TAG_SCALE: usize = 12;

/// A diagonal field of view of 70°.
const USUAL_FOCAL: f64 = 1.43;
/// The standard deviation of a floor tag's position, in tiles: if it was measured out, and if it
/// was laid by eye.
const MEASURED_PLACING_ERROR: f64 = 0.003;
const BY_EYE_PLACING_ERROR: f64 = 0.04;
/// How far from flat and true a printed tag is, as a share of its size.
const PRINTING_ERROR: f64 = 0.0005;

#[derive(Clone, Copy, Debug)]
pub(super) struct CameraModel {
    pub picture_size: (u32, u32),
    pub board: Size,
    pub dimensions: Dimensions,
    /// With `None`, the lens's intrinsics are fitted too.
    pub lens: Option<Lens>,
    pub trusts_tag_size: bool,
    pub is_laid_by_eye: bool,
}

/// The camera and the robots' tag dimensions that one set of parameters describes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Estimate {
    pub camera: Camera,
    pub tag_height: f64,
    pub tag_size: f64,
}

impl Estimate {
    pub(super) fn square(&self, detection: &Detection) -> Option<Square> {
        self.square_of_rays(detection.tag, &self.camera.lens.unproject_four(detection.corners)?)
    }

    fn square_of_rays(&self, tag: Tag, corners: &[Ray; 4]) -> Option<Square> {
        Square::fit(&self.camera, corners, if tag.is_robot() { self.tag_height } else { 0.0 })
    }
}

/// The rays through each tag's corners, for the latest lens. Undistorting the corners is much of a
/// fit's work, and most parameters leave the lens as it is.
#[derive(Default)]
pub(super) struct RayCache {
    lens: Option<Lens>,
    corners: Vec<[Ray; 4]>,
}

impl CameraModel {
    fn half_diagonal(&self) -> f64 {
        f64::from(self.picture_size.0).hypot(self.picture_size.1.into()) / 2.0
    }

    pub(super) fn floor_positions(&self) -> [Position; 4] {
        floor_tag_tiles(self.board).map(|tile| tile.map(|axis| axis * self.dimensions.tile_size))
    }

    fn lens(&self, parameters: &Parameters) -> Lens {
        self.lens.unwrap_or_else(|| {
            let (unit, focal) = (self.half_diagonal(), parameters[FOCAL].exp());
            let (width, height) = self.picture_size;
            Lens {
                focal: [focal * unit; 2],
                centre: [
                    f64::from(width) / 2.0 + parameters[CENTRE] * unit,
                    f64::from(height) / 2.0 + parameters[CENTRE + 1] * unit,
                ],
                distortion: Distortion::radial(
                    parameters[DISTORTION] * focal.powi(2),
                    parameters[DISTORTION + 1] * focal.powi(4),
                ),
            }
        })
    }

    pub(super) fn estimate(&self, parameters: &Parameters) -> Estimate {
        let lens = self.lens(parameters);
        let focal = lens.focal[0] / self.half_diagonal();
        let target = [parameters[TARGET], parameters[TARGET + 1]];
        let vertical = [parameters[PERSPECTIVE] * focal, parameters[PERSPECTIVE + 1] * focal];
        let distance = parameters[SCALE].exp() * focal;
        Estimate {
            camera: Camera::aimed(lens, target, distance, vertical, parameters[YAW]),
            tag_height: parameters[TAG_HEIGHT],
            tag_size: self.dimensions.tag_size * parameters[TAG_SCALE].exp(),
        }
    }

    /// The fit's starting point, from the homography of the four floor tags' centres.
    pub(super) fn initial_parameters(&self, floor: &[Detection; 4]) -> Option<Parameters> {
        let mut parameters = Parameters::default();
        parameters[FOCAL] = USUAL_FOCAL.ln();
        parameters[TAG_HEIGHT] = self.dimensions.tag_height.unwrap_or_default();
        let lens = self.lens(&parameters);
        let focal = lens.focal[0] / self.half_diagonal();
        let rays = lens.unproject_four(floor.map(|tag| tag.centre()))?;
        let to_floor = Homography::between(rays, self.floor_positions())?;
        let vertical = [0, 1].map(|axis| to_floor.0[(2, axis)] / to_floor.0[(2, 2)]);
        let cos_tilt = 1.0 / vertical[0].hypot(vertical[1]).hypot(1.0);
        let [right, down] = to_floor.jacobian([0.0, 0.0]);
        let area = right[1] * down[0] - right[0] * down[1];

        parameters[TARGET..TARGET + 2].copy_from_slice(&to_floor.apply([0.0, 0.0]));
        parameters[SCALE] = ((area * cos_tilt).sqrt() / focal).ln();
        parameters[PERSPECTIVE..PERSPECTIVE + 2].copy_from_slice(&vertical.map(|v| v / focal));
        parameters[YAW] = (right[1] + down[0]).atan2(right[0] - down[1]);
        parameters.iter().all(|parameter| parameter.is_finite()).then_some(parameters)
    }

    /// How far the tags and the priors are from the estimate, in standard deviations.
    pub(super) fn residuals(
        &self,
        parameters: &Parameters,
        tags: &[Detection],
        cache: &mut RayCache,
    ) -> Option<Vec<f64>> {
        let (estimate, floor_positions) = (self.estimate(parameters), self.floor_positions());
        let lens = estimate.camera.lens;
        if cache.lens != Some(lens) {
            let corners = tags.iter().map(|detection| lens.unproject_four(detection.corners));
            *cache = RayCache { lens: Some(lens), corners: corners.collect::<Option<_>>()? };
        }
        let mut residuals = self.priors(parameters).to_vec();
        for (detection, corners) in tags.iter().zip(&cache.corners) {
            let square = estimate.square_of_rays(detection.tag, corners)?;
            let error = detection.error.hypot(PRINTING_ERROR);
            residuals.extend(square.skew.map(|skew| pseudo_huber(skew / error)));
            if let Some(place) = floor_positions.get(usize::from(detection.tag.0)) {
                let tiles =
                    if self.is_laid_by_eye { BY_EYE_PLACING_ERROR } else { MEASURED_PLACING_ERROR };
                let error = tiles * self.dimensions.tile_size;
                residuals.extend([0, 1].map(|axis| (square.centre[axis] - place[axis]) / error));
            } else if detection.tag.is_robot() {
                residuals.push(pseudo_huber((square.side / estimate.tag_size).ln() / error));
            }
        }
        Some(residuals)
    }

    fn priors(&self, parameters: &Parameters) -> [f64; 7] {
        let (barrel, height) = (parameters[DISTORTION], parameters[TAG_HEIGHT]);
        [
            (parameters[FOCAL] - USUAL_FOCAL.ln()) / 0.45,
            barrel / 0.15,
            // A strongly distorting lens flattens out towards the corners.
            (parameters[DISTORTION + 1] - barrel * barrel / 2.0) / 0.02,
            // A cropped picture has its axis far from its centre.
            pseudo_huber(parameters[CENTRE] / 0.015),
            pseudo_huber(parameters[CENTRE + 1] / 0.015),
            match self.dimensions.tag_height {
                Some(given) => (height - given) / 0.002,
                None if height < 0.0 => height / 0.02,
                None => height / 0.2,
            },
            parameters[TAG_SCALE] / if self.trusts_tag_size { 0.002 } else { 0.5 },
        ]
    }
}

/// Scales a residual so that its square is the pseudo-Huber loss. One curled tag then cannot bend
/// the whole fit.
fn pseudo_huber(residual: f64) -> f64 {
    const DELTA: f64 = 2.0;
    residual * (2.0 / (1.0 + (residual / DELTA).hypot(1.0))).sqrt()
}
