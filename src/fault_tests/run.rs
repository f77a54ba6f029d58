//! One game, a control period at a time.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::EPISODE;
use super::network::{Network, NetworkFaults, Receiver};
use super::robot::Robot;
use crate::games::puzzle::Puzzle;
use crate::games::wumpus::Settings;
use crate::play::agent::{Agent, Input, Output, Search, Solved};
use crate::play::referee::{self, Options, Referee};
use crate::protocol::{Command, Message, Status, WUMPUS_ROBOT};

const STEP: Duration = Duration::from_millis(20);
const TIME_LIMIT: Duration = Duration::from_secs(3600);
const OPTIONS: Options = Options { tell_pits: true, acknowledge: false };

/// Runs each search once for the whole test. A restarted agent still waits for it.
#[derive(Default)]
pub(super) struct Searches(Mutex<HashMap<String, Solved>>);

impl Searches {
    fn run(&self, search: Search) -> Solved {
        let key = format!("{search:?}");
        let known = self.0.lock().unwrap().get(&key).cloned();
        known.unwrap_or_else(|| {
            let solved = search.run();
            self.0.lock().unwrap().entry(key).or_insert(solved).clone()
        })
    }

    pub(super) fn agent_that_has_solved(&self, puzzle: &Puzzle, settings: Settings) -> Agent {
        let mut referee = Referee::new(EPISODE + 1, puzzle.clone(), OPTIONS);
        referee.handle_input(Duration::ZERO, referee::Input::Tick);
        let mut agent = Agent::new(settings, 0);
        agent.handle_input(Duration::ZERO, Input::Message(referee.poll_output().unwrap()));
        while let Some(output) = agent.poll_output() {
            if let Output::Search(search) = output {
                agent.handle_input(Duration::ZERO, Input::Solved(self.run(search)));
            }
        }
        agent
    }
}

pub(super) struct Run<'a> {
    pub referee: Referee,
    pub robots: Vec<Robot>,
    /// Every command that any start of the agent sent, without its repeats.
    pub commands: Vec<Command>,
    pub restarts: u64,
    settings: Settings,
    searches: &'a Searches,
    agent: Option<Agent>,
    solution: Option<(Duration, Solved)>,
    /// When the agent is next killed, or started.
    agent_change: Duration,
    kills_left: u32,
    /// Each side is deaf until it has started.
    referee_start: Duration,
    robots_start: Duration,
    network: Network,
    random: ChaCha8Rng,
    now: Duration,
}

impl<'a> Run<'a> {
    pub(super) fn new(
        puzzle: Puzzle,
        settings: Settings,
        faults: NetworkFaults,
        mut random: ChaCha8Rng,
        searches: &'a Searches,
    ) -> Self {
        let robots = match &puzzle {
            Puzzle::Wumpus(world) => {
                vec![Robot::new(WUMPUS_ROBOT.into(), world.setup(true).start().into())]
            }
            Puzzle::HotSpot(layout) => (layout.robots().into_iter())
                .map(|r| Robot::new(r.name.clone(), r.start().into()))
                .collect(),
        };
        let [agent_change, referee_start, robots_start] = [(); 3].map(|()| up_to(3.0, &mut random));
        Self {
            referee: Referee::new(EPISODE, puzzle, OPTIONS),
            robots,
            commands: Vec::new(),
            restarts: 0,
            settings,
            searches,
            agent: None,
            solution: None,
            agent_change,
            kills_left: random.random_range(0..6),
            referee_start,
            robots_start,
            network: Network::new(faults),
            random,
            now: Duration::ZERO,
        }
    }

    /// Plays until the referee hears how the game ended.
    pub(super) fn finish(&mut self) -> Option<Status> {
        while self.referee.ending().is_none() && self.now < TIME_LIMIT {
            self.now += STEP;
            self.kill_or_start_the_agent();
            self.deliver();
            self.run_the_agent();
            self.run_the_robots();
            if self.now >= self.referee_start {
                self.referee.handle_input(self.now, referee::Input::Tick);
            }
            while let Some(message) = self.referee.poll_output() {
                self.send(Receiver::Agent, &message);
            }
        }
        self.referee.ending().cloned()
    }

    fn kill_or_start_the_agent(&mut self) {
        if self.now < self.agent_change {
            return;
        }
        if self.agent.is_none() {
            self.agent = Some(Agent::new(self.settings, self.restarts));
            self.agent_change = self.now + up_to(15.0, &mut self.random);
        } else if self.kills_left > 0 {
            (self.agent, self.solution) = (None, None);
            (self.kills_left, self.restarts) = (self.kills_left - 1, self.restarts + 1);
            self.agent_change = self.now + up_to(2.0, &mut self.random);
        }
    }

    fn deliver(&mut self) {
        let now = self.now;
        while let Some(delivery) = self.network.receive(now) {
            match (delivery, &mut self.agent) {
                ((Receiver::Agent, message), Some(agent)) => {
                    agent.handle_input(now, Input::Message(message));
                }
                ((Receiver::Referee, message), _) if now >= self.referee_start => {
                    for robot in &self.robots {
                        let (robot, place) = (robot.name.clone(), robot.place());
                        self.referee.handle_input(now, referee::Input::TruePose { robot, place });
                    }
                    self.referee.handle_input(now, referee::Input::Message(message));
                }
                ((Receiver::Robot(index), Message::Command(command)), _)
                    if now >= self.robots_start =>
                {
                    self.robots[index].hear(now, command);
                }
                _ => {}
            }
        }
    }

    fn run_the_agent(&mut self) {
        let Some(agent) = &mut self.agent else { return };
        if let Some((_, solved)) = self.solution.take_if(|(ready, _)| *ready <= self.now) {
            agent.handle_input(self.now, Input::Solved(solved));
        }
        if self.now >= agent.next_tick() {
            agent.handle_input(self.now, Input::Tick);
        }
        while let Some(output) = self.agent.as_mut().and_then(Agent::poll_output) {
            match output {
                Output::Search(search) => {
                    let ready = self.now + up_to(1.0, &mut self.random);
                    self.solution = Some((ready, self.searches.run(search)));
                }
                Output::Message(Message::Command(command)) => self.send_command(command),
                Output::Message(status @ Message::Status(_)) => {
                    self.send(Receiver::Referee, &status);
                    self.send(Receiver::Agent, &status);
                }
                _ => {}
            }
        }
    }

    fn send_command(&mut self, command: Command) {
        if self.commands.last().is_none_or(|last| !last.same_order(&command)) {
            self.commands.push(command.clone());
        }
        let message = Message::Command(command);
        self.send(Receiver::Referee, &message);
        (0..self.robots.len()).for_each(|index| self.send(Receiver::Robot(index), &message));
    }

    fn run_the_robots(&mut self) {
        for index in 0..self.robots.len() {
            for result in self.robots[index].advance(self.now, STEP) {
                let message = Message::Result(result);
                self.send(Receiver::Agent, &message);
                self.send(Receiver::Referee, &message);
            }
        }
    }

    fn send(&mut self, to: Receiver, message: &Message) {
        self.network.send(self.now, to, message, &mut self.random);
    }
}

fn up_to(seconds: f64, random: &mut ChaCha8Rng) -> Duration {
    Duration::from_secs_f64(random.random_range(0.0..seconds))
}
