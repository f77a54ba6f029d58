//! Who takes part in a game: the agent on one side, and a referee or a person on the other.

pub(crate) mod agent;
pub(crate) mod offline;
pub(crate) mod operator;
pub(crate) mod pick;
pub(crate) mod pipe;
pub(crate) mod referee;
pub(crate) mod replay;
