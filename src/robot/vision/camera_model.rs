//! What is unknown about a camera, and how well a guess at it explains the tags.
//!
//! Three facts pin a camera down: the floor tags lie on known tiles, every tag is square, and the
//! robots' tags have a known size. Where they leave something open, a prior prefers a usual webcam.

use super::camera::{Camera, Place};
use super::detection::Detection;
use super::dimensions::Dimensions;
use super::homography::Homography;
use super::lens::{Distortion, Lens};
use super::square::Square;
use super::tags::floor_tag_tiles;
use crate::games::grid::Size;

/// The unknowns are chosen so that each changes the picture in its own way, which lets the fit
/// settle quickly. Lengths in the picture are in half diagonals.
pub(super) type Unknowns = [f64; 13];
/// Where the camera's axis meets the floor; two numbers.
const TARGET: usize = 0;
/// The logarithm of the distance to that place over the focal length.
const SCALE: usize = 2;
/// How quickly the floor comes nearer towards the right and the bottom; two numbers.
const PERSPECTIVE: usize = 3;
const TURN: usize = 5;
/// The logarithm of the focal length.
const FOCAL: usize = 6;
/// Two radial coefficients.
const DISTORTION: usize = 7;
/// The lens's axis, from the picture's centre; two numbers.
const CENTRE: usize = 9;
const TAG_HEIGHT: usize = 11;
/// The logarithm of the real size of the robots' tags over the given one.
const TAG_SCALE: usize = 12;

/// A diagonal field of view of 70°.
const USUAL_FOCAL: f64 = 1.43;
/// How exactly a floor tag is laid, in tiles.
const LAYING_ERROR: f64 = 0.003;
/// How far from flat and true a printed tag is, as a share of its size.
const PRINTING_ERROR: f64 = 0.0005;

#[derive(Clone, Copy, Debug)]
pub(super) struct CameraModel {
    pub picture_size: (u32, u32),
    pub board: Size,
    pub dimensions: Dimensions,
    /// With `None`, the lens is among the unknowns.
    pub lens: Option<Lens>,
    pub trusts_tag_size: bool,
}

/// One guess at the unknowns.
#[derive(Clone, Copy, Debug)]
pub(super) struct Guess {
    pub camera: Camera,
    pub tag_height: f64,
    pub tag_size: f64,
}

impl Guess {
    pub(super) fn square(&self, detection: &Detection) -> Option<Square> {
        let height = if detection.tag.is_robot() { self.tag_height } else { 0.0 };
        Square::seen(&self.camera, detection, height)
    }
}

impl CameraModel {
    fn half_diagonal(&self) -> f64 {
        f64::from(self.picture_size.0).hypot(self.picture_size.1.into()) / 2.0
    }

    pub(super) fn floor_places(&self) -> [Place; 4] {
        floor_tag_tiles(self.board).map(|tile| tile.map(|axis| axis * self.dimensions.tile_size))
    }

    fn lens(&self, unknowns: &Unknowns) -> Lens {
        self.lens.unwrap_or_else(|| {
            let (unit, focal) = (self.half_diagonal(), unknowns[FOCAL].exp());
            let (width, height) = self.picture_size;
            Lens {
                focal: [focal * unit; 2],
                centre: [
                    f64::from(width) / 2.0 + unknowns[CENTRE] * unit,
                    f64::from(height) / 2.0 + unknowns[CENTRE + 1] * unit,
                ],
                distortion: Distortion::radial(
                    unknowns[DISTORTION] * focal.powi(2),
                    unknowns[DISTORTION + 1] * focal.powi(4),
                ),
            }
        })
    }

    pub(super) fn guess(&self, unknowns: &Unknowns) -> Guess {
        let lens = self.lens(unknowns);
        let focal = lens.focal[0] / self.half_diagonal();
        let target = [unknowns[TARGET], unknowns[TARGET + 1]];
        let vertical = [unknowns[PERSPECTIVE] * focal, unknowns[PERSPECTIVE + 1] * focal];
        let distance = unknowns[SCALE].exp() * focal;
        Guess {
            camera: Camera::aimed(lens, target, distance, vertical, unknowns[TURN]),
            tag_height: unknowns[TAG_HEIGHT],
            tag_size: self.dimensions.tag_size * unknowns[TAG_SCALE].exp(),
        }
    }

