//! With `smooth`, what a robot does on its own tile while it has no command: it turns early toward
//! its next jump, or it rolls on to the end of a step that has succeeded already.

use std::time::Duration;

use womper_core::protocol::{Action, Command};

use super::anchoring::{anchor, check_anchor};
use super::command_queue::HEARTBEAT_TIMEOUT;
use crate::driving::Settings;
use crate::driving::context::Context;
use crate::driving::failure::Failure;
use crate::driving::itinerary::is_announced_as;
use crate::driving::manoeuvre::Manoeuvre;
use crate::driving::order::Order;
use crate::driving::segment::{ControlState, MotionRequest};
use crate::geometry::PoseInMetres;
use crate::localization::Locator;

/// A motion with no command of its own. Any hold or pause stops it. Its heartbeat is the command
/// that the agent repeats meanwhile.
#[derive(Debug)]
pub(super) struct BetweenCommands {
    /// The robot's next order, as the itinerary has it.
    next: Order,
    motion: Order,
    /// Whether `motion` is the rest of the previous step, rather than an early turn.
    is_rolling_on: bool,
    last_heartbeat: Duration,
    stage: Stage,
}

#[derive(Debug)]
enum Stage {
    Waiting,
    Moving(Manoeuvre),
    Done,
    /// The robot's next command fails with this reason.
    Failed(Failure),
}

/// How the previous step has left a robot that rolled on.
pub(super) struct RolledOn {
    pub previous: Action,
    /// Whether the command that has come is the one that the itinerary announced.
    pub is_expected: bool,
}

impl BetweenCommands {
    pub(super) fn early_turn(next: Order, curve_start: PoseInMetres, now: Duration) -> Self {
        let motion = next.clone().facing(curve_start);
        Self { next, motion, is_rolling_on: false, last_heartbeat: now, stage: Stage::Waiting }
    }

    pub(super) fn rolling_on(
        next: Order,
        motion: Order,
        rest: Manoeuvre,
        last_heartbeat: Duration,
    ) -> Self {
        Self { next, motion, is_rolling_on: true, last_heartbeat, stage: Stage::Moving(rest) }
    }

    pub(super) fn next_command(&self) -> &Command {
        &self.next.command
    }

    pub(super) fn heartbeat(&mut self, now: Duration) {
        self.last_heartbeat = now;
    }

    pub(super) fn is_agent_silent(&self, now: Duration) -> bool {
        now >= self.last_heartbeat + HEARTBEAT_TIMEOUT
    }

    pub(super) fn is_moving(&self) -> bool {
        matches!(self.stage, Stage::Moving(_))
    }

    /// Starts a waiting turn if the robot is known to be on its tile. If not, the robot's own
    /// command will report why.
    pub(super) fn try_start(&mut self, locator: &mut Locator, cx: &Context) {
        if matches!(self.stage, Stage::Waiting)
            && check_anchor(&self.next, locator).is_ok()
            && let Ok(pose) = anchor(&self.next, locator)
            && pose.distance_to(self.next.from) <= cx.settings.pose_tolerance()
        {
            self.stage = Stage::Moving(Manoeuvre::on_the_spot());
        }
    }

    /// The robot may be teleoperated in a pause. So an early turn starts afresh afterwards, and the
    /// rest of a step is left to the next command.
    pub(super) fn pause(&mut self) {
        if self.is_moving() {
            self.stage = if self.is_rolling_on { Stage::Done } else { Stage::Waiting };
        }
    }

    pub(super) fn end(&mut self) {
        self.stage = Stage::Done;
    }

    /// One tick of the motion. `None` once it is done or has failed.
    pub(super) fn step(
        &mut self,
        state: &ControlState,
        settings: &Settings,
    ) -> Option<MotionRequest> {
        let Stage::Moving(manoeuvre) = &mut self.stage else { return None };
        match manoeuvre.step(&self.motion, state, settings) {
            Ok(Some(request)) => return Some(request),
            Ok(None) => self.stage = Stage::Done,
            Err(failure) => self.stage = Stage::Failed(failure),
        }
        None
    }

    /// Fails a motion that is under way.
    pub(super) fn fail(&mut self, failure: &Failure) {
        if self.is_moving() {
            self.stage = Stage::Failed(failure.clone());
        }
    }

    /// Hands over to the robot's own `command`, which inherits the motion's failure.
    pub(super) fn hand_over(self, command: &Command) -> Result<Option<RolledOn>, Failure> {
        match self.stage {
            _ if self.next.command.episode != command.episode => Ok(None),
            Stage::Failed(failure) => Err(failure),
            _ => Ok(self.is_rolling_on.then(|| RolledOn {
                previous: self.motion.command.action,
                is_expected: is_announced_as(command, &self.next.command),
            })),
        }
    }
}
