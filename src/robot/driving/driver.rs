mod motion;
mod preparation;

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use self::preparation::Preparation;
use super::anchor_note::DriverEnd;
use super::command_queue::{Admission, CommandQueue, running};
use super::failure::Failure;
use super::hook::Hook;
use super::itinerary::Itineraries;
use super::job::Job;
use super::obstacles::Obstacles;
use super::response::{ResponseMonitor, explain};
use super::result_cache::EpisodeAge;
use super::roles::Roles;
use super::traction::Traction;
use super::velocity_limiter::VelocityLimiter;
use super::{AnchorNote, Hold, HookCall, Input, Output, Settings, SettingsError};
use crate::games::grid::PoseInTiles;
use crate::protocol::{Action, Command, Control, Message, RobotState, SharedControl};
use crate::robot::geometry::{PoseInMetres, Velocity};
use crate::robot::localization::{Fix, Locator, OdometryFault};

/// How long the agent or the odometry may be silent before the robot holds.
const SILENCE: Duration = Duration::from_millis(400);
/// How long zero is repeated after a stop, in case one is lost. Then `cmd_vel` is left to others.
const ZERO_TAIL: Duration = Duration::from_millis(500);
/// How long a command that was overtaken gets to come, as it does if DDS sends it again.
const WAIT_FOR_COMMAND: Duration = Duration::from_secs(4);
/// A clock that is being disciplined may slip back this far without having jumped.
const CLOCK_JITTER: Duration = Duration::from_millis(20);

/// Carries out one robot's commands. It is a [state machine](crate#state-machines):
///
#[doc = concat!("```text\n", include_str!("example.rs"), "```")]
#[derive(Debug, Default)]
pub(crate) struct Driver {
    settings: Settings,
    queue: CommandQueue,
    /// The work on the queue's current order, once that has begun.
    job: Option<Job>,
    itineraries: Itineraries,
    preparation: Option<Preparation>,
    locator: Locator,
    obstacles: Obstacles,
    limiter: VelocityLimiter,
    response: ResponseMonitor,
    traction: Traction,
    hooks: HashMap<Action, Hook>,
    emergency_stop: bool,
    is_starting: bool,
    control: SharedControl,
    /// The job was paused, so the robot may have been driven by hand.
    was_paused: bool,
    roles: Roles,
    /// Left by an earlier driver while there is no anchor, and this one's own after that.
    note: Option<AnchorNote>,
    /// The game in which an earlier driver drove this robot.
    inherited_episode: Option<u32>,
    latest_odometry: Option<Fix>,
    /// How long the agent has been heard while a command before the current one was missing.
    waited_for_command: Duration,
    latest_failure: String,
    odometry_refused: bool,
    clock_stalled: bool,
    now: Duration,
    last_tick: Duration,
    last_heartbeat: Duration,
    zero_until: Duration,
    outputs: VecDeque<Output>,
}

impl Driver {
    pub(crate) fn new(settings: Settings) -> Result<Self, SettingsError> {
        settings.check()?;
        Ok(Self { settings, ..Self::default() })
    }

