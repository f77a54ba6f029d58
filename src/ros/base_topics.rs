//! The ROS side of a differential-drive base: `cmd_vel` in its two types, and poses.

use std::time::Duration;

use r2r::QosProfile;
use r2r::builtin_interfaces::msg::Time;
use r2r::geometry_msgs::msg::{
    Point, Pose, Quaternion, Transform, TransformStamped, Twist, TwistStamped, Vector3,
};
use r2r::std_msgs::msg::Header;
use r2r::tf2_msgs::msg::TFMessage;
use womper_robot::geometry::{PoseInMetres, Velocity};
use womper_robot::localization::Fix;

use super::runtime::{NEWEST, Node, Outlet, RELIABLE, Ready};

/// Its origin is the centre of tile (0, 0), and its x points east.
pub(super) const BOARD_FRAME: &str = "womper";
pub(super) const PLAIN_VELOCITY: &str = "geometry_msgs/msg/Twist";
pub(super) const STAMPED_VELOCITY: &str = "geometry_msgs/msg/TwistStamped";
/// As [`NEWEST`], for those who must also see that there was a message.
const EVERY: QosProfile = NEWEST.keep_last(10);

/// `topic` for one robot of several. The only robot may go without a name.
pub(super) fn topic_of(robot: &str, topic: &str) -> String {
    if robot.is_empty() { topic.into() } else { format!("{robot}/{topic}") }
}

/// The `robots` parameter of a node that serves one unnamed robot unless told of others.
pub(super) fn one_or_more(robots: Vec<String>) -> Vec<String> {
    if robots.is_empty() { vec![String::new()] } else { robots }
}

pub(super) enum VelocityOutlet {
    Plain(Outlet<Twist>),
    Stamped { outlet: Outlet<TwistStamped>, frame: String },
}

impl VelocityOutlet {
    /// Reliable, which suits reliable and best-effort bases alike.
    pub fn new(node: &mut Node, topic: &str, stamped: bool, frame: &str) -> anyhow::Result<Self> {
        let qos = RELIABLE.keep_last(1);
        let frame = womper_core::protocol::printable(frame);
        Ok(match stamped {
            true => Self::Stamped { outlet: node.advertise(topic, qos)?, frame },
            false => Self::Plain(node.advertise(topic, qos)?),
        })
    }

    pub fn is_stamped(&self) -> bool {
        matches!(self, Self::Stamped { .. })
    }

    pub fn type_name(&self) -> &'static str {
        if self.is_stamped() { STAMPED_VELOCITY } else { PLAIN_VELOCITY }
    }

    pub fn subscribers(&self) -> r2r::Result<usize> {
        match self {
            Self::Plain(outlet) => outlet.publisher.get_inter_process_subscription_count(),
            Self::Stamped { outlet, .. } => outlet.publisher.get_inter_process_subscription_count(),
        }
    }

    pub fn send(&self, node: &mut Node, velocity: Velocity) {
        let twist = twist(velocity);
        match self {
            Self::Plain(outlet) => node.publish(outlet, &twist),
            Self::Stamped { outlet, frame } => {
                // Some bases ignore a velocity whose stamp is old by their ROS clock.
                let header = Header { frame_id: frame.clone(), ..node.header() };
                node.publish(outlet, &TwistStamped { header, twist });
            }
        }
    }
}

pub(super) enum VelocityInbox {
    Plain(Ready<Twist>),
    Stamped(Ready<TwistStamped>),
}

impl VelocityInbox {
    pub fn new(node: &mut Node, topic: &str, stamped: bool) -> anyhow::Result<Self> {
        Ok(match stamped {
            true => Self::Stamped(node.subscribe(topic, EVERY)?),
            false => Self::Plain(node.subscribe(topic, EVERY)?),
        })
    }

    pub fn take(&mut self) -> Option<Velocity> {
        let twist = match self {
            Self::Plain(inbox) => inbox.take()?,
            Self::Stamped(inbox) => inbox.take()?.twist,
        };
        Some(Velocity { linear: twist.linear.x, angular: twist.angular.z })
    }
}

pub(super) fn twist(Velocity { linear, angular }: Velocity) -> Twist {
    Twist {
        linear: Vector3 { x: linear, ..Vector3::default() },
        angular: Vector3 { z: angular, ..Vector3::default() },
    }
}

pub(super) fn stamp_of(header: &Header) -> Duration {
    let Time { sec, nanosec } = header.stamp;
    Duration::new(u64::try_from(sec).unwrap_or_default(), nanosec)
}

pub(super) fn fix(header: &Header, pose: &Pose) -> Fix {
    let stamp = stamp_of(header);
    let Quaternion { x, y, z, w } = pose.orientation;
    Fix {
        stamp,
        pose: PoseInMetres::from_quaternion(pose.position.x, pose.position.y, [x, y, z, w]),
    }
}

pub(super) fn ros_pose(PoseInMetres { x, y, yaw }: PoseInMetres) -> Pose {
    let (z, w) = (yaw / 2.0).sin_cos();
    Pose { position: Point { x, y, z: 0.0 }, orientation: Quaternion { x: 0.0, y: 0.0, z, w } }
}

/// The pose of `child` in the header's frame.
pub(super) fn transform(header: Header, child: &str, pose: PoseInMetres) -> TFMessage {
    let translation = Vector3 { x: pose.x, y: pose.y, z: 0.0 };
    let transform = Transform { translation, rotation: ros_pose(pose).orientation };
    TFMessage {
        transforms: vec![TransformStamped { header, child_frame_id: child.into(), transform }],
    }
}

pub(super) fn header(stamp: Duration, frame: &str) -> Header {
    Header { stamp: r2r::Clock::to_builtin_time(&stamp), frame_id: frame.into() }
}
