//! Checks that the poses on the board move as the wheels do. Until that is sure the robot stands still,
//! since the totals of a finished motion can be compared however late the poses are.

use std::time::Duration;

use super::{Agreement, ImuVote, LEAST_SKID_SCALE, SensorFault};
use crate::localization::pose_step::PoseStep;
use crate::localization::stamp_offset::Moments;
use crate::localization::track::{Track, Travel};
use crate::localization::{LocalizationIssue, MAX_UNCONFIRMED_RADIANS, MAX_UNCONFIRMED_TILES};

/// Motion that is well above the noise of any pose, in metres and in radians.
const CLEAR_MOTION: Travel = Travel { metres: 0.025, radians: 0.15 };
/// Wheels that move less than this are at rest.
const WHEEL_NOISE: Travel = Travel { metres: 0.005, radians: 0.02 };
/// Two poses that are closer than this come from the same picture.
const SAME_PICTURE: Travel = Travel { metres: 1e-4, radians: 5e-4 };
/// How long the wheels must have rested before a pose was taken, for that pose to be final. Other
/// robots' reports of the same picture arrive in this time too.
const SETTLING_TIME: Duration = Duration::from_millis(600);
/// A tag that is turned further than this, in radians, is refused. A smaller angle is learnt.
const MOST_ASKEW: f64 = 0.5;
/// The poses may show this much of the wheels' motion.
const SANE_SCALES: std::ops::Range<f64> = 0.25..2.0;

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
}

/// One axis's motion since the poses and the wheels last agreed.
#[derive(Debug, Default)]
struct AxisComparison {
    /// The poses have been seen to follow this robot.
    is_confirmed: bool,
    /// The first pose's time is uncertain, so there is a start for each possible time, earliest first.
    start: Option<[Start; 3]>,
    /// The poses' motion along the axis.
    seen_along: f64,
    /// Their motion at right angles to a drive.
    seen_sideways: f64,
    poses_lag: bool,
    /// An IMU that was faulty before this motion has no vote on it.
    imu_at_start: ImuVote,
}

#[derive(Clone, Copy, Debug)]
struct Start {
    /// The seconds from the pose's stamp to the time when it was taken.
    offset: f64,
    /// The wheels' travel at that time.
    wheels: f64,
}

#[derive(Debug, Default)]
pub(in crate::localization) struct PoseCheck {
    drive: AxisComparison,
    turn: AxisComparison,
    /// The latest two poses are the same, as from a frozen picture.
    is_repeated: bool,
}

/// What a comparison is judged by.
struct Evidence<'a> {
    moments: Moments,
    track: &'a Track,
    tile_size: f64,
    imu: ImuVote,
    is_repeated: bool,
}

impl PoseCheck {
    /// Takes the `step` to a new pose, which was taken at one of `moments`.
    pub fn observe(
        &mut self,
        step: PoseStep,
        moments: Moments,
        track: &Track,
        imu: ImuVote,
        tile_size: f64,
    ) -> Result<(), SensorFault> {
        self.is_repeated = step.forward.hypot(step.sideways) < SAME_PICTURE.metres
            && step.turn.abs() < SAME_PICTURE.radians;
        let evidence = Evidence { moments, track, tile_size, imu, is_repeated: self.is_repeated };
        let drive = self.drive.observe(Axis::Drive, step.forward, step.sideways, &evidence);
        drive.and(self.turn.observe(Axis::Turn, step.turn, 0.0, &evidence))
    }

    /// Call when poses return after a gap. The step across the gap is then not compared.
    pub fn skip_gap(&mut self) {
        for comparison in [&mut self.drive, &mut self.turn] {
            comparison.start.take_if(|_| !comparison.poses_lag && comparison.is_confirmed);
        }
    }

    /// While the poses lag behind the wheels, they must not be fused.
    pub fn poses_lag(&self) -> bool {
        self.drive.poses_lag || self.turn.poses_lag
    }

    /// Whether the poses have followed both a drive and a turn of this robot.
    pub fn is_confirmed(&self) -> bool {
        self.drive.is_confirmed && self.turn.is_confirmed
    }

    /// Whether the robot has driven, and the poses have not confirmed that drive yet. Until then, poses
    /// that jump may only mean that the tag is mounted askew.
    pub fn awaits_verdict(&self, track: &Track) -> bool {
        !self.drive.is_confirmed
            && self.drive.wheels_so_far(Axis::Drive, track).abs() > CLEAR_MOTION.metres
    }

    pub fn issue(&self, track: &Track, tile_size: f64) -> Option<LocalizationIssue> {
        let has_gone_too_far = |comparison: &AxisComparison, axis| {
            !comparison.is_confirmed
                && comparison.wheels_so_far(axis, track).abs() > limit(axis, tile_size)
        };
        if self.poses_lag() && self.is_repeated {
            Some(LocalizationIssue::PoseFrozen)
        } else if self.poses_lag() {
            Some(LocalizationIssue::PosesLag)
        } else {
            (has_gone_too_far(&self.drive, Axis::Drive) || has_gone_too_far(&self.turn, Axis::Turn))
                .then_some(LocalizationIssue::PosesUnconfirmed)
        }
    }
}

