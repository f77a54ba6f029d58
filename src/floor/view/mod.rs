//! What people see. A spectator turns a game's messages into [`Frame`]s, and every picture is
//! drawn from those: the terminal's, the web pages' and RViz's.

mod build_frame;
mod frame;
mod html;
pub mod live_page;
mod live_status;
mod position;
pub mod report;
pub mod shapes;
mod spectator;
mod tag_sheets;
pub mod terminal;
#[cfg(test)]
mod tests;

pub use frame::Frame;
pub use live_status::LiveStatus;
pub use position::{fleet_position, position};
pub use spectator::{LiveSpectator, frames};
pub use tag_sheets::tag_sheets;
