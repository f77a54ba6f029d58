//! Follows the robot by poses on the board: each is fused at its own moment, and dead reckoning
//! carries the result forward to the present.

use std::collections::VecDeque;
use std::time::Duration;

use nalgebra::{Matrix3, Rotation3, Vector3};

use super::filter::{Filter, State};
use super::reading::AbsoluteFix;
use super::settings::LocatorSettings;
use super::track::{HISTORY, Track};
use super::{BoardEstimate, Doubt};
use crate::robot::geometry::PoseInMetres;

/// No pose is believed beyond these standard deviations, in metres and radians.
const BEST_ACCURACY: (f64, f64) = (0.003, 0.006);
/// How wrong a stamp may be, in seconds. It makes a pose that was taken at speed count for less.
const STAMP_ERROR: f64 = 0.03;
/// A pose less sure than this share of a tile does not tell which tile the robot is on.
const WORST_ACCURACY: f64 = 0.5;
/// Outliers that agree with each other, this many and for this long, show that the robot was moved.
const PROOF_OF_A_MOVE: (u32, Duration) = (3, Duration::from_millis(500));
/// A source that speaks only when the robot moves is lost after these metres or radians: over
/// twice what AMCL waits for by default.
const LONGEST_UNSEEN: (f64, f64) = (0.6, 1.0);
const MOST_WAITING: usize = 64;

/// A filter, and the moment that it has reached.
#[derive(Clone, Copy, Debug)]
struct Hypothesis {
    filter: Filter,
    at: Duration,
    /// The moments of the first and the latest pose that it took in, and their number.
    first_pose: Duration,
    latest_pose: Duration,
    poses: u32,
}

impl Hypothesis {
    fn advance(&mut self, to: Duration, track: &Track) {
        if to > self.at {
            track.steps(self.at, to).for_each(|step| self.filter.predict(step));
            self.at = to;
        }
    }

    fn accepts(&mut self, seen: &Sighting, track: &Track) -> bool {
        self.advance(seen.at, track);
        let accepted = self.filter.update(seen.pose, seen.noise);
        if accepted {
            (self.latest_pose, self.poses) = (seen.at, self.poses.saturating_add(1));
        }
        accepted
    }
}

/// A pose in the board's frame, at a moment by the driver's clock.
#[derive(Clone, Copy, Debug)]
struct Sighting {
    at: Duration,
    pose: PoseInMetres,
    noise: Matrix3<f64>,
}

#[derive(Debug, Default)]
pub(super) struct BoardTracker {
    believed: Option<Hypothesis>,
    /// `believed`, carried forward to the end of the track, and that moment.
    present: Option<(State, Duration)>,
    /// Made of the latest poses, if `believed` refused them.
    rival: Option<Hypothesis>,
    /// Poses that are newer than the odometry.
    waiting: VecDeque<Sighting>,
    /// When a pose was last taken in, and the metres and radians covered since.
    confirmed: Duration,
    unseen: (f64, f64),
    /// Why the latest pose could not be used at all.
    refusal: Option<Doubt>,
}

impl BoardTracker {
    pub(super) fn estimate(&self) -> Option<(PoseInMetres, BoardEstimate)> {
        let (state, _) = self.present?;
        let seen_at = self.believed.filter(|_| self.rival.is_none()).map(|it| it.latest_pose);
        Some((state.pose, BoardEstimate { seen_at, pivot: state.pivot }))
    }

    pub(super) fn doubt(&self, now: Duration, settings: &LocatorSettings) -> Option<Doubt> {
        let is_lost = if settings.expects_steady_poses() {
            now.saturating_sub(self.confirmed).as_secs_f64() > settings.pose_timeout
        } else {
            self.unseen.0.abs() > LONGEST_UNSEEN.0 || self.unseen.1.abs() > LONGEST_UNSEEN.1
        };
        if self.believed.is_none() {
            Some(self.refusal.unwrap_or(Doubt::NoPose))
        } else if self.rival.is_some_and(|rival| rival.poses > 1) {
            Some(Doubt::PoseDisputed)
        } else {
            is_lost.then_some(self.refusal.unwrap_or(Doubt::PoseLost))
        }
    }

