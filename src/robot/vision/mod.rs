//! From pictures of the floor to poses in metres, with no clock, thread or socket.

mod pattern;
mod tags;

pub(crate) use pattern::{PATTERN_CELLS, Pattern, SQUARE_CELLS};
pub(crate) use tags::{DEFAULT_TAG_SIZE, FLOOR_TAGS, Meaning, Tag, cards, floor_tag_tiles};
