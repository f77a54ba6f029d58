//! The sides of a game: the agent, and the referee or a person who gives it percepts.

pub(crate) mod agent;
pub(crate) mod offline;
pub(crate) mod operator;
pub(crate) mod outside;
pub(crate) mod pick;
pub(crate) mod pipe;
mod responder;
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
