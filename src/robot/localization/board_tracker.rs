//! Tracks the robot by board poses: each pose is fused at its own time, and dead reckoning carries
//! the result forward to the present.

use std::collections::VecDeque;
use std::time::Duration;

use nalgebra::{Matrix3, Rotation3, Vector3};

use super::filter::{Filter, State};
use super::reading::AbsoluteFix;
use super::settings::LocatorSettings;
use super::track::{HISTORY, Track};
use super::{BoardEstimate, Doubt};
use crate::robot::geometry::PoseInMetres;

/// The least standard deviations of any pose, in metres and radians.
const LEAST_STD_DEV: (f64, f64) = (0.003, 0.006);
/// How wrong a stamp may be, in seconds. A pose taken at speed therefore counts for less.
const STAMP_ERROR: f64 = 0.03;
/// A pose with a larger standard deviation, in tiles, does not tell which tile the robot is on.
const LARGEST_STD_DEV: f64 = 0.5;
/// Outliers that agree with each other, this many and for this long, show that the robot was moved.
const RELOCALIZATION_EVIDENCE: (u32, Duration) = (3, Duration::from_millis(500));
/// A source that publishes only in motion is lost after these metres or radians: over twice AMCL's
/// default update thresholds.
const MOST_MOTION_WITHOUT_POSE: (f64, f64) = (0.6, 1.0);
const MOST_WAITING: usize = 64;

/// A filter, and the time up to which it has predicted.
#[derive(Clone, Copy, Debug)]
struct Hypothesis {
    filter: Filter,
    at: Duration,
    /// The times of the first and the latest pose fused, and the number of poses.
    first_pose: Duration,
    latest_pose: Duration,
    poses: u32,
}

impl Hypothesis {
    fn new(&Measurement { at, pose, covariance }: &Measurement) -> Self {
        Self {
            filter: Filter::new(pose, covariance),
            at,
            first_pose: at,
            latest_pose: at,
            poses: 1,
        }
    }

    fn advance(&mut self, to: Duration, track: &Track) {
        if to > self.at {
            track.steps(self.at, to).for_each(|step| self.filter.predict(step));
            self.at = to;
        }
    }

    fn try_update(&mut self, measurement: &Measurement, track: &Track) -> bool {
        self.advance(measurement.at, track);
        let is_inlier = self.filter.update(measurement.pose, measurement.covariance);
        if is_inlier {
            (self.latest_pose, self.poses) = (measurement.at, self.poses.saturating_add(1));
        }
        is_inlier
    }
}

/// A pose in the board's frame, at a moment by the driver's clock.
#[derive(Clone, Copy, Debug)]
struct Measurement {
    at: Duration,
    pose: PoseInMetres,
    covariance: Matrix3<f64>,
}

#[derive(Debug, Default)]
pub(super) struct BoardTracker {
    accepted: Option<Hypothesis>,
    /// `accepted`, predicted to the end of the track, and that time.
    current: Option<(State, Duration)>,
    /// A second hypothesis from the latest outliers, which replaces `accepted` if they agree.
    candidate: Option<Hypothesis>,
    /// Poses that are newer than the odometry.
    waiting: VecDeque<Measurement>,
    /// When a pose was last accepted, and the metres and radians covered since.
    last_accepted_at: Duration,
    motion_since_pose: (f64, f64),
    /// Why the latest pose could not be used at all.
    refusal: Option<Doubt>,
}

impl BoardTracker {
    pub(super) fn estimate(&self) -> Option<(PoseInMetres, BoardEstimate)> {
        let (state, _) = self.current?;
        let seen_at = self
            .accepted
            .filter(|_| self.candidate.is_none())
            .map(|hypothesis| hypothesis.latest_pose);
        Some((state.pose, BoardEstimate { seen_at, pivot: state.pivot }))
    }

    pub(super) fn doubt(&self, now: Duration, settings: &LocatorSettings) -> Option<Doubt> {
        let is_lost = if settings.expects_steady_poses() {
            now.saturating_sub(self.last_accepted_at).as_secs_f64() > settings.pose_timeout
        } else {
            self.motion_since_pose.0.abs() > MOST_MOTION_WITHOUT_POSE.0
                || self.motion_since_pose.1.abs() > MOST_MOTION_WITHOUT_POSE.1
        };
        if self.accepted.is_none() {
            Some(self.refusal.unwrap_or(Doubt::NoPose))
        } else if self.candidate.is_some_and(|candidate| candidate.poses > 1) {
            Some(Doubt::PoseDisputed)
        } else {
            is_lost.then_some(self.refusal.unwrap_or(Doubt::PoseLost))
        }
    }

