//! The command lines of Gazebo itself, and of `ros_gz_bridge`.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, ensure};
use womper_robot::scene::{RobotModel, Scene, SdfOptions, bridge_config};

use crate::children::Launch;

const PARTITION: &str = "GZ_PARTITION";
const RESOURCE_PATH: &str = "GZ_SIM_RESOURCE_PATH";

/// Gazebo's topics know no ROS namespace or domain, so a simulation that has either gets a partition
/// of its own, unless the user has chosen one.
pub(super) fn partition(namespace: &str) -> Option<(&'static str, String)> {
    let domain = env::var("ROS_DOMAIN_ID").ok().and_then(|id| id.parse().ok()).unwrap_or(0_u32);
    let is_needed = env::var_os(PARTITION).is_none() && (domain != 0 || namespace != "/");
    let host = rustix::system::uname().nodename().to_string_lossy().into_owned();
    is_needed.then(|| (PARTITION, format!("{host}:{domain}{}", namespace.trim_end_matches('/'))))
}

/// Writes the scene into `folder`.
pub(super) fn server(scene: &Scene, options: SdfOptions, folder: &Path) -> anyhow::Result<Launch> {
    let path = env::var_os("PATH").unwrap_or_default();
    ensure!(
        env::split_paths(&path).any(|folder| folder.join("gz").is_file()),
        "there is no gz command: install Gazebo Harmonic, as `scripts/run gazebo` does"
    );
    let world = folder.join("world.sdf");
    fs::write(&world, scene.sdf(options)?)?;
    gz_sim("Gazebo", options.model, &["-s", "-r", "--headless-rendering", &world.to_string_lossy()])
}

pub(super) fn window(model: &RobotModel) -> anyhow::Result<Launch> {
    gz_sim("Gazebo's window", model, &["-g"])
}

/// The server and the window are started apart, since each is then a single process. They yield
/// the processor to the drivers, which would otherwise fall behind simulated time.
fn gz_sim(name: &str, model: &RobotModel, options: &[&str]) -> anyhow::Result<Launch> {
    let inherited = env::var_os(RESOURCE_PATH);
    let folders = inherited.iter().flat_map(env::split_paths).chain(model.resource_folders.clone());
    let folders =
        env::join_paths(folders).context("the robot model's folder has a : in its name")?;
    let setting = format!("{RESOURCE_PATH}={}", folders.to_string_lossy());
    let command = ["env", &setting, "nice", "-n", "5", "gz", "sim"];
    let words = command.iter().chain(options).map(|&word| word.into()).collect();
    Ok(Launch { name: name.into(), words, ends_gently: false, ..Launch::default() })
}

/// Writes its configuration into `folder`.
pub(super) fn ros_gz_bridge(
    scene: &Scene,
    namespace: &str,
    folder: &Path,
) -> anyhow::Result<Launch> {
    let config = folder.join("bridge.yaml");
    fs::write(&config, bridge_config(scene))?;
    let program = installed_program("ros_gz_bridge", "parameter_bridge")?;
    let words = [
        &*program.to_string_lossy(),
        "--ros-args",
        "-r",
        &format!("__ns:={namespace}"),
        "-p",
        &format!("config_file:={}", config.display()),
    ];
    Ok(Launch {
        name: "ros_gz_bridge".into(),
        words: words.map(Into::into).into(),
        ends_gently: true,
        ..Launch::default()
    })
}

/// What `ros2 run` would start. That itself would stay between us and the child.
fn installed_program(package: &str, program: &str) -> anyhow::Result<PathBuf> {
    let prefixes = env::var_os("AMENT_PREFIX_PATH").unwrap_or_default();
    let mut paths = env::split_paths(&prefixes).map(|p| p.join("lib").join(package).join(program));
    paths
        .find(|path| path.is_file())
        .with_context(|| format!("the package {package} is not installed"))
}
