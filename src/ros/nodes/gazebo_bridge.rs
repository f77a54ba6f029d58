//! `gazebo_bridge_node`: the topics of `config/ros_gz_bridge.yaml`, without that package.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use r2r::WrappedTypesupport;
use r2r::geometry_msgs::msg::{PoseStamped, Twist};
use r2r::nav_msgs::msg::Odometry;
use r2r::rosgraph_msgs::msg::Clock;
use r2r::std_msgs::msg::String as Name;
use serde::{Deserialize, Serialize};

use crate::protocol::WUMPUS_ROBOT;
use crate::robot::scene::{GazeboTopics, REMOVE_TOPIC};
use crate::ros::base_topics::{self, VelocityInbox, topic_of};
use crate::ros::runtime::{Next, Node, Program, RELIABLE, Ready};

/// Gazebo sends the time at every physics step, and each message wakes every node.
const CLOCK_PERIOD_MILLIS: u64 = 20;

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
}

#[derive(Serialize, Deserialize)]
pub(super) struct Parameters {
    robots: Vec<String>,
}

impl Default for Parameters {
    fn default() -> Self {
        Self { robots: vec![WUMPUS_ROBOT.into()] }
    }
}

pub(super) struct GazeboBridgeNode<T> {
    velocities: Vec<(VelocityInbox, ToGazebo<Twist>)>,
    removals: Ready<Name>,
    remove: ToGazebo<Name>,
    /// Its subscriptions end with it.
    _gazebo: T,
}

impl<T: GazeboTransport> Program for GazeboBridgeNode<T> {
    const NAME: &str = "gazebo_bridge_node";
    const ABOUT: &str = "Carries the clock, odometry, true poses and cmd_vel to and from Gazebo.";
    type Parameters = Parameters;

    fn start(node: &mut Node, Parameters { robots }: Parameters) -> anyhow::Result<Self> {
        let mut gazebo = T::connect()?;
        let mut velocities = Vec::new();
        for robot in &robots {
            // ROS refuses a bad name before Gazebo's transport can panic over it.
            let inbox = VelocityInbox::new(node, &topic_of(robot, "cmd_vel"), false)?;
            let topics = GazeboTopics::of(robot);
            velocities.push((inbox, gazebo.send_velocities(&topics.cmd_vel)?));
            gazebo.hear_odometry(&topics.odometry, forward(node, &topic_of(robot, "odom"))?)?;
            gazebo.hear_poses(&topics.true_pose, forward(node, &topic_of(robot, "true_pose"))?)?;
        }
        gazebo.hear_time("/clock", thinned(forward(node, "/clock")?))?;
        Ok(Self {
            velocities,
            removals: node.subscribe("remove", RELIABLE)?,
            remove: gazebo.send_names(REMOVE_TOPIC)?,
            _gazebo: gazebo,
        })
    }

    fn step(&mut self, node: &mut Node) -> anyhow::Result<Next> {
        let mut all_sent = true;
        for (inbox, send) in &mut self.velocities {
            while let Some(velocity) = inbox.take() {
                all_sent &= send(base_topics::twist(velocity));
            }
        }
        while let Some(name) = self.removals.take() {
            all_sent &= (self.remove)(name);
        }
        if !all_sent {
            node.log.warn("could not publish to Gazebo");
        }
        Ok(Next::Wait(Duration::MAX))
    }

    /// Gazebo's robots have no timeout, and without the bridge no watchdog can reach them.
    fn stop(&mut self, _node: &mut Node, _cause: &str) {
        for (_, send) in &mut self.velocities {
            send(Twist::default());
        }
    }
}

/// Publishes from Gazebo's own thread, since nothing could wake the node's.
fn forward<M: WrappedTypesupport + 'static>(
    node: &mut Node,
    topic: &str,
) -> anyhow::Result<FromGazebo<M>> {
    let publisher = Mutex::new(node.advertise(topic, RELIABLE)?.publisher);
    Ok(Box::new(move |message| {
        // This fails only once the node is gone.
        let _ = publisher.lock().map(|publisher| publisher.publish(&message));
    }))
}

fn thinned(publish: FromGazebo<Clock>) -> FromGazebo<Duration> {
    let last_period = AtomicU64::new(u64::MAX);
    Box::new(move |time| {
        let period = time.as_millis() as u64 / CLOCK_PERIOD_MILLIS;
        if last_period.swap(period, Ordering::Relaxed) != period {
            publish(Clock { clock: r2r::Clock::to_builtin_time(&time) });
        }
    })
}
