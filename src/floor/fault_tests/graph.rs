//! The nodes of one simulation, and the network between them.

use std::collections::BTreeMap;
use std::time::Duration;

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use womper_core::agent::{self, Agent, Solved};
use womper_core::games::wumpus::Settings;
use womper_core::protocol::{Control, Message};
use womper_core::referee::Options;
use womper_core::supervised_agent::{Input, Output, SupervisedAgent};

use super::network::{Network, NetworkFaults, Receiver};
use super::robot::Robot;
use super::searches::Searches;
use super::stops::{Keeper, Stops};
use super::trace::Trace;
use crate::manager::{self, GameManager};
use crate::setup::{Duties, RobotTable};

pub(super) const STEP: Duration = Duration::from_millis(20);
/// In tiles, of the driver's default robot.
pub(super) const ROBOT_DIAMETER: f64 = 0.4;

pub(super) fn options() -> Options {
    Options { tell_pits: true, ..Options::default() }
}

/// What a judge must know of, in the order in which it happened.
pub(super) enum News {
    Published(Receiver, Message),
    /// A running driver has heard this message.
    DriverHeard(usize, Message),
    /// An output of the manager that is no message.
    Manager(manager::Output),
}

struct AgentProcess {
    agent: SupervisedAgent,
    /// A search's answer, and when it is ready.
    solution: Option<(Duration, Solved)>,
}

pub(super) struct Graph<'a> {
    pub now: Duration,
    pub random: ChaCha8Rng,
    pub network: Network,
    pub trace: Option<Trace>,
    pub robots: Vec<Robot>,
    pub manager: Option<GameManager>,
    pub news: Vec<News>,
    pub stops: Stops,
    agents: BTreeMap<Receiver, AgentProcess>,
    stored_control: Option<Control>,
    stored_duties: Duties,
    searches: &'a Searches,
}

impl<'a> Graph<'a> {
    pub fn new(robots: Vec<Robot>, mut random: ChaCha8Rng, searches: &'a Searches) -> Self {
        Self {
            now: Duration::ZERO,
            network: Network::new(NetworkFaults::random(&mut random)),
            random,
            trace: None,
            robots,
            manager: None,
            news: Vec::new(),
            stops: Stops::new(),
            agents: BTreeMap::new(),
            stored_control: None,
            stored_duties: Duties::new(),
            searches,
        }
    }

    pub fn has_agent(&self) -> bool {
        self.agents.contains_key(&Receiver::Agent)
    }

    /// Does nothing if an agent is running.
    pub fn start_agent(&mut self, settings: Settings) {
        let is_smooth = self.random.random_bool(0.7);
        self.start_agent_with(settings, is_smooth);
    }

    pub fn start_agent_with(&mut self, settings: Settings, is_smooth: bool) {
        if !self.has_agent() {
            self.spawn_agent(Receiver::Agent, settings, is_smooth);
            if let Some(control) = self.stored_control.clone() {
                self.feed_agent(Input::Restore(control));
            }
        }
    }

    pub fn spawn_agent(&mut self, which: Receiver, settings: Settings, is_smooth: bool) {
        let agent = Agent::new(settings, self.random.random());
        let agent = SupervisedAgent::new(agent).smooth(is_smooth);
        self.agents.insert(which, AgentProcess { agent, solution: None });
    }

    pub fn kill_agent(&mut self, which: Receiver) {
        self.agents.remove(&which);
    }

    pub fn start_manager(&mut self, robots: RobotTable) {
        let id = self.random.random_range(1..1 << f64::MANTISSA_DIGITS);
        self.manager = Some(GameManager::new(options(), robots, ROBOT_DIAMETER, id));
        self.feed_manager(manager::Input::Restore(Some(self.stored_duties.clone())));
    }

    /// One control period of every node.
    pub fn step(&mut self) {
        self.step_stops();
        self.deliver();
        for which in [Receiver::Agent, Receiver::SecondAgent] {
            let Some(process) = self.agents.get_mut(&which) else { continue };
            let solution = process.solution.take_if(|(ready, _)| *ready <= self.now);
            let tick = (self.now >= process.agent.next_tick()).then_some(agent::Input::Tick);
            for input in solution.map(|(_, it)| agent::Input::Solved(it)).into_iter().chain(tick) {
                self.feed(which, Input::Agent(input));
            }
        }
        for index in 0..self.robots.len() {
            self.robots[index].advance(self.now, STEP, &mut self.random);
            for message in std::mem::take(&mut self.robots[index].outbox) {
                self.publish(Receiver::Robot(index), message);
            }
        }
        if self.manager.as_ref().is_some_and(|manager| self.now >= manager.next_tick()) {
            self.feed_manager(manager::Input::Tick);
        }
    }

