//! What people see. A spectator turns a game's messages into [`Frame`]s, and every picture is
//! drawn from those: the terminal's, the web pages' and RViz's.

mod build_frame;
mod frame;
mod heard_game;
mod html;
#[cfg(feature = "ros")]
pub(crate) mod live_page;
mod pdf;
mod position;
#[cfg(feature = "ros")]
mod present;
pub(crate) mod report;
#[cfg(feature = "ros")]
pub(crate) mod shapes;
mod spectator;
mod tag_sheets;
pub(crate) mod terminal;
#[cfg(test)]
mod tests;

pub(crate) use frame::Frame;
pub(crate) use position::{fleet_position, position};
#[cfg(feature = "ros")]
pub(crate) use present::Present;
pub(crate) use spectator::frames;
#[cfg(feature = "ros")]
pub(crate) use spectator::live::LiveSpectator;
pub(crate) use tag_sheets::{TagSheet, tag_sheets};
