//! Joins Gazebo to ROS, for those without `ros_gz_bridge`. This is the only code that links to
//! Gazebo; the node itself is in src/ros/nodes/gazebo_bridge.rs.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use gz::msgs as gz_msgs;
use gz_msgs_common::GzMessage;
use r2r::geometry_msgs::msg::{Point, Pose, PoseStamped, Quaternion, Twist};
use r2r::nav_msgs::msg::Odometry;
use r2r::std_msgs::msg::{Header, String as Name};
use womper::programs::{FromGazebo, GazeboTransport, ToGazebo};

fn main() -> std::process::ExitCode {
    womper::programs::gazebo_bridge_node::<Harmonic>()
}

struct Harmonic(gz::transport::Node);

impl Harmonic {
    fn hear<G: GzMessage, R: 'static>(
        &mut self,
        topic: &str,
        convert: fn(G) -> R,
        take: FromGazebo<R>,
    ) -> Result<()> {
        let subscribed = self.0.subscribe(topic, move |message| take(convert(message)));
        ensure!(subscribed, "cannot subscribe to {topic} in Gazebo");
        Ok(())
    }

    fn send<G: GzMessage, R: 'static>(
        &mut self,
        topic: &str,
        convert: fn(R) -> G,
    ) -> Result<ToGazebo<R>> {
        let publisher = self.0.advertise(topic);
        let mut publisher =
            publisher.with_context(|| format!("cannot publish on {topic} in Gazebo"))?;
        Ok(Box::new(move |message| publisher.publish(&convert(message))))
    }
}

impl GazeboTransport for Harmonic {
    fn connect() -> Result<Self> {
        gz::transport::Node::new().map(Self).context("cannot start Gazebo's transport")
    }

    fn hear_time(&mut self, topic: &str, take: FromGazebo<Duration>) -> Result<()> {
        self.hear(topic, |clock: gz_msgs::clock::Clock| duration(&clock.sim), take)
    }

    fn hear_odometry(&mut self, topic: &str, take: FromGazebo<Odometry>) -> Result<()> {
        self.hear(topic, odometry, take)
    }

    fn hear_poses(&mut self, topic: &str, take: FromGazebo<PoseStamped>) -> Result<()> {
        self.hear(topic, true_pose, take)
    }

    fn send_velocities(&mut self, topic: &str) -> Result<ToGazebo<Twist>> {
        self.send(topic, twist)
    }

    fn send_names(&mut self, topic: &str) -> Result<ToGazebo<Name>> {
        self.send(topic, |Name { data }| gz_msgs::stringmsg::StringMsg {
            data,
            ..Default::default()
        })
    }
}

fn duration(time: &gz_msgs::time::Time) -> Duration {
    Duration::new(time.sec.try_into().unwrap_or_default(), time.nsec.try_into().unwrap_or_default())
}

fn header(from: &gz_msgs::header::Header, frame: &str) -> Header {
    Header { stamp: r2r::Clock::to_builtin_time(&duration(&from.stamp)), frame_id: frame.into() }
}

fn pose(gz_msgs::pose::Pose { position: p, orientation: q, .. }: &gz_msgs::pose::Pose) -> Pose {
    Pose {
        position: Point { x: p.x, y: p.y, z: p.z },
        orientation: Quaternion { x: q.x, y: q.y, z: q.z, w: q.w },
    }
}

fn odometry(from: gz_msgs::odometry::Odometry) -> Odometry {
    let mut odom = Odometry {
        header: header(&from.header, "odom"),
        child_frame_id: "base_link".into(),
        ..Odometry::default()
    };
    odom.pose.pose = pose(&from.pose);
    odom.twist.twist.linear.x = from.twist.linear.x;
    odom.twist.twist.angular.z = from.twist.angular.z;
    odom
}

fn true_pose(from: gz_msgs::pose::Pose) -> PoseStamped {
    PoseStamped { header: header(&from.header, "womper"), pose: pose(&from) }
}

fn twist(from: Twist) -> gz_msgs::twist::Twist {
    let mut twist = gz_msgs::twist::Twist::new();
    twist.linear.mut_or_insert_default().x = from.linear.x;
    twist.angular.mut_or_insert_default().z = from.angular.z;
    twist
}
