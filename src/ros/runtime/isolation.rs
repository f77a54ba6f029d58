//! Keeps what has no real robot on this computer, a simulation's clock in its namespace, and nodes
//! out of each other's memory.
//!
//! rcl reads these from the process's environment and arguments, which safe Rust cannot change. So
//! the node replaces itself with a process that has the right ones.

use std::env;
use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

use anyhow::{Context, bail, ensure};

use super::clashes::{CHECK_ONLY, Newcomer, is_for_other_computers};
use super::clock::CLOCK_TOPIC;
use super::names::Names;
use super::schema::LOCALHOST_ONLY;

const FAST_DDS: [&str; 2] = ["rmw_fastrtps_cpp", "rmw_fastrtps_dynamic_cpp"];
/// These obey ROS's own variables. Zenoh does not: its router passes everything on.
const OTHER_DDS: [&str; 2] = ["rmw_cyclonedds_cpp", "rmw_connextdds"];
/// Each can name another computer.
const PEER_VARIABLES: [&str; 8] = [
    "ROS_STATIC_PEERS",
    "ROS_DISCOVERY_SERVER",
    "ROS_SUPER_CLIENT",
    "ROS2_EASY_MODE",
    "FASTDDS_ENVIRONMENT_FILE",
    "CYCLONEDDS_URI",
    "NDDS_DISCOVERY_PEERS",
    "GZ_RELAY",
];
const PROFILE: &str = "FASTDDS_DEFAULT_PROFILES_FILE";
/// From the folder of the executables.
const FAST_DDS_PROFILE: &str = "../../share/womper/config/localhost_only.xml";
/// What Fast DDS uses beside the transports of a profile.
const TRANSPORTS: &str = "FASTDDS_BUILTIN_TRANSPORTS";
/// A picture is too large for a UDP socket's usual buffer.
const PICTURE_NODES: [&str; 4] =
    ["camera_node", "drawn_camera_node", "gazebo_bridge_node", "recorder_node"];
const NODES_THAT_STOP_ROBOTS: [&str; 3] = ["driver_node", "action_driver_node", "watchdog_node"];

