//! One game, a control period at a time.

use std::time::Duration;

use itertools::Itertools;
use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::events::{self, End, Event};
use super::judge::Judge;
use super::network::{Network, NetworkFaults, Receiver};
use super::robot::Robot;
use super::searches::Searches;
use super::trace::Trace;
use super::{Counts, FIRST_EPISODE};
use crate::games::puzzle::Puzzle;
use crate::games::wumpus::Settings;
use crate::play::agent::{self, Agent, Solved};
use crate::play::referee::Options;
use crate::play::referee::request::GameRequest;
use crate::play::referee::series::{self, Series};
use crate::play::setup::RollCall;
use crate::play::supervised_agent::{Input, Output, SupervisedAgent};
use crate::play::supervisor::Request;
use crate::protocol::{Command, Control, Message, State, Verdict};

const STEP: Duration = Duration::from_millis(20);
/// A game in which no robot moves for this long after the last event is stuck.
const PATIENCE: Duration = Duration::from_secs(60);
/// How long the robots are watched once the game is over.
const AFTERMATH: Duration = Duration::from_secs(4);
/// How long a robot may miss the agent before it holds.
const HEARTBEAT: Duration = Duration::from_millis(400);
/// How long a person waits for a release to be taken, before sending it again.
const WAIT_FOR_RELEASE: Duration = Duration::from_secs(5);
/// In tiles, of the driver's default robot.
const ROBOT_DIAMETER: f64 = 0.4;

pub(super) fn options() -> Options {
    Options { tell_pits: true, ..Options::default() }
}

pub(super) struct Run<'a> {
    pub counts: Counts,
    pub trace: Option<Trace>,
    puzzle: Puzzle,
    settings: Settings,
    searches: &'a Searches,
    events: Vec<(Duration, Event)>,
    agent: Option<SupervisedAgent>,
    stored_control: Option<Control>,
    solution: Option<(Duration, Solved)>,
    referee: Option<Series>,
    episode: u32,
    verdict: Option<Verdict>,
    robots: Vec<Robot>,
    judge: Judge,
    /// The latest moment at which an event happened or a robot moved.
    last_news: Duration,
    network: Network,
    random: ChaCha8Rng,
    now: Duration,
}

impl<'a> Run<'a> {
    pub(super) fn new(
        puzzle: Puzzle,
        settings: Settings,
        commands: Vec<Command>,
        must_survive: bool,
        mut random: ChaCha8Rng,
        searches: &'a Searches,
    ) -> Self {
        let robots: Vec<_> = puzzle
            .starts()
            .into_iter()
            .map(|(name, start)| Robot::new(name, start.into(), &mut random))
            .collect();
        Self {
            counts: Counts::new(),
            trace: None,
            puzzle,
            settings,
            searches,
            events: events::schedule(robots.len(), must_survive, &mut random),
            agent: None,
            stored_control: None,
            solution: None,
            referee: None,
            episode: FIRST_EPISODE,
            verdict: None,
            judge: Judge::new(commands, &robots),
            robots,
            last_news: Duration::ZERO,
            network: Network::new(NetworkFaults::random(&mut random)),
            random,
            now: Duration::ZERO,
        }
    }

    /// Plays until nothing more happens. Returns the last game's verdict, or the broken promise.
    pub(super) fn finish(&mut self) -> Result<Option<Verdict>, String> {
        loop {
            let wait = if self.verdict.is_some() { AFTERMATH } else { PATIENCE };
            let may_restart =
                self.events.iter().any(|(_, event)| matches!(event, Event::StartReferee));
            let is_settled = self.events.is_empty() || self.verdict.is_some() && !may_restart;
            if is_settled && self.now > self.last_news + wait {
                break;
            }
            self.now += STEP;
            while let Some((_, event)) = self.events.pop_if(|(at, _)| *at <= self.now) {
                self.last_news = self.now;
                self.cause(event)?;
            }
            self.deliver()?;
            self.run_the_agent()?;
            self.run_the_robots()?;
            self.feed_referee(series::Input::Tick)?;
        }
        match self.robots.iter().find(|robot| !robot.hook_calls.iter().all_unique()) {
            Some(robot) => Err(format!("a hook was called twice: {:?}", robot.hook_calls)),
            None => Ok(self.verdict.take()),
        }
    }

