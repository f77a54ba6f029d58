//! What people see. A spectator turns a game's messages into [`Frame`]s, and every picture is
//! drawn from those: the terminal's, the web pages' and RViz's.

mod build_frame;
mod frame;
mod heard_game;
mod html;
#[cfg(feature = "ros")]
pub(crate) mod live_page;
#[cfg(feature = "ros")]
mod live_status;
mod pdf;
mod position;
pub(crate) mod report;
#[cfg(feature = "ros")]
pub(crate) mod shapes;
mod spectator;
mod tag_sheets;
pub(crate) mod terminal;
#[cfg(test)]
mod tests;

pub(crate) use frame::Frame;
#[cfg(feature = "ros")]
pub(crate) use live_status::LiveStatus;
pub(crate) use position::{fleet_position, position};
pub(crate) use spectator::frames;
#[cfg(feature = "ros")]
pub(crate) use spectator::live::LiveSpectator;
pub(crate) use tag_sheets::{TagSheet, tag_sheets};
