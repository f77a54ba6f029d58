//! Frames as text: in colour and redrawn in place on a terminal, plain and one after another
//! anywhere else.

mod canvas;
mod cave;
mod fleet;
mod keyboard;
mod look;
mod picture;
#[cfg(feature = "ros")]
mod render_thread;
mod screen;

pub(crate) use fleet::filmstrip;
pub(crate) use keyboard::read_line;
pub(crate) use look::Look;
pub(crate) use picture::{board, picture};
#[cfg(feature = "ros")]
pub(crate) use render_thread::RenderThread;
pub(crate) use screen::{Screen, USUAL_PACE, pause_for};
