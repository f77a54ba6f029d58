//! Frames as text: in colour and redrawn in place on a terminal, plain and one after another
//! anywhere else.

mod canvas;
mod cave;
mod fleet;
mod keyboard;
mod look;
mod picture;
mod render_thread;
mod screen;

pub use fleet::filmstrip;
pub use keyboard::read_line;
pub use look::Look;
pub use picture::{board, picture};
pub use render_thread::RenderThread;
pub use screen::{Screen, USUAL_PACE, pause_for};
