//! What an agent knows of a board whose size it is not told.

use std::str::FromStr;

use itertools::Itertools;

use crate::games::grid::{Size, TileSet};

pub(super) const SHORTEST_SIDE: u8 = 2;
pub(super) const LONGEST_SIDE: u8 = TileSet::SIDE as u8;

/// The width and the height are each equally likely to be any of these numbers of tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, derive_more::Display)]
#[display("{least}-{most}")]
pub struct Sides {
    least: u8,
    most: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a range such as 4-7, from {SHORTEST_SIDE} to {LONGEST_SIDE}")]
pub struct BadSides;

impl Sides {
    /// Those of the UC Irvine assignment.
    pub const USUAL: Self = Self { least: 4, most: 7 };

    /// The narrowest range that has these sides, and those of `size` too.
    pub fn covering(self, Size { width, height }: Size) -> Self {
        Self { least: self.least.min(width).min(height), most: self.most.max(width).max(height) }
    }

    pub(crate) fn largest(self) -> Size {
        Size::new(self.most, self.most)
    }

    pub fn sizes(self) -> impl Iterator<Item = Size> {
        let sides = self.least..=self.most;
        sides.clone().cartesian_product(sides).map(|(width, height)| Size::new(width, height))
    }
}

impl FromStr for Sides {
    type Err = BadSides;

    fn from_str(text: &str) -> Result<Self, BadSides> {
        let (least, most) = text.split_once(['-', '–']).unwrap_or((text, text));
        let side = |text: &str| text.trim().parse().map_err(|_| BadSides);
        let (least, most) = (side(least)?, side(most)?);
        let is_in_order = [SHORTEST_SIDE, least, most, LONGEST_SIDE].is_sorted();
        is_in_order.then_some(Self { least, most }).ok_or(BadSides)
    }
}
