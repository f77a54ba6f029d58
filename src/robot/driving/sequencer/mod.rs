//! Which command is being carried out, and how far it has come.

mod between_commands;
mod job;

use std::collections::HashMap;
use std::time::Duration;

use womper_core::games::grid::PoseInTiles;
use womper_core::protocol::{Action, Command, CommandResult, Control, SharedControl, UNNUMBERED};

use self::between_commands::{BetweenCommands, RolledOn};
pub(super) use self::job::JobStep;
use self::job::{Hook, Job};
use super::commands::{
    Admission, CommandQueue, EpisodeStatus, HEARTBEAT_TIMEOUT, Roles, WAIT_FOR_COMMAND,
};
use super::context::Context;
use super::failure::Failure;
use super::itinerary::Itineraries;
use super::manoeuvre::Manoeuvre;
use super::order::Order;
use super::safety_gate::{SequencerStatus, check_on_floor};
use super::segment::ControlState;
use super::{Hold, HookCall, Output, Settings};
use crate::geometry::PoseInMetres;

/// How far a half turn may shift a robot that skids, in metres.
const TURN_SHIFT: f64 = 0.06;

/// Carries out each command once and in order. It only requests velocities, which the safety gate
/// then sends or withholds.
#[derive(Debug, Default)]
pub(super) struct Sequencer {
    pub roles: Roles,
    pub control: SharedControl,
    queue: CommandQueue,
    /// The progress of the queue's current order, once that order has begun.
    job: Option<Job>,
    /// The job was paused, so the robot may have been teleoperated.
    was_paused: bool,
    pub itineraries: Itineraries,
    pub between_commands: Option<BetweenCommands>,
    hooks: HashMap<Action, Hook>,
    /// The game in which an earlier driver drove this robot.
    pub inherited_episode: Option<u32>,
    last_heartbeat: Duration,
    /// How long a missing command has been the only reason to hold.
    waited_for_command: Duration,
    /// Why the latest command failed. `None` once another command has begun.
    pub latest_failure: Option<Failure>,
}

impl Sequencer {
    /// The command that is being carried out, or held.
    pub fn command(&self) -> Option<&Command> {
        self.queue.current().map(|order| &order.command)
    }

    pub fn has_unfinished_work(&self) -> bool {
        self.command().is_some() || self.is_moving_between_commands()
    }

    /// Whether only the driver can be moving the robot.
    pub fn is_in_control(&self) -> bool {
        self.job.is_some() && !self.was_paused || self.is_moving_between_commands()
    }

    pub fn status(&self, cx: &Context) -> SequencerStatus {
        let is_overdue = cx.now >= self.last_heartbeat + HEARTBEAT_TIMEOUT;
        SequencerStatus {
            is_under_way: self.job.is_some() || self.is_moving_between_commands(),
            is_paused: self.is_paused(),
            is_agent_silent: self.command().is_some() && is_overdue,
            is_command_missing: self.queue.has_gap() && !self.may_join_game(&cx.settings),
        }
    }

    /// Fails if `control` ends the current command's game.
    pub fn hear_control(&mut self, control: &Control) -> Result<(), Failure> {
        self.control.merge(control);
        match self.command() {
            Some(command) if self.control.has_ended(command.episode) => Err(Failure::GameEnded),
            _ => Ok(()),
        }
    }

    /// Call after every input, so that even a pause between two ticks is noticed.
    pub fn notice_pause(&mut self) {
        self.was_paused |= self.job.is_some() && self.is_paused();
    }

    pub fn set_hook(&mut self, action: Action, is_ready: bool) {
        self.hooks.insert(action, if is_ready { Hook::Ready } else { Hook::Missing });
    }

    pub fn awaits_hook(&self, call: HookCall) -> bool {
        self.job.as_ref().is_some_and(Job::awaits_hook)
            && self.command().map(HookCall::from) == Some(call)
    }

    /// The robot has been put back on its start, so the game that it was driven in cannot go on.
    pub fn start_afresh(&mut self, driven_episode: Option<u32>) {
        self.latest_failure = None;
        if let Some(episode) = driven_episode {
            self.queue.results.mark_failed(episode);
        }
    }

    pub fn enter_episode(&mut self, episode: u32) -> EpisodeStatus {
        self.queue.enter_episode(episode, &self.control)
    }

