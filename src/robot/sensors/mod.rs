//! From sensors' messages, in the sensors' own frames, to readings in the robot's frame. The driver's
//! node and the tools that read bags share this code.

mod battery;
mod frames;
mod imu;
mod scan;
mod stream;

pub(crate) use self::battery::Battery;
pub(crate) use self::frames::{Frames, StaticTransform};
pub(crate) use self::imu::{ImuMounting, ImuSample};
pub(crate) use self::scan::{LaserSweep, Scan, ScannerMounting};
pub(crate) use self::stream::Stream;

#[cfg(test)]
mod tests;
