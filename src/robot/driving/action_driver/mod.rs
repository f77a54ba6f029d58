//! Drives a robot that has an action server of its own, and follows the rules for steps for it.

mod goal;
mod io;
mod note;
mod reports;

use std::collections::VecDeque;
use std::time::Duration;

use womper_core::protocol::{Command, CommandResult, Finding, FloorState, Message, SharedControl};

use self::goal::{OpenGoal, is_sent_only_once};
pub use self::io::{ActionInput, ActionOutput, GoalEvent};
pub use self::note::ActionNote;
use self::note::Place;
pub(crate) use self::reports::ACTION_DRIVER_LINE;
use super::commands::{
    Admission, CommandQueue, EpisodeStatus, HEARTBEAT_TIMEOUT, Roles, WAIT_FOR_COMMAND,
};
use super::context::Context;
use super::failure::Failure;
use super::order::Order;
use super::report_schedule::ReportSchedule;
use super::safety_gate::{OtherRobots, Rivals, SimulationFilter, check_on_floor};
use super::segment::MotionRequest;
use super::{Hold, Settings, SettingsError};
use crate::geometry::{PoseInMetres, Velocity};

const BUSY_TICK: Duration = Duration::from_millis(50);
const IDLE_TICK: Duration = Duration::from_millis(250);
/// How long DDS gets to bring an earlier stop or pause, and to show this driver to a new server.
const LISTENING_TIME: Duration = Duration::from_secs(1);
/// For this long, a new server is told to cancel whatever a killed driver may have left it.
const CLEARING_TIME: Duration = Duration::from_millis(500);
/// A move is checked for other robots at this many points.
const PATH_POINTS: u8 = 100;

/// A [state machine](womper_core#state-machines), on a clock that never goes back.
#[derive(Debug, Default)]
pub struct ActionDriver {
    /// New at each start of a driver.
    id: u64,
    cx: Context,
    goal_timeout: Duration,
    started_at: Option<Duration>,
    last_tick: Duration,
    queue: CommandQueue,
    roles: Roles,
    control: SharedControl,
    rivals: Rivals,
    other_robots: OtherRobots,
    simulation: SimulationFilter,
    schedule: ReportSchedule,
    is_stopped: bool,
    server_found_at: Option<Duration>,
    last_heartbeat: Duration,
    /// How long a missing command has been the only reason to hold.
    waited_for_command: Duration,
    /// The current command has been sent as a goal at least once.
    has_begun: bool,
    goal: Option<OpenGoal>,
    cancel_due: Duration,
    /// It stays until the robot is anchored, since the next stop would fail too.
    cancel_finding: Option<Finding>,
    note: ActionNote,
    /// The note is an earlier driver's, and its game is not known to be still on. Between games a
    /// robot may have been carried anywhere.
    is_note_stale: bool,
    latest_failure: Option<Failure>,
    outputs: VecDeque<ActionOutput>,
}

impl ActionDriver {
    /// A goal fails after `goal_timeout` seconds.
    pub fn new(settings: Settings, goal_timeout: f64, id: u64) -> Result<Self, SettingsError> {
        settings.check()?;
        SettingsError::check("goal_timeout", goal_timeout, 0.1..=3600.0)?;
        Ok(Self {
            id,
            cx: Context { settings, ..Context::default() },
            goal_timeout: Duration::from_secs_f64(goal_timeout),
            note: ActionNote { place: Place::Start, ..ActionNote::default() },
            ..Self::default()
        })
    }

    pub fn handle_input(&mut self, now: Duration, input: ActionInput) {
        self.cx.now = now;
        self.started_at.get_or_insert(now);
        match input {
            ActionInput::Tick => self.tick(),
            ActionInput::Message(message) => self.handle_message(message),
            ActionInput::EmergencyStop(is_on) => {
                if is_on && !self.is_stopped && self.goal.is_none() {
                    // The server may have a goal that this driver does not know of.
                    self.send_cancel_if_due();
                }
                self.is_stopped = is_on;
            }
            ActionInput::Server(true) => _ = self.server_found_at.get_or_insert(now),
            ActionInput::Server(false) => {
                self.server_found_at = None;
                self.handle_server_gone();
            }
            ActionInput::Goal(event) => self.handle_goal_event(event),
            ActionInput::Restore(note) => {
                self.is_note_stale = note.place == Place::LatestGoal;
                self.note = note;
            }
            ActionInput::StoreFailed(why) => self.handle_store_failure(why),
            ActionInput::Anchor => self.anchor(),
            ActionInput::Shutdown(cause) => self.fail(Failure::Shutdown(cause)),
        }
        self.watch_goal();
    }

