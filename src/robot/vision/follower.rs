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
    /// The same tag in the picture before that, or `last` again if it was not seen there.
    previous: Detection,
    pictures_unseen: u32,
}

#[derive(Default)]
pub(super) struct TagFollower {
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
    pub(super) fn follow(
        &mut self,
        detector: &mut Detector,
        now: Duration,
        picture: &GrayImage,
        must_search: bool,
    ) -> Result<Found, Problem> {
        let mut tags = self.find_known(detector, picture)?;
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
            detector.find(picture, &region, pass, &mut tags)?;
        }
        self.remember(&tags);
        Ok(Found { tags, searched })
    }

    fn find_known(
        &self,
        detector: &mut Detector,
        picture: &GrayImage,
    ) -> Result<Vec<Detection>, Problem> {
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
            let margin = 0.7 * track.last.side();
            let near = Region::around(corners.as_flattened(), margin, picture.dimensions());
            for &pass in passes {
                if tags.iter().all(|found| found.tag != track.last.tag) {
                    detector.find(picture, &near, pass, &mut tags)?;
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
            let previous = self.tracks.iter().find(is_same).map_or(*found, |track| track.last);
            Track { last: *found, previous, pictures_unseen: 0 }
        });
        let seen: Vec<Track> = seen.collect();
        // Lost tracks are kept, since a card reappears in place when a robot drives off it.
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
        let centre = self.last.centre();
        let step = [0, 1].map(|axis| centre[axis] - self.previous.centre()[axis]);
        let (sin, cos) = (angle(&self.last) - angle(&self.previous)).sin_cos();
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
