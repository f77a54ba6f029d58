//! Ties dead reckoning to the board: by the robot's pose at its first command, and from then on by
//! corrected poses, if any come.

use super::reading::AbsoluteFix;
use crate::geometry::PoseInMetres;

/// The variance that dead reckoning gains with each metre driven or radian turned.
const DRIFT: Variance = Variance { position: 0.002, yaw: 0.004 };

/// In square metres and square radians.
#[derive(Clone, Copy, Debug, Default)]
struct Variance {
    position: f64,
    yaw: f64,
}

/// Two transforms into the corrected frame, which is the dead reckoning's frame as it lay at the
/// first corrected pose.
#[derive(Clone, Copy, Debug)]
struct Correction {
    /// The frame of the corrected poses' source.
    frame: PoseInMetres,
    frame_variance: Variance,
    /// The dead reckoning's present frame.
    drift: PoseInMetres,
    drift_variance: Variance,
}

#[derive(Debug, Default)]
pub(super) struct Anchor {
    /// The corrected frame's pose on the board; see [`Correction`].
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
            let travelled = step.x.abs() + step.yaw.abs();
            drift_variance.position += DRIFT.position * travelled;
            drift_variance.yaw += DRIFT.yaw * travelled;
        }
    }

    /// Fuses a corrected pose. `reckoned` is the dead reckoning at that pose's time.
    pub(super) fn correct(&mut self, reckoned: PoseInMetres, measured: AbsoluteFix) {
        let [[xx, ..], [_, yy, _], [.., yaw]] = measured.covariance;
        let noise = Variance { position: xx.max(yy), yaw };
        let Some(correction) = &mut self.correction else {
            // The first pose only relates the two frames, and leaves the estimate unchanged.
            self.correction = Some(Correction {
                frame: reckoned.compose(measured.fix.pose.inverse()),
                frame_variance: noise,
                drift: PoseInMetres::default(),
                drift_variance: Variance::default(),
            });
            return;
        };
        // The innovation is shared among the robot, the frame and this reading by their variances.
        // So AMCL's rough first guess is corrected later, and does not drag the robot.
        let predicted = correction.drift.compose(reckoned);
        let observed = correction.frame.compose(measured.fix.pose);
        let (robot, frame) = (&mut correction.drift_variance, &mut correction.frame_variance);
        let position = kalman_gains(&mut robot.position, &mut frame.position, noise.position);
        let yaw = kalman_gains(&mut robot.yaw, &mut frame.yaw, noise.yaw);
        correction.drift =
            predicted.toward(observed, position[0], yaw[0]).compose(reckoned.inverse());
        correction.frame =
            observed.toward(predicted, position[1], yaw[1]).compose(measured.fix.pose.inverse());
    }

    fn corrected(&self, reckoned: PoseInMetres) -> PoseInMetres {
        self.correction.map_or(reckoned, |correction| correction.drift.compose(reckoned))
    }
}

/// A scalar Kalman update of both variances. Returns the robot's and the frame's gains. With no
/// covariance given, the robot's gain is 1.
fn kalman_gains(robot: &mut f64, frame: &mut f64, noise: f64) -> [f64; 2] {
    *robot = robot.max(1e-6);
    let total = *robot + *frame + noise;
    [robot, frame].map(|variance| {
        let gain = *variance / total;
        *variance *= 1.0 - gain;
        gain
    })
}
