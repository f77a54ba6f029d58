//! The agent's inputs and outputs.

use super::search::{Search, Solved};
use crate::protocol::Message;

/// Something that happens to an [`Agent`](super::Agent).
#[derive(Debug)]
#[non_exhaustive]
pub enum Input {
    /// A board, a percept, a result, or the status of any agent. Other messages are ignored.
    Message(Message),
    /// Time has passed. Only this input makes the agent repeat itself.
    Tick,
    /// A [`Search`] has ended.
    Solved(Solved),
    /// Drop the current game, and take the next episode-0 board as new.
    Reset,
    /// Input came that could not be read, for this reason. The game ends in a fault.
    Unreadable(String),
}

/// Something that an [`Agent`](super::Agent) asks of its host.
#[derive(Debug)]
#[non_exhaustive]
pub enum Output {
    /// Publish this message.
    Message(Message),
    /// Run this search on any thread, and hand back [`Input::Solved`].
    Search(Search),
    /// Log this note: an input was stale or a repeat.
    Note(String),
    /// Log this warning where a person will see it.
    Warning(String),
}
