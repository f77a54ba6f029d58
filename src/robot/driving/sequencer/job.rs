//! One order from its start to its result: anchor, manoeuvre, then the hook.

use std::time::Duration;

use crate::robot::driving::Settings;
use crate::robot::driving::failure::Failure;
use crate::robot::driving::hook::Hook;
use crate::robot::driving::manoeuvre::Manoeuvre;
use crate::robot::driving::order::Order;
use crate::robot::driving::segment::{Progress, Situation};
use crate::robot::geometry::{PoseInMetres, Velocity};

/// How long a job that made the anchor waits to hear `started` before it moves. Until the agent
/// sets that, a restarted driver would anchor again and do the job a second time. The wait ends
/// because a person who types commands never sets it.
const WAIT_BEFORE_MOVING: Duration = Duration::from_millis(200);
/// The same wait before a hook is called. It is longer, since a shot cannot be taken back.
const WAIT_BEFORE_HOOK: Duration = Duration::from_secs(1);

/// What a job asks of the driver after a tick.
#[derive(Debug, PartialEq)]
pub(super) enum Request {
    Drive(Velocity),
    CallHook,
    Succeed,
}

#[derive(Debug)]
enum Phase {
    Moving(Manoeuvre),
    /// The robot is on its target. Holds [`Job::worked`] at the moment when it arrived.
    Arrived(Duration),
    /// The hook has been called. Holds [`Job::worked`] at the moment of the call.
    Called(Duration),
}

#[derive(Debug)]
pub(super) struct Job {
    phase: Phase,
    made_anchor: bool,
    /// The time spent on it, without holds.
    worked: Duration,
}

impl Job {
    pub(super) fn new(manoeuvre: Manoeuvre, made_anchor: bool) -> Self {
        Self { phase: Phase::Moving(manoeuvre), made_anchor, worked: Duration::ZERO }
    }

    /// Carries on from wherever the robot now stands, which may have been driven by hand.
    pub(super) fn resume(
        &mut self,
        order: &Order,
        pose: PoseInMetres,
        settings: &Settings,
    ) -> Result<(), Failure> {
        if !self.awaits_hook() {
            self.phase = Phase::Moving(Manoeuvre::resume(order, pose, settings)?);
        }
        Ok(())
    }

    /// As [`Manoeuvre::path_ahead`].
    pub(super) fn path_ahead(&self, at: &Situation, settings: &Settings) -> Vec<PoseInMetres> {
        match &self.phase {
            Phase::Moving(manoeuvre) => manoeuvre.path_ahead(at, settings),
            Phase::Arrived(_) | Phase::Called(_) => Vec::new(),
        }
    }

    pub(super) fn awaits_hook(&self) -> bool {
        matches!(self.phase, Phase::Called(_))
    }

    pub(super) fn step(
        &mut self,
        order: &Order,
        hook: Hook,
        at: &Situation,
        settings: &Settings,
    ) -> Result<Request, Failure> {
        const WAIT: Request = Request::Drive(Velocity::ZERO);
        self.worked += at.elapsed;
        let worked = self.worked;
        let unconfirmed = self.made_anchor && !order.command.started;
        let overdue = |since: Duration| (worked - since).as_secs_f64() > settings.hook_timeout;
        let action = order.command.action;
        match &mut self.phase {
            Phase::Moving(_) if unconfirmed && worked < WAIT_BEFORE_MOVING => Ok(WAIT),
            Phase::Moving(manoeuvre) => match manoeuvre.step(order, at, settings)? {
                Progress::Going(velocity) => Ok(Request::Drive(velocity)),
                Progress::Done if hook == Hook::Unused => Ok(Request::Succeed),
                Progress::Done => {
                    self.phase = Phase::Arrived(worked);
                    Ok(WAIT)
                }
            },
            Phase::Arrived(_) if unconfirmed && worked < WAIT_BEFORE_HOOK => Ok(WAIT),
            Phase::Arrived(_) if hook == Hook::Ready => {
                self.phase = Phase::Called(worked);
                Ok(Request::CallHook)
            }
            Phase::Arrived(since) if overdue(*since) => Err(Failure::HookMissing(action)),
            Phase::Called(since) if overdue(*since) => Err(Failure::HookSilent(action)),
            Phase::Arrived(_) | Phase::Called(_) => Ok(WAIT),
        }
    }
}
