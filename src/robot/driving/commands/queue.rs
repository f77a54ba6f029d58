//! Which commands to act on: each step once, in order, none skipped, and repeats answered from
//! memory.

use std::collections::VecDeque;

use womper_core::protocol::{
    Command, CommandResult, SharedControl, UNNUMBERED, WUMPUS_ROBOT, printable,
};

use super::result_cache::{EpisodeStatus, ResultCache};
use crate::driving::failure::Failure;
use crate::driving::order::Order;

/// Wumpus advances on percepts, so an eager sensor can put the agent some steps ahead.
const MOST_WAITING: usize = 256;

/// What a command for this robot turned out to be.
#[derive(Debug)]
pub(in crate::driving) enum Admission {
    /// New, or a repeat of an unfinished command.
    Wanted,
    /// Settled already, with this answer.
    Answered(CommandResult),
    /// Overtaken by a later step.
    Stale,
    /// Wrong in a way that puts all unfinished orders in doubt.
    Refused(Failure),
}

#[derive(Debug, Default)]
pub(in crate::driving) struct CommandQueue {
    pub results: ResultCache,
    /// The unfinished orders, sorted by step.
    pub orders: VecDeque<Order>,
}

impl CommandQueue {
    pub fn current(&self) -> Option<&Order> {
        self.orders.front()
    }

    /// Classifies a command's episode, and makes a new episode the current one.
    pub fn enter_episode(&mut self, episode: u32, control: &SharedControl) -> EpisodeStatus {
        // A late command from an ended game must not replace the game that followed.
        if control.has_ended(episode) { EpisodeStatus::Ended } else { self.results.enter(episode) }
    }

    /// Why no command of this episode may be carried out.
    pub fn refusal(&self, episode: u32, status: &EpisodeStatus) -> Option<Failure> {
        match *status {
            EpisodeStatus::Ended => Some(Failure::GameEnded),
            EpisodeStatus::Replaced(current) => Some(Failure::NewEpisode(current)),
            _ => self.results.has_failed(episode).then_some(Failure::GameEnded),
        }
    }

    /// Whether an earlier command for this robot has not arrived yet.
    pub fn has_gap(&self) -> bool {
        let Some(Order { command, .. }) = self.current() else { return false };
        let latest = self.results.latest.as_ref();
        match command.leg {
            _ if command.episode == UNNUMBERED => false,
            // With no legs to count, only the Wumpus robot knows that every step is its own.
            0 => command.robot == WUMPUS_ROBOT && latest.is_some_and(|c| command.step - c.step > 1),
            leg => leg - 1 > latest.map_or(0, |latest| latest.leg),
        }
    }

    /// Classifies a command of the current episode. `is_busy` says that an order has begun.
    pub fn hear(&mut self, command: &Command, is_busy: bool, tile_size: f64) -> Admission {
        let position = self.orders.partition_point(|order| order.command.step < command.step);
        if let Some(order) = self.orders.get_mut(position)
            && order.command.step == command.step
        {
            if !order.command.same_order(command) {
                return Admission::Refused(Failure::Changed(command.step));
            }
            order.command.started |= command.started;
            return Admission::Wanted;
        }
        if let Some(result) = self.recall(command) {
            return Admission::Answered(result);
        }
        let is_overtaken = is_busy && position == 0
            || self.results.latest.as_ref().is_some_and(|latest| latest.step > command.step);
        match Order::new(command, tile_size) {
            Err(failure) => Admission::Refused(failure),
            Ok(_) if self.orders.len() == MOST_WAITING => {
                Admission::Refused(Failure::Backlog(MOST_WAITING))
            }
            Ok(_) if is_overtaken => Admission::Stale,
            Ok(order) => {
                self.orders.insert(position, order);
                Admission::Wanted
            }
        }
    }

    /// The answer to a step that is finished.
    fn recall(&self, command: &Command) -> Option<CommandResult> {
        let (first, result) = self.results.recall(command)?;
        Some(if first.same_order(command) || !result.ok {
            result.clone()
        } else {
            result_of(command, Err(&Failure::Changed(command.step)))
        })
    }

    /// Answers `command` with `failure`, unless its step already has a result.
    pub fn refuse(&mut self, command: &Command, failure: &Failure) -> CommandResult {
        self.recall(command).unwrap_or_else(|| self.settle(command.clone(), Err(failure)))
    }

    /// Ends the current order, if there is one.
    pub fn finish(&mut self, outcome: Result<(), &Failure>) -> Option<CommandResult> {
        let order = self.orders.pop_front()?;
        Some(self.settle(order.command, outcome))
    }

    fn settle(&mut self, command: Command, outcome: Result<(), &Failure>) -> CommandResult {
        let result = result_of(&command, outcome);
        self.results.record(command, result.clone());
        result
    }
}

fn result_of(command: &Command, outcome: Result<(), &Failure>) -> CommandResult {
    command.result(outcome.map_err(|failure| printable(&failure.to_string())))
}
