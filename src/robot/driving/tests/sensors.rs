//! A simulated IMU and camera for the rig.

use std::collections::VecDeque;
use std::time::Duration;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::driving::Input;
use crate::driving::loopback::Reading;
use crate::geometry::PoseInMetres;
use crate::localization::{AbsoluteFix, Fix, ImuReading};

const FRAME_PERIOD: Duration = Duration::from_millis(200);
const FRAME_DELAY: Duration = Duration::from_millis(200);
/// The largest error of a camera's pose, in metres and in radians.
const CAMERA_ERROR: (f64, f64) = (0.004, 0.012);

/// Both give nothing until a test sets them.
pub struct Sensors {
    pub imu: Box<dyn FnMut(ImuReading) -> Option<ImuReading>>,
    /// Changes or drops each pose, of five a second that come 0.2 s late.
    pub camera: Box<dyn FnMut(Fix) -> Option<Fix>>,
    on_their_way: VecDeque<(Duration, Fix)>,
    last_frame: Duration,
    random: ChaCha8Rng,
}

impl Sensors {
    pub fn new(seed: u64) -> Self {
        Self {
            imu: Box::new(|_| None),
            camera: Box::new(|_| None),
            on_their_way: VecDeque::new(),
            last_frame: Duration::ZERO,
            random: ChaCha8Rng::seed_from_u64(seed),
        }
    }

    pub fn read(&mut self, reading: &Reading, truth: PoseInMetres) -> Vec<Input> {
        let stamp = reading.fix.stamp;
        let (metres, radians) = CAMERA_ERROR;
        if stamp.abs_diff(self.last_frame) >= FRAME_PERIOD {
            self.last_frame = stamp;
            let mut error = |most: f64| self.random.random_range(-most..=most);
            let pose =
                truth.compose(PoseInMetres::new(error(metres), error(metres), error(radians)));
            let seen = (self.camera)(Fix { stamp, pose });
            self.on_their_way.extend(seen.map(|fix| (stamp + FRAME_DELAY, fix)));
        }
        let [position, yaw] = [metres, radians].map(|most| most * most / 3.0);
        let covariance = [[position, 0.0, 0.0], [0.0, position, 0.0], [0.0, 0.0, yaw]];
        let pose = self.on_their_way.pop_front_if(|(due, _)| *due <= stamp);
        let pose = pose.map(|(_, fix)| Input::BoardPose(AbsoluteFix { fix, covariance }));
        let imu = ImuReading { stamp, yaw: Some(reading.gyro_yaw), rate: Some(reading.gyro_rate) };
        (self.imu)(imu).map(Input::Imu).into_iter().chain(pose).collect()
    }
}
