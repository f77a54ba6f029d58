use std::time::Duration;

use super::anchor::Anchor;
use super::board_tracker::BoardTracker;
use super::dead_reckoning::DeadReckoning;
use super::odometry::{Continuity, HeardFix, OdometryFault, OdometryStream};
use super::reading::{AbsoluteFix, Fix, ImuReading, TimedPose, skew, taken_at};
use super::track::HISTORY;
use super::{BoardEstimate, Doubt};
use crate::robot::driving::{Localization, Settings};
use crate::robot::geometry::PoseInMetres;

/// How long the IMU may be silent.
const IMU_SILENCE: Duration = Duration::from_millis(400);
/// How far ahead of ours the clock of a pose's source may be, in seconds.
const EARLIEST: f64 = 0.2;

/// What the driver is doing with the robot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Drive {
    /// Nothing, so somebody else may drive it.
    Released,
    Stopped,
    Moving,
}

/// Where one robot is on the board, from whatever sensors `localization` names.
#[derive(Debug, Default)]
pub(crate) struct Locator {
    odometry: OdometryStream,
    reckoning: DeadReckoning,
    anchor: Anchor,
    /// What has made the anchor worthless.
    fault: Option<OdometryFault>,
    /// A corrected pose that came before any odometry, as a latched one does.
    early_correction: Option<AbsoluteFix>,
    board: BoardTracker,
}

impl Locator {
    /// Takes in odometry. One reading that no motion could explain is left out as a glitch, and a
    /// second is an error.
    pub(crate) fn observe(
        &mut self,
        now: Duration,
        fix: Fix,
        drive: Drive,
        settings: &Settings,
    ) -> Result<(), OdometryFault> {
        let heard = HeardFix { fix, heard: now };
        let (step, fault) = match self.odometry.observe(heard, drive != Drive::Released, settings) {
            Continuity::LeftOut => return Ok(()),
            Continuity::Step(step) => (step, None),
            Continuity::Broken(fault) => (PoseInMetres::default(), Some(fault)),
        };
        let reading = TimedPose { pose: fix.pose, at: taken_at(now, fix.stamp) };
        self.reckoning.advance(reading, step, drive == Drive::Moving, settings);
        self.anchor.travel(step);
        if let Some(early) = self.early_correction.take() {
            self.correct(now, early, settings);
        }
        self.board.follow(now, &self.reckoning.track, settings);
        fault.inspect(|&fault| self.lose_anchor(fault)).map_or(Ok(()), Err)
    }

    /// Makes the anchor worthless, if there is one.
    pub(crate) fn lose_anchor(&mut self, fault: OdometryFault) {
        if self.anchor.is_set() {
            self.fault.get_or_insert(fault);
        }
    }

    pub(crate) fn observe_imu(&mut self, now: Duration, imu: ImuReading, settings: &Settings) {
        if settings.localization != Localization::Odometry {
            self.reckoning.gyro.observe(now, imu);
        }
    }

    pub(crate) fn observe_board_pose(
        &mut self,
        now: Duration,
        pose: AbsoluteFix,
        settings: &Settings,
    ) {
        if settings.localization.uses_board_poses() {
            self.board.observe(now, self.moment_of(now, pose.fix.stamp, settings), pose, settings);
            self.board.follow(now, &self.reckoning.track, settings);
        }
    }

    /// Pairs a corrected pose with the odometry of its moment, which carries it forward from there.
    pub(crate) fn correct(&mut self, now: Duration, pose: AbsoluteFix, settings: &Settings) {
        if pose.is_sane() {
            match self.reckoned_at(now, pose.fix.stamp, settings) {
                Some(reckoned) => self.anchor.correct(reckoned, pose),
                None => self.early_correction = Some(pose),
            }
        }
    }

    /// When odometry was last heard.
    pub(crate) fn last_heard(&self) -> Option<Duration> {
        self.odometry.last().map(|last| last.heard)
    }

