//! The driver's part in checking its sensors: acting on faults, and running the motion check.

use std::time::Duration;

use womper_core::protocol::reasons::UNDER_WAY;
use womper_core::protocol::{Code, Level};

use super::Driver;
use crate::driving::failure::Failure;
use crate::driving::motion_check::MotionCheck;
use crate::driving::segment::MotionRequest;
use crate::driving::{Hold, Output};
use crate::geometry::PoseInMetres;
use crate::localization::{LocalizationIssue, OdometryFault, SensorFault};

/// How long a hold may delay the motion check.
const LONGEST_HOLD: Duration = Duration::from_secs(5);
/// Where a robot is taken to be if nobody knows: far from every other robot.
const NOWHERE: PoseInMetres = PoseInMetres::new(1e6, 1e6, 0.0);

impl Driver {
    /// A fault that the robot cannot drive with. Call at each tick.
    pub(super) fn take_sensor_failure(&mut self, hold: Option<&Hold>) -> Option<Failure> {
        let imu_faults = self.cx.locator.imu_faults().count();
        if imu_faults > std::mem::replace(&mut self.imu_faults, imu_faults) {
            // The skids that were seen so far may have been this fault.
            self.cx.settings.max_angular_acceleration = self.given_angular_acceleration;
            self.gate.forget_traction();
        }
        let fault = self.cx.locator.take_pose_fault();
        let poses_stand_still = fault == Some(SensorFault::PosesDoNotFollow)
            || hold == Some(&Hold::Unlocated(LocalizationIssue::PoseFrozen));
        let other = poses_stand_still
            .then(|| self.gate.other_robots.idle_robot_that_moved(self.sequencer.next_jumper()))
            .flatten();
        let swapped = other
            .map(|other| Failure::TagsSwapped { robot: self.cx.settings.robot.clone(), other });
        // Somebody else may drive or carry an idle robot as they please.
        let failure = swapped.or(fault.map(Failure::Sensor)).filter(|_| self.is_in_control());
        if let Some(failure) = failure.clone() {
            let failure = failure.with_odometry_timing(&self.cx.locator);
            self.health.pose_finding = Some(failure.code().finding(Level::Warning, failure));
        }
        failure.or(self.cx.locator.fatal_imu_fault().map(Failure::Sensor))
    }

    /// Drops the anchor after a motion that no sensor saw, or a turn on which they disagree.
    pub(super) fn lose_anchor_if_unsure(&mut self) {
        if self.gate.response.has_unseen_motion(&self.cx.settings) {
            self.cx.locator.lose_anchor(OdometryFault::MissedMotion);
        } else if self.cx.locator.fatal_imu_fault().is_some() {
            self.cx.locator.lose_anchor(OdometryFault::TurnDisputed);
        }
    }

    pub(super) fn hold_by_person(&self) -> Option<Hold> {
        self.hold().filter(|hold| matches!(hold, Hold::EmergencyStop | Hold::Paused))
    }

    pub(super) fn begin_check(&mut self) {
        let refusal = if self.check.is_some() {
            Some(Hold::Checking.to_string())
        } else if self.sequencer.has_unfinished_work() || self.is_game_under_way {
            Some(UNDER_WAY.into())
        } else {
            self.hold_by_person().map(|hold| hold.to_string())
        };
        match refusal {
            Some(refusal) => self.cx.emit(Output::Checked(Err(refusal))),
            None => {
                self.cx.locator.forget_sensor_faults();
                self.health.check_finding = None;
                self.measurements = None;
                self.check = Some(MotionCheck::new(&self.cx.settings));
            }
        }
    }

    pub(super) fn tick_check(
        &mut self,
        hold: Option<&Hold>,
        elapsed: Duration,
    ) -> Result<(), Failure> {
        let (now, pose) = (self.cx.now, self.pose().or(self.cx.home));
        let hold_or_obstacle = self.hold();
        let Some(check) = &mut self.check else { return Ok(()) };
        let commanded = self.gate.limiter.commanded(now.saturating_sub(elapsed), now);
        check.observe(now, commanded, &self.cx.locator);
        let is_held = hold_or_obstacle.is_some();
        check.held_for = if is_held { check.held_for + elapsed } else { Duration::ZERO };
        if let Some(hold) = hold_or_obstacle.filter(|_| check.held_for > LONGEST_HOLD) {
            return Err(Failure::CheckCutShort(hold.to_string()));
        } else if hold.is_some() {
            self.gate.stop(&mut self.cx);
            return Ok(());
        }
        if !std::mem::replace(&mut check.has_begun, true) {
            check.began_on_start = self.cx.locator.is_on_start();
            self.cx.locator.set_on_start(false);
        }
        match check.step(elapsed, self.cx.locator.odometers(now), &self.cx.settings) {
            Some((velocity, metres)) => {
                let pose = pose
                    .map_or(NOWHERE, |it| PoseInMetres::from_tiles(it, self.cx.settings.tile_size));
                let path = vec![pose.ahead(metres / 2.0), pose.ahead(metres)];
                let request = MotionRequest { velocity, pose, path, has_neighbours: true };
                self.gate.drive(&request, &mut self.cx);
            }
            None => self.finish_check(),
        }
        Ok(())
    }

    /// A stop or a pause ends the check, so that no robot sets off again unexpectedly.
    pub(super) fn end_check_if_stopped(&mut self) {
        if self.check.is_some()
            && let Some(hold) = self.hold_by_person()
        {
            self.fail(&Failure::CheckCutShort(hold.to_string()));
        }
    }

    /// Does nothing if no check is under way.
    pub(super) fn fail_check(&mut self, failure: &Failure) {
        let Some(check) = self.check.take() else { return };
        // The wheels may not show all that a robot with a fault has done, nor how far it coasts.
        if check.began_on_start && matches!(failure, Failure::NoteNotStored(_)) {
            self.cx.locator.set_on_start(true);
        } else if check.began_on_start && self.cx.locator.needs_anchor() {
            self.cx.locator.lose_place(OdometryFault::CheckCutShort);
        }
        let level = if failure.code() == Code::Interrupted { Level::Warning } else { Level::Error };
        self.health.check_finding = Some(failure.code().finding(level, failure));
        self.health.pose_finding = None;
        self.cx.emit(Output::Checked(Err(failure.to_string())));
    }

    fn finish_check(&mut self) {
        let Some(check) = self.check.take() else { return };
        if check.began_on_start {
            self.cx.locator.set_on_start(true);
        }
        let measurements = self.measurements.insert(check.measurements(&self.cx));
        let summary = format!("its sensors agree; measured {}", measurements.lines.join(", "));
        let fault = self.cx.locator.imu_faults().next();
        self.cx.emit(Output::Checked(fault.map_or(Ok(summary), |fault| Err(fault.to_string()))));
        self.end_motion();
    }
}
