//! The state file by which a driver tells its successor that the robot has been driven.
//!
//! A new driver takes its first command's starting pose on trust. After a restart in mid-game that
//! would be wrong, and if every node has restarted, only this note can tell.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::reading::Fix;
use crate::games::grid::PoseInTiles;
use crate::robot::geometry::PoseInMetres;

/// Odometry this close to a pose, in metres and in radians, counts as there.
const SAME_POSE: f64 = 0.03;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct AnchorNote {
    /// The latest game in which the robot was driven.
    pub episode: u32,
    /// The odometry's x, y and yaw when the board was anchored, and its stamp.
    odometry: [f64; 3],
    stamp: Duration,
    end: DriverEnd,
    /// The x and y, in tiles, and the yaw at which the robot's game started. Older files lack this.
    #[serde(default)]
    game_start: Option<[f64; 3]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum DriverEnd {
    /// The driver still runs, or was killed, or the power failed.
    Unknown,
    /// A person ended the driver in a command, after a failure, or with the robot off its start.
    Interrupted,
    /// A person ended the driver with nothing left to do.
    AtRest,
}

impl AnchorNote {
    pub(crate) fn new(episode: u32, Fix { stamp, pose }: Fix) -> Self {
        Self {
            episode,
            odometry: [pose.x, pose.y, pose.yaw],
            stamp,
            end: DriverEnd::Unknown,
            game_start: None,
        }
    }

    pub(super) fn with_game_start(self, start: Option<PoseInTiles>) -> Self {
        Self { game_start: start.map(|PoseInTiles { x, y, yaw }| [x, y, yaw]), ..self }
    }

    pub(super) fn game_start(self) -> Option<PoseInTiles> {
        self.game_start.map(|[x, y, yaw]| PoseInTiles { x, y, yaw })
    }

    pub(super) fn in_episode(self, episode: u32) -> Self {
        Self { episode, ..self }
    }

    pub(crate) fn after(self, end: DriverEnd) -> Self {
        Self { end, ..self }
    }

    /// Updates an inherited note with `odometry`. A robot once seen off its start still counts as
    /// off, even if its base restarts later and reads zero.
    pub(super) fn reviewed(self, odometry: Fix) -> Self {
        let [x, y, yaw] = self.odometry;
        let is_at = |pose: PoseInMetres| {
            odometry.pose.distance_to(pose).max(odometry.pose.turn_to(pose).abs()) < SAME_POSE
        };
        let is_on_start = is_at(PoseInMetres::default()) || is_at(PoseInMetres::new(x, y, yaw));
        let is_new_simulation = odometry.stamp < self.stamp;
        match self.end {
            DriverEnd::Unknown => self,
            _ if is_new_simulation => Self::new(self.episode, odometry).after(DriverEnd::AtRest),
            DriverEnd::AtRest if is_on_start => self,
            _ => self.after(DriverEnd::Interrupted),
        }
    }

    /// Whether a [reviewed](Self::reviewed) note lets a driver believe that the robot stands on
    /// its start: a person has started a simulation or the base anew as well, or the wheels are
    /// back where the board was anchored.
    pub(super) fn allows_anchoring(&self) -> bool {
        self.end == DriverEnd::AtRest
    }
}
