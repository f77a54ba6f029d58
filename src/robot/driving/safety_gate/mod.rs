//! The only source of the driver's velocities, and the one list of reasons to hold the robot.

mod floor_edge;
mod obstacles;
mod other_robots;
mod response;
mod rivals;
mod traction;
mod velocity_limiter;

use std::time::Duration;

use womper_core::protocol::FloorState;

pub(super) use self::floor_edge::FloorEdge;
use self::obstacles::Obstacles;
pub(super) use self::obstacles::obstacle_lookahead;
use self::other_robots::OtherRobots;
pub(super) use self::response::{DEAD_BAND_MARGIN, ResponseMonitor};
use self::rivals::Rivals;
use self::traction::Traction;
pub(super) use self::velocity_limiter::VelocityLimiter;
use super::context::Context;
use super::failure::Failure;
use super::segment::MotionRequest;
use super::{Hold, Output, Settings};
use crate::geometry::{PoseInMetres, Velocity};
use crate::localization::{DriveState, Locator, TimedPose, Travel};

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
    pub obstacles: Obstacles,
    pub other_robots: OtherRobots,
    /// `None` unless the game manager has given the floor's size.
    pub floor_edge: Option<FloorEdge>,
    pub response: ResponseMonitor,
    traction: Traction,
    limiter: VelocityLimiter,
    zero_tail_end: Duration,
}

impl SafetyGate {
    /// Drops what was timed by a clock that has now jumped back.
    pub(super) fn restart_clock(&mut self, now: Duration) {
        self.zero_tail_end = now;
        self.limiter = VelocityLimiter::default();
        self.response.rest();
    }

    pub(super) fn observe_floor(&mut self, floor: &FloorState, cx: &Context) {
        self.other_robots.observe_table(&floor.robots, cx);
        self.floor_edge = FloorEdge::of(floor);
    }

    /// Call after each odometry reading. Returns a lower angular acceleration if the wheels skid.
    pub(super) fn check_traction(
        &mut self,
        drive: DriveState,
        locator: &Locator,
        settings: &Settings,
    ) -> Option<f64> {
        if drive == DriveState::Moving
            && let Some((odometry, reckoned)) = locator.odometry().zip(locator.reckoned())
        {
            return self.traction.observe(odometry, reckoned.pose, settings);
        }
        self.forget_traction();
        None
    }

    pub(super) fn forget_traction(&mut self) {
        self.traction = Traction::default();
    }

    /// Call after each odometry reading. Fails if the sensors do not follow the velocities sent.
    pub(super) fn check_response(
        &mut self,
        drive: DriveState,
        locator: &Locator,
        settings: &Settings,
    ) -> Result<(), Failure> {
        if drive == DriveState::Released {
            self.response.rest();
            return Ok(());
        }
        self.response.check(locator, &self.limiter, settings)
    }

    /// The most important reason that the robot may not move.
    pub(super) fn hold(
        &self,
        status: SequencerStatus,
        locator: &Locator,
        cx: &Context,
    ) -> Option<Hold> {
        let robot = self.other_robots.blocker().map(|name| Hold::RobotInTheWay(name.into()));
        let obstacle = robot.or(self.obstacles.is_blocked().then_some(Hold::Obstacle));
        self.hold_ignoring_obstacles(status, locator, cx)
            .or(obstacle.filter(|_| status.is_under_way))
    }

    /// The holds that also suspend the controller. An obstacle does not, since only the
    /// controller's path shows when the way is clear again.
    pub(super) fn hold_ignoring_obstacles(
        &self,
        status: SequencerStatus,
        locator: &Locator,
        cx: &Context,
    ) -> Option<Hold> {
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
    pub(super) fn drive(&mut self, request: &MotionRequest, locator: &Locator, cx: &mut Context) {
        // Scans are kept in the dead reckoning's frame, which never jumps.
        let reckoned = locator.reckoned().map_or(request.pose, |reckoned| reckoned.pose);
        let path = request.path.iter().map(|pose| reckoned.compose(pose.seen_from(request.pose)));
        self.obstacles.check(cx.now, path, request.has_neighbours, &cx.settings);
        self.other_robots.check(request, cx);
        if self.is_blocked() {
            self.stop(cx);
        } else {
            self.limiter.ease(cx.now, request.velocity, &cx.settings);
            cx.emit(Output::Velocity(self.limiter.velocity()));
        }
    }

    /// Sends zero at once, whatever the acceleration limits.
    pub(super) fn stop(&mut self, cx: &mut Context) {
        self.limiter.cut(cx.now);
        self.zero_tail_end = cx.now + ZERO_TAIL;
        cx.emit(Output::Velocity(Velocity::ZERO));
    }

    /// A tick with nothing to drive.
    pub(super) fn idle(&self, cx: &mut Context) {
        if self.is_sending_zeros(cx) {
            cx.emit(Output::Velocity(Velocity::ZERO));
        }
    }

    /// Just after a stop, and during an emergency stop.
    pub(super) fn is_sending_zeros(&self, cx: &Context) -> bool {
        cx.now < self.zero_tail_end || self.emergency_stop
    }

    /// Keeps the learnt dead band for the next job.
    pub(super) fn reset_after_success(&mut self) {
        self.response.rest();
        self.obstacles.clear();
        self.other_robots.clear();
    }

    /// Drops the learnt dead band too, since blocked wheels look like a dead band.
    pub(super) fn reset_after_failure(&mut self) {
        self.response = ResponseMonitor::default();
        self.obstacles.clear();
        self.other_robots.clear();
    }

    /// The velocity last sent.
    pub(super) fn velocity(&self) -> Velocity {
        self.limiter.velocity()
    }

    /// The motion that was commanded between two recent moments.
    pub(super) fn commanded(&self, from: Duration, to: Duration) -> Travel {
        self.limiter.commanded(from, to)
    }

    pub(super) fn is_moving(&self) -> bool {
        self.velocity() != Velocity::ZERO
    }

    pub(super) fn is_blocked(&self) -> bool {
        self.obstacles.is_blocked() || self.other_robots.blocker().is_some()
    }

    /// Where the robot will be once it has obeyed every velocity sent so far.
    pub(super) fn predict(&self, estimate: TimedPose, cx: &Context) -> PoseInMetres {
        self.limiter.predict(cx.now, estimate, self.response.dead_band(), &cx.settings)
    }
}
