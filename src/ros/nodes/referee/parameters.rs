//! The referee's parameters, and what follows from them.

use std::path::PathBuf;

use anyhow::ensure;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;
use womper_core::games::wumpus::Sensors;
use womper_core::pick::PuzzlePick;
use womper_core::referee::Options;
use womper_robot::driving::{Settings, SettingsError};
use womper_robot::scene::RobotModel;

use crate::game_parameters::{GameParameters, SensorParameters};

#[derive(SmartDefault, Serialize, Deserialize)]
pub(crate) struct Parameters {
    #[serde(flatten)]
    pub game: GameParameters,
    pub fleet: PathBuf,
    /// Read each game from the floor.
    pub from_camera: bool,
    #[serde(flatten)]
    pub sensors: SensorParameters,
    pub tell_pits: bool,
    pub acknowledge: bool,
    pub true_pose: bool,
    #[default(Settings::default().tile_size)]
    pub tile_size: f64,
    /// With `true_pose`: robots that are closer than twice this touch. 0 leaves it to the model.
    pub robot_radius: f64,
    #[default(RobotModel::DEFAULT.into())]
    pub robot_model: String,
    /// 0 for several times what a sensible game takes.
    pub max_steps: u32,
    #[default(1)]
    pub games: u32,
    pub wait_for_request: bool,
    pub exit_when_done: bool,
    pub observers: usize,
    pub state_dir: PathBuf,
}

impl Parameters {
    pub(super) fn options(&self, pick: &PuzzlePick) -> anyhow::Result<Options> {
        let file = pick.source.as_ref().map(|_| pick.puzzle_and_rules()).transpose()?;
        let file_tells_pits = file.is_some_and(|((_, rules), _)| rules.has_chosen_pits);
        Ok(Options {
            tell_pits: self.tell_pits || pick.pits.is_some() || file_tells_pits,
            sensors: Sensors { conditions: self.sensors.apply(pick.conditions)?, seed: pick.seed },
            acknowledge: self.acknowledge,
            max_steps: (self.max_steps > 0).then_some(self.max_steps),
            course: None,
        })
    }

    /// In tiles. Only true poses are checked against it.
    pub(super) fn robot_diameter(&self) -> anyhow::Result<f64> {
        if !self.true_pose {
            return Ok(0.0);
        }
        ensure!(!self.acknowledge, "true_pose needs a robot, so acknowledge must be false");
        SettingsError::check("tile_size", self.tile_size, 0.01..=10.0)?;
        SettingsError::check("robot_radius", self.robot_radius, 0.0..=2.0)?;
        let radius = match self.robot_radius {
            0.0 => RobotModel::load(&self.robot_model)?.radius,
            radius => radius,
        };
        Ok(2.0 * radius / self.tile_size)
    }

    /// The robots that a simulator has for these games, when there is no fleet file.
    pub(super) fn simulated_robots(&self, pick: &PuzzlePick) -> anyhow::Result<Vec<String>> {
        let is_one_scene = self.games == 1 || pick.source.is_some();
        ensure!(is_one_scene, "with true_pose, games must be 1: each seed needs its own scene");
        Ok(pick.puzzle()?.0.starts().into_iter().map(|(name, _)| name).collect())
    }
}
