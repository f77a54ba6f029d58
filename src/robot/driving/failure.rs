//! The reasons that a command can fail, and their texts.

use womper_core::games::grid::{Heading, PoseInTiles, Size, wrap_angle};
use womper_core::protocol::reasons::GAME_ENDED;
use womper_core::protocol::{Action, Code};

use crate::localization::{Locator, OdometryFault, SensorFault};

/// Stamps more than this many seconds behind are on another clock, not late.
const LONGEST_LATENESS: f64 = 5.0;
/// The causes of stamps that have fallen behind, and the remedy.
pub(super) const QUEUE: &str = "though it came sooner before: it queues on its way, as on weak \
    Wi-Fi, or a clock was set; check the network, or run the driver on the robot";

/// Why a command was not carried out. The text is the result's `reason`.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(super) enum Failure {
    #[error("`action` is {0}, which is no action")]
    UnknownAction(u8),
    #[error("`{field}` is {found:?}, but must be a number from -{limit} to {limit}")]
    Absurd { field: &'static str, found: f64, limit: f64 },
    #[error("step {0} was first a different command")]
    Changed(u32),
    #[error("{0} commands are already waiting")]
    Backlog(usize),
    #[error("a command before step {0} was lost, and no step may be skipped")]
    Skipped(u32),
    #[error("{GAME_ENDED}")]
    GameEnded,
    #[error(
        "the driver has no anchor, so it does not know where the robot is: the robot may have been \
         driven since it was last put on its start"
    )]
    NoAnchor,
    #[error("the robot is at {found}, not at {expected} where this command starts")]
    Elsewhere { expected: PoseInTiles, found: PoseInTiles },
    #[error(
        "the robot is seen at {found}, too far from {expected} where this command starts; put it there"
    )]
    SeenElsewhere { expected: PoseInTiles, found: PoseInTiles },
    #[error("the robot is {deviation:.2} m off its course, where there is room for {limit:.2} m")]
    OffCourse { deviation: f64, limit: f64 },
    #[error("the robot was moved {0:.2} m from its course, which is too far to carry on")]
    Moved(f64),
    #[error(
        "the robot {0} the wrong way by its odometry: its motors or its encoders are wired the \
         wrong way round"
    )]
    WrongWay(&'static str),
    #[error(
        "stalled: {remaining:.2} {unit} short of the target after the time allowance of \
         {allowance:.1} s"
    )]
    Stalled { remaining: f64, unit: &'static str, allowance: f64 },
    #[error(
        "the robot does not settle on its target: it is {metres:.3} m and {radians:.3} rad off"
    )]
    Unsettled { metres: f64, radians: f64 },
    #[error(
        "stalled: the odometry shows nothing of {0:.2} m that was commanded; the wheels are blocked \
         or off, or the odometry is frozen or has no position"
    )]
    NoDriveSeen(f64),
    #[error(
        "stalled: the odometry shows nothing of a turn of {0:.2} rad that was commanded; the wheels \
         are blocked or off, or the odometry is frozen or has no orientation"
    )]
    NoTurnSeen(f64),
    #[error("the base follows its commands far later than `base_latency` says")]
    SlowToRespond,
    #[error("the odometry comes {0:.1} s late, {QUEUE}")]
    OdometryLate(f64),
    #[error(
        "the odometry's stamps are {0:.1} s old: the network delays it, or the base's clock is \
         behind ({1})"
    )]
    OdometryOld(f64, Box<Failure>),
    #[error(
        "the base's clock is {:.1} s {} this computer's, so it may drop stamped velocities; \
         synchronise the clocks ({cause})",
        skew.abs(),
        if *skew < 0.0 { "ahead of" } else { "behind" }
    )]
    ClocksApart { skew: f64, cause: Box<Failure> },
    #[error(transparent)]
    Odometry(OdometryFault),
    #[error(transparent)]
    Sensor(SensorFault),
    #[error(
        "the poses on `board_pose` do not follow {robot}, while {other} seems to move: their tags \
         are swapped; mend each robot's `tag` in the fleet file"
    )]
    TagsSwapped { robot: String, other: String },
    #[error("the check was cut short: {0}")]
    CheckCutShort(String),
    #[error("the driver no longer knows where the robot is, since {0}")]
    AnchorLost(OdometryFault),
    #[error(
        "{cause}; put the robot on {}, call `anchor`, and begin a new game",
        tile_and_heading(*start)
    )]
    MustBePutBack { cause: Box<Failure>, start: Option<PoseInTiles> },
    #[error(
        "this command leads to {reached}, which is off the floor of {floor} tiles and its parking \
         ring"
    )]
    LeavesFloor { reached: PoseInTiles, floor: Size },
    #[error(
        "{0}. A restart would then take this robot to be on its start, so it does not move; free \
         the disk, or set `state_dir`"
    )]
    NoteNotStored(String),
    #[error("the clock jumped back by {0:.2} s")]
    ClockJumped(f64),
    #[error("a new episode, {0}, has begun")]
    NewEpisode(u32),
    #[error("the `anchor` service was called during the command")]
    AnchorForgotten,
    #[error("the {0} service is not available")]
    HookMissing(Action),
    #[error("the {0} service did not answer in time, and is not called again")]
    HookSilent(Action),
    #[error("an earlier driver began this {0}, and may have called its service already")]
    HookMayHaveRun(Action),
    #[error("this game was begun under an earlier driver, and is not played again from its start")]
    Replayed,
    #[error("the {0} service failed: {1}")]
    HookRefused(Action, String),
    #[error("its `carry_out` server refused the goal")]
    GoalRefused,
    #[error("its `carry_out` server does not answer the goal")]
    GoalUnanswered,
    #[error("its `carry_out` server has not finished the goal in the `goal_timeout` of {0} s")]
    GoalOverdue(f64),
    #[error("its `carry_out` server failed: {0}")]
    GoalFailed(String),
    #[error("another client cancelled its `carry_out` goal")]
    GoalCancelledByOther,
    #[error("its `carry_out` server has gone in the middle of a goal")]
    ServerGone,
    #[error("its `{0}` goal was cut short, and is not sent again since it may have happened")]
    MayHaveHappened(Action),
    #[error("the driver is shutting down: {0}")]
    Shutdown(String),
}

