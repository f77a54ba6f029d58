//! Follows tags from picture to picture, which is far quicker than searching each one whole.

use std::time::Duration;

use image::GrayImage;

use super::changes::Changes;
use super::detection::{Detection, Detector, Pass, merge};
use super::refine::refine;
use super::region::Region;

/// A tag that was missed is found by a search of the whole picture, after this long or this many.
const SEARCH_PERIOD: Duration = Duration::from_secs(6);
const SEARCH_PICTURES: u32 = 30;
/// Searches take these in turn, and a tag that one of them has found is kept by following it.
const PASSES: [Pass; 4] = [Pass::Plain, Pass::Smoothed, Pass::Plain, Pass::Halved];
/// A tag that has gone is looked for at its last place for this many pictures.
const PATIENCE: u32 = 2 * SEARCH_PICTURES;

pub(super) struct Follower {
    detector: Detector,
    changes: Changes,
    /// Each tag as last seen, and how many pictures ago that was.
    followed: Vec<(Detection, u32)>,
    searched_at: Duration,
    pictures_since_search: u32,
    searches: usize,
}

pub(super) struct Found {
    /// In order of their numbers.
    pub tags: Vec<Detection>,
    pub searched: bool,
}

impl Follower {
    pub(super) fn new(detector: Detector) -> Self {
        Self {
            detector,
            changes: Changes::default(),
            followed: Vec::new(),
            searched_at: Duration::ZERO,
            pictures_since_search: 0,
            searches: 0,
        }
    }

    /// Looks at the whole picture, as if it were the first.
    pub(super) fn search(&mut self, picture: &GrayImage) -> Found {
        let whole = Region::whole(picture.dimensions());
        let mut tags = Vec::new();
        merge(&mut tags, self.detector.find(picture, &whole, Pass::Plain, &[]));
        Found { tags, searched: true }
    }

    pub(super) fn follow(
        &mut self,
        now: Duration,
        picture: &GrayImage,
        must_search: bool,
    ) -> Found {
        // Most tags lie still, and need no detector.
        let mut tags = Vec::new();
        merge(&mut tags, self.followed.iter().filter_map(|(last, _)| refine(picture, last)));

        let largest = self.followed.iter().map(|(last, _)| last.side()).fold(0.0, f64::max);
        let mut regions = self.changes.in_picture(picture, largest * 0.75);
        self.pictures_since_search += 1;
        let searched = must_search
            || self.pictures_since_search >= SEARCH_PICTURES
            || now.abs_diff(self.searched_at) >= SEARCH_PERIOD;
        let mut pass = Pass::Plain;
        if searched {
            regions = vec![Region::whole(picture.dimensions())];
            pass = PASSES[self.searches % PASSES.len()];
            (self.searched_at, self.pictures_since_search) = (now, 0);
            self.searches += 1;
        }
        for region in regions {
            let new = self.detector.find(picture, &region, pass, &tags);
            merge(&mut tags, new);
        }

        let mut unseen = Vec::new();
        for (last, age) in std::mem::take(&mut self.followed) {
            let is_missing = |tags: &[Detection]| tags.iter().all(|found| found.tag != last.tag);
            let near = Region::around(&last.corners, last.side(), picture.dimensions());
            // One that has just gone is worth every kind of look.
            let passes = [Pass::Plain, Pass::Smoothed, Pass::Doubled];
            for pass in passes.into_iter().take(if age == 0 { passes.len() } else { 1 }) {
                if is_missing(&tags) {
                    let new = self.detector.find(picture, &near, pass, &tags);
                    merge(&mut tags, new);
                }
            }
            if is_missing(&tags) && age < PATIENCE {
                unseen.push((last, age + 1));
            }
        }
        self.followed = tags.iter().map(|&tag| (tag, 0)).chain(unseen).collect();
        Found { tags, searched }
    }
}
