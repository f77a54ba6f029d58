//! One robot's computer and base: the driver, the watchdog, and the files that they keep.

use std::collections::VecDeque;
use std::time::Duration;

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use womper_core::games::grid::PoseInTiles;
use womper_core::games::wumpus::World;
use womper_core::protocol::{Action, Code, Message};
use womper_robot::driving::*;
use womper_robot::geometry::{PoseInMetres, Velocity};
use womper_robot::localization::{AnchorNote, Fix};

use super::action_robot::{ActionRobot, ServerFault};
use super::events::End;
use super::firmware::Firmware;

const HOOKS: [Action; 3] = [Action::Shoot, Action::Grab, Action::Finish];
const START_UP: Duration = Duration::from_secs(1);
/// In metres and radians, at most.
const CAMERA_ERROR: [f64; 3] = [0.003, 0.003, 0.005];
const ODOMETRY_DELAY_STEPS: usize = 35;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum BaseFault {
    FrozenOdometry,
    RestartedOdometry,
    LateOdometry,
    /// A second publisher, whose robot stands still at its origin.
    DuplicatedOdometry,
    OdometryWithoutHeading,
    BlockedWheels,
}

impl BaseFault {
    pub const ALL: [Self; 6] = [
        Self::FrozenOdometry,
        Self::RestartedOdometry,
        Self::LateOdometry,
        Self::DuplicatedOdometry,
        Self::OdometryWithoutHeading,
        Self::BlockedWheels,
    ];
}

/// What can happen to the folder in which a robot's nodes keep their files.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum FileFault {
    Lost,
    Unreadable,
    Unwritable,
}

struct DriverProcess {
    driver: Driver,
    started: Duration,
    report_due: Duration,
}

pub(super) struct Robot {
    pub name: String,
    settings: Settings,
    flaws: BaseErrors,
    base: LoopbackBase,
    pub fault: Option<BaseFault>,
    /// A person holds it, out of the camera's sight.
    pub is_lifted: bool,
    /// The latest readings, the newest last.
    readings: VecDeque<Fix>,
    driver: Option<DriverProcess>,
    watchdog: Option<Watchdog>,
    /// In place of the driver and the watchdog.
    pub firmware: Option<Firmware>,
    /// In place of the driver, the watchdog and the base.
    pub server: Option<ActionRobot>,
    /// What its computer's clock shows when the simulation begins.
    pub clock_offset: Duration,
    stored_note: Option<AnchorNote>,
    file_fault: Option<FileFault>,
    /// The odometry no longer shows all that the robot has driven.
    has_wrong_odometry: bool,
    pub hook_calls: Vec<HookCall>,
    pub outbox: Vec<Message>,
}

/// One base in ten ignores slow speeds.
pub(super) fn random_flaws(random: &mut ChaCha8Rng) -> BaseErrors {
    let band = if random.random_bool(0.1) { 0.05 } else { 0.0 };
    BaseErrors { linear_dead_band: band, angular_dead_band: 4.0 * band, ..BaseErrors::default() }
}

impl Robot {
    pub(super) fn new(settings: Settings, start: PoseInTiles, flaws: BaseErrors) -> Self {
        let (name, settings) =
            (settings.robot.clone(), Settings { require_watchdog: true, ..settings });
        let start = PoseInMetres::from_tiles(start, settings.tile_size);
        Self {
            name,
            settings,
            flaws,
            base: LoopbackBase::new(start, flaws, 0).unwrap(),
            fault: None,
            is_lifted: false,
            readings: VecDeque::new(),
            driver: None,
            watchdog: None,
            firmware: None,
            server: None,
            clock_offset: Duration::ZERO,
            stored_note: None,
            file_fault: None,
            has_wrong_odometry: false,
            hook_calls: Vec::new(),
            outbox: Vec::new(),
        }
    }

    /// Gives it an action server, which senses `world` if there is one.
    pub(super) fn serve_actions(&mut self, world: Option<World>) -> &mut ActionRobot {
        let settings = Settings { smooth: false, ..self.settings.clone() };
        self.server.insert(ActionRobot::new(settings, self.pose(), world))
    }

    pub(super) fn pose(&self) -> PoseInTiles {
        self.base.true_pose().in_tiles(self.settings.tile_size)
    }

    /// The latest game that it was driven in, which an early turn begins before any command.
    pub(super) fn noted_episode(&self) -> Option<u32> {
        self.stored_note.map(|note| note.episode).filter(|&episode| episode != 0)
    }

    pub(super) fn is_driven(&self) -> bool {
        self.base.is_driven() || self.server.as_ref().is_some_and(ActionRobot::is_driven)
    }

    pub(super) fn has_driver(&self) -> bool {
        self.driver.is_some() || self.server.as_ref().is_some_and(|it| it.driver.is_some())
    }

