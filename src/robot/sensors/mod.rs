//! From sensors' messages, in the sensors' own frames, to readings in the robot's frame. The driver's
//! node and the tools that read bags share this code.

mod battery;
mod frames;
mod imu;
mod scan;
mod stream;

pub use self::battery::Battery;
pub use self::frames::{FrameTransform, Frames, TfProblem};
pub use self::imu::{ImuMounting, ImuSample};
pub(crate) use self::scan::Scan;
pub use self::scan::{LaserSweep, ScannerMounting};
pub(crate) use self::stream::Stream;

#[cfg(test)]
mod tests;
