//! Checks that the poses on the board move as the wheels do. When in doubt the robot stands still,
//! since the totals of a finished motion can be compared however late the poses are.

use std::time::Duration;

use super::{Agreement, ImuVote, LEAST_SKID_SCALE, SensorFault};
use crate::localization::pose_step::PoseStep;
use crate::localization::stamp_offset::Moments;
use crate::localization::track::{Track, Travel};
use crate::localization::{Doubt, MOST_UNSEEN};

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
struct Stretch {
    /// The poses have been seen to follow this robot.
    is_confirmed: bool,
    /// For each time at which the first pose may have been taken: how long after its stamp that
    /// is, and the wheels' travel then. The earliest comes first.
    start: Option<[(f64, f64); 3]>,
    /// The poses' motion: along the axis, and for a drive also sideways.
    seen: (f64, f64),
    poses_lag: bool,
    /// An IMU that was faulty before this motion has no vote on it.
    imu_at_start: ImuVote,
}

#[derive(Debug, Default)]
pub(in crate::localization) struct PoseCheck {
    drive: Stretch,
    turn: Stretch,
    is_repeated: bool,
}

/// What a stretch is judged by.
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
        (imu, tile_size): (ImuVote, f64),
    ) -> Result<(), SensorFault> {
        self.is_repeated = step.forward.hypot(step.sideways) < SAME_PICTURE.metres
            && step.turn.abs() < SAME_PICTURE.radians;
        let evidence = Evidence { moments, track, tile_size, imu, is_repeated: self.is_repeated };
        let drive = self.drive.observe(Axis::Drive, (step.forward, step.sideways), &evidence);
        drive.and(self.turn.observe(Axis::Turn, (step.turn, 0.0), &evidence))
    }

    /// The next step is not compared, since the poses have been missing.
    pub fn skip_gap(&mut self) {
        for stretch in [&mut self.drive, &mut self.turn] {
            stretch.start.take_if(|_| !stretch.poses_lag && stretch.is_confirmed);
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

    /// Whether the robot has driven a way that its poses have not confirmed, and that is yet to be
    /// judged. Poses that jump then may only be of a tag that is turned.
    pub fn awaits_verdict(&self, track: &Track) -> bool {
        !self.drive.is_confirmed
            && self.drive.wheels_so_far(Axis::Drive, track).abs() > CLEAR_MOTION.metres
    }

    pub fn doubt(&self, track: &Track, tile_size: f64) -> Option<Doubt> {
        let has_gone_too_far = |stretch: &Stretch, axis| {
            !stretch.is_confirmed
                && stretch.wheels_so_far(axis, track).abs() > limit(axis, tile_size)
        };
        if self.poses_lag() && self.is_repeated {
            Some(Doubt::PoseFrozen)
        } else if self.poses_lag() {
            Some(Doubt::PosesLag)
        } else {
            (has_gone_too_far(&self.drive, Axis::Drive) || has_gone_too_far(&self.turn, Axis::Turn))
                .then_some(Doubt::PosesUnconfirmed)
        }
    }
}

impl Stretch {
    fn observe(
        &mut self,
        axis: Axis,
        step: (f64, f64),
        evidence: &Evidence,
    ) -> Result<(), SensorFault> {
        let Evidence { moments, track, .. } = *evidence;
        let wheels_at = |moment| axis.of(track.wheels_at(moment));
        let Some(start) = self.start else {
            self.restart(axis, evidence);
            return Ok(());
        };
        self.seen = (self.seen.0 + step.0, self.seen.1 + step.1);
        let (seen, clear) = (self.seen.0.hypot(self.seen.1), axis.of(CLEAR_MOTION));
        // The least that the wheels had moved when the pose was taken, and the most.
        let least = start.map(|(offset, from)| (wheels_at(moments.after(offset)) - from).abs());
        let (least, most) =
            (least.into_iter().fold(f64::MAX, f64::min), self.wheels_so_far(axis, track));
        let bearing = (self.seen.1 * most.signum()).atan2(self.seen.0 * most.signum());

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
        let start = |offset| (offset, axis.of(track.wheels_at(moments.after(offset))));
        (self.start, self.seen) = (Some(moments.offsets.map(start)), (0.0, 0.0));
        self.poses_lag = false;
        self.imu_at_start = *imu;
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
        self.start.map_or(0.0, |[(_, from), ..]| axis.of(track.wheels_at(Duration::MAX)) - from)
    }
}

/// The most that a robot moves before its poses have confirmed that they are its own.
fn limit(axis: Axis, tile_size: f64) -> f64 {
    let metres = (MOST_UNSEEN.0 * tile_size).max(1.5 * CLEAR_MOTION.metres);
    axis.of(Travel { metres, radians: MOST_UNSEEN.1 })
}
