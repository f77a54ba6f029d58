//! The driver's parameters, their checks, and the limits that follow from them.

use std::ops::RangeInclusive;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;
use smart_default::SmartDefault;
use womper_core::protocol::WUMPUS_ROBOT;

/// Room for the errors of two robots that pass each other, in metres.
const CLEARANCE: f64 = 0.04;
pub(crate) const LINEAR_SCALES: RangeInclusive<f64> = 0.5..=2.0;
/// A skid-steer base may turn by a small share of what its wheels say.
pub(crate) const ANGULAR_SCALES: RangeInclusive<f64> = 0.1..=2.0;

/// What tells the driver where its robot is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Localization {
    /// The best of the sensors that are heard.
    #[default]
    Auto,
    /// The wheels, tied to the board by an anchor.
    Odometry,
    /// The same, with the heading from an IMU.
    Imu,
    /// Poses on the board from `camera_node`.
    Camera,
    /// Poses from anything else, such as motion capture or AMCL.
    Pose,
    /// The same, looked up in TF.
    Tf,
}

impl Localization {
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Odometry => "odometry",
            Self::Imu => "imu",
            Self::Camera => "camera",
            Self::Pose => "pose",
            Self::Tf => "tf",
        }
    }

    /// Whether poses on the board take the anchor's place.
    pub fn uses_board_poses(self) -> bool {
        matches!(self, Self::Camera | Self::Pose | Self::Tf)
    }
}

/// When `scan` may hold the robot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ObstacleStop {
    /// Obstacles count from the first scan on.
    #[default]
    Auto,
    /// The robot waits for its first scan.
    Required,
    Never,
}

/// How one robot is driven, in metres, radians and seconds. src/ros/runtime/parameter_help.txt
/// explains each field.
#[derive(SmartDefault, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    #[default(WUMPUS_ROBOT.into())]
    pub robot: String,
    pub take_roles: bool,
    #[default(0.5)]
    pub tile_size: f64,
    #[default(0.1)]
    pub robot_radius: f64,
    #[default(0.2)]
    pub max_linear_speed: f64,
    #[default(0.5)]
    pub max_linear_acceleration: f64,
    #[default(1.2)]
    pub max_angular_speed: f64,
    #[default(3.0)]
    pub max_angular_acceleration: f64,
    #[default(0.01)]
    pub position_tolerance: f64,
    #[default(0.02)]
    pub heading_tolerance: f64,
    #[default(50.0)]
    pub control_rate: f64,
    #[default(0.03)]
    pub base_latency: f64,
    #[default(2.0)]
    pub time_allowance_factor: f64,
    #[default(10.0)]
    pub hook_timeout: f64,
    pub localization: Localization,
    #[default(1.0)]
    pub linear_scale: f64,
    #[default(1.0)]
    pub angular_scale: f64,
    pub board_origin: [f64; 3],
    #[default(1.0)]
    pub pose_timeout: f64,
    pub smooth: bool,
    pub obstacle_stop: ObstacleStop,
    pub scan_pose: [f64; 3],
    pub tag_pose: [f64; 3],
    pub imu_up: [f64; 3],
    pub require_watchdog: bool,
    pub simulated: bool,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum SettingsError {
    #[error("`{name}` is {found}, but must be from {} to {}", range.start(), range.end())]
    OutOfRange { name: &'static str, found: f64, range: RangeInclusive<f64> },
    #[error("`robot` is empty, but must name the robot whose commands to carry out")]
    NoRobot,
    #[error(
        "`tile_size` is {found} m, but must be at least {needed:.2} m for {purpose} \
         (`robot_radius` is {radius} m)"
    )]
    TileTooSmall { found: f64, needed: f64, radius: f64, purpose: &'static str },
}

impl SettingsError {
    /// Refuses a value outside `range`, as NaN always is.
    pub fn check(name: &'static str, found: f64, range: RangeInclusive<f64>) -> Result<(), Self> {
        if range.contains(&found) { Ok(()) } else { Err(Self::OutOfRange { name, found, range }) }
    }
}

