//! `driver_node`: the [`Driver`] on ROS topics. `action.rs` has the other driver.

mod action;
mod health;
mod hooks;
mod parameters;
mod report;
mod sensors;
mod tf;
mod tf_poses;

use std::time::{Duration, Instant};

use serde_json::{Map, Value};
use womper_core::pick::fresh_node_id;
use womper_core::protocol::{Action, Message, RobotHealth, Topic, WUMPUS_ROBOT};
use womper_robot::driving::{Driver, Input, Output, REPORT_PERIOD, Settings};
use womper_robot::fleet::DriverKind;
use womper_robot::localization::{AnchorNote, Localization};

pub(super) use self::action::ActionDriverNode;
use self::health::GraphHealth;
use self::hooks::Hooks;
use self::parameters::Parameters;
use self::report::Reporter;
use self::sensors::Sensors;
use self::tf::BoardFrame;
use crate::base_topics::VelocityOutlet;
use crate::runtime::{Next, Node, NodeInfo, Role, RosNode};
use crate::state_file::StateFile;
use crate::stops::Stops;
use crate::topics::Topics;
use crate::triggers::{TriggerCall, Triggers};
use crate::watchdog_heartbeat::HeartbeatListener;

/// How long DDS gets to bring a stop or a pause that was sent before this node started.
const START_UP: Duration = Duration::from_secs(1);
/// The floor and the other robots are heard before a command that they may forbid.
const HEARD: [Topic; 7] = [
    Topic::FloorState,
    Topic::RobotState,
    Topic::Status,
    Topic::Control,
    Topic::GameSetup,
    Topic::SetupCommand,
    Topic::Command,
];
const SAID: [Topic; 4] = [Topic::Result, Topic::RobotState, Topic::RobotHealth, Topic::Control];

/// Leaves out what only the other kind of driver has, since a fleet may have both.
pub(super) fn settings_for(kind: DriverKind, settings: &Map<String, Value>) -> Map<String, Value> {
    let (action, base) = (NodeInfo::of::<ActionDriverNode>(), NodeInfo::of::<DriverNode>());
    let (own, other) = if kind == DriverKind::Action { (action, base) } else { (base, action) };
    let mut settings = settings.clone();
    settings.retain(|name, _| own.has(name) || !other.has(name));
    settings
}

#[derive(Clone, Copy)]
enum Service {
    Anchor,
    CheckMotion,
}

pub(super) struct DriverNode {
    driver: Driver,
    topics: Topics,
    cmd_vel: VelocityOutlet,
    sensors: Sensors,
    board_frame: Option<BoardFrame>,
    stops: Stops,
    watchdog: HeartbeatListener,
    calls: Triggers<Service>,
    /// The callers of `check_motion`. Only the first one's check can be under way.
    check_callers: Vec<TriggerCall>,
    health: GraphHealth,
    note_file: StateFile,
    /// `None` once the node has listened for long enough.
    started: Option<Instant>,
    report_due: Duration,
    hooks: Hooks,
    reporter: Reporter,
    panic_at_speed: Option<f64>,
}

