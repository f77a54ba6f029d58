//! Frame differencing: finds the changed regions of a picture, where a new tag may be.

use image::GrayImage;

use super::lens::Pixel;
use super::region::Region;

/// Blocks of `BLOCK` pixels a side are compared, at every `STEP`th pixel.
const BLOCK: usize = 32;
const STEP: usize = 4;
/// A block has changed if this many of its samples differ by this many grey levels.
const CHANGED_SAMPLES: usize = 4;
const CHANGED_GREY: u8 = 36;

type Samples = [u8; (BLOCK / STEP) * (BLOCK / STEP)];

#[derive(Default)]
pub(super) struct ChangeDetector {
    /// Each block as it was when it last counted as changed, so that a slow change adds up.
    blocks: Vec<Samples>,
}

impl ChangeDetector {
    /// Regions that do not overlap, and that hold each changed block with `margin` pixels to spare.
    /// A change at a pixel that `is_explained` is postponed while that holds.
    pub(super) fn in_picture(
        &mut self,
        picture: &GrayImage,
        margin: f64,
        is_explained: impl Fn(Pixel) -> bool,
    ) -> Vec<Region> {
        let (width, greys) = (picture.width() as usize, picture.as_raw().as_slice());
        let (across, down) = (width / BLOCK, picture.height() as usize / BLOCK);
        let is_first = self.blocks.len() != across * down;
        self.blocks.resize(across * down, [0; _]);
        let mut regions: Vec<Region> = Vec::new();
        for (index, before) in self.blocks.iter_mut().enumerate() {
            let (left, top) = (index % across * BLOCK, index / across * BLOCK);
            let (mut now, mut changed) = (*before, 0);
            for (sample, grey) in now.iter_mut().enumerate() {
                let (x, y) = (sample % (BLOCK / STEP) * STEP, sample / (BLOCK / STEP) * STEP);
                let new = greys[(top + y) * width + left + x];
                changed += usize::from(grey.abs_diff(new) >= CHANGED_GREY);
                *grey = new;
            }
            let centre = [left, top].map(|edge| (edge + BLOCK / 2) as f64);
            if is_first {
                *before = now;
            } else if changed >= CHANGED_SAMPLES && !is_explained(centre) {
                *before = now;
                let corners =
                    [[left, top], [left + BLOCK, top + BLOCK]].map(|at| at.map(|i| i as f64));
                let mut region = Region::around(&corners, margin, picture.dimensions());
                while let Some(other) = regions.iter().position(|other| other.overlaps(&region)) {
                    region = region.with(&regions.swap_remove(other));
                }
                regions.push(region);
            }
        }
        regions
    }
}
