//! What goes into the driver, and what comes out.

use womper_core::protocol::{Action, Code, Command, CommandResult, Message};

use crate::geometry::Velocity;
use crate::localization::{AbsoluteFix, AnchorNote, Fix, ImuReading, LocalizationIssue};
use crate::sensors::{Scan, ScannerMounting, TfProblem};

#[derive(Clone, Debug)]
pub enum Input {
    /// Time has passed. Tick by [`next_tick`](super::Driver::next_tick); extra ticks do no harm.
    Tick,
    /// Those for other robots too: their commands tell of a new episode, and they are obstacles.
    Message(Message),
    Odometry(Fix),
    /// From AMCL or motion capture, in a frame that does not drift.
    CorrectedPose(AbsoluteFix),
    /// In the frame that `board_origin` is given in.
    BoardPose(AbsoluteFix),
    /// With `localization` tf: why TF gives no pose, or `None` once it does.
    TfProblem(Option<TfProblem>),
    Imu(ImuReading),
    Scan(Scan),
    /// From TF. The parameter `scan_pose` outranks it.
    ScannerMounting(ScannerMounting),
    /// The field `percentage` of `BatteryState`.
    Battery(f32),
    /// Make the motions of the check before a game, and answer with [`Output::Checked`].
    CheckMotion,
    EmergencyStop(bool),
    /// While true, a stop or a pause that was sent before this driver started may yet be heard.
    Starting(bool),
    /// With `require_watchdog`: whether no watchdog is heard.
    WatchdogMissing(bool),
    /// What the previous driver of this robot left, or the default if that cannot be read.
    Restore(AnchorNote),
    /// [`Output::Store`] has failed, for this reason. Give it before taking another output.
    StoreFailed(String),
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
pub enum Output {
    Velocity(Velocity),
    Result(CommandResult),
    /// Call the action's service, once, and answer with [`Input::HookAnswered`].
    CallHook(HookCall),
    /// Keep this for [`Input::Restore`], before acting on any later output.
    Store(AnchorNote),
    /// The motion check is over, or was refused.
    Checked(Result<String, String>),
}

/// One call of a hook: a service through which a shot, a grab or the finish reaches the hardware.
/// The answer quotes it, so a late answer is not taken for another call's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HookCall {
    pub action: Action,
    episode: u32,
    step: u32,
}

impl From<&Command> for HookCall {
    fn from(command: &Command) -> Self {
        Self { action: command.action, episode: command.episode, step: command.step }
    }
}

/// Why the robot waits with a command unfinished. A hold ends when its cause does.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Hold {
    #[error("the emergency stop is on")]
    EmergencyStop,
    #[error("the game is paused")]
    Paused,
    #[error("the driver has just started, and listens for a stop")]
    Starting,
    #[error(
        "no watchdog_node guards this base; start it, or set `require_watchdog` to false in the \
         launch's arguments or the fleet file's `settings`"
    )]
    NoWatchdog,
    #[error("two agents are on this game's topics; end one, or give each game a `namespace`")]
    TwoAgents,
    #[error("another driver has this robot's name; end one, or give each game a `namespace`")]
    TwoDrivers,
    #[error("the robot's motion is being checked")]
    Checking,
    #[error("an earlier command has not come yet")]
    CommandMissing,
    #[error("no new odometry on `odom` for 0.4 s")]
    NoOdometry,
    #[error("the odometry on `odom` is refused: NaN, absurd, or no rotation")]
    BadOdometry,
    #[error("{0}")]
    Unlocated(LocalizationIssue),
    #[error("{0}")]
    Tf(TfProblem),
    #[error("no action server is found on `carry_out`; start the robot's, in this namespace")]
    NoServer,
    #[error("the odometry does not show the motion that was commanded")]
    NoResponse,
    #[error("`scan` shows something in the robot's way")]
    Obstacle,
    #[error("the robot {0} is in the way")]
    RobotInTheWay(String),
    #[error("no new `scan` for 0.6 s, so the way may not be clear")]
    NoScan,
    #[error("the agent has not repeated its `command` for 0.4 s")]
    AgentSilent,
    #[error("`use_sim_time` is set, but /clock is not advancing")]
    ClockStalled,
}

impl Hold {
    pub fn code(&self) -> Code {
        match self {
            Self::EmergencyStop => Code::EmergencyStop,
            Self::Paused => Code::Paused,
            Self::Starting => Code::Starting,
            Self::TwoAgents => Code::TwoAgents,
            Self::TwoDrivers => Code::TwoDrivers,
            Self::Checking => Code::Checking,
            Self::NoWatchdog => Code::WatchdogMissing,
            Self::CommandMissing => Code::CommandMissing,
            Self::NoOdometry => Code::OdometryMissing,
            Self::BadOdometry => Code::OdometryInvalid,
            Self::Unlocated(issue) => issue.code(),
            Self::Tf(_) => Code::PoseMissing,
            Self::NoServer => Code::ServerMissing,
            Self::NoResponse => Code::BaseStalled,
            Self::Obstacle => Code::Obstacle,
            Self::RobotInTheWay(_) => Code::RobotInTheWay,
            Self::NoScan => Code::ScanMissing,
            Self::AgentSilent => Code::AgentSilent,
            Self::ClockStalled => Code::ClockStalled,
        }
    }
}
