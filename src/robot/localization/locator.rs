//! The robot's pose estimate: takes every localization sensor, and owns the anchor and its note.

use std::time::Duration;

use womper_core::games::grid::PoseInTiles;
use womper_core::protocol::UNNUMBERED;

use super::anchor::Anchor;
use super::anchor_note::AnchorNote;
use super::board_tracker::BoardTracker;
use super::choice::SensorChoice;
use super::cross_check::SensorFault;
use super::dead_reckoning::DeadReckoning;
use super::gyro::Gyro;
use super::odometry::{Continuity, OdometryFault, OdometryStream, ReceivedFix};
use super::reading::{AbsoluteFix, Fix, ImuReading, TimedPose, age, skew, taken_at};
use super::stamp_offset::{EARLIEST, shifted};
use super::track::{HISTORY, Travel};
use super::{BoardEstimate, LocalizationIssue};
use crate::geometry::PoseInMetres;
use crate::settings::{Localization, Settings};

const ODOMETRY_TIMEOUT: Duration = Duration::from_millis(400);
const IMU_TIMEOUT: Duration = Duration::from_millis(400);
/// How far a sensor's clock may be ahead of the driver's, in seconds.
const LARGEST_CLOCK_LEAD: f64 = 0.2;

/// What the driver is doing with the robot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DriveState {
    /// The driver is not in control, so teleoperation may move the robot.
    Released,
    Stopped,
    Moving,
}

/// All the motion that each source has shown.
#[derive(Clone, Copy, Debug)]
pub struct Odometers {
    /// With the scales of the settings.
    pub wheels: Travel,
    /// In radians, if a working IMU is heard.
    pub imu: Option<f64>,
    /// If steady poses on the board are heard.
    pub poses: Option<Travel>,
}

/// Where one robot is on the board, from the sensors that `localization` names or finds.
///
/// Trouble comes in three kinds: a [`LocalizationIssue`] holds the robot while it lasts, a
/// [`SensorFault`] fails the command, and an [`OdometryFault`] also invalidates the anchor.
#[derive(Debug, Default)]
pub struct Locator {
    settings: Settings,
    choice: SensorChoice,
    odometry: OdometryStream,
    odometry_refused: bool,
    reckoning: DeadReckoning,
    anchor: Anchor,
    /// `None` until an earlier driver's note or the first odometry tells how the robot stands.
    note: Option<AnchorNote>,
    game_start: Option<PoseInTiles>,
    /// The fault that invalidated the anchor.
    fault: Option<OdometryFault>,
    /// A corrected pose that came before any odometry, as a latched pose does.
    early_correction: Option<AbsoluteFix>,
    board: BoardTracker,
}

impl Locator {
    pub fn new(settings: Settings) -> Self {
        Self { choice: SensorChoice::new(settings.localization), settings, ..Self::default() }
    }

    /// The parameter, which may be `auto`.
    pub(crate) fn given_localization(&self) -> Localization {
        self.settings.localization
    }

    /// What the robot goes by now, which is never `auto`.
    pub fn localization(&self) -> Localization {
        self.choice.in_use()
    }

    /// Whether it is still open what the robot will go by, and so whether it needs an anchor.
    pub(crate) fn is_choosing_sensors(&self) -> bool {
        self.choice.chosen.is_none()
    }

