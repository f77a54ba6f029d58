//! What the driver shares with the sequencer and the safety gate.

use std::collections::VecDeque;
use std::time::Duration;

use womper_core::games::grid::Size;

use super::{Output, Settings};
use crate::localization::Locator;

#[derive(Debug, Default)]
pub(super) struct Context {
    /// As they apply now: with the `localization` in use, and gentler turns after a skid.
    pub settings: Settings,
    pub now: Duration,
    pub locator: Locator,
    /// A fleet's floor without its parking ring, once the game manager has given it.
    pub floor: Option<Size>,
    pub outputs: VecDeque<Output>,
}

impl Context {
    pub fn emit(&mut self, output: Output) {
        self.outputs.push_back(output);
    }
}
