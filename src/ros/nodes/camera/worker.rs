//! The thread that looks at pictures. The detector cannot move between threads, so it lives here.

use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use womper_robot::vision::{
    Detector, LensInfo, PictureError, Tracker, TrackerSettings, View, annotate, jpeg,
};

use super::pictures::Picture;

pub(super) struct Job {
    pub picture: Picture,
    pub stamp: Duration,
    pub lens: Option<LensInfo>,
    pub wants_annotated: bool,
}

pub(super) struct Finished {
    pub stamp: Duration,
    pub camera_frame: String,
    pub view: Result<View, PictureError>,
    /// A JPEG file.
    pub annotated: Option<Vec<u8>>,
    pub took: Duration,
}

impl Finished {
    pub fn problem(&self) -> Option<String> {
        match &self.view {
            Ok(view) => view.problem.as_ref().map(ToString::to_string),
            Err(error) => Some(error.to_string()),
        }
    }
}

pub(super) struct Worker {
    jobs: Sender<Job>,
    finished: Receiver<Finished>,
    pub is_busy: bool,
}

impl Worker {
    pub fn start(settings: TrackerSettings) -> anyhow::Result<Self> {
        let ((jobs, job_queue), (results, finished)) = (mpsc::channel(), mpsc::channel());
        let work = move || {
            let mut tracker = Tracker::new(settings, Detector::new().ok()?);
            job_queue.iter().try_for_each(|job| results.send(run(&mut tracker, settings, job)).ok())
        };
        let thread = std::thread::Builder::new().name("pictures".into());
        thread.spawn(work).context("cannot start the thread for pictures")?;
        Ok(Self { jobs, finished, is_busy: false })
    }

    pub fn begin(&mut self, job: Job) {
        // If the thread has ended, `finished` says so.
        self.is_busy = self.jobs.send(job).is_ok();
    }

    pub fn finished(&mut self) -> anyhow::Result<Option<Finished>> {
        match self.finished.try_recv() {
            Ok(finished) => {
                self.is_busy = false;
                Ok(Some(finished))
            }
            Err(TryRecvError::Empty) => Ok(None),
            Err(TryRecvError::Disconnected) => bail!("the tag detector has stopped"),
        }
    }
}

fn run(tracker: &mut Tracker, settings: TrackerSettings, job: Job) -> Finished {
    let began = Instant::now();
    let mut annotated = None;
    tracker.set_lens(job.lens);
    let view = job.picture.to_grey().map(|picture| {
        let view = tracker.view(job.stamp, &picture);
        if job.wants_annotated {
            let tile_size = settings.dimensions.tile_size;
            annotated = jpeg(&annotate(&picture, &view, settings.board, tile_size)).ok();
        }
        view
    });
    let camera_frame = job.picture.header().frame_id.clone();
    Finished { stamp: job.stamp, camera_frame, view, annotated, took: began.elapsed() }
}
