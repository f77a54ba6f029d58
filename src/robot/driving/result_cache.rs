//! What the driver remembers, so that it acts once on a step however often it hears it.

use std::collections::VecDeque;

use crate::protocol::{Command, CommandResult, RecentEpisodes, UNNUMBERED};

/// Several times the commands that one robot gets in the longest game.
const RESULTS_KEPT: usize = 8192;

/// Where a command's episode stands among those heard.
#[derive(Debug, PartialEq)]
pub(super) enum EpisodeAge {
    Current,
    New,
    /// Since replaced by this one.
    Replaced(u32),
}

#[derive(Debug, Default)]
pub(super) struct ResultCache {
    current: Option<u32>,
    heard: RecentEpisodes,
    finished: VecDeque<(Command, CommandResult)>,
    /// The highest step taken on in the current episode.
    latest_step: Option<u32>,
}

impl ResultCache {
    /// Makes an episode that was not heard recently the current one.
    pub(super) fn enter(&mut self, episode: u32) -> EpisodeAge {
        match self.current {
            Some(current) if current == episode => return EpisodeAge::Current,
            // People who type commands leave them unnumbered again and again.
            Some(current) if episode != UNNUMBERED && self.heard.contains(episode) => {
                return EpisodeAge::Replaced(current);
            }
            _ => {}
        }
        self.current = Some(episode);
        self.heard.insert(episode);
        self.finished.retain(|(command, _)| command.episode != episode);
        self.latest_step = None;
        EpisodeAge::New
    }

    /// Takes on a step of the current episode, unless a later one came first.
    pub(super) fn admit(&mut self, step: u32) -> bool {
        let in_order = self.latest_step < Some(step);
        self.latest_step = self.latest_step.max(Some(step));
        in_order
    }

    pub(super) fn record(&mut self, mut command: Command, result: CommandResult) {
        if self.finished.len() == RESULTS_KEPT {
            self.finished.pop_front();
        }
        command.reason = String::new();
        self.finished.push_back((command, result));
    }

    /// The finished command with the same episode and step, and its result.
    pub(super) fn recall(&self, command: &Command) -> Option<&(Command, CommandResult)> {
        let same_step = |c: &Command| (c.episode, c.step) == (command.episode, command.step);
        self.finished.iter().rev().find(|(finished, _)| same_step(finished))
    }
}
