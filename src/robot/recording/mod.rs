//! The robots' side of a recording: today's checks, localization and vision, run over the recorded
//! sensors. Everything here takes one message at a time, so a recording may have any length.

mod events;
mod inspection;
mod message;
mod picture_comparison;
mod pose_comparison;
mod robots;

pub use self::inspection::{Inspection, Report};
pub use self::message::{Content, Recorded, RecordedView};
pub use self::picture_comparison::PictureComparison;
pub use self::pose_comparison::{Comparison, PoseComparison, TOLERANCE};
pub use self::robots::{Drivers, Robots};