    /// One reading that no motion could explain is dropped as a glitch, and a second is an error.
    /// A NaN or absurd reading only sets [`Self::is_odometry_refused`].
    pub(crate) fn observe_odometry(
        &mut self,
        now: Duration,
        fix: Fix,
        drive: DriveState,
    ) -> Result<(), OdometryFault> {
        self.odometry_refused = !fix.is_sane();
        if self.odometry_refused {
            return Ok(());
        }
        let is_driven = drive != DriveState::Released;
        self.choice.update(now, !is_driven);
        if self.localization().uses_board_poses() {
            self.anchor = Anchor::default();
            self.fault = None;
        }
        let received = ReceivedFix { fix, received: now };
        let (step, continuity) = match self.odometry.observe(received, is_driven, &self.settings) {
            Continuity::Dropped => return Ok(()),
            Continuity::Step(step) => (step, Ok(())),
            Continuity::Broken(fault) => (PoseInMetres::default(), Err(fault)),
        };
        self.note.get_or_insert_with(AnchorNote::never_driven).observe_odometry(fix.pose);
        let reading = TimedPose { pose: fix.pose, at: taken_at(now, fix.stamp) };
        self.reckoning.imu_check.is_odometry_late = self.odometry.delay.is_some();
        self.reckoning.advance(reading, step, drive == DriveState::Moving, &self.settings);
        self.anchor.travel(step);
        if let Some(early) = self.early_correction.take() {
            self.observe_corrected_pose(now, early);
        }
        self.board.follow(now, &self.reckoning, &self.settings);
        if let Err(fault) = continuity {
            self.lose_anchor(fault);
        }
        continuity
    }

    pub(crate) fn observe_imu(&mut self, now: Duration, imu: ImuReading) {
        if !imu.is_empty() {
            self.choice.hear_imu(&self.settings);
        }
        if self.localization() != Localization::Odometry {
            self.reckoning.observe_imu(now, imu);
        }
    }

    pub(crate) fn observe_board_pose(&mut self, now: Duration, pose: AbsoluteFix) {
        self.choice.hear_board_pose(&pose, &self.settings);
        // Poses that are not in use yet are tracked too, since a latched one comes only once.
        if self.choice.best_heard.uses_board_poses() {
            // The offset of a steady source's stamps is learnt.
            let is_steady = self.settings.expects_steady_poses();
            let lead = if is_steady { -EARLIEST } else { LARGEST_CLOCK_LEAD };
            let at = self.moment_of(now, pose.fix.stamp, lead);
            self.board.observe(now, at, pose, &self.settings);
            self.board.follow(now, &self.reckoning, &self.settings);
        }
    }

    /// Pairs a corrected pose with the dead reckoning at its stamp, which carries it forward.
    pub(crate) fn observe_corrected_pose(&mut self, now: Duration, pose: AbsoluteFix) {
        if pose.is_sane() {
            match self.reckoned_at(now, pose.fix.stamp) {
                Some(reckoned) => self.anchor.correct(reckoned, pose),
                None => self.early_correction = Some(pose),
            }
        }
    }

    /// For when the clock has jumped back, as when a simulation is reset. The anchor then stays
    /// with the odometry's frame.
    pub(crate) fn forget_readings(&mut self) {
        self.odometry = Default::default();
        self.board = Default::default();
        self.reckoning.forget_readings();
    }

    pub fn hears_odometry(&self, now: Duration) -> bool {
        self.odometry.last.is_some_and(|last| now < last.received + ODOMETRY_TIMEOUT)
    }

    /// Whether the latest odometry held NaN or an impossible pose.
    pub(crate) fn is_odometry_refused(&self) -> bool {
        self.odometry_refused
    }

    /// The latest accepted odometry, as the base gave it.
    pub fn odometry(&self) -> Option<TimedPose> {
        Some(TimedPose { pose: self.odometry.last?.fix.pose, at: self.reckoned()?.at })
    }

    /// The dead reckoning: the odometry, corrected by the scales and the IMU.
    pub(crate) fn reckoned(&self) -> Option<TimedPose> {
        self.reckoning.track.latest()
    }

    /// The dead reckoning at a sensor's `stamp`, or at `now` if the stamp is unusable.
    pub(crate) fn reckoned_at(&self, now: Duration, stamp: Duration) -> Option<PoseInMetres> {
        self.reckoning.track.pose_at(self.moment_of(now, stamp, LARGEST_CLOCK_LEAD).unwrap_or(now))
    }