/// Refuses tiles on which `robot` cannot play. The Wumpus robot is alone, and only has to fit on a
/// tile; any other robot drives along the lanes, half a tile from its neighbours' centres.
pub(crate) fn check_tile_size(robot: &str, tile: f64, radius: f64) -> Result<(), SettingsError> {
    SettingsError::check("tile_size", tile, 0.01..=10.0)?;
    let (robots_abreast, purpose) = match robot {
        WUMPUS_ROBOT => (1.0, "the robot to fit on a tile"),
        _ => (2.0, "robots to pass in the lanes"),
    };
    let needed = robots_abreast * 2.0 * radius + CLEARANCE;
    if tile + 1e-9 < needed {
        return Err(SettingsError::TileTooSmall { found: tile, needed, radius, purpose });
    }
    Ok(())
}

impl Settings {
    pub fn check(&self) -> Result<(), SettingsError> {
        if self.robot.is_empty() {
            return Err(SettingsError::NoRobot);
        }
        let check = SettingsError::check;
        check("robot_radius", self.robot_radius, 0.01..=2.0)?;
        check_tile_size(&self.robot, self.tile_size, self.robot_radius)?;
        check("max_linear_speed", self.max_linear_speed, 0.01..=5.0)?;
        check("max_linear_acceleration", self.max_linear_acceleration, 0.01..=50.0)?;
        check("max_angular_speed", self.max_angular_speed, 0.05..=20.0)?;
        check("max_angular_acceleration", self.max_angular_acceleration, 0.05..=200.0)?;
        check("position_tolerance", self.position_tolerance, 0.001..=self.pose_tolerance())?;
        check("heading_tolerance", self.heading_tolerance, 0.002..=0.5)?;
        check("control_rate", self.control_rate, 10.0..=500.0)?;
        check("base_latency", self.base_latency, 0.0..=0.5)?;
        check("time_allowance_factor", self.time_allowance_factor, 1.0..=100.0)?;
        check("linear_scale", self.linear_scale, LINEAR_SCALES)?;
        check("angular_scale", self.angular_scale, ANGULAR_SCALES)?;
        self.board_origin.iter().try_for_each(|&v| check("board_origin", v, -1e7..=1e7))?;
        self.scan_pose.iter().try_for_each(|&v| check("scan_pose", v, -7.0..=7.0))?;
        self.tag_pose.iter().try_for_each(|&v| check("tag_pose", v, -7.0..=7.0))?;
        self.imu_up.iter().try_for_each(|&v| check("imu_up", v, -100.0..=100.0))?;
        check("pose_timeout", self.pose_timeout, 0.0..=60.0)?;
        check("hook_timeout", self.hook_timeout, 0.1..=3600.0)
    }

    /// The value of each setting that `RobotHealth` leaves out. Stored bags rely on these.
    fn unstated() -> Self {
        Self { localization: Localization::Odometry, ..Self::default() }
    }

    /// Each setting that differs from [`Self::unstated`], as a line of YAML.
    pub(crate) fn changed_lines(&self) -> Vec<String> {
        let [own, default] = [self, &Self::unstated()].map(|settings| json!(settings));
        let changed =
            own.as_object().into_iter().flatten().filter(|(name, value)| default[name] != **value);
        changed.map(|(name, value)| format!("{name}: {value}")).collect()
    }

    /// The settings that such lines give. Unknown names are of a later release, and are left out.
    pub fn from_lines(lines: &[String]) -> anyhow::Result<Self> {
        let mut values = json!(Self::unstated());
        for (name, value) in lines.iter().filter_map(|line| line.split_once(": ")) {
            values[name] = serde_json::from_str(value)?;
        }
        let settings: Self = serde_json::from_value(values)?;
        settings.check()?;
        Ok(settings)
    }

