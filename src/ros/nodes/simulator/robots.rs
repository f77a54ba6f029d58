//! The simulated robots: what they are, how they know where they are, and where they are put down.

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};
use womper_robot::driving::{BaseErrors, SettingsError};
use womper_robot::geometry::PoseInMetres;
use womper_robot::localization::Localization;
use womper_robot::scene::{RobotModel, Scene};

use super::Base;
use crate::children::changes;

#[derive(Serialize, Deserialize)]
pub(super) struct RobotParameters {
    robot_model: String,
    /// In metres; 0 leaves each to the model.
    robot_radius: f64,
    tag_height: f64,
    pub localization: Localization,
    pub smooth: bool,
    /// x, y and yaw for each robot; empty for the game's own starts.
    pub start_poses: Vec<f64>,
    #[serde(flatten)]
    pub flaws: BaseErrors,
}

impl Default for RobotParameters {
    fn default() -> Self {
        Self {
            robot_model: RobotModel::DEFAULT.into(),
            robot_radius: 0.0,
            tag_height: 0.0,
            localization: Localization::Odometry,
            smooth: false,
            start_poses: Vec::new(),
            flaws: BaseErrors::NONE,
        }
    }
}

impl RobotParameters {
    /// Refuses a model or a flaw that `base` cannot simulate.
    pub fn model(&self, base: Base) -> anyhow::Result<RobotModel> {
        self.flaws.check()?;
        SettingsError::check("tag_height", self.tag_height, 0.0..=1.0)?;
        let mut model = RobotModel::load(&self.robot_model)?.sized(self.robot_radius)?;
        if self.tag_height > 0.0 {
            model.tag_height = self.tag_height;
        }
        ensure!(
            self.localization != Localization::Imu || model.has_imu(),
            "localization is imu, but {} has no <sensor type=\"imu\">",
            self.robot_model
        );
        if base == Base::Loopback {
            model.flaws.context("a robot model from a file needs Gazebo, not the loopback base")?;
        } else {
            let in_motion =
                BaseErrors { placement_error: 0.0, placement_yaw_error: 0.0, ..self.flaws };
            let refused = changes(&in_motion);
            ensure!(
                refused.is_empty(),
                "only the loopback base takes {}: in Gazebo a robot's flaws are its model's",
                refused.join(" and ")
            );
        }
        Ok(model)
    }

    pub fn apply_start_poses(&self, scene: &mut Scene) -> anyhow::Result<()> {
        let (found, names) = (self.start_poses.len(), scene.robot_names());
        ensure!(
            found == 0 || found == 3 * names.len(),
            "start_poses has {found} numbers, not {}: x, y and yaw for {}",
            3 * names.len(),
            names.join(", ")
        );
        let triples = self.start_poses.as_chunks().0.iter();
        scene.place(&triples.map(|&[x, y, yaw]| PoseInMetres::new(x, y, yaw)).collect::<Vec<_>>());
        Ok(())
    }
}
