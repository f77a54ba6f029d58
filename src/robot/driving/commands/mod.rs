//! The rules for steps, which both drivers follow.

mod queue;
mod result_cache;
mod roles;

use std::time::Duration;

pub(super) use self::queue::{Admission, CommandQueue};
pub(super) use self::result_cache::EpisodeStatus;
pub(super) use self::roles::Roles;

/// How long the agent may go without repeating its command before the robot holds.
pub(super) const HEARTBEAT_TIMEOUT: Duration = Duration::from_millis(400);
/// How long to wait for a command that a later one overtook, since DDS may send it again.
pub(super) const WAIT_FOR_COMMAND: Duration = Duration::from_secs(4);
