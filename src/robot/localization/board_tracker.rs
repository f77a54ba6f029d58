//! Tracks the robot by board poses: each pose is fused at its own time, and dead reckoning carries
//! the result forward to the present.

use std::collections::VecDeque;
use std::time::Duration;

use nalgebra::{Matrix3, Rotation3, Vector3};

use super::cross_check::{ImuVote, SensorFault};
use super::filter::{Filter, State};
use super::pose_source::{PoseSource, TagPose};
use super::reading::AbsoluteFix;
use super::stamp_offset::Moments;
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
    latest_pose: Duration,
    poses: u32,
    /// The earliest time at which the latest pose may have been taken.
    surely_seen_at: Duration,
}

impl Hypothesis {
    fn new(&Measurement { at, earliest, pose, covariance }: &Measurement) -> Self {
        Self {
            filter: Filter::new(pose, covariance),
            at,
            first_pose: at,
            latest_pose: at,
            poses: 1,
            surely_seen_at: earliest,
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
            self.latest_pose = measurement.at;
            self.poses = self.poses.saturating_add(1);
            self.surely_seen_at = measurement.earliest;
        }
        is_inlier
    }
}

/// A pose in the board's frame, at a moment by the driver's clock.
#[derive(Clone, Copy, Debug)]
struct Measurement {
    at: Duration,
    earliest: Duration,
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
    /// The tag's learnt pose on the robot, as the hypotheses have it.
    mounting: PoseInMetres,
    /// How often and how far the poses have jumped in this command, while the robot drove.
    jumps: u32,
    metres_jumped: f64,
    /// Found by a check, and not yet acted on.
    pub fault: Option<SensorFault>,
}

impl BoardTracker {
    pub(super) fn estimate(&self) -> Option<(PoseInMetres, BoardEstimate)> {
        let (state, _) = self.current?;
        let seen_at = self
            .accepted
            .filter(|_| self.candidate.is_none())
            .map(|hypothesis| hypothesis.surely_seen_at);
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
            self.motion_since_pose.metres.abs() > MOST_MOTION_WITHOUT_POSE.metres
                || self.motion_since_pose.radians.abs() > MOST_MOTION_WITHOUT_POSE.radians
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
    pub(super) fn follow(
        &mut self,
        now: Duration,
        track: &Track,
        imu: ImuVote,
        settings: &Settings,
    ) {
        let Some(latest) = track.latest() else { return };
        self.source.learn(track, settings);
        self.remount(self.source.learnt_mounting());
        while let Some(&(tag, covariance)) = self.waiting.front()
            && self.moments(tag, settings).likeliest() <= latest.at
        {
            self.waiting.pop_front();
            if settings.expects_steady_poses() && !self.passes_check(tag, track, imu, settings) {
                continue;
            }
            let moments = self.moments(tag, settings);
            let measurement = Measurement {
                at: moments.likeliest(),
                earliest: moments.earliest(),
                pose: tag.pose.compose(self.mounting.inverse()),
                covariance: covariance + stamp_covariance(moments, track),
            };
            if self.fuse(measurement, track, settings) {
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
    fn moments(&self, tag: TagPose, settings: &Settings) -> Moments {
        match settings.expects_steady_poses() {
            true => self.source.moments(tag),
            false => Moments::exactly(tag.stamp),
        }
    }

    fn passes_check(
        &mut self,
        tag: TagPose,
        track: &Track,
        imu: ImuVote,
        settings: &Settings,
    ) -> bool {
        if self.source.has_seen(tag) {
            return false;
        }
        if let Err(fault) = self.source.observe(tag, self.mounting, track, imu, settings.tile_size)
        {
            self.fault = Some(fault);
        }
        !self.source.check.poses_lag()
    }

    /// Moves every estimate from the old mounting's robot to the new mounting's.
    fn remount(&mut self, mounting: PoseInMetres) {
        if mounting == self.mounting {
            return;
        }
        let frame = std::mem::replace(&mut self.mounting, mounting).compose(mounting.inverse());
        let hypotheses = self.accepted.iter_mut().chain(&mut self.candidate);
        let states = hypotheses.map(|hypothesis| &mut hypothesis.filter.state);
        for state in states.chain(self.current.as_mut().map(|(state, _)| state)) {
            *state = state.in_frame(frame);
        }
    }

    /// A robot that stands still may be carried any distance. One that drives is believed to have
    /// been moved only a little, since a faulty camera looks the same.
    fn count_jump(&mut self, candidate: &Hypothesis, track: &Track, settings: &Settings) {
        let Some(accepted) = self.accepted else { return };
        let before = track.wheels_at(candidate.first_pose.saturating_sub(DRIVING_TIME));
        let moved = track.wheels_at(candidate.first_pose) - before;
        if moved.metres.abs() > DRIVING_TRAVEL.metres
            || moved.radians.abs() > DRIVING_TRAVEL.radians
        {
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
        // Out of order, or a copy.
        let is_past = |hypothesis: &Hypothesis| {
            measurement.at < hypothesis.at || measurement.at == hypothesis.latest_pose
        };
        if self.accepted.iter().chain(&self.candidate).any(is_past) {
            return false;
        }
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
        // A source that publishes only in motion sends no more poses to a robot that waits.
        let is_confirmed = match (settings.expects_steady_poses(), self.accepted) {
            (true, Some(_)) => {
                candidate.poses >= RELOCALIZATION_POSES
                    && measurement.at >= candidate.first_pose + RELOCALIZATION_TIME
                    && !self.source.check.awaits_verdict(track)
            }
            (true, None) | (false, Some(_)) => candidate.poses >= 2,
            (false, None) => true,
        };
        self.candidate = Some(candidate);
        if is_confirmed {
            self.count_jump(&candidate, track, settings);
            self.accepted = self.candidate.take();
        }
        is_confirmed
    }
}

/// The covariance that a pose gains because its time is not exactly known.
fn stamp_covariance(moments: Moments, track: &Track) -> Matrix3<f64> {
    let [earliest, likeliest, latest] = moments.offsets;
    let then = track.reckoned_at(moments.likeliest());
    let mut most = Travel::default();
    for offset in [earliest, likeliest - STAMP_ERROR, latest] {
        let moved = track.reckoned_at(moments.after(offset)) - then;
        most.metres = most.metres.max(moved.metres.abs());
        most.radians = most.radians.max(moved.radians.abs());
    }
    covariance_of(most)
}

/// For x, y and yaw with these standard deviations.
fn covariance_of(Travel { metres, radians }: Travel) -> Matrix3<f64> {
    Matrix3::from_diagonal(&Vector3::new(metres, metres, radians).map(|v| v * v))
}
