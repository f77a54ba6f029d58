//! The sides of a game: the agent, and the referee or a person who gives it percepts.

pub(crate) mod agent;
pub(crate) mod manager;
pub(crate) mod offline;
pub(crate) mod operator;
pub(crate) mod outside;
pub(crate) mod pick;
pub(crate) mod pipe;
pub(crate) mod referee;
pub(crate) mod replay;
mod responder;
pub(crate) mod review;
pub(crate) mod setup;
pub(crate) mod supervised_agent;
pub(crate) mod supervisor;
pub(crate) mod tournament;
