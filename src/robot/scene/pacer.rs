//! Tells a simulator when it has run ahead of the nodes that follow it.
//!
//! Drivers and the camera work in real time, and a simulation does not wait for them by itself. On
//! a busy machine a robot would then drive blind, for reasons that no real robot has.

use std::ops::Range;
use std::time::Duration;

use crate::geometry::Velocity;

/// The ages of a moving robot's last velocity at which its driver is late. Drivers send a velocity
/// every 20 ms, and a driver that is silent beyond this range has been stopped by its watchdog.
const LATE_VELOCITY_AGES: Range<Duration> = Duration::from_millis(40)..Duration::from_millis(400);
/// How old the newest picture that the camera's node has finished may be.
const MAX_CAMERA_LAG: Duration = Duration::from_millis(500);
/// In real time. The wait for the camera stays under the half second after which a clock counts as
/// stopped.
const WAIT_FOR_DRIVER: Duration = Duration::from_millis(100);
const WAIT_FOR_CAMERA: Duration = Duration::from_millis(300);

/// All times are simulated.
pub struct Pacer {
    /// For each moving robot, the time of its latest velocity.
    driven_at: Vec<Option<Duration>>,
    /// The stamp of the latest picture that the camera's node has read. `None` without a camera.
    picture_read: Option<Duration>,
    /// The least age at which a picture was read. Stamps may be early by that much.
    least_age: Option<Duration>,
}

impl Pacer {
    pub fn new(robots: usize, has_camera: bool) -> Self {
        let picture_read = has_camera.then_some(Duration::ZERO);
        Self { driven_at: vec![None; robots], picture_read, least_age: None }
    }

    pub fn note_velocity(&mut self, now: Duration, robot: usize, velocity: Velocity) {
        self.driven_at[robot] = (velocity != Velocity::ZERO).then_some(now);
    }

    pub fn note_picture_read(&mut self, now: Duration, stamp: Duration) {
        let age = now.saturating_sub(stamp);
        let least_age = *self.least_age.insert(self.least_age.map_or(age, |least| least.min(age)));
        self.picture_read = self.picture_read.map(|_| stamp + least_age);
    }

    /// The real time to wait before each further 20 ms; zero while every node keeps up. The
    /// simulation crawls rather than stops, since a node that is behind may need the clock.
    pub fn wait(&self, now: Duration) -> Duration {
        let mut ages = self.driven_at.iter().flatten().map(|&at| now.saturating_sub(at));
        if self.picture_read.is_some_and(|stamp| now >= stamp + MAX_CAMERA_LAG) {
            WAIT_FOR_CAMERA
        } else if ages.any(|age| LATE_VELOCITY_AGES.contains(&age)) {
            WAIT_FOR_DRIVER
        } else {
            Duration::ZERO
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(millis: u64) -> Duration {
        Duration::from_millis(millis)
    }

    fn waits<const N: usize>(pacer: &Pacer, times: [u64; N]) -> [bool; N] {
        times.map(|millis| !pacer.wait(at(millis)).is_zero())
    }

    #[test]
    fn only_the_living_driver_of_a_moving_robot_is_waited_for() {
        let mut pacer = Pacer::new(2, false);
        assert_eq!(waits(&pacer, [9000]), [false]);
        pacer.note_velocity(at(9000), 1, Velocity { linear: 0.1, angular: 0.0 });
        assert_eq!(waits(&pacer, [9020, 9040, 9380, 9400]), [false, true, true, false]);
        pacer.note_velocity(at(9040), 1, Velocity::ZERO);
        assert_eq!(waits(&pacer, [9100]), [false]);
    }

    #[test]
    fn a_camera_is_waited_for_from_the_start() {
        let mut pacer = Pacer::new(1, true);
        assert_eq!(waits(&pacer, [480, 500]), [false, true]);
        pacer.note_picture_read(at(400), at(400));
        assert_eq!(waits(&pacer, [880, 900]), [false, true]);
    }

    #[test]
    fn stamps_that_are_always_early_are_no_lag() {
        let mut pacer = Pacer::new(1, true);
        pacer.note_picture_read(at(1000), at(600));
        pacer.note_picture_read(at(1400), at(800));
        assert_eq!(waits(&pacer, [1680, 1700]), [false, true]);
    }
}
