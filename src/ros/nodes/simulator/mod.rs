//! `simulator_node`: starts a simulated base, a watchdog, and a driver for each robot of a game.

mod fleet;
mod gazebo;
mod process_plan;
mod robots;

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use self::process_plan::ProcessPlan;
use self::robots::RobotParameters;
use crate::robot::driving::Settings;
use crate::robot::fleet::Fleet;
use crate::robot::scene::Scene;
use crate::ros::children::{Child, Children};
use crate::ros::game_parameters::GameParameters;
use crate::ros::runtime::{Next, Node, RosNode};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Base {
    Loopback,
    Gazebo,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Bridge {
    Womper,
    RosGzBridge,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Parameters {
    #[serde(flatten)]
    game: GameParameters,
    #[serde(flatten)]
    robots: RobotParameters,
    /// With a fleet file, its robots are simulated in place of the game's.
    fleet: PathBuf,
    base: Base,
    tile_size: f64,
    real_time_factor: f64,
    /// Passed on to the nodes that this one starts.
    params_file: String,
    /// Their `use_sim_time`. This node has no use for a clock itself.
    simulate_time: bool,
    headless: bool,
    bridge: Bridge,
}

impl Default for Parameters {
    fn default() -> Self {
        Self {
            game: GameParameters::default(),
            robots: RobotParameters::default(),
            fleet: PathBuf::new(),
            base: Base::Loopback,
            tile_size: Settings::default().tile_size,
            real_time_factor: 1.0,
            params_file: String::new(),
            simulate_time: true,
            headless: true,
            bridge: Bridge::Womper,
        }
    }
}

pub(super) struct SimulatorNode {
    /// The supports are the watchdog, the camera, then whatever simulates the base.
    children: Children,
    /// Closing it ends nothing else.
    _window: Option<Child>,
    _files: TempDir,
}

impl RosNode for SimulatorNode {
    const NAME: &str = "simulator_node";
    const ABOUT: &str = "Starts the loopback base or Gazebo, a watchdog, and each robot's driver.";
    type Parameters = Parameters;

    fn start(node: &mut Node, mut parameters: Parameters) -> anyhow::Result<Self> {
        // The referee reads the same files, and gives the warnings about them.
        let has_fleet = !parameters.fleet.as_os_str().is_empty();
        let fleet = has_fleet.then(|| Fleet::read(&parameters.fleet)).transpose()?;
        if has_fleet {
            parameters.game.or_bare_floor();
        }
        let (puzzle, _) = parameters.game.pick()?.puzzle()?;
        let scene = match &fleet {
            Some(fleet) => fleet::scene(fleet, puzzle, parameters.tile_size)?,
            None => Scene::new(puzzle, parameters.tile_size)?,
        };
        let files = tempfile::Builder::new().prefix("womper-").tempdir()?;
        let names = scene.robot_names();
        let process_plan = ProcessPlan::new(
            &parameters,
            scene,
            fleet.as_ref(),
            node.raw.namespace()?,
            files.path(),
        )?;
        node.log.info(format_args!("starting drivers for {}", names.join(", ")));
        Ok(Self {
            children: Children::start(process_plan.drivers, process_plan.supports)?,
            _window: process_plan.window.map(Child::start).transpose()?,
            _files: files,
        })
    }

    fn step(&mut self, node: &mut Node) -> anyhow::Result<Next> {
        self.children.check(node)?;
        Ok(Next::Wait(Duration::MAX))
    }

    fn stop(&mut self, _node: &mut Node, _cause: &str) {
        self.children.stop_drivers();
    }
}
