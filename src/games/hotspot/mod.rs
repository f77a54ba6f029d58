//! Hot Spot: robots jump over each other until the red one is in the top left corner.

mod attempt;
mod bound;
mod census;
mod check;
mod depths;
mod generate;
mod jumps;
mod layout;
mod marking;
mod read;
mod search;

pub(crate) use attempt::Attempt;
pub(crate) use census::{Census, census};
pub(crate) use generate::{generate, generate_with_colours};
pub(crate) use jumps::Hop;
pub use layout::Layout;
pub(crate) use layout::{Colour, RED_HOME, Robot, START_HEADING};
pub(crate) use marking::{Detour, Marking, shortest};
pub use read::LayoutError;
pub(crate) use read::{ALPHABET, read_layouts};
pub(crate) use search::solve;

#[cfg(test)]
mod tests;
