//! `simulator_node`: starts a simulated base, a watchdog, and a driver for each robot of a game.

mod fleet;
mod gazebo;
mod parameters;
mod process_plan;

use anyhow::ensure;
use tempfile::TempDir;

use self::parameters::Parameters;
use self::process_plan::ProcessPlan;
use crate::base_topics::topic_of;
use crate::children::{Child, Children};
use crate::runtime::{Next, Node, RosNode};

pub(super) struct SimulatorNode {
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
            odometry_topics: names.iter().map(|it| topic_of(it, "odom")).collect(),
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
                node.publishers(topic)?.len() <= 1,
                "ending: another base has turned up on {}, and would get this simulation's \
                 velocities; use another namespace or ROS_DOMAIN_ID",
                node.resolve(topic)
            );
        }
        Ok(Next::POLL)
    }

    fn stop(&mut self, _node: &mut Node, _cause: &str) {
        self.children.stop_drivers();
    }
}
