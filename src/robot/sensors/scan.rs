//! A laser scanner's hits, and where the scanner sits on its robot.

use std::time::Duration;

use nalgebra::{Isometry3, Vector3};

use crate::geometry::PoseInMetres;

/// One turn of a laser scanner.
#[derive(Clone, Debug, PartialEq)]
pub struct Scan {
    pub stamp: Duration,
    /// The angle and the range of each beam that hit something, in the scanner's frame.
    pub hits: Vec<(f64, f64)>,
}

/// The fields of a `sensor_msgs/LaserScan`.
#[derive(Debug)]
pub struct LaserSweep {
    pub stamp: Duration,
    pub angle_min: f32,
    pub angle_increment: f32,
    pub range_min: f32,
    pub range_max: f32,
    pub ranges: Vec<f32>,
}

impl LaserSweep {
    /// `None` for a scan that has seen nothing of the room: one with no beams, or no angles.
    pub fn to_scan(&self) -> Option<Scan> {
        let Self { stamp, angle_min, angle_increment, range_min, range_max, ref ranges } = *self;
        let is_scan =
            (angle_min + angle_increment).is_finite() && ranges.iter().any(|r| !r.is_nan());
        let beams = (0_u32..).zip(ranges).filter_map(|(index, &range)| {
            // By REP 117, minus infinity is something too near to measure.
            let range = if range == f32::NEG_INFINITY { range_min } else { range };
            let angle = f64::from(angle_min) + f64::from(index) * f64::from(angle_increment);
            // Some drivers leave `range_max` at zero.
            let is_hit = range >= range_min && (range < range_max || range_max == 0.0);
            is_hit.then_some((angle, f64::from(range)))
        });
        is_scan.then(|| Scan { stamp, hits: beams.collect() })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ScannerMounting {
    pub pose: PoseInMetres,
    /// Its angles then run clockwise.
    pub is_upside_down: bool,
}

impl ScannerMounting {
    /// From the scanner's pose on the robot.
    pub fn of(pose: Isometry3<f64>) -> Self {
        let [ahead, up] = [Vector3::x(), Vector3::z()].map(|axis| pose.rotation * axis);
        let (x, y) = (pose.translation.x, pose.translation.y);
        Self { pose: PoseInMetres::new(x, y, ahead.y.atan2(ahead.x)), is_upside_down: up.z < 0.0 }
    }

    /// Where a beam has hit, in the robot's frame.
    pub fn place(self, (angle, range): (f64, f64)) -> PoseInMetres {
        let angle = if self.is_upside_down { -angle } else { angle };
        self.pose.compose(PoseInMetres::new(0.0, 0.0, angle)).ahead(range)
    }
}