    fn cause(&mut self, event: Event) -> Result<(), String> {
        let now = self.now;
        self.trace.iter().for_each(|trace| trace.event(now, event));
        let mut count = |name| *self.counts.entry(name).or_default() += 1;
        match event {
            Event::StartAgent if self.agent.is_none() => {
                let agent = Agent::new(self.settings, self.random.random());
                self.agent = Some(SupervisedAgent::new(agent).smooth(self.random.random_bool(0.7)));
                if let Some(control) = self.stored_control.clone() {
                    self.feed_agent(Input::Agent(agent::Input::Message(Message::Control(
                        control,
                    ))))?;
                }
            }
            Event::KillAgent => {
                count("agent restarts");
                (self.agent, self.solution) = (None, None);
            }
            Event::StartReferee if self.referee.is_none() => {
                (self.referee, self.verdict) =
                    (Some(Series::new(options(), RollCall::default(), ROBOT_DIAMETER)), None);
                self.episode += 1;
                self.feed_referee(series::Input::NewGame(GameRequest::new(
                    self.episode,
                    self.puzzle.clone(),
                )))?;
            }
            Event::EndReferee(end) => {
                count("referee restarts");
                if end == End::Signal {
                    self.feed_referee(series::Input::Shutdown("a signal".into()))?;
                }
                self.referee = None;
            }
            Event::StartRobot(robot) => self.robots[robot].start(now),
            Event::EndDriver(robot, end) => {
                count("driver restarts");
                self.robots[robot].end_driver(now, end);
            }
            Event::KillWatchdog(robot) => {
                count("watchdog restarts");
                self.robots[robot].kill_watchdog();
            }
            Event::CutPower(robot) => {
                count("power cuts");
                self.robots[robot].cut_power();
            }
            Event::Break(robot, fault) => {
                count("faulty bases");
                self.robots[robot].break_base(fault);
            }
            Event::EmergencyStop(on) => {
                on.then(|| count("stops"));
                self.judge.stop_pressed = on.then_some(now);
                for robot in &mut self.robots {
                    robot.send_stop(now, on, self.network.faults, &mut self.random);
                }
                if !on {
                    self.schedule(now + WAIT_FOR_RELEASE, Event::CheckRelease);
                }
            }
            Event::CheckRelease => {
                if self.judge.stop_pressed.is_none() && self.robots.iter().any(Robot::is_stopped) {
                    count("repeated releases");
                    self.cause(Event::EmergencyStop(false))?;
                }
            }
            // A person waits for the service.
            Event::Ask(_) if self.agent.is_none() => {
                let start = self.events.iter().rfind(|(_, it)| matches!(it, Event::StartAgent));
                let (start, _) = *start.expect("every agent that is killed is started again");
                self.schedule(start, event);
            }
            Event::Ask(request) => {
                match request {
                    Request::Pause => count("pauses"),
                    Request::Abort | Request::Reset => count("aborts"),
                    Request::Resume | Request::Step => {}
                }
                self.ask(request)?;
            }
            Event::StartAgent | Event::StartReferee => {}
        }
        Ok(())
    }

    /// It goes behind the other events of that moment.
    fn schedule(&mut self, at: Duration, event: Event) {
        let position = self.events.partition_point(|(other, _)| *other > at);
        self.events.insert(position, (at, event));
    }

    fn ask(&mut self, request: Request) -> Result<(), String> {
        if matches!(request, Request::Pause | Request::Resume | Request::Step) {
            // Even a robot that hears nothing of a pause soon misses its heartbeat.
            let delay = Duration::from_secs_f64(self.network.faults.longest_delay) + HEARTBEAT;
            self.judge.paused_since.fill((request == Request::Pause).then_some(self.now + delay));
        }
        self.feed_agent(Input::Request { request, wall_time: self.now.as_nanos() as u64 })
    }

    fn deliver(&mut self) -> Result<(), String> {
        let now = self.now;
        while let Some((receiver, message)) = self.network.receive(now) {
            match receiver {
                Receiver::Agent => self.feed_agent(Input::Agent(agent::Input::Message(message)))?,
                Receiver::Referee => self.feed_referee(series::Input::Message(message))?,
                Receiver::Robot(index) => {
                    if let (Message::Control(control), true) =
                        (&message, self.robots[index].has_driver())
                    {
                        for &episode in &control.ended_episodes {
                            self.judge.ended_since[index].entry(episode).or_insert(now);
                        }
                    }
                    self.robots[index].hear(now, message);
                }
            }
        }
        Ok(())
    }

