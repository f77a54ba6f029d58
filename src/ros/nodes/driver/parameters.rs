//! The driver's parameters.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;
use womper_robot::driving::Settings;

/// The values of `corrected_pose_type`: as from AMCL, and as from motion capture.
pub(super) const WITH_COVARIANCE: &str = "PoseWithCovarianceStamped";
pub(super) const PLAIN: &str = "PoseStamped";
pub(super) const USUAL_MAP_FRAME: &str = "map";

#[derive(SmartDefault, Serialize, Deserialize)]
pub(crate) struct Parameters {
    #[serde(flatten)]
    pub settings: Settings,
    pub stamped_cmd_vel: bool,
    #[default("base_link")]
    pub base_frame: String,
    #[default(USUAL_MAP_FRAME.into())]
    pub map_frame: String,
    #[default(WITH_COVARIANCE.into())]
    pub corrected_pose_type: String,
    pub shoot_service: String,
    pub grab_service: String,
    pub finish_service: String,
    pub state_dir: PathBuf,
    #[default(true)]
    pub publish_tf: bool,
    pub namespaced_tf: bool,
    /// Panics once the robot is at full speed, to show that it then stops.
    pub panic_drill: bool,
}