    pub(crate) fn handle_input(&mut self, now: Duration, input: Input) {
        self.set_time(now);
        match input {
            Input::Tick => self.tick(),
            Input::Command(command) => {
                let is_ours =
                    self.roles.role(Some(command.episode), &self.settings) == Some(&command.robot);
                self.hear(command, is_ours);
            }
            Input::SetupCommand(command) => {
                let is_ours = command.robot == self.settings.robot;
                self.hear(command, is_ours);
            }
            Input::Odometry(fix) => self.observe(fix),
            Input::CorrectedPose(pose) => self.locator.correct(self.now, pose, &self.settings),
            Input::BoardPose(pose) => {
                self.locator.observe_board_pose(self.now, pose, &self.settings)
            }
            Input::Imu(imu) => self.locator.observe_imu(self.now, imu, &self.settings),
            Input::Scan(scan) => {
                if let Some(reckoned) =
                    self.locator.reckoned_at(self.now, scan.stamp, &self.settings)
                {
                    self.obstacles.observe(self.now, &scan, reckoned, &self.settings);
                }
            }
            Input::Itinerary(itinerary) if self.settings.smooth => {
                self.itineraries.hear(itinerary, &self.settings);
            }
            Input::Itinerary(_) => {}
            Input::EmergencyStop(on) => self.emergency_stop = on,
            Input::Starting(is_starting) => self.is_starting = is_starting,
            Input::Control(control) => self.take_control(&control),
            Input::GameSetup(setup) => self.roles.hear(setup),
            Input::Restore(note) => {
                (self.note, self.inherited_episode) = (Some(note), Some(note.episode));
                // The base may still be obeying the last driver.
                self.stop();
                // If this driver is killed, what it has seen of the robot is lost with it.
                self.outputs.push_back(Output::Store(Some(note.after(DriverEnd::Unknown))));
            }
            Input::Hook { action, ready } => {
                self.hooks.insert(action, if ready { Hook::Ready } else { Hook::Missing });
            }
            Input::HookAnswered(call, outcome) => self.take_hook_answer(call, outcome),
            Input::ForgetAnchor => {
                self.interrupt(&Failure::AnchorForgotten);
                self.locator.forget_anchor();
                self.latest_failure.clear();
                if let Some(note) = self.note.take() {
                    // The robot has been put back, so its game cannot go on.
                    self.queue.results.mark_failed(note.episode);
                }
                self.outputs.push_back(Output::Store(None));
            }
            Input::ClockStalled => self.clock_stalled = true,
            Input::Shutdown(cause) => {
                let is_at_rest = self.command().is_none()
                    && self.latest_failure.is_empty()
                    && self.locator.fault().is_none();
                let end = if is_at_rest { DriverEnd::AtRest } else { DriverEnd::Interrupted };
                self.fail(&Failure::Shutdown(cause));
                if let Some(note) = self.note {
                    self.store(if self.needs_anchor() { note } else { note.after(end) });
                }
            }
        }
        self.was_paused |= self.job.is_some() && self.is_paused();
        // A hold does not wait for the next tick, which a stalled clock would never bring.
        if self.hold().is_some() && self.limiter.velocity() != Velocity::ZERO {
            self.stop();
        }
    }

    pub(crate) fn poll_output(&mut self) -> Option<Output> {
        self.outputs.pop_front()
    }

    pub(crate) fn next_tick(&self) -> Duration {
        self.last_tick + self.settings.control_period()
    }

    /// The command that is being carried out, or held.
    pub(crate) fn command(&self) -> Option<&Command> {
        self.queue.current().map(|order| &order.command)
    }

    /// Where the robot is on the board, once it is anchored.
    pub(crate) fn pose(&self) -> Option<PoseInTiles> {
        Some(self.locator.estimate()?.pose.in_tiles(self.settings.tile_size))
    }

    /// Where the odometry's frame lies on the board.
    pub(crate) fn odometry_frame(&self) -> Option<PoseInMetres> {
        Some(self.locator.estimate()?.pose.compose(self.locator.odometry()?.pose.inverse()))
    }

    /// `max_angular_acceleration`, or less once the IMU has shown that the wheels skid.
    pub(crate) fn angular_acceleration(&self) -> f64 {
        self.settings.max_angular_acceleration
    }

    pub(crate) fn hears_odometry(&self) -> bool {
        self.locator.last_heard().is_some_and(|heard| self.now < heard + SILENCE)
    }

    /// What keeps the robot from moving, or would if it had a command.
    pub(crate) fn hold(&self) -> Option<Hold> {
        let is_blocked = self.obstacles.is_blocked() && (self.job.is_some() || self.is_preparing());
        self.hold_but_for_obstacles().or(is_blocked.then_some(Hold::Obstacle))
    }