    /// Takes a pose in its source's frame. `at` is its moment, if its stamp tells one.
    pub(super) fn observe(
        &mut self,
        now: Duration,
        at: Option<Duration>,
        measured: AbsoluteFix,
        settings: &LocatorSettings,
    ) {
        // A source that speaks only on the move has latched its last pose, which is still its best.
        let is_latched = !settings.expects_steady_poses() && self.believed.is_none();
        let [[xx, ..], [_, yy, _], _] = measured.covariance;
        self.refusal = if !measured.is_sane() {
            Some(Doubt::PoseAbsurd)
        } else if xx.max(yy).sqrt() > WORST_ACCURACY * settings.tile_size {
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
        let (metres, radians) = BEST_ACCURACY;
        let least = Matrix3::from_diagonal(&Vector3::new(metres, metres, radians).map(|v| v * v));
        if self.waiting.len() == MOST_WAITING {
            self.waiting.pop_front();
        }
        self.waiting.push_back(Sighting {
            at: at.unwrap_or(now),
            pose: measured.fix.pose.seen_from(PoseInMetres::new(x, y, yaw)),
            noise: onto_board * given.symmetric_part() * onto_board.transpose() + least,
        });
    }

    /// Catches up with the track, and with the poses that it has reached.
    pub(super) fn follow(&mut self, now: Duration, track: &Track, settings: &LocatorSettings) {
        let Some(latest) = track.latest() else { return };
        while let Some(seen) = self.waiting.pop_front_if(|seen| seen.at <= latest.at) {
            if self.fuse(seen, track, settings) {
                self.present = self.believed.map(|it| (it.filter.state, it.at));
                (self.confirmed, self.unseen) = (now, (0.0, 0.0));
            }
        }
        if let Some((state, at)) = &mut self.present {
            for step in track.steps(*at, latest.at) {
                *state = state.after(step);
                self.unseen.0 += step.motion.x;
                self.unseen.1 += step.motion.yaw;
            }
            *at = latest.at;
        }
        for hypothesis in self.believed.iter_mut().chain(&mut self.rival) {
            hypothesis.advance(latest.at.saturating_sub(HISTORY), track);
        }
    }

    /// Returns whether the pose is now believed.
    fn fuse(&mut self, mut seen: Sighting, track: &Track, settings: &LocatorSettings) -> bool {
        // Out of order, or a copy.
        let is_past = |it: &Hypothesis| seen.at < it.at || seen.at == it.latest_pose;
        if self.believed.iter().chain(&self.rival).any(is_past) {
            return false;
        }
        seen.noise += blur(seen.at, track);
        if self.believed.as_mut().is_some_and(|believed| believed.accepts(&seen, track)) {
            self.rival = None;
            return true;
        }
        let agreeing =
            self.rival.and_then(|mut rival| rival.accepts(&seen, track).then_some(rival));
        let rival = agreeing.unwrap_or_else(|| Hypothesis {
            filter: Filter::new(seen.pose, seen.noise),
            at: seen.at,
            first_pose: seen.at,
            latest_pose: seen.at,
            poses: 1,
        });
        let (poses, time) = PROOF_OF_A_MOVE;
        // A robot that waited for more from a source that speaks only on the move would wait for ever.
        let is_proven = match (settings.expects_steady_poses(), self.believed) {
            (true, Some(_)) => rival.poses >= poses && seen.at >= rival.first_pose + time,
            (true, None) | (false, Some(_)) => rival.poses >= 2,
            (false, None) => true,
        };
        self.rival = Some(rival);
        if is_proven {
            self.believed = self.rival.take();
        }
        is_proven
    }
}

/// The covariance that an error in its stamp adds to a pose of the moment `at`.
fn blur(at: Duration, track: &Track) -> Matrix3<f64> {
    let error = Duration::from_secs_f64(STAMP_ERROR);
    let ends = track.pose_at(at.saturating_sub(error)).zip(track.pose_at(at));
    let (metres, radians) = ends.map_or((0.0, 0.0), |(a, b)| (a.distance_to(b), a.turn_to(b)));
    Matrix3::from_diagonal(&Vector3::new(metres, metres, radians).map(|v| v * v))
}
