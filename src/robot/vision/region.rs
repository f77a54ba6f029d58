//! A part of a picture.

use std::ops::Range;

use super::lens::Pixel;

/// A rectangle of pixels within a picture.
#[derive(Clone, Debug)]
pub(super) struct Region {
    pub columns: Range<u32>,
    pub rows: Range<u32>,
}

impl Region {
    pub(super) fn whole((width, height): (u32, u32)) -> Self {
        Self { columns: 0..width, rows: 0..height }
    }

    /// The part of a picture of `size` that holds `pixels` and a margin around them.
    pub(super) fn around(pixels: &[Pixel], margin: f64, size: (u32, u32)) -> Self {
        let span = |axis: usize, limit: u32| {
            let values = || pixels.iter().map(|pixel| pixel[axis]);
            let low = values().fold(f64::INFINITY, f64::min) - margin;
            let high = values().fold(f64::NEG_INFINITY, f64::max) + margin;
            let end = (high.ceil() as u32).min(limit);
            (low as u32).min(end)..end
        };
        Self { columns: span(0, size.0), rows: span(1, size.1) }
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        let meet = |a: &Range<u32>, b: &Range<u32>| a.start < b.end && b.start < a.end;
        meet(&self.columns, &other.columns) && meet(&self.rows, &other.rows)
    }

    /// The smallest region that holds both.
    pub(super) fn with(&self, other: &Self) -> Self {
        let span = |a: &Range<u32>, b: &Range<u32>| a.start.min(b.start)..a.end.max(b.end);
        Self { columns: span(&self.columns, &other.columns), rows: span(&self.rows, &other.rows) }
    }
}
