//! Which sensors the robot goes by, when `localization` leaves that open.

use std::time::Duration;

use super::reading::AbsoluteFix;
use crate::settings::{Localization, Settings};

/// How long after the first odometry the other sensors get to be heard.
const LISTENING_TIME: Duration = Duration::from_secs(1);

/// With `auto`, the best sensor that was ever heard. The choice never gets worse, so a sensor that
/// falls silent or is faulty stops the robot, as it does when `localization` names it.
#[derive(Debug, Default)]
pub(super) struct SensorChoice {
    /// The robot goes by this, or will once it is idle.
    pub best_heard: Localization,
    /// `None` while the driver listens for sensors.
    pub chosen: Option<Localization>,
    first_odometry: Option<Duration>,
}

impl SensorChoice {
    pub(super) fn new(given: Localization) -> Self {
        let chosen = Some(given).filter(|&given| given != Localization::Auto);
        let best_heard = chosen.unwrap_or(Localization::Odometry);
        Self { best_heard, chosen, first_odometry: None }
    }

    /// Never `auto`.
    pub(super) fn in_use(&self) -> Localization {
        self.chosen.unwrap_or(self.best_heard)
    }

    pub(super) fn hear_imu(&mut self, settings: &Settings) {
        if settings.localization == Localization::Auto && self.best_heard == Localization::Odometry
        {
            self.best_heard = Localization::Imu;
        }
    }

    pub(super) fn hear_board_pose(&mut self, pose: &AbsoluteFix, settings: &Settings) {
        // `camera_node` gives steady poses in the board's own frame, each with a covariance.
        let is_camera = settings.expects_steady_poses()
            && settings.board_origin == [0.0; 3]
            && pose.covariance != [[0.0; 3]; 3];
        let is_open = settings.localization == Localization::Auto;
        if is_open && pose.is_sane() && !self.best_heard.uses_board_poses() {
            self.best_heard = if is_camera { Localization::Camera } else { Localization::Pose };
        }
    }

    /// Call at each reading of the odometry. No choice changes in the middle of a motion.
    pub(super) fn update(&mut self, now: Duration, is_idle: bool) {
        let first_odometry = *self.first_odometry.get_or_insert(now);
        let is_due = match self.chosen {
            Some(_) => is_idle,
            None => {
                self.best_heard.uses_board_poses() || now.abs_diff(first_odometry) >= LISTENING_TIME
            }
        };
        if is_due {
            self.chosen = Some(self.best_heard);
        }
    }
}
