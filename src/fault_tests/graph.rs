//! The nodes of one simulation, and the network between them.

use std::time::Duration;

use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::network::{Network, NetworkFaults, Receiver};
use super::robot::Robot;
use super::searches::Searches;
use super::trace::Trace;
use crate::games::wumpus::Settings;
use crate::play::agent::{self, Agent, Solved};
use crate::play::manager::{self, GameManager};
use crate::play::referee::Options;
use crate::play::setup::RobotTable;
use crate::play::supervised_agent::{Input, Output, SupervisedAgent};
use crate::protocol::{Control, Message};

pub(super) const STEP: Duration = Duration::from_millis(20);
/// In tiles, of the driver's default robot.
pub(super) const ROBOT_DIAMETER: f64 = 0.4;

pub(super) fn options() -> Options {
    Options { tell_pits: true, ..Options::default() }
}

/// What a judge must know of, in the order in which it happened.
pub(super) enum News {
    Published(Receiver, Message),
    /// A running driver has heard `control`.
    DriverHeard(usize, Control),
    /// An output of the manager that is no message.
    Manager(manager::Output),
}

pub(super) struct Graph<'a> {
    pub now: Duration,
    pub random: ChaCha8Rng,
    pub network: Network,
    pub trace: Option<Trace>,
    pub robots: Vec<Robot>,
    pub manager: Option<GameManager>,
    pub news: Vec<News>,
    agent: Option<SupervisedAgent>,
    stored_control: Option<Control>,
    solution: Option<(Duration, Solved)>,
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
            agent: None,
            stored_control: None,
            solution: None,
            searches,
        }
    }

    pub fn wall_time(&self) -> u64 {
        self.now.as_nanos() as u64
    }

    pub fn has_agent(&self) -> bool {
        self.agent.is_some()
    }

    /// Does nothing if an agent is running.
    pub fn start_agent(&mut self, settings: Settings) {
        let is_smooth = self.random.random_bool(0.7);
        self.start_agent_with(settings, is_smooth);
    }

    pub fn start_agent_with(&mut self, settings: Settings, is_smooth: bool) {
        if self.agent.is_none() {
            let agent = Agent::new(settings, self.random.random());
            self.agent = Some(SupervisedAgent::new(agent).smooth(is_smooth));
            if let Some(control) = self.stored_control.clone() {
                self.feed_agent(Input::Agent(agent::Input::Message(Message::Control(control))));
            }
        }
    }

    pub fn kill_agent(&mut self) {
        (self.agent, self.solution) = (None, None);
    }

    pub fn start_manager(&mut self, robots: RobotTable) {
        let first_revision = self.wall_time() / 1000;
        self.manager = Some(GameManager::new(options(), robots, ROBOT_DIAMETER, first_revision));
    }

    /// One control period of every node.
    pub fn step(&mut self) {
        self.deliver();
        if let Some((_, solved)) = self.solution.take_if(|(ready, _)| *ready <= self.now) {
            self.feed_agent(Input::Agent(agent::Input::Solved(solved)));
        }
        if self.agent.as_ref().is_some_and(|agent| self.now >= agent.next_tick()) {
            self.feed_agent(Input::Agent(agent::Input::Tick));
        }
        for index in 0..self.robots.len() {
            self.robots[index].advance(self.now, STEP, &mut self.random);
            for message in std::mem::take(&mut self.robots[index].outbox) {
                self.publish(Receiver::Robot(index), message);
            }
        }
        self.feed_manager(manager::Input::Tick);
    }

    pub fn feed_agent(&mut self, input: Input) {
        let Some(agent) = &mut self.agent else { return };
        agent.handle_input(self.now, input);
        while let Some(output) = self.agent.as_mut().and_then(SupervisedAgent::poll_output) {
            match output {
                Output::Agent(agent::Output::Search(search)) => {
                    let ready = self.now + Duration::from_secs_f64(self.random.random());
                    self.solution = Some((ready, self.searches.run(search)));
                }
                Output::Agent(agent::Output::Message(message)) => {
                    self.publish(Receiver::Agent, message)
                }
                Output::Store(control) => self.stored_control = Some(control),
                _ => {}
            }
        }
    }

    pub fn feed_manager(&mut self, input: manager::Input) {
        let Some(manager) = &mut self.manager else { return };
        manager.handle_input(self.now, input);
        while let Some(output) = self.manager.as_mut().and_then(GameManager::poll_output) {
            match output {
                manager::Output::Message(message) => self.publish(Receiver::Referee, message),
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

    pub fn send_plain_stop(&mut self, on: bool) {
        for robot in &mut self.robots {
            robot.send_stop(self.now, on, self.network.faults, &mut self.random);
        }
    }

    fn deliver(&mut self) {
        while let Some((receiver, message)) = self.network.receive(self.now) {
            match receiver {
                Receiver::Agent => self.feed_agent(Input::Agent(agent::Input::Message(message))),
                Receiver::Referee => self.feed_manager(manager::Input::Message(message)),
                Receiver::Robot(index) => {
                    if let (Message::Control(control), true) =
                        (&message, self.robots[index].has_driver())
                    {
                        self.news.push(News::DriverHeard(index, control.clone()));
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
            Message::Plan(_) | Message::RobotHealth(_) => (false, true, false),
            Message::Stop(_) => (false, false, true),
            Message::Belief(_) | Message::Activity(_) | Message::NextBoard(_) => {
                (false, false, false)
            }
            Message::Control(_)
            | Message::Itinerary(_)
            | Message::GameSetup(_)
            | Message::SetupCommand(_)
            | Message::RobotState(_)
            | Message::FloorState(_) => (true, true, true),
            _ => (true, true, false),
        };
        let robots = (0..self.robots.len()).filter(|_| robots).map(Receiver::Robot);
        let others = [agent.then_some(Receiver::Agent), referee.then_some(Receiver::Referee)];
        for to in others.into_iter().flatten().chain(robots).filter(|&to| to != from) {
            self.network.send(self.now, to, &message, &mut self.random);
        }
        self.news.push(News::Published(from, message));
    }
}
