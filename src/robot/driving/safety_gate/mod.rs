//! The only source of the driver's velocities, and the one list of reasons to hold the robot.

mod floor_edge;
mod obstacles;
mod other_robots;
mod response;
mod rivals;
mod simulation_filter;
mod traction;
mod velocity_limiter;

use std::time::Duration;

pub(super) use self::floor_edge::check_on_floor;
use self::obstacles::{Obstacles, obstacle_lookahead};
pub(super) use self::other_robots::OtherRobots;
pub(super) use self::response::ResponseMonitor;
pub(super) use self::rivals::Rivals;
pub(super) use self::simulation_filter::SimulationFilter;
use self::traction::Traction;
pub(super) use self::velocity_limiter::VelocityLimiter;
use super::context::Context;
use super::failure::Failure;
use super::segment::{ControlState, MotionRequest};
use super::{Hold, Output};
use crate::geometry::Velocity;
use crate::localization::DriveState;
use crate::sensors::TfProblem;

/// How long zero is repeated after a stop, in case a message is lost. Then `cmd_vel` is left free.
const ZERO_TAIL: Duration = Duration::from_millis(500);

/// What the gate needs to know of the sequencer to decide on a hold.
#[derive(Clone, Copy, Debug)]
pub(super) struct SequencerStatus {
    /// A job, or a motion between two commands, has begun.
    pub is_under_way: bool,
    pub is_paused: bool,
    pub is_agent_silent: bool,
    pub is_command_missing: bool,
}

/// Stands between the controller and the base, like Nav2's collision monitor.
///
/// A reason to hold that depends on the robot's path belongs in [`Self::drive`], and any other in
/// [`Self::hold_ignoring_obstacles`].
#[derive(Debug, Default)]
pub(super) struct SafetyGate {
    pub emergency_stop: bool,
    pub is_starting: bool,
    pub is_watchdog_missing: bool,
    pub clock_stalled: bool,
    pub rivals: Rivals,
    pub simulation: SimulationFilter,
    pub tf_problem: Option<TfProblem>,
    pub obstacles: Obstacles,
    pub other_robots: OtherRobots,
    pub response: ResponseMonitor,
    traction: Traction,
    pub limiter: VelocityLimiter,
    zero_tail_end: Duration,
}

impl SafetyGate {
    /// Drops what was timed by a clock that has now jumped back.
    pub fn restart_clock(&mut self, now: Duration) {
        self.zero_tail_end = now;
        self.limiter = VelocityLimiter::default();
        self.response.rest();
    }

    /// Call after each odometry reading. Lowers the angular acceleration if the wheels skid.
    pub fn check_traction(&mut self, drive: DriveState, cx: &mut Context) {
        let (DriveState::Moving, Some(odometry), Some(reckoned)) =
            (drive, cx.locator.odometry(), cx.locator.reckoned())
        else {
            return self.forget_traction();
        };
        if let Some(limit) = self.traction.observe(odometry, reckoned.pose, &cx.settings) {
            cx.settings.max_angular_acceleration = limit;
        }
    }

    pub fn forget_traction(&mut self) {
        self.traction = Traction::default();
    }

    /// Call after each odometry reading. Fails if the sensors do not follow the velocities sent.
    pub fn check_response(&mut self, drive: DriveState, cx: &Context) -> Result<(), Failure> {
        if drive == DriveState::Released {
            self.response.rest();
            return Ok(());
        }
        self.response.check(&cx.locator, &self.limiter, &cx.settings)
    }

    /// The most important reason that the robot may not move.
    pub fn hold(&self, status: SequencerStatus, cx: &Context) -> Option<Hold> {
        let robot = self.other_robots.blocker().map(|name| Hold::RobotInTheWay(name.into()));
        let obstacle = robot.or(self.obstacles.is_blocked().then_some(Hold::Obstacle));
        self.hold_ignoring_obstacles(status, cx).or(obstacle.filter(|_| status.is_under_way))
    }

