//! What each release promised still holds. Additions pass; a change or a removal fails.
//!
//! `tests/data/release` has the files and answers of format version 1, and `tests/data/release_2`
//! those that are new or changed in version 2. Neither is ever edited. Whatever needs ROS is checked
//! by `tests/graph/test_release.py`.

mod commands;
mod interfaces;
mod library;

use std::path::{Path, PathBuf};

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn releases() -> [PathBuf; 2] {
    ["release", "release_2"].map(|name| checkout().join("tests/data").join(name))
}
