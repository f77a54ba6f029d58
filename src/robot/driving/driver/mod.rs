//! Routes each input to the sequencer, the locator or the safety gate, and runs the control loop.

mod checks;
mod reports;

use std::time::Duration;

use womper_core::games::grid::PoseInTiles;
use womper_core::games::hotspot::Layout;
use womper_core::games::wumpus::Variant;
use womper_core::protocol::{Command, FloorState, Message, Phase, WUMPUS_ROBOT};

use super::commands::{Admission, EpisodeStatus};
use super::context::Context;
use super::failure::Failure;
use super::health::HealthMonitor;
use super::motion_check::{Measurements, MotionCheck};
use super::report_schedule::ReportSchedule;
use super::safety_gate::{ResponseMonitor, SafetyGate};
use super::sequencer::{JobStep, Sequencer};
use super::{Hold, HookCall, Input, Output, Settings, SettingsError};
use crate::geometry::PoseInMetres;
use crate::localization::{AnchorNote, DriveState, Fix, Locator, OdometryFault};

/// The most time that one late tick counts against a command's time limits.
const LONGEST_TICK: Duration = Duration::from_millis(400);
/// With nothing to drive, a tick only looks for sensors that have fallen silent.
const IDLE_TICK: Duration = Duration::from_millis(250);
/// A clock that is being disciplined may slip back this far without having jumped.
const CLOCK_JITTER: Duration = Duration::from_millis(20);

/// Carries out one robot's commands. The [`Locator`] knows where the robot is, the [`Sequencer`]
/// asks for a velocity, and the [`SafetyGate`] decides what is sent. The driver is a
/// [state machine](womper_core#state-machines):
///
#[doc = concat!("```text\n", include_str!("../example.rs"), "```")]
#[derive(Debug, Default)]
pub struct Driver {
    /// New at each start of a driver.
    id: u64,
    sequencer: Sequencer,
    gate: SafetyGate,
    cx: Context,
    last_tick: Duration,
    /// It has had nothing to do since its last tick, so the next tick may come late.
    was_idle: bool,
    schedule: ReportSchedule,
    is_game_under_way: bool,
    /// Where the latest Hot Spot board has a robot of this name. Only viewers are told.
    dealt_start: Option<PoseInTiles>,
    /// The note that the host was last given to store.
    given_note: Option<AnchorNote>,
    /// The host could not store that note, so it is given again before the robot moves.
    is_note_lost: bool,
    health: HealthMonitor,
    check: Option<MotionCheck>,
    measurements: Option<Measurements>,
    /// `max_angular_acceleration`, before any skid has lowered it.
    given_angular_acceleration: f64,
    /// How many parts of the IMU were faulty at the last tick.
    imu_faults: usize,
}

impl Driver {
    pub fn new(settings: Settings, id: u64) -> Result<Self, SettingsError> {
        settings.check()?;
        let locator = Locator::new(settings.clone());
        let given_angular_acceleration = settings.max_angular_acceleration;
        let cx = Context { settings, locator, ..Context::default() };
        Ok(Self { id, given_angular_acceleration, cx, ..Self::default() })
    }

    pub fn handle_input(&mut self, now: Duration, input: Input) {
        self.set_time(now);
        self.health.observe(self.cx.now, &input);
        self.route(input);
        self.cx.settings.localization = self.cx.locator.localization();
        self.sequencer.notice_pause();
        self.end_check_if_stopped();
        // A hold does not wait for the next tick, which a stalled clock would never bring.
        if self.gate.is_moving() && self.hold().is_some() {
            self.gate.stop(&mut self.cx);
        }
        self.was_idle |= self.is_idle();
    }

    pub fn poll_output(&mut self) -> Option<Output> {
        // The note goes first, so that "driven" is on disk before a wheel turns.
        let is_due_again = self.is_note_lost && self.is_in_control() && self.relies_on_note();
        if let Some(note) = self.cx.locator.note()
            && (self.given_note != Some(note) || is_due_again)
        {
            self.given_note = Some(note);
            self.is_note_lost = false;
            return Some(Output::Store(note));
        }
        self.cx.outputs.pop_front()
    }

    pub fn next_tick(&self) -> Duration {
        self.last_tick + if self.is_idle() { IDLE_TICK } else { self.cx.settings.control_period() }
    }

    fn is_idle(&self) -> bool {
        !self.has_unfinished_work()
            && self.sequencer.between_commands.is_none()
            && !self.gate.is_sending_zeros(&self.cx)
    }

    /// The command that is being carried out, or held.
    pub fn command(&self) -> Option<&Command> {
        self.sequencer.command()
    }