    /// The holds that also suspend the controller. An obstacle does not, since only the
    /// controller's path shows when the way is clear again.
    pub fn hold_ignoring_obstacles(&self, status: SequencerStatus, cx: &Context) -> Option<Hold> {
        let locator = &cx.locator;
        if self.emergency_stop {
            Some(Hold::EmergencyStop)
        } else if status.is_paused {
            Some(Hold::Paused)
        } else if self.clock_stalled {
            Some(Hold::ClockStalled)
        } else if !locator.hears_odometry(cx.now) {
            Some(if locator.is_odometry_refused() { Hold::BadOdometry } else { Hold::NoOdometry })
        } else if let Some(hold) = self.rivals.hold() {
            Some(hold)
        } else if self.is_starting {
            Some(Hold::Starting)
        } else if self.is_watchdog_missing && cx.settings.require_watchdog {
            Some(Hold::NoWatchdog)
        } else if let Some(problem) = &self.tf_problem {
            Some(Hold::Tf(problem.clone()))
        } else if let Some(issue) = locator.issue(cx.now) {
            Some(Hold::Unlocated(issue))
        } else if self.obstacles.is_blind(cx.now, &cx.settings) {
            Some(Hold::NoScan)
        } else if self.response.is_waiting() {
            Some(Hold::NoResponse)
        } else if status.is_agent_silent {
            Some(Hold::AgentSilent)
        } else if status.is_command_missing {
            Some(Hold::CommandMissing)
        } else {
            None
        }
    }

    /// Sends the requested velocity within the limits, or zero if the path is blocked.
    pub fn drive(&mut self, request: &MotionRequest, cx: &mut Context) {
        // Scans are kept in the dead reckoning's frame, which never jumps.
        let reckoned = cx.locator.reckoned().map_or(request.pose, |reckoned| reckoned.pose);
        let path = request.path.iter().map(|pose| reckoned.compose(pose.seen_from(request.pose)));
        self.obstacles.check(path, request.has_neighbours, cx);
        self.other_robots.check(request, cx);
        if self.is_blocked() {
            self.stop(cx);
        } else {
            self.limiter.ease(cx.now, request.velocity, &cx.settings);
            cx.emit(Output::Velocity(self.limiter.velocity()));
        }
    }

    /// Sends zero at once, whatever the acceleration limits.
    pub fn stop(&mut self, cx: &mut Context) {
        self.limiter.set(cx.now, Velocity::ZERO);
        self.zero_tail_end = cx.now + ZERO_TAIL;
        cx.emit(Output::Velocity(Velocity::ZERO));
    }

    /// A tick with nothing to drive.
    pub fn idle(&self, cx: &mut Context) {
        if self.is_sending_zeros(cx) {
            cx.emit(Output::Velocity(Velocity::ZERO));
        }
    }

    /// Just after a stop, and during an emergency stop.
    pub fn is_sending_zeros(&self, cx: &Context) -> bool {
        cx.now < self.zero_tail_end || self.emergency_stop
    }

    /// Forgets what was in the way. The learnt dead band stays for the next job.
    pub fn end_motion(&mut self) {
        self.response.rest();
        self.obstacles.clear();
        self.other_robots.clear();
    }

    pub fn is_moving(&self) -> bool {
        self.limiter.velocity() != Velocity::ZERO
    }

    fn is_blocked(&self) -> bool {
        self.obstacles.is_blocked() || self.other_robots.blocker().is_some()
    }

    /// What the controller steers by. Time in which the way is blocked does not count against it.
    pub fn control_state<'a>(
        &self,
        elapsed: Duration,
        cx: &'a Context,
    ) -> Result<ControlState<'a>, Failure> {
        let measured = cx.locator.estimate().ok_or(Failure::NoAnchor)?;
        let dead_band = self.response.dead_band();
        Ok(ControlState {
            settings: &cx.settings,
            elapsed: if self.is_blocked() { Duration::ZERO } else { elapsed },
            measured,
            predicted: self.limiter.predict(measured, dead_band, cx),
            velocity: self.limiter.velocity(),
            dead_band,
            board: cx.locator.board_estimate(),
            obstacle_lookahead: obstacle_lookahead(&cx.settings),
        })
    }
}
