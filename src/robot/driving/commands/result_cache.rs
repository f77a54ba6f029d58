//! Finished commands and their results, so that a repeated step is carried out only once.

use std::collections::VecDeque;

use womper_core::protocol::{Command, CommandResult, RecentEpisodes, UNNUMBERED};

/// Several times the commands that one robot gets in the longest game.
const RESULTS_KEPT: usize = 8192;

/// Where a command's episode stands among those heard.
#[derive(Debug, PartialEq)]
pub(in crate::driving) enum EpisodeStatus {
    Current,
    New,
    /// Replaced by the given episode.
    Replaced(u32),
    /// Ended by a message on `control`.
    Ended,
}

#[derive(Debug, Default)]
pub(in crate::driving) struct ResultCache {
    current: Option<u32>,
    heard: RecentEpisodes,
    finished: VecDeque<(Command, CommandResult)>,
    /// The current episode's latest finished command.
    pub latest: Option<Command>,
    failed: RecentEpisodes,
}

impl ResultCache {
    /// Makes an episode that was not heard recently the current one.
    pub fn enter(&mut self, episode: u32) -> EpisodeStatus {
        match self.current {
            Some(current) if current == episode => return EpisodeStatus::Current,
            // People who type commands leave them unnumbered again and again.
            Some(current) if episode != UNNUMBERED && self.heard.contains(episode) => {
                return EpisodeStatus::Replaced(current);
            }
            _ => {}
        }
        self.current = Some(episode);
        self.heard.insert(episode);
        self.finished.retain(|(command, _)| command.episode != episode);
        self.latest = None;
        EpisodeStatus::New
    }

    /// Whether a step of this episode has failed. Every later step depends on that step.
    pub fn has_failed(&self, episode: u32) -> bool {
        episode != UNNUMBERED && self.failed.contains(episode)
    }

    pub fn mark_failed(&mut self, episode: u32) {
        if !self.failed.contains(episode) {
            self.failed.insert(episode);
        }
    }

    pub fn record(&mut self, mut command: Command, result: CommandResult) {
        if self.finished.len() == RESULTS_KEPT {
            self.finished.pop_front();
        }
        command.reason = String::new();
        if !result.ok {
            self.mark_failed(command.episode);
        }
        if self.current == Some(command.episode)
            && self.latest.as_ref().is_none_or(|c| c.step < command.step)
        {
            self.latest = Some(command.clone());
        }
        self.finished.push_back((command, result));
    }

    /// The finished command with the same episode and step, and its result.
    pub fn recall(&self, command: &Command) -> Option<&(Command, CommandResult)> {
        let same_step = |c: &Command| (c.episode, c.step) == (command.episode, command.step);
        self.finished.iter().rev().find(|(finished, _)| same_step(finished))
    }
}
