//! A safe handle on the AprilTag C library, version 3.4.5.
//!
//! The `apriltag` crate would do this, but it bundles version 3.2.0, which writes out of bounds when
//! a quad's corners are NaN.

#![allow(unsafe_code)]

use std::ptr::NonNull;
use std::slice::from_raw_parts;

use apriltag_sys as sys;
use image::GrayImage;

use super::lens::Pixel;

const CORRECTED_BITS: i32 = 2;

pub(super) struct RawTag {
    pub number: u16,
    pub corrected_bits: i32,
    pub corners: [Pixel; 4],
}

/// A detector of the family tag36h11.
pub(super) struct Library {
    detector: NonNull<sys::apriltag_detector_t>,
    family: NonNull<sys::apriltag_family_t>,
}

impl Library {
    /// `None` if there is no memory for it.
    pub(super) fn new() -> Option<Self> {
        // SAFETY: both pointers are checked for null, and are freed only in `drop`.
        unsafe {
            let family = NonNull::new(sys::tag36h11_create())?;
            let detector = NonNull::new(sys::apriltag_detector_create())?;
            sys::apriltag_detector_add_family_bits(
                detector.as_ptr(),
                family.as_ptr(),
                CORRECTED_BITS,
            );
            Some(Self { detector, family })
        }
    }

    /// The library may blur `picture` in place. It reads out of bounds on a picture of a few pixels,
    /// so each side must keep 24 after the `decimation`.
    pub(super) fn detect(
        &mut self,
        picture: &mut GrayImage,
        decimation: f32,
        sigma: f32,
    ) -> Vec<RawTag> {
        const SHORTEST_SIDE: f32 = 24.0;
        let (width, height) = (picture.width() as i32, picture.height() as i32);
        if (width.min(height) as f32) < SHORTEST_SIDE * decimation {
            return Vec::new();
        }
        let mut image = sys::image_u8_t { width, height, stride: width, buf: picture.as_mut_ptr() };
        // SAFETY: `image` describes the picture's buffer, which outlives the call. The result is an
        // array of `size` pointers to detections, which are copied before it is freed.
        unsafe {
            let detector = self.detector.as_mut();
            detector.quad_decimate = decimation;
            detector.quad_sigma = sigma;
            let Some(found) = sys::apriltag_detector_detect(detector, &mut image).as_mut() else {
                return Vec::new();
            };
            let first = found.data.cast::<*const sys::apriltag_detection_t>();
            let tags = (0..found.size as usize).map(|index| &**first.add(index));
            let copy = |tag: &sys::apriltag_detection_t| RawTag {
                number: tag.id as u16,
                corrected_bits: tag.hamming,
                corners: tag.p,
            };
            let tags = tags.map(copy).collect();
            sys::apriltag_detections_destroy(found);
            tags
        }
    }
}

impl Drop for Library {
    fn drop(&mut self) {
        // SAFETY: nothing else holds these pointers, and the detector, which uses the family, goes first.
        unsafe {
            sys::apriltag_detector_destroy(self.detector.as_ptr());
            sys::tag36h11_destroy(self.family.as_ptr());
        }
    }
}

/// For each tag of the family, its 6x6 data cells in reading order from the highest of 36 bits.
pub(super) fn codes() -> Vec<u64> {
    // SAFETY: the family is checked for null, and its arrays are read within their stated lengths.
    unsafe {
        let Some(family) = sys::tag36h11_create().as_mut() else { return Vec::new() };
        let places =
            [family.bit_x, family.bit_y].map(|it| from_raw_parts(it, family.nbits as usize));
        // The library has the cells in another order, and counts their columns and rows from 1.
        let in_reading_order = |code: &u64| {
            let cells = (0..36).rev().zip(places[0].iter().zip(places[1]));
            cells.map(|(bit, (x, y))| (code >> bit & 1) << (36 - 6 * (y - 1) - x)).sum()
        };
        let codes = from_raw_parts(family.codes, family.ncodes as usize);
        let codes = codes.iter().map(in_reading_order).collect();
        sys::tag36h11_destroy(family);
        codes
    }
}
