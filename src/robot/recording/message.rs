//! What a recording can hold that tells of its robots.

use std::time::Duration;

use womper_core::games::grid::Size;
use womper_core::protocol::{Message, Topic};

use crate::geometry::Velocity;
use crate::localization::{AbsoluteFix, Fix};
use crate::sensors::{FrameTransform, ImuSample, LaserSweep};
use crate::vision::Sighting;

/// What a topic carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Game(Topic),
    Odometry,
    Imu,
    Scan,
    BoardPose,
    CorrectedPose,
    Battery,
    Velocity,
    StaticTransforms,
    Clock,
    EmergencyStop,
    Log,
    Diagnostics,
    Picture,
    FloorView,
}

impl Content {
    pub(super) fn is_sensor(self) -> bool {
        use Content::{Battery, BoardPose, CorrectedPose, Imu, Odometry, Picture, Scan};
        matches!(self, Odometry | Imu | Scan | BoardPose | CorrectedPose | Battery | Picture)
    }
}

#[derive(Debug)]
pub enum Recorded {
    /// With its stamp.
    Game(Message, Duration),
    /// With the robot's own frame.
    Odometry(Fix, String),
    /// With the IMU's frame.
    Imu(ImuSample, String),
    Scan(LaserSweep),
    Pose(AbsoluteFix),
    /// With the field `percentage`.
    Battery(Duration, f32),
    Velocity(Velocity),
    StaticTransforms(Vec<FrameTransform>),
    Clock,
    EmergencyStop(bool),
    Log {
        is_warning: bool,
        node: String,
        text: String,
    },
    Diagnostics(Vec<Diagnosis>),
    /// A PNG or JPEG file.
    Picture(Duration, Vec<u8>),
    FloorView(RecordedView),
}

impl Recorded {
    /// A sensor's stamp. It is zero if the sensor sets none, and for any other message.
    pub(super) fn stamp(&self) -> Duration {
        match self {
            Self::Odometry(fix, _) | Self::Pose(AbsoluteFix { fix, .. }) => fix.stamp,
            Self::Imu(ImuSample { stamp, .. }, _)
            | Self::Scan(LaserSweep { stamp, .. })
            | Self::Battery(stamp, _)
            | Self::Picture(stamp, _) => *stamp,
            _ => Duration::ZERO,
        }
    }
}

/// The fields of one node's `diagnostic_msgs/DiagnosticStatus`.
#[derive(Debug, serde::Deserialize)]
pub struct Diagnosis {
    pub level: u8,
    pub node: String,
    pub text: String,
    pub hardware_id: String,
    pub values: Vec<(String, String)>,
}

/// What `camera_node` made of the picture with this stamp.
#[derive(Debug)]
pub struct RecordedView {
    pub stamp: Duration,
    pub board: Size,
    pub tile_size: f64,
    pub tags: Vec<Sighting>,
}
