//! When a robot may enter a segment of floor that another robot was planned to use first.

use womper_core::games::grid::PoseInTiles;

/// In tiles. Two robots that both move keep more than the lanes' half tile apart, since both may
/// be off their lines, and a turn can shift a robot that skids.
const MOVING_CLEARANCE: f64 = 0.65;
/// In tiles. A driver may back up this far from a segment's end, to correct its stop.
pub(super) const CORRECTION_ROOM: f64 = 0.5;
const SHORTEST_STEP: f64 = 0.05;

/// A straight line that a robot's centre follows. For a turn, both ends are the same.
#[derive(Clone, Copy, Debug)]
pub(super) struct SweptLine {
    pub from: PoseInTiles,
    pub to: PoseInTiles,
}

/// How far a robot must have come before it is out of another's way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ClearWhen {
    /// No more than this many tiles of its segment may be left.
    TilesLeft(f64),
    /// Its command must be finished.
    Finished,
}

impl SweptLine {
    pub fn length(self) -> f64 {
        self.from.distance_to(self.to)
    }

    /// `None` if a robot on this segment is never in the way of a robot on `later`.
    pub fn clears(self, later: Self) -> Option<ClearWhen> {
        let length = self.length();
        let mut left = 0.0;
        // Walks back from the end, each time as far as is sure to be clear.
        loop {
            let share = if left > 0.0 { left / length } else { 0.0 };
            let point = PoseInTiles {
                x: self.to.x + share * (self.from.x - self.to.x),
                y: self.to.y + share * (self.from.y - self.to.y),
                yaw: 0.0,
            };
            let spare = point.distance_to_line(later.from, later.to) - MOVING_CLEARANCE;
            if spare < 0.0 && left <= CORRECTION_ROOM + SHORTEST_STEP {
                return Some(ClearWhen::Finished);
            } else if spare < 0.0 {
                return Some(ClearWhen::TilesLeft(left - SHORTEST_STEP));
            } else if left >= length {
                return None;
            }
            left = (left + spare.max(SHORTEST_STEP)).min(length);
        }
    }
}
