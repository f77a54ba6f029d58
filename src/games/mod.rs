//! The two games, the grid that they are played on, and their files. It uses no other folder.

pub(crate) mod cancel;
pub(crate) mod files;
pub(crate) mod grid;
pub(crate) mod hotspot;
pub(crate) mod output_file;
pub(crate) mod puzzle;
pub(crate) mod text;
pub(crate) mod wumpus;
pub(crate) mod yaml;
