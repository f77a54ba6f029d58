//! From pictures of the floor to poses in metres, with no clock, thread or socket.
//!
//! A [`Detector`] finds tags in a picture. A calibration estimates the camera from them, and gives
//! each robot and card a [`Sighting`]. [`read_floor`] turns the sightings into a game.
//! [`look_at_photo`] takes the first two steps for one picture, and a [`Tracker`] for a stream of
//! pictures.

mod annotate;
mod apriltag;
mod calibration;
mod camera;
mod camera_model;
mod changes;
mod detection;
mod detector;
mod dimensions;
mod drawing;
mod floor_memory;
mod follower;
mod homography;
mod least_squares;
mod legibility;
mod lens;
mod pattern;
mod photo;
mod picture;
mod problem;
mod reading;
mod refine;
mod region;
mod square;
mod tags;
#[cfg(test)]
mod tests;
mod tracker;

pub use annotate::{annotate, jpeg};
pub use calibration::Sighting;
pub use detector::Detector;
pub use dimensions::Dimensions;
pub use drawing::{CameraMount, ImageDefects, PlacedTag, Renderer};
pub use lens::{LensError, LensInfo};
pub use pattern::{PATTERN_CELLS, Pattern, SQUARE_CELLS};
pub use photo::look_at_photo;
pub use picture::{MAX_PICTURE_BYTES, PictureError, RawPicture, decode};
pub use reading::{FloorReading, may_hide_a_card, read_floor};
pub use tags::{DEFAULT_TAG_SIZE, FLOOR_TAG_SIZE, Tag, TagKind, cards};
pub(crate) use tags::{FLOOR_TAGS, floor_tag_tiles};
pub use tracker::{Tracker, TrackerSettings, View};
