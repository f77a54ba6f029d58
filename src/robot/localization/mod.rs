//! Where a robot is on the board, with no clock, thread or socket.
//!
//! Odometry, corrected by an IMU, gives a smooth track that drifts. Either an anchor ties that
//! track to the board once, or a Kalman filter does so with every board pose: an absolute pose from
//! a camera, motion capture or AMCL.

mod anchor;
mod anchor_note;
mod board_tracker;
mod dead_reckoning;
mod filter;
mod gyro;
mod locator;
mod odometry;
mod reading;
mod settings;
mod track;

use std::time::Duration;

pub(crate) use anchor_note::{AnchorNote, DriverEnd};
pub(crate) use locator::{Anchoring, DriveState, Locator};
pub(crate) use odometry::OdometryFault;
pub(crate) use reading::{AbsoluteFix, Fix, ImuReading, TimedPose};
pub(crate) use settings::{Localization, LocatorSettings};

use crate::robot::geometry::PoseInMetres;

/// What board poses add to an estimate.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BoardEstimate {
    /// The time of the latest board pose, unless that pose was an outlier.
    pub seen_at: Option<Duration>,
    pub pivot: Pivot,
}

/// The point that a robot turns about, in metres from the middle of its axle.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pivot {
    pub behind: f64,
    pub left: f64,
}

impl Pivot {
    /// The pivot's pose for a robot at `pose`.
    pub(crate) fn of(self, pose: PoseInMetres) -> PoseInMetres {
        pose.compose(PoseInMetres::new(-self.behind, self.left, 0.0))
    }
}

/// Why the pose estimate is too uncertain to drive by. A doubt ends when its cause does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Doubt {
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
    #[error("the poses on `board_pose` are refused: by their covariance, half a tile unsure")]
    PoseVague,
    #[error("the poses on `board_pose` are refused: over 3 s old, or stamped by another clock")]
    PoseStale,
}
