//! The camera over the board, and the tags that it sees.

use std::f64::consts::FRAC_PI_2;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use womper_core::games::grid::Size;

use super::bridge::IMAGE_TOPIC;
use super::shape::model_of;
use crate::output_file;
use crate::vision::{
    DEFAULT_TAG_SIZE, FLOOR_TAG_SIZE, FLOOR_TAGS, PATTERN_CELLS, Pattern, SQUARE_CELLS, Tag,
    floor_tag_tiles,
};

/// Pictures a second.
const RATE: f64 = 5.0;
/// From straight down, in radians: a webcam on a tall stand to the south of the board.
const TILT: f64 = 25_f64.to_radians();
/// Across the picture, in radians.
const FIELD_OF_VIEW: f64 = 1.1;
/// The picture's height over its width.
const ASPECT: f64 = 0.75;
/// The least and the greatest width of the picture. A larger board needs more pixels for its tags.
const WIDTHS: [f64; 2] = [1280.0, 3840.0];
/// Pixels across the picture for each metre of the camera's height.
const WIDTH_PER_METRE: f64 = 440.0;
const PIXELS_PER_CELL: u32 = 16;

/// Writes each tag's picture to a file in this folder, since SDF cannot embed a picture.
pub(super) struct TagPictures(PathBuf);

impl TagPictures {
    pub fn new(folder: &Path) -> anyhow::Result<Self> {
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        Ok(Self(std::path::absolute(folder)?))
    }

    /// A robot's tag, `height` metres above its model's origin.
    pub fn on_robot(&self, tag: Tag, height: f64) -> anyhow::Result<String> {
        self.visual(tag, DEFAULT_TAG_SIZE, height)
    }

    /// A card, which lies just over the flat shapes of its tile.
    pub fn on_tile(&self, tag: Tag, tile_size: f64) -> anyhow::Result<String> {
        self.visual(tag, FLOOR_TAG_SIZE.min(0.6 * tile_size), 0.008 * tile_size)
    }

    /// A model for each floor tag.
    pub fn around(&self, size: Size, tile_size: f64) -> anyhow::Result<String> {
        let model = |(tag, tile): (Tag, [f64; 2])| {
            let visual = self.visual(tag, FLOOR_TAG_SIZE, 0.0)?;
            Ok(model_of(&format!("floor_tag_{}", tag.0), tile, &visual, tile_size))
        };
        FLOOR_TAGS.into_iter().zip(floor_tag_tiles(size)).map(model).collect()
    }

    /// A tag's `<visual>`, with the top edge toward the model's x axis.
    fn visual(&self, tag: Tag, square: f64, height: f64) -> anyhow::Result<String> {
        let pattern = Pattern::of(tag).with_context(|| format!("there is no {tag}"))?;
        let path = self.0.join(format!("tag_{}.png", tag.0));
        output_file::write(&path, &pattern.png(PIXELS_PER_CELL)?)?;
        Ok(format!(
            include_str!("templates/tag.sdf"),
            number = tag.0,
            height = height,
            side = square * f64::from(PATTERN_CELLS) / f64::from(SQUARE_CELLS),
            picture = path.to_string_lossy().replace('&', "&amp;").replace('<', "&lt;"),
        ))
    }
}

/// The camera's SDF, at the lowest height that shows the floor tags and every parked robot's tag,
/// which is `tag_height` above the floor.
pub(super) fn camera(size: Size, tile_size: f64, tag_height: f64) -> String {
    let [[west, south], _, [east, north], _] = floor_tag_tiles(size);
    let span = |from: f64, to: f64| (to - from) * tile_size + 2.0 * FLOOR_TAG_SIZE;
    let half_across = (FIELD_OF_VIEW / 2.0).tan();
    let half_up = (half_across * ASPECT).atan();
    let (near, far) = (TILT - half_up, TILT + half_up);
    // For each metre of height: the floor from the near edge to the far, and along the near edge.
    let depth = far.tan() - near.tan();
    let breadth = 2.0 * half_across * half_up.cos() / near.cos();
    let above_tags = (span(south, north) / depth).max(span(west, east) / breadth);
    let z = tag_height + above_tags;
    let width = ((z * WIDTH_PER_METRE).clamp(WIDTHS[0], WIDTHS[1]) / 16.0).ceil() * 16.0;
    format!(
        include_str!("templates/overhead_camera.sdf"),
        x = (west + east) / 2.0 * tile_size,
        y = (south + north) / 2.0 * tile_size - above_tags * (near.tan() + far.tan()) / 2.0,
        z = z,
        pitch = FRAC_PI_2 - TILT,
        topic = IMAGE_TOPIC,
        rate = RATE,
        field_of_view = FIELD_OF_VIEW,
        width = width,
        height = width * ASPECT,
    )
}

#[cfg(test)]
mod tests {
    use womper_core::games::grid::Spot;

    use super::*;

    #[test]
    fn the_camera_sees_the_tag_of_a_tall_robot_on_every_parking_spot() {
        let (tile_size, tag_height) = (0.5, 0.25);
        let sdf = camera(Size::STANDARD, tile_size, tag_height);
        let pose = sdf.split("pose>").nth(1).unwrap().split([' ', '<']).take(3);
        let pose: Vec<f64> = pose.map(|number| number.parse().unwrap()).collect();
        for spot in Spot::around(Size::STANDARD) {
            let east = (f64::from(spot.x) * tile_size - pose[0]).abs() + DEFAULT_TAG_SIZE;
            for edge in [-DEFAULT_TAG_SIZE, DEFAULT_TAG_SIZE] {
                let north = f64::from(spot.y) * tile_size + edge - pose[1];
                let down = pose[2] - tag_height;
                let ahead = down * TILT.cos() + north * TILT.sin();
                let up = north * TILT.cos() - down * TILT.sin();
                let half_across = ahead * (FIELD_OF_VIEW / 2.0).tan();
                assert!(east < half_across && up.abs() < half_across * ASPECT, "{spot}");
            }
        }
    }
}
