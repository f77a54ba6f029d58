//! Calibrates the camera from the tags in one picture, and gives each tag's pose.

use nalgebra::{Matrix3, Vector3};
use womper_core::games::grid::wrap_angle;

use super::camera_model::{CameraModel, Estimate, Parameters, RayCache};
use super::detection::Detection;
use super::homography::distance;
use super::least_squares::{Minimum, minimise};
use super::problem::{Problem, Warning};
use super::{FLOOR_TAGS, Tag};
use crate::geometry::PoseInMetres;

/// More tags add time, and hardly any accuracy.
const MAX_FITTED_TAGS: usize = 32;
/// How much better the tags must fit before a given tag size or lens, or the floor tags' places, are
/// taken to be wrong.
const OVERRIDE_PENALTY: f64 = 30.0;
/// Floor tags that look 3% out of square mean that the given board size is wrong.
const MAX_SKEW: f64 = 0.015;
/// How far a floor tag may be from its tile's centre, in tiles.
const MAX_FLOOR_TAG_OFFSET: f64 = 0.11;
/// The standard deviations of errors that no picture shows, such as a tag that sits askew on its
/// robot: x and y in metres, and yaw in radians.
const UNMODELLED_ERROR: [f64; 3] = [0.001, 0.001, 0.003];

/// Where a tag is on the board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sighting {
    pub tag: Tag,
    pub pose: PoseInMetres,
}

#[derive(Clone, Debug)]
pub struct Calibration {
    pub(super) model: CameraModel,
    parameters: Parameters,
    pub(super) best: Estimate,
    /// The best estimate, moved by one standard deviation in each independent direction.
    perturbed: Vec<Estimate>,
    /// Twice the negative log likelihood, for comparing fits to the same tags.
    pub(super) cost: f64,
    rejects_lens: bool,
}

impl Calibration {
    /// `tags` must hold each floor tag once. Fits that cannot cost less than `max_cost` are skipped.
    pub(super) fn new(
        model: CameraModel,
        tags: &[Detection],
        max_cost: f64,
    ) -> Result<Self, Problem> {
        let floor = floor_tags(tags)?;
        let fit = |model: CameraModel, max_cost| {
            let start = model.initial_parameters(&floor)?;
            let by_eye = CameraModel { is_laid_by_eye: true, ..model };
            let measured_fit = Self::fit(model, start, tags);
            prefer_given(measured_fit, max_cost, |_| Self::fit(by_eye, start, tags))
        };
        let has_robot = tags.iter().any(|detection| detection.tag.is_robot());
        let with_any_size = |model, max_cost| {
            let free = CameraModel { trusts_tag_size: false, ..model };
            let free_fit = |to_beat| has_robot.then(|| fit(free, to_beat))?;
            prefer_given(fit(model, max_cost), max_cost, free_fit)
        };
        let best = prefer_given(with_any_size(model, max_cost), max_cost, |to_beat| {
            let free = model.lens.map(|_| CameraModel { lens: None, ..model })?;
            Some(Self { rejects_lens: true, ..with_any_size(free, to_beat)? })
        });
        best.filter(|fit| fit.fits_floor_tags(tags)).ok_or(Problem::NotThisBoard(model.board))
    }

    /// The fit to a later picture. Three floor tags are enough, since the lens is then kept.
    pub(super) fn updated(&self, tags: &[Detection]) -> Result<Self, Problem> {
        let kept = floor_tags(tags).is_err().then_some(self.best.camera.lens);
        let model = CameraModel { lens: kept.or(self.model.lens), ..self.model };
        let fit = Self::fit(model, self.parameters, tags).filter(|fit| fit.fits_floor_tags(tags));
        let fit = fit.ok_or(Problem::NotThisBoard(model.board))?;
        Ok(Self { rejects_lens: self.rejects_lens, ..fit })
    }

    fn fit(model: CameraModel, start: Parameters, tags: &[Detection]) -> Option<Self> {
        // A tag on a wall or a shelf would mislead, so only tags near the board count.
        let rough = model.estimate(&start).camera;
        let [south_west, _, north_east, _] = model.floor_positions();
        let is_near = |detection: &&Detection| {
            let ray = rough.lens.unproject(detection.centre());
            let place = ray.and_then(|ray| rough.intersect(ray, 0.0));
            let margin = model.dimensions.tile_size;
            let within =
                |i: usize, at| (south_west[i] - margin..north_east[i] + margin).contains(&at);
            detection.is_floor() || place.is_some_and(|[x, y]| within(0, x) && within(1, y))
        };
        let tags: Vec<_> = tags.iter().filter(is_near).take(MAX_FITTED_TAGS).copied().collect();
        let cache = &mut RayCache::default();
        let Minimum { parameters, cost, deviations } =
            minimise(start, |parameters| model.residuals(parameters, &tags, cache))?;
        // Residuals that are larger than expected inflate every pose's covariance.
        let inflation = (cost / (2 * tags.len()) as f64).max(1.0).sqrt();
        let perturbed = deviations.map(|deviation| {
            model.estimate(&std::array::from_fn(|i| parameters[i] + inflation * deviation[i]))
        });
        let best = model.estimate(&parameters);
        let perturbed = perturbed.into();
        Some(Self { model, parameters, best, perturbed, cost, rejects_lens: false })
    }

