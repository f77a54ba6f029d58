//! The command lines of a simulation.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::ensure;

use super::child::Launch;
use super::{Base, Bridge, Parameters};
use crate::robot::scene::{ROBOT_RADIUS, Scene, SdfOptions, bridge_config};

/// What every robot shares with the agent. Its other topics are in a namespace of its own.
const SHARED_TOPICS: [&str; 3] = ["command", "result", "emergency_stop"];

pub(super) struct ProcessPlan {
    pub drivers: Vec<Launch>,
    pub supports: Vec<Launch>,
    pub window: Option<Launch>,
}

impl ProcessPlan {
    /// Writes what Gazebo needs into `folder`.
    pub fn new(
        parameters: &Parameters,
        scene: &Scene,
        namespace: &str,
        folder: &Path,
    ) -> anyhow::Result<Self> {
        let nodes = Nodes { parameters, scene, namespace, own_path: env::current_exe()? };
        let mut supports = vec![nodes.launch("watchdog_node", "", &[nodes.robots()])];
        match parameters.base {
            Base::Loopback => supports.push(nodes.loopback()),
            Base::Gazebo => {
                ensure!(parameters.simulate_time, "Gazebo needs use_sim_time");
                supports.extend([nodes.bridge(folder)?, gazebo_server(parameters, scene, folder)?]);
            }
        }
        let has_window = parameters.base == Base::Gazebo && !parameters.headless;
        Ok(Self {
            drivers: scene.robots().iter().map(|robot| nodes.driver(&robot.name)).collect(),
            supports,
            window: has_window.then(|| gazebo("Gazebo's window", &["-g"])),
        })
    }
}

struct Nodes<'a> {
    parameters: &'a Parameters,
    scene: &'a Scene,
    namespace: &'a str,
    /// The other nodes are installed beside this one.
    own_path: PathBuf,
}

impl Nodes<'_> {
    fn driver(&self, robot: &str) -> Launch {
        let settings = [
            format!("robot:={robot}"),
            format!("tile_size:={:?}", self.parameters.tile_size),
            format!("robot_radius:={ROBOT_RADIUS}"),
        ];
        let mut launch = self.launch("driver_node", robot, &settings);
        for topic in SHARED_TOPICS {
            launch.words.extend(["-r".into(), format!("{topic}:={}", self.within(topic))]);
        }
        Launch { name: format!("the driver of {robot}"), ..launch }
    }

    fn loopback(&self) -> Launch {
        let poses = self.scene.robots().iter().map(|robot| robot.pose);
        let numbers: Vec<f64> = poses.flat_map(|pose| [pose.x, pose.y, pose.yaw]).collect();
        let factor =
            if self.parameters.simulate_time { self.parameters.real_time_factor } else { 1.0 };
        let settings = [
            self.robots(),
            format!("start_poses:={numbers:?}"),
            format!("real_time_factor:={factor}"),
        ];
        self.launch("loopback_node", "", &settings)
    }

    fn bridge(&self, folder: &Path) -> anyhow::Result<Launch> {
        const OURS: &str = "gazebo_bridge_node";
        if let Bridge::Womper = self.parameters.bridge {
            ensure!(
                self.own_path.with_file_name(OURS).exists(),
                "{OURS} was not built: use `scripts/run gazebo`, build with `--cmake-args \
                 -DWOMPER_GAZEBO=ON`, or set bridge to ros_gz_bridge"
            );
            // It makes /clock, and need not listen to it.
            return Ok(self.launch(OURS, "", &[self.robots(), "use_sim_time:=false".into()]));
        }
        let config = folder.join("bridge.yaml");
        fs::write(&config, bridge_config(self.scene))?;
        let program = installed_program("ros_gz_bridge", "parameter_bridge")?;
        let words = [
            &*program.to_string_lossy(),
            "--ros-args",
            "-r",
            &format!("__ns:={}", self.namespace),
            "-p",
            &format!("config_file:={}", config.display()),
        ];
        Ok(Launch {
            name: "ros_gz_bridge".into(),
            words: words.map(Into::into).into(),
            ends_gently: true,
        })
    }

    /// One of this package's nodes, in the namespace of `robot` if one is given.
    fn launch(&self, program: &str, robot: &str, settings: &[String]) -> Launch {
        let Parameters { params_file, simulate_time, base, .. } = self.parameters;
        let path = self.own_path.with_file_name(program).to_string_lossy().into();
        let namespace = if robot.is_empty() { self.namespace.into() } else { self.within(robot) };
        let mut words = vec![path, "--ros-args".into(), "-r".into(), format!("__ns:={namespace}")];
        if !params_file.is_empty() {
            words.extend(["--params-file".into(), params_file.clone()]);
        }
        let mut common = vec![format!("use_sim_time:={simulate_time}")];
        if *base == Base::Gazebo && program != "gazebo_bridge_node" {
            common.push("stamped_cmd_vel:=false".into());
        }
        words.extend(
            common.iter().chain(settings).flat_map(|setting| ["-p".into(), setting.clone()]),
        );
        Launch { name: program.into(), words, ends_gently: true }
    }

    fn robots(&self) -> String {
        format!("robots:=[{}]", self.scene.robot_names().join(","))
    }

    fn within(&self, name: &str) -> String {
        format!("{}/{name}", self.namespace.trim_end_matches('/'))
    }
}

fn gazebo_server(parameters: &Parameters, scene: &Scene, folder: &Path) -> anyhow::Result<Launch> {
    let path = env::var_os("PATH").unwrap_or_default();
    ensure!(
        env::split_paths(&path).any(|folder| folder.join("gz").is_file()),
        "there is no gz command: install Gazebo Harmonic, as `scripts/run gazebo` does"
    );
    let world = folder.join("world.sdf");
    let options = SdfOptions { real_time_factor: parameters.real_time_factor, camera: false };
    fs::write(&world, scene.sdf(options)?)?;
    Ok(gazebo("Gazebo", &["-s", "-r", &world.to_string_lossy()]))
}

/// The server and the window are started apart, since each is then a single process. They yield
/// the processor to the drivers, which would otherwise fall behind simulated time.
fn gazebo(name: &str, options: &[&str]) -> Launch {
    let words =
        ["nice", "-n", "5", "gz", "sim"].iter().chain(options).map(|&word| word.into()).collect();
    Launch { name: name.into(), words, ends_gently: false }
}

/// What `ros2 run` would start. That itself would stay between us and the child.
fn installed_program(package: &str, program: &str) -> anyhow::Result<PathBuf> {
    let prefixes = env::var_os("AMENT_PREFIX_PATH").unwrap_or_default();
    let mut paths = env::split_paths(&prefixes).map(|p| p.join("lib").join(package).join(program));
    paths
        .find(|path| path.is_file())
        .ok_or(anyhow::anyhow!("the package {package} is not installed"))
}