    /// The share of a commanded turn that the body makes, if that is less than all of it.
    pub(crate) fn turn_share(&self) -> f64 {
        self.angular_scale.min(1.0)
    }

    pub(crate) fn control_period(&self) -> Duration {
        Duration::from_secs_f64(1.0 / self.control_rate)
    }

    /// How far from a target or a line a robot still counts as there. Targets are half a tile
    /// apart, so a robot cannot count as at two.
    pub(crate) fn pose_tolerance(&self) -> f64 {
        self.tile_size / 5.0
    }

    /// How far from a lane's middle a robot may be before it could touch a neighbour that stands
    /// slightly off its tile's centre.
    pub(crate) fn lane_tolerance(&self) -> f64 {
        let spare = (self.tile_size / 2.0 - 2.0 * self.robot_radius).max(0.0);
        let least = spare.min(2.0 * self.position_tolerance);
        (spare - self.position_tolerance).max(least).min(self.pose_tolerance())
    }

    /// Whether poses on the board keep coming while the robot stands still. AMCL's do not.
    pub(crate) fn expects_steady_poses(&self) -> bool {
        self.pose_timeout > 0.0
    }

    /// From rest to rest, at the limits.
    pub fn seconds_to_drive(&self, tiles: f64) -> f64 {
        self.linear().min_seconds(tiles * self.tile_size)
    }

    pub fn seconds_to_turn(&self, radians: f64) -> f64 {
        self.angular().min_seconds(radians)
    }

    /// How far from a tile's centre the whole robot is still on that tile.
    pub(crate) fn room_on_tile(&self) -> f64 {
        self.tile_size / 2.0 - self.robot_radius
    }

    /// How far from a tile's centre a robot may be that has rolled on there.
    pub(crate) fn reach_when_rolling(&self) -> f64 {
        (self.room_on_tile() + self.pose_tolerance() / 2.0).max(self.pose_tolerance())
    }

    /// How much of a turn may be left when the next move sets off. The robot then faces the new way
    /// more than the old, and neither swings off its tiles nor overshoots its line.
    pub(crate) fn turn_left_on_setting_off(&self) -> f64 {
        let radius = self.max_linear_speed / self.max_angular_speed;
        let by_room = (1.0 - self.room_on_tile() / (3.0 * radius)).max(0.0).acos();
        by_room.min(0.25 * self.max_angular_acceleration).min(40_f64.to_radians())
    }

    pub(crate) fn linear(&self) -> AxisLimits {
        AxisLimits {
            speed: self.max_linear_speed,
            acceleration: self.max_linear_acceleration,
            tolerance: self.position_tolerance,
            crawl_speed: 0.02,
        }
    }

    pub(crate) fn angular(&self) -> AxisLimits {
        AxisLimits {
            speed: self.max_angular_speed,
            acceleration: self.max_angular_acceleration,
            tolerance: self.heading_tolerance,
            crawl_speed: 0.1,
        }
    }
}

/// The limits of driving, in metres, or of turning, in radians.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AxisLimits {
    pub speed: f64,
    pub acceleration: f64,
    pub tolerance: f64,
    /// Below about this speed, real motors hum and do not turn.
    pub crawl_speed: f64,
}

impl AxisLimits {
    /// The least time in which the limits allow `span` to be covered from rest to rest.
    pub(crate) fn min_seconds(self, span: f64) -> f64 {
        let peak = (span.abs() * self.acceleration).sqrt().min(self.speed);
        if peak > 0.0 { span.abs() / peak + peak / self.acceleration } else { 0.0 }
    }
}

impl std::fmt::Display for Settings {
    /// What a person must be able to check before the robot moves.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "driving {}: tile_size {} m, robot_radius {} m; at most {} m/s, {} m/s², {} rad/s and {} rad/s²",
            self.robot,
            self.tile_size,
            self.robot_radius,
            self.max_linear_speed,
            self.max_linear_acceleration,
            self.max_angular_speed,
            self.max_angular_acceleration
        )
    }
}
