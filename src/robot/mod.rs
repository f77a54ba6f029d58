//! Robots on a floor, in metres: driving them, and the scenes that simulate them.

// Only the nodes drive.
#[cfg_attr(not(feature = "ros"), allow(dead_code, unused_imports))]
pub(crate) mod driving;
// Only the nodes read quaternions.
#[cfg_attr(not(feature = "ros"), allow(dead_code))]
pub(crate) mod geometry;
#[cfg_attr(not(feature = "ros"), allow(dead_code))]
pub(crate) mod localization;
// Only the nodes start a simulator.
#[cfg_attr(not(feature = "ros"), allow(dead_code))]
pub(crate) mod fleet;
#[cfg_attr(not(feature = "gazebo"), allow(dead_code, unused_imports))]
pub(crate) mod scene;
// Only the nodes follow a stream of pictures.
#[cfg_attr(not(feature = "ros"), allow(dead_code, unused_imports))]
pub(crate) mod vision;
