//! Who takes part in a game: the agent on one side, and a referee or a person on the other.

pub(crate) mod agent;
mod dealer;
pub(crate) mod offline;
pub(crate) mod operator;
pub(crate) mod outside;
pub(crate) mod pick;
pub(crate) mod pipe;
// Only the node has robots to judge.
#[cfg_attr(not(feature = "ros"), allow(dead_code))]
pub(crate) mod referee;
pub(crate) mod replay;
pub(crate) mod review;
#[cfg_attr(not(feature = "ros"), allow(dead_code))]
pub(crate) mod setup;
#[cfg_attr(not(feature = "ros"), allow(dead_code))]
pub(crate) mod supervised_agent;
#[cfg_attr(not(feature = "ros"), allow(dead_code))]
pub(crate) mod supervisor;
pub(crate) mod tournament;

use crate::protocol::{Message, Status};

/// Whoever plays, on a link that loses nothing: our own agent, or somebody else's.
pub(crate) trait Contestant {
    /// Takes a board, a percept or a result, and returns what it says to that.
    fn respond(&mut self, message: Message) -> Vec<Message>;
    /// How it thinks that the game stands.
    fn status(&self) -> Status;
    /// Drops the current game, so that the same unnumbered board can start again.
    fn reset(&mut self);
}

impl Contestant for agent::Agent {
    fn respond(&mut self, message: Message) -> Vec<Message> {
        self.respond(message)
    }

    fn status(&self) -> Status {
        self.status()
    }

    fn reset(&mut self) {
        self.settle(agent::Input::Reset);
    }
}
