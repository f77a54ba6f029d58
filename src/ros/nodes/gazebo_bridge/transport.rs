//! What the bridge needs of Gazebo.

use std::sync::Mutex;
use std::time::Duration;

use r2r::geometry_msgs::msg::{PoseStamped, Twist};
use r2r::nav_msgs::msg::Odometry;
use r2r::sensor_msgs::msg::{Image, Imu};
use r2r::std_msgs::msg::String as Name;

use crate::runtime::{Node, RELIABLE, RosMessage};

/// The time and an IMU are passed on only this often, since each message wakes a node.
pub(super) const PERIOD: Duration = Duration::from_millis(20);

/// Takes each message of a Gazebo topic, on one of Gazebo's threads.
pub type FromGazebo<T> = Box<dyn Fn(T) + Send + Sync>;
/// Publishes on a Gazebo topic, and returns whether it could.
pub type ToGazebo<T> = Box<dyn FnMut(T) -> bool>;

/// Gazebo's transport, speaking ROS messages. The bridge's executable implements it: if this
/// library called Gazebo itself, every other executable would have to load Gazebo too.
pub trait GazeboTransport: Sized {
    /// Joins the partition that `GZ_PARTITION` names.
    fn connect() -> anyhow::Result<Self>;
    /// Subscribes to simulated time.
    fn hear_time(&mut self, topic: &str, take: FromGazebo<Duration>) -> anyhow::Result<()>;
    /// Subscribes to a robot's wheel odometry.
    fn hear_odometry(&mut self, topic: &str, take: FromGazebo<Odometry>) -> anyhow::Result<()>;
    /// Subscribes to a robot's true pose.
    fn hear_poses(&mut self, topic: &str, take: FromGazebo<PoseStamped>) -> anyhow::Result<()>;
    /// Advertises a robot's velocity.
    fn send_velocities(&mut self, topic: &str) -> anyhow::Result<ToGazebo<Twist>>;
    /// Advertises the names of models.
    fn send_names(&mut self, topic: &str) -> anyhow::Result<ToGazebo<Name>>;
    /// Subscribes to a robot's IMU.
    fn hear_imu(&mut self, topic: &str, take: FromGazebo<Imu>) -> anyhow::Result<()>;
    /// Subscribes to a camera.
    fn hear_images(&mut self, topic: &str, take: FromGazebo<Image>) -> anyhow::Result<()>;
    /// Pauses or resumes the world, and returns whether it could.
    fn set_paused(&mut self, service: &str, paused: bool) -> bool;
}

/// Publishes from Gazebo's own thread, since nothing could wake the node's.
pub(super) fn forward<M: RosMessage>(
    node: &mut Node,
    topic: &str,
) -> anyhow::Result<FromGazebo<M>> {
    let publisher = Mutex::new(node.advertise(topic, RELIABLE)?.publisher);
    Ok(Box::new(move |message| {
        // This fails only once the node is gone.
        let _ = publisher.lock().map(|publisher| publisher.publish(&message));
    }))
}