    /// How many seconds the odometry's stamps are behind the driver's clock, if that is unhealthy.
    pub(crate) fn odometry_skew(&self) -> Option<f64> {
        self.odometry.last.and_then(|last| skew(last.received, last.fix.stamp))
    }

    /// By how many seconds the odometry has lately fallen behind, if that is unhealthy.
    pub(crate) fn odometry_delay(&self) -> Option<f64> {
        self.odometry.delay
    }

    /// The robot's pose on the board. It needs odometry, and an anchor or a board pose.
    pub(crate) fn estimate(&self) -> Option<TimedPose> {
        if self.fault.is_some() {
            return None;
        }
        let TimedPose { pose, at } = self.reckoned()?;
        let measured = self.measured().map(|(pose, _)| pose);
        Some(TimedPose { pose: measured.or_else(|| self.anchor.on_board(pose))?, at })
    }

    /// `None` unless the estimate rests on board poses.
    pub(crate) fn board_estimate(&self) -> Option<BoardEstimate> {
        self.measured().map(|(_, estimate)| estimate)
    }

    fn measured(&self) -> Option<(PoseInMetres, BoardEstimate)> {
        self.board.estimate().filter(|_| self.localization().uses_board_poses())
    }

    /// Why the estimate is not good enough to drive by just now.
    pub(crate) fn issue(&self, now: Duration) -> Option<LocalizationIssue> {
        match self.choice.chosen.unwrap_or(Localization::Auto) {
            Localization::Auto => Some(LocalizationIssue::ChoosingSensors),
            Localization::Odometry => None,
            Localization::Imu if self.reckoning.total_imu_fault().is_some() => None,
            Localization::Imu if !self.hears_imu(now) => Some(LocalizationIssue::NoImu),
            Localization::Imu => {
                let knows_bias = self.reckoning.working_imu_parts().any(Gyro::knows_bias);
                (!knows_bias).then_some(LocalizationIssue::LearningBias)
            }
            Localization::Camera | Localization::Pose | Localization::Tf => {
                self.board.issue(now, &self.reckoning.track, &self.settings)
            }
        }
    }

    fn hears_imu(&self, now: Duration) -> bool {
        let mut readings = self.reckoning.working_imu_parts().filter_map(|part| part.last);
        readings.any(|(_, received)| now < received + IMU_TIMEOUT)
    }

    /// The faults of the gyro and of the orientation. A faulty part is left out.
    pub(crate) fn imu_faults(&self) -> impl Iterator<Item = SensorFault> + use<> {
        self.reckoning.imu_check.faults().into_iter().flatten()
    }

    /// The fault of an IMU that the robot cannot do without. It lasts until the anchor is forgotten.
    pub(crate) fn fatal_imu_fault(&self) -> Option<SensorFault> {
        self.reckoning.total_imu_fault().filter(|_| self.localization() == Localization::Imu)
    }

    /// A fault of the poses on the board, given once.
    pub(crate) fn take_pose_fault(&mut self) -> Option<SensorFault> {
        self.board.fault.take()
    }

    pub(crate) fn end_command(&mut self) {
        self.board.end_command();
    }

    /// Whether the poses on the board have followed both a drive and a turn of this robot.
    pub(crate) fn are_poses_confirmed(&self) -> bool {
        self.board.source.check.is_confirmed()
    }

    /// How many seconds after its stamp a pose on the board is taken, once that is known.
    pub(crate) fn pose_stamp_offset(&self) -> Option<f64> {
        self.board.source.stamp_offset.known()
    }

    /// The tag's pose on the robot: the parameter `tag_pose`, and what has been learnt besides.
    pub(crate) fn tag_pose(&self) -> PoseInMetres {
        self.board.source.mounting.pose.compose(self.settings.tag_pose.into())
    }

    pub(crate) fn odometers(&self, now: Duration) -> Odometers {
        let has_poses = self.settings.expects_steady_poses() && self.board_estimate().is_some();
        let track = &self.reckoning.track;
        Odometers {
            wheels: track.wheels_at(Duration::MAX),
            imu: self.hears_imu(now).then(|| track.reckoned_at(Duration::MAX).radians),
            poses: has_poses.then_some(self.board.source.travel),
        }
    }