    pub fn poll_output(&mut self) -> Option<ActionOutput> {
        self.outputs.pop_front()
    }

    pub fn next_tick(&self) -> Duration {
        let is_busy = self.command().is_some() || self.goal.is_some();
        self.last_tick + if is_busy { BUSY_TICK } else { IDLE_TICK }
    }

    /// The command that is being carried out, or held.
    pub fn command(&self) -> Option<&Command> {
        self.queue.current().map(|order| &order.command)
    }

    /// What keeps the robot from moving, or would if it had a command.
    pub fn hold(&self) -> Option<Hold> {
        let (now, command) = (self.cx.now, self.command());
        // The first SENSE is step 0, and goes with step 1.
        let is_allowed = |it: &Command| self.control.allows(it.episode, it.step.max(1));
        if self.is_stopped {
            Some(Hold::EmergencyStop)
        } else if !command.map_or(!self.control.is_paused(), is_allowed) {
            Some(Hold::Paused)
        } else if let Some(hold) = self.rivals.hold() {
            Some(hold)
        } else if self.is_starting() {
            Some(Hold::Starting)
        } else if self.server_found_at.is_none() {
            Some(Hold::NoServer)
        } else if command.is_some() && now >= self.last_heartbeat + HEARTBEAT_TIMEOUT {
            Some(Hold::AgentSilent)
        } else if self.queue.has_gap() && !command.is_some_and(|it| self.note.leads_to(it)) {
            Some(Hold::CommandMissing)
        } else {
            self.other_robots.blocker().map(|name| Hold::RobotInTheWay(name.into()))
        }
    }

    fn is_starting(&self) -> bool {
        self.server_found_at.or(self.started_at).is_none_or(|at| self.cx.now < at + LISTENING_TIME)
    }

    fn handle_message(&mut self, message: Message) {
        let settings = &self.cx.settings;
        if self.simulation.refuses(&message, &self.cx) {
            return;
        }
        match message {
            Message::Command(command) => {
                let role = self.roles.role(Some(command.episode), settings);
                self.handle_command(&command, role == Some(&command.robot));
            }
            Message::SetupCommand(command) => {
                self.handle_command(&command, command.robot == settings.robot);
            }
            Message::GameSetup(setup) => self.roles.hear(setup),
            Message::Control(control) => {
                self.control.merge(&control);
                if self.command().is_some_and(|it| self.control.has_ended(it.episode)) {
                    self.fail(Failure::GameEnded);
                }
                self.schedule.hear_control(&control, &self.control.message().unwrap_or_default());
            }
            Message::Status(status) => self.rivals.hear_agent(status.agent_id),
            Message::RobotState(report) => {
                self.rivals.hear_driver(&report, &settings.robot, self.id);
                self.other_robots.observe_report(&report, self.goal.is_some(), &self.cx);
            }
            Message::FloorState(floor) => self.handle_floor(&floor),
            _ => {}
        }
    }

    fn handle_floor(&mut self, floor: &FloorState) {
        self.other_robots.observe_table(&floor.robots, &self.cx);
        if self.cx.hear_floor(floor) {
            self.store(ActionNote { place: Place::Unknown, ..self.note.clone() });
        }
    }

    fn handle_command(&mut self, command: &Command, is_ours: bool) {
        let episode = self.queue.enter_episode(command.episode, &self.control);
        if episode == EpisodeStatus::New {
            self.fail(Failure::NewEpisode(command.episode));
        }
        self.is_note_stale &= self.note.latest_in(command.episode).is_none();
        if !is_ours {
            return;
        }
        if let Some(failure) = self.queue.refusal(command.episode, &episode) {
            let result = self.queue.refuse(command, &failure);
            return self.answer(result);
        }
        // Only the note knows what an earlier driver has finished.
        if self.note.has_done(command) {
            return self.answer(command.result(Ok(())));
        }
        match self.queue.hear(command, self.has_begun, self.cx.settings.tile_size) {
            Admission::Wanted => {
                self.last_heartbeat = self.cx.now;
                self.report_running();
                self.advance();
            }
            Admission::Answered(result) => self.answer(result),
            Admission::Stale => {}
            Admission::Refused(failure) => {
                let result = self.queue.refuse(command, &failure);
                self.fail(failure);
                self.answer(result);
            }
        }
    }

