//! Ties dead reckoning to the board: by where the robot stood at its first command, and from
//! then on by a corrected pose, if there is one.

use super::reading::AbsoluteFix;
use crate::robot::geometry::PoseInMetres;

/// The variance that dead reckoning gains with each metre driven or radian turned.
const DRIFT: Variance = Variance { position: 0.002, yaw: 0.004 };

/// In square metres and square radians.
#[derive(Clone, Copy, Debug, Default)]
struct Variance {
    position: f64,
    yaw: f64,
}

/// What is known of the frame that corrected poses come in.
#[derive(Clone, Copy, Debug)]
struct Correction {
    /// That frame, in the frame that the robot's corrected pose is kept in.
    frame: PoseInMetres,
    frame_variance: Variance,
    /// The dead reckoning's frame, in the same.
    drift: PoseInMetres,
    drift_variance: Variance,
}

#[derive(Debug, Default)]
pub(super) struct Anchor {
    /// The frame that the corrected pose is kept in, on the board. It is the dead reckoning's as
    /// that lay at the first corrected pose.
    origin: Option<PoseInMetres>,
    correction: Option<Correction>,
}

impl Anchor {
    /// Declares that the robot, whose dead reckoning says `reckoned`, stands at `on_board`.
    pub(super) fn set(&mut self, reckoned: PoseInMetres, on_board: PoseInMetres) {
        self.origin = Some(on_board.compose(self.corrected(reckoned).inverse()));
    }

    pub(super) fn is_set(&self) -> bool {
        self.origin.is_some()
    }

    pub(super) fn on_board(&self, reckoned: PoseInMetres) -> Option<PoseInMetres> {
        Some(self.origin?.compose(self.corrected(reckoned)))
    }

    pub(super) fn travel(&mut self, step: PoseInMetres) {
        if let Some(Correction { drift_variance, .. }) = &mut self.correction {
            let way = step.x.abs() + step.yaw.abs();
            drift_variance.position += DRIFT.position * way;
            drift_variance.yaw += DRIFT.yaw * way;
        }
    }

    /// Takes a corrected pose, of a moment at which dead reckoning said `reckoned`.
    pub(super) fn correct(&mut self, reckoned: PoseInMetres, measured: AbsoluteFix) {
        let [[xx, ..], [_, yy, _], [.., yaw]] = measured.covariance;
        let noise = Variance { position: xx.max(yy), yaw };
        let Some(known) = &mut self.correction else {
            // The first one only tells how the frames lie: the robot stays where it was thought.
            self.correction = Some(Correction {
                frame: reckoned.compose(measured.fix.pose.inverse()),
                frame_variance: noise,
                drift: PoseInMetres::default(),
                drift_variance: Variance::default(),
            });
            return;
        };
        // The robot, the frame and this reading share the blame for a difference, each by its
        // variance. So AMCL's first rough guess is mended later, and does not drag the robot.
        let (thought, seen) =
            (known.drift.compose(reckoned), known.frame.compose(measured.fix.pose));
        let (robot, frame) = (&mut known.drift_variance, &mut known.frame_variance);
        let position = share_blame(&mut robot.position, &mut frame.position, noise.position);
        let yaw = share_blame(&mut robot.yaw, &mut frame.yaw, noise.yaw);
        known.drift = toward(thought, seen, position[0], yaw[0]).compose(reckoned.inverse());
        known.frame =
            toward(seen, thought, position[1], yaw[1]).compose(measured.fix.pose.inverse());
    }

    fn corrected(&self, reckoned: PoseInMetres) -> PoseInMetres {
        self.correction.map_or(reckoned, |correction| correction.drift.compose(reckoned))
    }
}

/// One Kalman update. Returns the robot's and the frame's shares. With no covariance given, the
/// robot takes all of it.
fn share_blame(robot: &mut f64, frame: &mut f64, noise: f64) -> [f64; 2] {
    *robot = robot.max(1e-6);
    let total = *robot + *frame + noise;
    [robot, frame].map(|variance| {
        let share = *variance / total;
        *variance *= 1.0 - share;
        share
    })
}

fn toward(from: PoseInMetres, to: PoseInMetres, way: f64, turn: f64) -> PoseInMetres {
    let PoseInMetres { x, y, yaw } = to.seen_from(from);
    from.compose(PoseInMetres::new(way * x, way * y, turn * yaw))
}
