//! The r2r adapters. Each node only carries messages and time to a sans-IO state machine.

mod base_topics;
mod children;
mod cmd_vel_observers;
mod condition_parameters;
mod convert;
mod floor_request;
mod game_parameters;
mod ground_truth;
mod markers;
mod motion_checks;
pub mod nodes;
mod observers;
mod other_cmd_vel_publishers;
mod pacing;
mod program_parameters;
mod runtime;
mod service_call;
mod solver_service;
mod state_file;
mod stops;
mod topics;
mod triggers;
mod watchdog_heartbeat;
