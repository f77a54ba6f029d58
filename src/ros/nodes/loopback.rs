//! `loopback_node`: a [`LoopbackBase`] for each robot. With `use_sim_time` it also makes `/clock`.

use std::time::{Duration, Instant};

use anyhow::ensure;
use r2r::geometry_msgs::msg::PoseStamped;
use r2r::nav_msgs::msg::Odometry;
use r2r::rosgraph_msgs::msg::Clock;
use r2r::sensor_msgs::msg::{BatteryState, Imu};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;
use womper_core::games::grid::Heading;
use womper_robot::driving::{BaseErrors, LoopbackBase, SettingsError};
use womper_robot::geometry::{PoseInMetres, Velocity};
use womper_robot::sensors::Battery;

use crate::base_topics::{self, VelocityInbox, one_or_more, topic_of};
use crate::pacing::Pacing;
use crate::runtime::{NEWEST, Next, Node, Outlet, RELIABLE, Ready, RosNode};
use crate::simulated_frames::{OdometryTransform, frame_prefix};
use crate::watchdog_heartbeat;

const STEP: Duration = Duration::from_millis(20);
/// A robot at rest reports only every so many steps, which lets a fleet run much faster.
const IDLE_STEPS: u32 = 5;
/// How many steps a moving robot may run ahead of its driver, at more than real time.
const LEAD_STEPS: u32 = 2;
/// A base whose `battery_state` gives less than this share stops, as a real one would.
const FLAT_CHARGE: f64 = 0.01;

#[derive(SmartDefault, Serialize, Deserialize)]
pub(super) struct Parameters {
    robots: Vec<String>,
    /// x, y and yaw for each robot.
    #[default(vec![0.0, 0.0, Heading::North.yaw()])]
    start_poses: Vec<f64>,
    #[serde(flatten)]
    flaws: BaseErrors,
    seed: u64,
    #[default(1.0)]
    real_time_factor: f64,
    stamped_cmd_vel: bool,
    /// Slows simulated time while `floor_view` lags.
    wait_for_camera: bool,
}

struct Robot {
    base: LoopbackBase,
    frame_prefix: String,
    tf: OdometryTransform,
    /// Counts the watchdogs, which have the same two topics as a driver.
    heartbeat_topic: String,
    cmd_vel_topic: String,
    cmd_vel: VelocityInbox,
    battery_states: Ready<BatteryState>,
    battery: Battery,
    odom: Outlet<Odometry>,
    imu: Outlet<Imu>,
    true_pose: Outlet<PoseStamped>,
    steps_since_velocity: u32,
    steps_since_report: u32,
}

pub(super) struct LoopbackNode {
    robots: Vec<Robot>,
    /// `None` on the wall clock.
    clock: Option<Outlet<Clock>>,
    simulated_time: Duration,
    /// The wall time that a step takes at full pace.
    pace: Duration,
    stepped_at: Instant,
    pacing: Pacing,
}

impl RosNode for LoopbackNode {
    const NAME: &str = "loopback_node";
    const ABOUT: &str = "Bases with no physics: odometry from cmd_vel, with seeded flaws.";
    type Parameters = Parameters;

    fn start(node: &mut Node, parameters: Parameters) -> anyhow::Result<Self> {
        let Parameters { start_poses, flaws, seed, real_time_factor, stamped_cmd_vel, .. } =
            parameters;
        SettingsError::check("real_time_factor", real_time_factor, 0.1..=100.0)?;
        let simulated = node.clock.is_simulated();
        ensure!(simulated || real_time_factor == 1.0, "real_time_factor needs use_sim_time");
        let names = one_or_more(parameters.robots);
        let (found, needed) = (start_poses.len(), 3 * names.len());
        ensure!(
            found == needed,
            "start_poses has {found} numbers, not {needed}: x, y and yaw a robot"
        );

        let mut robots = Vec::new();
        for (index, (name, &[x, y, yaw])) in (0..).zip(names.iter().zip(start_poses.as_chunks().0))
        {
            robots.push(Robot {
                base: LoopbackBase::new(
                    PoseInMetres::new(x, y, yaw),
                    flaws,
                    seed.wrapping_add(index),
                )?,
                frame_prefix: frame_prefix(node, name),
                tf: OdometryTransform::new(node)?,
                heartbeat_topic: topic_of(name, watchdog_heartbeat::TOPIC),
                cmd_vel_topic: topic_of(name, "cmd_vel"),
                cmd_vel: VelocityInbox::new(node, &topic_of(name, "cmd_vel"), stamped_cmd_vel)?,
                battery_states: node.subscribe(&topic_of(name, "battery_state"), NEWEST)?,
                battery: Battery::default(),
                odom: node.advertise(&topic_of(name, "odom"), RELIABLE)?,
                imu: node.advertise(&topic_of(name, "imu"), RELIABLE)?,
                true_pose: node.advertise(&topic_of(name, "true_pose"), RELIABLE)?,
                steps_since_velocity: 0,
                steps_since_report: 0,
            });
        }
        Ok(Self {
            pacing: Pacing::new(node, robots.len(), parameters.wait_for_camera)?,
            robots,
            clock: simulated.then(|| node.advertise("/clock", RELIABLE)).transpose()?,
            simulated_time: Duration::ZERO,
            pace: STEP.div_f64(real_time_factor),
            stepped_at: Instant::now(),
        })
    }

