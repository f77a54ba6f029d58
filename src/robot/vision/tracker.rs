//! What `camera_node` decides: from a stream of pictures to poses on the board.

use std::time::Duration;

use image::GrayImage;
use itertools::Itertools;
use nalgebra::Matrix3;
use womper_core::games::grid::Size;

use super::Tag;
use super::calibration::{Calibration, Sighting, floor_tags};
use super::camera_model::CameraModel;
use super::detection::{Detection, known_tags};
use super::detector::Detector;
use super::dimensions::Dimensions;
use super::floor_memory::{FloorMemory, FloorTags};
use super::follower::{Found, TagFollower};
use super::legibility::{check_board, weak_tags, why_no_tags};
use super::lens::LensInfo;
use super::problem::{Problem, Warning};

#[derive(Clone, Copy, Debug)]
pub struct TrackerSettings {
    pub board: Size,
    pub dimensions: Dimensions,
    /// Whether to follow tags from picture to picture, or to search each picture whole.
    pub follow: bool,
}

/// What one picture shows.
#[derive(Clone, Debug, Default)]
pub struct View {
    /// Every tag of womper's in the picture.
    pub detections: Vec<Detection>,
    /// `None` while the camera's pose is not known.
    pub calibration: Option<Calibration>,
    /// No game may be read from a picture with a problem. With a calibration, the problem is a
    /// duplicate or unreadable tag, and the other poses are good.
    pub problem: Option<Problem>,
    pub warnings: Vec<Warning>,
}

impl View {
    pub(super) fn refused(problem: Problem) -> Self {
        Self { problem: Some(problem), ..Self::default() }
    }

    /// The robots and cards that appear once, each with the covariance of its x, y and yaw.
    pub fn measurements(&self) -> impl Iterator<Item = (Sighting, Matrix3<f64>)> {
        let is_single = |tag: Tag| self.detections.iter().filter(|d| d.tag == tag).count() == 1;
        let pieces = self.detections.iter().filter(move |d| !d.is_floor() && is_single(d.tag));
        pieces.filter_map(|detection| {
            let calibration = self.calibration.as_ref()?;
            calibration.locate(detection).zip(calibration.covariance(detection))
        })
    }
}

pub struct Tracker {
    settings: TrackerSettings,
    detector: Detector,
    lens: Option<LensInfo>,
    history: History,
}

/// What earlier pictures of one size have shown.
#[derive(Default)]
struct History {
    picture_size: (u32, u32),
    follower: TagFollower,
    floor: FloorMemory,
    /// The latest good calibration.
    calibration: Option<Calibration>,
    /// The latest picture gave a calibration, with the present lens.
    is_calibrated: bool,
}

impl Tracker {
    pub fn new(settings: TrackerSettings, detector: Detector) -> Self {
        Self { settings, detector, lens: None, history: History::default() }
    }

    /// What `camera_info` now says, if anything.
    pub fn set_lens(&mut self, lens: Option<LensInfo>) {
        self.history.is_calibrated &= lens == self.lens;
        self.lens = lens;
    }

    pub fn view(&mut self, now: Duration, picture: &GrayImage) -> View {
        self.process(now, picture).unwrap_or_else(View::refused)
    }

    fn process(&mut self, now: Duration, picture: &GrayImage) -> Result<View, Problem> {
        let picture_size = picture.dimensions();
        if picture_size != self.history.picture_size {
            self.history = History { picture_size, ..History::default() };
        }
        let Found { tags: all_tags, searched } = if self.settings.follow {
            let must_search = !self.history.is_calibrated;
            self.history.follower.follow(&mut self.detector, now, picture, must_search)?
        } else {
            Found { tags: self.detector.find_plain(picture)?, searched: true }
        };
        let detections = known_tags(&all_tags);
        let duplicates: Vec<Tag> = detections.iter().map(|found| found.tag).duplicates().collect();
        let singles = detections.iter().filter(|found| !duplicates.contains(&found.tag));
        let (floor, others): (Vec<_>, Vec<_>) = singles.copied().partition(Detection::is_floor);
        let duplicate = duplicates.first().map(|&tag| Problem::Twice(tag));

        let fitted = self.calibrate(&floor, &others, searched);
        self.history.is_calibrated = fitted.is_ok();
        let (calibration, floor) = match fitted {
            Ok(fitted) => fitted,
            Err(_) if detections.is_empty() => return Err(why_no_tags(picture)),
            Err(problem) => {
                return Ok(View { detections, ..View::refused(duplicate.unwrap_or(problem)) });
            }
        };
        self.history.floor.accept(&floor);
        self.history.calibration = Some(calibration.clone());
        let mut warnings = floor.warnings;
        warnings.extend(calibration.warnings());
        warnings.extend(weak_tags(picture, &detections));
        let problem = duplicate.or(check_board(picture, &all_tags, &calibration, &mut warnings));
        if self.lens.is_some_and(|lens| lens.scaled_to(picture_size).is_none()) {
            warnings.push(Warning::LensDoesNotFit);
        }
        Ok(View { detections, calibration: Some(calibration), problem, warnings })
    }

    /// Fits the camera to each picture, so that a shaking stand does no harm.
    fn calibrate(
        &self,
        visible: &[Detection],
        others: &[Detection],
        searched: bool,
    ) -> Result<(Calibration, FloorTags), Problem> {
        let model = CameraModel {
            picture_size: self.history.picture_size,
            board: self.settings.board,
            dimensions: self.settings.dimensions,
            lens: self.lens.and_then(|lens| lens.scaled_to(self.history.picture_size)),
            trusts_tag_size: true,
            is_laid_by_eye: false,
        };
        let fit = |floor: FloorTags| {
            let tags = [&floor.tags, others].concat();
            let calibration = match &self.history.calibration {
                Some(last) if !searched || floor.tags.len() < 4 => last.updated(&tags),
                _ => Calibration::new(model, &tags, f64::INFINITY),
            };
            Ok((calibration?, floor))
        };
        let (calibration, floor) = fit(self.history.floor.complete(visible)?)?;
        // Somebody may have moved a floor tag to put it right.
        let is_moved = |warning: &Warning| matches!(warning, Warning::FloorTagMoved(_));
        if searched
            && floor.warnings.iter().any(is_moved)
            && floor_tags(visible).is_ok()
            && let Ok(moved) = fit(FloorTags::fresh(visible))
            && moved.0.cost < calibration.cost
        {
            return Ok(moved);
        }
        Ok((calibration, floor))
    }
}
