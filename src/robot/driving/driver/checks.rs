//! The driver's part in checking its sensors: acting on faults, and running the motion check.

use std::time::Duration;

use super::Driver;
use crate::protocol::Level;
use crate::protocol::reasons::UNDER_WAY;
use crate::robot::driving::failure::Failure;
use crate::robot::driving::motion_check::MotionCheck;
use crate::robot::driving::safety_gate::MotionRequest;
use crate::robot::driving::{Hold, Output};
use crate::robot::geometry::PoseInMetres;
use crate::robot::localization::{Doubt, OdometryFault, SensorFault, Travel};

/// How long a hold may delay the motion check.
const LONGEST_HOLD: Duration = Duration::from_secs(5);
/// Where a robot is taken to be if nobody knows: far from every other robot.
const NOWHERE: PoseInMetres = PoseInMetres::new(1e6, 1e6, 0.0);

impl Driver {
    /// A fault that the robot cannot drive with. Call at each tick.
    pub(super) fn take_sensor_failure(&mut self, hold: Option<&Hold>) -> Option<Failure> {
        if self.locator.imu_faults().next().is_some() {
            // A faulty IMU looks like a skid.
            self.cx.settings.max_angular_acceleration = self.given_angular_acceleration;
        }
        let fault = self.locator.take_pose_fault();
        let poses_stand_still = fault == Some(SensorFault::PosesDoNotFollow)
            || hold == Some(&Hold::Unlocated(Doubt::PoseFrozen));
        let other = poses_stand_still.then(|| self.gate.idle_robot_that_moved()).flatten();
        let swapped = other
            .map(|other| Failure::TagsSwapped { robot: self.cx.settings.robot.clone(), other });
        // Somebody else may drive or carry an idle robot as they please.
        let failure = swapped.or(fault.map(Failure::Sensor)).filter(|_| self.is_in_control());
        if let Some(failure) = &failure {
            self.health.pose_finding = Some(failure.code().finding(Level::Warning, failure));
        }
        failure.or(self.locator.fatal_imu_fault().map(Failure::Sensor))
    }

    /// With no turn on the IMU, the wheels may have spun freely.
    pub(super) fn lose_anchor_if_unsure(&mut self, failure: &Failure) {
        if self.gate.has_unseen_motion(&self.cx.settings)
            || *failure == Failure::Sensor(SensorFault::ImuShowsNoTurn)
        {
            self.locator.lose_anchor(OdometryFault::MissedMotion);
        }
    }

    pub(super) fn begin_check(&mut self) {
        let hold = self.hold().filter(|hold| matches!(hold, Hold::EmergencyStop | Hold::Paused));
        let refusal = if self.check.is_some() {
            Some(Hold::Checking.to_string())
        } else if self.sequencer.has_unfinished_work() || self.is_game_under_way {
            Some(UNDER_WAY.into())
        } else {
            hold.map(|hold| hold.to_string())
        };
        match refusal {
            Some(refusal) => self.cx.emit(Output::Checked(Err(refusal))),
            None => {
                self.locator.forget_sensor_faults();
                (self.health.check_finding, self.measurements) = (None, None);
                self.check = Some((MotionCheck::new(&self.cx.settings), Duration::ZERO));
            }
        }
    }

    pub(super) fn tick_check(
        &mut self,
        hold: Option<&Hold>,
        elapsed: Duration,
    ) -> Result<(), Failure> {
        let (now, pose) = (self.cx.now, self.pose().or(self.home));
        let obstacle = self.hold();
        let Some((check, held)) = &mut self.check else { return Ok(()) };
        let (metres, radians) = self.gate.commanded(now.saturating_sub(elapsed), now);
        check.observe(now, Travel { metres, radians }, &self.locator);
        *held = if obstacle.is_some() { *held + elapsed } else { Duration::ZERO };
        if let Some(hold) = obstacle.filter(|_| *held > LONGEST_HOLD) {
            return Err(Failure::CheckCutShort(hold.to_string()));
        } else if hold.is_some() {
            self.gate.stop(&mut self.cx);
            return Ok(());
        }
        match check.step(elapsed, self.locator.odometers(now), &self.cx.settings) {
            Some((velocity, metres)) => {
                let pose = pose
                    .map_or(NOWHERE, |it| PoseInMetres::from_tiles(it, self.cx.settings.tile_size));
                let path = vec![pose.ahead(metres / 2.0), pose.ahead(metres)];
                let request = MotionRequest { velocity, pose, path, has_neighbours: true };
                self.gate.drive(&request, &self.locator, &mut self.cx);
            }
            None => self.finish_check(),
        }
        Ok(())
    }

    /// A stop or a pause ends the check, so that no robot sets off again unexpectedly.
    pub(super) fn end_check_if_stopped(&mut self) {
        if self.check.is_some()
            && let Some(hold @ (Hold::EmergencyStop | Hold::Paused)) = self.hold()
        {
            self.fail(&Failure::CheckCutShort(hold.to_string()));
        }
    }

    fn finish_check(&mut self) {
        let Some((check, _)) = self.check.take() else { return };
        let measurements =
            self.measurements.insert(check.measurements(&self.locator, &self.cx.settings));
        let summary = format!("its sensors agree; measured {}", measurements.lines.join(", "));
        let fault = self.locator.imu_faults().next();
        self.cx.emit(Output::Checked(fault.map_or(Ok(summary), |fault| Err(fault.to_string()))));
        self.end_motion();
    }
}
