//! Where a robot is on the board, with no clock, thread or socket.
//!
//! Odometry, corrected by an IMU, gives a smooth track that drifts. Either an anchor ties that
//! track to the board once, or a Kalman filter does so with every board pose: an absolute pose from
//! a camera, motion capture or AMCL.

mod anchor;
mod anchor_note;
mod board_tracker;
mod choice;
mod cross_check;
mod dead_reckoning;
mod filter;
mod gyro;
mod lateness;
mod locator;
mod odometry;
mod pose_source;
mod reading;
mod stamp_offset;
mod tag_mounting;
mod track;

use std::time::Duration;

pub use anchor_note::AnchorNote;
pub(crate) use cross_check::{Agreement, SensorFault};
pub(crate) use lateness::Lateness;
pub(crate) use locator::{DriveState, Locator, Odometers};
pub(crate) use odometry::OdometryFault;
pub use reading::{AbsoluteFix, Fix};
pub(crate) use reading::{ImuReading, LONGEST_DELAY, TimedPose, age};
pub(crate) use track::Travel;
use womper_core::protocol::Code;

use crate::geometry::PoseInMetres;
pub use crate::settings::Localization;

/// How far a robot may drive, and turn, before a second sensor confirms the motion. With the
/// stopping distance, that is under a fifth of a tile and 45°.
pub(crate) const MAX_UNCONFIRMED_TILES: f64 = 0.13;
pub(crate) const MAX_UNCONFIRMED_RADIANS: f64 = 0.5;

/// What board poses add to an estimate.
#[derive(Clone, Copy, Debug)]
pub struct BoardEstimate {
    /// The time of the latest board pose, unless that pose was an outlier.
    pub seen_at: Option<Duration>,
    pub pivot: Pivot,
}

/// The point that a robot turns about, in metres from the middle of its axle.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pivot {
    pub behind: f64,
    pub left: f64,
}

impl Pivot {
    /// The pivot's pose for a robot at `pose`.
    pub fn of(self, pose: PoseInMetres) -> PoseInMetres {
        pose.compose(PoseInMetres::new(-self.behind, self.left, 0.0))
    }
}

/// Why the pose estimate is too uncertain to drive by. An issue ends when its cause does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LocalizationIssue {
    #[error("the driver has just found its base, and listens for an IMU and a camera")]
    ChoosingSensors,
    #[error("no new heading or rate of turn on `imu` for 0.4 s")]
    NoImu,
    #[error("learning the gyro's bias, for which the robot must stand still for 3 s")]
    LearningBias,
    #[error("no pose on `board_pose` yet")]
    NoPose,
    #[error("the pose is lost: nothing that fits has come on `board_pose` lately")]
    PoseLost,
    #[error("the poses on `board_pose` say that the robot was moved; waiting to be sure")]
    PoseDisputed,
    #[error("the poses on `board_pose` are refused: NaN, absurd, or no rotation")]
    PoseAbsurd,
    #[error(
        "the poses on `board_pose` are refused: by their covariance, half a tile unsure; with AMCL, \
         drive the robot about by hand until it is surer"
    )]
    PoseVague,
    #[error("the poses on `board_pose` are refused: over 3 s old, or stamped by another clock")]
    PoseStale,
    #[error("waiting for the poses on `board_pose` to confirm the robot's first motion")]
    PosesUnconfirmed,
    #[error("the poses on `board_pose` do not show the robot's latest motion; waiting to be sure")]
    PosesLag,
    #[error(
        "the picture is frozen: the same pose keeps coming on `board_pose` though the robot has \
         moved; restart the camera's driver"
    )]
    PoseFrozen,
}

impl LocalizationIssue {
    pub fn code(self) -> Code {
        match self {
            Self::ChoosingSensors => Code::Starting,
            Self::NoImu => Code::ImuMissing,
            Self::LearningBias => Code::GyroLearningBias,
            Self::NoPose | Self::PoseLost => Code::PoseMissing,
            Self::PoseDisputed => Code::RobotMoved,
            Self::PoseAbsurd => Code::PoseInvalid,
            Self::PoseVague => Code::PoseVague,
            Self::PoseStale => Code::PoseClock,
            Self::PosesUnconfirmed => Code::PoseUnconfirmed,
            Self::PosesLag => Code::PoseDisagrees,
            Self::PoseFrozen => Code::PoseFrozen,
        }
    }
}
