//! A simulated base's frames, and its transform from `odom` to `base_link`.

use std::time::{Duration, Instant};

use r2r::geometry_msgs::msg::Pose;
use r2r::nav_msgs::msg::Odometry;
use r2r::tf2_msgs::msg::TFMessage;

use super::base_topics::{fix, topic_of, transform};
use super::runtime::{Node, RELIABLE};

/// By the wall clock, since only viewers need the transform, and each message wakes every driver.
const MOVING_PERIOD: Duration = Duration::from_millis(100);
const STANDING_PERIOD: Duration = Duration::from_secs(1);

/// What a simulated robot's frames begin with. In TF no two robots may share one, even if they are
/// in different games. The only robot may go without a name.
pub(super) fn frame_prefix(node: &Node, robot: &str) -> String {
    if robot.is_empty() {
        return String::new();
    }
    let namespace = node.raw.namespace().unwrap_or_default();
    topic_of(namespace.trim_start_matches('/'), &topic_of(robot, ""))
}

pub(super) struct OdometryTransform {
    publisher: r2r::Publisher<TFMessage>,
    sent: Option<(Pose, Instant)>,
}

impl OdometryTransform {
    pub fn new(node: &mut Node) -> anyhow::Result<Self> {
        Ok(Self { publisher: node.advertise("/tf", RELIABLE)?.publisher, sent: None })
    }

    pub fn publish_if_due(&mut self, odom: &Odometry) {
        let is_due = self.sent.as_ref().is_none_or(|(pose, at)| {
            at.elapsed() >= if *pose == odom.pose.pose { STANDING_PERIOD } else { MOVING_PERIOD }
        });
        if is_due {
            self.sent = Some((odom.pose.pose.clone(), Instant::now()));
            let pose = fix(&odom.header, &odom.pose.pose).pose;
            // This fails only once the node is gone.
            let _ =
                self.publisher.publish(&transform(odom.header.clone(), &odom.child_frame_id, pose));
        }
    }
}
