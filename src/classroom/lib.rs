//! Students' programs as players, and their marks.
//!
//! Start at [`SharedProgram`], which runs one program behind the agent. [`submission`] finds and
//! builds a class's programs, [`tournament`] plays them on many worlds, and [`review`] grades one
//! game.

mod answer;
mod process;
mod program;
mod program_options;
pub mod review;
mod sandbox;
mod single_run;
pub mod submission;
pub mod tournament;
mod usage;

pub use answer::{act_of, word};
pub use program::{Forfeit, SharedProgram};
pub use program_options::ProgramOptions;
pub use sandbox::Sandbox;
pub use single_run::fewest_jumps;
