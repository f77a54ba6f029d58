//! Finds tags in a picture.

use image::GrayImage;

use super::Tag;
use super::apriltag::Library;
use super::detection::{Detection, merge};
use super::lens::Pixel;
use super::picture::has_memory_for;
use super::problem::{MAX_TAGS, Problem};
use super::refine::refine;
use super::region::Region;

/// The most memory that the C library takes for each pixel that it searches, in bytes. It does not
/// check whether it got any.
const BYTES_PER_PIXEL: f64 = 80.0;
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

pub struct Detector(Library);

impl Detector {
    pub fn new() -> Result<Self, Problem> {
        Library::new().map(Self).ok_or(Problem::OutOfMemory)
    }

    /// Every tag that any [`Pass`] finds.
    pub(super) fn find_all(&mut self, picture: &GrayImage) -> Result<Vec<Detection>, Problem> {
        let whole = Region::whole(picture.dimensions());
        let mut found = Vec::new();
        for pass in [Pass::Plain, Pass::Smoothed, Pass::Halved, Pass::Doubled] {
            // The slowest pass is worth its time only if some tag is small, as others may be smaller.
            if pass != Pass::Doubled || found.iter().any(|d: &Detection| d.side() < SMALL_SIDE) {
                self.find(picture, &whole, pass, &mut found)?;
            }
        }
        Ok(found)
    }

    /// The tags that [`Pass::Plain`] finds, in order of their numbers.
    pub(super) fn find_plain(&mut self, picture: &GrayImage) -> Result<Vec<Detection>, Problem> {
        let mut found = Vec::new();
        self.find(picture, &Region::whole(picture.dimensions()), Pass::Plain, &mut found)?;
        Ok(found)
    }

    /// Adds the tags in `region` to those that are `known`.
    pub(super) fn find(
        &mut self,
        picture: &GrayImage,
        region: &Region,
        pass: Pass,
        known: &mut Vec<Detection>,
    ) -> Result<(), Problem> {
        let (width, height) = (region.columns.len(), region.rows.len());
        let decimation = ((width * height) as f64 / MAX_SEARCHED_PIXELS).sqrt().ceil();
        let (zoom, decimation) = match pass {
            Pass::Plain | Pass::Smoothed => (1, decimation),
            Pass::Halved => (1, decimation * 2.0),
            Pass::Doubled if decimation > 1.0 => (1, (decimation / 2.0).ceil()),
            Pass::Doubled => (2, 1.0),
        };
        let pixels = (width * height * zoom * zoom) as f64;
        if !has_memory_for((pixels + BYTES_PER_PIXEL * pixels / decimation.powi(2)) as usize) {
            return Err(Problem::OutOfMemory);
        } else if pixels == 0.0 {
            return Ok(());
        }
        // Smoothing also turns repeated pixels into an interpolation.
        let sigma = if pass == Pass::Smoothed || zoom > 1 { 0.8 } else { 0.0 };
        let raw_tags =
            self.0.detect(&mut copy_region(picture, region, zoom), decimation as f32, sigma);
        if raw_tags.len() > MAX_TAGS {
            return Err(Problem::TooManyTags);
        }

        let origin = [region.columns.start, region.rows.start].map(f64::from);
        let found = raw_tags.into_iter().filter_map(|raw| {
            let in_picture = |corner: Pixel| [0, 1].map(|i| origin[i] + corner[i] / zoom as f64);
            let (tag, corners) = (Tag(raw.number), raw.corners.map(in_picture));
            let mut rough = Detection { tag, corners, error: 0.0, blur: 0.0 };
            rough.error = 2.0 * UNREFINED_ERROR / rough.side();
            rough.blur = (rough.side() / 16.0).max(1.5);
            if known.iter().any(|other| other.coincides_with(&rough)) {
                return None;
            }
            // A pattern that needed correcting and then does not fit may be no tag at all.
            refine(picture, &rough).or((raw.corrected_bits == 0).then_some(rough))
        });
        let found: Vec<_> = found.collect();
        merge(known, found);
        Ok(())
    }
}

fn copy_region(picture: &GrayImage, region: &Region, zoom: usize) -> GrayImage {
    let (width, height) = (region.columns.len() * zoom, region.rows.len() * zoom);
    let mut copy = GrayImage::new(width as u32, height as u32);
    for (index, target) in copy.chunks_exact_mut(width).enumerate() {
        let row = region.rows.start as usize + index / zoom;
        let start = row * picture.width() as usize + region.columns.start as usize;
        let source = &picture.as_raw()[start..start + region.columns.len()];
        if zoom == 1 {
            target.copy_from_slice(source);
        } else {
            target.chunks_exact_mut(zoom).zip(source).for_each(|(run, &grey)| run.fill(grey));
        }
    }
    copy
}
