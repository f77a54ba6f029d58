//! `action_driver_node`: the [`ActionDriver`] on ROS topics, as the client of a robot's `carry_out`.

use std::path::PathBuf;
use std::time::Duration;

use r2r::GoalStatus;
use r2r::geometry_msgs::msg::PoseStamped;
use r2r::std_msgs::msg::Header;
use r2r::womper::action::CarryOut;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;
use womper_core::pick::fresh_node_id;
use womper_core::protocol::{self, Message, Topic, printable};
use womper_robot::driving::{
    ActionDriver, ActionInput, ActionNote, ActionOutput, GoalEvent, REPORT_PERIOD, Settings,
};

use super::health::GraphHealth;
use super::parameters::USUAL_MAP_FRAME;
use super::report::StepLog;
use super::tf;
use crate::action_call::{ActionCaller, ActionEvent};
use crate::base_topics::ros_pose;
use crate::convert::Wire;
use crate::runtime::{Diagnostics, Next, Node, Role, RosNode};
use crate::state_file::StateFile;
use crate::stops::Stops;
use crate::topics::Topics;
use crate::triggers::Triggers;

const ACTION: &str = "carry_out";

#[derive(SmartDefault, Serialize, Deserialize)]
pub(crate) struct Parameters {
    #[default(Settings::default().robot)]
    robot: String,
    take_roles: bool,
    #[default(Settings::default().tile_size)]
    tile_size: f64,
    #[default(Settings::default().robot_radius)]
    robot_radius: f64,
    #[default(USUAL_MAP_FRAME.into())]
    map_frame: String,
    board_origin: [f64; 3],
    #[default(60.0)]
    goal_timeout: f64,
    simulated: bool,
    state_dir: PathBuf,
    #[default(true)]
    publish_tf: bool,
    namespaced_tf: bool,
}

pub(crate) struct ActionDriverNode {
    driver: ActionDriver,
    server: ActionCaller<CarryOut::Action>,
    map_frame: String,
    topics: Topics,
    stops: Stops,
    anchor_calls: Triggers<()>,
    note_file: StateFile,
    health: GraphHealth,
    log: StepLog,
    diagnostics: Diagnostics,
    report_due: Duration,
}

impl RosNode for ActionDriverNode {
    const NAME: &str = "action_driver_node";
    const ABOUT: &str = "Gives each of one robot's commands to its action server, carry_out.";
    const ROLE: Role = Role::DrivesABase;
    type Parameters = Parameters;

    fn start(node: &mut Node, parameters: Parameters) -> anyhow::Result<Self> {
        let Parameters { robot, take_roles, tile_size, robot_radius, board_origin, .. } =
            parameters;
        let map_frame = printable(&parameters.map_frame);
        anyhow::ensure!(!map_frame.is_empty(), "bad parameter map_frame: it is empty");
        node.log.info(format_args!(
            "driving {robot} by {}: tile_size {tile_size} m, board_origin {board_origin:?} in {map_frame}",
            node.resolve(ACTION)
        ));
        let settings = Settings {
            robot: robot.clone(),
            take_roles,
            tile_size,
            robot_radius,
            board_origin,
            // Only the robot's own server steers, but the settings must suit its tiles.
            position_tolerance: 0.001,
            simulated: node.has_no_real_robot,
            ..Settings::default()
        };
        let mut this = Self {
            driver: ActionDriver::new(settings, parameters.goal_timeout, fresh_node_id())?,
            // The stops come first, so that none is still being discovered when a command is heard.
            stops: Stops::new(node)?.stored_in(node, &parameters.state_dir).with_output(node)?,
            server: ActionCaller::new(node, ACTION)?,
            anchor_calls: Triggers::new(node, &[("anchor", ())])?,
            note_file: StateFile::new(node, &parameters.state_dir, ACTION),
            health: GraphHealth::new(node, false)?,
            log: StepLog::default(),
            diagnostics: Diagnostics::new(node, &robot)?,
            topics: Topics::new(
                node,
                &super::HEARD,
                &[&super::SAID[..], &[Topic::RobotPercept]].concat(),
            )?,
            report_due: Duration::ZERO,
            map_frame,
        };
        if parameters.publish_tf {
            tf::fix_board_in(node, &this.map_frame, board_origin, parameters.namespaced_tf)?;
        }
        if let Some(note) = this.note_file.read().transpose() {
            let note = note.unwrap_or_else(|error| {
                node.log.error(format_args!("{error}, so the robot may be anywhere"));
                ActionNote::default()
            });
            this.feed(node, ActionInput::Restore(note));
        }
        Ok(this)
    }

