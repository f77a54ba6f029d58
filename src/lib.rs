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
//! It is a [state machine](womper_core#state-machines). A program that needs only these items builds
//! sooner on [`womper_core`], where they come from.

mod cli;

pub use womper_core::agent::{Agent, Input, Output, Search, Solved};
pub use womper_core::games::hotspot::{Layout, LayoutError};
pub use womper_core::games::wumpus::{Conditions, ConditionsError, Policy, Settings, UnknownName};
pub use womper_core::protocol;

#[doc(hidden)]
pub use crate::cli::main as run_command_line;
