//! What the sensors say, and when they said it.

use std::time::Duration;

use crate::geometry::PoseInMetres;

/// Room for any map frame on Earth, in metres.
const FURTHEST: f64 = 1e7;
/// A stamp of odometry or an IMU that is older than this is taken to be on another clock.
pub(crate) const LONGEST_DELAY: Duration = Duration::from_millis(400);

/// A measured pose, in its source's own frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fix {
    /// On its source's clock; zero if the source sets none.
    pub stamp: Duration,
    pub pose: PoseInMetres,
}

impl Fix {
    pub(crate) fn is_sane(&self) -> bool {
        self.pose.x.abs() < FURTHEST && self.pose.y.abs() < FURTHEST && self.pose.yaw.is_finite()
    }
}

/// A pose that does not drift, as from a camera or AMCL, and its covariance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AbsoluteFix {
    pub fix: Fix,
    /// The covariance of x, y and yaw; all zero if the source gives none.
    pub covariance: [[f64; 3]; 3],
}

impl From<Fix> for AbsoluteFix {
    fn from(fix: Fix) -> Self {
        Self { fix, covariance: Default::default() }
    }
}

impl AbsoluteFix {
    /// `covariance` is ROS's: six rows of six, for x, y, z, roll, pitch and yaw.
    pub fn with_covariance(fix: Fix, covariance: &[f64]) -> Self {
        const PLANAR: [usize; 3] = [0, 1, 5];
        Self {
            fix,
            covariance: PLANAR.map(|row| PLANAR.map(|column| covariance[6 * row + column])),
        }
    }

    pub(super) fn is_sane(&self) -> bool {
        self.fix.is_sane()
            && self.covariance.as_flattened().iter().all(|value| value.abs() < 1e12)
            && (0..3).all(|axis| self.covariance[axis][axis] >= 0.0)
    }
}

/// An IMU's heading, its rate of turn, or both.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ImuReading {
    pub stamp: Duration,
    /// In radians, from any fixed direction.
    pub yaw: Option<f64>,
    /// In radians a second, to the left.
    pub rate: Option<f64>,
}

impl ImuReading {
    pub(super) fn is_empty(&self) -> bool {
        !self.yaw.into_iter().chain(self.rate).any(f64::is_finite)
    }
}

/// A pose, and its time by the driver's clock.
#[derive(Clone, Copy, Debug)]
pub struct TimedPose {
    pub pose: PoseInMetres,
    pub at: Duration,
}

/// The time of a reading received at `now`: its stamp, unless the stamp is on another clock.
pub(super) fn taken_at(now: Duration, stamp: Duration) -> Duration {
    if now.checked_sub(stamp).is_some_and(|age| age <= LONGEST_DELAY) { stamp } else { now }
}

/// How many seconds `stamp` is behind `now`, if that is more than a healthy link explains.
/// Negative is ahead.
pub(super) fn skew(now: Duration, stamp: Duration) -> Option<f64> {
    let is_skewed = !stamp.is_zero() && now.abs_diff(stamp) > LONGEST_DELAY;
    is_skewed.then_some(age(stamp, now))
}

/// How many seconds `stamp` is behind `now`.
pub(crate) fn age(stamp: Duration, now: Duration) -> f64 {
    now.as_secs_f64() - stamp.as_secs_f64()
}
