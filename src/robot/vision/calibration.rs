//! A camera worked out from the tags in one picture, and the poses that it gives them.

use nalgebra::{Matrix3, Vector3};

use super::camera::Camera;
use super::camera_model::{CameraModel, Guess, Unknowns};
use super::detection::Detection;
use super::homography::distance;
use super::least_squares::minimise;
use super::problem::{Problem, Warning};
use super::{FLOOR_TAGS, Meaning, Tag};
use crate::games::grid::wrap_angle;
use crate::robot::geometry::PoseInMetres;

/// More tags add time, and hardly any accuracy.
const MOST_FITTED_TAGS: usize = 32;
/// How much better the tags must fit before a given tag size or lens is taken to be wrong.
const COST_OF_DOUBT: f64 = 30.0;
/// A floor on which the floor tags look 3% out of square is not the board that was named.
const WORST_SKEW: f64 = 0.015;
/// In tiles.
const WORST_LAYING: f64 = 0.05;
/// What no picture shows, such as a tag that sits askew on its robot: metres, metres and radians.
const UNSEEN_ERROR: [f64; 3] = [0.001, 0.001, 0.003];

/// Where a tag is on the board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sighting {
    pub tag: Tag,
    pub pose: PoseInMetres,
}

#[derive(Clone, Debug)]
pub(crate) struct Calibration {
    model: CameraModel,
    unknowns: Unknowns,
    best: Guess,
    /// The best guess, changed by one standard deviation in each independent way.
    others: Vec<Guess>,
    /// Twice the negative log likelihood, for comparing fits to the same tags.
    pub(super) cost: f64,
    doubts_lens: bool,
}

impl Calibration {
    /// `tags` must hold each floor tag once.
    pub(super) fn new(model: CameraModel, tags: &[Detection]) -> Result<Self, Problem> {
        let floor = floor_tags(tags)?;
        let fit = |model: CameraModel| Self::fit(model, model.first_guess(&floor)?, tags);
        let has_robot = tags.iter().any(|detection| detection.tag.is_robot());
        let with_any_size = |model| {
            let doubting = CameraModel { trusts_tag_size: false, ..model };
            better(fit(model), || has_robot.then(|| fit(doubting))?)
        };
        let best = better(with_any_size(model), || {
            let without =
                model.lens.and_then(|_| with_any_size(CameraModel { lens: None, ..model }));
            without.map(|fit| Self { doubts_lens: true, ..fit })
        });
        best.filter(|fit| fit.explains(tags)).ok_or(Problem::NotThisBoard(model.board))
    }

    /// The fit to a later picture. Three floor tags are enough, since the lens is then kept.
    pub(super) fn updated(&self, tags: &[Detection]) -> Result<Self, Problem> {
        let kept = floor_tags(tags).is_err().then_some(self.best.camera.lens);
        let model = CameraModel { lens: kept.or(self.model.lens), ..self.model };
        let fit = Self::fit(model, self.unknowns, tags).filter(|fit| fit.explains(tags));
        let fit = fit.ok_or(Problem::NotThisBoard(model.board))?;
        Ok(Self { doubts_lens: self.doubts_lens, ..fit })
    }

    fn fit(model: CameraModel, start: Unknowns, tags: &[Detection]) -> Option<Self> {
        // A tag on a wall or a shelf would mislead, so only those near the board count.
        let rough = model.guess(&start);
        let [south_west, _, north_east, _] = model.floor_places();
        let is_near = |detection: &&Detection| {
            let place = rough.camera.place(detection.centre(), 0.0);
            let margin = model.dimensions.tile_size;
            let within =
                |i: usize, at| (south_west[i] - margin..north_east[i] + margin).contains(&at);
            detection.tag.meaning() == Some(Meaning::Floor)
                || place.is_some_and(|[x, y]| within(0, x) && within(1, y))
        };
        let tags: Vec<_> = tags.iter().filter(is_near).take(MOST_FITTED_TAGS).copied().collect();
        let minimum = minimise(start, |unknowns| model.residuals(unknowns, &tags))?;
        let unknowns = minimum.unknowns;
        // Tags that fit worse than they should make every pose less sure.
        let doubt = (minimum.cost / (2 * tags.len()) as f64).max(1.0).sqrt();
        let others = minimum.deviations.iter().map(|deviation| {
            model.guess(&std::array::from_fn(|index| unknowns[index] + doubt * deviation[index]))
        });
        Some(Self {
            model,
            unknowns,
            best: model.guess(&unknowns),
            others: others.collect(),
            cost: minimum.cost,
            doubts_lens: false,
        })
    }

