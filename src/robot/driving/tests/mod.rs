//! Scenarios for the driver, on virtual time.

mod anchor_advice;
mod auto;
mod causes;
mod field_reports;
mod fleet;
mod floor_edge;
mod hooks;
mod localization;
mod motion;
mod motion_check;
mod obstacles;
mod odometry_faults;
mod other_robots;
mod pauses;
mod restarts;
mod rig;
mod safety;
mod sensor_faults;
mod sensors;
mod shared_network;
mod smooth;
mod steps;
