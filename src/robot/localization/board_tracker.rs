//! Tracks the robot by board poses: each pose is fused at its own time, and dead reckoning carries
//! the result forward to the present.

use std::collections::VecDeque;
use std::time::Duration;

use nalgebra::{Matrix3, Rotation3, Vector3};

use super::cross_check::SensorFault;
use super::dead_reckoning::DeadReckoning;
use super::filter::{Filter, State};
use super::pose_source::{PoseSource, TagPose};
use super::reading::AbsoluteFix;
use super::stamp_offset::PoseTime;
use super::track::{HISTORY, Track, Travel};
use super::{BoardEstimate, LocalizationIssue};
use crate::geometry::PoseInMetres;
use crate::settings::Settings;

/// The least standard deviations of any pose.
const LEAST_STD_DEV: Travel = Travel { metres: 0.003, radians: 0.006 };
/// How wrong a stamp may be, in seconds. A pose taken at speed therefore counts for less.
const STAMP_ERROR: f64 = 0.03;
/// A pose with a larger standard deviation, in tiles, does not tell which tile the robot is on.
const LARGEST_STD_DEV: f64 = 0.5;
/// Outliers that agree with each other, this many and for this long, show that the robot was moved.
const RELOCALIZATION_POSES: u32 = 3;
const RELOCALIZATION_TIME: Duration = Duration::from_millis(500);
/// A source that publishes only in motion is lost after this much motion: over twice AMCL's
/// default update thresholds.
const MOST_MOTION_WITHOUT_POSE: Travel = Travel { metres: 0.6, radians: 1.0 };
const MOST_WAITING: usize = 64;
/// How often in one command the robot is believed to have been moved while it drove.
const MOST_JUMPS: u32 = 2;
/// A jump happened while driving if the wheels had moved this far in this time before it.
const DRIVING_TRAVEL: Travel = Travel { metres: 0.01, radians: 0.01 };
const DRIVING_TIME: Duration = Duration::from_millis(400);

/// A filter, and the time up to which it has predicted.
#[derive(Clone, Copy, Debug)]
struct Hypothesis {
    filter: Filter,
    at: Duration,
    /// The times of the first and the latest pose fused, and the number of poses.
    first_pose: Duration,
    latest_pose: PoseTime,
    poses: u32,
}

impl Hypothesis {
    fn new(&Measurement { time, pose, covariance }: &Measurement) -> Self {
        let filter = Filter::new(pose, covariance);
        let at = time.likeliest();
        Self { filter, at, first_pose: at, latest_pose: time, poses: 1 }
    }

    fn advance(&mut self, to: Duration, track: &Track) {
        if to > self.at {
            track.steps(self.at, to).for_each(|step| self.filter.predict(step));
            self.at = to;
        }
    }

    fn try_update(&mut self, measurement: &Measurement, track: &Track) -> bool {
        self.advance(measurement.time.likeliest(), track);
        let is_inlier = self.filter.update(measurement.pose, measurement.covariance);
        if is_inlier {
            self.latest_pose = measurement.time;
            self.poses = self.poses.saturating_add(1);
        }
        is_inlier
    }
}

/// A pose in the board's frame, at a moment by the driver's clock.
#[derive(Clone, Copy, Debug)]
struct Measurement {
    time: PoseTime,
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
    waiting: VecDeque<(TagPose, Matrix3<f64>)>,
    /// When a pose was last accepted, and the motion since.
    last_accepted_at: Duration,
    motion_since_pose: Travel,
    /// Why the latest pose could not be used at all.
    refusal: Option<LocalizationIssue>,
    pub source: PoseSource,
    /// How often and how far the poses have jumped in this command, while the robot drove.
    jumps: u32,
    metres_jumped: f64,
    /// Found by a check, and not yet acted on.
    pub fault: Option<SensorFault>,
}

impl BoardTracker {
    pub(super) fn estimate(&self) -> Option<(PoseInMetres, BoardEstimate)> {
        let (state, _) = self.current?;
        let undisputed = self.accepted.filter(|_| self.candidate.is_none());
        let seen_at = undisputed.map(|hypothesis| hypothesis.latest_pose.earliest());
        Some((state.pose, BoardEstimate { seen_at, pivot: state.pivot }))
    }

