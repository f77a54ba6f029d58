//! Follows tags from picture to picture, which is far quicker than searching each one whole.

use std::time::Duration;

use image::GrayImage;

use super::changes::ChangeDetector;
use super::detection::{Detection, merge};
use super::detector::{Detector, Pass};
use super::homography::distance;
use super::lens::Pixel;
use super::problem::Problem;
use super::refine::refine;
use super::region::Region;

/// The whole picture is searched for missed tags after this long, or after this many pictures.
const SEARCH_PERIOD: Duration = Duration::from_secs(10);
const SEARCH_PICTURES: u32 = 50;
/// Searches use these passes in turn. A tag that any pass has found is then followed.
const PASSES: [Pass; 4] = [Pass::Plain, Pass::Smoothed, Pass::Plain, Pass::Halved];
/// For how many pictures the detector looks near a lost tag's last position.
const NEARBY_SEARCH_PICTURES: u32 = 10;
/// A change this near to a robot's tag is taken to be that robot, in sides of the tag.
const ROBOT_REACH: f64 = 1.7;

/// A tag as it was last seen.
struct Track {
    last: Detection,
    /// How far the tag's centre had moved since the picture before, and how far the tag had turned.
    step: ([f64; 2], f64),
    pictures_unseen: u32,
}

pub(super) struct TagFollower {
    detector: Detector,
    changes: ChangeDetector,
    tracks: Vec<Track>,
    searched_at: Duration,
    pictures_since_search: u32,
    searches: usize,
}

pub(super) struct Found {
    /// In order of the tags' numbers.
    pub tags: Vec<Detection>,
    pub searched: bool,
}

impl TagFollower {
    pub(super) fn new(detector: Detector) -> Self {
        Self {
            detector,
            changes: ChangeDetector::default(),
            tracks: Vec::new(),
            searched_at: Duration::ZERO,
            pictures_since_search: 0,
            searches: 0,
        }
    }

    /// For when earlier pictures say nothing of the next, as after a change of resolution.
    pub(super) fn forget(&mut self) {
        self.changes = Default::default();
        self.tracks = Default::default();
    }

    /// Searches the whole picture, without using earlier pictures.
    pub(super) fn search(&mut self, picture: &GrayImage) -> Result<Found, Problem> {
        let whole = Region::whole(picture.dimensions());
        let mut tags = Vec::new();
        merge(&mut tags, self.detector.find(picture, &whole, Pass::Plain, &[])?);
        Ok(Found { tags, searched: true })
    }

    pub(super) fn follow(
        &mut self,
        now: Duration,
        picture: &GrayImage,
        must_search: bool,
    ) -> Result<Found, Problem> {
        let mut tags = self.find_known(picture)?;
        self.pictures_since_search += 1;
        let searched = must_search
            || self.pictures_since_search >= SEARCH_PICTURES
            || now.abs_diff(self.searched_at) >= SEARCH_PERIOD;

        let largest = self.tracks.iter().map(|track| track.last.side()).fold(0.0, f64::max);
        let robots = tags.iter().filter(|found| found.tag.is_robot());
        let robots: Vec<_> = robots.map(|found| (found.centre(), found.side())).collect();
        let is_robot =
            |at| robots.iter().any(|&(centre, side)| distance(centre, at) < ROBOT_REACH * side);
        let mut regions = self.changes.in_picture(picture, largest, is_robot);
        let mut pass = Pass::Plain;
        if searched {
            regions = vec![Region::whole(picture.dimensions())];
            pass = PASSES[self.searches % PASSES.len()];
            self.searched_at = now;
            self.pictures_since_search = 0;
            self.searches += 1;
        }
        for region in regions {
            let new = self.detector.find(picture, &region, pass, &tags)?;
            merge(&mut tags, new);
        }
        self.remember(&tags);
        Ok(Found { tags, searched })
    }

    fn find_known(&mut self, picture: &GrayImage) -> Result<Vec<Detection>, Problem> {
        // Most tags lie still or carry on as they were, and need no detector.
        let close = self.tracks.iter().filter_map(|track| {
            refine(picture, &track.predicted()).or_else(|| refine(picture, &track.last))
        });
        let mut tags = Vec::new();
        merge(&mut tags, close);
        for track in &self.tracks {
            let passes: &[Pass] = match track.pictures_unseen {
                0 => &[Pass::Plain, Pass::Smoothed, Pass::Doubled],
                1..NEARBY_SEARCH_PICTURES => &[Pass::Plain],
                _ => &[],
            };
            let corners = [track.last.corners, track.predicted().corners];
            let near = Region::around(
                corners.as_flattened(),
                0.7 * track.last.side(),
                picture.dimensions(),
            );
            for &pass in passes {
                if tags.iter().all(|found| found.tag != track.last.tag) {
                    let new = self.detector.find(picture, &near, pass, &tags)?;
                    merge(&mut tags, new);
                }
            }
        }
        Ok(tags)
    }

    fn remember(&mut self, tags: &[Detection]) {
        let seen = tags.iter().map(|found| {
            let is_same = |track: &&Track| {
                track.last.tag == found.tag
                    && track.pictures_unseen == 0
                    && distance(track.last.centre(), found.centre()) < 2.0 * found.side()
            };
            let step = self.tracks.iter().find(is_same).map(|track| {
                let (from, to) = (track.last.centre(), found.centre());
                ([to[0] - from[0], to[1] - from[1]], angle(found) - angle(&track.last))
            });
            Track { last: *found, step: step.unwrap_or_default(), pictures_unseen: 0 }
        });
        let seen: Vec<Track> = seen.collect();
        // Lost tracks are kept for good, since a card reappears in place when a robot drives off
        // it.
        self.tracks.retain(|track| tags.iter().all(|found| found.tag != track.last.tag));
        for track in &mut self.tracks {
            track.pictures_unseen = track.pictures_unseen.saturating_add(1);
        }
        self.tracks.extend(seen);
    }
}

impl Track {
    /// Where the tag would be if it kept its speed and its rate of turn.
    fn predicted(&self) -> Detection {
        let ((step, turn), centre) = (self.step, self.last.centre());
        let (sin, cos) = turn.sin_cos();
        let corners = self.last.corners.map(|corner: Pixel| {
            let [x, y] = [0, 1].map(|axis| corner[axis] - centre[axis] + step[axis]);
            [centre[0] + cos * x - sin * y, centre[1] + sin * x + cos * y]
        });
        Detection { corners, ..self.last }
    }
}

/// The mean direction of the tag's bottom and top edges, in the picture.
fn angle(detection: &Detection) -> f64 {
    let [a, b, c, d] = detection.corners;
    (b[1] - a[1] + c[1] - d[1]).atan2(b[0] - a[0] + c[0] - d[0])
}