    /// Where the robot is on the board, once it is anchored.
    pub fn pose(&self) -> Option<PoseInTiles> {
        Some(self.cx.locator.estimate()?.pose.in_tiles(self.cx.settings.tile_size))
    }

    /// Where the odometry's frame lies on the board. A robot that no command has anchored yet, as
    /// one that is only jumped over, is taken to stand on its start.
    pub fn odometry_frame(&self) -> Option<PoseInMetres> {
        let locator = &self.cx.locator;
        let pose = if locator.needs_anchor() && locator.is_on_start() {
            let start = self.dealt_start.or(self.cx.home)?;
            PoseInMetres::from_tiles(start, self.cx.settings.tile_size)
        } else {
            locator.estimate()?.pose
        };
        Some(pose.compose(locator.odometry()?.pose.inverse()))
    }

    /// `max_angular_acceleration`, or less once the IMU has shown that the wheels skid.
    pub fn angular_acceleration(&self) -> f64 {
        self.cx.settings.max_angular_acceleration
    }

    pub fn hears_odometry(&self) -> bool {
        self.cx.locator.hears_odometry(self.cx.now)
    }

    /// What keeps the robot from moving, or would if it had a command.
    pub fn hold(&self) -> Option<Hold> {
        let mut status = self.sequencer.status(&self.cx);
        status.is_under_way |= self.check.is_some();
        self.gate.hold(status, &self.cx)
    }

    /// Whether only the driver can be moving the robot.
    fn is_in_control(&self) -> bool {
        self.sequencer.is_in_control() || self.check.is_some()
    }

    /// With `auto`, the next driver may find no camera, and then has only the note.
    fn relies_on_note(&self) -> bool {
        !self.cx.locator.given_localization().uses_board_poses()
    }

    /// Where the robot is taken to stand after a call of `anchor`, if the driver knows.
    fn start(&self) -> Option<PoseInTiles> {
        let is_wumpus_robot = self.cx.settings.robot == WUMPUS_ROBOT;
        let wumpus_start = is_wumpus_robot.then(|| Variant::Wumpus.start().into());
        self.cx.home.or(self.cx.locator.game_start()).or(wumpus_start)
    }

    fn set_time(&mut self, now: Duration) {
        if now > self.cx.now {
            self.cx.now = now;
            self.gate.clock_stalled = false;
        } else if self.cx.now - now > CLOCK_JITTER {
            let jump = Failure::ClockJumped((self.cx.now - now).as_secs_f64());
            self.cx.now = now;
            self.last_tick = now;
            self.gate.restart_clock(now);
            self.cx.locator.forget_readings();
            self.interrupt(&jump);
        }
    }

    fn route(&mut self, input: Input) {
        let now = self.cx.now;
        match input {
            Input::Tick => self.tick(),
            Input::Message(message) => self.handle_message(message),
            Input::Hook { action, ready } => self.sequencer.set_hook(action, ready),
            Input::HookAnswered(call, outcome) => self.handle_hook_answer(call, outcome),
            Input::Odometry(fix) => self.handle_odometry(fix),
            Input::CorrectedPose(pose) => self.cx.locator.observe_corrected_pose(now, pose),
            Input::BoardPose(pose) => self.cx.locator.observe_board_pose(now, pose),
            Input::TfProblem(problem) => self.gate.tf_problem = problem,
            Input::Imu(imu) => self.cx.locator.observe_imu(now, imu),
            Input::Scan(scan) => self.gate.obstacles.observe(&scan, &self.cx),
            Input::ScannerMounting(mounting) => self.gate.obstacles.mounting_by_tf = Some(mounting),
            Input::Battery(_) => {}
            Input::CheckMotion => self.begin_check(),
            Input::EmergencyStop(is_on) => self.gate.emergency_stop = is_on,
            Input::Starting(is_starting) => self.gate.is_starting = is_starting,
            Input::WatchdogMissing(is_missing) => self.gate.is_watchdog_missing = is_missing,
            Input::ClockStalled => self.gate.clock_stalled = true,
            Input::Restore(note) => self.restore(note),
            Input::StoreFailed(why) => self.handle_store_failure(why),
            Input::ForgetAnchor => self.forget_anchor(),
            Input::Shutdown(cause) => self.fail(&Failure::Shutdown(cause)),
        }
    }