    fn step(&mut self, node: &mut Node) -> anyhow::Result<Next> {
        // Until the stops are known, the robot stands as if under one.
        let is_stopped = self.stops.update(node);
        if let Some(is_on) = is_stopped {
            self.feed(node, ActionInput::EmergencyStop(is_on));
        }
        while let Some(event) = self.server.take() {
            goal_event(event).into_iter().for_each(|it| self.feed(node, ActionInput::Goal(it)));
        }
        let is_found = self.server.is_server_found()?;
        self.feed(node, ActionInput::Server(is_found && is_stopped.is_some()));
        while let Some(message) = self.topics.take() {
            self.feed(node, ActionInput::Message(message));
        }
        while let Some(((), call)) = self.anchor_calls.take() {
            self.feed(node, ActionInput::Anchor);
            call.answer(node, Ok("the robot is taken to stand on its start".into()));
        }
        let now = node.clock.uptime();
        if now >= self.driver.next_tick() {
            self.feed(node, ActionInput::Tick);
        }
        if now >= self.report_due {
            self.report_due = now + REPORT_PERIOD;
            self.report(node);
        }
        self.topics.keep_up(node);
        Ok(Next::Wait(self.driver.next_tick().min(self.report_due).saturating_sub(now)))
    }

    fn stop(&mut self, node: &mut Node, cause: &str) {
        self.feed(node, ActionInput::Shutdown(cause.into()));
    }
}

impl ActionDriverNode {
    fn report(&mut self, node: &mut Node) {
        let health = self.health.complete(node, self.driver.health(), None);
        let (hold, command) = (self.driver.hold(), self.driver.command());
        self.log.note_hold(node, hold.clone(), command);
        let error = health.at_level(protocol::Level::Error).next().map(|finding| &finding.text);
        let pose = self.driver.pose();
        self.diagnostics.update(node, || self.log.health(error, hold, command, pose));
        for report in self.driver.due_reports(health) {
            self.topics.publish(node, report);
        }
    }

    fn feed(&mut self, node: &mut Node, input: ActionInput) {
        self.driver.handle_input(node.clock.uptime(), input);
        while let Some(output) = self.driver.poll_output() {
            match output {
                ActionOutput::Send { command, target } => {
                    let header = Header { frame_id: self.map_frame.clone(), ..node.header() };
                    let target = PoseStamped { header, pose: ros_pose(target) };
                    let command = command.into_ros(node.header());
                    self.server.send(CarryOut::Goal { command, target });
                }
                ActionOutput::Cancel => self.server.cancel(node),
                ActionOutput::Message(message) => {
                    if let Message::Result(result) = &message {
                        self.log.note_result(node, result);
                    }
                    self.topics.publish(node, message);
                }
                ActionOutput::Store(note) => {
                    if let Err(error) = self.note_file.write(&note) {
                        node.log.error(&error);
                        let failure = ActionInput::StoreFailed(error.to_string());
                        self.driver.handle_input(node.clock.uptime(), failure);
                    }
                }
            }
        }
    }
}

fn goal_event(event: ActionEvent<CarryOut::Action>) -> Option<GoalEvent> {
    Some(match event {
        ActionEvent::Accepted => GoalEvent::Accepted,
        ActionEvent::Refused => GoalEvent::Refused,
        ActionEvent::Feedback => return None,
        ActionEvent::Ended(GoalStatus::Canceled, _) => GoalEvent::Cancelled,
        ActionEvent::Ended(GoalStatus::Succeeded, result) if result.ok => {
            GoalEvent::Succeeded(Wire::from_ros(result.percept))
        }
        ActionEvent::Ended(status, result) if result.reason.is_empty() => {
            GoalEvent::Failed(format!("the goal is {status}, and `ok` is {}", result.ok))
        }
        ActionEvent::Ended(_, result) => GoalEvent::Failed(result.reason),
    })
}
