//! One game, a control period at a time.

use std::time::Duration;

use itertools::Itertools;
use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use womper_core::agent;
use womper_core::control_request::ControlRequest;
use womper_core::games::grid::{PoseInTiles, TilePose};
use womper_core::games::puzzle::Puzzle;
use womper_core::games::wumpus::{Settings, Setup};
use womper_core::protocol::{
    Command, GameSetup, Message, SIMULATED_EPISODES, State, Status, Verdict,
};
use womper_core::supervised_agent::Input;
use womper_robot::driving;

use super::action_robot::ActionRobot;
use super::events::{self, End, Event};
use super::firmware::Firmware;
use super::graph::{Graph, News, STEP};
use super::judge::{Judge, check_firmware};
use super::network::Receiver;
use super::robot::{Robot, random_flaws};
use super::searches::Searches;
use super::{Counts, FIRST_EPISODE};
use crate::manager::{self, GameRequest};
use crate::setup::RobotTable;

/// A game in which no robot moves for this long after the last event is stuck.
const PATIENCE: Duration = Duration::from_secs(60);
/// A stop that a person has not managed to release by then is stuck.
const LONGEST_GAME: Duration = Duration::from_secs(300);
/// How long the robots are watched once the game is over.
const AFTERMATH: Duration = Duration::from_secs(4);
/// How long a robot may miss the agent before it holds.
const HEARTBEAT: Duration = Duration::from_millis(400);
/// What the robots' clocks show at the start, so that they can be set back.
const CLOCK_START: Duration = Duration::from_secs(100_000);

