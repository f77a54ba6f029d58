//! Checks the stream of odometry: drops old readings, and finds jumps that no motion could explain.

use std::collections::VecDeque;
use std::time::Duration;

use womper_core::protocol::Code;

use super::lateness::Lateness;
use super::reading::{Fix, LONGEST_DELAY, skew};
use super::track::Travel;
use crate::geometry::{PoseInMetres, Velocity};
use crate::settings::Settings;

/// A stamp this far behind the previous stamp means a restarted base, not a late message.
const RESTART: Duration = Duration::from_secs(1);
/// For this long after the odometry has caught up, the checks may still trip over its delay.
const DELAY_MEMORY: Duration = Duration::from_secs(2);
/// What noise or a bump may add to a turn between two readings, in radians.
const LARGEST_YAW_JUMP: f64 = 0.5;
/// Without odometry the driver holds, so its robot stands still within this many seconds.
const LONGEST_BLIND_DRIVE: f64 = 0.6;
/// How fast somebody else may drive an idle robot.
const TELEOPERATION: Velocity = Velocity { linear: 1.0, angular: 4.0 };
/// A step that is more than noise.
const CLEAR_STEP: Travel = Travel { metres: 0.02, radians: 0.08 };
/// No robot reverses this often in a second, but two publishers that take turns seem to.
const REVERSALS_OF_TWO_SOURCES: usize = 4;

/// Why the odometry can no longer be believed.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum OdometryFault {
    #[error("the odometry jumped by {metres:.2} m and {radians:.2} rad")]
    Jumped { metres: f64, radians: f64 },
    #[error("the odometry began again from zero, as when the base restarts")]
    Restarted,
    #[error("the odometry flips between two poses: more than one node publishes on `odom`")]
    TwoSources,
    #[error(
        "a commanded motion did not show, as when the wheels are blocked or a sensor is frozen"
    )]
    MissedMotion,
    #[error("the IMU and the wheels disagreed about a turn")]
    TurnDisputed,
    #[error("the motion check ended before the robot was back where it began")]
    CheckCutShort,
    #[error("it was taken off the floor")]
    TakenOff,
}

impl OdometryFault {
    pub fn code(self) -> Code {
        match self {
            Self::Jumped { .. } => Code::OdometryJumped,
            Self::Restarted => Code::OdometryRestarted,
            Self::TwoSources => Code::OdometryTwoSources,
            Self::MissedMotion => Code::BaseStalled,
            Self::TurnDisputed => Code::OdometryDisagrees,
            Self::CheckCutShort | Self::TakenOff => Code::NoAnchor,
        }
    }
}

/// What became of a reading.
#[derive(Debug, PartialEq)]
pub(super) enum Continuity {
    /// The reading is old, a duplicate, or a single outlier.
    Dropped,
    /// The robot made this step since the last reading, in its frame of that moment.
    Step(PoseInMetres),
    /// Odometry counts on from this reading, but where the robot went before it is unknown.
    Broken(OdometryFault),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct ReceivedFix {
    pub fix: Fix,
    pub received: Duration,
}

#[derive(Debug, Default)]
pub(super) struct OdometryStream {
    pub last: Option<ReceivedFix>,
    /// The previous reading, if it jumped and was dropped.
    suspected_jump: Option<(PoseInMetres, OdometryFault)>,
    reversals: Reversals,
    lateness: Lateness,
    /// The longest delay, in seconds, if the readings are queueing on their way or just were.
    pub delay: Option<f64>,
    last_delayed_at: Duration,
}

impl OdometryStream {
    fn notice_delay(&mut self, ReceivedFix { fix, received }: ReceivedFix) {
        self.lateness.observe(received, fix.stamp);
        self.delay.take_if(|_| received > self.last_delayed_at + DELAY_MEMORY);
        if let Some(age) = skew(received, fix.stamp)
            && let Some(delay) = self.lateness.delay(age, LONGEST_DELAY.as_secs_f64())
        {
            self.delay = Some(delay.max(self.delay.unwrap_or_default()));
            self.last_delayed_at = received;
        }
    }