    fn step_stops(&mut self) {
        let now = self.now;
        self.stops.set_running(now, Keeper::Agent, self.has_agent());
        for (index, robot) in self.robots.iter().enumerate() {
            self.stops.set_running(now, Keeper::Driver(index), robot.has_driver());
            self.stops.set_running(now, Keeper::Watchdog(index), robot.has_watchdog());
        }
        self.stops.step(now, self.network.faults, &mut self.random);
        self.feed_agent(Input::Stopped(Some(self.stops.is_stopped(Keeper::Agent))));
        for (index, robot) in self.robots.iter_mut().enumerate() {
            robot.set_stopped(now, self.stops.is_stopped(Keeper::Driver(index)));
        }
    }

    pub fn feed_agent(&mut self, input: Input) {
        self.feed(Receiver::Agent, input);
    }

    fn feed(&mut self, which: Receiver, input: Input) {
        let Some(process) = self.agents.get_mut(&which) else { return };
        process.agent.handle_input(self.now, input);
        let mut messages = Vec::new();
        while let Some(output) = process.agent.poll_output() {
            match output {
                Output::Agent(agent::Output::Search(search)) => {
                    let ready = self.now + Duration::from_secs_f64(self.random.random());
                    process.solution = Some((ready, self.searches.run(search)));
                }
                Output::Agent(agent::Output::Message(message)) => messages.push(message),
                Output::Store(control) if which == Receiver::Agent => {
                    self.stored_control = Some(control)
                }
                _ => {}
            }
        }
        messages.into_iter().for_each(|message| self.publish(which, message));
    }

    pub fn feed_manager(&mut self, input: manager::Input) {
        let Some(manager) = &mut self.manager else { return };
        manager.handle_input(self.now, input);
        while let Some(output) = self.manager.as_mut().and_then(GameManager::poll_output) {
            match output {
                manager::Output::Message(message) => self.publish(Receiver::Referee, message),
                manager::Output::Store(duties) => self.stored_duties = duties,
                other => self.news.push(News::Manager(other)),
            }
        }
    }

    /// From a node that hears nothing over this network.
    pub fn send_to_robots(&mut self, message: &Message) {
        for index in 0..self.robots.len() {
            self.network.send(self.now, Receiver::Robot(index), message, &mut self.random);
        }
    }

    fn deliver(&mut self) {
        while let Some((receiver, message)) = self.network.receive(self.now) {
            match receiver {
                Receiver::Agent | Receiver::SecondAgent => {
                    self.feed(receiver, Input::Agent(agent::Input::Message(message)));
                }
                Receiver::Referee => self.feed_manager(manager::Input::Message(message)),
                Receiver::Robot(index) => {
                    let is_judged = match &message {
                        Message::RobotState(report) => report.robot == self.robots[index].name,
                        other => matches!(other, Message::Control(_) | Message::Status(_)),
                    };
                    if is_judged && self.robots[index].has_driver() {
                        self.news.push(News::DriverHeard(index, message.clone()));
                    }
                    self.robots[index].hear(self.now, message);
                }
            }
        }
    }

    /// Sends `message` to the other nodes that subscribe to its topic.
    fn publish(&mut self, from: Receiver, message: Message) {
        self.trace.iter_mut().for_each(|trace| trace.message(self.now, from, &message));
        let (agent, referee, robots) = match message {
            Message::Command(_) => (false, true, true),
            Message::Plan(_) | Message::RobotHealth(_) | Message::RobotPercept(_) => {
                (false, true, false)
            }
            Message::Belief(_) | Message::Activity(_) | Message::NextBoard(_) => {
                (false, false, false)
            }
            Message::Control(_)
            | Message::Status(_)
            | Message::Itinerary(_)
            | Message::GameSetup(_)
            | Message::SetupCommand(_)
            | Message::RobotState(_)
            | Message::FloorState(_) => (true, true, true),
            _ => (true, true, false),
        };
        let robots = (0..self.robots.len()).filter(|_| robots).map(Receiver::Robot);
        let agents = self.agents.keys().copied().filter(|_| agent);
        let referee = referee.then_some(Receiver::Referee);
        for to in agents.chain(referee).chain(robots).filter(|&to| to != from) {
            self.network.send(self.now, to, &message, &mut self.random);
        }
        self.news.push(News::Published(from, message));
    }
}