    pub(super) fn end_command(&mut self) {
        self.jumps = 0;
        self.metres_jumped = 0.0;
    }

    pub(super) fn issue(
        &self,
        now: Duration,
        track: &Track,
        settings: &Settings,
    ) -> Option<LocalizationIssue> {
        let is_lost = if settings.expects_steady_poses() {
            now.saturating_sub(self.last_accepted_at).as_secs_f64() > settings.pose_timeout
        } else {
            self.motion_since_pose.exceeds(MOST_MOTION_WITHOUT_POSE)
        };
        if self.accepted.is_none() {
            Some(self.refusal.unwrap_or(LocalizationIssue::NoPose))
        } else if self.source.check.poses_lag() {
            self.source.check.issue(track, settings.tile_size)
        } else if self.candidate.is_some_and(|candidate| candidate.poses > 1) {
            Some(LocalizationIssue::PoseDisputed)
        } else if is_lost {
            Some(self.refusal.unwrap_or(LocalizationIssue::PoseLost))
        } else {
            self.source.check.issue(track, settings.tile_size)
        }
    }

    /// Queues a pose given in its source's frame. `at` is the pose's time, if the stamp is usable.
    pub(super) fn observe(
        &mut self,
        now: Duration,
        at: Option<Duration>,
        measured: AbsoluteFix,
        settings: &Settings,
    ) {
        // A source that publishes only in motion latches its last pose, which is still valid.
        let is_latched = !settings.expects_steady_poses() && self.accepted.is_none();
        let [[xx, ..], [_, yy, _], _] = measured.covariance;
        self.refusal = if !measured.is_sane() {
            Some(LocalizationIssue::PoseAbsurd)
        } else if xx.max(yy).sqrt() > LARGEST_STD_DEV * settings.tile_size {
            Some(LocalizationIssue::PoseVague)
        } else {
            (at.is_none() && !is_latched).then_some(LocalizationIssue::PoseStale)
        };
        if self.refusal.is_some() {
            return;
        }
        let origin = PoseInMetres::from(settings.board_origin);
        let onto_board = Rotation3::from_axis_angle(&Vector3::z_axis(), -origin.yaw).into_inner();
        let given = Matrix3::from(measured.covariance);
        if self.waiting.len() == MOST_WAITING {
            self.waiting.pop_front();
        }
        let tag = measured.fix.pose.seen_from(origin);
        let pose = tag.compose(PoseInMetres::from(settings.tag_pose).inverse());
        self.waiting.push_back((
            TagPose { pose, stamp: at.unwrap_or(now), received: now },
            onto_board * given.symmetric_part() * onto_board.transpose()
                + covariance_of(LEAST_STD_DEV),
        ));
    }

    /// Fuses the poses that the track has reached, and predicts to the track's end.
    pub(super) fn follow(&mut self, now: Duration, reckoning: &DeadReckoning, settings: &Settings) {
        let track = &reckoning.track;
        let Some(latest) = track.latest() else { return };
        let mounting = self.source.mounting.pose;
        self.source.learn(track, settings);
        if self.source.mounting.pose != mounting {
            self.remount(mounting, self.source.mounting.pose);
        }
        while let Some(&(tag, covariance)) = self.waiting.front()
            && self.time_of(tag, settings).likeliest() <= latest.at
        {
            self.waiting.pop_front();
            if settings.expects_steady_poses() {
                if self.source.has_seen(tag) {
                    continue;
                }
                let checked = self.source.observe(tag, reckoning, settings.tile_size);
                self.fault = checked.err().or(self.fault);
                if self.source.check.poses_lag() {
                    continue;
                }
            }
            let time = self.time_of(tag, settings);
            let pose = self.source.robot_pose(tag);
            let covariance = covariance + stamp_covariance(time, track);
            if self.fuse(Measurement { time, pose, covariance }, track, settings) {
                self.current =
                    self.accepted.map(|hypothesis| (hypothesis.filter.state, hypothesis.at));
                self.last_accepted_at = now;
                self.motion_since_pose = Travel::default();
            }
        }
        if let Some((state, at)) = &mut self.current {
            for step in track.steps(*at, latest.at) {
                *state = state.after(step);
                self.motion_since_pose.metres += step.motion.x;
                self.motion_since_pose.radians += step.motion.yaw;
            }
            *at = latest.at;
        }
        for hypothesis in self.accepted.iter_mut().chain(&mut self.candidate) {
            hypothesis.advance(latest.at.saturating_sub(HISTORY), track);
        }
    }