impl AxisComparison {
    fn observe(
        &mut self,
        axis: Axis,
        along: f64,
        sideways: f64,
        evidence: &Evidence,
    ) -> Result<(), SensorFault> {
        let Evidence { moments, track, .. } = *evidence;
        let wheels_at = |moment| axis.of(track.wheels_at(moment));
        let Some(start) = self.start else {
            self.restart(axis, evidence);
            return Ok(());
        };
        self.seen_along += along;
        self.seen_sideways += sideways;
        let seen = self.seen_along.hypot(self.seen_sideways);
        let clear = axis.of(CLEAR_MOTION);
        // The least that the wheels had moved when the pose was taken, and the most.
        let moved = start.map(|it| (wheels_at(moments.after(it.offset)) - it.wheels).abs());
        let least = moved.into_iter().fold(f64::MAX, f64::min);
        let most = self.wheels_so_far(axis, track);
        let bearing = (self.seen_sideways * most.signum()).atan2(self.seen_along * most.signum());

        self.poses_lag = least >= clear && Agreement::of(seen, least) == Agreement::ShowsNothing;
        let fits = bearing.abs() < MOST_ASKEW && seen < SANE_SCALES.end * most.abs();
        self.is_confirmed |= seen >= clear && fits && !self.poses_lag;
        let rested_since = moments.earliest().saturating_sub(SETTLING_TIME);
        let is_settled =
            track.wheels_rest_since(rested_since, |it| axis.of(it), axis.of(WHEEL_NOISE));
        let mut outcome = Ok(());
        if self.poses_lag && (evidence.is_repeated || !is_settled) {
            return outcome;
        } else if is_settled && (self.poses_lag || !self.is_confirmed) {
            self.is_confirmed = false;
            outcome = self.judge(axis, seen / most.abs(), bearing, most.abs(), evidence);
        } else if !is_settled && (!self.is_confirmed || least < clear) {
            return outcome;
        }
        self.restart(axis, evidence);
        outcome
    }

    fn restart(&mut self, axis: Axis, Evidence { moments, track, imu, .. }: &Evidence) {
        let wheels = |offset| axis.of(track.wheels_at(moments.after(offset)));
        let start = Some(moments.offsets.map(|offset| Start { offset, wheels: wheels(offset) }));
        *self =
            Self { start, imu_at_start: *imu, is_confirmed: self.is_confirmed, ..Self::default() };
    }

    /// Judges a finished motion of `wheels` that the poses have not confirmed. They showed `scale`
    /// times that motion, in the direction `bearing` from the wheels' direction.
    fn judge(
        &self,
        axis: Axis,
        scale: f64,
        bearing: f64,
        wheels: f64,
        &Evidence { imu, tile_size, .. }: &Evidence,
    ) -> Result<(), SensorFault> {
        let is_sane = SANE_SCALES.contains(&scale);
        let is_same_way = bearing.abs() < MOST_ASKEW;
        // After a short motion only the direction is sure, since wheels may slip as they start.
        let enough =
            if is_sane { 1.4 * axis.of(CLEAR_MOTION) } else { 0.9 * limit(axis, tile_size) };
        let may_skid = is_same_way && scale >= LEAST_SKID_SCALE && imu != ImuVote::FollowsWheels;
        let has_imu_stopped =
            self.imu_at_start == ImuVote::FollowsWheels && imu == ImuVote::ShowsNoTurn;
        Err(match axis {
            _ if wheels < enough || is_sane && is_same_way => return Ok(()),
            Axis::Drive if is_sane => SensorFault::TagTurned { yaw: -bearing },
            Axis::Turn if is_sane => SensorFault::BaseTurnsWrongWay,
            _ if scale >= SANE_SCALES.end => SensorFault::PosesDisagree(scale),
            Axis::Turn if may_skid => SensorFault::WheelsSkid(scale),
            Axis::Turn if has_imu_stopped => SensorFault::WheelsSpin,
            _ => SensorFault::PosesDoNotFollow,
        })
    }

    fn wheels_so_far(&self, axis: Axis, track: &Track) -> f64 {
        self.start.map_or(0.0, |[first, ..]| axis.of(track.wheels_at(Duration::MAX)) - first.wheels)
    }
}

/// The most that a robot moves before its poses have confirmed that they are its own.
fn limit(axis: Axis, tile_size: f64) -> f64 {
    let metres = (MAX_UNCONFIRMED_TILES * tile_size).max(1.5 * CLEAR_MOTION.metres);
    axis.of(Travel { metres, radians: MAX_UNCONFIRMED_RADIANS })
}
