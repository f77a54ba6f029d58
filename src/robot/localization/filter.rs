//! An extended Kalman filter for a robot's pose on the board, and for how its turns go wrong.
//!
//! Wheels that skid in a turn do two things: the robot turns less than they say, and it turns
//! about a point beside or behind the middle of its axle, which swings. Both are steady enough to
//! learn, which keeps the estimate right between one late pose and the next.

use nalgebra::{Matrix3, Matrix3x6, Matrix6, Vector3, Vector6};

use super::Pivot;
use super::track::Step;
use crate::games::grid::wrap_angle;
use crate::robot::geometry::PoseInMetres;

/// Standard deviations before anything is learnt: of the turn scale, and of the pivot in metres.
const TURN_SCALE_PRIOR: f64 = 0.15;
const PIVOT_BEHIND_PRIOR: f64 = 0.03;
const PIVOT_LEFT_PRIOR: f64 = 0.015;
/// The variance that x or y (m²) and yaw (rad²) gain a metre driven, a radian turned, a second.
const POSITION_NOISE: [f64; 3] = [4e-4, 1e-4, 1e-5];
const WHEEL_YAW_NOISE: [f64; 3] = [3e-3, 3e-3, 3e-5];
const IMU_YAW_NOISE: [f64; 3] = [3e-4, 4e-4, 3e-5];
/// The same for the turn scale and the pivot, a radian turned: floors differ from place to place.
const TURN_SCALE_NOISE: f64 = 1e-4;
const PIVOT_NOISE: f64 = 2e-6;
/// The squared Mahalanobis distance that one good pose in 50,000 exceeds.
const OUTLIER: f64 = 25.0;

/// The filter's best guess.
#[derive(Clone, Copy, Debug)]
pub(super) struct State {
    pub pose: PoseInMetres,
    /// The real turn, for each radian that the wheels report.
    turn_scale: f64,
    pub pivot: Pivot,
}

impl State {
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
    /// Of x, y, yaw, the turn scale, and the pivot behind and to the left.
    covariance: Matrix6<f64>,
}

impl Filter {
    pub(super) fn new(pose: PoseInMetres, noise: Matrix3<f64>) -> Self {
        let priors =
            Vector6::new(0.0, 0.0, 0.0, TURN_SCALE_PRIOR, PIVOT_BEHIND_PRIOR, PIVOT_LEFT_PRIOR);
        let mut covariance = Matrix6::from_diagonal(&priors.component_mul(&priors));
        covariance.fixed_view_mut::<3, 3>(0, 0).copy_from(&noise);
        Self { state: State { pose, turn_scale: 1.0, pivot: Pivot::default() }, covariance }
    }

    pub(super) fn predict(&mut self, step: Step) {
        let (from, to) = (self.state.pose, self.state.after(step).pose);
        let (metres, radians) = (step.motion.x.abs(), step.motion.yaw.abs());
        if metres + radians > 0.0 {
            let wheel_turn = if step.by_imu { 0.0 } else { step.motion.yaw };
            let swing = self.state.pivot.behind * wheel_turn;
            let mut slope = Matrix6::identity();
            (slope[(0, 2)], slope[(1, 2)]) = (from.y - to.y, to.x - from.x);
            (slope[(0, 3)], slope[(1, 3)]) = (-swing * to.yaw.sin(), swing * to.yaw.cos());
            slope[(2, 3)] = wheel_turn;
            slope[(0, 4)] = to.yaw.cos() - from.yaw.cos();
            slope[(1, 4)] = to.yaw.sin() - from.yaw.sin();
            (slope[(0, 5)], slope[(1, 5)]) = (slope[(1, 4)], -slope[(0, 4)]);
            self.covariance = slope * self.covariance * slope.transpose();
        }
        let gain = |[a, b, c]: [f64; 3]| a * metres + b * radians + c * step.seconds;
        let position = gain(POSITION_NOISE);
        let yaw = gain(if step.by_imu { IMU_YAW_NOISE } else { WHEEL_YAW_NOISE });
        let pivot = PIVOT_NOISE * radians;
        let gains = [position, position, yaw, TURN_SCALE_NOISE * radians, pivot, pivot];
        for (axis, gain) in gains.into_iter().enumerate() {
            self.covariance[(axis, axis)] += gain;
        }
        self.state.pose = to;
    }

    /// Takes in a measured pose, or returns false and changes nothing if it is an outlier.
    pub(super) fn update(&mut self, measured: PoseInMetres, noise: Matrix3<f64>) -> bool {
        let State { pose, turn_scale, pivot } = self.state;
        let surprise =
            Vector3::new(measured.x - pose.x, measured.y - pose.y, pose.turn_to(measured));
        let spread = self.covariance.fixed_view::<3, 3>(0, 0) + noise;
        let Some(weight) = spread.cholesky().map(|spread| spread.inverse()) else { return false };
        if surprise.dot(&(weight * surprise)) > OUTLIER {
            return false;
        }
        let gain = self.covariance.fixed_columns::<3>(0) * weight;
        let change = gain * surprise;
        self.state = State {
            pose: PoseInMetres::new(
                pose.x + change[0],
                pose.y + change[1],
                wrap_angle(pose.yaw + change[2]),
            ),
            turn_scale: (turn_scale + change[3]).clamp(0.5, 1.5),
            pivot: Pivot {
                behind: (pivot.behind + change[4]).clamp(-0.1, 0.1),
                left: (pivot.left + change[5]).clamp(-0.1, 0.1),
            },
        };
        // Joseph's form, which stays symmetric and positive despite rounding.
        let kept = Matrix6::identity() - gain * Matrix3x6::identity();
        self.covariance =
            kept * self.covariance * kept.transpose() + gain * noise * gain.transpose();
        true
    }
}
