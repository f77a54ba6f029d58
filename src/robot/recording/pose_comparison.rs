//! Compares each recorded `robot_state` with where today's localization has that robot.

use std::collections::VecDeque;
use std::f64::consts::FRAC_PI_2;
use std::time::Duration;

use serde::Serialize;
use womper_core::games::grid::PoseInTiles;
use womper_core::protocol::{Message, RobotState};

use super::message::Recorded;
use super::robots::Robots;
use crate::driving::SensorObserver;
use crate::geometry::PoseInMetres;

/// How far two poses may differ, in tiles and in radians.
pub const TOLERANCE: f64 = 0.06;
/// A recorder gets its topics in no fixed order, so a report is compared with today's poses from
/// this many reports before it to this many after it.
const SKEW: usize = 2;
/// And from this many seconds around it, which hold many more reports in a fast simulation.
const SKEW_SECONDS: f64 = 0.5;
/// A busy recorder falls behind on odometry, so a report waits up to this long for that of its stamp.
const LONGEST_LAG_SECONDS: f64 = 3.0;
const MOST_REPORTS: usize = 200;
/// Today's localization may need a few poses on the board more than the recorded driver did.
const MISSES_ALLOWED: u32 = 3;
/// A robot whose pose changes less between two reports stands still, in tiles and radians.
const STILL: f64 = 0.003;
const MOST_POSES: usize = 512;

/// How a robot's or a camera's recorded poses compare with today's.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Comparison {
    pub name: String,
    /// The recording has the node's settings.
    #[serde(skip)]
    pub has_settings: bool,
    pub poses: u64,
    /// The largest error of those within the tolerance, in tiles or radians.
    pub largest_error: f64,
    /// The first difference.
    pub difference: Option<String>,
}

impl Comparison {
    /// Returns whether the poses agree.
    pub(super) fn add(
        &mut self,
        recorded: PoseInMetres,
        today: impl Iterator<Item = PoseInMetres>,
    ) -> bool {
        let error = |pose| recorded.distance_to(pose).max(recorded.turn_to(pose).abs());
        let least = today.map(error).fold(f64::INFINITY, f64::min);
        self.poses += 1;
        if least <= TOLERANCE {
            self.largest_error = self.largest_error.max(least);
        }
        least <= TOLERANCE
    }

    pub(super) fn differs(
        &mut self,
        seconds: f64,
        recorded: PoseInMetres,
        today: Option<PoseInMetres>,
    ) {
        let shown = |PoseInMetres { x, y, yaw }| {
            format!("({x:.2}, {y:.2}) facing {:.0}°", yaw.to_degrees())
        };
        let today = today.map_or("no pose".into(), shown);
        self.difference
            .get_or_insert(format!("at {seconds:.1} s: recorded {}, now {today}", shown(recorded)));
    }
}

struct Report {
    /// When it was recorded.
    seconds: f64,
    stamp: Duration,
    pose: Option<PoseInMetres>,
    /// Today's poses from this report to the next.
    today: Vec<PoseInMetres>,
}

/// One robot's poses, all with one tile as their metre.
#[derive(Default)]
struct RobotTrack {
    reports: VecDeque<Report>,
    odometry_stamp: Duration,
    /// How many of `reports` have been compared.
    compared: usize,
    /// With an anchor: where today's poses count from.
    origin: Option<PoseInMetres>,
    was_unlocated: bool,
    previous: Option<PoseInMetres>,
    misses: u32,
    comparison: Comparison,
}

pub struct PoseComparison {
    robots: Robots,
    tracks: Vec<RobotTrack>,
    start: Option<Duration>,
}

impl PoseComparison {
    pub fn new(robots: Robots) -> Self {
        let tracks = robots.all.iter().map(|_| RobotTrack::default()).collect();
        Self { robots, tracks, start: None }
    }

