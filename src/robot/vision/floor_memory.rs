//! Remembers the floor tags' pixels, to replace a covered tag and to notice that the camera moved.

use super::calibration::missing_floor_tags;
use super::detection::Detection;
use super::homography::distance;
use super::problem::{Problem, Warning};

/// A floor tag that has shifted less than this counts as still.
const STILL_PIXELS: f64 = 0.75;
/// A smaller shift is only a shaking stand, and gives no warning.
const MOVED_PIXELS: f64 = 3.0;
/// The fewest floor tags that show that the camera has not moved, and where it has moved to.
const MIN_TAGS_TO_CONFIRM: usize = 2;
const MIN_TAGS_TO_RELOCATE: usize = 3;

#[derive(Default)]
pub(super) struct FloorMemory {
    remembered: Vec<Detection>,
}

/// The floor tags to fit the camera to.
pub(super) struct FloorTags {
    pub tags: Vec<Detection>,
    pub warnings: Vec<Warning>,
    has_moved: bool,
}

impl FloorMemory {
    pub(super) fn complete(&self, visible: &[Detection]) -> Result<FloorTags, Problem> {
        let shift = |now: &Detection| {
            let before = self.remembered.iter().find(|before| before.tag == now.tag)?;
            Some(distance(before.centre(), now.centre()))
        };
        let shifts: Vec<f64> = visible.iter().filter_map(shift).collect();
        let over = |limit: f64| shifts.iter().filter(|&&shift| shift > limit).count();
        // A bumped camera shifts every floor tag in the picture, and a kick shifts only one tag.
        let has_one_tag_moved = over(STILL_PIXELS) == 1 && over(MOVED_PIXELS) == 1;
        let limit = if visible.len() < MIN_TAGS_TO_RELOCATE { MOVED_PIXELS } else { STILL_PIXELS };
        let is_still = shifts.len() - over(limit) >= MIN_TAGS_TO_CONFIRM
            && (has_one_tag_moved || over(limit) == 0);

        if !is_still {
            let missing = missing_floor_tags(visible);
            let warnings = Vec::from_iter((over(MOVED_PIXELS) > 0).then_some(Warning::CameraMoved));
            return match visible.len() {
                MIN_TAGS_TO_RELOCATE.. => Ok(FloorTags { warnings, ..FloorTags::fresh(visible) }),
                _ if warnings.is_empty() => Err(Problem::FloorTagsMissing(missing)),
                _ => Err(Problem::MovedAndCovered(missing)),
            };
        }
        let is_in_place = |tag: &&Detection| shift(tag).is_none_or(|shift| shift <= MOVED_PIXELS);
        let mut tags: Vec<Detection> = visible.iter().filter(is_in_place).copied().collect();
        let mut warnings = Vec::new();
        for before in &self.remembered {
            if tags.iter().all(|now| now.tag != before.tag) {
                tags.push(*before);
                warnings.push(match visible.iter().any(|now| now.tag == before.tag) {
                    true => Warning::FloorTagMoved(before.tag),
                    false => Warning::FloorTagCovered(before.tag),
                });
            }
        }
        Ok(FloorTags { tags, warnings, has_moved: false })
    }

    /// Call this once a camera has been fitted to `floor`.
    pub(super) fn accept(&mut self, floor: &FloorTags) {
        // The old positions are otherwise kept, so that a slow drift adds up and is noticed.
        if floor.has_moved || floor.tags.len() > self.remembered.len() {
            self.remembered.clone_from(&floor.tags);
        }
    }
}

impl FloorTags {
    /// The floor tags as they lie now, with no memory.
    pub(super) fn fresh(visible: &[Detection]) -> Self {
        Self { tags: visible.to_vec(), warnings: Vec::new(), has_moved: true }
    }
}
