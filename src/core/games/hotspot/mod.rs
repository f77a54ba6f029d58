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

pub use attempt::Attempt;
pub use census::{Census, census};
pub use generate::{generate, generate_with_colours};
pub use jumps::Hop;
pub use layout::{Colour, Layout, RED_HOME, Robot, START_HEADING};
pub use marking::{Detour, Marking, shortest};
pub use read::LayoutError;
pub(crate) use read::{ALPHABET, read_layouts};
pub use search::solve;

#[cfg(test)]
mod tests;
