//! All that goes on around the robots of one floor: running games, and showing and recording them.
//!
//! Start at [`manager::GameManager`], which deals games, has [`setup`] drive the robots to their
//! starts, and answers people's requests. [`bag`] and [`replay`] read recordings, and [`view`] draws.
//! `fault_tests/` plays whole games over a faulty network. Nothing here uses ROS.

pub mod bag;
#[cfg(test)]
mod fault_tests;
pub mod manager;
pub mod operator;
pub mod replay;
pub mod setup;
pub mod view;
