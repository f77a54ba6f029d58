//! What release 0.1.0 promised still holds. Additions pass; a change or a removal fails.
//!
//! `tests/data/release` has that release's files and answers, and is never edited. The nodes,
//! parameter files and launch files are checked by `tests/graph/test_release.py`.

mod commands;
mod interfaces;
mod library;

use std::path::{Path, PathBuf};

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn release() -> PathBuf {
    checkout().join("tests/data/release")
}