    /// Whether the floor tags are on their tiles, and most of them square.
    fn fits_floor_tags(&self, tags: &[Detection]) -> bool {
        let max_offset = MAX_FLOOR_TAG_OFFSET * self.model.dimensions.tile_size;
        let mut skewed = 0;
        for (tag, place) in FLOOR_TAGS.into_iter().zip(self.model.floor_positions()) {
            let Some(detection) = tags.iter().find(|found| found.tag == tag) else { continue };
            let Some(square) = self.best.square(detection) else { return false };
            if distance(square.centre, place) > max_offset {
                return false;
            }
            let skew = square.skew[0].hypot(square.skew[1]);
            skewed += usize::from(skew > MAX_SKEW + 2.0 * detection.error);
        }
        skewed < 2
    }

    pub(super) fn warnings(&self) -> impl Iterator<Item = Warning> {
        let (measured, given) = (self.best.tag_size, self.model.dimensions.tag_size);
        let size = (!self.model.trusts_tag_size).then_some(Warning::TagSize { measured, given });
        size.into_iter().chain(self.rejects_lens.then_some(Warning::LensDoesNotFit))
    }

    pub(crate) fn locate(&self, detection: &Detection) -> Option<Sighting> {
        let square = self.best.square(detection)?;
        let pose = PoseInMetres::new(square.centre[0], square.centre[1], square.yaw);
        Some(Sighting { tag: detection.tag, pose })
    }

    /// The covariance of the tag's x, y and yaw.
    pub fn covariance(&self, detection: &Detection) -> Option<Matrix3<f64>> {
        let square = self.best.square(detection)?;
        let [x, y] = square.centre;
        let own = Vector3::new(square.side / 2.0, square.side / 2.0, 1.0) * detection.error;
        let variances = own.zip_map(&UNMODELLED_ERROR.into(), |a, b: f64| a * a + b * b);
        let mut covariance = Matrix3::from_diagonal(&variances);
        let mut add = |change: Vector3<f64>| covariance += change * change.transpose();
        for other in &self.perturbed {
            let other = other.square(detection)?;
            let turn = wrap_angle(other.yaw - square.yaw);
            add(Vector3::new(other.centre[0] - x, other.centre[1] - y, turn));
        }
        if detection.tag.is_robot() {
            // A tag that looks too large may be higher up, and so nearer to the point under the
            // camera.
            let excess = (square.side / self.best.tag_size).ln().abs() - 2.0 * detection.error;
            let camera = self.best.camera.position;
            add(Vector3::new(x - camera.x, y - camera.y, 0.0) * excess.max(0.0));
        }
        Some(covariance)
    }
}

/// The fit with the user's values, unless the fit that leaves them free is far better. `free_fit`
/// is told the cost that it has to beat.
fn prefer_given(
    given_fit: Option<Calibration>,
    max_cost: f64,
    free_fit: impl FnOnce(f64) -> Option<Calibration>,
) -> Option<Calibration> {
    let to_beat =
        given_fit.as_ref().map_or(max_cost, |fit| fit.cost.min(max_cost)) - OVERRIDE_PENALTY;
    if to_beat < 0.0 {
        return given_fit;
    }
    let free_fit =
        free_fit(to_beat).map(|fit| Calibration { cost: fit.cost + OVERRIDE_PENALTY, ..fit });
    given_fit.into_iter().chain(free_fit).min_by(|a, b| a.cost.total_cmp(&b.cost))
}

pub(super) fn missing_floor_tags(tags: &[Detection]) -> Vec<Tag> {
    FLOOR_TAGS.into_iter().filter(|&tag| tags.iter().all(|found| found.tag != tag)).collect()
}

/// The four floor tags, which must go anticlockwise.
pub(super) fn floor_tags(tags: &[Detection]) -> Result<[Detection; 4], Problem> {
    let found = FLOOR_TAGS.map(|tag| tags.iter().find(|found| found.tag == tag).copied());
    let [Some(a), Some(b), Some(c), Some(d)] = found else {
        return Err(Problem::FloorTagsMissing(missing_floor_tags(tags)));
    };
    let floor = [a, b, c, d];
    let turns_left = |index: usize| {
        let [a, b, c] = [0, 1, 2].map(|next| floor[(index + next) % 4].centre());
        // The picture's y goes down.
        (b[0] - a[0]) * (c[1] - b[1]) < (b[1] - a[1]) * (c[0] - b[0])
    };
    if (0..4).all(turns_left) { Ok(floor) } else { Err(Problem::FloorTagsOutOfOrder) }
}