/// Variables, each with its value or with `None` to remove it.
type Environment = Vec<(&'static str, Option<OsString>)>;

pub(super) fn is_localhost_only(newcomer: &Newcomer<'_>) -> anyhow::Result<bool> {
    let choice = newcomer.parameters[LOCALHOST_ONLY].as_str().unwrap_or_default();
    match &*choice.to_lowercase() {
        "auto" => Ok(newcomer.has_no_real_robot()),
        "true" => Ok(true),
        "false" => Ok(false),
        _ => bail!("bad parameter {LOCALHOST_ONLY}: {choice} is not auto, true or false"),
    }
}

/// Returns `None` if this process is as it should be, and an exit code if it must not go on.
pub(super) fn apply(newcomer: &Newcomer<'_>, names: &Names) -> anyhow::Result<Option<ExitCode>> {
    if is_for_other_computers() {
        return Ok(None);
    }
    let mut changes = Vec::new();
    if is_localhost_only(newcomer)? {
        let middleware = env::var("RMW_IMPLEMENTATION").ok().filter(|name| !name.is_empty());
        changes = localhost(middleware.as_deref().unwrap_or(FAST_DDS[0]))?;
    }
    let has_server = changes.is_empty() && env::var_os("ROS_DISCOVERY_SERVER").is_some();
    if has_server && newcomer.program == "recorder_node" {
        // A discovery server tells any other client only of the topics that it has already.
        changes.push(("ROS_SUPER_CLIENT", Some("TRUE".into())));
    }
    let is_new = |(name, value): &(&str, Option<OsString>)| env::var_os(name) != *value;
    let sees_other_computers = changes.iter().any(is_new)
        && env::var_os("ROS_AUTOMATIC_DISCOVERY_RANGE").is_none_or(|range| range != "LOCALHOST");
    changes.extend(transports(newcomer.program, &changes).map(|it| (TRANSPORTS, Some(it.into()))));
    let moves_clock =
        newcomer.makes_a_clock() && names.namespace != "/" && !names.is_remapped(CLOCK_TOPIC);
    if !changes.iter().any(is_new) && !moves_clock {
        return Ok(None);
    }
    if sees_other_computers && newcomer.has_no_real_robot() && newcomer.must_check_other_computers()
    {
        let checked = this_command()?.env(CHECK_ONLY, "1").status()?;
        if !checked.success() {
            return Ok(Some(super::BAD_INPUT.into()));
        }
    }
    let mut command = this_command()?;
    for (name, value) in changes {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    if moves_clock {
        command.args(["--ros-args", "-r", &format!("{CLOCK_TOPIC}:=clock")]);
    }
    Err(command.exec()).context("cannot start again with a new environment")
}

/// A process that is killed may leave Fast DDS's shared memory locked, and all that write to it
/// then hang for good. That would be the watchdog, just when its driver has died.
fn transports(program: &str, changes: &Environment) -> Option<&'static str> {
    if changes.iter().any(|(name, profile)| *name == PROFILE && profile.is_some()) {
        Some(if PICTURE_NODES.contains(&program) { "SHM" } else { "NONE" })
    } else {
        let is_chosen = env::var_os(TRANSPORTS).is_some();
        (NODES_THAT_STOP_ROBOTS.contains(&program) && !is_chosen).then_some("UDPv4")
    }
}

fn this_command() -> std::io::Result<Command> {
    let mut command = Command::new(env::current_exe()?);
    command.args(env::args_os().skip(1));
    Ok(command)
}

/// The environment of a node that no other computer can reach. Whatever ROS's variables say now is
/// no choice of the user's, since ROS's own setup script sets the range to SUBNET.
fn localhost(middleware: &str) -> anyhow::Result<Environment> {
    let is_fast_dds = FAST_DDS.contains(&middleware);
    ensure!(
        is_fast_dds || OTHER_DDS.contains(&middleware),
        "{middleware} cannot be kept on this computer: set RMW_IMPLEMENTATION to {}, or set \
         {LOCALHOST_ONLY} to false if no real robot shares your network",
        FAST_DDS[0]
    );
    let is_humble = r2r::ROS_DISTRO == "humble";
    let mut profile = None;
    if is_fast_dds && !is_humble {
        let path = env::current_exe()?.with_file_name(FAST_DDS_PROFILE);
        // Fast DDS would go on without it, and use the whole network.
        ensure!(path.is_file(), "{} is missing: install womper again", path.display());
        profile = Some(path.into_os_string());
    }
    let range = if profile.is_some() { "SYSTEM_DEFAULT" } else { "LOCALHOST" };
    // Not by r2r's name for it, which is jazzy on Kilted.
    let has_fast_dds_3 = env::var("ROS_DISTRO")
        .is_ok_and(|distro| matches!(&*distro, "kilted" | "lyrical" | "rolling"));
    let mut environment = vec![
        ("RMW_IMPLEMENTATION", Some(middleware.into())),
        ("ROS_AUTOMATIC_DISCOVERY_RANGE", Some(range.into())),
        ("ROS_LOCALHOST_ONLY", is_humble.then(|| "1".into())),
        // The name changed with Fast DDS 3, which reads the file under each name and prints errors.
        ("FASTRTPS_DEFAULT_PROFILES_FILE", profile.clone().filter(|_| !has_fast_dds_3)),
        (PROFILE, profile),
        // A profile in the working folder would be read too.
        ("SKIP_DEFAULT_XML_FILE", Some("1".into())),
        ("GZ_IP", Some("127.0.0.1".into())),
    ];
    environment.extend(PEER_VARIABLES.map(|name| (name, None)));
    Ok(environment)
}

#[test]
fn only_a_middleware_that_can_stay_on_this_computer_is_taken() {
    let refusal = localhost("rmw_zenoh_cpp").unwrap_err().to_string();
    assert!(refusal.starts_with("rmw_zenoh_cpp cannot be kept on this computer"), "{refusal}");
    let cyclone = localhost("rmw_cyclonedds_cpp").unwrap();
    assert!(cyclone.contains(&("ROS_AUTOMATIC_DISCOVERY_RANGE", Some("LOCALHOST".into()))));
    assert!(cyclone.contains(&("CYCLONEDDS_URI", None)));
}