    /// Queues or answers a command for this robot. `start` is where the robot is to be put back.
    pub fn admit(
        &mut self,
        command: &Command,
        episode: EpisodeStatus,
        start: Option<PoseInTiles>,
        cx: &Context,
    ) -> Admission {
        let is_open = matches!(episode, EpisodeStatus::Current | EpisodeStatus::New);
        let refusal = match self.queue.refusal(command.episode, &episode) {
            Some(_) if is_open && cx.locator.needs_anchor() => {
                Some(Failure::NoAnchor.with_anchor_advice(start))
            }
            refusal => refusal,
        };
        if let Some(failure) = refusal {
            return Admission::Answered(self.queue.refuse(command, &failure));
        }
        let admission = self.queue.hear(command, self.job.is_some(), cx.settings.tile_size);
        match (&admission, &mut self.between_commands) {
            (Admission::Wanted, _) => self.last_heartbeat = cx.now,
            (Admission::Answered(_), Some(motion))
                if command.step.checked_add(1) == Some(motion.next.command.step) =>
            {
                motion.last_heartbeat = cx.now;
            }
            _ => {}
        }
        admission
    }

    pub fn refuse(&mut self, command: &Command, failure: &Failure, cx: &mut Context) {
        cx.emit(Output::Result(self.queue.refuse(command, failure)));
    }

    /// Tells the agent that the current command is running, if its job has begun.
    pub fn report_running(&self, cx: &mut Context) {
        if self.job.is_some()
            && let Some(command) = self.command()
        {
            let running = CommandResult { running: true, ok: false, ..command.result(Ok(())) };
            cx.emit(Output::Result(running));
        }
    }

    /// Fails if the current order can never run: the anchor or an earlier command is lost.
    pub fn check_current_order(
        &mut self,
        hold: Option<&Hold>,
        elapsed: Duration,
        cx: &Context,
    ) -> Result<(), Failure> {
        let Some(order) = self.queue.current() else { return Ok(()) };
        order.check_anchor(&cx.locator)?;
        match hold {
            Some(Hold::CommandMissing) if self.waited_for_command >= WAIT_FOR_COMMAND => {
                return Err(Failure::Skipped(order.command.step));
            }
            Some(Hold::CommandMissing) => self.waited_for_command += elapsed,
            Some(_) => {}
            None => self.waited_for_command = Duration::ZERO,
        }
        Ok(())
    }

    /// Begins the current order's job, unless that has begun already.
    pub fn begin_job(&mut self, cx: &mut Context) -> Result<(), Failure> {
        let (None, Some(order)) = (&self.job, self.queue.current()) else { return Ok(()) };
        let mut order = order.clone();
        let (episode, action) = (order.command.episode, order.command.action);
        let between = self.between_commands.take();
        let rolled_on = between.map(|it| it.hand_over(&order.command)).transpose()?.flatten();
        let makes_anchor = cx.locator.needs_anchor();
        let pose = order.anchor(&mut cx.locator)?;
        // With board poses a restarted driver needs no anchor, so only these two checks stop it
        // from repeating a shot or a game.
        let is_measured = cx.settings.localization.uses_board_poses();
        let guards_hook = is_measured && self.hooks.contains_key(&action);
        if guards_hook && order.command.started {
            return Err(Failure::HookMayHaveRun(action));
        }
        let is_inherited = episode != UNNUMBERED && self.inherited_episode == Some(episode);
        if is_measured && is_inherited && order.may_anchor() {
            return Err(Failure::Replayed);
        }
        if let Some((jump, _)) = self.itineraries.find(&order.command) {
            order = jump.smooth(order, pose, &cx.settings);
        }
        let manoeuvre = match rolled_on {
            Some(RolledOn { previous, is_expected }) => {
                let manoeuvre = Manoeuvre::under_way(&order, is_expected, pose, &cx.settings)?;
                order = if is_expected { order.rolled_into(previous, pose) } else { order };
                manoeuvre
            }
            None => Manoeuvre::new(&order, pose, &cx.settings)?,
        };
        if let Some(floor) = cx.floor {
            check_on_floor(&order, floor, &cx.settings)?;
        }
        self.latest_failure = None;
        self.job = Some(Job::new(manoeuvre, makes_anchor || guards_hook));
        self.queue.orders[0] = order;
        self.report_running(cx);
        Ok(())
    }

    /// One tick of the current job, if there is a job.
    pub fn step_job(&mut self, state: &ControlState) -> Result<Option<JobStep>, Failure> {
        let (Some(order), Some(job)) = (self.queue.current(), &mut self.job) else {
            return Ok(None);
        };
        if std::mem::take(&mut self.was_paused) {
            job.resume(order, state)?;
        }
        let hook = self.hooks.get(&order.command.action).copied().unwrap_or(Hook::Unused);
        job.step(order, hook, state).map(Some)
    }

