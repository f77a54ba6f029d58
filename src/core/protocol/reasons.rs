//! Texts that several nodes give. A view knows an abort by its text, since it has no state of its own.

use itertools::Itertools;

use super::RobotState;
use crate::games::text::counted;

pub const NO_GAME: &str = "no game is under way";
pub const UNDER_WAY: &str = "a game is under way: abort it first";
pub const ABORTED_BY_PERSON: &str = "a person aborted the game";
/// From a node that has only heard of the abort.
pub const ABORTED: &str = "the game was aborted";
/// A driver's answer to a command of such a game.
pub const GAME_ENDED: &str = "this game was aborted or lost, and stays ended";
/// In `floor_state.allowed`: this referee ends when another starts.
pub const REPLACE_REFEREE: &str = "replace_referee";

/// The `localization` of a robot whose driver knows only where its goals have sent it.
pub const LOCATED_BY_GOALS: &str = "action";

/// Whether a person or another node ended the game on purpose, by a fault's reason.
pub fn is_abort(reason: &str) -> bool {
    [ABORTED, ABORTED_BY_PERSON].iter().any(|words| reason.contains(words))
}

pub(crate) fn red_is_home(jumps: usize) -> String {
    match jumps {
        0 => "red is already home".into(),
        _ => format!("red is home after {}", counted(jumps, "jump")),
    }
}

/// Begins the remark that follows the reason of a win that no measured pose confirms.
const UNCONFIRMED: &str = "; unconfirmed: ";

/// What to add to a win's reason, given each player's name and its report if it has one. Empty if
/// every pose is measured.
pub fn win_remark<'a>(players: impl Iterator<Item = (&'a str, Option<&'a RobotState>)>) -> String {
    let evidence = players.filter_map(|(name, report)| match report {
        Some(report) if report.measured => None,
        Some(report) if report.localization == "imu" => Some(("wheel odometry and an IMU", name)),
        Some(report) if report.localization != LOCATED_BY_GOALS => Some(("wheel odometry", name)),
        _ => Some(("its own word, as it reports no pose", name)),
    });
    let groups = evidence.sorted().chunk_by(|&(source, _)| source);
    let mut parts = groups.into_iter().map(|(source, group)| {
        format!("the position of {} rests only on {source}", group.map(|(_, name)| name).join(", "))
    });
    let text = parts.join("; ");
    if text.is_empty() { text } else { format!("{UNCONFIRMED}{text}") }
}

/// The [`win_remark`] at the end of `reason`, which may be empty.
pub fn win_remark_in(reason: &str) -> &str {
    reason.find(UNCONFIRMED).map_or("", |start| &reason[start..])
}
