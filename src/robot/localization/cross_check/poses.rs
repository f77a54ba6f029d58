//! Checks that the poses on the board move as the wheels do, for drives and for turns separately.
//!
//! The poses are *confirmed* once they have shown a motion that the wheels made. If they do not,
//! the robot is stopped, and only then is the fault named: the totals of a finished motion can be
//! compared however late the poses come.

use std::time::Duration;

use super::{Agreement, MIN_SKID_SCALE, SensorFault};
use crate::localization::stamp_offset::PoseTime;
use crate::localization::track::{PoseStep, Track, Travel};
use crate::localization::{LocalizationIssue, MAX_UNCONFIRMED_RADIANS, MAX_UNCONFIRMED_TILES};

/// Motion that is well above the noise of any pose.
const CLEAR_MOTION: Travel = Travel { metres: 0.025, radians: 0.15 };
/// Wheels that move less than this are at rest.
const WHEEL_NOISE: Travel = Travel { metres: 0.005, radians: 0.02 };
/// Two poses that are closer than this come from the same picture.
const SAME_PICTURE: Travel = Travel { metres: 1e-4, radians: 5e-4 };
/// A pose shows all of a motion if the wheels had rested this long when it was taken. The wait also
/// lets other robots report what they made of the same picture.
const SETTLING_TIME: Duration = Duration::from_millis(600);
/// How far the poses' direction of travel may be from the wheels', in radians. A smaller angle is
/// learnt as the tag's mounting.
const MAX_DIRECTION_ERROR: f64 = 0.5;
/// The motion that the poses show, divided by the motion that the wheels report.
const PLAUSIBLE_SCALES: std::ops::Range<f64> = 0.25..2.0;

/// What the IMU says of the wheels' turns. It tells spinning wheels from faulty poses.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ImuStatus {
    #[default]
    Unavailable,
    FollowsWheels,
    ShowsNoTurn,
}

/// A new pose, and what it is compared with.
#[derive(Clone, Copy)]
pub struct PoseReading<'a> {
    /// From the previous pose.
    pub step: PoseStep,
    pub time: PoseTime,
    pub track: &'a Track,
    pub imu: ImuStatus,
    pub tile_size: f64,
}