    pub(super) fn has_watchdog(&self) -> bool {
        self.watchdog.is_some()
    }

    pub(super) fn is_checking(&self) -> bool {
        self.driver.as_ref().is_some_and(|process| process.driver.health().checking)
    }

    pub(super) fn start(&mut self, now: Duration, random: &mut ChaCha8Rng) {
        if let Some(server) = &mut self.server {
            return server.start(now, random.random());
        } else if self.firmware.is_some() {
            return;
        }
        self.watchdog.get_or_insert_with(|| Watchdog::new(Duration::from_millis(300)));
        if self.driver.is_none() {
            let driver = Driver::new(self.settings.clone(), random.random()).unwrap();
            self.driver = Some(DriverProcess { driver, started: now, report_due: now });
            let hooks = HOOKS.map(|action| Input::Hook { action, ready: true });
            for input in hooks.into_iter().chain(self.stored_note.map(Input::Restore)) {
                self.feed(now, input);
            }
        }
    }

    /// With neither a driver nor a watchdog, nothing could stop a base that keeps its velocity.
    /// So only a power cut takes both.
    pub(super) fn end_driver(&mut self, now: Duration, end: End) {
        if let Some(server) = &mut self.server {
            if end == End::Signal {
                server.feed(now, ActionInput::Shutdown("a signal".into()));
            }
            server.kill_driver();
        } else if end == End::Signal {
            self.feed(now, Input::Shutdown("a signal".into()));
        }
        self.driver.take_if(|_| end == End::Signal || self.watchdog.is_some());
    }

    pub(super) fn kill_watchdog(&mut self) {
        self.watchdog.take_if(|_| self.driver.is_some());
    }

    /// A robot with no file and odometry at zero cannot be told from a new one. So a base neither
    /// restarts nor fails while its file is lost.
    pub(super) fn cut_power(&mut self) {
        self.server.iter_mut().for_each(ActionRobot::cut_power);
        if self.file_fault != Some(FileFault::Lost) {
            (self.driver, self.watchdog) = (None, None);
            self.restart_base();
        }
    }

    /// Returns whether it has happened.
    pub(super) fn break_files(&mut self, fault: FileFault) -> bool {
        // An action driver has no odometry, so without its file any robot looks new.
        let looks_new = self.has_wrong_odometry || self.server.is_some();
        if self.file_fault.is_some() || fault == FileFault::Lost && looks_new {
            return false;
        }
        match (&mut self.server, fault) {
            (Some(server), FileFault::Unwritable) => server.is_disk_full = true,
            (Some(server), _) => server.stored_note = Some(ActionNote::default()),
            (None, _) => {}
        }
        self.file_fault = Some(fault);
        match fault {
            FileFault::Lost => self.stored_note = None,
            FileFault::Unreadable => self.stored_note = Some(AnchorNote::default()),
            FileFault::Unwritable => {}
        }
        true
    }

    pub(super) fn break_base(&mut self, fault: BaseFault) {
        if let Some(server) = &mut self.server {
            let faults = [ServerFault::Refuses, ServerFault::Hangs, ServerFault::Ends];
            server.fault = Some(faults[fault as usize % faults.len()]);
        } else if self.fault.is_none() && self.file_fault != Some(FileFault::Lost) {
            self.has_wrong_odometry = true;
            self.fault = Some(fault);
            match fault {
                BaseFault::RestartedOdometry => self.restart_base(),
                BaseFault::BlockedWheels => self.base.command(Velocity::ZERO),
                _ => {}
            }
        }
    }

    pub(super) fn put_down(&mut self, place: PoseInTiles) {
        self.base.carry_to(PoseInMetres::from_tiles(place, self.settings.tile_size));
        self.is_lifted = false;
    }

    pub(super) fn anchor(&mut self, now: Duration) {
        self.feed(now, Input::ForgetAnchor);
    }

    pub(super) fn is_busy_and_not_held(&self) -> bool {
        let driver = self.driver.as_ref().map(|process| &process.driver);
        driver.is_some_and(|driver| driver.command().is_some() && driver.hold().is_none())
    }

    pub(super) fn is_checking_motion(&self) -> bool {
        let hold_code = self.driver.as_ref().map(|it| it.driver.health().hold_code);
        hold_code == Some(Code::Checking as u16)
    }

    pub(super) fn check_motion(&mut self, now: Duration) {
        self.feed(now, Input::CheckMotion);
    }

    pub(super) fn set_stopped(&mut self, now: Duration, is_stopped: bool) {
        self.server.iter_mut().for_each(|it| it.feed(now, ActionInput::EmergencyStop(is_stopped)));
        self.feed(now, Input::EmergencyStop(is_stopped));
    }