    /// The fault that invalidated the anchor. It lasts until the anchor is forgotten.
    pub fn fault(&self) -> Option<OdometryFault> {
        self.fault
    }

    pub(crate) fn needs_anchor(&self) -> bool {
        !self.localization().uses_board_poses() && !self.anchor.is_set()
    }

    /// Whether the robot is known not to have been driven since it was put on its start.
    pub(crate) fn is_on_start(&self) -> bool {
        self.note.is_some_and(|note| note.is_on_start)
    }

    /// Notes that the robot is driven in `episode`. If an anchor is needed, the robot is taken to
    /// stand at `start`. Returns false if it may be anywhere else.
    pub(crate) fn anchor_for_episode(&mut self, episode: u32, start: PoseInMetres) -> bool {
        if self.needs_anchor() {
            // A game that was begun before the robot was put back cannot go on.
            let was_begun = self.note.is_some_and(|note| note.episode == episode);
            if was_begun && episode != UNNUMBERED || !self.is_on_start() {
                return false;
            }
            if let Some(reckoned) = self.reckoned() {
                self.anchor.set(reckoned.pose, start);
            }
        }
        self.note = Some(AnchorNote::driven_in(episode, self.game_start));
        true
    }

    /// Where the robot's latest game started, under this driver or an earlier one.
    pub(crate) fn game_start(&self) -> Option<PoseInTiles> {
        self.game_start
    }

    pub(crate) fn set_game_start(&mut self, start: PoseInTiles) {
        self.game_start = Some(start);
    }

    /// Invalidates the anchor, if there is one.
    pub(crate) fn lose_anchor(&mut self, fault: OdometryFault) {
        if self.anchor.is_set() {
            self.fault.get_or_insert(fault);
        }
    }

    pub(crate) fn set_on_start(&mut self, is_on_start: bool) {
        let odometry = self.odometry.last.map(|last| last.fix.pose);
        self.note.get_or_insert_default().set_on_start(is_on_start, odometry);
    }

    /// The robot has left its start, and its anchor is invalid, because of `fault`.
    pub(crate) fn lose_place(&mut self, fault: OdometryFault) {
        self.set_on_start(false);
        if !self.localization().uses_board_poses() {
            self.fault.get_or_insert(fault);
        }
    }

    /// A person has put the robot on its start. The correction goes with the old anchor, since a
    /// carried robot has moved without its odometry.
    pub(crate) fn forget_anchor(&mut self) {
        self.anchor = Default::default();
        self.fault = None;
        self.forget_sensor_faults();
        self.set_on_start(true);
    }

    /// A person may have mended a sensor, so each is checked afresh.
    pub(crate) fn forget_sensor_faults(&mut self) {
        self.reckoning.imu_check = Default::default();
        self.board.source.check = Default::default();
    }

    pub fn note(&self) -> Option<AnchorNote> {
        self.note
    }

    pub(crate) fn restore_note(&mut self, note: AnchorNote) {
        self.note = Some(note);
        self.game_start = note.game_start();
    }

    /// A stamp's time by the driver's clock. A camera most likely shares that clock, and a
    /// localizer the base's. The stamp may be up to `lead` seconds in the future.
    fn moment_of(&self, now: Duration, stamp: Duration, lead: f64) -> Option<Duration> {
        if stamp.is_zero() {
            return Some(now);
        }
        let ours = age(stamp, now);
        let bases = ours - self.odometry_skew().unwrap_or_default();
        let is_camera = self.choice.best_heard == Localization::Camera;
        let ages = if is_camera { [ours, bases] } else { [bases, ours] };
        let age = ages.into_iter().find(|age| (-lead..HISTORY.as_secs_f64()).contains(age))?;
        Some(if age == ours { stamp } else { shifted(now, -age.max(0.0)) })
    }
}
