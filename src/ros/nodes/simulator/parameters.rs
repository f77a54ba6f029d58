//! The simulator's parameters, and what follows from them.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;
use womper_robot::driving::{BaseErrors, Settings, SettingsError};
use womper_robot::fleet::Fleet;
use womper_robot::geometry::PoseInMetres;
use womper_robot::localization::Localization;
use womper_robot::scene::{RobotModel, Scene};

use super::fleet;
use crate::children::changes;
use crate::game_parameters::{GameParameters, read_fleet};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Base {
    Loopback,
    Gazebo,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Bridge {
    Womper,
    RosGzBridge,
}

#[derive(SmartDefault, Serialize, Deserialize)]
pub(crate) struct Parameters {
    #[serde(flatten)]
    pub game: GameParameters,
    #[serde(flatten)]
    pub robots: RobotParameters,
    /// With a fleet file, its robots are simulated in place of the game's.
    pub fleet: PathBuf,
    #[default(Base::Loopback)]
    pub base: Base,
    #[default(Settings::default().tile_size)]
    pub tile_size: f64,
    #[default(1.0)]
    pub real_time_factor: f64,
    /// Passed on to the nodes that this one starts.
    pub params_file: String,
    pub default_smooth: bool,
    /// Those nodes' `use_sim_time`. If only this node's own `use_sim_time` is given, they take that.
    #[default(true)]
    pub simulate_time: bool,
    #[default(true)]
    pub headless: bool,
    #[default(Bridge::Womper)]
    pub bridge: Bridge,
}

impl Parameters {
    /// The referee reads the same files, and gives the warnings about them.
    pub fn scene(&mut self) -> anyhow::Result<(Scene, Option<Fleet>)> {
        let fleet = read_fleet(&self.fleet)?;
        if fleet.is_some() {
            self.game.or_bare_floor();
        }
        let (puzzle, _) = self.game.pick()?.puzzle()?;
        let scene = match &fleet {
            Some(fleet) => fleet::scene(fleet, puzzle, self.tile_size)?,
            None => Scene::new(puzzle, self.tile_size)?,
        };
        Ok((scene, fleet))
    }
}

/// The robots: what they are, how they know where they are, and where they are put down.
#[derive(SmartDefault, Serialize, Deserialize)]
pub(crate) struct RobotParameters {
    #[default(RobotModel::DEFAULT.into())]
    robot_model: String,
    /// In metres; 0 leaves each to the model.
    robot_radius: f64,
    tag_height: f64,
    #[default(Localization::Odometry)]
    pub localization: Localization,
    pub smooth: bool,
    /// x, y and yaw for each robot; empty for the game's own starts.
    pub start_poses: Vec<f64>,
    #[serde(flatten)]
    pub flaws: BaseErrors,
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
