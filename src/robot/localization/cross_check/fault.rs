//! What the cross-checks can find. Each text names the sensor, the likely cause and the remedy.

use crate::protocol::Code;

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub(crate) enum SensorFault {
    #[error(
        "the gyro on `imu` reads far more than the robot turns, as if its units were degrees a \
         second; its driver must publish radians a second"
    )]
    GyroInDegrees,
    #[error(
        "the IMU turns the other way from the wheels: it is upside down, or counts clockwise; \
         give its mounting on /tf_static or in `imu_up`"
    )]
    ImuReversed,
    #[error(
        "the IMU shows nothing of a turn that the wheels made: it is frozen or lies on its side, \
         or the wheels spin freely; give its mounting on /tf_static or in `imu_up`"
    )]
    ImuShowsNoTurn,
    #[error(
        "the gyro on `imu` reads {0:.2} times the wheels' turn: its range is set wrongly, or the \
         wheels skid; check the gyro, or set `angular_scale`"
    )]
    GyroDisagrees(f64),
    #[error(
        "the orientation on `imu` strays from the gyro and the wheels, as a compass does near \
         iron; turn off the IMU's magnetometer"
    )]
    OrientationDisagrees,
    #[error(
        "the poses on `board_pose` do not follow the robot: they are of another robot's tag, the \
         picture is frozen, or the wheels spin freely; check the robot's tag and the camera"
    )]
    PosesDoNotFollow,
    #[error(
        "the wheels turn, but the IMU and the poses on `board_pose` show that the robot does not: \
         it is stuck or lifted; free it"
    )]
    WheelsSpin,
    #[error(
        "the robot turns the wrong way by the poses on `board_pose`, though its odometry does \
         not: swap its left and right motors"
    )]
    BaseTurnsWrongWay,
    #[error(
        "the robot's tag is mounted {}: fix it with its top edge forward, or set `tag_pose` to \
         [0.0, 0.0, {yaw:.2}]; or else the base drives the wrong way",
        if yaw.abs() > 2.6 { "backwards".into() } else { format!("{:.0}° askew", yaw.to_degrees()) }
    )]
    TagTurned { yaw: f64 },
    #[error(
        "the poses on `board_pose` show {0:.1} times the motion that the wheels made; check that \
         the camera and the driver have the same `tile_size`, and the robot's tag"
    )]
    PosesDisagree(f64),
    #[error(
        "the robot is off its course: the poses on `board_pose` jumped by {0:.2} m while it \
         drove; it was pushed, or the camera shakes or mistakes its tag"
    )]
    PosesJump(f64),
}

impl SensorFault {
    pub(crate) fn code(self) -> Code {
        match self {
            Self::GyroInDegrees => Code::GyroInDegrees,
            Self::ImuReversed => Code::ImuReversed,
            Self::ImuShowsNoTurn => Code::ImuShowsNoTurn,
            Self::GyroDisagrees(_) => Code::GyroDisagrees,
            Self::OrientationDisagrees => Code::OrientationDisagrees,
            Self::PosesDoNotFollow | Self::PosesDisagree(_) => Code::PoseDisagrees,
            Self::WheelsSpin => Code::OdometryDisagrees,
            Self::BaseTurnsWrongWay => Code::BaseWrongWay,
            Self::TagTurned { .. } => Code::TagOffset,
            Self::PosesJump(_) => Code::RobotMoved,
        }
    }
}