    /// A start for the fit, from the centres of the four floor tags.
    pub(super) fn first_guess(&self, floor: &[Detection; 4]) -> Option<Unknowns> {
        let mut unknowns = Unknowns::default();
        unknowns[FOCAL] = USUAL_FOCAL.ln();
        unknowns[TAG_HEIGHT] = self.dimensions.tag_height.unwrap_or_default();
        let lens = self.lens(&unknowns);
        let focal = lens.focal[0] / self.half_diagonal();
        let ray = |index: usize| lens.ray(floor[index].centre());
        let to_floor =
            Homography::between([ray(0)?, ray(1)?, ray(2)?, ray(3)?], self.floor_places())?;
        let vertical = [0, 1].map(|axis| to_floor.0[(2, axis)] / to_floor.0[(2, 2)]);
        let cos_tilt = 1.0 / vertical[0].hypot(vertical[1]).hypot(1.0);
        let [right, down] = to_floor.slopes([0.0, 0.0]);
        let area = right[1] * down[0] - right[0] * down[1];

        unknowns[TARGET..TARGET + 2].copy_from_slice(&to_floor.apply([0.0, 0.0]));
        unknowns[SCALE] = ((area * cos_tilt).sqrt() / focal).ln();
        unknowns[PERSPECTIVE..PERSPECTIVE + 2].copy_from_slice(&vertical.map(|v| v / focal));
        unknowns[TURN] = (right[1] + down[0]).atan2(right[0] - down[1]);
        unknowns.iter().all(|unknown| unknown.is_finite()).then_some(unknowns)
    }

    /// How far the tags and the priors are from the guess, in standard deviations.
    pub(super) fn residuals(&self, unknowns: &Unknowns, tags: &[Detection]) -> Option<Vec<f64>> {
        let (guess, floor_places) = (self.guess(unknowns), self.floor_places());
        let mut residuals = self.priors(unknowns).to_vec();
        for detection in tags {
            let square = guess.square(detection)?;
            let error = detection.error.hypot(PRINTING_ERROR);
            residuals.extend(square.skew.map(|skew| soften(skew / error)));
            if let Some(place) = floor_places.get(usize::from(detection.tag.0)) {
                let error = LAYING_ERROR * self.dimensions.tile_size;
                residuals.extend([0, 1].map(|axis| (square.centre[axis] - place[axis]) / error));
            } else if detection.tag.is_robot() {
                residuals.push(soften((square.side / guess.tag_size).ln() / error));
            }
        }
        Some(residuals)
    }

    fn priors(&self, unknowns: &Unknowns) -> [f64; 7] {
        let (barrel, height) = (unknowns[DISTORTION], unknowns[TAG_HEIGHT]);
        [
            (unknowns[FOCAL] - USUAL_FOCAL.ln()) / 0.45,
            barrel / 0.15,
            // A strongly distorting lens flattens out towards the corners.
            (unknowns[DISTORTION + 1] - barrel * barrel / 2.0) / 0.02,
            // A cropped picture has its axis far from its centre.
            soften(unknowns[CENTRE] / 0.015),
            soften(unknowns[CENTRE + 1] / 0.015),
            match self.dimensions.tag_height {
                Some(given) => (height - given) / 0.002,
                None if height < 0.0 => height / 0.02,
                None => height / 0.2,
            },
            unknowns[TAG_SCALE] / if self.trusts_tag_size { 0.002 } else { 0.5 },
        ]
    }
}

/// Its square is the pseudo-Huber loss, so that one curled tag cannot bend the whole fit.
fn soften(residual: f64) -> f64 {
    const KNEE: f64 = 2.0;
    residual * (2.0 / (1.0 + (residual / KNEE).hypot(1.0))).sqrt()
}
