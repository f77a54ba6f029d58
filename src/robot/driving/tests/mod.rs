//! Scenarios for the driver, on virtual time.

mod field_reports;
mod fleet;
mod hooks;
mod localization;
mod motion;
mod obstacles;
mod odometry_faults;
mod pauses;
mod restarts;
mod rig;
mod safety;
mod sensors;
mod smooth;
mod steps;
