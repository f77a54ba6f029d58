//! A Wumpus agent and a Hot Spot planner for ROS 2 robots.
//!
//! This library is the code that `agent_node` runs, and needs no ROS. An [`Agent`] takes the
//! messages of [`protocol`] and answers with commands for robots:
//!
//! ```
//! use womper::protocol::{Board, Game, Message};
//! use womper::{Agent, Layout, Settings};
//!
//! let layout: Layout = ".BG./G..R/..../GGGB".parse()?;
//! let board = Board { game: Game::HotSpot, rows: layout.rows(), ..Board::default() };
//!
//! let replies = Agent::new(Settings::default(), 1).respond(Message::Board(board));
//!
//! let [Message::Status(_), Message::Plan(plan), Message::Command(first)] = &replies[..] else {
//!     panic!("a board is answered with a status, a plan and the first command");
//! };
//! assert_eq!(plan.jumps.len(), 57);
//! assert_eq!(first.robot, plan.jumps[0].robot);
//! # Ok::<(), womper::LayoutError>(())
//! ```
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

// The command line calls only part of the code. An item that only the nodes call allows `dead_code`
// in a build without them, which covers what that item uses too.

mod bag;
mod cli;
#[cfg(test)]
mod fault_tests;
mod games;
mod play;
pub mod protocol;
mod robot;
#[cfg(feature = "ros")]
mod ros;
mod view;

pub use games::hotspot::{Layout, LayoutError};
pub use games::wumpus::{Conditions, ConditionsError, Policy, Settings, UnknownName};
pub use play::agent::{Agent, Input, Output, Search, Solved};

/// The entry points of this package's own executables. Not part of the stable API.
#[doc(hidden)]
pub mod programs {
    pub use crate::cli::main as womper;
    #[cfg(feature = "ros")]
    pub use crate::ros::nodes::*;
}
