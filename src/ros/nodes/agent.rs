//! `agent_node`: the [`Agent`] on ROS topics. This is the file to read first.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;
use womper_core::agent::{Agent, Input, Output, Solved};
use womper_core::control_request::ControlRequest;
use womper_core::games::wumpus::{Conditions, Settings};
use womper_core::pick::fresh_node_id;
use womper_core::protocol::{ActivityState, Message, State, Topic};
use womper_core::supervised_agent::{self, SupervisedAgent};

use crate::base_topics::BOARD_FRAME;
use crate::game_parameters::{SensorParameters, with_pit_chance};
use crate::markers::Markers;
use crate::program_parameters::ProgramParameters;
use crate::runtime::{Diagnostics, Health, Level, Next, Node, RosNode, Task};
use crate::solver_service::SolverService;
use crate::state_file::StateFile;
use crate::stops::Stops;
use crate::topics::Topics;
use crate::triggers::{TriggerCall, Triggers};

/// A finished search cannot wake the node, so it looks this often while one runs.
const SEARCH_POLL: Duration = Duration::from_millis(2);
const REMEMBERED_LOG_LINES: usize = 8;
/// `reset` is for the agent itself, and no request about `control`.
const SERVICES: [(&str, Option<ControlRequest>); 5] = [
    ("pause", Some(ControlRequest::Pause)),
    ("resume", Some(ControlRequest::Resume)),
    ("step", Some(ControlRequest::Step)),
    ("abort", Some(ControlRequest::Abort)),
    ("reset", None),
];

#[derive(SmartDefault, Serialize, Deserialize)]
pub(super) struct Parameters {
    #[default(Settings::default().policy.to_string())]
    policy: String,
    #[default(Settings::default().probe_shots)]
    probe_shots: bool,
    #[serde(flatten)]
    sensors: SensorParameters,
    #[default(Conditions::default().pit_chance())]
    pit_chance: f64,
    #[serde(flatten)]
    outside: ProgramParameters,
    /// For the markers and the path only, as is `tile_size`.
    #[default(BOARD_FRAME.into())]
    frame_id: String,
    #[default(0.5)]
    tile_size: f64,
    /// Publishes each Hot Spot plan as an `itinerary`, for drivers that drive its jumps as curves.
    smooth: bool,
    state_dir: PathBuf,
}

pub(super) struct AgentNode {
    agent: SupervisedAgent,
    topics: Topics,
    stops: Stops,
    requests: Triggers<Option<ControlRequest>>,
    stored_control: StateFile,
    solver: SolverService,
    diagnostics: Diagnostics,
    markers: Markers,
    search: Option<Task<Solved>>,
    logged: VecDeque<String>,
    /// The episode with the step or the state that was last logged, since a repeat is no news.
    logged_command: (u32, u32),
    logged_status: (u32, State),
}

impl RosNode for AgentNode {
    const NAME: &str = "agent_node";
    const ABOUT: &str = "Plays Wumpus and Hot Spot: boards, percepts and results in, commands out.";
    type Parameters = Parameters;

    fn start(node: &mut Node, parameters: Parameters) -> anyhow::Result<Self> {
        let policy = parameters.policy.parse().context("bad parameter policy")?;
        let settings = Settings { policy, probe_shots: parameters.probe_shots };
        let conditions = parameters.sensors.apply(with_pit_chance(parameters.pit_chance)?)?;
        let hear = [
            Topic::GameSetup,
            Topic::Board,
            Topic::Percept,
            Topic::Result,
            Topic::Status,
            Topic::AgentSettings,
            Topic::Verdict,
            Topic::Control,
            Topic::RobotState,
            Topic::FloorState,
        ];
        let say = [
            Topic::Command,
            Topic::Plan,
            Topic::Belief,
            Topic::Status,
            Topic::AgentSettings,
            Topic::Control,
            Topic::Activity,
            Topic::Itinerary,
        ];
        let agent = if let Some(outside_player) = parameters.outside.outside_player()? {
            node.log.info(format_args!("playing for the program {}", parameters.outside.program));
            Agent::new(Settings::default(), fresh_node_id()).with_outside_player(outside_player)
        } else {
            let probes = if settings.probe_shots { "on" } else { "off" };
            node.log.info(format_args!("policy {policy}, probe shots {probes}"));
            Agent::new(settings, fresh_node_id())
        };
        if conditions != Conditions::default() {
            node.log.info(format_args!("the arena: {conditions}"));
        }
        let agent = agent.with_conditions(conditions);
        let further_settings = Message::AgentSettings(agent.further_settings());
        let mut this = Self {
            agent: SupervisedAgent::new(agent).smooth(parameters.smooth),
            stops: Stops::new(node)?.stored_in(node, &parameters.state_dir).with_output(node)?,
            requests: Triggers::new(node, &SERVICES)?,
            stored_control: StateFile::new(node, &parameters.state_dir, "control"),
            solver: SolverService::new(node)?,
            diagnostics: Diagnostics::new(node, "womper")?,
            markers: Markers::new(node, &parameters.frame_id, parameters.tile_size)?,
            topics: Topics::new(node, &hear, &say)?,
            search: None,
            logged: VecDeque::new(),
            logged_command: (0, 0),
            logged_status: (0, State::Playing),
        };
        this.topics.publish(node, further_settings);
        match this.stored_control.read() {
            Ok(Some(control)) => {
                let restore = supervised_agent::Input::Restore(control);
                this.agent.handle_input(node.clock.uptime(), restore);
            }
            Ok(None) => {}
            Err(error) => {
                node.log.error(format_args!("{error}; it may have held a pause, so pausing"));
                let pause = supervised_agent::Input::Request(ControlRequest::Pause);
                this.agent.handle_input(node.clock.uptime(), pause);
            }
        }
        Ok(this)
    }

