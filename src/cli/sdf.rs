use std::path::PathBuf;
use std::process::ExitCode;

use womper_core::games::puzzle::Puzzle;
use womper_core::games::wumpus::Conditions;
use womper_robot::driving::Settings;
use womper_robot::scene::{RobotModel, Scene, SdfOptions, bridge_config};

use super::given_flags::GivenFlags;
use super::options::PickArgs;

/// Write a world or a board as an SDF file for Gazebo Harmonic or later
#[derive(clap::Args)]
#[command(after_help = "Examples:
  womper sdf worlds/arena.txt > arena.sdf && gz sim -r arena.sdf
  womper sdf --seed 7 --size 6x6 --tile-size 0.8
  womper sdf worlds/arena.txt --robot-model turtlebot3 --tags tags > arena.sdf
  womper sdf worlds/fleet.txt --bridge > bridge.yaml")]
pub(super) struct Args {
    #[command(flatten)]
    pick: PickArgs,
    /// The side of a tile, in metres
    #[arg(long, value_name = "METRES", default_value_t = Settings::default().tile_size)]
    tile_size: f64,
    /// The most simulated seconds in a real one
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0)]
    real_time_factor: f64,
    /// The robot: ideal, turtlebot3, or an SDF file of a model with a DiffDrive
    #[arg(long, value_name = "MODEL", default_value = RobotModel::DEFAULT)]
    robot_model: String,
    /// Add tags, cards and an overhead camera, and write the tags' pictures to this folder
    #[arg(long, value_name = "FOLDER")]
    tags: Option<PathBuf>,
    /// Add a camera with the window's view, on the Gazebo topic /camera
    #[arg(long)]
    camera: bool,
    /// Write the scene's ros_gz_bridge configuration instead
    #[arg(long, conflicts_with_all = ["tile_size", "real_time_factor", "robot_model", "tags", "camera"])]
    bridge: bool,
}

impl Args {
    pub(super) fn run(self, given: &GivenFlags) -> anyhow::Result<ExitCode> {
        let (puzzle, warnings) = self.pick.pick(Conditions::default()).puzzle()?;
        warnings.iter().for_each(super::warn);
        given.refuse(&["--tell-pits"], "has no effect on a scene, which holds no agent")?;
        if matches!(puzzle, Puzzle::HotSpot(_)) {
            given.refuse_for_hot_spot(&[])?;
        }
        let scene = Scene::new(puzzle, self.tile_size)?;
        let options = SdfOptions {
            model: &RobotModel::load(&self.robot_model)?,
            real_time_factor: self.real_time_factor,
            camera: self.camera,
            tag_folder: self.tags.as_deref(),
        };
        super::print(if self.bridge { bridge_config(&scene) } else { scene.sdf(options)? })
    }
}
