//! A driver between a scripted agent and a loopback base, over links that can be cut or lossy.

use std::f64::consts::FRAC_PI_2;
use std::time::Duration;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use womper_core::games::grid::PoseInTiles;
use womper_core::protocol::{Action, Command, CommandResult, Message};

use super::sensors::Sensors;
use crate::driving::*;
use crate::geometry::{PoseInMetres, Velocity};
use crate::localization::{AnchorNote, Fix, LocalizationIssue};

pub const STEP: Duration = Duration::from_millis(10);
pub const LEFT: f64 = FRAC_PI_2;
pub const START: PoseInMetres = PoseInMetres::new(0.0, 0.0, FRAC_PI_2);

/// Changes or drops each odometry message on its way.
pub type Tampering = Box<dyn FnMut(Fix) -> Option<Fix>>;

pub struct Rig {
    pub settings: Settings,
    pub driver: Driver,
    pub base: LoopbackBase,
    pub now: Duration,
    /// What the agent repeats every 0.1 s.
    pub outstanding: Option<Command>,
    /// The agent's latest command, from which the next follows.
    pub last: Command,
    pub odometry: Tampering,
    pub sensors: Sensors,
    /// Changes each velocity on its way.
    pub motors: fn(Velocity) -> Velocity,
    /// The share of all messages that is lost.
    pub loss: f64,
    pub driver_alive: bool,
    pub watchdog: Option<Watchdog>,
    pub velocities: Vec<(Duration, Velocity)>,
    pub results: Vec<CommandResult>,
    pub hook_calls: Vec<HookCall>,
    pub checks: Vec<Result<String, String>>,
    /// What the driver has stored. A test that wants a restart to find it restores it.
    pub note: Option<AnchorNote>,
    pub is_disk_full: bool,
    random: ChaCha8Rng,
    steps: u32,
}

impl Rig {
    pub fn new() -> Self {
        Self::with(Settings::default(), BaseErrors::default(), 0)
    }

    pub fn with(settings: Settings, errors: BaseErrors, seed: u64) -> Self {
        let mut rig = Self {
            driver: Driver::new(settings.clone(), 1).unwrap(),
            settings,
            base: LoopbackBase::new(START, errors, seed).unwrap(),
            now: Duration::from_secs(1000),
            outstanding: None,
            last: Command::default(),
            odometry: Box::new(Some),
            sensors: Sensors::new(seed),
            motors: |velocity| velocity,
            loss: 0.0,
            driver_alive: true,
            watchdog: None,
            velocities: Vec::new(),
            results: Vec::new(),
            hook_calls: Vec::new(),
            checks: Vec::new(),
            note: None,
            is_disk_full: false,
            random: ChaCha8Rng::seed_from_u64(seed),
            steps: 0,
        };
        rig.new_episode(1);
        rig.run(0.1);
        while rig.driver.hold() == Some(Hold::Unlocated(LocalizationIssue::ChoosingSensors)) {
            rig.run(0.3);
        }
        rig
    }

    /// A rig whose robot is at full speed, a third of the way through its first move.
    pub fn mid_move() -> Self {
        let mut rig = Self::new();
        rig.send(Action::Move, 1.0);
        rig.run(1.1);
        assert_eq!(rig.velocity().linear, rig.settings.max_linear_speed);
        rig
    }

    /// The agent takes the robot to be on its start again.
    pub fn new_episode(&mut self, episode: u32) {
        self.last =
            Command { episode, robot: "robot".into(), yaw: START.yaw, ..Command::default() };
    }

    pub fn restart_driver(&mut self) {
        self.driver = Driver::new(self.settings.clone(), 1).unwrap();
    }

    /// The agent's next command, with `amount` in tiles or radians.
    pub fn next(&mut self, action: Action, amount: f64) -> Command {
        let distance = if action == Action::Move { amount } else { 0.0 };
        let angle = if action == Action::Turn { amount } else { 0.0 };
        let before = PoseInMetres::from_tiles(self.last.pose_after(), 1.0);
        let PoseInTiles { x, y, yaw } =
            before.compose(PoseInMetres::new(distance, 0.0, angle)).in_tiles(1.0);
        let (step, leg) = (self.last.step + 1, self.last.leg + 1);
        self.last = Command { step, leg, action, distance, angle, x, y, yaw, ..self.last.clone() };
        self.last.clone()
    }

    pub fn send(&mut self, action: Action, amount: f64) {
        let command = self.next(action, amount);
        self.repeat(command);
    }

    pub fn repeat(&mut self, command: Command) {
        self.outstanding = Some(command.clone());
        self.deliver(Input::Message(Message::Command(command)));
    }

    /// Sends a command, which must succeed, and returns the seconds that it took.
    pub fn perform(&mut self, action: Action, amount: f64) -> f64 {
        let began = self.now;
        self.send(action, amount);
        self.expect_success();
        (self.now - began).as_secs_f64()
    }

    #[track_caller]
    pub fn expect_success(&mut self) {
        let result = self.await_result();
        assert!(result.ok, "step {} failed: {}", result.step, result.reason);
    }

    #[track_caller]
    pub fn expect_failure(&mut self, words: &str) {
        let result = self.await_result();
        assert!(!result.ok && result.reason.contains(words), "{result:?}");
        assert_eq!(self.velocity(), Velocity::ZERO);
    }

