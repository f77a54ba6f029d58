//! The driver's locator and checks, run over a recording of a robot that somebody else drove.

use std::time::Duration;

use womper_core::games::grid::PoseInTiles;
use womper_core::protocol::{Finding, Level, UNNUMBERED};

use super::failure::Failure;
use super::health::HealthMonitor;
use super::safety_gate::{ResponseMonitor, VelocityLimiter};
use super::{Input, Settings};
use crate::geometry::{PoseInMetres, Velocity};
use crate::localization::{DriveState, LocalizationIssue, Locator};

/// A base stops by itself, or is stopped, about this long after its last velocity.
const VELOCITY_TIMEOUT: Duration = Duration::from_millis(500);

#[derive(Clone, Debug)]
pub enum Observation {
    /// A sensor's input, as a driver would get it.
    Sensor(Input),
    /// What the base was told.
    Velocity(Velocity),
}

#[derive(Default)]
pub struct SensorObserver {
    settings: Settings,
    locator: Locator,
    health: HealthMonitor,
    velocities: VelocityLimiter,
    last_velocity_at: Duration,
    response: ResponseMonitor,
    /// What would have failed a command since [`Self::findings`] was last called.
    failures: Vec<Failure>,
    now: Duration,
}

impl SensorObserver {
    pub fn new(settings: Settings) -> Self {
        Self { locator: Locator::new(settings.clone()), settings, ..Self::default() }
    }

    /// A time that goes back starts the observer afresh, as when a simulation is reset.
    pub fn observe(&mut self, now: Duration, observation: Observation) {
        if now + VELOCITY_TIMEOUT < self.now {
            *self = Self::new(self.settings.clone());
        }
        self.now = self.now.max(now);
        let now = self.now;
        if now > self.last_velocity_at + VELOCITY_TIMEOUT && self.is_driven() {
            self.velocities.set(now, Velocity::ZERO);
        }
        let input = match observation {
            Observation::Sensor(input) => input,
            Observation::Velocity(velocity) => {
                self.last_velocity_at = now;
                return self.velocities.set(now, velocity);
            }
        };
        self.health.observe(now, &input);
        match input {
            Input::Odometry(fix) => {
                let drive =
                    if self.is_driven() { DriveState::Moving } else { DriveState::Released };
                let continuity = self.locator.observe_odometry(now, fix, drive);
                self.failures.extend(continuity.err().map(Failure::Odometry));
                self.check_response();
            }
            Input::Imu(imu) => self.locator.observe_imu(now, imu),
            Input::BoardPose(pose) => self.locator.observe_board_pose(now, pose),
            Input::CorrectedPose(pose) => self.locator.observe_corrected_pose(now, pose),
            _ => {}
        }
        self.failures.extend(self.locator.take_pose_fault().map(Failure::Sensor));
        if !self.is_driven() {
            self.locator.end_command();
        }
    }

    /// What the driver would say of its sensors now, and each failure since the previous call.
    pub fn findings(&mut self) -> Vec<Finding> {
        let failures = self.failures.drain(..).map(|it| it.with_odometry_timing(&self.locator));
        let failures = failures.map(|it| it.code().finding(Level::Error, &it));
        let mut findings: Vec<_> = failures.collect();
        findings.extend(self.health.findings(&self.locator, self.settings.expects_steady_poses()));
        let issue = self.locator.issue(self.now).filter(|issue| {
            matches!(
                issue,
                LocalizationIssue::PoseFrozen
                    | LocalizationIssue::PoseAbsurd
                    | LocalizationIssue::PoseVague
                    | LocalizationIssue::PoseStale
            )
        });
        findings.extend(issue.map(|issue| issue.code().finding(Level::Error, issue)));
        let refused = self.locator.is_odometry_refused().then_some(super::Hold::BadOdometry);
        findings.extend(refused.map(|hold| hold.code().finding(Level::Error, &hold)));
        findings
    }

    /// Where this release's locator has the robot. With no poses on the board, that takes an anchor.
    pub fn pose(&self) -> Option<PoseInTiles> {
        Some(self.locator.estimate()?.pose.in_tiles(self.settings.tile_size))
    }

    pub(crate) fn uses_anchor(&self) -> bool {
        !self.locator.localization().uses_board_poses()
    }

    /// The robot stands at `pose` now.
    pub fn anchor(&mut self, pose: PoseInTiles) {
        self.locator.forget_anchor();
        // A numbered game would be refused the second time, as one that was begun before.
        let start = PoseInMetres::from_tiles(pose, self.settings.tile_size);
        self.locator.anchor_for_episode(UNNUMBERED, start);
    }

    fn is_driven(&self) -> bool {
        self.velocities.velocity() != Velocity::ZERO
    }

    fn check_response(&mut self) {
        let outcome = self.response.check(&self.locator, &self.velocities, &self.settings);
        if outcome.is_err() || !self.is_driven() && !self.response.is_waiting() {
            self.response.rest();
        }
        // A person's velocities change in steps, which no base follows at once.
        self.failures.extend(outcome.err().filter(|failure| *failure != Failure::SlowToRespond));
    }
}
