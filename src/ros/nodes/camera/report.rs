//! What `camera_node` says about itself, in its log and on `/diagnostics`.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use itertools::Itertools;
use womper_robot::vision::{Dimensions, LensError, Tag};

use super::worker::Finished;
use crate::runtime::{Diagnostics, Health, Level, Node};

/// A warning is logged again only after it has been gone for this long.
const QUIET: Duration = Duration::from_secs(10);
/// How long no picture may come before that is worth saying.
const SILENCE: Duration = Duration::from_secs(5);

pub(super) struct Report {
    diagnostics: Diagnostics,
    robots: Vec<Tag>,
    /// A replay of the pictures needs these.
    dimensions: Dimensions,
    heard_at: Instant,
    logged: HashMap<String, Instant>,
    /// Of the last picture.
    state: (Level, String),
    sees_floor: bool,
    has_camera_info: bool,
    finished: u32,
    dropped: u64,
    spent: Duration,
}

impl Report {
    pub fn new(node: &mut Node, robots: Vec<Tag>, dimensions: Dimensions) -> anyhow::Result<Self> {
        Ok(Self {
            diagnostics: Diagnostics::new(node, "camera")?,
            robots,
            dimensions,
            heard_at: Instant::now(),
            logged: HashMap::new(),
            state: (Level::Warn, "waiting for a picture".into()),
            sees_floor: false,
            has_camera_info: false,
            finished: 0,
            dropped: 0,
            spent: Duration::ZERO,
        })
    }

    pub fn heard_lens(&mut self, node: &mut Node, error: Option<&LensError>) {
        self.has_camera_info = error.is_none();
        // Drivers send an empty one as a matter of course.
        if let Some(error) = error.filter(|error| **error != LensError::NotCalibrated) {
            self.warn(node, format!("camera_info is not used: {error}"));
        }
    }

    pub fn heard_picture(&mut self, drops_one: bool) {
        self.heard_at = Instant::now();
        self.dropped += u64::from(drops_one);
    }

    pub fn finished(&mut self, node: &mut Node, finished: &Finished) {
        self.finished = self.finished.saturating_add(1);
        self.spent += finished.took;
        let view = finished.view.as_ref().ok();
        let warnings = view.iter().flat_map(|view| &view.warnings).map(ToString::to_string);
        let mut remarks: Vec<String> = finished.problem().into_iter().chain(warnings).collect();
        let seeing = view.filter(|view| view.calibration.is_some());
        if let Some(view) = seeing {
            if !self.sees_floor {
                node.log.info("the camera has found the board");
            }
            let is_unseen = |tag: &&Tag| view.detections.iter().all(|found| found.tag != **tag);
            let unseen = self.robots.iter().filter(is_unseen);
            remarks.extend(unseen.map(|tag| format!("{tag} is not in the picture")));
        }
        self.sees_floor = seeing.is_some();
        self.state = match (self.sees_floor, remarks.iter().join("; ")) {
            (false, text) => (Level::Error, text),
            (true, text) if text.is_empty() => (Level::Ok, "sees the board and every robot".into()),
            (true, text) => (Level::Warn, text),
        };
        remarks.into_iter().for_each(|remark| self.warn(node, remark));
    }

    pub fn update(&mut self, node: &mut Node) {
        if self.heard_at.elapsed() > SILENCE && !node.clock.is_stalled() {
            let text = why_no_pictures(node);
            self.state = (Level::Error, text.into());
            self.warn(node, text.into());
        }
        self.diagnostics.update(node, || {
            let each = self.spent.checked_div(self.finished).unwrap_or_default();
            Health {
                level: self.state.0,
                message: self.state.1.clone(),
                values: vec![
                    ("pictures", self.finished.to_string()),
                    ("dropped", self.dropped.to_string()),
                    ("milliseconds_each", format!("{:.1}", each.as_secs_f64() * 1e3)),
                    ("has_camera_info", self.has_camera_info.to_string()),
                    ("tag_size", self.dimensions.tag_size.to_string()),
                    (
                        "tag_height",
                        self.dimensions.tag_height.map_or("not given".into(), |it| it.to_string()),
                    ),
                ],
            }
        });
    }

    fn warn(&mut self, node: &mut Node, text: String) {
        self.logged.retain(|_, at| at.elapsed() < QUIET);
        if self.logged.insert(text.clone(), Instant::now()).is_none() {
            node.log.warn(text);
        }
    }
}

fn why_no_pictures(node: &Node) -> &'static str {
    let publishers = |topic| node.publishers(topic);
    let mut publishers = ["image", "image/compressed"].into_iter().flat_map(publishers).flatten();
    if publishers.any(|it| !it.is_reliable) {
        "no pictures come, though a camera's driver is there: it publishes best effort, which loses \
         large pictures; make it reliable, use its compressed pictures, or lower its resolution"
    } else {
        "no pictures come on image or image/compressed"
    }
}
