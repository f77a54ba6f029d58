//! Joins Gazebo to ROS, for those without `ros_gz_bridge`. This is the only code that links to
//! Gazebo; the node itself is in src/ros/nodes/gazebo_bridge/.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use gz::msgs as gz_msgs;
use gz_msgs_common::GzMessage;
use womper_ros::nodes::{FromGazebo, GazeboTransport, ToGazebo};
use womper_ros::r2r::Clock;
use womper_ros::r2r::geometry_msgs::msg::{Point, Pose, PoseStamped, Quaternion, Twist, Vector3};
use womper_ros::r2r::nav_msgs::msg::Odometry;
use womper_ros::r2r::sensor_msgs::msg::{Image, Imu};
use womper_ros::r2r::std_msgs::msg::{Header, String as Name};

/// How long Gazebo may take to answer a request. Velocities and `/clock` wait meanwhile, so this
/// is well under the half second after which the nodes take the clock for stopped.
const PATIENCE: Duration = Duration::from_millis(200);

fn main() -> std::process::ExitCode {
    womper_ros::nodes::gazebo_bridge_node::<Gazebo>()
}

struct Gazebo(gz::transport::Node);

impl Gazebo {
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

impl GazeboTransport for Gazebo {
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

    fn hear_imu(&mut self, topic: &str, take: FromGazebo<Imu>) -> Result<()> {
        self.hear(topic, imu, take)
    }

    fn hear_images(&mut self, topic: &str, take: FromGazebo<Image>) -> Result<()> {
        self.hear(topic, image, take)
    }

    fn set_paused(&mut self, service: &str, pause: bool) -> bool {
        let request = gz_msgs::world_control::WorldControl { pause, ..Default::default() };
        let answer = self.0.request::<_, gz_msgs::boolean::Boolean>(service, &request, PATIENCE);
        answer.is_some_and(|(_, is_done)| is_done)
    }
}

fn duration(time: &gz_msgs::time::Time) -> Duration {
    Duration::new(time.sec.try_into().unwrap_or_default(), time.nsec.try_into().unwrap_or_default())
}

fn header(from: &gz_msgs::header::Header, frame: &str) -> Header {
    Header { stamp: Clock::to_builtin_time(&duration(&from.stamp)), frame_id: frame.into() }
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

fn imu(from: gz_msgs::imu::IMU) -> Imu {
    let vector = |v: &gz_msgs::vector3d::Vector3d| Vector3 { x: v.x, y: v.y, z: v.z };
    let q = &from.orientation;
    let mut imu = Imu {
        header: header(&from.header, "base_link"),
        orientation: Quaternion { x: q.x, y: q.y, z: q.z, w: q.w },
        angular_velocity: vector(&from.angular_velocity),
        linear_acceleration: vector(&from.linear_acceleration),
        ..Imu::default()
    };
    if from.orientation.is_none() {
        // By the message's rules, this says that there is no orientation.
        imu.orientation_covariance[0] = -1.0;
    }
    imu
}

fn image(from: gz_msgs::image::Image) -> Image {
    use gz_msgs::image::PixelFormatType::{L_INT8, RGB_INT8};
    let encoding = match from.pixel_format_type.enum_value_or_default() {
        RGB_INT8 => "rgb8".into(),
        L_INT8 => "mono8".into(),
        other => format!("{other:?}"),
    };
    Image {
        header: header(&from.header, "camera"),
        height: from.height,
        width: from.width,
        encoding,
        is_bigendian: 0,
        step: from.step,
        data: from.data,
    }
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
