//! Whether a laser scan shows anything in the strip of floor that the robot is about to sweep.

use std::time::Duration;

use crate::robot::driving::{ObstacleStop, Scan, Settings};
use crate::robot::geometry::PoseInMetres;

/// How long a scanner may be silent: three turns of the slowest common ones.
const SILENCE: Duration = Duration::from_millis(600);
/// How long the strip must be clear before the robot goes on, since a thin leg comes and goes.
const CLEAR: Duration = Duration::from_millis(500);
/// The room that is kept ahead of the robot once it has stopped, and beside it, in metres.
const ROOM_AHEAD: f64 = 0.15;
const ROOM_BESIDE: f64 = 0.05;

#[derive(Debug, Default)]
pub(super) struct Obstacles {
    heard: Option<Duration>,
    /// What the latest scan hit, in the frame of the dead reckoning.
    points: Vec<PoseInMetres>,
    /// When something was last in the way, unless the way has been clear for long enough since.
    blocked_at: Option<Duration>,
}

impl Obstacles {
    /// `reckoned` is where dead reckoning had the robot when the scan was taken.
    pub(super) fn observe(
        &mut self,
        now: Duration,
        scan: &Scan,
        reckoned: PoseInMetres,
        settings: &Settings,
    ) {
        if settings.obstacle_stop == ObstacleStop::Never {
            return;
        }
        let [x, y, yaw] = settings.scan_pose;
        let scanner = reckoned.compose(PoseInMetres::new(x, y, yaw));
        let hit = |&(angle, range): &(f64, f64)| {
            scanner.compose(PoseInMetres::new(0.0, 0.0, angle)).ahead(range)
        };
        // What is nearer is the robot itself.
        let matters =
            settings.robot_radius..settings.robot_radius + 2.0 * obstacle_lookahead(settings);
        let points = scan.hits.iter().map(hit);
        self.points =
            points.filter(|point| matters.contains(&point.distance_to(reckoned))).collect();
        self.heard = Some(now);
    }

    /// A scanner that has fallen silent cannot say that the way is clear.
    pub(super) fn is_blind(&self, now: Duration, settings: &Settings) -> bool {
        match self.heard {
            Some(heard) => now.abs_diff(heard) >= SILENCE,
            None => settings.obstacle_stop == ObstacleStop::Required,
        }
    }

    pub(super) fn is_blocked(&self) -> bool {
        self.blocked_at.is_some()
    }

    pub(super) fn clear(&mut self) {
        self.blocked_at = None;
    }

    /// Looks along `path`, the places that the robot is about to pass, by dead reckoning. Robots on
    /// their tiles leave a lane little room, so among them the strip is hardly wider than the robot.
    pub(super) fn check(
        &mut self,
        now: Duration,
        mut path: impl Iterator<Item = PoseInMetres>,
        has_neighbours: bool,
        settings: &Settings,
    ) {
        let spare = match has_neighbours {
            true => settings.lane_tolerance() / 4.0,
            false => (settings.tile_size / 2.0 - settings.robot_radius) / 2.0,
        };
        let half_width = settings.robot_radius + spare.min(ROOM_BESIDE);
        let is_taken =
            |place| self.points.iter().any(|point| point.distance_to(place) < half_width);
        self.blocked_at = match !self.points.is_empty() && path.any(is_taken) {
            true => Some(now),
            false => self.blocked_at.filter(|&at| now.abs_diff(at) < CLEAR),
        };
    }
}

/// How far ahead to look: what the robot covers between two scans and in braking, and some room.
pub(in crate::robot::driving) fn obstacle_lookahead(settings: &Settings) -> f64 {
    let speed = settings.max_linear_speed;
    let blind = SILENCE.as_secs_f64() + settings.base_latency;
    speed * blind + speed * speed / (2.0 * settings.max_linear_acceleration) + ROOM_AHEAD
}
