//! Where a robot is on the board, with no clock, thread or socket.
//!
//! Odometry, checked and helped by an IMU, makes a smooth track that drifts. An anchor ties that
//! track to the board once, or a filter ties it again with every pose from a camera.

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

/// What poses on the board add to an estimate.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BoardEstimate {
    /// The moment of the latest pose, unless that was an outlier.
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
    /// Where it is for a robot at `pose`.
    pub(crate) fn of(self, pose: PoseInMetres) -> PoseInMetres {
        pose.compose(PoseInMetres::new(-self.behind, self.left, 0.0))
    }
}

/// Why the robot's place is too uncertain to drive by. It passes by itself.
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
