//! Which robot a simulation uses, and what the other nodes must know about that robot.

use std::path::{Path, PathBuf};

use anyhow::Context;
use womper_core::games::files::read_text;

use super::ROBOT_RADIUS;
use super::model_file::ModelFile;
use crate::driving::{BaseErrors, SettingsError};

/// The Burger's radius as ROBOTIS gives it, in metres.
const TURTLEBOT_RADIUS: f64 = 0.105;
/// The physics step that models are usually made for, in seconds.
const USUAL_STEP: f64 = 0.001;

pub struct RobotModel {
    pub(super) file: ModelFile,
    /// The longest step of Gazebo's physics that does not change the robot's motion, in seconds.
    pub(super) physics_step: f64,
    /// Where Gazebo should look for the model's meshes.
    pub resource_folders: Vec<PathBuf>,
    /// Measured from the middle of the axle, in metres.
    pub radius: f64,
    /// The height of the robot's tag above the floor, in metres.
    pub tag_height: f64,
    /// The errors that make a loopback base move like this robot. `None` for a model from a file.
    pub flaws: Option<BaseErrors>,
    /// The parameter file that the real robot is driven with, if womper ships one.
    pub driver_parameters: Option<&'static str>,
}

impl RobotModel {
    pub const DEFAULT: &str = "ideal";

    /// `ideal`, `turtlebot3`, or the path of an SDF file.
    pub fn load(source: &str) -> anyhow::Result<Self> {
        Ok(match source {
            Self::DEFAULT => Self {
                file: ModelFile::parse(include_str!("models/ideal.sdf"))?,
                physics_step: 0.004,
                resource_folders: Vec::new(),
                radius: ROBOT_RADIUS,
                tag_height: 0.11,
                flaws: Some(BaseErrors::default()),
                driver_parameters: None,
            },
            "turtlebot3" => Self {
                file: ModelFile::parse(include_str!("models/turtlebot3.sdf"))?,
                physics_step: USUAL_STEP,
                resource_folders: Vec::new(),
                radius: TURTLEBOT_RADIUS,
                tag_height: 0.2,
                flaws: Some(BaseErrors {
                    turn_slip: 0.14,
                    turn_shift: 0.04,
                    ..BaseErrors::default()
                }),
                driver_parameters: Some(include_str!("models/turtlebot3_humble.yaml")),
            },
            path => Self::read(Path::new(path))?,
        })
    }

    fn read(path: &Path) -> anyhow::Result<Self> {
        let text = read_text(path).context("the robot model is not ideal, turtlebot3 or a file")?;
        let file = ModelFile::parse(&text)
            .with_context(|| format!("cannot use the robot model {}", path.display()))?;
        // A mesh is named from the model's own folder, or by model:// from the parent folder.
        let folders = std::path::absolute(path)?;
        Ok(Self {
            file,
            physics_step: USUAL_STEP,
            resource_folders: folders.ancestors().skip(1).take(2).map(Into::into).collect(),
            radius: TURTLEBOT_RADIUS,
            tag_height: 0.25,
            flaws: None,
            driver_parameters: None,
        })
    }

    /// Applies the parameter `robot_radius`, where 0 keeps the model's own radius.
    pub fn sized(self, radius: f64) -> Result<Self, SettingsError> {
        SettingsError::check("robot_radius", radius, 0.0..=2.0)?;
        Ok(if radius > 0.0 { Self { radius, ..self } } else { self })
    }

    pub fn has_imu(&self) -> bool {
        self.file.has_imu
    }
}
