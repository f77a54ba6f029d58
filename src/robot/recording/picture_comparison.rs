//! Compares each recorded `floor_view` with what today's vision makes of the same picture.

use std::collections::VecDeque;
use std::time::Duration;

use womper_core::games::wumpus::{Setup, Variant};

use super::message::{Recorded, RecordedView};
use super::pose_comparison::Comparison;
use crate::geometry::PoseInMetres;
use crate::vision::{Detector, Dimensions, Tracker, TrackerSettings, decode};

/// How many pictures wait for their views, and views for their pictures.
const MOST_WAITING: usize = 8;
/// A camera that follows its tags may find a tag this many pictures sooner than another run does.
const MISSES_ALLOWED: u32 = 1;

#[derive(Default)]
pub struct PictureComparison {
    /// The tags' size and height, as `camera_node` reported them.
    dimensions: Dimensions,
    tracker: Option<Tracker>,
    pictures: VecDeque<(Duration, Vec<u8>)>,
    views: VecDeque<RecordedView>,
    start: Option<Duration>,
    misses: u32,
    comparison: Comparison,
}

impl PictureComparison {
    /// Call for every message before the first [`Self::take`].
    pub fn learn_dimensions(&mut self, recorded: &Recorded) {
        let Recorded::Diagnostics(diagnoses) = recorded else { return };
        for (name, value) in diagnoses.iter().flat_map(|diagnosis| &diagnosis.values) {
            match (name.as_str(), value.parse()) {
                ("tag_size", Ok(size)) => {
                    self.dimensions.tag_size = size;
                    self.comparison.has_settings = true;
                }
                ("tag_height", Ok(height)) => self.dimensions.tag_height = Some(height),
                _ => {}
            }
        }
    }

    pub fn has_settings(&self) -> bool {
        self.comparison.has_settings
    }

    pub fn take(&mut self, time: Duration, recorded: Recorded) -> anyhow::Result<()> {
        let seconds = time.saturating_sub(*self.start.get_or_insert(time)).as_secs_f64();
        match recorded {
            Recorded::Picture(stamp, file) => self.pictures.push_back((stamp, file)),
            Recorded::FloorView(view) => self.views.push_back(view),
            _ => return Ok(()),
        }
        let picture_of =
            |view: &RecordedView| self.pictures.iter().position(|it| it.0 == view.stamp);
        if let Some((index, picture)) =
            self.views.iter().enumerate().find_map(|(i, it)| Some((i, picture_of(it)?)))
        {
            let view = self.views.drain(..=index).next_back();
            let picture = self.pictures.drain(..=picture).next_back();
            if let Some((view, (_, file))) = view.zip(picture) {
                self.compare(seconds, &view, &file)?;
            }
        }
        self.pictures.drain(..self.pictures.len().saturating_sub(MOST_WAITING));
        self.views.drain(..self.views.len().saturating_sub(MOST_WAITING));
        Ok(())
    }

    /// `None` if no pose was compared.
    pub fn finish(self) -> Option<Comparison> {
        (self.comparison.poses > 0)
            .then(|| Comparison { name: "the camera".into(), ..self.comparison })
    }

    fn compare(
        &mut self,
        seconds: f64,
        recorded: &RecordedView,
        file: &[u8],
    ) -> anyhow::Result<()> {
        let tracker = match &mut self.tracker {
            Some(tracker) => tracker,
            None if recorded.tags.is_empty() => return Ok(()),
            None => {
                Setup::new(Variant::Wumpus, recorded.board, None)?;
                let dimensions = Dimensions { tile_size: recorded.tile_size, ..self.dimensions };
                let dimensions = dimensions.checked(["tile_size", "tag_size", "tag_height"])?;
                let settings = TrackerSettings { board: recorded.board, dimensions, follow: true };
                self.tracker.insert(Tracker::new(settings, Detector::new()?))
            }
        };
        // A picture that cannot be read shows no tags today.
        let today = decode(file).ok().map(|picture| tracker.view(recorded.stamp, &picture));
        let in_tiles =
            |pose: PoseInMetres| PoseInMetres::from_tiles(pose.in_tiles(recorded.tile_size), 1.0);
        let today: Vec<_> = today.iter().flat_map(|view| view.measurements()).collect();
        let mut missed = None;
        for sighting in &recorded.tags {
            let found = today.iter().find(|(it, _)| it.tag == sighting.tag);
            let found = found.map(|(it, _)| in_tiles(it.pose));
            if !self.comparison.add(in_tiles(sighting.pose), found.into_iter()) {
                missed = Some((in_tiles(sighting.pose), found));
            }
        }
        self.misses = if missed.is_some() { self.misses + 1 } else { 0 };
        if let Some((recorded, found)) =
            missed.filter(|(_, found)| found.is_some() || self.misses > MISSES_ALLOWED)
        {
            self.comparison.differs(seconds, recorded, found);
        }
        Ok(())
    }
}
