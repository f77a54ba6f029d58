//! The services through which a shot, a grab and the finish reach the hardware.

use crate::protocol::{Action, Command};

/// One call of a hook, which its answer quotes so that a late one is not taken for another's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct HookCall {
    pub action: Action,
    episode: u32,
    step: u32,
}

impl From<&Command> for HookCall {
    fn from(command: &Command) -> Self {
        Self { action: command.action, episode: command.episode, step: command.step }
    }
}

/// How one action's hook stands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Hook {
    /// The robot has none, and the action needs no more than the right pose.
    #[default]
    Unused,
    /// Its server has not been seen. A call now would be lost, and cannot be made twice.
    Missing,
    Ready,
}