    /// `driven` says that only the driver moves the robot, so its speed limits apply.
    pub(super) fn observe(
        &mut self,
        next: ReceivedFix,
        driven: bool,
        settings: &Settings,
    ) -> Continuity {
        let Some(last) = self.last else {
            self.notice_delay(next);
            self.last = Some(next);
            return Continuity::Step(PoseInMetres::default());
        };
        let behind = last.fix.stamp.checked_sub(next.fix.stamp);
        if !next.fix.stamp.is_zero() && behind.is_some_and(|behind| behind < RESTART) {
            return Continuity::Dropped;
        }
        self.notice_delay(next);
        let fault = if self.reversals.count(next) >= REVERSALS_OF_TWO_SOURCES {
            Some(OdometryFault::TwoSources)
        } else {
            let pose = next.fix.pose;
            let gap = |other: PoseInMetres| pose.distance_to(other) + pose.turn_to(other).abs();
            match (self.suspected_jump.take(), find_jump(last, next, driven, settings)) {
                (Some((suspected_jump, fault)), _) if gap(suspected_jump) < gap(last.fix.pose) => {
                    Some(fault)
                }
                (None, Some(fault)) => {
                    self.suspected_jump = Some((pose, fault));
                    return Continuity::Dropped;
                }
                (_, jump) => jump,
            }
        };
        self.last = Some(next);
        fault.map_or(Continuity::Step(next.fix.pose.seen_from(last.fix.pose)), Continuity::Broken)
    }
}

fn find_jump(
    last: ReceivedFix,
    next: ReceivedFix,
    driven: bool,
    settings: &Settings,
) -> Option<OdometryFault> {
    let stamped = next.fix.stamp.saturating_sub(last.fix.stamp);
    let gap = stamped.max(next.received.saturating_sub(last.received)).as_secs_f64();
    let (speed, rate) = (1.5 * settings.max_linear_speed, 1.5 * settings.max_angular_speed);
    let (reach, turn) = if driven {
        (speed * gap.min(LONGEST_BLIND_DRIVE), rate * gap.min(LONGEST_BLIND_DRIVE))
    } else {
        (speed.max(TELEOPERATION.linear) * gap, rate.max(TELEOPERATION.angular) * gap)
    };
    let metres = last.fix.pose.distance_to(next.fix.pose);
    let radians = last.fix.pose.turn_to(next.fix.pose).abs();
    let exceeds = |distance: f64, angle: f64| metres > distance || radians > angle;

    // A restart near the place where the base was switched on is only a small jump, but no robot
    // comes back to exactly zero.
    let PoseInMetres { x, y, yaw } = next.fix.pose;
    let is_zero = x.abs().max(y.abs()).max(yaw.abs()) < 1e-4;
    let after_silence = gap > LONGEST_BLIND_DRIVE && exceeds(0.002, 0.01);
    if is_zero && (after_silence || exceeds(CLEAR_STEP.metres + reach, CLEAR_STEP.radians + turn)) {
        return Some(OdometryFault::Restarted);
    }
    exceeds(settings.pose_tolerance() + reach, LARGEST_YAW_JUMP + turn)
        .then_some(OdometryFault::Jumped { metres, radians })
}

/// The times in the last second at which the readings clearly reversed direction.
#[derive(Debug, Default)]
struct Reversals {
    previous: Option<PoseInMetres>,
    /// The latest clear step, in units of [`CLEAR_STEP`].
    step: [f64; 3],
    moments: VecDeque<Duration>,
}

impl Reversals {
    fn count(&mut self, ReceivedFix { fix, received }: ReceivedFix) -> usize {
        let (from, to) = (self.previous.replace(fix.pose).unwrap_or(fix.pose), fix.pose);
        let Travel { metres, radians } = CLEAR_STEP;
        let step = [(to.x - from.x) / metres, (to.y - from.y) / metres, from.turn_to(to) / radians];
        let dot = |other: [f64; 3]| step.iter().zip(other).map(|(a, b)| a * b).sum::<f64>();
        if dot(step) > 1.0 {
            if dot(self.step) < 0.0 {
                self.moments.push_back(received);
            }
            self.step = step;
        }
        self.moments.retain(|&moment| moment + Duration::from_secs(1) > received);
        self.moments.len()
    }
}
