//! The settings that localization needs.

use serde::{Deserialize, Serialize};

/// What tells the driver where its robot is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Localization {
    /// The best of the sensors that are heard.
    #[default]
    Auto,
    /// The wheels, tied to the board by an anchor.
    Odometry,
    /// The same, with the heading from an IMU.
    Imu,
    /// Poses on the board from `camera_node`.
    Camera,
    /// Poses from anything else, such as motion capture or AMCL.
    Pose,
}

impl Localization {
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Odometry => "odometry",
            Self::Imu => "imu",
            Self::Camera => "camera",
            Self::Pose => "pose",
        }
    }

    /// Whether poses on the board take the anchor's place.
    pub fn uses_board_poses(self) -> bool {
        matches!(self, Self::Camera | Self::Pose)
    }
}

/// In metres, radians and seconds. docs/localization.md explains the parameters of the same names.
#[derive(Clone, Copy, Debug)]
pub struct LocatorSettings {
    pub tile_size: f64,
    /// How far the odometry may jump beyond what the robot's speed explains.
    pub pose_tolerance: f64,
    pub max_linear_speed: f64,
    pub max_angular_speed: f64,
    pub linear_scale: f64,
    pub angular_scale: f64,
    pub board_origin: [f64; 3],
    pub pose_timeout: f64,
    pub tag_pose: [f64; 3],
}

impl LocatorSettings {
    /// Whether board poses keep coming while the robot stands still. AMCL's do not.
    pub(crate) fn expects_steady_poses(&self) -> bool {
        self.pose_timeout > 0.0
    }
}
