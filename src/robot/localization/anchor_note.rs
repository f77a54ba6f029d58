//! The state file by which a driver tells its successor whether the robot has been driven.
//!
//! A new driver takes its first command's starting pose on trust. For a robot that has been driven
//! that would be wrong, and if every node has restarted, only this note can tell.

use serde::{Deserialize, Serialize};
use womper_core::games::grid::PoseInTiles;

use crate::geometry::PoseInMetres;

/// The default is a robot that may be anywhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AnchorNote {
    /// The robot has not been driven since a person put it on its start.
    #[serde(default)]
    pub is_on_start: bool,
    /// The odometry's x, y and yaw since then, once it has been heard.
    start_odometry: Option<[f64; 3]>,
    /// The latest game in which the robot was driven; 0 for none.
    pub episode: u32,
    /// The x and y, in tiles, and the yaw at which the robot's game started.
    game_start: Option<[f64; 3]>,
}

impl AnchorNote {
    pub(super) fn driven_in(episode: u32, game_start: Option<PoseInTiles>) -> Self {
        let game_start = game_start.map(|PoseInTiles { x, y, yaw }| [x, y, yaw]);
        Self { episode, game_start, ..Self::default() }
    }

    pub(super) fn set_on_start(&mut self, is_on_start: bool, odometry: Option<PoseInMetres>) {
        self.is_on_start = is_on_start;
        self.start_odometry = odometry.filter(|_| is_on_start).map(|it| [it.x, it.y, it.yaw]);
    }

    /// For a robot with no note. A note can be lost, so its odometry must still read zero.
    pub(super) fn never_driven() -> Self {
        Self { is_on_start: true, start_odometry: Some([0.0; 3]), ..Self::default() }
    }

    /// A robot whose wheels have turned has left its start, whoever drove it.
    pub(super) fn observe_odometry(&mut self, pose: PoseInMetres) {
        if self.is_on_start {
            let start = *self.start_odometry.get_or_insert([pose.x, pose.y, pose.yaw]);
            self.is_on_start = !pose.has_moved_from(start.into());
        }
    }

    pub(super) fn game_start(self) -> Option<PoseInTiles> {
        self.game_start.map(|[x, y, yaw]| PoseInTiles { x, y, yaw })
    }
}
