//! One module for each node, and the list of them all.

mod agent;
mod camera;
mod driver;
mod fleet;
#[cfg(feature = "gazebo")]
mod gazebo_bridge;
mod loopback;
mod operator;
mod page;
mod player;
mod recorder;
mod referee;
mod simulator;
mod watch;
mod watchdog;

use std::process::ExitCode;

#[cfg(feature = "gazebo")]
pub use self::gazebo_bridge::{FromGazebo, GazeboTransport, ToGazebo};
use super::runtime::{self, NodeInfo};

/// Lists each node once: as an entry point, and as a reader of shared parameter files.
macro_rules! nodes {
    ($($name:ident: $node:ty,)+) => {
        $(
            #[doc = concat!("Runs `", stringify!($name), "`.")]
            pub fn $name() -> ExitCode {
                runtime::run::<$node>(&all_nodes())
            }
        )+

        fn all_nodes() -> Vec<NodeInfo> {
            vec![$(NodeInfo::of::<$node>(),)+ NodeInfo::named("gazebo_bridge_node")]
        }
    };
}

nodes! {
    agent_node: agent::AgentNode,
    operator_node: operator::OperatorNode,
    fleet_node: fleet::FleetNode,
    page_node: page::PageNode,
    player_node: player::PlayerNode,
    recorder_node: recorder::RecorderNode,
    referee_node: referee::RefereeNode,
    driver_node: driver::DriverNode,
    watchdog_node: watchdog::WatchdogNode,
    loopback_node: loopback::LoopbackNode,
    simulator_node: simulator::SimulatorNode,
    watch_node: watch::WatchNode,
    camera_node: camera::CameraNode,
    drawn_camera_node: camera::DrawnCameraNode,
}

/// Runs `gazebo_bridge_node`, whose one parameter the watchdog has too.
#[cfg(feature = "gazebo")]
pub fn gazebo_bridge_node<T: GazeboTransport>() -> ExitCode {
    runtime::run::<gazebo_bridge::GazeboBridgeNode<T>>(&all_nodes())
}
