//! Finds tags in a picture, with the `apriltag` crate.

use apriltag::{Family, Image};
use image::GrayImage;

use super::Tag;
use super::detection::{Detection, merge};
use super::lens::Pixel;
use super::refine::refine;
use super::region::Region;

/// The C library reads out of bounds on a picture of a few pixels.
const SHORTEST_SIDE: u32 = 24;
const CORRECTED_BITS: usize = 2;
/// A larger picture is searched at a lower resolution. Tags are still read at full resolution.
const MAX_SEARCHED_PIXELS: f64 = 3.2e6;
/// A tag with a shorter side, in pixels, makes [`Pass::Doubled`] worth running.
const SMALL_SIDE: f64 = 32.0;
/// How far the library's own corners are typically out, in pixels.
const UNREFINED_ERROR: f64 = 0.3;

/// How to prepare a picture for the search. Each pass finds some tags that the others miss.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Pass {
    Plain,
    /// For noise.
    Smoothed,
    /// For blur.
    Halved,
    /// For tags of under about 20 pixels.
    Doubled,
}

pub(crate) struct Detector(apriltag::Detector);

impl Detector {
    pub(crate) fn new() -> Result<Self, apriltag::Error> {
        let builder = apriltag::Detector::builder();
        builder.add_family_bits(Family::tag_36h11(), CORRECTED_BITS).build().map(Self)
    }

    /// Every tag that any [`Pass`] finds.
    pub(super) fn find_all(&mut self, picture: &GrayImage) -> Vec<Detection> {
        let whole = Region::whole(picture.dimensions());
        let mut found = Vec::new();
        for pass in [Pass::Plain, Pass::Smoothed, Pass::Halved, Pass::Doubled] {
            // The slowest pass is worth its time only if some tag is small, as others may be smaller.
            if pass != Pass::Doubled || found.iter().any(|d: &Detection| d.side() < SMALL_SIDE) {
                let more = self.find(picture, &whole, pass, &found);
                merge(&mut found, more);
            }
        }
        found
    }

    /// The tags in `region`, except the tags that are `known`.
    pub(super) fn find(
        &mut self,
        picture: &GrayImage,
        region: &Region,
        pass: Pass,
        known: &[Detection],
    ) -> Vec<Detection> {
        let (width, height) = (region.columns.len(), region.rows.len());
        let decimation = ((width * height) as f64 / MAX_SEARCHED_PIXELS).sqrt().ceil();
        let (zoom, decimation) = match pass {
            Pass::Plain | Pass::Smoothed => (1, decimation),
            Pass::Halved => (1, decimation * 2.0),
            Pass::Doubled if decimation > 1.0 => (1, (decimation / 2.0).ceil()),
            Pass::Doubled => (2, 1.0),
        };
        if (width.min(height) as f64) < f64::from(SHORTEST_SIDE) * decimation {
            return Vec::new();
        }
        let Some(copy) = copy_region(picture, region, zoom) else { return Vec::new() };
        self.0.set_decimation(decimation as f32);
        // Smoothing also turns repeated pixels into an interpolation.
        self.0.set_sigma(if pass == Pass::Smoothed || zoom > 1 { 0.8 } else { 0.0 });

        let origin = [region.columns.start, region.rows.start].map(f64::from);
        let found = self.0.detect(&copy).into_iter().filter_map(|raw| {
            let in_picture = |corner: Pixel| [0, 1].map(|i| origin[i] + corner[i] / zoom as f64);
            let (tag, corners) = (Tag(raw.id() as u16), raw.corners().map(in_picture));
            let mut rough = Detection { tag, corners, error: 0.0, blur: 0.0 };
            rough.error = 2.0 * UNREFINED_ERROR / rough.side();
            rough.blur = (rough.side() / 16.0).max(1.5);
            if known.iter().any(|other| other.coincides_with(&rough)) {
                return None;
            }
            // A pattern that needed correcting and then does not fit may be no tag at all.
            refine(picture, &rough).or((raw.hamming() == 0).then_some(rough))
        });
        found.collect()
    }
}

fn copy_region(picture: &GrayImage, region: &Region, zoom: usize) -> Option<Image> {
    let (width, height) = (region.columns.len() * zoom, region.rows.len() * zoom);
    let mut copy = Image::zeros_with_stride(width, height, width).ok()?;
    for (index, target) in copy.as_slice_mut().chunks_exact_mut(width).enumerate() {
        let row = region.rows.start as usize + index / zoom;
        let start = row * picture.width() as usize + region.columns.start as usize;
        let source = &picture.as_raw()[start..start + region.columns.len()];
        if zoom == 1 {
            target.copy_from_slice(source);
        } else {
            target.chunks_exact_mut(zoom).zip(source).for_each(|(run, &grey)| run.fill(grey));
        }
    }
    Some(copy)
}
