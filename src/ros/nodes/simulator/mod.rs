//! `simulator_node`: starts a simulated base, a watchdog, and a driver for each robot of a game.
//!
//! A Hot Spot fleet depends on the board, and an XML launch file has no loops.

mod assignments;
mod child;
mod gazebo;
mod process_plan;
mod robots;

use std::os::unix::process::ExitStatusExt;
use std::time::Duration;

use anyhow::bail;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use self::child::Child;
use self::process_plan::ProcessPlan;
use self::robots::RobotParameters;
use crate::robot::driving::Settings;
use crate::robot::scene::Scene;
use crate::ros::game_parameters::GameParameters;
use crate::ros::runtime::{Next, Node, Program};

/// How often one driver is started again. One that is killed more often has a cause that will stay.
const MOST_RESTARTS: u32 = 3;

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

/// The fields are dropped in this order, so the robots are stopped while they can still hear it.
pub(super) struct SimulatorNode {
    drivers: Vec<Child>,
    restarts: Vec<u32>,
    /// The watchdog, the camera, then whatever simulates the base.
    supports: Vec<Child>,
    /// Closing it ends nothing else.
    _window: Option<Child>,
    _files: TempDir,
}

impl Program for SimulatorNode {
    const NAME: &str = "simulator_node";
    const ABOUT: &str = "Starts the loopback base or Gazebo, a watchdog, and each robot's driver.";
    type Parameters = Parameters;

    fn start(node: &mut Node, parameters: Parameters) -> anyhow::Result<Self> {
        // The referee reads the same file, and gives the warnings about it.
        let (puzzle, _) = parameters.game.pick()?.puzzle()?;
        let scene = Scene::new(puzzle, parameters.tile_size)?;
        let files = tempfile::Builder::new().prefix("womper-").tempdir()?;
        let names = scene.robot_names();
        let process_plan =
            ProcessPlan::new(&parameters, scene, &node.raw.namespace()?, files.path())?;
        node.log.info(format_args!("starting drivers for {}", names.join(", ")));
        let start_all = |all: Vec<_>| all.into_iter().map(Child::start).collect::<Result<_, _>>();
        Ok(Self {
            supports: start_all(process_plan.supports)?,
            drivers: start_all(process_plan.drivers)?,
            restarts: vec![0; names.len()],
            _window: process_plan.window.map(Child::start).transpose()?,
            _files: files,
        })
    }

    fn step(&mut self, node: &mut Node) -> anyhow::Result<Next> {
        for support in &mut self.supports {
            if let Some(status) = support.ended()? {
                bail!("{} has ended ({status})", support.launch.name);
            }
        }
        for (driver, restarts) in self.drivers.iter_mut().zip(&mut self.restarts) {
            let Some(status) = driver.ended()? else { continue };
            let name = &driver.launch.name;
            if status.signal().is_none() {
                bail!("{name} has ended ({status})");
            }
            if *restarts == MOST_RESTARTS {
                bail!("{name} was killed ({status}) after {MOST_RESTARTS} restarts: giving up");
            }
            *restarts += 1;
            // The watchdog stops the robot, and the new driver fails the command that was cut off.
            node.log.error(format_args!("{name} was killed ({status}); starting it again"));
            *driver = Child::start(driver.launch.clone())?;
        }
        Ok(Next::Wait(Duration::MAX))
    }

    fn stop(&mut self, _node: &mut Node, _cause: &str) {
        self.drivers.iter_mut().for_each(Child::ask_to_end);
    }
}
