//! With `smooth`, the robot whose jump is next turns toward it while the one before it drives.

use std::time::Duration;

use super::{Driver, SILENCE};
use crate::protocol::Command;
use crate::robot::driving::failure::Failure;
use crate::robot::driving::manoeuvre::Manoeuvre;
use crate::robot::driving::order::Order;
use crate::robot::driving::segment::Progress;
use crate::robot::geometry::{PoseInMetres, Velocity};

/// How far a half turn may shift a robot that skids, in metres.
const TURN_SHIFT: f64 = 0.06;

/// A turn on the spot with no command of its own. Every hold and every pause stops it, and the
/// commands to the robot that drives are its heartbeat.
#[derive(Debug)]
pub(super) struct Preparation {
    /// The first command of the coming jump.
    first: Order,
    /// The turn that it calls for.
    turn: Order,
    heard: Duration,
    stage: Stage,
}

#[derive(Debug)]
enum Stage {
    Waiting,
    Turning(Manoeuvre),
    Done,
    /// The robot's next command gets this for its answer.
    Failed(Failure),
}

impl Driver {
    /// Takes another robot's command in the current game.
    pub(super) fn look_ahead(&mut self, command: &Command) {
        let Some((jump, Some(next))) = self.itineraries.find(command) else { return };
        let first = next.first();
        if let Some(known) = self.preparation.as_mut().filter(|it| it.first.command == *first) {
            known.heard = self.now;
            return;
        }
        let place = next.curve.start();
        // Only poses on the board can tell that a robot skids, so only they are wary of it.
        let may_swing_out = self.settings.localization.uses_board_poses()
            && jump.curve.distance_to(place) < 2.0 * self.settings.robot_radius + TURN_SHIFT;
        let is_due = self.roles.role(Some(first.episode), &self.settings) == Some(&first.robot)
            && self.queue.results.latest().map_or(0, |latest| latest.leg) + 1 == first.leg
            && self.command().is_none();
        if is_due
            && !may_swing_out
            && let Ok(first) = Order::new(first, self.settings.tile_size)
        {
            let turn = first.clone().facing(place);
            self.preparation =
                Some(Preparation { first, turn, heard: self.now, stage: Stage::Waiting });
        }
    }

    pub(super) fn is_preparing(&self) -> bool {
        matches!(self.preparation, Some(Preparation { stage: Stage::Turning(_), .. }))
    }

    /// Goes on with the turn, if there is one and nothing forbids it. Returns whether it did.
    pub(super) fn prepare(&mut self, elapsed: Duration) -> bool {
        let Some(mut preparation) = self.preparation.take() else { return false };
        let episode = preparation.first.command.episode;
        let is_allowed = self.now < preparation.heard + SILENCE
            && self.hold_but_for_obstacles().is_none()
            && !self.control.has_ended(episode)
            && !self.queue.results.has_failed(episode);
        match preparation.stage {
            // The robot may be driven by hand in a pause, so the turn begins afresh after it.
            Stage::Turning(_) if self.is_paused() => preparation.stage = Stage::Waiting,
            Stage::Waiting if is_allowed && self.may_turn(&preparation.first) => {
                preparation.stage = Stage::Turning(Manoeuvre::on_the_spot());
            }
            _ => {}
        }
        let mut is_turning = false;
        if is_allowed && let Stage::Turning(manoeuvre) = &mut preparation.stage {
            match self.turn(manoeuvre, &preparation.turn, elapsed) {
                Ok(Progress::Going(_)) => is_turning = true,
                Ok(Progress::Done) => preparation.stage = Stage::Done,
                Err(failure) => preparation.stage = Stage::Failed(failure),
            }
        }
        self.preparation = Some(preparation);
        if !is_turning && self.limiter.velocity() != Velocity::ZERO {
            self.stop();
        }
        is_turning
    }

    /// Stops the turn. The robot is then in doubt, so its next command fails as well.
    pub(super) fn fail_preparation(&mut self, failure: &Failure) {
        if let Some(Preparation { stage: stage @ Stage::Turning(_), .. }) = &mut self.preparation {
            *stage = Stage::Failed(failure.clone());
        }
    }

    /// For when the robot's own command is begun. That takes over a turn that is under way.
    pub(super) fn end_preparation(&mut self, episode: u32) -> Result<(), Failure> {
        match self.preparation.take() {
            Some(Preparation { stage: Stage::Failed(failure), first, .. })
                if first.command.episode == episode =>
            {
                Err(failure)
            }
            _ => Ok(()),
        }
    }

    /// If the robot is not known to be in its place, its own command will say why.
    fn may_turn(&mut self, first: &Order) -> bool {
        let tolerance = self.settings.pose_tolerance();
        let is_there = |pose: PoseInMetres| pose.distance_to(first.from) <= tolerance;
        self.check_anchor(first).and_then(|()| self.anchor(first)).is_ok_and(|it| is_there(it.pose))
    }

    fn turn(
        &mut self,
        manoeuvre: &mut Manoeuvre,
        turn: &Order,
        elapsed: Duration,
    ) -> Result<Progress, Failure> {
        let situation = self.situation(elapsed)?;
        let progress = manoeuvre.step(turn, &situation, &self.settings)?;
        if let Progress::Going(wanted) = progress {
            let path = manoeuvre.path_ahead(&situation, &self.settings);
            self.drive(wanted, &path, true, &situation);
        }
        Ok(progress)
    }
}
