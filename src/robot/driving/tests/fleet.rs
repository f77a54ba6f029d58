//! A Hot Spot game: a driver and a base for each robot, under a scripted agent.

use std::time::Duration;

use itertools::Itertools;
use womper_core::games::cancel::Cancel;
use womper_core::games::hotspot::{self, Layout};
use womper_core::protocol::Message;
use womper_core::protocol::lanes::{itinerary, lane_plan};
use womper_core::protocol::{Command, Itinerary, Plan};

use super::sensors::Sensors;
use crate::driving::*;
use crate::geometry::{PoseInMetres, Velocity};

pub const FLEET: &str = include_str!("../../../../worlds/fleet.txt");
pub const EPISODE: u32 = 1;
const STEP: Duration = Duration::from_millis(20);

pub struct Member {
    pub settings: Settings,
    pub driver: Driver,
    pub base: LoopbackBase,
    pub sensors: Sensors,
    /// The last one sent.
    pub velocity: Velocity,
    pub is_blocked: bool,
}

pub struct Fleet {
    pub robots: Vec<Member>,
    pub commands: Vec<Command>,
    pub itinerary: Itinerary,
    pub now: Duration,
    /// The commands that have succeeded.
    pub done: usize,
    pub failure: Option<String>,
    pub agent_alive: bool,
    /// Between any two robots' true centres so far, in metres.
    pub least_distance: f64,
    ticks: u32,
}

impl Fleet {
    /// The drivers have not heard the itinerary yet.
    pub fn new(board: &str, settings: &Settings, flaws: BaseErrors) -> Self {
        let rows = board.lines().filter(|line| !line.starts_with('#')).join("/");
        let layout: Layout = rows.parse().unwrap();
        let plan = lane_plan(layout, &hotspot::solve(layout, &Cancel::default()).unwrap().unwrap());
        let member = |(seed, robot): (u64, hotspot::Robot)| {
            let settings = Settings { robot: robot.name, ..settings.clone() };
            let [x, y] = [robot.tile.x, robot.tile.y].map(|n| f64::from(n) * settings.tile_size);
            let start = PoseInMetres::new(x, y, hotspot::START_HEADING.yaw());
            let mut sensors = Sensors::new(seed);
            if settings.localization.uses_board_poses() {
                sensors.camera = Box::new(Some);
            }
            Member {
                driver: Driver::new(settings.clone(), 1).unwrap(),
                base: LoopbackBase::new(start, flaws, seed).unwrap(),
                settings,
                sensors,
                velocity: Velocity::ZERO,
                is_blocked: false,
            }
        };
        Self {
            robots: (0..).zip(layout.robots()).map(member).collect(),
            commands: plan
                .commands
                .into_iter()
                .map(|c| Command { episode: EPISODE, ..c })
                .collect(),
            itinerary: itinerary(&Plan { episode: EPISODE, jumps: plan.jumps }),
            now: Duration::from_secs(1000),
            done: 0,
            failure: None,
            agent_alive: true,
            least_distance: f64::MAX,
            ticks: 0,
        }
    }

    pub fn smooth(board: &str, settings: Settings, flaws: BaseErrors) -> Self {
        let mut fleet = Self::new(board, &Settings { smooth: true, ..settings }, flaws);
        fleet.send_itinerary();
        fleet
    }

    pub fn send_itinerary(&mut self) {
        self.tell_all(&Input::Message(Message::Itinerary(self.itinerary.clone())));
    }

    pub fn tell_all(&mut self, input: &Input) {
        (0..self.robots.len()).for_each(|index| self.tell(index, input.clone()));
    }