    /// The latest odometry, as the base gave it.
    pub(crate) fn odometry(&self) -> Option<TimedPose> {
        Some(TimedPose { pose: self.odometry.last()?.fix.pose, at: self.reckoned()?.at })
    }

    /// The same, corrected by the scales and the IMU.
    pub(crate) fn reckoned(&self) -> Option<TimedPose> {
        self.reckoning.track.latest()
    }

    /// The dead reckoning at the moment of a sensor's `stamp`, or else now.
    pub(crate) fn reckoned_at(
        &self,
        now: Duration,
        stamp: Duration,
        settings: &Settings,
    ) -> Option<PoseInMetres> {
        self.reckoning.track.pose_at(self.moment_of(now, stamp, settings).unwrap_or(now))
    }

    /// How many seconds the odometry's stamps are behind our clock, if that is unhealthy.
    pub(crate) fn odometry_skew(&self) -> Option<f64> {
        self.odometry.last().and_then(|last| skew(last.heard, last.fix.stamp))
    }

    /// `None` without odometry, or without an anchor or a pose on the board.
    pub(crate) fn estimate(&self) -> Option<TimedPose> {
        let TimedPose { pose, at } = self.reckoned().filter(|_| self.fault.is_none())?;
        let measured = self.board.estimate().map(|(pose, _)| pose);
        Some(TimedPose { pose: measured.or_else(|| self.anchor.on_board(pose))?, at })
    }

    /// `None` unless the estimate rests on poses on the board.
    pub(crate) fn board_estimate(&self) -> Option<BoardEstimate> {
        self.board.estimate().map(|(_, estimate)| estimate)
    }

    /// Why the estimate is not good enough to drive by just now.
    pub(crate) fn doubt(&self, now: Duration, settings: &Settings) -> Option<Doubt> {
        let gyro = &self.reckoning.gyro;
        match settings.localization {
            Localization::Odometry => None,
            Localization::Imu if gyro.last_heard().is_none_or(|at| now >= at + IMU_SILENCE) => {
                Some(Doubt::NoImu)
            }
            Localization::Imu => (!gyro.knows_bias()).then_some(Doubt::LearningBias),
            Localization::Camera | Localization::Pose => self.board.doubt(now, settings),
        }
    }

    /// What has made the anchor worthless, until it is forgotten.
    pub(crate) fn fault(&self) -> Option<OdometryFault> {
        self.fault
    }

    /// Declares that the robot now stands at `on_board`.
    pub(crate) fn anchor_at(&mut self, on_board: PoseInMetres) {
        if let Some(reckoned) = self.reckoned() {
            self.anchor.set(reckoned.pose, on_board);
        }
    }

    pub(crate) fn needs_anchor(&self, settings: &Settings) -> bool {
        !settings.localization.uses_board_poses() && !self.anchor.is_set()
    }

    /// The correction goes too: a robot that was carried has moved without its odometry.
    pub(crate) fn forget_anchor(&mut self) {
        (self.anchor, self.fault) = Default::default();
    }

    /// For when the clock has jumped back, as when a simulation is reset. The anchor then stays
    /// with the odometry's frame.
    pub(crate) fn forget_readings(&mut self) {
        (self.odometry, self.board) = Default::default();
        self.reckoning.forget_readings();
    }

    /// The moment of a pose by our clock. A camera most likely shares that clock, and a localizer
    /// the base's.
    fn moment_of(&self, now: Duration, stamp: Duration, settings: &Settings) -> Option<Duration> {
        if stamp.is_zero() {
            return Some(now);
        }
        let ours = now.as_secs_f64() - stamp.as_secs_f64();
        let bases = ours - self.odometry_skew().unwrap_or_default();
        let ages = if settings.localization == Localization::Camera {
            [ours, bases]
        } else {
            [bases, ours]
        };
        let age = ages.into_iter().find(|age| (-EARLIEST..HISTORY.as_secs_f64()).contains(age))?;
        Some(if age == ours {
            stamp
        } else {
            now.saturating_sub(Duration::from_secs_f64(age.max(0.0)))
        })
    }
}