pub(super) struct Run<'a> {
    pub counts: Counts,
    pub graph: Graph<'a>,
    puzzle: Puzzle,
    /// If the robot senses the world itself.
    sensed_setup: Option<Setup>,
    settings: Settings,
    events: Vec<(Duration, Event)>,
    /// Any further robot of the graph is another team's.
    own_robots: usize,
    episode: u32,
    verdict: Option<Verdict>,
    judge: Judge,
    /// The latest moment at which an event happened or a robot moved.
    last_news: Duration,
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
        let has_firmware = must_survive && random.random_bool(0.15);
        let has_servers = !has_firmware && random.random_bool(0.25);
        let sensed = match &puzzle {
            Puzzle::Wumpus(world) if has_servers && random.random() => Some(world.clone()),
            _ => None,
        };
        let robot = |(name, start): (String, TilePose)| {
            let mut robot = new_robot(name, start.into(), &mut random);
            robot.firmware = has_firmware.then(Firmware::default);
            if has_servers {
                // A shot that is cancelled ends the game.
                robot.serve_actions(sensed.clone()).has_slow_shots = !must_survive;
            }
            robot
        };
        let robots = puzzle.starts().into_iter().map(robot).collect_vec();
        let mut judge = Judge::new(&robots);
        judge.expect(setup_of(FIRST_EPISODE), &puzzle, || commands);
        Self {
            counts: Counts::from([
                ("games with firmware", has_firmware.into()),
                ("games with action servers", has_servers.into()),
                ("games that the robot senses", sensed.is_some().into()),
            ]),
            sensed_setup: sensed.map(|world| world.setup(true)),
            puzzle,
            settings,
            events: events::schedule(robots.len(), must_survive, &mut random),
            own_robots: robots.len(),
            episode: FIRST_EPISODE,
            verdict: None,
            judge,
            last_news: Duration::ZERO,
            graph: Graph::new(robots, random, searches),
        }
    }

    /// Plays until nothing more happens. Returns the last game's verdict, or the broken promise.
    pub(super) fn finish(&mut self) -> Result<Option<Verdict>, String> {
        loop {
            let wait = if self.verdict.is_some() { AFTERMATH } else { PATIENCE };
            let may_restart =
                self.events.iter().any(|(_, event)| matches!(event, Event::StartReferee));
            let is_settled = self.events.is_empty() || self.verdict.is_some() && !may_restart;
            if self.graph.stops.is_any_stopped() && self.graph.now < LONGEST_GAME {
                self.last_news = self.graph.now;
            }
            if is_settled && self.graph.now > self.last_news + wait {
                break;
            }
            self.graph.now += STEP;
            while let Some((_, event)) = self.events.pop_if(|(at, _)| *at <= self.graph.now) {
                self.last_news = self.graph.now;
                self.cause(event);
            }
            let before = self.graph.robots.iter().map(Robot::pose).collect_vec();
            self.graph.step();
            self.send_true_poses(&before);
            self.judge_step()?;
        }
        if let Some(robot) = self.graph.robots.iter().find(|robot| robot.is_busy_and_not_held())
            && self.graph.now > self.last_news + PATIENCE
        {
            return Err(format!("{} stands for ever, and gives no reason", robot.name));
        }
        self.counts.insert("repeated releases", self.graph.stops.repeated_releases);
        match self.graph.robots.iter().find(|robot| !robot.hook_calls.iter().all_unique()) {
            Some(robot) => Err(format!("a hook was called twice: {:?}", robot.hook_calls)),
            None => Ok(self.verdict.take()),
        }
    }

    fn cause(&mut self, event: Event) {
        let now = self.graph.now;
        self.graph.trace.iter().for_each(|trace| trace.event(now, &event));
        let mut count = |name| *self.counts.entry(name).or_default() += 1;
        match event {
            Event::StartAgent => self.graph.start_agent(self.settings),
            Event::KillAgent => {
                count("agent restarts");
                self.graph.kill_agent(Receiver::Agent);
            }
            Event::StartReferee if self.graph.manager.is_none() => {
                self.graph.start_manager(RobotTable::default());
                self.episode += 1;
                self.verdict = None;
                let commands = self.judge.commands().to_vec();
                self.judge.expect(setup_of(self.episode), &self.puzzle, || commands);
                let game = match self.sensed_setup {
                    Some(setup) => GameRequest::sensed_by_robot(self.episode, setup),
                    None => GameRequest::new(self.episode, self.puzzle.clone()),
                };
                let game = GameRequest { may_drive: false, ..game };
                self.graph.feed_manager(manager::Input::ScheduledGame(game));
            }
            Event::EndReferee(end) => {
                count("referee restarts");
                if end == End::Signal {
                    self.graph.feed_manager(manager::Input::Shutdown("a signal".into()));
                }
                self.graph.manager = None;
            }
            Event::StartRobot(robot) => self.graph.robots[robot].start(now, &mut self.graph.random),
            Event::EndDriver(robot, end) => {
                count("driver restarts");
                self.graph.robots[robot].is_checking().then(|| count("checks cut short"));
                self.graph.robots[robot].end_driver(now, end);
            }
            Event::KillWatchdog(robot) => {
                count("watchdog restarts");
                self.graph.robots[robot].kill_watchdog();
            }
            Event::CutPower(robot) => {
                count("power cuts");
                self.graph.robots[robot].cut_power();
            }
            Event::Break(robot, fault) => {
                count("faulty bases");
                self.graph.robots[robot].break_base(fault);
            }
            Event::BreakFiles(robot, fault) => {
                if self.graph.robots[robot].break_files(fault) {
                    count("faulty files");
                    self.graph.stops.lose_file(Receiver::Robot(robot));
                }
            }
            Event::StepClock(robot, seconds) => {
                count("clock steps");
                let offset = &mut self.graph.robots[robot].clock_offset;
                *offset = Duration::from_secs_f64(offset.as_secs_f64() + seconds);
            }
            Event::CheckMotion(robot) => self.graph.robots[robot].check_motion(now),
            Event::Stop(source, on) => {
                on.then(|| count("stops"));
                self.graph.stops.set(now, source, on);
            }
            Event::SecondAgent(true) => {
                count("second agents");
                self.graph.spawn_agent(Receiver::SecondAgent, self.settings, false);
            }
            Event::SecondAgent(false) => self.graph.kill_agent(Receiver::SecondAgent),
            Event::SecondDriver(robot) => {
                count("second drivers");
                let (name, start) = self.puzzle.starts().swap_remove(robot);
                let mut other = new_robot(name, start.into(), &mut self.graph.random);
                other.start(now, &mut self.graph.random);
                self.judge.add_robot(&other);
                self.graph.robots.push(other);
            }
            Event::SimulatedCommand => {
                count("simulations nearby");
                // Firmware is not womper's to guard.
                if self.graph.robots[0].firmware.is_none() {
                    let episode = SIMULATED_EPISODES.start;
                    let command = Command { episode, ..self.judge.commands()[0].clone() };
                    self.graph.send_to_robots(&Message::Command(command));
                }
            }
            // A person waits for the service.
            Event::Ask(_) | Event::Reset if !self.graph.has_agent() => {
                let start = self.events.iter().rfind(|(_, it)| matches!(it, Event::StartAgent));
                let (start, _) = *start.expect("every agent that is killed is started again");
                self.schedule(start, event);
            }
            Event::Ask(request) => {
                (request == ControlRequest::Pause).then(|| count("pauses"));
                (request == ControlRequest::Abort).then(|| count("aborts"));
                // Even a robot that hears nothing of a pause soon misses its heartbeat.
                let delay = Duration::from_secs_f64(self.graph.network.faults.longest_delay);
                self.judge.paused_since =
                    (request == ControlRequest::Pause).then_some(now + delay + HEARTBEAT);
                self.graph.feed_agent(Input::Request(request));
            }
            Event::Reset => {
                count("aborts");
                // Like an abort, it clears a pause, so that a later game may move.
                self.judge.paused_since = None;
                self.graph.feed_agent(Input::Agent(agent::Input::Reset));
            }
            Event::StartReferee => {}
        }
        self.judge.forget_rivals_of_ended_drivers(&self.graph.robots);
    }

    /// It goes behind the other events of that moment.
    fn schedule(&mut self, at: Duration, event: Event) {
        let position = self.events.partition_point(|(other, _)| *other > at);
        self.events.insert(position, (at, event));
    }

    fn send_true_poses(&mut self, before: &[PoseInTiles]) {
        let now = self.graph.now;
        // Another team's robot stands on another floor.
        for (index, &before) in before.iter().enumerate().take(self.own_robots) {
            let (robot, pose) =
                (self.graph.robots[index].name.clone(), self.graph.robots[index].pose());
            if pose != before {
                self.last_news = now;
            }
            if pose != before || now.subsec_millis().is_multiple_of(200) {
                self.graph.feed_manager(manager::Input::TruePose { robot, pose });
            }
        }
    }

    fn judge_step(&mut self) -> Result<(), String> {
        let now = self.graph.now;
        for (index, robot) in self.graph.robots.iter().enumerate() {
            match &robot.firmware {
                None if robot.server.as_ref().is_some_and(ActionRobot::is_unattended) => {
                    self.judge.note_carried(index, robot.pose());
                }
                None => {
                    let stopped = self.graph.stops.heard_since(Receiver::Robot(index));
                    self.judge.check_motion(now, index, robot, stopped)?;
                }
                Some(firmware) => {
                    let delay = Duration::from_secs_f64(self.graph.network.faults.longest_delay);
                    let stopped = self.graph.stops.heard_since(Receiver::Agent);
                    check_firmware(firmware, stopped.map(|heard| heard + delay + STEP))?;
                }
            }
        }
        for news in std::mem::take(&mut self.graph.news) {
            match news {
                News::DriverHeard(index, message) => self.judge.note_heard(now, index, message),
                News::Published(Receiver::Robot(index), Message::Result(result))
                    if result.step > 0 =>
                {
                    self.judge.note_result(&result, &self.graph.robots);
                    let is_curve =
                        self.judge.check_result(index, &self.graph.robots[index], &result)?;
                    *self.counts.entry("curves").or_default() += u64::from(is_curve);
                    *self.counts.entry("answers under way").or_default() +=
                        u64::from(result.ok && self.graph.robots[index].is_driven());
                }
                News::Published(_, Message::Command(command)) => {
                    self.judge.check_command(&command)?
                }
                News::Published(
                    _,
                    Message::Status(Status { episode, state: State::Won, .. })
                    | Message::Verdict(Verdict { episode, state: State::Won, .. }),
                ) => self.judge.check_win(episode)?,
                News::Manager(manager::Output::GameOver { verdict, .. }) => {
                    *self.counts.entry("wins").or_default() +=
                        u64::from(verdict.state == State::Won);
                    self.verdict = Some(verdict);
                    self.last_news = now;
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn setup_of(episode: u32) -> GameSetup {
    GameSetup { episode, ..GameSetup::default() }
}

fn new_robot(name: String, start: PoseInTiles, random: &mut ChaCha8Rng) -> Robot {
    let settings = driving::Settings { robot: name, smooth: true, ..Default::default() };
    let mut robot = Robot::new(settings, start, random_flaws(random));
    robot.clock_offset = CLOCK_START;
    robot
}