    fn handle_message(&mut self, message: Message) {
        if self.gate.simulation.refuses(&message, &self.cx) {
            return;
        }
        let settings = &self.cx.settings;
        match message {
            Message::Command(command) => {
                let role = self.sequencer.roles.role(Some(command.episode), settings);
                self.handle_command(&command, role == Some(&command.robot));
                self.notice_game_start(&command);
            }
            Message::SetupCommand(command) => {
                self.handle_command(&command, command.robot == settings.robot);
            }
            Message::Itinerary(it) if settings.smooth => {
                self.sequencer.itineraries.hear(it, settings)
            }
            Message::Board(board) => {
                let robots = Layout::from_rows(&board.rows).map(|layout| layout.robots());
                let own = robots.into_iter().flatten().find(|robot| robot.name == settings.robot);
                self.dealt_start = own.map(|robot| robot.start().into());
            }
            Message::GameSetup(setup) => self.sequencer.roles.hear(setup),
            Message::Control(control) => {
                if let Err(failure) = self.sequencer.hear_control(&control) {
                    self.fail(&failure);
                }
                let own = self.sequencer.control.message().unwrap_or_default();
                self.schedule.hear_control(&control, &own);
            }
            Message::Status(status) => self.gate.rivals.hear_agent(status.agent_id),
            Message::RobotState(report) => {
                self.gate.rivals.hear_driver(&report, &settings.robot, self.id);
                self.gate.other_robots.observe_report(&report, self.is_in_control(), &self.cx);
            }
            Message::FloorState(floor) => self.handle_floor(&floor),
            _ => {}
        }
    }

    fn handle_command(&mut self, command: &Command, is_ours: bool) {
        let episode = self.sequencer.enter_episode(command.episode);
        if self.check.is_some() && (is_ours || episode == EpisodeStatus::New) {
            self.fail(&Failure::CheckCutShort("a game has begun".into()));
        }
        if episode == EpisodeStatus::New {
            self.interrupt(&Failure::NewEpisode(command.episode));
            self.sequencer.between_commands = None;
        }
        if !is_ours {
            if matches!(episode, EpisodeStatus::Current | EpisodeStatus::New) {
                self.sequencer.plan_early_turn(command, &self.cx);
            }
            return;
        }
        match self.sequencer.admit(command, episode, self.start(), &self.cx) {
            Admission::Wanted if self.hold().is_none() => {
                self.sequencer.report_running(&mut self.cx);
            }
            Admission::Wanted | Admission::Stale => {}
            Admission::Answered(result) => self.cx.emit(Output::Result(result)),
            Admission::Refused(failure) => {
                self.fail(&failure);
                self.sequencer.refuse(command, &failure, &mut self.cx);
            }
        }
    }

    /// Not for set-up commands, which begin wherever the previous game left the robot.
    fn notice_game_start(&mut self, command: &Command) {
        let is_first = command.leg == 1 || command.leg == 0 && command.step <= 1;
        if is_first && self.command().is_some_and(|current| current.same_order(command)) {
            self.cx.locator.set_game_start(command.pose_before());
        }
    }

    fn handle_floor(&mut self, floor: &FloorState) {
        self.gate.other_robots.observe_table(&floor.robots, &self.cx);
        self.is_game_under_way = matches!(floor.phase, Phase::Placing | Phase::Playing);
        if self.cx.hear_floor(floor) {
            self.cx.locator.lose_place(OdometryFault::TakenOff);
        }
    }

    fn handle_hook_answer(&mut self, call: HookCall, outcome: Result<(), String>) {
        if self.sequencer.awaits_hook(call) {
            match outcome {
                Ok(()) => self.succeed(),
                Err(message) => self.fail(&Failure::HookRefused(call.action, message)),
            }
        }
    }

    fn handle_odometry(&mut self, fix: Fix) {
        let drive = if !self.is_in_control() {
            DriveState::Released
        } else if self.gate.is_moving() {
            DriveState::Moving
        } else {
            DriveState::Stopped
        };
        let continuity = self.cx.locator.observe_odometry(self.cx.now, fix, drive);
        if self.cx.locator.is_odometry_refused() {
            return;
        }
        self.gate.check_traction(drive, &mut self.cx);
        let outcome = match continuity {
            Err(fault) if drive != DriveState::Released => Err(Failure::Odometry(fault)),
            _ => self.gate.check_response(drive, &self.cx),
        };
        if let Err(failure) = outcome {
            self.fail(&failure);
        }
    }

    fn restore(&mut self, note: AnchorNote) {
        self.cx.locator.restore_note(note);
        self.given_note = Some(note);
        self.sequencer.inherited_episode = Some(note.episode);
        // The base may still be obeying the previous driver.
        self.gate.stop(&mut self.cx);
    }

