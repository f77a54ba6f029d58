//! The progress of one order: the manoeuvre, then the action's hook.

use std::time::Duration;

use womper_core::protocol::Action;

use crate::driving::failure::Failure;
use crate::driving::manoeuvre::Manoeuvre;
use crate::driving::order::Order;
use crate::driving::segment::{ControlState, MotionRequest};
use crate::driving::{HookCall, Settings};

/// How long a job that needs confirmation waits for `started` before moving. Until the agent sets
/// that flag, a restarted driver would do the job again. The wait is limited because a person who
/// types commands never sets the flag.
const WAIT_BEFORE_MOVING: Duration = Duration::from_millis(200);
/// The same wait before a hook is called: longer, since a shot cannot be taken back.
const WAIT_BEFORE_HOOK: Duration = Duration::from_secs(1);

/// The availability of one action's hook.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Hook {
    /// The robot has no such hook, so the action needs only the right pose.
    Unused,
    /// The hook's server has not been seen. A call now would be lost, and cannot be repeated.
    Missing,
    Ready,
}

/// The outcome of one tick of the current job.
#[derive(Debug)]
pub(in crate::driving) enum JobStep {
    Drive(MotionRequest),
    CallHook(HookCall),
    Done,
}

#[derive(Debug)]
enum Phase {
    Moving(Manoeuvre),
    /// The robot is on its target. Holds [`Job::active_time`] at the moment when it arrived.
    Arrived(Duration),
    /// The hook has been called. Holds [`Job::active_time`] at the moment of the call.
    Called(Duration),
}

#[derive(Debug)]
pub(super) struct Job {
    phase: Phase,
    /// Nothing but `started` would stop a restarted driver from repeating this job.
    needs_confirmation: bool,
    /// The time spent on the job, not counting holds.
    active_time: Duration,
    /// The closest that the robot has come to its target, in metres.
    closest: f64,
}

impl Job {
    pub fn new(manoeuvre: Manoeuvre, needs_confirmation: bool) -> Self {
        let phase = Phase::Moving(manoeuvre);
        Self { phase, needs_confirmation, active_time: Duration::ZERO, closest: f64::INFINITY }
    }

    /// What is left of the motion, for a step that succeeds while the robot is under way.
    pub fn into_manoeuvre(self) -> Option<Manoeuvre> {
        if let Phase::Moving(manoeuvre) = self.phase { Some(manoeuvre) } else { None }
    }

    /// Resumes from the robot's present pose, since the robot may have been teleoperated.
    pub fn resume(&mut self, order: &Order, state: &ControlState) -> Result<(), Failure> {
        if !self.awaits_hook() {
            let manoeuvre = Manoeuvre::resume(order, state.measured.pose, state.settings)?;
            self.phase = Phase::Moving(manoeuvre);
        }
        Ok(())
    }

    pub fn awaits_hook(&self) -> bool {
        matches!(self.phase, Phase::Called(_))
    }

    pub fn step(
        &mut self,
        order: &Order,
        hook: Hook,
        state: &ControlState,
    ) -> Result<JobStep, Failure> {
        let settings = state.settings;
        let wait = JobStep::Drive(order.standing_still(state));
        if order.is_among_movers(settings) && order.command.action == Action::Move {
            self.check_not_set_back(state.measured.pose.distance_to(order.to), settings)?;
        }
        self.active_time += state.elapsed;
        let active_time = self.active_time;
        let unconfirmed = self.needs_confirmation && !order.command.started;
        let overdue = |since: Duration| (active_time - since).as_secs_f64() > settings.hook_timeout;
        let action = order.command.action;
        match &mut self.phase {
            Phase::Moving(_) if unconfirmed && active_time < WAIT_BEFORE_MOVING => Ok(wait),
            Phase::Moving(manoeuvre) => match manoeuvre.step(order, state)? {
                Some(request) => Ok(JobStep::Drive(request)),
                None if hook == Hook::Unused => Ok(JobStep::Done),
                None => {
                    self.phase = Phase::Arrived(active_time);
                    Ok(wait)
                }
            },
            Phase::Arrived(_) if unconfirmed && active_time < WAIT_BEFORE_HOOK => Ok(wait),
            Phase::Arrived(_) if hook == Hook::Ready => {
                self.phase = Phase::Called(active_time);
                Ok(JobStep::CallHook(HookCall::from(&order.command)))
            }
            Phase::Arrived(since) if overdue(*since) => Err(Failure::HookMissing(action)),
            Phase::Called(since) if overdue(*since) => Err(Failure::HookSilent(action)),
            Phase::Arrived(_) | Phase::Called(_) => Ok(wait),
        }
    }

    /// Other robots cross the floor that this robot has reported leaving, so it must not be carried
    /// back and drive there again. Only near its target may it back up by itself.
    fn check_not_set_back(&mut self, distance: f64, settings: &Settings) -> Result<(), Failure> {
        self.closest = self.closest.min(distance);
        let limit = (self.closest + settings.pose_tolerance()).max(settings.tile_size / 2.0);
        if distance > limit { Err(Failure::Moved(distance - self.closest)) } else { Ok(()) }
    }
}