    /// A source that publishes only in motion gives too few poses to learn its stamps from.
    fn time_of(&self, tag: TagPose, settings: &Settings) -> PoseTime {
        match settings.expects_steady_poses() {
            true => self.source.stamp_offset.time_of(tag.stamp, tag.received),
            false => PoseTime::exactly(tag.stamp),
        }
    }

    /// Moves every estimate from the robot with its tag at `old` to the one with its tag at `new`.
    fn remount(&mut self, old: PoseInMetres, new: PoseInMetres) {
        let hypotheses = self.accepted.iter_mut().chain(&mut self.candidate);
        let states = hypotheses.map(|hypothesis| &mut hypothesis.filter.state);
        for state in states.chain(self.current.as_mut().map(|(state, _)| state)) {
            *state = state.in_frame(old.compose(new.inverse()));
        }
    }

    /// A robot that stands still may be carried any distance. One that drives is believed to have
    /// been moved only a little, since a faulty camera looks the same.
    fn count_jump(&mut self, candidate: &Hypothesis, track: &Track, settings: &Settings) {
        let Some(accepted) = self.accepted else { return };
        let before = track.wheels_at(candidate.first_pose.saturating_sub(DRIVING_TIME));
        if (track.wheels_at(candidate.first_pose) - before).exceeds(DRIVING_TRAVEL) {
            let metres = accepted.filter.state.pose.distance_to(candidate.filter.state.pose);
            self.jumps += 1;
            self.metres_jumped += metres;
            // A source that publishes only in motion, such as AMCL, corrects itself by long jumps.
            let is_far =
                settings.expects_steady_poses() && self.metres_jumped > settings.pose_tolerance();
            if self.jumps > MOST_JUMPS || is_far {
                self.fault.get_or_insert(SensorFault::PosesJump(self.metres_jumped));
            }
        }
    }

    /// Returns whether the accepted hypothesis now includes the pose.
    fn fuse(&mut self, measurement: Measurement, track: &Track, settings: &Settings) -> bool {
        let at = measurement.time.likeliest();
        // Out of order, or a copy.
        let is_past = |it: &Hypothesis| at < it.at || at == it.latest_pose.likeliest();
        if self.accepted.iter().chain(&self.candidate).any(is_past) {
            return false;
        }
        if let Some(accepted) = &mut self.accepted
            && accepted.try_update(&measurement, track)
        {
            self.candidate = None;
            return true;
        }
        self.candidate.take_if(|candidate| !candidate.try_update(&measurement, track));
        let candidate = *self.candidate.get_or_insert_with(|| Hypothesis::new(&measurement));
        // A source that publishes only in motion sends no more poses to a robot that waits.
        let is_confirmed = match (settings.expects_steady_poses(), self.accepted) {
            (true, Some(_)) => {
                candidate.poses >= RELOCALIZATION_POSES
                    && at >= candidate.first_pose + RELOCALIZATION_TIME
                    && !self.source.check.has_unconfirmed_drive(track)
            }
            (true, None) | (false, Some(_)) => candidate.poses >= 2,
            (false, None) => true,
        };
        if is_confirmed {
            self.count_jump(&candidate, track, settings);
            self.accepted = self.candidate.take();
        }
        is_confirmed
    }
}

/// The covariance that a pose gains because its time is not exactly known.
fn stamp_covariance(time: PoseTime, track: &Track) -> Matrix3<f64> {
    let [earliest, likeliest, latest] = time.offsets;
    let then = track.reckoned_at(time.likeliest());
    let mut most = Travel::default();
    for offset in [earliest, likeliest - STAMP_ERROR, latest] {
        let moved = track.reckoned_at(time.after(offset)) - then;
        most.metres = most.metres.max(moved.metres.abs());
        most.radians = most.radians.max(moved.radians.abs());
    }
    covariance_of(most)
}

/// For x, y and yaw with these standard deviations.
fn covariance_of(Travel { metres, radians }: Travel) -> Matrix3<f64> {
    Matrix3::from_diagonal(&Vector3::new(metres, metres, radians).map(|v| v * v))
}
