//! The r2r adapters. Each node only carries messages and time to a sans-IO state machine.

mod base;
mod convert;
mod game_parameters;
mod markers;
pub mod nodes;
mod observers;
mod runtime;
mod solver_service;
mod stage;
mod topics;