impl PoseReading<'_> {
    /// Whether the pose is the same as the previous one, as from a frozen picture.
    fn is_repeat(&self) -> bool {
        self.step.forward.hypot(self.step.sideways) < SAME_PICTURE.metres
            && self.step.turn.abs() < SAME_PICTURE.radians
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Axis {
    Drive,
    Turn,
}

impl Axis {
    fn of(self, travel: Travel) -> f64 {
        match self {
            Self::Drive => travel.metres,
            Self::Turn => travel.radians,
        }
    }

    /// The most that a robot moves before its poses are confirmed.
    fn max_unconfirmed(self, tile_size: f64) -> f64 {
        let metres = (MAX_UNCONFIRMED_TILES * tile_size).max(1.5 * CLEAR_MOTION.metres);
        self.of(Travel { metres, radians: MAX_UNCONFIRMED_RADIANS })
    }
}

/// Compares the motion along one axis since a first pose. Each result starts a new comparison.
#[derive(Debug, Default)]
struct AxisCheck {
    is_confirmed: bool,
    /// The first pose's time is uncertain, so each possible time has a start, earliest first.
    starts: Option<[Start; 3]>,
    /// The poses' motion along the axis, and at right angles to a drive.
    seen_along: f64,
    seen_sideways: f64,
    /// The wheels have clearly moved, and the poses have not.
    poses_lag: bool,
    /// An IMU that was already faulty says nothing about this motion.
    imu_at_start: ImuStatus,
}

#[derive(Clone, Copy, Debug)]
struct Start {
    /// The seconds from the pose's stamp to the time when it was taken.
    offset: f64,
    /// The wheels' travel at that time.
    wheels: f64,
}

#[derive(Debug, Default)]
pub struct PoseCheck {
    drive: AxisCheck,
    turn: AxisCheck,
    is_latest_a_repeat: bool,
}

impl PoseCheck {
    pub fn observe(&mut self, reading: PoseReading<'_>) -> Result<(), SensorFault> {
        self.is_latest_a_repeat = reading.is_repeat();
        let drive = self.drive.observe(Axis::Drive, reading);
        drive.and(self.turn.observe(Axis::Turn, reading))
    }

    /// Call when poses return after a gap. Confirmed poses are not compared across the gap.
    pub fn skip_gap(&mut self) {
        for check in [&mut self.drive, &mut self.turn] {
            check.starts.take_if(|_| check.is_confirmed && !check.poses_lag);
        }
    }

    /// Whether the wheels have clearly moved, and the poses have not. Such poses must not be fused.
    pub fn poses_lag(&self) -> bool {
        self.drive.poses_lag || self.turn.poses_lag
    }

    /// Whether the poses have followed both a drive and a turn of this robot.
    pub fn is_confirmed(&self) -> bool {
        self.drive.is_confirmed && self.turn.is_confirmed
    }

    /// During such a drive, poses that jump may only mean that the tag is mounted askew.
    pub fn has_unconfirmed_drive(&self, track: &Track) -> bool {
        self.drive.unconfirmed_motion(Axis::Drive, track) > CLEAR_MOTION.metres
    }

    /// Why the robot must stand still, if it must.
    pub fn issue(&self, track: &Track, tile_size: f64) -> Option<LocalizationIssue> {
        let is_too_far = |check: &AxisCheck, axis: Axis| {
            check.unconfirmed_motion(axis, track) > axis.max_unconfirmed(tile_size)
        };
        if self.poses_lag() && self.is_latest_a_repeat {
            Some(LocalizationIssue::PoseFrozen)
        } else if self.poses_lag() {
            Some(LocalizationIssue::PosesLag)
        } else {
            (is_too_far(&self.drive, Axis::Drive) || is_too_far(&self.turn, Axis::Turn))
                .then_some(LocalizationIssue::PosesUnconfirmed)
        }
    }
}

impl AxisCheck {
    fn observe(&mut self, axis: Axis, reading: PoseReading<'_>) -> Result<(), SensorFault> {
        let PoseReading { step, time, track, .. } = reading;
        let Some(starts) = self.starts else {
            self.restart(axis, reading);
            return Ok(());
        };
        self.seen_along += axis.of(Travel { metres: step.forward, radians: step.turn });
        self.seen_sideways += axis.of(Travel { metres: step.sideways, radians: 0.0 });
        let seen = self.seen_along.hypot(self.seen_sideways);
        let clear = axis.of(CLEAR_MOTION);
        // When the pose was taken, the wheels had moved at least `min_wheels`, and at most `wheels`.
        let moved = starts.map(|it| axis.of(track.wheels_at(time.after(it.offset))) - it.wheels);
        let min_wheels = moved.into_iter().map(f64::abs).fold(f64::MAX, f64::min);
        let wheels = self.wheels_since_start(axis, track);
        let direction =
            (self.seen_sideways * wheels.signum()).atan2(self.seen_along * wheels.signum());

        self.poses_lag =
            min_wheels >= clear && Agreement::of(seen, min_wheels) == Agreement::ShowsNothing;
        let fits =
            direction.abs() < MAX_DIRECTION_ERROR && seen < PLAUSIBLE_SCALES.end * wheels.abs();
        self.is_confirmed |= seen >= clear && fits && !self.poses_lag;
        let agrees = self.is_confirmed && !self.poses_lag;

        let since = time.earliest().saturating_sub(SETTLING_TIME);
        let must_wait = if track.wheels_rest_since(since, |it| axis.of(it), axis.of(WHEEL_NOISE)) {
            // A frozen picture fails no command: `issue` holds the robot until the picture changes.
            self.poses_lag && reading.is_repeat()
        } else {
            !agrees || min_wheels < clear
        };
        if must_wait {
            return Ok(());
        }
        let fault = self.find_fault(axis, seen, wheels.abs(), direction, reading);
        self.is_confirmed = agrees;
        self.restart(axis, reading);
        fault.filter(|_| !agrees).map_or(Ok(()), Err)
    }

    fn restart(&mut self, axis: Axis, PoseReading { time, track, imu, .. }: PoseReading<'_>) {
        let start = |offset| Start { offset, wheels: axis.of(track.wheels_at(time.after(offset))) };
        let starts = Some(time.offsets.map(start));
        *self =
            Self { starts, imu_at_start: imu, is_confirmed: self.is_confirmed, ..Self::default() };
    }

    /// Why the poses showed the motion `seen` for a finished motion of `wheels`. `direction` is the
    /// angle between the two. `None` if the motion was too short to tell, or nothing is wrong.
    fn find_fault(
        &self,
        axis: Axis,
        seen: f64,
        wheels: f64,
        direction: f64,
        PoseReading { imu, tile_size, .. }: PoseReading<'_>,
    ) -> Option<SensorFault> {
        let scale = seen / wheels;
        let is_plausible = PLAUSIBLE_SCALES.contains(&scale);
        let is_same_way = direction.abs() < MAX_DIRECTION_ERROR;
        // Wheels may slip as they start, so a wrong scale needs a longer motion than a wrong way.
        let min_motion = match is_plausible {
            true => 1.4 * axis.of(CLEAR_MOTION),
            false => 0.9 * axis.max_unconfirmed(tile_size),
        };
        let may_skid = is_same_way && scale >= MIN_SKID_SCALE && imu != ImuStatus::FollowsWheels;
        let has_imu_stopped =
            self.imu_at_start == ImuStatus::FollowsWheels && imu == ImuStatus::ShowsNoTurn;
        Some(match axis {
            _ if wheels < min_motion || is_plausible && is_same_way => return None,
            Axis::Drive if is_plausible => SensorFault::TagTurned { yaw: -direction },
            Axis::Turn if is_plausible => SensorFault::BaseTurnsWrongWay,
            _ if scale >= PLAUSIBLE_SCALES.end => SensorFault::PosesDisagree(scale),
            Axis::Turn if may_skid => SensorFault::WheelsSkid(scale),
            Axis::Turn if has_imu_stopped => SensorFault::WheelsSpin,
            _ => SensorFault::PosesDoNotFollow,
        })
    }

    fn wheels_since_start(&self, axis: Axis, track: &Track) -> f64 {
        let now = axis.of(track.wheels_at(Duration::MAX));
        self.starts.map_or(0.0, |[earliest, ..]| now - earliest.wheels)
    }

    fn unconfirmed_motion(&self, axis: Axis, track: &Track) -> f64 {
        if self.is_confirmed { 0.0 } else { self.wheels_since_start(axis, track).abs() }
    }
}