    /// The robot truly stands within 2 cm and 2° of the last command's target.
    #[track_caller]
    pub fn expect_on_target(&self) {
        let (metres, degrees) = self.error();
        assert!(metres < 0.02 && degrees < 2.0, "{metres} m, {degrees}° off {:?}", self.last);
    }

    pub fn error(&self) -> (f64, f64) {
        let target = PoseInMetres::from_tiles(self.last.pose_after(), self.settings.tile_size);
        let pose = self.base.true_pose();
        (pose.distance_to(target), pose.turn_to(target).abs().to_degrees())
    }

    pub fn await_result(&mut self) -> CommandResult {
        let Command { episode, step, .. } = self.outstanding.clone().expect("a command");
        for _ in 0..10_000 {
            let ends_it = |r: &&CommandResult| !r.running && (r.episode, r.step) == (episode, step);
            if let Some(result) = self.results.iter().find(ends_it).cloned() {
                self.outstanding = None;
                self.results.clear();
                return result;
            }
            self.step();
        }
        panic!("no result for step {step}; the hold is {:?}", self.driver.hold());
    }

    /// The last velocity sent.
    pub fn velocity(&self) -> Velocity {
        self.velocities.last().map_or(Velocity::ZERO, |&(_, velocity)| velocity)
    }

    pub fn has_moved(&self) -> bool {
        self.velocities.iter().any(|&(_, velocity)| velocity != Velocity::ZERO)
    }

    pub fn run(&mut self, seconds: f64) {
        for _ in 0..(seconds / STEP.as_secs_f64()).round() as u32 {
            self.step();
        }
    }

    /// Odometry comes at 33 Hz, out of step with the control loop.
    pub fn step(&mut self) {
        self.now += STEP;
        self.steps += 1;
        let reading = self.base.advance(STEP, self.now);
        for input in self.sensors.read(&reading, self.base.true_pose()) {
            self.deliver(input);
        }
        if self.steps.is_multiple_of(3)
            && let Some(fix) = (self.odometry)(reading.fix)
        {
            self.deliver(Input::Odometry(fix));
        }
        if self.steps.is_multiple_of(10)
            && let Some(command) = self.outstanding.clone()
        {
            self.deliver(Input::Message(Message::Command(command)));
        }
        self.input(Input::Tick);
        self.watchdog.iter_mut().for_each(|dog| dog.handle_input(self.now, WatchdogInput::Tick));
        if self.watchdog.as_mut().and_then(Watchdog::poll_output).is_some() {
            self.publish(Velocity::ZERO);
        }
    }

    pub fn input(&mut self, input: Input) {
        if !self.driver_alive {
            return;
        }
        self.driver.handle_input(self.now, input);
        while let Some(output) = self.driver.poll_output() {
            match output {
                Output::Velocity(velocity) => self.publish(velocity),
                Output::Checked(outcome) => self.checks.push(outcome),
                Output::Store(_) if self.is_disk_full => {
                    self.driver.handle_input(self.now, Input::StoreFailed("disk full".into()));
                }
                Output::Store(note) => self.note = Some(note),
                Output::CallHook(call) => self.hook_calls.push(call),
                Output::Result(_) if self.random.random_bool(self.loss) => {}
                Output::Result(result) => {
                    if let Some(command) = &mut self.outstanding {
                        command.started |= result.running && result.step == command.step;
                    }
                    self.results.push(result);
                }
            }
        }
    }

    pub fn hear(&mut self, message: Message) {
        self.input(Input::Message(message));
    }

    fn deliver(&mut self, input: Input) {
        if !self.random.random_bool(self.loss) {
            self.input(input);
        }
    }

    fn publish(&mut self, velocity: Velocity) {
        self.velocities.push((self.now, velocity));
        if let Some(watchdog) = &mut self.watchdog {
            watchdog.handle_input(self.now, WatchdogInput::Velocity(velocity));
        }
        if !self.random.random_bool(self.loss) {
            self.base.command((self.motors)(velocity));
        }
    }

    /// Performs moves and turns at random within a 4×4 board, and checks each with `check`.
    pub fn wander(&mut self, commands: u32, mut check: impl FnMut(&Self, f64)) {
        for _ in 0..commands {
            let tiles = [0.5, 1.0, 2.0, 3.0][self.random.random_range(0..4)];
            let ahead = PoseInMetres::from_tiles(self.last.pose_after(), 1.0)
                .compose(PoseInMetres::new(tiles, 0.0, 0.0));
            let fits = [ahead.x, ahead.y].iter().all(|v| (-0.1..3.1).contains(v));
            let angle = [LEFT, -LEFT, 2.0 * LEFT][self.random.random_range(0..3)];
            let seconds = if fits && self.random.random_bool(0.8) {
                self.perform(Action::Move, tiles)
            } else {
                self.perform(Action::Turn, angle)
            };
            check(self, seconds);
        }
    }
}

impl BaseErrors {
    /// The default, for constants.
    pub(crate) const NONE: Self = Self {
        slip: 0.0,
        noise: 0.0,
        delay: 0.0,
        linear_acceleration: 0.0,
        angular_acceleration: 0.0,
        wheel_scale_error: 0.0,
        veer: 0.0,
        turn_slip: 0.0,
        turn_shift: 0.0,
        pivot_left: 0.0,
        gyro_bias: 0.0,
        gyro_noise: 0.0,
        linear_dead_band: 0.0,
        angular_dead_band: 0.0,
        placement_error: 0.0,
        placement_yaw_error: 0.0,
    };
}