    fn step(&mut self, node: &mut Node) -> anyhow::Result<Next> {
        let stopped = supervised_agent::Input::Stopped(self.stops.update(node));
        self.agent.handle_input(node.clock.uptime(), stopped);
        while let Some(message) = self.topics.take() {
            self.feed(node, Input::Message(message.clone()));
            self.markers.hear_input(message);
        }
        if let Some(solved) = self.search.as_mut().and_then(Task::finished) {
            self.search = None;
            self.feed(node, Input::Solved(solved));
        }
        while let Some((request, call)) = self.requests.take() {
            let input = match request {
                Some(request) => supervised_agent::Input::Request(request),
                None => supervised_agent::Input::Agent(Input::Reset),
            };
            self.agent.handle_input(node.clock.uptime(), input);
            self.pass_on(node, Some(call));
        }
        if node.clock.uptime() >= self.agent.next_tick() {
            self.feed(node, Input::Tick);
        }
        self.topics.keep_up(node);
        self.solver.step(node);
        self.markers.update(node);
        self.diagnostics.update(node, || health(&self.agent));

        let until_tick = self.agent.next_tick().saturating_sub(node.clock.uptime());
        Ok(Next::Wait(if self.search.is_some() { SEARCH_POLL } else { until_tick }))
    }

    /// Only an agent that is killed leaves its requests to the next one.
    fn stop(&mut self, node: &mut Node, _cause: &str) {
        self.stored_control.remove().unwrap_or_else(|error| node.log.error(error));
    }
}

impl AgentNode {
    fn feed(&mut self, node: &mut Node, input: Input) {
        self.agent.handle_input(node.clock.uptime(), supervised_agent::Input::Agent(input));
        self.pass_on(node, None);
    }

    fn pass_on(&mut self, node: &mut Node, mut call: Option<TriggerCall>) {
        while let Some(output) = self.agent.poll_output() {
            let output = match output {
                supervised_agent::Output::Agent(output) => output,
                supervised_agent::Output::Store(control) => {
                    self.stored_control.write(&control).unwrap_or_else(|it| node.log.error(it));
                    continue;
                }
                supervised_agent::Output::Reply(reply) => {
                    call.take().into_iter().for_each(|call| call.answer(node, reply.clone()));
                    continue;
                }
            };
            match output {
                Output::Message(message) => {
                    self.topics.publish(node, message.clone());
                    if self.log(node, &message) {
                        self.markers.hear(message);
                    }
                }
                // The agent has cancelled any earlier search, whose answer nobody needs.
                Output::Search(search) => self.search = Some(node.spawn(|| search.run())),
                Output::Note(text) if self.is_news(&text) => node.log.info(text),
                Output::Warning(text) if self.is_news(&text) => node.log.warn(text),
                _ => {}
            }
        }
    }

    /// Logs a new message. Returns false for a repeat.
    fn log(&mut self, node: &mut Node, message: &Message) -> bool {
        match message {
            Message::Command(command) => {
                let (episode, step) = self.logged_command;
                if command.episode == episode && command.step <= step {
                    return false;
                }
                self.logged_command = (command.episode, command.step);
                node.log.info(command);
            }
            Message::Status(status) if self.logged_status == (status.episode, status.state) => {
                return false;
            }
            Message::Status(status) => {
                self.logged_status = (status.episode, status.state);
                if status.state == State::Fault {
                    node.log.error(status)
                } else {
                    node.log.info(status)
                }
            }
            Message::Activity(activity) => match activity.state {
                ActivityState::Paused => node.log.info(&activity.reason),
                // A robot logs its own hold.
                ActivityState::NoAnswer => node.log.warn(&activity.reason),
                _ => {}
            },
            _ => {}
        }
        true
    }

    /// Inputs are repeated by design, and one line about each is enough.
    fn is_news(&mut self, text: &str) -> bool {
        if self.logged.iter().any(|line| line == text) {
            return false;
        }
        self.logged.truncate(REMEMBERED_LOG_LINES);
        self.logged.push_front(text.into());
        true
    }
}

fn health(SupervisedAgent { agent, supervisor, .. }: &SupervisedAgent) -> Health {
    let (status, activity) = (agent.status(), supervisor.activity());
    let (level, message) = match (status.state, activity.state) {
        _ if agent.other_agent().is_some() => (Level::Error, status.reason),
        (State::Fault, _) => (Level::Error, status.reason),
        (_, ActivityState::Paused | ActivityState::Held | ActivityState::NoAnswer) => {
            (Level::Warn, activity.reason)
        }
        (State::Died, _) => (Level::Warn, status.reason),
        _ => (Level::Ok, status.reason),
    };
    let values = vec![
        ("state", status.state.to_string()),
        ("activity", activity.state.to_string()),
        ("episode", status.episode.to_string()),
        ("step", status.step.to_string()),
        ("policy", status.policy),
    ];
    Health { level, message, values }
}
