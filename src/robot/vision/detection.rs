//! A tag that was found in a picture, measured in pixels.

use super::homography::distance;
use super::lens::Pixel;
use super::{Tag, TagKind};

/// A tag in a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Detection {
    pub tag: Tag,
    /// The black square's corners: bottom left, bottom right, top right and top left, as printed.
    pub corners: [Pixel; 4],
    /// The standard deviation of the tag's relative size and shape, and of its angle in radians.
    pub error: f64,
    /// How far an edge spreads to each side, in pixels.
    pub blur: f64,
}

impl Detection {
    pub fn centre(&self) -> Pixel {
        [0, 1].map(|axis| self.corners.iter().map(|corner| corner[axis]).sum::<f64>() / 4.0)
    }

    pub(super) fn is_floor(&self) -> bool {
        self.tag.kind() == Some(TagKind::Floor)
    }

    /// The mean length of a side, in pixels.
    pub(crate) fn side(&self) -> f64 {
        (0..4).map(|i| distance(self.corners[i], self.corners[(i + 1) % 4])).sum::<f64>() / 4.0
    }

    /// Whether both detections are of the same printed tag.
    pub(crate) fn coincides_with(&self, other: &Self) -> bool {
        self.tag == other.tag && distance(self.centre(), other.centre()) < self.side() / 2.0
    }
}

/// The tags whose numbers womper uses.
pub(super) fn known_tags(tags: &[Detection]) -> Vec<Detection> {
    tags.iter().copied().filter(|found| found.tag.kind().is_some()).collect()
}

/// Adds each detection in `found` that `known` lacks.
pub(super) fn merge(known: &mut Vec<Detection>, found: impl IntoIterator<Item = Detection>) {
    for detection in found {
        if !known.iter().any(|other| other.coincides_with(&detection)) {
            known.push(detection);
        }
    }
    known.sort_by_key(|detection| detection.tag);
}
