//! The Wumpus game: its rules and worlds, an exact belief, and the policies that play it.
//!
//! An [`Arena`] holds a [`World`] and answers each [`Act`] with [`Signals`]. A [`Player`] turns
//! signals into acts, and is told only the [`Setup`].

mod arena;
mod belief;
mod conditions;
mod course;
mod evaluation;
mod grading;
mod history;
mod player;
mod policy;
mod prior;
mod reason;
mod sensors;
mod set_rules;
mod settings;
mod setup;
mod sides;
mod tally;
#[cfg(test)]
mod tests;
mod turn;
mod world;
mod world_file;

pub use arena::{Arena, Outcome};
pub use belief::Contradiction;
pub(crate) use belief::Odds;
pub use conditions::{ConditionChanges, Conditions, ConditionsError};
pub use course::{CHARGED_ACTIONS, Course};
pub use evaluation::{Playout, Trial, Worlds};
pub use grading::{Advice, Blunder, Grade, Grader, Mistake, MistakeKind, Skill, Witness};
pub use history::{GameResult, History};
pub use player::{Choice, Player};
pub use policy::{Page, Strategy, bind};
pub(crate) use reason::GIVING_UP;
pub use reason::LINING_UP;
pub use sensors::Sensors;
pub use set_rules::SetRules;
pub use settings::{Policy, Settings, UnknownName};
pub use setup::{HOME, Setup, Variant};
pub use sides::Sides;
pub use tally::{Sums, Tally};
pub use turn::{Act, DEATH_PENALTY, Signals};
pub use world::{World, WorldError};
pub(crate) use world_file::ALPHABET;
pub use world_file::read_worlds;
