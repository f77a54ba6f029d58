//! The agent's commands in one game: which have gone out, and which must go out again.

use std::time::Duration;

use crate::protocol::Command;

const MAX_RESENT: usize = 8;

#[derive(Default)]
pub(super) struct Commands {
    /// From step 1, also those that are held back.
    all: Vec<Command>,
    /// The highest step that has been published.
    pub published_step: u32,
    /// When the latest command was last answered, issued or held back.
    pub answered_at: Duration,
}

impl Commands {
    pub fn record(&mut self, now: Duration, command: &Command) {
        if command.step as usize == self.all.len() + 1 {
            self.all.push(command.clone());
            self.answered_at = now;
        }
    }

    pub fn latest(&self) -> Option<&Command> {
        self.all.last()
    }

    /// The finished commands to send again to a referee that has fallen behind, since Hot Spot
    /// robots do not wait for the referee. The robots answer these commands from their caches.
    pub fn missed_by_referee(
        &self,
        referee_step: u32,
        finished_step: u32,
        is_over: bool,
    ) -> Vec<Command> {
        let is_behind = is_over || referee_step + 1 < self.published_step;
        let missed =
            move |command: &&Command| (referee_step..=finished_step).contains(&command.step);
        let count = if is_behind { MAX_RESENT } else { 0 };
        let resent = self.all.iter().filter(missed).take(count);
        resent.map(|command| Command { started: true, ..command.clone() }).collect()
    }
}
