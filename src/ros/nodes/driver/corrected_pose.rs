//! The optional pose that does not drift, in either of the types that it usually has.

use anyhow::bail;
use r2r::geometry_msgs::msg::{PoseStamped, PoseWithCovarianceStamped};

use crate::robot::driving::Fix;
use crate::ros::base_topics::{NEWEST, fix};
use crate::ros::runtime::{Node, Ready};

const TOPIC: &str = "corrected_pose";
/// As from AMCL.
pub(super) const WITH_COVARIANCE: &str = "PoseWithCovarianceStamped";
/// As from motion capture.
const PLAIN: &str = "PoseStamped";

pub(super) enum CorrectedPose {
    WithCovariance(Ready<PoseWithCovarianceStamped>),
    Plain(Ready<PoseStamped>),
}

impl CorrectedPose {
    pub fn new(node: &mut Node, type_name: &str) -> anyhow::Result<Self> {
        Ok(match type_name {
            WITH_COVARIANCE => Self::WithCovariance(node.subscribe(TOPIC, NEWEST)?),
            PLAIN => Self::Plain(node.subscribe(TOPIC, NEWEST)?),
            _ => bail!(
                "bad parameter corrected_pose_type: {type_name} is not {WITH_COVARIANCE} or {PLAIN}"
            ),
        })
    }

    pub fn take(&mut self) -> Option<Fix> {
        match self {
            Self::WithCovariance(inbox) => inbox.take().map(|m| fix(&m.header, &m.pose.pose)),
            Self::Plain(inbox) => inbox.take().map(|m| fix(&m.header, &m.pose)),
        }
    }
}
