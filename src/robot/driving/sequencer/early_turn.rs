//! With `smooth`, the robot whose jump is next turns toward it while the previous robot drives.

use std::time::Duration;

use super::HEARTBEAT_TIMEOUT;
use super::anchoring::{anchor, check_anchor};
use crate::protocol::Command;
use crate::robot::driving::Settings;
use crate::robot::driving::context::Context;
use crate::robot::driving::failure::Failure;
use crate::robot::driving::manoeuvre::Manoeuvre;
use crate::robot::driving::order::Order;
use crate::robot::driving::safety_gate::MotionRequest;
use crate::robot::driving::segment::{ControlState, Progress};
use crate::robot::geometry::PoseInMetres;
use crate::robot::localization::Locator;

/// A turn on the spot with no command of its own. Any hold or pause stops the turn, and the
/// commands to the robot that is driving serve as its heartbeat.
#[derive(Debug)]
pub(super) struct EarlyTurn {
    /// The first order of the coming jump.
    first: Order,
    /// The order to face that jump's curve.
    turn: Order,
    last_heartbeat: Duration,
    stage: Stage,
}

#[derive(Debug)]
enum Stage {
    Waiting,
    Turning(Manoeuvre),
    Done,
    /// The robot's next command fails with this reason.
    Failed(Failure),
}

impl EarlyTurn {
    pub(super) fn new(first: Order, curve_start: PoseInMetres, now: Duration) -> Self {
        let turn = first.clone().facing(curve_start);
        Self { first, turn, last_heartbeat: now, stage: Stage::Waiting }
    }

    /// The first command of the coming jump.
    pub(super) fn command(&self) -> &Command {
        &self.first.command
    }

    pub(super) fn heartbeat(&mut self, now: Duration) {
        self.last_heartbeat = now;
    }

    pub(super) fn is_agent_silent(&self, now: Duration) -> bool {
        now >= self.last_heartbeat + HEARTBEAT_TIMEOUT
    }

    pub(super) fn is_turning(&self) -> bool {
        matches!(self.stage, Stage::Turning(_))
    }

    /// Starts a waiting turn if the robot is known to be on its tile. If not, the robot's own
    /// command will report why.
    pub(super) fn try_start(&mut self, locator: &mut Locator, cx: &mut Context) {
        if matches!(self.stage, Stage::Waiting)
            && check_anchor(&self.first, locator).is_ok()
            && let Ok(pose) = anchor(&self.first, locator, cx)
            && pose.distance_to(self.first.from) <= cx.settings.pose_tolerance()
        {
            self.stage = Stage::Turning(Manoeuvre::on_the_spot());
        }
    }

    /// The robot may be teleoperated in a pause, so the turn starts afresh afterwards.
    pub(super) fn pause(&mut self) {
        if self.is_turning() {
            self.stage = Stage::Waiting;
        }
    }

    /// One tick of the turn. `None` once the turn is done or has failed.
    pub(super) fn step(
        &mut self,
        state: &ControlState,
        settings: &Settings,
    ) -> Option<MotionRequest> {
        let Stage::Turning(manoeuvre) = &mut self.stage else { return None };
        match manoeuvre.step(&self.turn, state, settings) {
            Ok(Progress::Going(velocity)) => {
                let (pose, path) = (state.measured.pose, manoeuvre.path_ahead(state, settings));
                return Some(MotionRequest { velocity, pose, path, has_neighbours: true });
            }
            Ok(Progress::Done) => self.stage = Stage::Done,
            Err(failure) => self.stage = Stage::Failed(failure),
        }
        None
    }

    /// Fails a turn that is under way.
    pub(super) fn fail(&mut self, failure: &Failure) {
        if self.is_turning() {
            self.stage = Stage::Failed(failure.clone());
        }
    }

    /// Hands over to the robot's own command in `episode`, which inherits the turn's failure.
    pub(super) fn hand_over(self, episode: u32) -> Result<(), Failure> {
        match self.stage {
            Stage::Failed(failure) if self.first.command.episode == episode => Err(failure),
            _ => Ok(()),
        }
    }
}
