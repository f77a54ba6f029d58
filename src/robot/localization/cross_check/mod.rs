//! Checks each sensor of motion against the others, to tell which one is wrong.
//!
//! Every check adds up what two sensors measure of the same motion, and compares the two totals.
//! One of the two is always the wheels:
//!
//! | Checked against the wheels | By | If they disagree |
//! | --- | --- | --- |
//! | The commands | the safety gate's `ResponseMonitor` | The robot stops, and the command fails. |
//! | The gyro and the orientation | [`ImuCheck`] | The faulty one is not used. |
//! | The poses on the board | [`PoseCheck`] | The robot stops, and the IMU helps to name the cause. |

mod fault;
mod imu;
mod poses;

pub(crate) use self::fault::SensorFault;
pub(super) use self::imu::{ImuCheck, MeasuredTurns};
pub(super) use self::poses::{ImuStatus, PoseCheck, PoseReading};

/// Even a base that skids makes this share of the turn that its wheels report. Less may be noise.
const MIN_SKID_SCALE: f64 = 0.1;

/// How a measured motion compares with the expected one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Agreement {
    Reversed,
    /// Less than a quarter as much, either way.
    ShowsNothing,
    /// The same direction, by any amount.
    Follows,
}

impl Agreement {
    /// `expected` must be well above the noise of both measurements.
    pub fn of(seen: f64, expected: f64) -> Self {
        match seen / expected {
            ..-0.25 => Self::Reversed,
            ..0.25 => Self::ShowsNothing,
            _ => Self::Follows,
        }
    }
}
