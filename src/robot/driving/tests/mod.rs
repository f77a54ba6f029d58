//! Scenarios for the driver, on virtual time.

mod field_reports;
mod hooks;
mod localization;
mod motion;
mod odometry_faults;
mod pauses;
mod restarts;
mod rig;
mod safety;
mod sensors;
mod steps;
