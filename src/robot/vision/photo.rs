//! Reads a single picture, of a board whose size may be unknown.

use std::f64::consts::TAU;

use image::GrayImage;
use itertools::Itertools;
use womper_core::games::grid::{Size, TileSet};
use womper_core::games::hotspot::Colour;

use super::calibration::{Calibration, floor_tags};
use super::camera_model::CameraModel;
use super::detection::{Detection, known_tags};
use super::detector::Detector;
use super::dimensions::Dimensions;
use super::homography::{Homography, UNIT_SQUARE};
use super::legibility::{check_board, weak_tags, why_no_tags};
use super::problem::Problem;
use super::tracker::View;
use super::{Tag, TagKind};

/// How far a board's aspect ratio may be from the first estimate, which ignores the lens.
const ASPECT_TOLERANCE: f64 = 0.15;
/// How far from a tile's centre people put pieces, in tiles, and how often they miss the tile.
const PLACING_ERROR: f64 = 0.12;
const OUTLIER_SHARE: f64 = 0.05;
/// In the units of [`Calibration::cost`]: the prior in favour of 4x4 when the robots are Hot
/// Spot's.
const HOT_SPOT_BONUS: f64 = 15.0;

/// What the picture shows, and the size of the board if that was given or could be told.
pub fn look_at_photo(
    detector: &mut Detector,
    picture: &GrayImage,
    dimensions: Dimensions,
    board: Option<Size>,
) -> (View, Option<Size>) {
    let all_tags = match detector.find_all(picture) {
        Ok(tags) => tags,
        Err(problem) => return (View::refused(problem), None),
    };
    let detections = known_tags(&all_tags);
    let model = |board| CameraModel {
        picture_size: picture.dimensions(),
        board,
        dimensions,
        lens: None,
        trusts_tag_size: true,
        is_laid_by_eye: false,
    };
    let fitted = match (detections.iter().map(|found| found.tag).duplicates().next(), board) {
        _ if detections.is_empty() => Err(why_no_tags(picture)),
        (Some(tag), _) => Err(Problem::Twice(tag)),
        (None, Some(board)) => Calibration::new(model(board), &detections, f64::INFINITY),
        (None, None) => likeliest_board(&detections, model),
    };
    let mut problem = fitted.as_ref().err().cloned();
    let calibration = fitted.ok();
    let board = calibration.as_ref().map(|it| it.model.board);
    let mut warnings = weak_tags(picture, &detections).collect_vec();
    if let Some(calibration) = &calibration {
        warnings.extend(calibration.warnings());
        problem = check_board(picture, &all_tags, calibration, &mut warnings);
    }
    (View { detections, calibration, problem, warnings }, board)
}

/// The floor tags give the board's aspect ratio. The size follows from how large the robots' tags
/// look, and from which grid puts the pieces on the centres of tiles.
fn likeliest_board(
    tags: &[Detection],
    model: impl Fn(Size) -> CameraModel,
) -> Result<Calibration, Problem> {
    let aspect_ratio = aspect_ratio(&floor_tags(tags)?).ok_or(Problem::NotABoard)?;
    let is_hot_spot = tags.iter().all(|found| found.tag < Tag::WUMPUS)
        && tags.iter().any(|found| {
            matches!(found.tag.kind(), Some(TagKind::Robot(Colour::Green | Colour::Blue)))
        });
    let sides = || 2..=TileSet::SIDE as u8;
    let boards = sides().cartesian_product(sides()).map(|(w, h)| Size::new(w, h)).filter(|board| {
        let own_ratio = f64::from(board.width + 1) / f64::from(board.height + 1);
        (own_ratio / aspect_ratio).ln().abs() < ASPECT_TOLERANCE
    });
    let prior = |board: Size| {
        let bonus = if is_hot_spot && board == Size::STANDARD { HOT_SPOT_BONUS } else { 0.0 };
        // A grid twice as fine has the pieces on its centres too, so a tie goes to the smaller
        // board.
        2.0 * (board.area() as f64).ln() - bonus
    };
    let least_placing_cost = pieces(tags).count() as f64 * offset_cost(0.0);
    let (mut best, mut best_cost) = (None, f64::INFINITY);
    // The usual board goes first, since a good fit saves work on all the others.
    for board in boards.sorted_by_key(|&board| board != Size::STANDARD) {
        let max_cost = best_cost - prior(board) - least_placing_cost;
        if max_cost < 0.0 {
            continue;
        }
        let Ok(calibration) = Calibration::new(model(board), tags, max_cost) else { continue };
        let cost = calibration.cost + placing_cost(&calibration, tags) + prior(board);
        if cost < best_cost {
            best = Some(calibration);
            best_cost = cost;
        }
    }
    best.ok_or(Problem::NotABoard)
}

/// The distance from tag 0 to tag 1 over that from tag 0 to tag 3. Squeezing the floor into a
/// square squeezes each floor tag by as much, however it is turned.
fn aspect_ratio(floor: &[Detection; 4]) -> Option<f64> {
    let squeeze = Homography::between(floor.map(|tag| tag.centre()), UNIT_SQUARE)?;
    let log_ratios = floor.map(|tag| {
        let [a, b, c, d] = tag.corners.map(|corner| squeeze.apply(corner));
        let extent = |axis: usize| (a[axis] - c[axis]).hypot(b[axis] - d[axis]);
        (extent(1) / extent(0)).ln()
    });
    Some((log_ratios.iter().sum::<f64>() / 4.0).exp())
}

/// Twice the negative log likelihood of the robots' and the cards' positions.
fn placing_cost(calibration: &Calibration, tags: &[Detection]) -> f64 {
    let model = &calibration.model;
    let costs = pieces(tags).filter_map(|found| calibration.locate(found)).map(|sighting| {
        let place = sighting.pose.in_tiles(model.dimensions.tile_size);
        if place.tile(model.board).is_none() {
            return 0.0;
        }
        offset_cost((place.x - place.x.round()).hypot(place.y - place.y.round()))
    });
    costs.sum()
}

/// For one piece that lies `offset` tiles from the centre of its tile.
fn offset_cost(offset: f64) -> f64 {
    let deviations = offset / PLACING_ERROR;
    let density = (-deviations * deviations / 2.0).exp() / (TAU * PLACING_ERROR * PLACING_ERROR);
    -2.0 * (OUTLIER_SHARE + (1.0 - OUTLIER_SHARE) * density).ln()
}

fn pieces(tags: &[Detection]) -> impl Iterator<Item = &Detection> {
    tags.iter().filter(|found| !found.is_floor())
}
