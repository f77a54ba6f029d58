//! Robots on a floor, in metres: driving them, and the scenes that simulate them.

pub(crate) mod driving;
pub(crate) mod scene;