    pub(super) fn hear(&mut self, now: Duration, message: Message) {
        if let Some(server) = &mut self.server {
            return server.feed(now, ActionInput::Message(message));
        }
        match (&mut self.firmware, message) {
            (Some(firmware), Message::Command(command)) if command.robot == self.name => {
                self.outbox.push(Message::Result(firmware.hear(now, command)));
            }
            (_, message) => self.feed(now, Input::Message(message)),
        }
    }

    pub(super) fn advance(&mut self, now: Duration, step: Duration, random: &mut ChaCha8Rng) {
        if let Some(server) = &mut self.server {
            server.advance(now);
            self.outbox.append(&mut server.outbox);
            self.hook_calls.append(&mut server.shots_and_grabs);
            let pose = server.pose;
            return self.put_down(pose);
        }
        if let Some(command) = self.firmware.as_mut().and_then(|firmware| firmware.finish(now)) {
            self.put_down(command.pose_after());
        }
        let fix = self.base.advance(step, now + self.clock_offset).fix;
        for fix in self.odometry(fix).into_iter().flatten() {
            self.feed(now, Input::Odometry(fix));
        }
        if self.settings.localization.uses_board_poses()
            && !self.is_lifted
            && now.subsec_millis().is_multiple_of(100)
        {
            let [x, y, yaw] = CAMERA_ERROR.map(|most| random.random_range(-most..most));
            let pose = self.base.true_pose().compose(PoseInMetres::new(x, y, yaw));
            self.feed(now, Input::BoardPose(Fix { stamp: fix.stamp, pose }.into()));
        }
        if let Some(process) = &mut self.driver {
            let is_starting = now < process.started + START_UP;
            if now >= process.report_due {
                process.report_due = now + REPORT_PERIOD;
                let health = process.driver.health();
                self.outbox.extend(process.driver.due_reports(health));
            }
            self.feed(now, Input::Starting(is_starting));
            self.feed(now, Input::WatchdogMissing(self.watchdog.is_none()));
            self.feed(now, Input::Tick);
        }
        if let Some(watchdog) = &mut self.watchdog {
            watchdog.handle_input(now, WatchdogInput::Tick);
            if watchdog.poll_output().is_some() {
                self.drive(now, Velocity::ZERO);
            }
        }
    }

    fn restart_base(&mut self) {
        self.has_wrong_odometry = true;
        self.base = LoopbackBase::new(self.base.true_pose(), self.flaws, 0).unwrap();
    }

    fn odometry(&mut self, fix: Fix) -> [Option<Fix>; 2] {
        if self.fault != Some(BaseFault::FrozenOdometry) || self.readings.is_empty() {
            self.readings.push_back(fix);
        }
        if self.readings.len() > ODOMETRY_DELAY_STEPS {
            self.readings.pop_front();
        }
        let with_pose = |pose| Some(Fix { pose, ..fix });
        match self.fault {
            Some(BaseFault::FrozenOdometry) => {
                [self.readings.back().and_then(|last| with_pose(last.pose)), None]
            }
            Some(BaseFault::LateOdometry) => [self.readings.front().copied(), None],
            Some(BaseFault::DuplicatedOdometry) => {
                let stamp = fix.stamp + Duration::from_millis(1);
                [Some(fix), Some(Fix { stamp, pose: PoseInMetres::default() })]
            }
            Some(BaseFault::OdometryWithoutHeading) => {
                [with_pose(PoseInMetres { yaw: 0.0, ..fix.pose }), None]
            }
            _ => [Some(fix), None],
        }
    }

    fn feed(&mut self, now: Duration, input: Input) {
        let Some(process) = &mut self.driver else { return };
        process.driver.handle_input(now + self.clock_offset, input);
        while let Some(output) =
            self.driver.as_mut().and_then(|process| process.driver.poll_output())
        {
            match output {
                Output::Velocity(velocity) => self.drive(now, velocity),
                Output::Result(result) => self.outbox.push(Message::Result(result)),
                Output::Checked(_) => {}
                Output::Store(_) if self.file_fault == Some(FileFault::Unwritable) => {
                    self.feed(now, Input::StoreFailed("the disk is full".into()));
                }
                Output::Store(note) => self.stored_note = Some(note),
                Output::CallHook(call) => {
                    self.hook_calls.push(call);
                    self.feed(now, Input::HookAnswered(call, Ok(())));
                }
            }
        }
    }

    fn drive(&mut self, now: Duration, velocity: Velocity) {
        if let Some(watchdog) = &mut self.watchdog {
            watchdog.handle_input(now, WatchdogInput::Velocity(velocity));
        }
        if self.fault != Some(BaseFault::BlockedWheels) {
            self.base.command(velocity);
        }
    }
}
