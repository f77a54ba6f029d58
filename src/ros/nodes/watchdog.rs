//! `watchdog_node`: a [`Watchdog`] for each robot, in a process that outlives their drivers.

use std::time::Duration;

use r2r::std_msgs::msg::Bool;
use serde::{Deserialize, Serialize};

use crate::ros::base::{VelocityInbox, VelocityOutlet, one_or_more, topic_of};
use crate::ros::runtime::{Inbox, LATCHED, Next, Node, Outlet, Program};
use crate::robot::driving::{Bark, SettingsError, Velocity, Watchdog};

/// The last `emergency_stop`, latched anew. A latch dies with its publisher, so without this a
/// restarted driver would miss a stop that was sent once.
pub(super) const REMEMBERED_STOP: &str = "remembered_stop";

#[derive(Serialize, Deserialize)]
pub(super) struct Parameters {
    robots: Vec<String>,
    cmd_vel_timeout: f64,
    stamped_cmd_vel: bool,
    base_frame: String,
}

impl Default for Parameters {
    fn default() -> Self {
        Self {
            robots: Vec::new(),
            cmd_vel_timeout: 0.3,
            stamped_cmd_vel: false,
            base_frame: "base_link".into(),
        }
    }
}

struct Ward {
    topic: String,
    watchdog: Watchdog,
    heard: VelocityInbox,
    cmd_vel: VelocityOutlet,
    remembered_stop: Outlet<Bool>,
}

pub(super) struct WatchdogNode {
    wards: Vec<Ward>,
    emergency_stop: Inbox<Bool>,
}

impl Program for WatchdogNode {
    const NAME: &str = "watchdog_node";
    const ABOUT: &str = "Stops a base whose driver has fallen silent in mid-motion.";
    type Parameters = Parameters;

    fn start(node: &mut Node, parameters: Parameters) -> anyhow::Result<Self> {
        let Parameters { robots, cmd_vel_timeout, stamped_cmd_vel, base_frame } = parameters;
        SettingsError::check("cmd_vel_timeout", cmd_vel_timeout, 0.02..=10.0)?;
        let ward = |robot: String| {
            let topic = topic_of(&robot, "cmd_vel");
            anyhow::Ok(Ward {
                watchdog: Watchdog::new(Duration::from_secs_f64(cmd_vel_timeout)),
                heard: VelocityInbox::new(node, &topic, stamped_cmd_vel)?,
                cmd_vel: VelocityOutlet::new(node, &topic, stamped_cmd_vel, &base_frame)?,
                remembered_stop: node.advertise(&topic_of(&robot, REMEMBERED_STOP), LATCHED)?,
                topic,
            })
        };
        let wards = one_or_more(robots).into_iter().map(ward).collect::<Result<_, _>>()?;
        Ok(Self { wards, emergency_stop: node.listen("emergency_stop")? })
    }

    fn step(&mut self, node: &mut Node) -> anyhow::Result<Next> {
        while let Some(stop) = self.emergency_stop.take() {
            self.wards.iter().for_each(|ward| node.publish(&ward.remembered_stop, &stop));
        }
        let (now, stalled) = (node.clock.ros(), node.clock.is_stalled());
        self.wards.iter_mut().for_each(|ward| ward.guard(node, now, stalled));
        Ok(Next::Wait(Duration::MAX))
    }

    /// Whatever ends this node may have killed a driver just before.
    fn stop(&mut self, node: &mut Node, _cause: &str) {
        for ward in self.wards.iter().filter(|ward| ward.watchdog.is_on_guard()) {
            ward.cmd_vel.send(node, Velocity::ZERO);
        }
    }
}

impl Ward {
    fn guard(&mut self, node: &mut Node, now: Duration, stalled: bool) {
        while let Some(velocity) = self.heard.take() {
            self.watchdog.hear(now, velocity);
        }
        let Some(bark) = self.watchdog.poll(now, stalled) else { return };
        self.cmd_vel.send(node, Velocity::ZERO);
        if bark == Bark::First {
            node.log
                .warn(format_args!("{} fell silent in mid-motion: stopping the base", self.topic));
        }
    }
}