    fn step(&mut self, node: &mut Node) -> anyhow::Result<Next> {
        for (index, robot) in self.robots.iter_mut().enumerate() {
            while let Some(velocity) = robot.cmd_vel.take() {
                robot.base.command(velocity);
                robot.steps_since_velocity = 0;
                self.pacing.pacer.note_velocity(self.simulated_time, index, velocity);
            }
        }
        let mut pace = self.pace;
        if self.robots.iter().any(|robot| robot.awaits_driver(node)) {
            pace = pace.max(STEP);
        }
        let wait = self.pacing.wait(self.simulated_time);
        if self.clock.is_some() {
            pace = pace.max(wait);
        }
        let waited = self.stepped_at.elapsed();
        if waited < pace {
            return Ok(Next::Wait(pace - waited));
        }
        self.stepped_at = Instant::now();
        self.simulated_time += STEP;
        let (step, stamp) = match self.clock {
            Some(_) => (STEP, self.simulated_time),
            None => (waited, node.clock.ros()),
        };
        self.robots.iter_mut().for_each(|robot| robot.advance(node, step, stamp));
        if let Some(clock) = &self.clock {
            node.publish(clock, &Clock { clock: r2r::Clock::to_builtin_time(&stamp) });
        }
        Ok(Next::Wait(self.pace.saturating_sub(self.stepped_at.elapsed())))
    }
}

impl Robot {
    /// Its driver has yet to be discovered, or has fallen silent. Neither is a time to run fast.
    /// DDS discovers each topic by itself, so a driver may hear the base long before it is heard.
    fn awaits_driver(&self, node: &Node) -> bool {
        let listeners = self.odom.publisher.get_inter_process_subscription_count();
        let publishers = |topic| node.publishers(topic).unwrap_or_default().len();
        let known = listeners.unwrap_or_default().min(publishers(&self.cmd_vel_topic));
        known <= publishers(&self.heartbeat_topic)
            || self.base.is_driven() && self.steps_since_velocity >= LEAD_STEPS
    }

    fn advance(&mut self, node: &mut Node, step: Duration, stamp: Duration) {
        while let Some(state) = self.battery_states.take() {
            self.battery.observe(state.percentage);
        }
        // The base then neither moves nor reports.
        let is_flat = self.battery.charge().is_some_and(|charge| charge < FLAT_CHARGE);
        if is_flat {
            self.base.command(Velocity::ZERO);
        }
        let reading = self.base.advance(step, stamp);
        self.steps_since_velocity = self.steps_since_velocity.saturating_add(1);
        self.steps_since_report += 1;
        let is_idle = reading.velocity == Velocity::ZERO && self.steps_since_velocity > IDLE_STEPS;
        if is_idle && self.steps_since_report < IDLE_STEPS {
            return;
        }
        self.steps_since_report = 0;
        let frame = |name| format!("{}{name}", self.frame_prefix);
        let mut odom = Odometry {
            header: base_topics::header(stamp, &frame("odom")),
            child_frame_id: frame("base_link"),
            ..Odometry::default()
        };
        odom.pose.pose = base_topics::ros_pose(reading.fix.pose);
        odom.twist.twist = base_topics::twist(reading.velocity);
        let pose = base_topics::ros_pose(self.base.true_pose());
        node.publish(
            &self.true_pose,
            &PoseStamped { header: base_topics::header(stamp, base_topics::BOARD_FRAME), pose },
        );
        if is_flat {
            return;
        }
        let mut imu =
            Imu { header: base_topics::header(stamp, &frame("base_link")), ..Imu::default() };
        imu.orientation =
            base_topics::ros_pose(PoseInMetres::new(0.0, 0.0, reading.gyro_yaw)).orientation;
        imu.angular_velocity.z = reading.gyro_rate;
        // By the message's rules, this says that there is no accelerometer.
        imu.linear_acceleration_covariance[0] = -1.0;
        node.publish(&self.imu, &imu);
        node.publish(&self.odom, &odom);
        self.tf.publish_if_due(&odom);
    }
}
