//! The motion between two poses on the board.

use std::time::Duration;

use crate::geometry::PoseInMetres;

/// In metres and radians. A wheeled robot drives along arcs, so the directions are those of the
/// heading half-way between the two poses.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PoseStep {
    pub forward: f64,
    pub sideways: f64,
    pub turn: f64,
}

impl PoseStep {
    pub(super) fn between(from: PoseInMetres, to: PoseInMetres) -> Self {
        let turn = from.turn_to(to);
        let chord = to.seen_from(PoseInMetres { yaw: from.yaw + turn / 2.0, ..from });
        Self { forward: chord.x, sideways: chord.y, turn }
    }
}

/// A step of the tag, with the stamps of its two poses, and the time when the second pose came.
#[derive(Clone, Copy, Debug)]
pub(super) struct StampedStep {
    pub step: PoseStep,
    pub stamps: [Duration; 2],
    pub received: Duration,
}
