//! The driver's control loop: odometry in, and one velocity a tick out.

use std::time::Duration;

use super::{Driver, WAIT_FOR_COMMAND};
use crate::protocol::UNNUMBERED;
use crate::robot::driving::command_queue::running;
use crate::robot::driving::failure::Failure;
use crate::robot::driving::hook::Hook;
use crate::robot::driving::job::{Job, Request};
use crate::robot::driving::manoeuvre::Manoeuvre;
use crate::robot::driving::order::Order;
use crate::robot::driving::segment::Situation;
use crate::robot::driving::traction::Traction;
use crate::robot::driving::{AnchorNote, Hold, Output};
use crate::robot::geometry::{PoseInMetres, Velocity};
use crate::robot::localization::{Drive, Fix, TimedPose};

impl Driver {
    pub(super) fn observe(&mut self, fix: Fix) {
        self.odometry_refused = !fix.is_sane();
        if self.odometry_refused {
            return;
        }
        self.latest_odometry = Some(fix);
        if self.needs_anchor() {
            self.note = self.note.map(|note| note.reviewed(fix));
        }
        let is_driven = self.job.is_some() && !self.was_paused || self.is_preparing();
        let drive = if !is_driven {
            Drive::Released
        } else if self.limiter.velocity() == Velocity::ZERO {
            Drive::Stopped
        } else {
            Drive::Moving
        };
        let continuity = self.locator.observe(self.now, fix, drive, &self.settings);
        match self.locator.odometry().zip(self.locator.reckoned()) {
            Some((odometry, reckoned)) if drive == Drive::Moving => {
                let limit = self.traction.observe(odometry, reckoned.pose, &self.settings);
                self.settings.max_angular_acceleration =
                    limit.unwrap_or(self.angular_acceleration());
            }
            _ => self.traction = Traction::default(),
        }
        if drive == Drive::Released {
            return self.response.rest();
        }
        let outcome = (continuity.map_err(Failure::Odometry))
            .and_then(|()| self.response.check(&self.locator, &self.limiter, &self.settings));
        if let Err(failure) = outcome {
            self.fail(&failure);
        }
    }

    /// One tick of work on the current order.
    pub(super) fn work(&mut self, hold: Option<Hold>, elapsed: Duration) -> Result<(), Failure> {
        let Some(order) = self.queue.current() else { return Ok(()) };
        self.check_anchor(order)?;
        match hold {
            Some(Hold::CommandMissing) if self.waited_for_command >= WAIT_FOR_COMMAND => {
                return Err(Failure::Skipped(order.command.step));
            }
            Some(Hold::CommandMissing) => self.waited_for_command += elapsed,
            Some(_) => {}
            None => self.waited_for_command = Duration::ZERO,
        }
        if hold.is_some() {
            self.stop();
            return Ok(());
        }
        if self.job.is_none() {
            self.begin(order.clone())?;
        }
        let situation = self.situation(elapsed)?;
        let (Some(order), Some(job)) = (self.queue.current(), &mut self.job) else { return Ok(()) };
        if std::mem::take(&mut self.was_paused) {
            job.resume(order, situation.measured.pose, &self.settings)?;
        }
        let hook = self.hooks.get(&order.command.action).copied().unwrap_or_default();
        match job.step(order, hook, &situation, &self.settings)? {
            Request::Drive(wanted) => {
                let path = job.path_ahead(&situation, &self.settings);
                self.drive(wanted, &path, order.has_neighbours(), &situation);
            }
            Request::CallHook => self.outputs.push_back(Output::CallHook((&order.command).into())),
            Request::Succeed => self.succeed(),
        }
        Ok(())
    }

    fn begin(&mut self, mut order: Order) -> Result<(), Failure> {
        let (episode, action) = (order.command.episode, order.command.action);
        self.end_preparation(episode)?;
        let unanchored = self.needs_anchor();
        let pose = self.anchor(&order)?.pose;
        // With no anchor to miss, nothing else keeps a new driver from doing a thing twice.
        let is_measured = self.settings.localization.uses_board_poses();
        let guards_hook =
            is_measured && self.hooks.get(&action).is_some_and(|&it| it != Hook::Unused);
        if guards_hook && order.command.started {
            return Err(Failure::HookMayHaveRun(action));
        }
        let is_inherited = episode != UNNUMBERED && self.inherited_episode == Some(episode);
        if is_measured && is_inherited && order.may_anchor() {
            return Err(Failure::Replayed);
        }
        if let Some((jump, _)) = self.itineraries.find(&order.command) {
            order = order.smoothed(jump, pose, &self.settings);
        }
        let manoeuvre = Manoeuvre::new(&order, pose, &self.settings)?;
        self.outputs.push_back(Output::Result(running(&order.command)));
        self.latest_failure.clear();
        self.job = Some(Job::new(manoeuvre, unanchored || guards_hook));
        self.queue.replace_current(order);
        Ok(())
    }

    /// Fails if the driver does not know where the robot is, and may not take `order`'s word for it.
    pub(super) fn check_anchor(&self, order: &Order) -> Result<(), Failure> {
        match self.locator.fault() {
            Some(fault) => Err(Failure::AnchorLost(fault)),
            None if self.needs_anchor() && !order.may_anchor() => Err(Failure::NoAnchor),
            None => Ok(()),
        }
    }

    /// Anchors the board by `order` if need be, and leaves a note before the robot moves.
    pub(super) fn anchor(&mut self, order: &Order) -> Result<TimedPose, Failure> {
        let unanchored = self.needs_anchor();
        let episode = order.command.episode;
        let is_noted = self.note.is_some_and(|note| note.episode == episode);
        if unanchored {
            if is_noted && episode != UNNUMBERED || !self.may_anchor() {
                return Err(Failure::NoAnchor);
            }
            self.locator.anchor_at(order.from);
        }
        if unanchored || !is_noted {
            let own = self.note.filter(|_| !unanchored).map(|note| note.in_episode(episode));
            self.note = own.or(self.latest_odometry.map(|fix| AnchorNote::new(episode, fix)));
            self.outputs.push_back(Output::Store(self.note));
        }
        self.locator.estimate().ok_or(Failure::NoAnchor)
    }

    pub(super) fn situation(&self, elapsed: Duration) -> Result<Situation, Failure> {
        let measured = self.locator.estimate().ok_or(Failure::NoAnchor)?;
        let dead_band = self.response.dead_band();
        Ok(Situation {
            elapsed: if self.obstacles.is_blocked() { Duration::ZERO } else { elapsed },
            measured,
            predicted: self.limiter.predict(self.now, measured, dead_band, &self.settings),
            velocity: self.limiter.velocity(),
            dead_band,
            board: self.locator.board_estimate(),
        })
    }

    /// Goes toward `wanted`, unless something is in the way of `path`.
    pub(super) fn drive(
        &mut self,
        wanted: Velocity,
        path: &[PoseInMetres],
        has_neighbours: bool,
        at: &Situation,
    ) {
        let reckoned = self.locator.reckoned().unwrap_or(at.measured).pose;
        let path = path.iter().map(|place| reckoned.compose(place.seen_from(at.measured.pose)));
        self.obstacles.check(self.now, path, has_neighbours, &self.settings);
        if self.obstacles.is_blocked() {
            return self.stop();
        }
        self.limiter.ease(self.now, wanted, &self.settings);
        self.outputs.push_back(Output::Velocity(self.limiter.velocity()));
    }
}