    /// Work goes on under an obstacle, since only that tells where the robot is about to go.
    fn hold_but_for_obstacles(&self) -> Option<Hold> {
        if self.emergency_stop {
            Some(Hold::EmergencyStop)
        } else if self.is_paused() {
            Some(Hold::Paused)
        } else if self.clock_stalled {
            Some(Hold::ClockStalled)
        } else if !self.hears_odometry() {
            Some(if self.odometry_refused { Hold::BadOdometry } else { Hold::NoOdometry })
        } else if self.is_starting {
            Some(Hold::Starting)
        } else if let Some(doubt) = self.locator.doubt(self.now, &self.settings) {
            Some(Hold::Unlocated(doubt))
        } else if self.obstacles.is_blind(self.now, &self.settings) {
            Some(Hold::NoScan)
        } else if self.response.is_waiting() {
            Some(Hold::Unanswered)
        } else if self.command().is_some() && self.now >= self.last_heartbeat + SILENCE {
            Some(Hold::AgentSilent)
        } else {
            (self.queue.lacks_a_command() && !self.may_carry_on()).then_some(Hold::CommandMissing)
        }
    }

    /// What to tell the other nodes several times a second, even while the clock stands still.
    pub(crate) fn reports(&self) -> impl Iterator<Item = Message> + use<> {
        let control = self.control.message().map(Message::Control);
        std::iter::once(Message::RobotState(self.state())).chain(control)
    }

    fn state(&self) -> RobotState {
        let (episode, step) = self.command().map_or((0, 0), |c| (c.episode, c.step));
        let PoseInTiles { x, y, yaw } = self.pose().unwrap_or_default();
        let is_lost = self.needs_anchor() && self.hears_odometry() && !self.may_anchor();
        let is_sure = self.locator.doubt(self.now, &self.settings).is_none();
        RobotState {
            robot: self.settings.robot.clone(),
            role: self.roles.role(None, &self.settings).unwrap_or_default().into(),
            episode,
            step,
            has_odometry: self.hears_odometry(),
            located: self.pose().is_some(),
            measured: is_sure && self.hears_odometry() && self.locator.board_estimate().is_some(),
            x,
            y,
            yaw,
            stopped: self.emergency_stop,
            hold: self.hold().map(|hold| hold.to_string()).unwrap_or_default(),
            failure: if is_lost {
                Failure::NoAnchor.to_string()
            } else if let Some(fault) = self.locator.fault() {
                Failure::AnchorLost(fault).to_string()
            } else if self.pose().is_some() {
                self.latest_failure.clone()
            } else {
                // It has not moved, so whatever failed does not keep it from the next game.
                String::new()
            },
        }
    }

    fn is_paused(&self) -> bool {
        match self.command() {
            Some(command) => !self.control.allows(command.episode, command.step),
            None => self.control.is_paused(),
        }
    }

    fn needs_anchor(&self) -> bool {
        self.locator.needs_anchor(&self.settings)
    }

    /// Whether a new driver may take up a game in its middle. Its pose must be measured, and the
    /// earlier steps done: a Hot Spot agent waits for each, but percepts may have run ahead.
    fn may_carry_on(&self) -> bool {
        self.settings.localization.uses_board_poses()
            && self.queue.results.latest().is_none()
            && self.queue.current().is_some_and(|it| it.command.started || it.has_neighbours())
    }

    fn may_anchor(&self) -> bool {
        self.note.is_none_or(|note| self.latest_odometry.is_some() && note.allows_anchoring())
    }

    fn take_control(&mut self, control: &Control) {
        self.control.merge(control);
        if self.command().is_some_and(|command| self.control.has_ended(command.episode)) {
            self.fail(&Failure::GameEnded);
        }
    }

    fn set_time(&mut self, now: Duration) {
        if now > self.now {
            (self.now, self.clock_stalled) = (now, false);
        } else if self.now - now > CLOCK_JITTER {
            let jump = Failure::ClockJumped((self.now - now).as_secs_f64());
            (self.now, self.last_tick, self.zero_until) = (now, now, now);
            self.limiter = VelocityLimiter::default();
            self.response.rest();
            self.locator.forget_readings();
            self.interrupt(&jump);
        }
    }