    fn tick(&mut self) {
        let now = self.cx.now;
        let elapsed = (now - std::mem::replace(&mut self.last_tick, now)).min(IDLE_TICK);
        self.rivals.count_down(elapsed);
        if self.server_found_at.is_some_and(|at| now < at + CLEARING_TIME) {
            self.send_cancel_if_due();
        }
        match (self.hold(), self.command()) {
            (Some(Hold::CommandMissing), Some(command))
                if self.waited_for_command >= WAIT_FOR_COMMAND =>
            {
                self.fail(Failure::Skipped(command.step));
            }
            (Some(Hold::CommandMissing), _) => self.waited_for_command += elapsed,
            (Some(_), _) => {}
            (None, _) => self.waited_for_command = Duration::ZERO,
        }
        self.advance();
    }

    /// Sends the current command as a goal, unless something holds it back.
    fn advance(&mut self) {
        let Some(order) = self.queue.current().cloned() else { return };
        self.other_robots.check(&whole_motion(&order), &self.cx);
        if self.goal.is_some() || self.hold().is_some() {
            return;
        }
        if !self.has_begun
            && let Err(failure) = self.check_start(&order)
        {
            return self.fail(failure.with_anchor_advice(self.cx.home));
        }
        self.has_begun = true;
        self.latest_failure = None;
        self.send_goal(order);
    }

    /// Fails unless the robot is known to stand where `order` starts, and not to have done it.
    fn check_start(&self, order: &Order) -> Result<(), Failure> {
        let (command, settings) = (&order.command, &self.cx.settings);
        let latest = self.note.latest_in(command.episode);
        if is_sent_only_once(command.action) && latest.is_some_and(|it| it.step == command.step) {
            return Err(Failure::MayHaveHappened(command.action));
        }
        let expected = command.pose_before();
        match self.pose() {
            None if self.note.place == Place::Start && latest.is_none() && order.may_anchor() => {}
            None => return Err(Failure::NoAnchor),
            Some(found) => {
                if found.distance_to(expected) * settings.tile_size > settings.pose_tolerance() {
                    return Err(Failure::Elsewhere { expected, found });
                }
            }
        }
        self.cx.floor.map_or(Ok(()), |floor| check_on_floor(order, floor, settings))
    }

    fn anchor(&mut self) {
        self.fail(Failure::AnchorForgotten);
        // A server that was restarted in mid-goal never reports that goal's end.
        if self.goal.take().is_some() {
            // It is cancelled all the same, as at a start.
            self.server_found_at = self.server_found_at.and(Some(self.cx.now));
        }
        self.is_note_stale = false;
        self.cancel_finding = None;
        self.latest_failure = None;
        self.store(ActionNote { place: Place::Start, ..self.note.clone() });
    }

    fn store(&mut self, note: ActionNote) {
        self.note = note.clone();
        self.outputs.push_back(ActionOutput::Store(note));
    }

    fn report_running(&mut self) {
        if let Some(command) = self.command().filter(|_| self.has_begun && self.goal.is_some()) {
            self.answer(CommandResult { running: true, ok: false, ..command.result(Ok(())) });
        }
    }

    /// The percept goes with each copy of its result, since either may be lost.
    fn answer(&mut self, result: CommandResult) {
        let percept = self.note.percept.filter(|percept| {
            result.ok && (percept.episode, percept.step) == (result.episode, result.step)
        });
        let messages = std::iter::once(Message::Result(result));
        let messages = messages.chain(percept.map(Message::RobotPercept));
        self.outputs.extend(messages.map(ActionOutput::Message));
    }

    fn succeed(&mut self) {
        self.end_command();
        if let Some(result) = self.queue.finish(Ok(())) {
            self.answer(result);
        }
    }

    /// Cancels the goal, then fails every unfinished order, since each depends on the previous one.
    fn fail(&mut self, failure: Failure) {
        self.cancel_goal();
        self.end_command();
        while let Some(result) = self.queue.finish(Err(&failure)) {
            self.latest_failure = Some(failure.clone());
            self.answer(result);
        }
    }

    fn end_command(&mut self) {
        self.has_begun = false;
        self.waited_for_command = Duration::ZERO;
        self.other_robots.clear();
    }
}

/// All the floor that `order` sweeps, since the driver cannot know how far the robot has come.
fn whole_motion(order: &Order) -> MotionRequest {
    let point = |index: u8| -> PoseInMetres {
        order.from.toward(order.to, f64::from(index) / f64::from(PATH_POINTS), 0.0)
    };
    MotionRequest {
        velocity: Velocity { linear: order.from.distance_to(order.to), angular: 0.0 },
        pose: order.from,
        path: (1..=PATH_POINTS).map(point).collect(),
        has_neighbours: order.has_neighbours(),
    }
}
