//! The services through which a shot, a grab and the finish reach the hardware.

use womper_core::protocol::{Action, Command};

/// One call of a hook. The answer quotes it, so a late answer is not taken for another call's.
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

/// The availability of one action's hook.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Hook {
    /// The robot has no such hook, so the action needs only the right pose.
    #[default]
    Unused,
    /// The hook's server has not been seen. A call now would be lost, and cannot be repeated.
    Missing,
    Ready,
}