    fn run_the_agent(&mut self) -> Result<(), String> {
        if let Some((_, solved)) = self.solution.take_if(|(ready, _)| *ready <= self.now) {
            self.feed_agent(Input::Agent(agent::Input::Solved(solved)))?;
        }
        if self.agent.as_ref().is_some_and(|agent| self.now >= agent.next_tick()) {
            self.feed_agent(Input::Agent(agent::Input::Tick))?;
        }
        Ok(())
    }

    fn feed_agent(&mut self, input: Input) -> Result<(), String> {
        let Some(agent) = &mut self.agent else { return Ok(()) };
        agent.handle_input(self.now, input);
        while let Some(output) = self.agent.as_mut().and_then(SupervisedAgent::poll_output) {
            match output {
                Output::Agent(agent::Output::Search(search)) => {
                    let ready = self.now + Duration::from_secs_f64(self.random.random());
                    self.solution = Some((ready, self.searches.run(search)));
                }
                Output::Agent(agent::Output::Message(message)) => {
                    self.publish(Receiver::Agent, &message)?
                }
                Output::Store(control) => self.stored_control = Some(control),
                _ => {}
            }
        }
        Ok(())
    }

    fn feed_referee(&mut self, input: series::Input) -> Result<(), String> {
        let Some(referee) = &mut self.referee else { return Ok(()) };
        referee.handle_input(self.now, input);
        while let Some(output) = self.referee.as_mut().and_then(Series::poll_output) {
            match output {
                series::Output::Message(message) => self.publish(Receiver::Referee, &message)?,
                series::Output::GameOver { verdict, .. } => {
                    *self.counts.entry("wins").or_default() +=
                        u64::from(verdict.state == State::Won);
                    (self.verdict, self.last_news) = (Some(verdict), self.now);
                }
            }
        }
        Ok(())
    }

    fn run_the_robots(&mut self) -> Result<(), String> {
        for index in 0..self.robots.len() {
            let robot = &mut self.robots[index];
            let before = robot.pose();
            robot.advance(self.now, STEP);
            self.judge.check_motion(self.now, index, robot)?;
            let (name, pose) = (robot.name.clone(), robot.pose());
            if pose != before {
                self.last_news = self.now;
            }
            if pose != before || self.now.subsec_millis().is_multiple_of(200) {
                self.feed_referee(series::Input::TruePose { robot: name, pose })?;
            }
            for message in std::mem::take(&mut self.robots[index].outbox) {
                if let Message::Result(result) = &message {
                    let is_curve = self.judge.check_result(index, &self.robots[index], result)?;
                    *self.counts.entry("curves").or_default() += u64::from(is_curve);
                }
                self.publish(Receiver::Robot(index), &message)?;
            }
        }
        Ok(())
    }

    /// Sends `message` to the other nodes that subscribe to its topic.
    fn publish(&mut self, from: Receiver, message: &Message) -> Result<(), String> {
        self.trace.iter_mut().for_each(|trace| trace.message(self.now, from, message));
        let (agent, referee, robots) = match message {
            Message::Command(command) => {
                self.judge.check_command(command).map(|()| (false, true, true))?
            }
            Message::Status(status) if status.state == State::Won => {
                self.judge.check_win(status.episode).map(|()| (false, true, false))?
            }
            Message::Verdict(verdict) if verdict.state == State::Won => {
                self.judge.check_win(verdict.episode).map(|()| (true, false, false))?
            }
            Message::Plan(_) | Message::Belief(_) | Message::Activity(_) => (false, false, false),
            Message::Control(_)
            | Message::Itinerary(_)
            | Message::GameSetup(_)
            | Message::SetupCommand(_) => (true, true, true),
            _ => (true, true, false),
        };
        let robots = (0..self.robots.len()).filter(|_| robots).map(Receiver::Robot);
        let others = [agent.then_some(Receiver::Agent), referee.then_some(Receiver::Referee)];
        for to in others.into_iter().flatten().chain(robots).filter(|&to| to != from) {
            self.network.send(self.now, to, message, &mut self.random);
        }
        Ok(())
    }
}
