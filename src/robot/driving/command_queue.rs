//! Which commands to act on: each step once, in order, and repeats answered from memory.

use std::collections::VecDeque;

use super::failure::Failure;
use super::order::Order;
use super::result_cache::ResultCache;
use crate::protocol::{Command, CommandResult, printable};

/// Wumpus advances on percepts, so an eager sensor can put the agent some steps ahead.
const MOST_WAITING: usize = 256;

/// What a command for this robot turned out to be.
#[derive(Debug)]
pub(super) enum Admission {
    /// New, or a repeat of one that is unfinished.
    Wanted,
    /// Settled already, with this answer.
    Answered(CommandResult),
    /// Overtaken by a later step.
    Stale,
    /// Wrong in a way that puts all unfinished orders in doubt.
    Refused(Failure),
}

#[derive(Debug, Default)]
pub(super) struct CommandQueue {
    pub results: ResultCache,
    /// Unfinished, oldest first.
    orders: VecDeque<Order>,
}

impl CommandQueue {
    pub(super) fn current(&self) -> Option<&Order> {
        self.orders.front()
    }

    /// Sorts a command of the current episode.
    pub(super) fn hear(&mut self, command: &Command, tile_size: f64) -> Admission {
        if let Some(order) = self.orders.iter_mut().find(|o| o.command.step == command.step) {
            if !order.command.same_order(command) {
                return Admission::Refused(Failure::Changed(command.step));
            }
            order.command.started |= command.started;
            return Admission::Wanted;
        }
        if let Some(result) = self.recall(command) {
            return Admission::Answered(result);
        }
        match Order::new(command, tile_size) {
            Err(failure) => Admission::Refused(failure),
            Ok(_) if self.orders.len() == MOST_WAITING => {
                Admission::Refused(Failure::Backlog(MOST_WAITING))
            }
            Ok(_) if !self.results.admit(command.step) => Admission::Stale,
            Ok(order) => {
                self.orders.push_back(order);
                Admission::Wanted
            }
        }
    }

    /// The answer to a step that is finished.
    pub(super) fn recall(&self, command: &Command) -> Option<CommandResult> {
        let (first, result) = self.results.recall(command)?;
        Some(if first.same_order(command) || !result.ok {
            result.clone()
        } else {
            result_of(command, Err(&Failure::Changed(command.step)))
        })
    }

    /// Ends the current order, if there is one.
    pub(super) fn finish(&mut self, outcome: Result<(), &Failure>) -> Option<CommandResult> {
        let order = self.orders.pop_front()?;
        Some(self.settle(order.command, outcome))
    }

    pub(super) fn settle(
        &mut self,
        command: Command,
        outcome: Result<(), &Failure>,
    ) -> CommandResult {
        let result = result_of(&command, outcome);
        self.results.record(command, result.clone());
        result
    }
}

fn result_of(command: &Command, outcome: Result<(), &Failure>) -> CommandResult {
    command.result(outcome.map_err(|failure| printable(&failure.to_string())))
}

pub(super) fn running(command: &Command) -> CommandResult {
    CommandResult { running: true, ok: false, ..command.result(Ok(())) }
}
