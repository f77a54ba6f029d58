//! Where a drawn camera hangs, and what lens it has.

use smart_default::SmartDefault;
use womper_core::games::grid::Size;

use crate::vision::camera::Camera;
use crate::vision::homography;
use crate::vision::lens::{Distortion, Lens};
use crate::vision::tags::floor_tag_tiles;

/// How much floor to show beyond the floor tags' centres, in tiles.
const BORDER: f64 = 0.4;

/// Angles are in radians.
#[derive(SmartDefault, Clone, Copy, Debug)]
pub struct CameraMount {
    #[default((1280, 960))]
    pub picture_size: (u32, u32),
    /// Across the picture's diagonal, before distortion.
    #[default(72_f64.to_radians())]
    pub field_of_view: f64,
    /// The first radial coefficient. Below 0 is barrel distortion, as in most webcams.
    pub distortion: f64,
    /// From straight down.
    #[default(20_f64.to_radians())]
    pub tilt: f64,
    /// The direction of the tilt: 0 is towards the top of the picture.
    pub tilt_direction: f64,
    /// Around the vertical: with 0, north is up.
    pub turn: f64,
    /// From the middle of the board to where the camera aims, in metres.
    pub aim: [f64; 2],
}

impl CameraMount {
    /// The camera, as near as it can be while it sees all of the floor tags.
    pub(in crate::vision) fn camera(&self, board: Size, tile_size: f64) -> Camera {
        let (width, height) = (f64::from(self.picture_size.0), f64::from(self.picture_size.1));
        let focal = width.hypot(height) / 2.0 / (self.field_of_view / 2.0).tan();
        let lens = Lens {
            focal: [focal; 2],
            centre: [width / 2.0, height / 2.0],
            // The second coefficient keeps the model from folding back inside the picture.
            distortion: Distortion::radial(self.distortion, self.distortion.powi(2)),
        };
        let (sin, cos) = self.tilt_direction.sin_cos();
        let vertical = [sin, cos].map(|share| share * self.tilt.tan());
        let middle = [board.width, board.height].map(|tiles| f64::from(tiles - 1) / 2.0);
        let target = [0, 1].map(|i| middle[i] * tile_size + self.aim[i]);
        let corners = floor_tag_tiles(board)
            .map(|tile| [0, 1].map(|i| (tile[i] + BORDER.copysign(tile[i])) * tile_size));
        let mut distance = tile_size;
        loop {
            let camera = Camera::aimed(lens, target, distance, vertical, self.turn);
            let is_in_view = |corner| {
                let pixel = camera.project(corner, 0.0);
                pixel.is_some_and(|[x, y]| (0.0..width).contains(&x) && (0.0..height).contains(&y))
            };
            if corners.into_iter().all(is_in_view) {
                return camera;
            }
            distance *= 1.01;
        }
    }

    /// How many pixels a metre takes where the floor is farthest away.
    pub fn least_pixels_per_metre(&self, board: Size, tile_size: f64) -> f64 {
        const STEP: f64 = 0.01;
        let camera = self.camera(board, tile_size);
        let steps = itertools::iproduct!(floor_tag_tiles(board), [[STEP, 0.0], [0.0, STEP]]);
        let scales = steps.filter_map(|(tile, step)| {
            let from = camera.project(tile.map(|tiles| tiles * tile_size), 0.0)?;
            let to = camera.project([0, 1].map(|i| tile[i] * tile_size + step[i]), 0.0)?;
            Some(homography::distance(from, to) / STEP)
        });
        scales.fold(f64::INFINITY, f64::min)
    }
}
