//! What `camera_node` decides: from a stream of pictures to poses on the board.

use std::collections::VecDeque;
use std::time::Duration;

use image::GrayImage;
use itertools::Itertools;
use nalgebra::Matrix3;
use womper_core::games::grid::Size;

use super::calibration::{Calibration, Sighting, floor_tags};
use super::camera_model::CameraModel;
use super::detection::Detection;
use super::detector::Detector;
use super::dimensions::Dimensions;
use super::floor_memory::{FloorMemory, FloorTags};
use super::follower::{Found, TagFollower};
use super::legibility::{check_board, weak_tags, why_no_tags};
use super::lens::LensInfo;
use super::problem::{Problem, Warning};
use super::{Tag, TagKind};

#[derive(Clone, Copy, Debug)]
pub struct TrackerSettings {
    pub board: Size,
    pub dimensions: Dimensions,
    /// Whether to follow tags from picture to picture, or to search each picture whole.
    pub follow: bool,
}

pub enum Input<'a> {
    Picture(&'a GrayImage),
    /// What `camera_info` now says, if anything.
    Lens(Option<LensInfo>),
}

/// What one picture shows.
#[derive(Clone, Debug)]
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
        Self {
            detections: Vec::new(),
            calibration: None,
            problem: Some(problem),
            warnings: Vec::new(),
        }
    }

    /// The robots and cards that appear once, each with the covariance of its x, y and yaw.
    pub fn measurements(&self) -> impl Iterator<Item = (Sighting, Matrix3<f64>)> {
        let is_single = |tag: Tag| self.detections.iter().filter(|d| d.tag == tag).count() == 1;
        self.detections.iter().filter(move |d| !is_floor(d) && is_single(d.tag)).filter_map(
            |detection| {
                let calibration = self.calibration.as_ref()?;
                calibration.locate(detection).zip(calibration.covariance(detection))
            },
        )
    }
}

/// Answers each picture with one [`View`]. A tracker needs no ticks.
pub struct Tracker {
    settings: TrackerSettings,
    follower: TagFollower,
    lens: Option<LensInfo>,
    picture_size: (u32, u32),
    floor: FloorMemory,
    /// The latest good calibration.
    calibration: Option<Calibration>,
    needs_search: bool,
    views: VecDeque<View>,
}

impl Tracker {
    pub fn new(settings: TrackerSettings, detector: Detector) -> Self {
        Self {
            settings,
            follower: TagFollower::new(detector),
            lens: None,
            picture_size: (0, 0),
            floor: FloorMemory::default(),
            calibration: None,
            needs_search: true,
            views: VecDeque::new(),
        }
    }

    pub fn handle_input(&mut self, now: Duration, input: Input<'_>) {
        match input {
            // The next search fits the camera afresh, with this lens.
            Input::Lens(lens) => {
                self.needs_search |= lens != self.lens;
                self.lens = lens;
            }
            Input::Picture(picture) => {
                let view = self.process(now, picture);
                self.views.push_back(view);
            }
        }
    }

    pub fn poll_output(&mut self) -> Option<View> {
        self.views.pop_front()
    }

    fn process(&mut self, now: Duration, picture: &GrayImage) -> View {
        if picture.dimensions() != self.picture_size {
            self.picture_size = picture.dimensions();
            self.floor = FloorMemory::default();
            self.calibration = None;
            self.needs_search = true;
            self.follower.forget();
        }
        let found = match self.settings.follow {
            true => self.follower.follow(now, picture, self.needs_search),
            false => self.follower.search(picture),
        };
        let Found { tags: all_tags, searched } = match found {
            Ok(found) => found,
            Err(problem) => return View::refused(problem),
        };
        let detections =
            all_tags.iter().copied().filter(|it| it.tag.kind().is_some()).collect_vec();
        let duplicates: Vec<Tag> = detections.iter().map(|found| found.tag).duplicates().collect();
        let singles = detections.iter().filter(|found| !duplicates.contains(&found.tag));
        let (floor, others): (Vec<_>, Vec<_>) = singles.copied().partition(is_floor);
        let duplicates = duplicates.first().map(|&tag| Problem::Twice(tag));

        let fitted = self.calibrate(&floor, &others, searched);
        self.needs_search = fitted.is_err();
        match fitted {
            Ok((calibration, floor)) => {
                self.floor.accept(&floor);
                self.calibration = Some(calibration.clone());
                let mut warnings = floor.warnings;
                warnings.extend(calibration.warnings());
                warnings.extend(weak_tags(picture, &detections));
                let unreadable = check_board(picture, &all_tags, &calibration, &mut warnings);
                if self.lens.is_some_and(|lens| lens.scaled_to(self.picture_size).is_none()) {
                    warnings.push(Warning::LensDoesNotFit);
                }
                let problem = duplicates.or(unreadable);
                View { detections, calibration: Some(calibration), problem, warnings }
            }
            Err(problem) => {
                let problem = if detections.is_empty() { why_no_tags(picture) } else { problem };
                let problem = duplicates.or(Some(problem));
                View { detections, calibration: None, problem, warnings: Vec::new() }
            }
        }
    }

    /// Fits the camera to each picture, so that a shaking stand does no harm.
    fn calibrate(
        &self,
        visible: &[Detection],
        others: &[Detection],
        searched: bool,
    ) -> Result<(Calibration, FloorTags), Problem> {
        let model = CameraModel {
            picture_size: self.picture_size,
            board: self.settings.board,
            dimensions: self.settings.dimensions,
            lens: self.lens.and_then(|lens| lens.scaled_to(self.picture_size)),
            trusts_tag_size: true,
            is_laid_by_eye: false,
        };
        let fit = |floor: FloorTags| {
            let tags = [&floor.tags, others].concat();
            let calibration = match &self.calibration {
                Some(last) if !searched || floor.tags.len() < 4 => last.updated(&tags),
                _ => Calibration::new(model, &tags),
            };
            Ok((calibration?, floor))
        };
        let (calibration, floor) = fit(self.floor.complete(visible)?)?;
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

fn is_floor(detection: &Detection) -> bool {
    detection.tag.kind() == Some(TagKind::Floor)
}