    fn handle_store_failure(&mut self, why: String) {
        self.is_note_lost = true;
        if self.is_in_control() && self.relies_on_note() {
            // Take back what would move the robot, before the host gets it.
            self.cx.outputs.retain(|it| !matches!(it, Output::Velocity(_) | Output::CallHook(_)));
            self.fail(&Failure::NoteNotStored(why));
        }
    }

    fn forget_anchor(&mut self) {
        self.interrupt(&Failure::AnchorForgotten);
        self.health.check_finding = None;
        self.cx.locator.forget_anchor();
        self.sequencer.start_afresh(self.cx.locator.note().map(|note| note.episode));
    }

    fn tick(&mut self) {
        let elapsed = self.cx.now - self.last_tick;
        // A slightly early tick counts, or a timer of the same period would lose half its ticks.
        if elapsed < self.cx.settings.control_period().mul_f64(0.9) {
            return;
        }
        self.last_tick = self.cx.now;
        let elapsed = elapsed.min(LONGEST_TICK);
        self.gate.rivals.count_down(elapsed);
        // Time that was slept through must not count against a new command.
        let elapsed = if self.was_idle { self.cx.settings.control_period() } else { elapsed };
        self.was_idle = false;
        let status = self.sequencer.status(&self.cx);
        let hold = self.gate.hold_ignoring_obstacles(status, &self.cx);
        if let Some(failure) = self.take_sensor_failure(hold.as_ref())
            && self.has_unfinished_work()
        {
            self.fail(&failure);
        } else if self.check.is_some() {
            if let Err(failure) = self.tick_check(hold.as_ref(), elapsed) {
                self.fail(&failure);
            }
        } else if self.command().is_none() {
            self.tick_between_commands(hold.as_ref(), elapsed);
        } else if hold == Some(Hold::Paused) {
            // A pause leaves `cmd_vel` to teleoperation.
            self.gate.idle(&mut self.cx);
        } else if let Err(failure) = self.tick_job(hold.as_ref(), elapsed) {
            self.fail(&failure);
        }
    }

    fn tick_job(&mut self, hold: Option<&Hold>, elapsed: Duration) -> Result<(), Failure> {
        self.sequencer.check_current_order(hold, elapsed, &self.cx)?;
        if hold.is_some() {
            self.gate.stop(&mut self.cx);
            return Ok(());
        }
        self.sequencer.begin_job(&mut self.cx)?;
        match self.sequencer.step_job(&self.gate.control_state(elapsed, &self.cx)?)? {
            Some(JobStep::Drive(request)) => {
                self.gate.drive(&request, &mut self.cx);
                self.sequencer.try_to_roll_on(request.pose, &mut self.cx);
            }
            Some(JobStep::CallHook(call)) => self.cx.emit(Output::CallHook(call)),
            Some(JobStep::Done) => self.succeed(),
            None => {}
        }
        Ok(())
    }

    fn tick_between_commands(&mut self, hold: Option<&Hold>, elapsed: Duration) {
        if self.sequencer.update_between_commands(hold, &mut self.cx)
            && let Some(motion) = &mut self.sequencer.between_commands
            && let Some(request) = motion.step(self.gate.control_state(elapsed, &self.cx))
        {
            return self.gate.drive(&request, &mut self.cx);
        }
        if self.sequencer.between_commands.is_some() && self.gate.is_moving() {
            self.gate.stop(&mut self.cx);
        }
        self.gate.idle(&mut self.cx);
    }

    fn succeed(&mut self) {
        self.end_motion();
        self.sequencer.succeed(&mut self.cx);
    }

    fn end_motion(&mut self) {
        self.gate.stop(&mut self.cx);
        self.gate.end_motion();
        self.cx.locator.end_command();
        if self.cx.locator.are_poses_confirmed() {
            self.health.pose_finding = None;
        }
    }

    fn has_unfinished_work(&self) -> bool {
        self.sequencer.has_unfinished_work() || self.check.is_some()
    }

    /// Fails any unfinished work, and leaves an idle robot alone.
    fn interrupt(&mut self, failure: &Failure) {
        if self.has_unfinished_work() {
            self.fail(failure);
        }
    }

    /// Stops the robot, then fails every unfinished order.
    fn fail(&mut self, failure: &Failure) {
        self.gate.stop(&mut self.cx);
        self.lose_anchor_if_unsure();
        self.gate.end_motion();
        // Blocked wheels look like a dead band, so the learnt one is dropped.
        self.gate.response = ResponseMonitor::default();
        self.cx.locator.end_command();
        let failure = failure.clone().with_odometry_timing(&self.cx.locator);
        self.fail_check(&failure);
        self.sequencer.fail(&failure.with_anchor_advice(self.start()), &mut self.cx);
    }
}
