//! What goes into the driver, and what comes out.

use super::{Fix, HookCall, Velocity};
use crate::protocol::{Action, Command, CommandResult};

#[derive(Clone, Debug)]
pub(crate) enum Input {
    /// Time has passed. Give one at least every control period; more do no harm.
    Tick,
    /// For any robot: another robot's command can tell of a new episode.
    Command(Command),
    Odometry(Fix),
    /// From AMCL or motion capture, in a frame that does not drift.
    CorrectedPose(Fix),
    EmergencyStop(bool),
    /// The stop as the watchdog last heard it, which counts until this driver hears one itself.
    RememberedStop(bool),
    /// The action has a hook, whose server is or is not there.
    Hook {
        action: Action,
        ready: bool,
    },
    HookAnswered(HookCall, Result<(), String>),
    ForgetAnchor,
    /// The ROS clock stands still while the steady clock runs, so no timeout can fire.
    ClockStalled,
    /// The process is ending, for this reason.
    Shutdown(String),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Output {
    Velocity(Velocity),
    Result(CommandResult),
    /// Call the action's service, once, and answer with [`Input::HookAnswered`].
    CallHook(HookCall),
}

/// Why the robot waits with a command unfinished. It resumes by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hold {
    EmergencyStop,
    NoOdometry,
    /// Odometry comes, but holds NaN or a pose that cannot be.
    BadOdometry,
    AgentSilent,
    ClockStalled,
}

impl std::fmt::Display for Hold {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::EmergencyStop => "the emergency stop is on",
            Self::NoOdometry => "no new odometry on `odom` for 0.4 s",
            Self::BadOdometry => "the odometry on `odom` is refused: NaN, absurd, or no rotation",
            Self::AgentSilent => "the agent has not repeated its `command` for 0.4 s",
            Self::ClockStalled => "`use_sim_time` is set, but /clock is not advancing",
        })
    }
}
