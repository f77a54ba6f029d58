//! What the cross-checks can find. Each text names the sensor, the likely cause and the remedy.

use womper_core::protocol::Code;

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum SensorFault {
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
         or the wheels spin freely; give its mounting on /tf_static or in `imu_up`, or for a base \
         with skid steering set `angular_scale`"
    )]
    ImuShowsNoTurn,
    #[error(
        "the gyro on `imu` reads {scale:.2} times the wheels' turn: if {cause}, multiply \
         `angular_scale` by {scale:.2}; otherwise the gyro's range or mounting is wrong",
        scale = .0,
        cause = if *.0 < 1.0 { "the wheels slip, as with skid steering" } else { "the odometry is wrong" }
    )]
    GyroDisagrees(f64),
    #[error(
        "the IMU disagreed with the wheels while `odom` came late, so it may well be sound; check \
         the network, and call `anchor`"
    )]
    ImuAndLateOdometry,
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
        "the poses on `board_pose` show {0:.2} times the wheels' turn: if the wheels slip, as with \
         skid steering, multiply `angular_scale` by {0:.2}; otherwise the robot is caught on \
         something"
    )]
    WheelsSkid(f64),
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
    pub fn code(self) -> Code {
        match self {
            Self::GyroInDegrees => Code::GyroInDegrees,
            Self::ImuReversed => Code::ImuReversed,
            Self::ImuShowsNoTurn => Code::ImuShowsNoTurn,
            Self::GyroDisagrees(_) => Code::GyroDisagrees,
            Self::ImuAndLateOdometry => Code::OdometryLate,
            Self::OrientationDisagrees => Code::OrientationDisagrees,
            Self::PosesDoNotFollow | Self::PosesDisagree(_) => Code::PoseDisagrees,
            Self::WheelsSpin | Self::WheelsSkid(_) => Code::OdometryDisagrees,
            Self::BaseTurnsWrongWay => Code::BaseWrongWay,
            Self::TagTurned { .. } => Code::TagOffset,
            Self::PosesJump(_) => Code::RobotMoved,
        }
    }
}
