//! From commands in tiles to velocities in metres, with no clock, thread or socket.
//!
//! [`Driver`] steers a base. [`ActionDriver`] leaves that to a robot's own action server.
//!
//! The layers of a motion, from the largest down:
//!
//! | Layer | What it is |
//! | --- | --- |
//! | `Command` | The agent's message: one move, turn or action, in tiles |
//! | `Order` | A validated command, with its start and target poses in metres |
//! | `Job` | The progress of the current order: a manoeuvre, then the action's hook |
//! | `Manoeuvre` | The segments that reach the target: align, move, then correct the error |
//! | `Segment` | One turn, line or curve that ends at rest, which gives a velocity each tick |

mod action_driver;
mod base_errors;
mod commands;
mod context;
mod corrections;
mod curve;
mod driver;
#[cfg(test)]
mod example;
mod failure;
mod health;
mod io;
mod itinerary;
mod loopback;
mod manoeuvre;
mod motion_check;
mod observer;
mod order;
mod report_schedule;
mod safety_gate;
mod segment;
mod sequencer;
#[cfg(test)]
mod tests;
mod watchdog;

pub(crate) use action_driver::ACTION_DRIVER_LINE;
pub use action_driver::{ActionDriver, ActionInput, ActionNote, ActionOutput, GoalEvent};
pub use base_errors::BaseErrors;
pub use driver::Driver;
pub use io::{Hold, HookCall, Input, Output};
pub use itinerary::DrivingTime;
pub use loopback::LoopbackBase;
pub(crate) use observer::{Observation, SensorObserver};
pub use report_schedule::REPORT_PERIOD;
pub use watchdog::{StopRequest, Watchdog, WatchdogInput};

pub use crate::settings::{ObstacleStop, Settings, SettingsError};
