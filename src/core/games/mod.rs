//! The two games, the grid that they are played on, and their files. It uses no other folder.

pub mod cancel;
pub mod files;
pub mod grid;
pub mod hotspot;
pub mod puzzle;
pub mod text;
pub mod wumpus;