    pub fn take(&mut self, topic: &str, time: Duration, recorded: &Recorded) {
        let seconds = time.saturating_sub(*self.start.get_or_insert(time)).as_secs_f64();
        for index in self.robots.take(topic, time, recorded).to_vec() {
            if let Recorded::Odometry(fix, _) = recorded {
                self.tracks[index].odometry_stamp = fix.stamp;
            }
            self.tracks[index].add_today(&self.robots.all[index].observer);
        }
        if let Recorded::Game(Message::RobotState(state), stamp) = recorded {
            let is_alone = self.tracks.len() == 1;
            for (robot, track) in self.robots.all.iter_mut().zip(&mut self.tracks) {
                let is_first_heard =
                    is_alone && track.comparison.name.is_empty() && !robot.is_described;
                if (robot.name == state.robot || is_first_heard) && robot.are_sensors_recorded() {
                    robot.name.clone_from(&state.robot);
                    track.comparison.has_settings = robot.is_described;
                    track.add_report(seconds, *stamp, state, &mut robot.observer);
                }
            }
        }
    }

    /// Only the robots of which some pose was compared.
    pub fn finish(self) -> impl Iterator<Item = Comparison> {
        self.tracks.into_iter().map(|track| track.comparison).filter(|it| it.poses > 0)
    }
}

impl RobotTrack {
    fn add_today(&mut self, observer: &SensorObserver) {
        if let (Some(pose), Some(Report { today, .. })) = (observer.pose(), self.reports.back_mut())
            && today.len() < MOST_POSES
        {
            today.push(PoseInMetres::from_tiles(pose, 1.0));
        }
    }

    fn add_report(
        &mut self,
        seconds: f64,
        stamp: Duration,
        state: &RobotState,
        observer: &mut SensorObserver,
    ) {
        self.comparison.name.clone_from(&state.robot);
        let pose = state.located.then(|| PoseInMetres::from_tiles(state.pose(), 1.0));
        if observer.uses_anchor() {
            self.follow_anchor(pose, observer);
        } else {
            self.origin = Some(PoseInMetres::default());
        }
        let pose = pose.filter(|_| self.origin.is_some());
        self.reports.push_back(Report { seconds, stamp, pose, today: Vec::new() });
        while let Some(&Report { seconds: due, stamp, .. }) = self.reports.get(self.compared)
            && self.reports.len() - self.compared > SKEW
            && let wait =
                if stamp > self.odometry_stamp { LONGEST_LAG_SECONDS } else { SKEW_SECONDS }
            && (seconds - due >= wait || self.reports.len() > MOST_REPORTS)
        {
            while self.compared > SKEW
                && (due - self.reports[0].seconds > SKEW_SECONDS
                    || self.compared > MOST_REPORTS / 2)
            {
                self.reports.pop_front();
                self.compared -= 1;
            }
            // The first reports have too few of today's poses before them.
            if self.compared >= SKEW {
                self.compare(self.compared);
            }
            self.compared += 1;
        }
    }

    fn compare(&mut self, report: usize) {
        let Report { seconds, pose, today: since, .. } = &self.reports[report];
        let (Some(recorded), Some(origin)) = (pose, self.origin) else { return };
        let today = self.reports.iter().flat_map(|it| &it.today).map(|&it| origin.compose(it));
        self.misses = if self.comparison.add(*recorded, today) { 0 } else { self.misses + 1 };
        if self.misses > MISSES_ALLOWED {
            let today = since.first().map(|&it| origin.compose(it));
            self.comparison.differs(*seconds, *recorded, today);
        }
    }

    /// A driver anchors while its robot stands on a tile's centre, facing along the grid. A
    /// recording that starts later has to wait until the robot stands still.
    fn follow_anchor(&mut self, pose: Option<PoseInMetres>, observer: &mut SensorObserver) {
        let Some(pose) = pose else {
            observer.anchor(PoseInTiles::default());
            self.origin = None;
            self.was_unlocated = true;
            self.compared = 0;
            return self.reports.clear();
        };
        let previous = self.previous.replace(pose);
        let is_still =
            previous.is_some_and(|it| it.distance_to(pose) + it.turn_to(pose).abs() < STILL);
        if self.origin.is_none() && self.was_unlocated {
            let yaw = (pose.yaw / FRAC_PI_2).round() * FRAC_PI_2;
            self.origin = Some(PoseInMetres::new(pose.x.round(), pose.y.round(), yaw));
        } else if self.origin.is_none() && is_still {
            observer.anchor(PoseInTiles::default());
            self.origin = Some(pose);
        }
    }
}