    fn hear(&mut self, command: Command, is_ours: bool) {
        if self.control.has_ended(command.episode) {
            // It must not even end the game that has followed it.
            return if is_ours {
                self.refuse(command, &Failure::GameEnded)
            };
        }
        let episode = self.queue.results.enter(command.episode);
        if episode == EpisodeAge::New {
            self.interrupt(&Failure::NewEpisode(command.episode));
            self.preparation = None;
        }
        if !is_ours {
            return if !matches!(episode, EpisodeAge::Replaced(_)) {
                self.look_ahead(&command)
            };
        }
        if let EpisodeAge::Replaced(current) = episode {
            return self.refuse(command, &Failure::NewEpisode(current));
        }
        if self.queue.results.has_failed(command.episode) {
            let is_lost = self.needs_anchor();
            return self
                .refuse(command, if is_lost { &Failure::NoAnchor } else { &Failure::GameEnded });
        }
        match self.queue.hear(&command, self.job.is_some(), self.settings.tile_size) {
            Admission::Wanted => {
                self.last_heartbeat = self.now;
                if self.job.is_some() && self.hold().is_none() {
                    self.report_running();
                }
            }
            Admission::Answered(result) => self.outputs.push_back(Output::Result(result)),
            Admission::Stale => {}
            Admission::Refused(failure) => {
                self.fail(&failure);
                self.refuse(command, &failure);
            }
        }
    }

    /// Answers with a failure, unless the step has its answer already.
    fn refuse(&mut self, command: Command, failure: &Failure) {
        let known = self.queue.recall(&command);
        let result = known.unwrap_or_else(|| self.queue.settle(command, Err(failure)));
        self.outputs.push_back(Output::Result(result));
    }

    fn take_hook_answer(&mut self, call: HookCall, outcome: Result<(), String>) {
        let called = self.job.as_ref().is_some_and(Job::awaits_hook);
        if called && self.command().map(HookCall::from) == Some(call) {
            match outcome {
                Ok(()) => self.succeed(),
                Err(message) => self.fail(&Failure::HookRefused(call.action, message)),
            }
        }
    }

    fn tick(&mut self) {
        let (elapsed, period) = (self.now - self.last_tick, self.settings.control_period());
        // A tick that is a little early counts, or a timer of the same period would lose half.
        if elapsed < period.mul_f64(0.9) {
            return;
        }
        self.last_tick = self.now;
        let hold = self.hold_but_for_obstacles();
        if self.command().is_none() && self.prepare(elapsed.min(SILENCE)) {
            return;
        }
        // A pause leaves `cmd_vel` to teleoperation.
        if self.command().is_none() || hold == Some(Hold::Paused) {
            if self.now < self.zero_until || hold == Some(Hold::EmergencyStop) {
                self.outputs.push_back(Output::Velocity(Velocity::ZERO));
            }
        } else if let Err(failure) = self.work(hold, elapsed.min(SILENCE)) {
            self.fail(&failure);
        }
    }

    fn report_running(&mut self) {
        let result = self.command().map(running);
        self.outputs.extend(result.map(Output::Result));
    }

    fn succeed(&mut self) {
        self.stop();
        (self.job, self.was_paused) = (None, false);
        self.response.rest();
        self.obstacles.clear();
        self.outputs.extend(self.queue.finish(Ok(())).map(Output::Result));
    }

    /// Fails what is unfinished, and leaves an idle robot alone.
    fn interrupt(&mut self, failure: &Failure) {
        if self.command().is_some() || self.is_preparing() {
            self.fail(failure);
        }
    }

    /// Stops, then fails every unfinished order, since each counts on the one before.
    fn fail(&mut self, failure: &Failure) {
        self.stop();
        if self.response.has_unseen_motion(&self.settings) {
            self.locator.lose_anchor(OdometryFault::MissedMotion);
        }
        (self.job, self.was_paused, self.response) = Default::default();
        let failure = explain(failure.clone(), self.locator.odometry_skew());
        self.obstacles.clear();
        self.fail_preparation(&failure);
        while let Some(result) = self.queue.finish(Err(&failure)) {
            self.latest_failure.clone_from(&result.reason);
            self.outputs.push_back(Output::Result(result));
        }
    }

    fn store(&mut self, note: AnchorNote) {
        self.note = Some(note);
        self.outputs.push_back(Output::Store(self.note));
    }

    fn stop(&mut self) {
        self.limiter.cut(self.now);
        self.zero_until = self.now + ZERO_TAIL;
        self.outputs.push_back(Output::Velocity(Velocity::ZERO));
    }
}
