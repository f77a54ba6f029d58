//! Robots on a floor, in metres: driving them, and the scenes that simulate them.

pub(crate) mod driving;
pub(crate) mod fleet;
pub(crate) mod geometry;
pub(crate) mod localization;
pub(crate) mod recording;
pub(crate) mod scene;
pub(crate) mod sensors;
pub(crate) mod stops;
pub(crate) mod vision;
