//! One robot on a floor, in metres: driving it, finding it, stopping it and simulating it.
//!
//! Start at [`driving::Driver`], which turns commands and sensor readings into velocities. It asks
//! [`localization`] where the robot is. [`vision`] reads tags in pictures, and [`stops`] is the table
//! of emergency stops. Nothing here uses ROS.

pub mod driving;
pub mod fleet;
pub mod geometry;
pub mod localization;
pub mod output_file;
pub mod recording;
pub mod scene;
pub mod sensors;
mod settings;
pub mod stops;
pub mod vision;
pub mod yaml;
