//! An extended Kalman filter for a robot's pose on the board, its turn scale and its pivot.
//!
//! When wheels skid in a turn, the robot turns less than they report, and about a pivot beside or
//! behind the middle of its axle. Both errors are steady enough to learn, which keeps the estimate
//! right between one late pose and the next.

use nalgebra::{Matrix3, Matrix3x6, Matrix6, Vector3, Vector6};
use womper_core::games::grid::wrap_angle;

use super::Pivot;
use super::track::Step;
use crate::geometry::PoseInMetres;

/// Standard deviations before anything is learnt: of the turn scale, and of the pivot in metres.
const TURN_SCALE_PRIOR: f64 = 0.15;
const PIVOT_BEHIND_PRIOR: f64 = 0.03;
const PIVOT_LEFT_PRIOR: f64 = 0.015;
/// Process noise: the variance that x or y (m²) and yaw (rad²) gain per metre, radian and second.
const POSITION_NOISE: [f64; 3] = [4e-4, 1e-4, 1e-5];
const WHEEL_YAW_NOISE: [f64; 3] = [3e-3, 3e-3, 3e-5];
const IMU_YAW_NOISE: [f64; 3] = [3e-4, 4e-4, 3e-5];
/// Process noise of the turn scale and the pivot, per radian: floors differ from place to place.
const TURN_SCALE_NOISE: f64 = 1e-4;
const PIVOT_NOISE: f64 = 2e-6;
/// The squared Mahalanobis distance that one good pose in 50,000 exceeds.
const OUTLIER_GATE: f64 = 25.0;

/// The filter's state estimate.
#[derive(Clone, Copy, Debug)]
pub(super) struct State {
    pub pose: PoseInMetres,
    /// The real turn, for each radian that the wheels report.
    turn_scale: f64,
    pub pivot: Pivot,
}

impl State {
    /// The same state, if the robot's frame lies at `frame` in the old one.
    pub(super) fn in_frame(self, frame: PoseInMetres) -> Self {
        let pivot = self.pivot.of(PoseInMetres::default()).seen_from(frame);
        Self {
            pose: self.pose.compose(frame),
            pivot: Pivot { behind: -pivot.x, left: pivot.y },
            ..self
        }
    }

    pub(super) fn after(self, step: Step) -> Self {
        let turn = step.motion.yaw * if step.by_imu { 1.0 } else { self.turn_scale };
        let chord =
            PoseInMetres::new(0.0, 0.0, (turn - step.motion.yaw) / 2.0).compose(step.motion);
        let pivot = self.pivot.of(self.pose).compose(PoseInMetres { yaw: turn, ..chord });
        let axle = PoseInMetres::new(self.pivot.behind, -self.pivot.left, 0.0);
        Self { pose: pivot.compose(axle), ..self }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Filter {
    pub state: State,
    /// The covariance of x, y, yaw, the turn scale, and the pivot's two offsets.
    covariance: Matrix6<f64>,
}

impl Filter {
    pub(super) fn new(pose: PoseInMetres, measurement_covariance: Matrix3<f64>) -> Self {
        let priors =
            Vector6::new(0.0, 0.0, 0.0, TURN_SCALE_PRIOR, PIVOT_BEHIND_PRIOR, PIVOT_LEFT_PRIOR);
        let mut covariance = Matrix6::from_diagonal(&priors.component_mul(&priors));
        covariance.fixed_view_mut::<3, 3>(0, 0).copy_from(&measurement_covariance);
        Self { state: State { pose, turn_scale: 1.0, pivot: Pivot::default() }, covariance }
    }

    pub(super) fn predict(&mut self, step: Step) {
        let (from, to) = (self.state.pose, self.state.after(step).pose);
        let (metres, radians) = (step.motion.x.abs(), step.motion.yaw.abs());
        if metres + radians > 0.0 {
            let wheel_turn = if step.by_imu { 0.0 } else { step.motion.yaw };
            let swing = self.state.pivot.behind * wheel_turn;
            let mut jacobian = Matrix6::identity();
            jacobian[(0, 2)] = from.y - to.y;
            jacobian[(1, 2)] = to.x - from.x;
            jacobian[(0, 3)] = -swing * to.yaw.sin();
            jacobian[(1, 3)] = swing * to.yaw.cos();
            jacobian[(2, 3)] = wheel_turn;
            jacobian[(0, 4)] = to.yaw.cos() - from.yaw.cos();
            jacobian[(1, 4)] = to.yaw.sin() - from.yaw.sin();
            jacobian[(0, 5)] = jacobian[(1, 4)];
            jacobian[(1, 5)] = -jacobian[(0, 4)];
            self.covariance = jacobian * self.covariance * jacobian.transpose();
        }
        let process_noise = |[a, b, c]: [f64; 3]| a * metres + b * radians + c * step.seconds;
        let position = process_noise(POSITION_NOISE);
        let yaw = process_noise(if step.by_imu { IMU_YAW_NOISE } else { WHEEL_YAW_NOISE });
        let pivot = PIVOT_NOISE * radians;
        let variances = [position, position, yaw, TURN_SCALE_NOISE * radians, pivot, pivot];
        for (axis, variance) in variances.into_iter().enumerate() {
            self.covariance[(axis, axis)] += variance;
        }
        self.state.pose = to;
    }

    /// Fuses a measured pose. Returns false, and changes nothing, for an outlier.
    pub(super) fn update(
        &mut self,
        measured: PoseInMetres,
        measurement_covariance: Matrix3<f64>,
    ) -> bool {
        let State { pose, turn_scale, pivot } = &mut self.state;
        let innovation =
            Vector3::new(measured.x - pose.x, measured.y - pose.y, pose.turn_to(measured));
        let innovation_covariance =
            self.covariance.fixed_view::<3, 3>(0, 0) + measurement_covariance;
        let Some(factors) = innovation_covariance.cholesky() else { return false };
        let inverse_covariance = factors.inverse();
        if innovation.dot(&(inverse_covariance * innovation)) > OUTLIER_GATE {
            return false;
        }
        let gain = self.covariance.fixed_columns::<3>(0) * inverse_covariance;
        let correction = gain * innovation;
        pose.x += correction[0];
        pose.y += correction[1];
        pose.yaw = wrap_angle(pose.yaw + correction[2]);
        *turn_scale = (*turn_scale + correction[3]).clamp(0.5, 1.5);
        pivot.behind = (pivot.behind + correction[4]).clamp(-0.1, 0.1);
        pivot.left = (pivot.left + correction[5]).clamp(-0.1, 0.1);
        // Joseph's form, which stays symmetric and positive despite rounding.
        let identity_minus_gain = Matrix6::identity() - gain * Matrix3x6::identity();
        self.covariance = identity_minus_gain * self.covariance * identity_minus_gain.transpose()
            + gain * measurement_covariance * gain.transpose();
        true
    }
}