    pub fn tell(&mut self, index: usize, input: Input) {
        let robot = &mut self.robots[index];
        robot.driver.handle_input(self.now, input);
        while let Some(output) = robot.driver.poll_output() {
            match (output, self.commands.get_mut(self.done)) {
                (Output::Velocity(velocity), _) => {
                    robot.velocity = velocity;
                    robot.base.command(if robot.is_blocked { Velocity::ZERO } else { velocity });
                }
                (Output::Result(result), Some(command)) if result.step == command.step => {
                    command.started |= result.running;
                    self.done += usize::from(result.ok);
                    self.failure = result.fault(EPISODE).map(|fault| fault.reason);
                }
                _ => {}
            }
        }
    }

    /// The agent sends a new command at once, and repeats it every 0.1 s.
    pub fn step(&mut self) {
        self.now += STEP;
        self.ticks += 1;
        let is_due = |command: &&Command| !command.started || self.ticks.is_multiple_of(5);
        if let Some(command) =
            self.commands.get(self.done).filter(is_due).filter(|_| self.agent_alive)
        {
            self.tell_all(&Input::Message(Message::Command(command.clone())));
        }
        for index in 0..self.robots.len() {
            let robot = &mut self.robots[index];
            let reading = robot.base.advance(STEP, self.now);
            let sensed = robot.sensors.read(&reading, robot.base.true_pose());
            for input in sensed.into_iter().chain([Input::Odometry(reading.fix), Input::Tick]) {
                self.tell(index, input);
            }
        }
        // Every game here shows that the drivers' reports of each other hold no robot.
        if self.ticks.is_multiple_of(12) {
            let states = self.robots.iter().map(|robot| robot.driver.state());
            for input in states.map(Message::RobotState).map(Input::Message).collect_vec() {
                self.tell_all(&input);
            }
        }
        let pairs = self.robots.iter().map(|robot| robot.base.true_pose()).array_combinations();
        self.least_distance =
            pairs.map(|[a, b]| a.distance_to(b)).fold(self.least_distance, f64::min);
    }

    #[track_caller]
    pub fn run_until(&mut self, mut condition: impl FnMut(&Self) -> bool) {
        for _ in 0..30_000 {
            if condition(self) {
                return;
            }
            assert_eq!(self.failure, None);
            self.step();
        }
        panic!("stuck at step {}", self.done + 1);
    }

    pub fn run(&mut self, seconds: u64) {
        let end = self.now + Duration::from_secs(seconds);
        self.run_until(|fleet| fleet.now >= end);
    }

    /// Plays to the end, where every robot must truly be on its tile. Returns the seconds.
    #[track_caller]
    pub fn finish(&mut self) -> f64 {
        let began = self.now;
        self.run_until(|fleet| fleet.done == fleet.commands.len());
        for Member { settings, base, .. } in &self.robots {
            if let Some(last) =
                self.commands.iter().rfind(|command| command.robot == settings.robot)
            {
                let target = PoseInMetres::from_tiles(last.pose_after(), settings.tile_size);
                assert!(
                    base.true_pose().distance_to(target) < 0.02,
                    "{last}: {:?}",
                    base.true_pose()
                );
            }
        }
        (self.now - began).as_secs_f64()
    }

    /// The robot that drives round an arc.
    pub fn in_mid_curve(&self) -> Option<usize> {
        self.robots
            .iter()
            .position(|it| it.velocity.linear > 0.1 && it.velocity.angular.abs() > 0.4)
    }

    /// The robot that turns while another travels.
    pub fn turning_early(&self) -> Option<usize> {
        let turns = |it: &Member| it.velocity.linear == 0.0 && it.velocity.angular.abs() > 0.5;
        self.robots.iter().position(turns).filter(|_| self.travelling() > 0)
    }

    pub fn travelling(&self) -> usize {
        self.robots.iter().filter(|robot| robot.velocity.linear != 0.0).count()
    }

    pub fn holds_for_a_robot(&self) -> bool {
        self.robots.iter().any(|robot| matches!(robot.driver.hold(), Some(Hold::RobotInTheWay(_))))
    }

    pub fn is_still(&self) -> bool {
        self.robots.iter().all(|robot| !robot.base.is_driven())
    }
}