impl Failure {
    pub fn code(&self) -> Code {
        match self {
            Self::UnknownAction(_)
            | Self::Absurd { .. }
            | Self::Changed(_)
            | Self::Backlog(_)
            | Self::Replayed => Code::BadCommand,
            Self::Skipped(_) => Code::CommandMissing,
            Self::GameEnded
            | Self::NewEpisode(_)
            | Self::AnchorForgotten
            | Self::CheckCutShort(_)
            | Self::Shutdown(_) => Code::Interrupted,
            Self::NoAnchor => Code::NoAnchor,
            Self::Elsewhere { .. } | Self::SeenElsewhere { .. } => Code::NotAtStart,
            Self::OffCourse { .. } => Code::OffCourse,
            Self::Moved(_) => Code::RobotMoved,
            Self::WrongWay(_) => Code::BaseWrongWay,
            Self::Stalled { .. } | Self::NoDriveSeen(_) | Self::NoTurnSeen(_) => Code::BaseStalled,
            Self::Unsettled { .. } => Code::Unsettled,
            Self::SlowToRespond => Code::BaseSlow,
            Self::OdometryLate(_) => Code::OdometryLate,
            Self::OdometryOld(..) | Self::ClocksApart { .. } => Code::OdometryClock,
            Self::Odometry(fault) | Self::AnchorLost(fault) => fault.code(),
            Self::Sensor(fault) => fault.code(),
            Self::TagsSwapped { .. } => Code::PoseOfAnotherRobot,
            Self::MustBePutBack { cause, .. } => cause.code(),
            Self::LeavesFloor { .. } => Code::LeavesFloor,
            Self::NoteNotStored(_) => Code::StateFile,
            Self::ClockJumped(_) => Code::ClockJumped,
            Self::ServerGone => Code::ServerMissing,
            Self::GoalRefused
            | Self::GoalUnanswered
            | Self::GoalOverdue(_)
            | Self::GoalFailed(_)
            | Self::GoalCancelledByOther
            | Self::MayHaveHappened(_) => Code::GoalFailed,
            Self::HookMissing(_)
            | Self::HookSilent(_)
            | Self::HookMayHaveRun(_)
            | Self::HookRefused(..) => Code::HookFailed,
        }
    }

    /// Adds where to put the robot, if only a new anchor mends this failure.
    pub fn with_anchor_advice(self, start: Option<PoseInTiles>) -> Self {
        match self {
            Self::NoAnchor | Self::AnchorLost(_) | Self::Elsewhere { .. } => {
                Self::MustBePutBack { cause: self.into(), start }
            }
            _ => self,
        }
    }

    /// Names the odometry's timing as the cause, if that explains this failure. Late odometry
    /// disagrees with the commands and with every other sensor.
    pub fn with_odometry_timing(self, locator: &Locator) -> Self {
        use Failure::{NoDriveSeen, NoTurnSeen, Stalled, Unsettled};
        let is_stall =
            matches!(self, NoDriveSeen(_) | NoTurnSeen(_) | Stalled { .. } | Unsettled { .. });
        let is_disagreement = matches!(
            self,
            Self::SlowToRespond | Self::WrongWay(_) | Self::OffCourse { .. } | Self::Sensor(_)
        );
        match (locator.odometry_delay(), locator.odometry_skew()) {
            (Some(delay), _) if is_stall || is_disagreement => Self::OdometryLate(delay),
            (_, Some(skew)) if is_stall => {
                if (0.0..LONGEST_LATENESS).contains(&skew) {
                    Self::OdometryOld(skew, self.into())
                } else {
                    Self::ClocksApart { skew, cause: self.into() }
                }
            }
            _ => self,
        }
    }
}

fn tile_and_heading(start: Option<PoseInTiles>) -> String {
    let Some(start) = start else {
        return "the tile where the board has it at the start, facing north".into();
    };
    let nearest = Heading::nearest(start.yaw);
    let heading = if wrap_angle(start.yaw - nearest.yaw()).abs() < 0.01 {
        nearest.to_string()
    } else {
        format!("{:.0}° from east", wrap_angle(start.yaw).to_degrees())
    };
    format!("tile {start}, facing {heading}")
}
