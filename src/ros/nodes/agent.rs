//! `agent_node`: the [`Agent`] on ROS topics. This is the file to read first.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::Context;
use r2r::ServiceRequest;
use r2r::std_srvs::srv::Trigger;
use serde::{Deserialize, Serialize};

use crate::games::wumpus::Settings;
use crate::play::agent::{Agent, Input, Output, Solved};
use crate::play::pick::fresh_agent_id;
use crate::protocol::{Message, State, Topic};
use crate::ros::markers::Markers;
use crate::ros::runtime::{Diagnostics, Health, Level, Next, Node, Program, Ready, Task};
use crate::ros::solver_service::SolverService;
use crate::ros::topics::Topics;

/// A finished search cannot wake the node, so it looks this often while one runs.
const SEARCH_POLL: Duration = Duration::from_millis(2);
const REMEMBERED_LOG_LINES: usize = 8;

#[derive(Serialize, Deserialize)]
pub(super) struct Parameters {
    policy: String,
    probe_shots: bool,
    /// For the markers and the path only, as is `tile_size`.
    frame_id: String,
    tile_size: f64,
}

impl Default for Parameters {
    fn default() -> Self {
        let Settings { policy, probe_shots } = Settings::default();
        Self { policy: policy.to_string(), probe_shots, frame_id: "map".into(), tile_size: 0.5 }
    }
}

pub(super) struct AgentNode {
    agent: Agent,
    topics: Topics,
    resets: Ready<ServiceRequest<Trigger::Service>>,
    solver: SolverService,
    diagnostics: Diagnostics,
    markers: Markers,
    search: Option<Task<Solved>>,
    logged: VecDeque<String>,
}

impl Program for AgentNode {
    const NAME: &str = "agent_node";
    const ABOUT: &str = "Plays Wumpus and Hot Spot: boards, percepts and results in, commands out.";
    type Parameters = Parameters;

    fn start(node: &mut Node, parameters: Parameters) -> anyhow::Result<Self> {
        let policy = parameters.policy.parse().context("bad parameter policy")?;
        let settings = Settings { policy, probe_shots: parameters.probe_shots };
        let hear = [Topic::Board, Topic::Percept, Topic::Result, Topic::Status];
        let say = [Topic::Command, Topic::Plan, Topic::Belief, Topic::Status];
        let probes = if settings.probe_shots { "on" } else { "off" };
        node.log.info(format_args!("policy {policy}, probe shots {probes}"));
        Ok(Self {
            agent: Agent::new(settings, fresh_agent_id()),
            resets: node.serve("reset")?,
            solver: SolverService::new(node)?,
            diagnostics: Diagnostics::new(node, "womper")?,
            markers: Markers::new(node, &parameters.frame_id, parameters.tile_size)?,
            topics: Topics::new(node, &hear, &say)?,
            search: None,
            logged: VecDeque::new(),
        })
    }

    fn step(&mut self, node: &mut Node) -> anyhow::Result<Next> {
        while let Some(message) = self.topics.take() {
            self.feed(node, Input::Message(message.clone()));
            self.markers.hear_input(message);
        }
        if let Some(solved) = self.search.as_mut().and_then(Task::finished) {
            self.search = None;
            self.feed(node, Input::Solved(solved));
        }
        while let Some(request) = self.resets.take() {
            self.feed(node, Input::Reset);
            let done = Trigger::Response { success: true, message: "waiting for a board".into() };
            if let Err(error) = request.respond(done) {
                node.log.warn(format_args!("could not answer a reset: {error}"));
            }
        }
        if node.clock.uptime() >= self.agent.next_tick() {
            self.feed(node, Input::Tick);
        }
        self.solver.step(node);
        self.markers.update(node);
        self.diagnostics.update(node, || health(&self.agent));

        let until_tick = self.agent.next_tick().saturating_sub(node.clock.uptime());
        Ok(Next::Wait(if self.search.is_some() { SEARCH_POLL } else { until_tick }))
    }
}

impl AgentNode {
    fn feed(&mut self, node: &mut Node, input: Input) {
        let repeats_only = matches!(input, Input::Tick);
        self.agent.handle_input(node.clock.uptime(), input);
        while let Some(output) = self.agent.poll_output() {
            match output {
                Output::Message(message) if repeats_only => self.topics.publish(node, message),
                Output::Message(message) => {
                    self.topics.publish(node, message.clone());
                    log_news(node, &message);
                    self.markers.hear(message);
                }
                // The agent has cancelled any earlier search, whose answer nobody needs.
                Output::Search(search) => self.search = Some(node.spawn(|| search.run())),
                Output::Note(text) if self.is_news(&text) => node.log.info(text),
                Output::Warning(text) if self.is_news(&text) => node.log.warn(text),
                Output::Note(_) | Output::Warning(_) => {}
            }
        }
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

fn log_news(node: &mut Node, message: &Message) {
    match message {
        Message::Command(command) => node.log.info(command),
        Message::Status(status) if status.state == State::Fault => node.log.error(status),
        Message::Status(status) => node.log.info(status),
        _ => {}
    }
}

fn health(agent: &Agent) -> Health {
    let status = agent.status();
    let level = match status.state {
        _ if agent.other_agent().is_some() => Level::Error,
        State::Fault => Level::Error,
        State::Died => Level::Warn,
        _ => Level::Ok,
    };
    let values = vec![
        ("state", status.state.to_string()),
        ("episode", status.episode.to_string()),
        ("step", status.step.to_string()),
        ("policy", status.policy),
    ];
    Health { level, message: status.reason, values }
}
