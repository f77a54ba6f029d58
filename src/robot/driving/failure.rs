use crate::games::grid::PoseInTiles;
use crate::protocol::Action;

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
    #[error("this game has ended, and stays so")]
    GameEnded,
    #[error(
        "the driver has no anchor, so it does not know where the robot is: it was restarted or \
         told to forget; put the robot on its start tile, call `anchor`, and begin a new game"
    )]
    NoAnchor,
    #[error(
        "the robot is at {}, not at {} where this command starts; if it \
         was put down anew, call the `anchor` service",
        in_tiles(found),
        in_tiles(expected)
    )]
    Elsewhere { expected: PoseInTiles, found: PoseInTiles },
    #[error("the robot is {0:.2} m off its course")]
    OffCourse(f64),
    #[error("the robot was moved {0:.2} m from its course, which is too far to carry on")]
    Moved(f64),
    #[error("the robot turns the wrong way")]
    WrongWay,
    #[error(
        "stalled: {left:.2} {unit} short of the target after the time allowance of {allowance:.1} s"
    )]
    Stalled { left: f64, unit: &'static str, allowance: f64 },
    #[error(
        "the robot does not settle on its target: it is {metres:.3} m and {radians:.3} rad off"
    )]
    Unsettled { metres: f64, radians: f64 },
    #[error("the odometry jumped by {metres:.2} m and {radians:.2} rad")]
    OdometryJumped { metres: f64, radians: f64 },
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
    #[error("the {0} service failed: {1}")]
    HookRefused(Action, String),
    #[error("the driver is shutting down: {0}")]
    Shutdown(String),
}

fn in_tiles(place: &PoseInTiles) -> String {
    // Adding 0 turns -0 into 0.
    let [x, y] = [place.x, place.y].map(|tiles| (tiles * 100.0).round() / 100.0 + 0.0);
    format!("({x}, {y})")
}
