//! Scenarios for the driver, on virtual time.

mod field_reports;
mod hooks;
mod motion;
mod pauses;
mod restarts;
mod rig;
mod safety;
mod steps;
