//! Tiles, headings and poses. x runs east and y north, both from 0; yaw 0 is east (REP 103).

mod heading;
mod pose;
mod routes;
mod spot;
mod tile;
mod tile_set;

pub use heading::Heading;
pub use pose::{PoseInTiles, wrap_angle};
pub(crate) use routes::Routes;
pub use spot::Spot;
pub use tile::{Size, Tile, TilePose};
pub use tile_set::TileSet;
