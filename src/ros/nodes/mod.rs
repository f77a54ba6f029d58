//! One module for each node, and the list of them all.

mod agent;
mod camera;
mod check;
mod driver;
mod fleet;
#[cfg(feature = "gazebo")]
mod gazebo_bridge;
mod loopback;
mod operator;
mod page;
mod play_game;
mod player;
mod recorder;
mod referee;
mod simulator;
mod watch;
mod watchdog;

use std::process::ExitCode;

use itertools::Itertools;

#[cfg(feature = "gazebo")]
pub use self::gazebo_bridge::{FromGazebo, GazeboTransport, ToGazebo};
use super::runtime::{self, NodeInfo};

type EntryPoint = fn(&[NodeInfo]) -> ExitCode;

/// Lists each node as an entry point, and as a reader of shared parameter files. A new node also
/// needs its name in `cmake/install_nodes.cmake.in`.
macro_rules! nodes {
    ($($node:ty,)+) => {
        const ENTRY_POINTS: &[(&str, EntryPoint)] =
            &[$((<$node as runtime::RosNode>::NAME, runtime::run::<$node>),)+];

        pub(crate) fn all_nodes() -> Vec<NodeInfo> {
            vec![$(NodeInfo::of::<$node>(),)+ NodeInfo::named("gazebo_bridge_node")]
        }
    };
}

nodes! {
    agent::AgentNode,
    operator::OperatorNode,
    fleet::FleetNode,
    page::PageNode,
    player::PlayerNode,
    recorder::RecorderNode,
    referee::RefereeNode,
    driver::DriverNode,
    driver::ActionDriverNode,
    play_game::PlayGameNode,
    check::CheckNode,
    watchdog::WatchdogNode,
    loopback::LoopbackNode,
    simulator::SimulatorNode,
    watch::WatchNode,
    camera::CameraNode,
    camera::DrawnCameraNode,
}

/// Runs the node that this executable's file is named after.
pub fn womper_node() -> ExitCode {
    let own_path = std::env::current_exe().unwrap_or_default();
    if let Some((_, run)) = ENTRY_POINTS.iter().find(|(name, _)| own_path.ends_with(name)) {
        return run(&all_nodes());
    }
    let names = ENTRY_POINTS.iter().map(|(name, _)| name).join(", ");
    eprintln!("{}: this file must be named after a node: {names}", own_path.display());
    runtime::BAD_INPUT.into()
}

/// Runs `gazebo_bridge_node`, whose one parameter the watchdog has too.
#[cfg(feature = "gazebo")]
pub fn gazebo_bridge_node<T: GazeboTransport>() -> ExitCode {
    runtime::run::<gazebo_bridge::GazeboBridgeNode<T>>(&all_nodes())
}
