//! What the driver shares with its parts: the settings, the time and the queue of outputs.

use std::collections::VecDeque;
use std::time::Duration;

use super::{Output, Settings};

#[derive(Debug)]
pub(super) struct Context {
    /// As they apply now, with the `localization` that is in use.
    pub settings: Settings,
    pub now: Duration,
    outputs: VecDeque<Output>,
}

impl Context {
    pub(super) fn new(settings: Settings) -> Self {
        Self { settings, now: Duration::ZERO, outputs: VecDeque::new() }
    }

    pub(super) fn emit(&mut self, output: Output) {
        self.outputs.push_back(output);
    }

    /// Takes back the velocities and the hook calls that the host has not had yet.
    pub(super) fn withdraw_actions(&mut self) {
        self.outputs.retain(|output| !matches!(output, Output::Velocity(_) | Output::CallHook(_)));
    }

    pub(super) fn poll_output(&mut self) -> Option<Output> {
        self.outputs.pop_front()
    }
}
