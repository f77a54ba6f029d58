//! The messages of `womper/msg` as plain serde types, without their header.
//!
//! Fields stand in the order of the `.msg` files, so the same types serve the JSON pipe and CDR.
//! A message that gains a field needs a migration in `bag/migrate.rs`.

mod control;
mod display;
mod enums;
mod episodes;
mod health;
pub(crate) mod lanes;
mod messages;
pub(crate) mod reasons;
mod supervision;
mod topics;
pub(crate) mod wumpus;

pub(crate) use control::SharedControl;
pub use enums::{Action, Game, State};
#[doc(hidden)]
pub use enums::{ActivityState, Level, Phase};
#[cfg(feature = "ros")]
pub(crate) use episodes::as_simulated;
pub(crate) use episodes::{
    REMEMBERED_EPISODES, RecentEpisodes, SETUP_BIT, SIMULATED_EPISODES, UNNUMBERED,
    UNNUMBERED_PERCEPT_LIFE, is_for, is_simulated,
};
pub(crate) use health::Code;
#[doc(hidden)]
pub use health::{Finding, RobotHealth};
pub use messages::{Belief, Board, Command, CommandResult, Jump, Message, Percept, Plan, Status};
#[doc(hidden)]
pub use supervision::{
    Activity, AgentSettings, Control, FloorRobot, FloorState, GameSetup, Itinerary, Leg,
    RobotState, SensorQuestion, Stop, Verdict,
};
pub(crate) use topics::{Topic, topic_table};

pub(crate) use crate::games::puzzle::WUMPUS_ROBOT;
pub(crate) use crate::games::text::printable;
