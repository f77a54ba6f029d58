//! The two games, the messages, the agent and the referee's rules. It needs no ROS.
//!
//! Start at [`agent::Agent`], which answers the messages of [`protocol`] with commands. [`games`] has
//! the rules and the policies, and only [`referee`] knows the hidden world.
//!
//! # State machines
//!
//! Whatever decides, be it the agent, the referee or a driver, has no clock, thread or socket. Its
//! host repeats three things:
//!
//! 1. Give it one input and the time, with `handle_input(now, input)`.
//! 2. Call `poll_output()` until that gives `None`, and act on each output.
//! 3. Wait for the next input, or give `Input::Tick`. Ticks may come at any rate, and `next_tick()`
//!    says when the next one is wanted.
//!
//! `now` is the time since any fixed moment. The same inputs at the same times give the same
//! outputs, and no input makes a state machine panic.

pub mod agent;
pub mod control_request;
pub mod floor_follower;
pub mod game_log;
pub mod games;
pub mod offline;
pub mod outside;
pub mod pick;
pub mod pipe;
pub mod progress;
pub mod protocol;
pub mod referee;
pub mod responder;
pub mod supervised_agent;
pub mod supervisor;
