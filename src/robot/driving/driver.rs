use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use super::command_queue::{Admission, CommandQueue, running};
use super::failure::Failure;
use super::hook::Hook;
use super::job::{Job, Request};
use super::locator::Locator;
use super::manoeuvre::Manoeuvre;
use super::result_cache::EpisodeAge;
use super::segment::Situation;
use super::velocity_limiter::VelocityLimiter;
use super::{Fix, Hold, HookCall, Input, Output, Settings, SettingsError, Velocity};
use crate::games::grid::PoseInTiles;
use crate::protocol::{Action, Command};

/// How long the agent or the odometry may be silent before the robot holds.
const SILENCE: Duration = Duration::from_millis(400);
/// How long zero is repeated after a stop, in case one is lost. Then `cmd_vel` is left to others.
const ZERO_TAIL: Duration = Duration::from_millis(500);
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
    locator: Locator,
    limiter: VelocityLimiter,
    hooks: HashMap<Action, Hook>,
    emergency_stop: Option<bool>,
    remembered_stop: bool,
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
            Input::Command(command) => self.hear(command),
            Input::Odometry(fix) => self.observe(fix),
            Input::CorrectedPose(fix) if fix.is_sane() => self.locator.correct(fix),
            Input::CorrectedPose(_) => {}
            Input::EmergencyStop(on) => self.emergency_stop = Some(on),
            Input::RememberedStop(on) => self.remembered_stop = on,
            Input::Hook { action, ready } => {
                self.hooks.insert(action, if ready { Hook::Ready } else { Hook::Missing });
            }
            Input::HookAnswered(call, outcome) => self.take_hook_answer(call, outcome),
            Input::ForgetAnchor => {
                self.interrupt(&Failure::AnchorForgotten);
                self.locator.forget_anchor();
            }
            Input::ClockStalled => self.clock_stalled = true,
            Input::Shutdown(cause) => self.fail(&Failure::Shutdown(cause)),
        }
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

    pub(crate) fn hears_odometry(&self) -> bool {
        self.locator.last_heard().is_some_and(|heard| self.now < heard + SILENCE)
    }

    /// What keeps the robot from moving, or would if it had a command.
    pub(crate) fn hold(&self) -> Option<Hold> {
        if self.emergency_stop.unwrap_or(self.remembered_stop) {
            Some(Hold::EmergencyStop)
        } else if self.clock_stalled {
            Some(Hold::ClockStalled)
        } else if !self.hears_odometry() {
            Some(if self.odometry_refused { Hold::BadOdometry } else { Hold::NoOdometry })
        } else {
            let is_silent = self.now >= self.last_heartbeat + SILENCE;
            (self.command().is_some() && is_silent).then_some(Hold::AgentSilent)
        }
    }

    fn set_time(&mut self, now: Duration) {
        if now > self.now {
            (self.now, self.clock_stalled) = (now, false);
        } else if self.now - now > CLOCK_JITTER {
            let jump = Failure::ClockJumped((self.now - now).as_secs_f64());
            (self.now, self.last_tick, self.zero_until) = (now, now, now);
            self.limiter = VelocityLimiter::default();
            self.locator.forget_odometry();
            self.interrupt(&jump);
        }
    }

    fn hear(&mut self, command: Command) {
        let episode = self.queue.results.enter(command.episode);
        if episode == EpisodeAge::New {
            self.interrupt(&Failure::NewEpisode(command.episode));
        }
        if command.robot != self.settings.robot {
            return;
        }
        if let EpisodeAge::Replaced(current) = episode {
            return self.refuse(command, &Failure::NewEpisode(current));
        }
        match self.queue.hear(&command, self.settings.tile_size) {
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

    fn observe(&mut self, fix: Fix) {
        self.odometry_refused = !fix.is_sane();
        if fix.is_sane()
            && let Err(jump) =
                self.locator.observe(self.now, fix, self.job.is_some(), &self.settings)
        {
            self.fail(&jump);
        }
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
        let hold = self.hold();
        if self.command().is_none() {
            if self.now < self.zero_until || hold == Some(Hold::EmergencyStop) {
                self.outputs.push_back(Output::Velocity(Velocity::ZERO));
            }
        } else if let Err(failure) = self.work(hold, elapsed.min(SILENCE)) {
            self.fail(&failure);
        }
    }

    fn work(&mut self, hold: Option<Hold>, elapsed: Duration) -> Result<(), Failure> {
        let Some(order) = self.queue.current() else { return Ok(()) };
        let unanchored = !self.locator.is_anchored();
        if unanchored && !order.may_anchor() {
            return Err(Failure::NoAnchor);
        }
        if hold.is_some() {
            self.stop();
            return Ok(());
        }
        if unanchored {
            self.locator.anchor_at(order.from);
        }
        let measured = self.locator.estimate().ok_or(Failure::NoAnchor)?;
        let job = match &mut self.job {
            Some(job) => job,
            none => {
                let manoeuvre = Manoeuvre::new(order, measured.pose, &self.settings)?;
                self.outputs.push_back(Output::Result(running(&order.command)));
                none.insert(Job::new(manoeuvre, unanchored))
            }
        };
        let predicted = self.limiter.predict(self.now, measured, &self.settings);
        let velocity = self.limiter.velocity();
        let situation = Situation { elapsed, measured, predicted, velocity };
        let hook = self.hooks.get(&order.command.action).copied().unwrap_or_default();
        match job.step(order, hook, &situation, &self.settings)? {
            Request::Drive(wanted) => {
                self.limiter.ease(self.now, wanted, &self.settings);
                self.outputs.push_back(Output::Velocity(self.limiter.velocity()));
            }
            Request::CallHook => self.outputs.push_back(Output::CallHook((&order.command).into())),
            Request::Succeed => self.succeed(),
        }
        Ok(())
    }

    fn report_running(&mut self) {
        let result = self.command().map(running);
        self.outputs.extend(result.map(Output::Result));
    }

    fn succeed(&mut self) {
        self.stop();
        self.job = None;
        self.outputs.extend(self.queue.finish(Ok(())).map(Output::Result));
    }

    /// Fails what is unfinished, and leaves an idle robot alone.
    fn interrupt(&mut self, failure: &Failure) {
        if self.command().is_some() {
            self.fail(failure);
        }
    }

    /// Stops, then fails every unfinished order, since each counts on the one before.
    fn fail(&mut self, failure: &Failure) {
        self.stop();
        self.job = None;
        while let Some(result) = self.queue.finish(Err(failure)) {
            self.outputs.push_back(Output::Result(result));
        }
    }

    fn stop(&mut self) {
        self.limiter.cut(self.now);
        self.zero_until = self.now + ZERO_TAIL;
        self.outputs.push_back(Output::Velocity(Velocity::ZERO));
    }
}
