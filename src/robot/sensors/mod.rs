//! From sensors' messages, in the sensors' own frames, to readings in the robot's frame. The driver's
//! node and the tools that read bags share this code.

mod frames;
mod imu;
mod scan;
mod stream;

pub(crate) use self::frames::{Frames, StaticTransform};
pub(crate) use self::imu::{ImuMounting, ImuSample};
pub(crate) use self::scan::{LaserSweep, Scan, ScannerMounting};
pub(crate) use self::stream::Stream;

/// A battery's charge from 0 to 1, from the field `percentage` of `BatteryState`. A TurtleBot 3
/// gives per cent there, and a battery that is not measured gives NaN or 0.
pub(crate) fn battery_charge(percentage: f32) -> Option<f64> {
    let charge = f64::from(if percentage > 1.5 { percentage / 100.0 } else { percentage });
    (charge > 0.0 && charge.is_finite()).then_some(charge)
}

#[cfg(test)]
mod tests;
