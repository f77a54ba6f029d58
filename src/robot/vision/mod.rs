//! From pictures of the floor to poses in metres, with no clock, thread or socket.
//!
//! A [`Detector`] finds tags in a picture. A calibration estimates the camera from them, and gives
//! each robot and card a [`Sighting`]. [`read_floor`] turns the sightings into a game.
//! [`look_at_photo`] takes the first two steps for one picture, and a [`Tracker`] for a stream of
//! pictures.

mod accuracy;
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

pub(crate) use accuracy::PoseError;
pub(crate) use annotate::annotate;
pub(crate) use calibration::Sighting;
pub(crate) use detector::Detector;
pub(crate) use dimensions::Dimensions;
pub(crate) use drawing::RandomFloor;
pub(crate) use pattern::{PATTERN_CELLS, Pattern, SQUARE_CELLS};
pub(crate) use photo::look_at_photo;
pub(crate) use picture::{MAX_PICTURE_BYTES, decode};
#[cfg_attr(not(feature = "ros"), allow(unused_imports))]
pub(crate) use reading::{FloorReading, may_hide_a_card, read_floor};
pub(crate) use tags::{
    DEFAULT_TAG_SIZE, FLOOR_TAG_SIZE, FLOOR_TAGS, Tag, TagKind, cards, floor_tag_tiles,
};
pub(crate) use tracker::{Input, Tracker, TrackerSettings, View};
#[cfg_attr(not(feature = "ros"), allow(unused_imports))]
pub(crate) use {
    annotate::jpeg,
    drawing::{CameraMount, ImageDefects, PlacedTag, Renderer},
    lens::{LensError, LensInfo},
    picture::{PictureError, RawPicture},
};
