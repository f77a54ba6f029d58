//! The messages of `womper/msg` as plain serde types, without their header.
//!
//! Fields stand in the order of the `.msg` files, so the same types serve the JSON pipe and CDR.
//! A message that gains a field needs a migration in `bag/migrate.rs`.

mod control;
mod display;
mod enums;
mod episodes;
mod health;
pub mod lanes;
mod messages;
pub mod reasons;
mod supervision;
mod topics;
pub mod wumpus;

pub use control::SharedControl;
pub use enums::{Action, Game, State};
#[doc(hidden)]
pub use enums::{ActivityState, Level, Phase};
pub(crate) use episodes::REMEMBERED_EPISODES;
pub use episodes::{
    RecentEpisodes, SETUP_BIT, SIMULATED_EPISODES, UNNUMBERED, UNNUMBERED_PERCEPT_LIFE,
    as_simulated, is_for, is_simulated,
};
pub use health::Code;
#[doc(hidden)]
pub use health::{Finding, RobotHealth};
pub(crate) use messages::TOLERANCE;
pub use messages::{Belief, Board, Command, CommandResult, Jump, Message, Percept, Plan, Status};
#[doc(hidden)]
pub use supervision::{
    Activity, AgentSettings, Control, FloorRobot, FloorState, GameSetup, Itinerary, Leg,
    RobotState, SensorQuestion, Stop, Verdict,
};
pub use topics::{Access, INTERNAL, Topic};

pub use crate::games::puzzle::WUMPUS_ROBOT;
pub use crate::games::text::printable;
