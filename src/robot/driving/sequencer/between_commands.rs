//! With `smooth`, what a robot does on its own tile while it has no command: it turns early toward
//! its next jump, or it rolls on to the end of a step that has succeeded already.

use std::time::Duration;

use womper_core::protocol::{Action, Command};

use crate::driving::context::Context;
use crate::driving::failure::Failure;
use crate::driving::itinerary::is_announced_as;
use crate::driving::manoeuvre::Manoeuvre;
use crate::driving::order::Order;
use crate::driving::segment::{ControlState, MotionRequest};
use crate::geometry::PoseInMetres;

/// A motion with no command of its own. Any hold or pause stops it. Its heartbeat is the command
/// that the agent repeats meanwhile.
#[derive(Debug)]
pub(in crate::driving) struct BetweenCommands {
    /// The robot's next order, as the itinerary has it.
    pub next: Order,
    motion: Order,
    /// Whether `motion` is the rest of the previous step, rather than an early turn.
    is_rolling_on: bool,
    pub last_heartbeat: Duration,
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
pub(in crate::driving) struct RolledOn {
    pub previous: Action,
    /// Whether the command that has come is the one that the itinerary announced.
    pub is_expected: bool,
}

impl BetweenCommands {
    pub fn early_turn(next: Order, curve_start: PoseInMetres, now: Duration) -> Self {
        let motion = next.clone().facing(curve_start);
        Self { next, motion, is_rolling_on: false, last_heartbeat: now, stage: Stage::Waiting }
    }

    pub fn rolling_on(next: Order, motion: Order, rest: Manoeuvre, heard_at: Duration) -> Self {
        let stage = Stage::Moving(rest);
        Self { next, motion, is_rolling_on: true, last_heartbeat: heard_at, stage }
    }

    pub fn is_moving(&self) -> bool {
        matches!(self.stage, Stage::Moving(_))
    }

    /// Starts a waiting turn if the robot is known to be on its tile. If not, the robot's own
    /// command will report why.
    pub fn try_start(&mut self, cx: &mut Context) {
        if matches!(self.stage, Stage::Waiting)
            && self.next.check_anchor(&cx.locator).is_ok()
            && let Ok(pose) = self.next.anchor(&mut cx.locator)
            && pose.distance_to(self.next.from) <= cx.settings.pose_tolerance()
        {
            self.stage = Stage::Moving(Manoeuvre::on_the_spot());
        }
    }

    /// The robot may be teleoperated in a pause. So an early turn starts afresh afterwards, and the
    /// rest of a step is left to the next command.
    pub fn pause(&mut self) {
        if self.is_moving() {
            self.stage = if self.is_rolling_on { Stage::Done } else { Stage::Waiting };
        }
    }

    pub fn end(&mut self) {
        self.stage = Stage::Done;
    }

    /// One tick of the motion. `None` once it is done or has failed.
    pub fn step(&mut self, state: Result<ControlState, Failure>) -> Option<MotionRequest> {
        let Stage::Moving(manoeuvre) = &mut self.stage else { return None };
        match state.and_then(|state| manoeuvre.step(&self.motion, &state)) {
            Ok(Some(request)) => return Some(request),
            Ok(None) => self.stage = Stage::Done,
            Err(failure) => self.stage = Stage::Failed(failure),
        }
        None
    }

    /// Fails a motion that is under way. The pose is then in doubt, so the next command fails too.
    pub fn fail(&mut self, failure: &Failure) {
        if self.is_moving() {
            self.stage = Stage::Failed(failure.clone());
        }
    }

    /// Hands over to the robot's own `command`, which inherits the motion's failure.
    pub fn hand_over(self, command: &Command) -> Result<Option<RolledOn>, Failure> {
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
