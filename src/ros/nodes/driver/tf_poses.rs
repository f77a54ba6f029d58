//! With `localization` tf: the robot's pose in the map, looked up in TF.

use std::time::Duration;

use r2r::geometry_msgs::msg::PoseWithCovarianceStamped;
use r2r::tf2_msgs::msg::TFMessage;
use womper_core::protocol::printable;
use womper_robot::driving::Input;
use womper_robot::localization::{AbsoluteFix, Fix};
use womper_robot::sensors::Frames;

use super::parameters::Parameters;
use super::tf;
use crate::base_topics::{header, ros_pose, stamp_of};
use crate::runtime::{Node, Outlet, RELIABLE, Ready};

/// Poses come no more often than a camera's, however fast the odometry's transforms do.
const PERIOD: Duration = Duration::from_millis(90);
/// TF has no covariance. These allow for a localizer's usual corrections, in metres and radians.
const STD_DEVS: [f64; 2] = [0.02, 0.03];

pub(super) struct TfPoses {
    transforms: Ready<TFMessage>,
    map_frame: String,
    /// In seconds; 0 for none.
    timeout: f64,
    latest_stamp: Option<Duration>,
    /// So that a bag has the poses that the driver went by.
    board_pose: Outlet<PoseWithCovarianceStamped>,
}

impl TfPoses {
    pub fn new(node: &mut Node, parameters: &Parameters) -> anyhow::Result<Self> {
        Ok(Self {
            transforms: tf::subscribe(node, parameters.namespaced_tf)?,
            map_frame: printable(&parameters.map_frame),
            timeout: parameters.settings.pose_timeout,
            latest_stamp: None,
            board_pose: node.advertise("board_pose", RELIABLE)?,
        })
    }

    /// Whether TF has the robot, and then any new pose.
    pub fn update(&mut self, node: &mut Node, frames: &mut Frames, base_frame: &str) -> Vec<Input> {
        let now = node.clock.uptime();
        while let Some(message) = self.transforms.take() {
            for transform in message.transforms {
                let stamp = stamp_of(&transform.header);
                frames.add_moving(&tf::frame_transform(transform), stamp, now);
            }
        }
        let is_stale = |received: Duration| {
            self.timeout > 0.0 && (now - received).as_secs_f64() > self.timeout
        };
        let (pose, stamp) = match frames.locate([base_frame, &self.map_frame], is_stale) {
            Ok(found) => found,
            Err(problem) => return vec![Input::TfProblem(Some(problem))],
        };
        if self.latest_stamp.is_some_and(|latest| latest.abs_diff(stamp) < PERIOD) {
            return vec![Input::TfProblem(None)];
        }
        self.latest_stamp = Some(stamp);
        let mut message = PoseWithCovarianceStamped {
            header: header(stamp, &self.map_frame),
            ..Default::default()
        };
        message.pose.pose = ros_pose(pose);
        let [position, yaw] = STD_DEVS.map(|std_dev| std_dev * std_dev);
        for (axis, variance) in [(0, position), (1, position), (5, yaw)] {
            message.pose.covariance[6 * axis + axis] = variance;
        }
        node.publish(&self.board_pose, &message);
        let fix = AbsoluteFix::with_covariance(Fix { stamp, pose }, &message.pose.covariance);
        vec![Input::TfProblem(None), Input::BoardPose(fix)]
    }
}
