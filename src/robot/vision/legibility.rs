//! Warns of pictures and tags that are hard to read, and of squares that could not be read at all.

use image::GrayImage;
use itertools::{Itertools, iproduct};

use super::calibration::Calibration;
use super::camera_model::{CameraModel, Estimate};
use super::detection::Detection;
use super::homography::{Homography, UNIT_SQUARE, distance};
use super::lens::Pixel;
use super::pattern::SQUARE_CELLS;
use super::picture::grey;
use super::problem::{Problem, Warning};

/// A picture is blank if all but a few of its pixels are within this many grey levels.
const BLANK_RANGE: u8 = 32;
const BLANK_SAMPLES: u32 = 64;
/// In pixels. Tags of 20 are read reliably, and the measured side is a little short.
const SMALLEST_SIDE: f64 = 18.0;
/// The grey level above which a tag's black border is washed out.
const BRIGHTEST_BLACK: f64 = 150.0;
/// A window is sampled this many times along each side, and is this many sides of a tag wide.
const SAMPLES: usize = 13;
const WINDOW: f64 = 1.25;
/// How far from each tile's centre windows are tried, in tiles.
const OFFSETS: [f64; 7] = [-0.3, -0.2, -0.1, 0.0, 0.1, 0.2, 0.3];
/// A window looks like a tag if it has this share of the edges of the tags that were read.
const TAG_LIKE: f64 = 0.42;
/// A window this near to a tag that was read shows that tag or its robot, in tiles.
const TAKEN: f64 = 0.6;

/// Why a picture has no tags.
pub(super) fn why_no_tags(picture: &GrayImage) -> Problem {
    let at = |index: u32, side: u32| (2 * index + 1) * side / (2 * BLANK_SAMPLES);
    let pixels = iproduct!(0..BLANK_SAMPLES, 0..BLANK_SAMPLES);
    let greys =
        pixels.map(|(x, y)| picture[(at(x, picture.width()), at(y, picture.height()))].0[0]);
    let greys = greys.sorted().collect_vec();
    let ends = greys.len() / 200;
    if greys[greys.len() - 1 - ends] - greys[ends] < BLANK_RANGE {
        Problem::Blank
    } else {
        Problem::NoTags
    }
}

/// The first tag that is too small, and the first that is too bright.
pub(super) fn weak_tags(
    picture: &GrayImage,
    tags: &[Detection],
) -> impl Iterator<Item = Warning> + use<> {
    let small = tags.iter().find(|found| found.side() < SMALLEST_SIDE);
    let bright = tags.iter().find(|found| black_level(picture, found) > Some(BRIGHTEST_BLACK));
    let small = small.map(|found| Warning::TooSmall(found.tag));
    small.into_iter().chain(bright.map(|found| Warning::TooBright(found.tag)))
}

/// Warns of what lies on the board and is no known piece. An unreadable tag may be a piece, so it
/// is also a problem. `tags` has every tag that was read, whatever its number.
pub(super) fn check_board(
    picture: &GrayImage,
    tags: &[Detection],
    calibration: &Calibration,
    warnings: &mut Vec<Warning>,
) -> Option<Problem> {
    let CameraModel { board, dimensions, .. } = calibration.model;
    let unused = tags.iter().filter(|found| found.tag.kind().is_none());
    let on_board = unused
        .filter_map(|found| calibration.locate(found))
        .filter(|it| it.pose.in_tiles(dimensions.tile_size).tile(board).is_some());
    warnings.extend(on_board.map(|sighting| Warning::UnusedTag(sighting.tag)));
    let unreadable = unreadable_squares(picture, tags, calibration);
    warnings.extend(&unreadable);
    (!unreadable.is_empty()).then_some(Problem::UnreadableTag)
}

/// The tiles that hold no tag that was read, but something with as many sharp edges as a tag.
fn unreadable_squares(
    picture: &GrayImage,
    tags: &[Detection],
    calibration: &Calibration,
) -> Vec<Warning> {
    let read = tags.iter().filter_map(|found| edges(picture, found.centre(), found.side()));
    let read = read.sorted_by(f64::total_cmp).collect_vec();
    let Some(usual) = read.get(read.len() / 2) else { return Vec::new() };
    let Estimate { camera, tag_height, tag_size } = calibration.best;
    let tile_size = calibration.model.dimensions.tile_size;
    let edges_at = |x: f64, y: f64| {
        let [centre, east] = [0.0, tag_size].map(|dx| camera.project([x + dx, y], tag_height));
        let (centre, side) = (centre?, distance(centre?, east?));
        let reach = TAKEN * side * tile_size / tag_size;
        let is_free = tags.iter().all(|found| distance(found.centre(), centre) > reach);
        is_free.then(|| edges(picture, centre, side))?
    };
    let unreadable = calibration.model.board.tiles().filter(|tile| {
        let place = |tiles: u8, offset: f64| (f64::from(tiles) + offset) * tile_size;
        let mut windows = iproduct!(OFFSETS, OFFSETS);
        windows.any(|(x, y)| edges_at(place(tile.x, x), place(tile.y, y)) > Some(TAG_LIKE * usual))
    });
    unreadable.map(Warning::Unreadable).collect()
}

/// The mean grey of a tag's black border, at its corners and the middles of its sides.
fn black_level(picture: &GrayImage, tag: &Detection) -> Option<f64> {
    let to_picture = Homography::between(UNIT_SQUARE, tag.corners)?;
    let inset = 0.5 / f64::from(SQUARE_CELLS);
    let along = [inset, 0.5, 1.0 - inset];
    let border = iproduct!(along, along).filter(|&point| point != (0.5, 0.5));
    let greys: Option<Vec<_>> =
        border.map(|(x, y)| grey(picture, to_picture.apply([x, y]))).collect();
    greys.map(|greys| greys.iter().sum::<f64>() / greys.len() as f64)
}

/// The steps in grey between neighbouring samples around `centre`: across or down, whichever sum is
/// less, so that a line of tape counts for little.
fn edges(picture: &GrayImage, centre: Pixel, side: f64) -> Option<f64> {
    let offset = |index: usize| (index as f64 / (SAMPLES - 1) as f64 - 0.5) * WINDOW * side;
    let indices = |middle: f64, size: u32| {
        let places: [f64; SAMPLES] = std::array::from_fn(|index| middle + offset(index));
        let is_inside = places.iter().all(|at| (0.0..f64::from(size)).contains(at));
        is_inside.then(|| places.map(|at| at as usize))
    };
    let columns = indices(centre[0], picture.width())?;
    let rows = indices(centre[1], picture.height())?;
    let greys = rows.map(|y| columns.map(|x| picture.as_raw()[y * picture.width() as usize + x]));
    let (mut across, mut down) = (0, 0);
    for (along, line) in iproduct!(1..SAMPLES, 0..SAMPLES) {
        across += u32::from(greys[line][along].abs_diff(greys[line][along - 1]));
        down += u32::from(greys[along][line].abs_diff(greys[along - 1][line]));
    }
    Some(f64::from(u32::min(across, down)))
}
