//! `watchdog_node`: a [`Watchdog`] for each robot, in a process that outlives their drivers.

use std::path::PathBuf;
use std::time::Duration;

use r2r::nav_msgs::msg::Odometry;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;
use womper_robot::driving::{SettingsError, StopRequest, Watchdog, WatchdogInput};
use womper_robot::geometry::Velocity;

use crate::base_topics::{VelocityInbox, VelocityOutlet, fix, one_or_more, topic_of};
use crate::runtime::{NEWEST, Next, Node, Ready, Role, RosNode};
use crate::stops::Stops;
use crate::watchdog_heartbeat::Heartbeat;

#[derive(SmartDefault, Serialize, Deserialize)]
pub(super) struct Parameters {
    robots: Vec<String>,
    #[default(0.3)]
    cmd_vel_timeout: f64,
    stamped_cmd_vel: bool,
    #[default("base_link")]
    base_frame: String,
    state_dir: PathBuf,
}

struct GuardedRobot {
    topic: String,
    watchdog: Watchdog,
    heard: VelocityInbox,
    cmd_vel: VelocityOutlet,
    odometry: Ready<Odometry>,
    heartbeat: Heartbeat,
}

pub(super) struct WatchdogNode {
    robots_guarded: Vec<GuardedRobot>,
    /// A driver that is started again learns the stops from here.
    stops: Stops,
}

impl RosNode for WatchdogNode {
    const NAME: &str = "watchdog_node";
    const ABOUT: &str = "Stops a base whose driver has fallen silent in mid-motion.";
    const ROLE: Role = Role::GuardsABase;
    type Parameters = Parameters;

    fn start(node: &mut Node, parameters: Parameters) -> anyhow::Result<Self> {
        let Parameters { robots, cmd_vel_timeout, stamped_cmd_vel, base_frame, state_dir } =
            parameters;
        SettingsError::check("cmd_vel_timeout", cmd_vel_timeout, 0.02..=10.0)?;
        let guarded = |robot: String| {
            let topic = topic_of(&robot, "cmd_vel");
            anyhow::Ok(GuardedRobot {
                watchdog: Watchdog::new(Duration::from_secs_f64(cmd_vel_timeout)),
                heard: VelocityInbox::new(node, &topic, stamped_cmd_vel)?,
                cmd_vel: VelocityOutlet::new(node, &topic, stamped_cmd_vel, &base_frame)?,
                odometry: node.subscribe(&topic_of(&robot, "odom"), NEWEST)?,
                heartbeat: Heartbeat::new(node, &robot)?,
                topic,
            })
        };
        let robots_guarded =
            one_or_more(robots).into_iter().map(guarded).collect::<Result<_, _>>()?;
        Ok(Self { robots_guarded, stops: Stops::new(node)?.stored_in(node, &state_dir) })
    }

    fn step(&mut self, node: &mut Node) -> anyhow::Result<Next> {
        self.stops.update(node);
        // Not ROS time, which stands still until DDS has found `/clock`, and may be set back.
        let now = node.clock.uptime();
        self.robots_guarded.iter_mut().for_each(|guarded| guarded.guard(node, now));
        Ok(Next::Wait(Duration::MAX))
    }

    /// Whatever ends this node may have killed a driver just before.
    fn stop(&mut self, node: &mut Node, _cause: &str) {
        for guarded in self.robots_guarded.iter().filter(|guarded| guarded.watchdog.is_on_guard()) {
            guarded.cmd_vel.send(node, Velocity::ZERO);
        }
    }
}

impl GuardedRobot {
    fn guard(&mut self, node: &mut Node, now: Duration) {
        self.heartbeat.send_if_due(node);
        while let Some(velocity) = self.heard.take() {
            self.watchdog.handle_input(now, WatchdogInput::Velocity(velocity));
        }
        while let Some(Odometry { header, pose, .. }) = self.odometry.take() {
            self.watchdog.handle_input(now, WatchdogInput::Odometry(fix(&header, &pose.pose).pose));
        }
        self.watchdog.handle_input(now, WatchdogInput::Tick);
        node.wake_within(self.watchdog.next_tick().saturating_sub(now));
        let Some(request) = self.watchdog.poll_output() else { return };
        self.cmd_vel.send(node, Velocity::ZERO);
        if request == StopRequest::First {
            node.log
                .warn(format_args!("{} fell silent in mid-motion: stopping the base", self.topic));
        }
    }
}