impl RosNode for DriverNode {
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
        let simulated = node.has_no_real_robot;
        let driver = Driver::new(Settings { simulated, ..settings.clone() }, fresh_node_id())?;
        node.log.info(settings);
        let mut hear = Vec::from_iter(settings.smooth.then_some(Topic::Itinerary));
        hear.extend(HEARD);
        // Only a Hot Spot board tells where a robot that is named after its role starts.
        let is_named_by_board = !settings.take_roles && settings.robot != WUMPUS_ROBOT;
        hear.extend(is_named_by_board.then_some(Topic::Board));
        let uses_tf = settings.localization == Localization::Tf;
        if uses_tf && parameters.publish_tf {
            let Parameters { map_frame, namespaced_tf, .. } = &parameters;
            tf::fix_board_in(node, map_frame, settings.board_origin, *namespaced_tf)?;
        }
        let mut this = Self {
            driver,
            note_file: StateFile::new(node, &parameters.state_dir, "anchor"),
            started: Some(Instant::now()),
            report_due: Duration::ZERO,
            // The stops come first, so that none is still being discovered when a command is heard.
            stops: Stops::new(node)?.stored_in(node, &parameters.state_dir).with_output(node)?,
            cmd_vel: VelocityOutlet::new(node, "cmd_vel", *stamped, base_frame)?,
            sensors: Sensors::new(node, &parameters)?,
            board_frame: (parameters.publish_tf && !uses_tf)
                .then(|| BoardFrame::new(node, parameters.namespaced_tf))
                .transpose()?,
            watchdog: HeartbeatListener::new(node)?,
            calls: Triggers::new(
                node,
                &[("anchor", Service::Anchor), ("check_motion", Service::CheckMotion)],
            )?,
            check_callers: Vec::new(),
            health: GraphHealth::new(node, settings.require_watchdog)?,
            hooks: Hooks::new(node, services)?,
            reporter: Reporter::new(node, &settings.robot)?,
            panic_at_speed: parameters.panic_drill.then_some(settings.max_linear_speed),
            topics: Topics::new(node, &hear, &SAID)?,
        };
        this.feed(node, Input::Starting(true));
        if let Some(note) = this.note_file.read().transpose() {
            let note = note.unwrap_or_else(|error| {
                node.log.error(format_args!("{error}, so the robot may be anywhere"));
                AnchorNote::default()
            });
            this.feed(node, Input::Restore(note));
        }
        Ok(this)
    }

    fn step(&mut self, node: &mut Node) -> anyhow::Result<Next> {
        if let Some(on) = self.stops.update(node) {
            self.feed(node, Input::EmergencyStop(on));
        }
        let is_watchdog_missing = self.watchdog.host().is_none();
        self.feed(node, Input::WatchdogMissing(is_watchdog_missing));
        self.sensors.find_base(node, &self.cmd_vel);
        while let Some(input) = self.take_input() {
            self.feed(node, input);
        }
        self.sensors.look_up_pose(node).into_iter().for_each(|input| self.feed(node, input));
        if self.started.take_if(|started| started.elapsed() >= START_UP).is_some() {
            self.feed(node, Input::Starting(false));
        }
        while let Some((service, call)) = self.calls.take() {
            match service {
                Service::Anchor => {
                    self.feed(node, Input::ForgetAnchor);
                    call.answer(
                        node,
                        Ok("the next game's first command anchors the board anew".into()),
                    );
                }
                Service::CheckMotion => {
                    self.check_callers.push(call);
                    self.feed(node, Input::CheckMotion);
                }
            }
        }
        self.feed(node, if node.clock.is_stalled() { Input::ClockStalled } else { Input::Tick });
        self.reporter.update(node, &self.driver, &self.cmd_vel);
        if let Some(board_frame) = &mut self.board_frame {
            let on_board = self.driver.odometry_frame().filter(|_| self.driver.hears_odometry());
            let is_busy = self.driver.command().is_some() && self.driver.hold().is_none();
            board_frame.update(node, self.sensors.odometry_header.as_ref(), on_board, is_busy);
        }
        if node.clock.uptime() >= self.report_due {
            self.report_due = node.clock.uptime() + REPORT_PERIOD;
            let health = self.health(node);
            for report in self.driver.due_reports(health) {
                self.topics.publish(node, report);
            }
        }
        self.topics.keep_up(node);
        node.wake_within(self.report_due.saturating_sub(node.clock.uptime()));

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
    fn health(&mut self, node: &mut Node) -> RobotHealth {
        let mut health = self.health.complete(node, self.driver.health(), self.watchdog.host());
        // The reporter has logged these.
        health.findings.extend(self.reporter.cmd_vel_findings());
        health
    }

    /// Commands are taken last.
    fn take_input(&mut self) -> Option<Input> {
        None.or_else(|| self.sensors.take())
            .or_else(|| self.hooks.take())
            .or_else(|| self.topics.take().map(Input::Message))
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
                Output::Store(note) => {
                    if let Err(error) = self.note_file.write(&note) {
                        node.log.error(&error);
                        let failure = Input::StoreFailed(error.to_string());
                        self.driver.handle_input(node.clock.ros(), failure);
                    }
                }
                // A refusal comes at once, for the newest caller. The first caller waits for the end.
                Output::Checked(outcome) => {
                    let health = self.health(node);
                    self.topics.publish(node, Message::RobotHealth(health));
                    if let Some(call) = self.check_callers.pop() {
                        call.answer(node, outcome);
                    }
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
