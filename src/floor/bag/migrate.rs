//! Brings the messages of older bags up to date, so that every reader sees today's fields.

use womper_core::protocol::{Message, RobotState, Topic};

use super::cdr::{self, Header};

/// `RobotState` up to format version 3, before `driver_id` and `localization`.
#[derive(serde::Deserialize)]
struct OldRobotState {
    robot: String,
    role: String,
    episode: u32,
    step: u32,
    has_odometry: bool,
    located: bool,
    measured: bool,
    x: f64,
    y: f64,
    yaw: f64,
    stopped: bool,
    hold: String,
    failure: String,
}

/// Today's CDR for a message in an older form. `None` if it is in today's form, or in none.
pub(super) fn migrate(kind: Topic, data: &[u8]) -> Option<Vec<u8>> {
    if kind != Topic::RobotState || cdr::decode(kind, data).is_ok() {
        return None;
    }
    let (header, old) = cdr::fields::<(Header, OldRobotState)>(data).ok()?;
    let state = RobotState {
        robot: old.robot,
        role: old.role,
        episode: old.episode,
        step: old.step,
        has_odometry: old.has_odometry,
        located: old.located,
        measured: old.measured,
        x: old.x,
        y: old.y,
        yaw: old.yaw,
        stopped: old.stopped,
        hold: old.hold,
        failure: old.failure,
        ..RobotState::default()
    };
    cdr::encode(&Message::RobotState(state), header.stamp()).ok()
}
