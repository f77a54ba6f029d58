use super::PoseInMetres;
use super::failure::Failure;
use crate::protocol::{Action, Command};

/// No board is larger, in tiles.
const LONGEST_MOVE: f64 = 16.0;
/// A whole turn, rounded up.
const LONGEST_TURN: f64 = 6.3;

/// A command that has been checked, with its poses in metres on the board.
#[derive(Clone, Debug)]
pub(super) struct Order {
    pub command: Command,
    /// The pose that the command implies before it.
    pub from: PoseInMetres,
    pub to: PoseInMetres,
}

impl Order {
    pub(super) fn new(command: &Command, tile_size: f64) -> Result<Self, Failure> {
        for (field, found, limit) in [
            ("distance", command.distance, LONGEST_MOVE),
            ("angle", command.angle, LONGEST_TURN),
            ("x", command.x, 2.0 * LONGEST_MOVE),
            ("y", command.y, 2.0 * LONGEST_MOVE),
            ("yaw", command.yaw, 1000.0),
        ] {
            if !(-limit..=limit).contains(&found) {
                return Err(Failure::Absurd { field, found, limit });
            }
        }
        if let Action::Unknown(code) = command.action {
            return Err(Failure::UnknownAction(code));
        }
        let [from, to] = [command.pose_before(), command.pose_after()]
            .map(|pose| PoseInMetres::from_tiles(pose, tile_size));
        Ok(Self { command: command.clone(), from, to })
    }

    /// How far `pose` is from the straight way between `from` and `to`.
    pub(super) fn distance_from_way(&self, pose: PoseInMetres) -> f64 {
        let (seen, end) = (pose.seen_from(self.from), self.to.seen_from(self.from).x);
        (seen.x - seen.x.max(end.min(0.0)).min(end.max(0.0))).hypot(seen.y)
    }

    /// Whether the robot is still where the game put it, so that `from` is its pose.
    pub(super) fn may_anchor(&self) -> bool {
        self.command.leg <= 1 && !self.command.started
    }
}