    /// Queues a pose given in its source's frame. `at` is the pose's time, if the stamp is usable.
    pub(super) fn observe(
        &mut self,
        now: Duration,
        at: Option<Duration>,
        measured: AbsoluteFix,
        settings: &LocatorSettings,
    ) {
        // A source that publishes only in motion latches its last pose, which is still valid.
        let is_latched = !settings.expects_steady_poses() && self.accepted.is_none();
        let [[xx, ..], [_, yy, _], _] = measured.covariance;
        self.refusal = if !measured.is_sane() {
            Some(Doubt::PoseAbsurd)
        } else if xx.max(yy).sqrt() > LARGEST_STD_DEV * settings.tile_size {
            Some(Doubt::PoseVague)
        } else {
            (at.is_none() && !is_latched).then_some(Doubt::PoseStale)
        };
        if self.refusal.is_some() {
            return;
        }
        let [x, y, yaw] = settings.board_origin;
        let onto_board = Rotation3::from_axis_angle(&Vector3::z_axis(), -yaw).into_inner();
        let given = Matrix3::from(measured.covariance);
        let (metres, radians) = LEAST_STD_DEV;
        let least = Matrix3::from_diagonal(&Vector3::new(metres, metres, radians).map(|v| v * v));
        if self.waiting.len() == MOST_WAITING {
            self.waiting.pop_front();
        }
        self.waiting.push_back(Measurement {
            at: at.unwrap_or(now),
            pose: measured.fix.pose.seen_from(PoseInMetres::new(x, y, yaw)),
            covariance: onto_board * given.symmetric_part() * onto_board.transpose() + least,
        });
    }

    /// Fuses the poses that the track has reached, and predicts to the track's end.
    pub(super) fn follow(&mut self, now: Duration, track: &Track, settings: &LocatorSettings) {
        let Some(latest) = track.latest() else { return };
        while let Some(measurement) =
            self.waiting.pop_front_if(|measurement| measurement.at <= latest.at)
        {
            if self.fuse(measurement, track, settings) {
                self.current =
                    self.accepted.map(|hypothesis| (hypothesis.filter.state, hypothesis.at));
                (self.last_accepted_at, self.motion_since_pose) = (now, (0.0, 0.0));
            }
        }
        if let Some((state, at)) = &mut self.current {
            for step in track.steps(*at, latest.at) {
                *state = state.after(step);
                self.motion_since_pose.0 += step.motion.x;
                self.motion_since_pose.1 += step.motion.yaw;
            }
            *at = latest.at;
        }
        for hypothesis in self.accepted.iter_mut().chain(&mut self.candidate) {
            hypothesis.advance(latest.at.saturating_sub(HISTORY), track);
        }
    }

    /// Returns whether the accepted hypothesis now includes the pose.
    fn fuse(
        &mut self,
        mut measurement: Measurement,
        track: &Track,
        settings: &LocatorSettings,
    ) -> bool {
        // Out of order, or a copy.
        let is_past = |hypothesis: &Hypothesis| {
            measurement.at < hypothesis.at || measurement.at == hypothesis.latest_pose
        };
        if self.accepted.iter().chain(&self.candidate).any(is_past) {
            return false;
        }
        measurement.covariance += stamp_covariance(measurement.at, track);
        if let Some(accepted) = &mut self.accepted
            && accepted.try_update(&measurement, track)
        {
            self.candidate = None;
            return true;
        }
        let candidate = if let Some(mut candidate) = self.candidate
            && candidate.try_update(&measurement, track)
        {
            candidate
        } else {
            Hypothesis::new(&measurement)
        };
        let (poses, time) = RELOCALIZATION_EVIDENCE;
        // A source that publishes only in motion sends no more poses to a robot that waits.
        let is_confirmed = match (settings.expects_steady_poses(), self.accepted) {
            (true, Some(_)) => {
                candidate.poses >= poses && measurement.at >= candidate.first_pose + time
            }
            (true, None) | (false, Some(_)) => candidate.poses >= 2,
            (false, None) => true,
        };
        self.candidate = Some(candidate);
        if is_confirmed {
            self.accepted = self.candidate.take();
        }
        is_confirmed
    }
}

/// The covariance that a stamp's error adds to a pose taken at `at`.
fn stamp_covariance(at: Duration, track: &Track) -> Matrix3<f64> {
    let error = Duration::from_secs_f64(STAMP_ERROR);
    let ends = track.pose_at(at.saturating_sub(error)).zip(track.pose_at(at));
    let (metres, radians) = ends.map_or((0.0, 0.0), |(a, b)| (a.distance_to(b), a.turn_to(b)));
    Matrix3::from_diagonal(&Vector3::new(metres, metres, radians).map(|v| v * v))
}
