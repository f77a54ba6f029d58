//! `simulator_node`: starts a simulated base, a watchdog, and a driver for each robot of a game.

mod fleet;
mod gazebo;
mod process_plan;
mod robots;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use womper_robot::driving::Settings;
use womper_robot::fleet::Fleet;
use womper_robot::scene::Scene;

use self::process_plan::ProcessPlan;
use self::robots::RobotParameters;
use crate::base_topics::topic_of;
use crate::children::{Child, Children};
use crate::game_parameters::GameParameters;
use crate::runtime::{Next, Node, RosNode};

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
    default_smooth: bool,
    /// Those nodes' `use_sim_time`. If only this node's own `use_sim_time` is given, they take that.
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
            default_smooth: false,
            simulate_time: true,
            headless: true,
            bridge: Bridge::Womper,
        }
    }
}

impl Parameters {
    /// The referee reads the same files, and gives the warnings about them.
    fn scene(&mut self) -> anyhow::Result<(Scene, Option<Fleet>)> {
        let has_fleet = !self.fleet.as_os_str().is_empty();
        let fleet = has_fleet.then(|| Fleet::read(&self.fleet)).transpose()?;
        if has_fleet {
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

pub(super) struct SimulatorNode {
    /// The full name of each robot's `odom`.
    odometry_topics: Vec<String>,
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

    fn simulated_robots(parameters: &mut Parameters) -> anyhow::Result<Vec<String>> {
        Ok(parameters.scene()?.0.robot_names())
    }

    fn start(node: &mut Node, mut parameters: Parameters) -> anyhow::Result<Self> {
        if node.was_given("use_sim_time") && !node.was_given("simulate_time") {
            parameters.simulate_time = node.clock.is_simulated();
        }
        let (scene, fleet) = parameters.scene()?;
        let files = tempfile::Builder::new().prefix("womper-").tempdir()?;
        let names = scene.robot_names();
        let process_plan =
            ProcessPlan::new(&parameters, scene, fleet.as_ref(), node, files.path())?;
        node.log.info(format_args!("starting drivers for {}", names.join(", ")));
        Ok(Self {
            odometry_topics: names.iter().map(|it| node.resolve(&topic_of(it, "odom"))).collect(),
            children: Children::start(process_plan.drivers, process_plan.supports)?,
            _window: process_plan.window.map(Child::start).transpose()?,
            _files: files,
        })
    }

    fn step(&mut self, node: &mut Node) -> anyhow::Result<Next> {
        self.children.check(node)?;
        // The simulated base is never started twice, so a second publisher is somebody else's.
        for topic in &self.odometry_topics {
            ensure!(
                node.raw.get_publishers_info_by_topic(topic, false)?.len() <= 1,
                "ending: another base has turned up on {topic}, and would get this simulation's \
                 velocities; use another namespace or ROS_DOMAIN_ID"
            );
        }
        Ok(Next::Wait(Duration::MAX))
    }

    fn stop(&mut self, _node: &mut Node, _cause: &str) {
        self.children.stop_drivers();
    }
}
