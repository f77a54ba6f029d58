//! Students' programs as players, and their marks.
//!
//! Start at [`SharedProgram`], which runs one program behind the agent. [`tournament`] plays many
//! programs on many worlds, and [`review`] grades one game.

mod answer;
mod process;
mod program;
mod program_options;
pub mod review;
pub mod tournament;

pub use answer::{act_of, word};
pub use program::{Forfeit, SharedProgram};
pub use program_options::ProgramOptions;
