//! Remembers where the floor tags were, to stand in for a covered one and to notice a bump.

use super::calibration::missing_floor_tags;
use super::detection::Detection;
use super::homography::distance;
use super::problem::{Problem, Warning};

/// In pixels. A floor tag that has moved less is where it was.
const STILL: f64 = 0.75;
/// In pixels. Less than this is a shaking stand, and not worth a word.
const BUMPED: f64 = 3.0;
/// The fewest floor tags that show that the camera has not moved, and where it has moved to.
const TO_CONFIRM: usize = 2;
const TO_RELOCATE: usize = 3;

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
        // A bump moves every floor tag in the picture, and a foot moves one.
        let is_kicked = over(STILL) == 1 && over(BUMPED) == 1;
        let limit = if visible.len() < TO_RELOCATE { BUMPED } else { STILL };
        let is_still = shifts.len() - over(limit) >= TO_CONFIRM && (is_kicked || over(limit) == 0);

        if !is_still {
            let missing = missing_floor_tags(visible);
            let warnings = Vec::from_iter((over(BUMPED) > 0).then_some(Warning::CameraMoved));
            return match visible.len() {
                TO_RELOCATE.. => {
                    Ok(FloorTags { tags: visible.to_vec(), warnings, has_moved: true })
                }
                _ if warnings.is_empty() => Err(Problem::FloorTagsMissing(missing)),
                _ => Err(Problem::MovedAndCovered(missing)),
            };
        }
        let is_in_place = |tag: &&Detection| shift(tag).is_none_or(|shift| shift <= BUMPED);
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
        // The old places are otherwise kept, so that a slow creep adds up and is noticed.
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
