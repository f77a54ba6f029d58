//! Drawn floors and checks that the vision tests share.

mod accuracy;
mod photos;
mod pictures;
mod random_floor;
mod reading;
mod tracking;

use std::f64::consts::FRAC_PI_2;

use image::GrayImage;
use womper_core::games::grid::Size;
use womper_core::games::puzzle::Puzzle;

use self::accuracy::PoseError;
use self::random_floor::RandomFloor;
use super::detection::Detection;
use super::*;
use crate::geometry::PoseInMetres;

const TAG_HEIGHT: f64 = 0.2;

fn robot(tag: u16, x: f64, y: f64) -> PlacedTag {
    let pose = PoseInMetres::new(x, y, FRAC_PI_2);
    PlacedTag { tag: Tag(tag), pose, size: DEFAULT_TAG_SIZE, height: TAG_HEIGHT }
}

/// A small and tidy picture of three robots. The four floor tags come first.
fn plain_floor() -> RandomFloor {
    let (board, dimensions) = (Size::STANDARD, Dimensions::default());
    let mut tags = PlacedTag::floor_tags(board, dimensions.tile_size, FLOOR_TAG_SIZE).to_vec();
    tags.extend([robot(10, 1.5, 1.5), robot(11, 1.0, 1.5), robot(30, 0.0, 0.5)]);
    RandomFloor {
        puzzle: Puzzle::HotSpot("..GR/..../B.../....".parse().unwrap()),
        board,
        dimensions: Dimensions { tag_height: Some(TAG_HEIGHT), ..dimensions },
        tags,
        mount: CameraMount { picture_size: (960, 800), ..CameraMount::default() },
        defects: ImageDefects { noise: 0.0, ..ImageDefects::default() },
    }
}

/// Changes each grey on the right part of `tag`, as glare or a shadow does.
fn half_spoilt(mut picture: GrayImage, tag: &Detection, spoil: fn(u8) -> u8) -> GrayImage {
    for (x, y, pixel) in picture.enumerate_pixels_mut() {
        let [x, y] = [f64::from(x) - tag.centre()[0], f64::from(y) - tag.centre()[1]];
        if x > 0.15 * tag.side() && x.hypot(y) < tag.side() {
            pixel.0[0] = spoil(pixel.0[0]);
        }
    }
    picture
}

#[track_caller]
fn assert_accurate(errors: Result<Vec<PoseError>, String>) {
    for error in errors.unwrap() {
        assert!(error.metres < 0.01 && error.radians.to_degrees() < 1.5, "{error:?}");
        assert!(error.deviations < 4.0, "the covariance is too hopeful: {error:?}");
    }
}
