//! The ROS 2 nodes, and the only crate that uses r2r. A node decides nothing: it carries messages and
//! the time to a [state machine](womper_core#state-machines).
//!
//! Start at `examples/plain_agent_node.rs`, a whole node on plain r2r. Then read `nodes/agent.rs`, and
//! `runtime/mod.rs` for the loop that every node shares. Build it with colcon or `scripts/with-ros`.

mod action_call;
mod base_topics;
mod children;
mod cmd_vel_listeners;
mod convert;
mod game_parameters;
mod ground_truth;
mod markers;
mod motion_checks;
pub mod nodes;
mod observers;
mod other_cmd_vel_publishers;
mod own_referee;
mod pacing;
mod program_parameters;
mod runtime;
mod service_call;
mod simulated_frames;
mod solver_service;
mod state_file;
mod stops;
mod topics;
mod triggers;
mod watchdog_heartbeat;

pub use r2r;
