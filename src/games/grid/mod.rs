//! Tiles, headings and poses. x runs east and y north, both from 0; yaw 0 is east (REP 103).

mod heading;
mod place;
mod routes;
mod tile;
mod tile_set;

pub(crate) use heading::Heading;
pub(crate) use place::{Place, wrap_angle};
pub(crate) use routes::Routes;
pub(crate) use tile::{Pose, Size, Tile};
pub(crate) use tile_set::TileSet;
