//! `gazebo_bridge_node`: the topics of `config/ros_gz_bridge.yaml`, without that package.

mod clock;
mod transport;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use r2r::geometry_msgs::msg::Twist;
use r2r::nav_msgs::msg::Odometry;
use r2r::sensor_msgs::msg::Imu;
use r2r::std_msgs::msg::String as Name;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;
use womper_core::protocol::WUMPUS_ROBOT;
use womper_robot::scene::{GazeboTopics, IMAGE_TOPIC, REMOVE_TOPIC};

use self::clock::GazeboClock;
pub use self::transport::{FromGazebo, GazeboTransport, ToGazebo};
use self::transport::{PERIOD, forward};
use crate::base_topics::{self, VelocityInbox, topic_of};
use crate::pacing::Pacing;
use crate::runtime::{Next, Node, RELIABLE, Ready, RosNode};
use crate::simulated_frames::{OdometryTransform, frame_prefix};

/// Gazebo's transport looks for peers once a second, and drops velocities until it has found them.
const CONNECTION_TIME: Duration = Duration::from_millis(1500);

#[derive(SmartDefault, Serialize, Deserialize)]
pub(super) struct Parameters {
    #[default(vec![WUMPUS_ROBOT.into()])]
    robots: Vec<String>,
    /// Slows Gazebo while `floor_view` lags.
    wait_for_camera: bool,
}

pub(super) struct GazeboBridgeNode<T> {
    velocities: Vec<(VelocityInbox, ToGazebo<Twist>)>,
    removals: Ready<Name>,
    remove: ToGazebo<Name>,
    clock: GazeboClock,
    pacing: Pacing,
    gazebo: T,
}

impl<T: GazeboTransport> RosNode for GazeboBridgeNode<T> {
    const NAME: &str = "gazebo_bridge_node";
    const ABOUT: &str =
        "Carries the clock, the sensors, true poses and cmd_vel to and from Gazebo.";
    type Parameters = Parameters;

    fn start(node: &mut Node, parameters: Parameters) -> anyhow::Result<Self> {
        let Parameters { robots, wait_for_camera } = parameters;
        let mut gazebo = T::connect()?;
        let mut velocities = Vec::new();
        for robot in &robots {
            // ROS refuses a bad name before Gazebo's transport can panic over it.
            let inbox = VelocityInbox::new(node, &topic_of(robot, "cmd_vel"), false)?;
            let topics = GazeboTopics::of(robot);
            velocities.push((inbox, gazebo.send_velocities(&topics.cmd_vel)?));
            let prefix = frame_prefix(node, robot);
            let odom = prefixed(
                &prefix,
                with_transform(
                    OdometryTransform::new(node)?,
                    forward(node, &topic_of(robot, "odom"))?,
                ),
                |odom: &mut Odometry| vec![&mut odom.header.frame_id, &mut odom.child_frame_id],
            );
            let imu =
                prefixed(&prefix, forward(node, &topic_of(robot, "imu"))?, |imu: &mut Imu| {
                    vec![&mut imu.header.frame_id]
                });
            gazebo.hear_odometry(&topics.odometry, once_connected(odom))?;
            gazebo.hear_imu(&topics.imu, thinned(imu))?;
            let poses = forward(node, &topic_of(robot, "true_pose"))?;
            gazebo.hear_poses(&topics.true_pose, once_connected(poses))?;
        }
        gazebo.hear_images(IMAGE_TOPIC, forward(node, "image")?)?;
        Ok(Self {
            velocities,
            removals: node.subscribe("remove", RELIABLE)?,
            remove: gazebo.send_names(REMOVE_TOPIC)?,
            clock: GazeboClock::new(node, &mut gazebo)?,
            pacing: Pacing::new(node, robots.len(), wait_for_camera)?,
            gazebo,
        })
    }

    fn step(&mut self, node: &mut Node) -> anyhow::Result<Next> {
        let now = self.clock.now();
        let mut all_sent = true;
        for (robot, (inbox, send)) in self.velocities.iter_mut().enumerate() {
            while let Some(velocity) = inbox.take() {
                self.pacing.pacer.note_velocity(now, robot, velocity);
                all_sent &= send(base_topics::twist(velocity));
            }
        }
        while let Some(name) = self.removals.take() {
            all_sent &= (self.remove)(name);
        }
        if !all_sent {
            node.log.warn("could not publish to Gazebo");
        }
        self.clock.slow_down(&mut self.gazebo, now, self.pacing.wait(now));
        Ok(Next::POLL)
    }

    /// Gazebo's robots have no timeout, and without the bridge no watchdog can reach them.
    fn stop(&mut self, _node: &mut Node, _cause: &str) {
        for (_, send) in &mut self.velocities {
            send(Twist::default());
        }
        self.clock.resume(&mut self.gazebo, Duration::ZERO);
    }
}

fn with_transform(tf: OdometryTransform, publish: FromGazebo<Odometry>) -> FromGazebo<Odometry> {
    let tf = Mutex::new(tf);
    Box::new(move |odom| {
        tf.lock().iter_mut().for_each(|tf| tf.publish_if_due(&odom));
        publish(odom);
    })
}

/// Puts `prefix` before each of a message's `frames`.
fn prefixed<M: 'static>(
    prefix: &str,
    publish: FromGazebo<M>,
    frames: fn(&mut M) -> Vec<&mut String>,
) -> FromGazebo<M> {
    let prefix = prefix.to_owned();
    Box::new(move |mut message| {
        frames(&mut message).into_iter().for_each(|frame| frame.insert_str(0, &prefix));
        publish(message);
    })
}

/// Drops a new Gazebo's first messages, so that no robot sets off before its velocities arrive. The
/// `gz` crate cannot ask whether they would.
fn once_connected<M: 'static>(publish: FromGazebo<M>) -> FromGazebo<M> {
    let first_heard = OnceLock::new();
    Box::new(move |message| {
        if first_heard.get_or_init(Instant::now).elapsed() >= CONNECTION_TIME {
            publish(message);
        }
    })
}

fn thinned(publish: FromGazebo<Imu>) -> FromGazebo<Imu> {
    let last_period = AtomicU64::new(u64::MAX);
    Box::new(move |imu| {
        let period = (base_topics::stamp_of(&imu.header).as_nanos() / PERIOD.as_nanos()) as u64;
        if last_period.swap(period, Ordering::Relaxed) != period {
            publish(imu);
        }
    })
}
