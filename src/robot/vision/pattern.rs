//! The black and white cells of a tag.

use std::io::Cursor;
use std::sync::LazyLock;

use image::{GrayImage, ImageFormat, ImageResult, Luma};

use super::{Tag, apriltag};

/// The cells across a tag's black square, which is the size that a tag is known by.
pub const SQUARE_CELLS: u32 = 8;
/// The cells across the square and the white margin that the detector needs around it.
pub const PATTERN_CELLS: u32 = SQUARE_CELLS + 2;
const DATA_CELLS: u32 = SQUARE_CELLS - 2;
const LAST_PIT: Tag = Tag(304);

/// The data cells in reading order from the highest of 36 bits, with 1 for white.
#[derive(Clone, Copy)]
pub struct Pattern(u64);

impl Pattern {
    /// `None` past the last pit of the largest world.
    pub fn of(tag: Tag) -> Option<Self> {
        static CODES: LazyLock<Vec<u64>> = LazyLock::new(apriltag::codes);
        CODES.get(usize::from(tag.0)).copied().filter(|_| tag <= LAST_PIT).map(Self)
    }

    /// Counted from the margin's top left corner.
    pub fn is_white(self, column: u32, row: u32) -> bool {
        let from_edge = |cell: u32| cell.min((PATTERN_CELLS - 1).saturating_sub(cell));
        match from_edge(column).min(from_edge(row)) {
            0 => true,
            1 => false,
            _ => {
                let index = (row - 2) * DATA_CELLS + column - 2;
                self.0 >> (DATA_CELLS * DATA_CELLS - 1 - index) & 1 == 1
            }
        }
    }

    /// A PNG file of the tag and its margin, with its top edge up.
    pub fn png(self, pixels_per_cell: u32) -> ImageResult<Vec<u8>> {
        let side = PATTERN_CELLS * pixels_per_cell;
        let picture = GrayImage::from_fn(side, side, |x, y| {
            Luma([if self.is_white(x / pixels_per_cell, y / pixels_per_cell) { 255 } else { 0 }])
        });
        let mut file = Cursor::new(Vec::new());
        picture.write_to(&mut file, ImageFormat::Png)?;
        Ok(file.into_inner())
    }
}
