//! From commands in tiles to velocities in metres, with no clock, thread or socket.

mod anchor_note;
mod command_queue;
mod curve;
mod driver;
mod emergency_stop;
#[cfg(test)]
mod example;
mod failure;
mod flaws;
mod hook;
mod io;
mod itinerary;
mod job;
mod loopback;
mod manoeuvre;
mod mender;
mod obstacles;
mod order;
mod response;
mod result_cache;
mod roles;
mod segment;
mod settings;
#[cfg(test)]
mod tests;
mod traction;
mod velocity_limiter;
mod watchdog;

pub(crate) use anchor_note::AnchorNote;
pub(crate) use driver::Driver;
pub(crate) use emergency_stop::{EmergencyStop, LatchedBy, StopInput, StopSource};
pub(crate) use flaws::Flaws;
pub(crate) use hook::HookCall;
pub(crate) use io::{Hold, Input, Output};
pub(crate) use itinerary::DrivingTime;
pub(crate) use loopback::LoopbackBase;
pub(crate) use obstacles::{ObstacleStop, Scan};
pub(crate) use settings::{Localization, Settings, SettingsError, check_tile_size};
pub(crate) use watchdog::{StopRequest, Watchdog, WatchdogInput};