    /// Whether the floor tags are on their tiles, and most of them square.
    fn explains(&self, tags: &[Detection]) -> bool {
        let mut skewed = 0;
        for (tag, place) in FLOOR_TAGS.into_iter().zip(self.model.floor_places()) {
            let Some(detection) = tags.iter().find(|found| found.tag == tag) else { continue };
            let Some(square) = self.best.square(detection) else { return false };
            if distance(square.centre, place) > WORST_LAYING * self.model.dimensions.tile_size {
                return false;
            }
            let skew = square.skew[0].hypot(square.skew[1]);
            skewed += usize::from(skew > WORST_SKEW + 2.0 * detection.error);
        }
        skewed < 2
    }

    pub(crate) fn camera(&self) -> &Camera {
        &self.best.camera
    }

    pub(super) fn warnings(&self) -> impl Iterator<Item = Warning> {
        let (measured, given) = (self.best.tag_size, self.model.dimensions.tag_size);
        let size = (!self.model.trusts_tag_size).then_some(Warning::TagSize { measured, given });
        size.into_iter().chain(self.doubts_lens.then_some(Warning::LensDoesNotFit))
    }

    pub(crate) fn locate(&self, detection: &Detection) -> Option<Sighting> {
        let square = self.best.square(detection)?;
        let pose = PoseInMetres::new(square.centre[0], square.centre[1], square.yaw);
        Some(Sighting { tag: detection.tag, pose })
    }

    /// Of x, y and yaw.
    pub(crate) fn covariance(&self, detection: &Detection) -> Option<Matrix3<f64>> {
        let square = self.best.square(detection)?;
        let [x, y] = square.centre;
        let own = Vector3::new(square.side / 2.0, square.side / 2.0, 1.0) * detection.error;
        let variances = own.zip_map(&UNSEEN_ERROR.into(), |a, b: f64| a * a + b * b);
        let mut covariance = Matrix3::from_diagonal(&variances);
        let mut add = |change: Vector3<f64>| covariance += change * change.transpose();
        for other in &self.others {
            let other = other.square(detection)?;
            let turn = wrap_angle(other.yaw - square.yaw);
            add(Vector3::new(other.centre[0] - x, other.centre[1] - y, turn));
        }
        if detection.tag.is_robot() {
            // A tag that looks too large may be higher up, and so nearer to the camera's foot.
            let excess = (square.side / self.best.tag_size).ln().abs() - 2.0 * detection.error;
            let [foot_x, foot_y] = self.camera().foot();
            add(Vector3::new(x - foot_x, y - foot_y, 0.0) * excess.max(0.0));
        }
        Some(covariance)
    }
}

/// The `trusting` fit, unless the one that doubts the user is far better.
fn better(
    trusting: Option<Calibration>,
    doubting: impl FnOnce() -> Option<Calibration>,
) -> Option<Calibration> {
    if trusting.as_ref().is_some_and(|fit| fit.cost < COST_OF_DOUBT) {
        return trusting;
    }
    let doubting = doubting().map(|fit| Calibration { cost: fit.cost + COST_OF_DOUBT, ..fit });
    trusting.into_iter().chain(doubting).min_by(|a, b| a.cost.total_cmp(&b.cost))
}

pub(super) fn missing_floor_tags(tags: &[Detection]) -> Vec<Tag> {
    FLOOR_TAGS.into_iter().filter(|&tag| tags.iter().all(|found| found.tag != tag)).collect()
}

/// The four floor tags, which must go anticlockwise.
pub(super) fn floor_tags(tags: &[Detection]) -> Result<[Detection; 4], Problem> {
    let found = FLOOR_TAGS.map(|tag| tags.iter().find(|found| found.tag == tag).copied());
    let [Some(a), Some(b), Some(c), Some(d)] = found else {
        return Err(match tags {
            [] => Problem::NoTags,
            _ => Problem::FloorTagsMissing(missing_floor_tags(tags)),
        });
    };
    let floor = [a, b, c, d];
    let turns_left = |index: usize| {
        let [a, b, c] = [0, 1, 2].map(|next| floor[(index + next) % 4].centre());
        // The picture's y goes down.
        (b[0] - a[0]) * (c[1] - b[1]) < (b[1] - a[1]) * (c[0] - b[0])
    };
    if (0..4).all(turns_left) { Ok(floor) } else { Err(Problem::FloorTagsOutOfOrder) }
}
