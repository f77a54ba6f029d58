//! The Wumpus game: its rules and worlds, an exact belief, and the policies that play it.
//!
//! An [`Arena`] holds a [`World`] and answers each [`Act`] with [`Signals`]. A [`Player`] turns
//! signals into acts, and is told only the [`Setup`].

mod arena;
mod belief;
mod conditions;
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
mod wording;
mod world;
mod world_file;
mod world_text;

pub(crate) use arena::{Arena, Outcome};
pub(crate) use belief::{Contradiction, Odds};
pub(crate) use conditions::ConditionChanges;
pub use conditions::{Conditions, ConditionsError};
pub(crate) use evaluation::{Playout, Trial, Worlds};
pub(crate) use grading::{Advice, Blunder, Grade, Grader, Mistake, MistakeKind, Skill, Witness};
pub(crate) use history::{GameResult, History};
pub(crate) use player::{Decision, Player};
pub(crate) use policy::{Page, Strategy, bind};
pub(crate) use reason::GIVING_UP;
#[cfg(feature = "ros")]
pub(crate) use reason::LINING_UP;
pub(crate) use sensors::Sensors;
pub(crate) use set_rules::SetRules;
pub use settings::{Policy, Settings, UnknownName};
pub(crate) use setup::{HOME, Setup, Variant};
pub(crate) use sides::Sides;
pub(crate) use tally::{Sums, Tally};
pub(crate) use turn::{Act, Signals};
pub(crate) use world::{World, WorldError};
#[cfg(test)]
use world_file::grid_text;
pub(crate) use world_file::{ALPHABET, read_worlds};
