//! Whether a laser scan shows anything in the strip of floor that the robot is about to sweep.

use std::time::Duration;

use crate::driving::context::Context;
use crate::driving::{ObstacleStop, Settings};
use crate::geometry::PoseInMetres;
use crate::sensors::{Scan, ScannerMounting};

/// How long a scanner may be silent: three turns of the slowest common scanners.
const SCAN_TIMEOUT: Duration = Duration::from_millis(600);
/// How long the strip must be clear before the robot goes on, since a thin leg comes and goes.
const CLEAR_TIME: Duration = Duration::from_millis(500);
/// The room that is kept ahead of the robot once it has stopped, and beside it, in metres.
const ROOM_AHEAD: f64 = 0.15;
pub(super) const ROOM_BESIDE: f64 = 0.05;
/// How far `scan_pose` and TF may differ on the way that the scanner faces, in radians.
const SAME_MOUNTING: f64 = 0.17;

#[derive(Debug, Default)]
pub(in crate::driving) struct Obstacles {
    pub mounting_by_tf: Option<ScannerMounting>,
    last_scan: Option<Duration>,
    /// What the latest scan hit, in the frame of the dead reckoning.
    points: Vec<PoseInMetres>,
    /// When the path was last blocked. `None` once it has been clear for [`CLEAR_TIME`].
    blocked_at: Option<Duration>,
}

impl Obstacles {
    /// `None` if neither `scan_pose` nor TF says where the scanner is.
    fn mounting(&self, settings: &Settings) -> Option<ScannerMounting> {
        let by_tf = self.mounting_by_tf.unwrap_or_default();
        match settings.scan_pose {
            [0.0, 0.0, 0.0] => self.mounting_by_tf,
            // The parameter cannot say which way up the scanner is.
            pose => Some(ScannerMounting { pose: pose.into(), ..by_tf }),
        }
    }

    pub fn mounting_warning(&self, settings: &Settings) -> Option<&'static str> {
        match (self.mounting(settings), self.mounting_by_tf) {
            (None, _) => Some(
                "neither /tf_static nor `scan_pose` says where the scanner is, so it is taken to \
                 face forward from the robot's centre; if it does not, obstacles are missed",
            ),
            (Some(used), Some(by_tf)) if used.pose.turn_to(by_tf.pose).abs() > SAME_MOUNTING => {
                Some(
                    "`scan_pose` and /tf_static disagree on which way the scanner faces, and \
                 `scan_pose` counts; if it is wrong, obstacles are missed",
                )
            }
            _ => None,
        }
    }

    pub fn observe(&mut self, scan: &Scan, cx: &Context) {
        let settings = &cx.settings;
        let Some(reckoned) = cx.locator.reckoned_at(cx.now, scan.stamp) else { return };
        if settings.obstacle_stop == ObstacleStop::Never {
            return;
        }
        let mounting = self.mounting(settings).unwrap_or_default();
        let hit = |&beam: &(f64, f64)| reckoned.compose(mounting.place(beam));
        // Nearer hits are on the robot itself.
        let relevant_range =
            settings.robot_radius..settings.robot_radius + 2.0 * obstacle_lookahead(settings);
        let points = scan.hits.iter().map(hit);
        self.points =
            points.filter(|point| relevant_range.contains(&point.distance_to(reckoned))).collect();
        self.last_scan = Some(cx.now);
    }

    /// A scanner that has fallen silent cannot say that the way is clear.
    pub fn is_blind(&self, now: Duration, settings: &Settings) -> bool {
        match self.last_scan {
            Some(last_scan) => now.abs_diff(last_scan) >= SCAN_TIMEOUT,
            None => settings.obstacle_stop == ObstacleStop::Required,
        }
    }

    pub fn is_blocked(&self) -> bool {
        self.blocked_at.is_some()
    }

    pub fn clear(&mut self) {
        self.blocked_at = None;
    }

    /// Checks `path`, which is in the dead reckoning's frame. Robots on their tiles leave a lane
    /// little room, so among them the strip is hardly wider than the robot.
    pub fn check(
        &mut self,
        mut path: impl Iterator<Item = PoseInMetres>,
        has_neighbours: bool,
        cx: &Context,
    ) {
        let (now, settings) = (cx.now, &cx.settings);
        let spare = match has_neighbours {
            true => settings.lane_tolerance() / 4.0,
            false => settings.room_on_tile() / 2.0,
        };
        let half_width = settings.robot_radius + spare.min(ROOM_BESIDE);
        let is_occupied =
            |pose| self.points.iter().any(|point| point.distance_to(pose) < half_width);
        if !self.points.is_empty() && path.any(is_occupied) {
            self.blocked_at = Some(now);
        } else if self.blocked_at.is_some_and(|at| now.abs_diff(at) >= CLEAR_TIME) {
            self.blocked_at = None;
        }
    }
}

/// How far ahead to look: what the robot covers between two scans and in braking, and some room.
pub(super) fn obstacle_lookahead(settings: &Settings) -> f64 {
    let speed = settings.max_linear_speed;
    let blind = SCAN_TIMEOUT.as_secs_f64() + settings.base_latency;
    speed * blind + speed * speed / (2.0 * settings.max_linear_acceleration) + ROOM_AHEAD
}
