//! `driver_node`: the [`Driver`] on ROS topics.

mod corrected_pose;
mod hooks;
mod mismatch;
mod report;

use std::time::Duration;

use r2r::ServiceRequest;
use r2r::nav_msgs::msg::Odometry;
use r2r::std_msgs::msg::Bool;
use r2r::std_srvs::srv::Trigger;
use serde::{Deserialize, Serialize};

use self::corrected_pose::CorrectedPose;
use self::hooks::Hooks;
use self::report::Reporter;
use super::watchdog::REMEMBERED_STOP;
use crate::protocol::{Action, Message, Topic};
use crate::robot::driving::{Driver, Input, Output, Settings};
use crate::ros::base_topics::{self, NEWEST, VelocityOutlet};
use crate::ros::runtime::{Inbox, LATCHED, Next, Node, Program, Ready, Role};
use crate::ros::topics::Topics;

#[derive(Serialize, Deserialize)]
pub(super) struct Parameters {
    #[serde(flatten)]
    settings: Settings,
    stamped_cmd_vel: bool,
    base_frame: String,
    corrected_pose_type: String,
    shoot_service: String,
    grab_service: String,
    finish_service: String,
    /// Panics once the robot is at full speed, to show that it then stops.
    panic_drill: bool,
}

impl Default for Parameters {
    fn default() -> Self {
        Self {
            settings: Settings::default(),
            stamped_cmd_vel: false,
            base_frame: "base_link".into(),
            corrected_pose_type: corrected_pose::WITH_COVARIANCE.into(),
            shoot_service: String::new(),
            grab_service: String::new(),
            finish_service: String::new(),
            panic_drill: false,
        }
    }
}

pub(super) struct DriverNode {
    driver: Driver,
    topics: Topics,
    cmd_vel: VelocityOutlet,
    odometry: Ready<Odometry>,
    corrected_pose: CorrectedPose,
    emergency_stop: Inbox<Bool>,
    remembered_stop: Ready<Bool>,
    anchor_calls: Ready<ServiceRequest<Trigger::Service>>,
    hooks: Hooks,
    reporter: Reporter,
    panic_at_speed: Option<f64>,
}

impl Program for DriverNode {
    const NAME: &str = "driver_node";
    const ABOUT: &str = "Carries out one robot's commands: odometry in, velocities out.";
    const ROLE: Role = Role::DrivesABase;
    type Parameters = Parameters;

    fn start(node: &mut Node, parameters: Parameters) -> anyhow::Result<Self> {
        let Parameters { settings, stamped_cmd_vel: stamped, base_frame, .. } = &parameters;
        let services = [
            (Action::Shoot, &*parameters.shoot_service),
            (Action::Grab, &parameters.grab_service),
            (Action::Finish, &parameters.finish_service),
        ];
        Ok(Self {
            driver: Driver::new(settings.clone())?,
            // The stops come first, so that none is still being discovered when a command is heard.
            emergency_stop: node.listen("emergency_stop")?,
            remembered_stop: node.subscribe(REMEMBERED_STOP, LATCHED)?,
            cmd_vel: VelocityOutlet::new(node, "cmd_vel", *stamped, base_frame)?,
            odometry: node.subscribe("odom", NEWEST)?,
            corrected_pose: CorrectedPose::new(node, &parameters.corrected_pose_type)?,
            anchor_calls: node.serve("anchor")?,
            hooks: Hooks::new(node, services)?,
            reporter: Reporter::new(node, &settings.robot)?,
            panic_at_speed: parameters.panic_drill.then_some(settings.max_linear_speed),
            topics: Topics::new(node, &[Topic::Command], &[Topic::Result])?,
        })
    }

    fn step(&mut self, node: &mut Node) -> anyhow::Result<Next> {
        while let Some(input) = self.take_input() {
            self.feed(node, input);
        }
        while let Some(call) = self.anchor_calls.take() {
            self.feed(node, Input::ForgetAnchor);
            let message = "the next game's first command anchors the board anew".into();
            if let Err(error) = call.respond(Trigger::Response { success: true, message }) {
                node.log.warn(format_args!("could not answer a call of anchor: {error}"));
            }
        }
        self.feed(node, if node.clock.is_stalled() { Input::ClockStalled } else { Input::Tick });
        self.reporter.update(node, &self.driver, &self.cmd_vel);

        // Each message on /clock wakes the node by itself.
        let until_tick = self.driver.next_tick().saturating_sub(node.clock.ros());
        Ok(Next::Wait(if node.clock.is_simulated() { Duration::MAX } else { until_tick }))
    }

    fn stop(&mut self, node: &mut Node, cause: &str) {
        // After a panic the driver cannot be trusted, so the robot is stopped without it first.
        self.cmd_vel.send(node, Default::default());
        self.feed(node, Input::Shutdown(cause.into()));
    }
}

impl DriverNode {
    /// The stops are taken first, and commands last.
    fn take_input(&mut self) -> Option<Input> {
        let odometry =
            |odom: Odometry| Input::Odometry(base_topics::fix(&odom.header, &odom.pose.pose));
        None.or_else(|| self.emergency_stop.take().map(|stop| Input::EmergencyStop(stop.data)))
            .or_else(|| self.remembered_stop.take().map(|stop| Input::RememberedStop(stop.data)))
            .or_else(|| self.odometry.take().map(odometry))
            .or_else(|| self.corrected_pose.take().map(Input::CorrectedPose))
            .or_else(|| self.hooks.take())
            .or_else(|| match self.topics.take()? {
                Message::Command(command) => Some(Input::Command(command)),
                _ => None,
            })
    }

    fn feed(&mut self, node: &mut Node, input: Input) {
        self.driver.handle_input(node.clock.ros(), input);
        while let Some(output) = self.driver.poll_output() {
            match output {
                Output::Velocity(velocity) => {
                    self.cmd_vel.send(node, velocity);
                    assert!(
                        self.panic_at_speed != Some(velocity.linear),
                        "this is the panic drill"
                    );
                }
                Output::CallHook(call) => self.hooks.call(call),
                Output::Result(mut result) => {
                    self.reporter.note(node, &mut result);
                    self.topics.publish(node, Message::Result(result));
                }
            }
        }
    }
}
