//! Checks each source of motion against the others, to tell which one is wrong.
//!
//! Every check sums what two sources say of the same motion, and judges the sums by
//! [`Agreement`]. The wheels are the common reference:
//!
//! | Checked against the wheels | By | If they disagree |
//! | --- | --- | --- |
//! | The commands | the safety gate's `ResponseMonitor` | The robot stands, and then fails. |
//! | The gyro and the orientation | [`ImuCheck`] | The faulty one is left out. |
//! | The poses on the board | [`PoseCheck`] | The robot stands, and the IMU's vote names the cause. |

mod fault;
mod imu;
mod poses;

pub(crate) use self::fault::SensorFault;
pub(super) use self::imu::{ImuCheck, ImuTurns, ImuVote};
pub(super) use self::poses::PoseCheck;

/// A smaller share of the wheels' turn may be noise. A skid-steer base turns by more.
const LEAST_SKID_SCALE: f64 = 0.1;

/// How one source's sum of a motion compares with another source's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Agreement {
    Reversed,
    ShowsNothing,
    /// The same direction, by any amount.
    Follows,
}

impl Agreement {
    /// `expected` must be well above both sources' noise.
    pub fn of(seen: f64, expected: f64) -> Self {
        match seen / expected {
            ..-0.25 => Self::Reversed,
            ..0.25 => Self::ShowsNothing,
            _ => Self::Follows,
        }
    }
}