    /// Lets the current step succeed while the robot is under way, if it is on the step's tile and
    /// the itinerary leads on from there. The next command can then come before the robot brakes.
    pub fn try_to_roll_on(&mut self, pose: PoseInMetres, cx: &mut Context) {
        let Some(order) = self.queue.current() else { return };
        if order.may_roll_on(pose, &cx.settings)
            && let Some(next) = self.itineraries.roll_on_from(&order.command)
            && self.control.allows(next.episode, next.step)
            && let Ok(next) = Order::new(next, cx.settings.tile_size)
            && let Some(rest) = self.job.take().and_then(Job::into_manoeuvre)
        {
            let heartbeat = self.last_heartbeat;
            self.between_commands =
                Some(BetweenCommands::rolling_on(next, order.clone(), rest, heartbeat));
            cx.locator.end_command();
            self.succeed(cx);
        }
    }

    pub fn succeed(&mut self, cx: &mut Context) {
        self.job = None;
        self.was_paused = false;
        if let Some(result) = self.queue.finish(Ok(())) {
            cx.emit(Output::Result(result));
        }
    }

    /// Fails every unfinished order, since each order depends on the previous one.
    pub fn fail(&mut self, failure: &Failure, cx: &mut Context) {
        self.job = None;
        self.was_paused = false;
        self.waited_for_command = Duration::ZERO;
        self.between_commands.iter_mut().for_each(|motion| motion.fail(failure));
        while let Some(result) = self.queue.finish(Err(failure)) {
            self.latest_failure = Some(failure.clone());
            cx.emit(Output::Result(result));
        }
    }

    /// Takes another robot's command, and plans an early turn if the next jump is this robot's.
    pub fn plan_early_turn(&mut self, command: &Command, cx: &Context) {
        let Some((jump, Some(next))) = self.itineraries.find(command) else { return };
        let (first, start, settings) = (next.first(), next.curve.start(), &cx.settings);
        if let Some(turn) = &mut self.between_commands
            && turn.next.command == *first
        {
            turn.last_heartbeat = cx.now;
            return;
        }
        // Only board poses can reveal a skid, so only with them is room left for one.
        let may_swing_out = settings.localization.uses_board_poses()
            && jump.curve.distance_to(start) < 2.0 * settings.robot_radius + TURN_SHIFT;
        let is_due = self.roles.role(Some(first.episode), settings) == Some(&first.robot)
            && self.queue.results.latest.as_ref().map_or(0, |latest| latest.leg) + 1 == first.leg
            && self.command().is_none();
        if is_due
            && !may_swing_out
            && let Ok(first) = Order::new(first, settings.tile_size)
        {
            self.between_commands = Some(BetweenCommands::early_turn(first, start, cx.now));
        }
    }

    /// The role that jumps after the current command's jump, and so may turn meanwhile.
    pub fn next_jumper(&self) -> Option<&str> {
        let (_, next) = self.itineraries.find(self.command()?)?;
        Some(&next?.first().robot)
    }

    /// Starts, pauses or ends the motion between commands. Returns whether it may move the robot.
    pub fn update_between_commands(&mut self, hold: Option<&Hold>, cx: &mut Context) -> bool {
        let is_paused = self.is_paused();
        let Some(motion) = &mut self.between_commands else { return false };
        let episode = motion.next.command.episode;
        let is_allowed = hold.is_none() && cx.now < motion.last_heartbeat + HEARTBEAT_TIMEOUT;
        if self.control.has_ended(episode) || self.queue.results.has_failed(episode) {
            motion.end();
        } else if is_paused {
            motion.pause();
        } else if is_allowed {
            motion.try_start(cx);
        }
        is_allowed && motion.is_moving()
    }

    fn is_moving_between_commands(&self) -> bool {
        self.between_commands.as_ref().is_some_and(BetweenCommands::is_moving)
    }

    fn is_paused(&self) -> bool {
        match self.command() {
            Some(command) => !self.control.allows(command.episode, command.step),
            None => self.control.is_paused(),
        }
    }

    /// Whether a restarted driver may join a game in its middle. The pose must be measured, and the
    /// earlier steps done: a Hot Spot agent waits for each step, but percepts may have run ahead.
    fn may_join_game(&self, settings: &Settings) -> bool {
        let earlier_steps_done = |order: &Order| order.command.started || order.has_neighbours();
        settings.localization.uses_board_poses()
            && self.queue.results.latest.is_none()
            && self.queue.current().is_some_and(earlier_steps_done)
    }
}
