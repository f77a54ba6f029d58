//! Writes a file whole or not at all.

use std::fs::{self, Permissions};
use std::io::{self, Cursor, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::Context;
use image::{DynamicImage, ImageFormat};

pub const STANDARD_OUTPUT: &str = "/dev/stdout";

/// Writes beside `path` and then renames, so that a failure leaves any older file as it was.
pub fn write(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    let replace = || {
        // A device, a pipe and the standard output, even if it is a file, cannot be replaced.
        let old = fs::metadata(path).ok();
        if path == Path::new(STANDARD_OUTPUT) {
            return io::stdout().write_all(bytes);
        } else if old.as_ref().is_some_and(|old| !old.is_file()) {
            return fs::write(path, bytes);
        }
        let target = follow_links(path)?;
        let usual = Permissions::from_mode(0o666);
        let mut draft =
            tempfile::Builder::new().permissions(usual).tempfile_in(folder_of(&target))?;
        if let Some(old) = old {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.as_file_mut().write_all(bytes)?;
        draft.as_file().sync_all()?;
        Ok(draft.persist(target).map(drop)?)
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}

/// The file that a write to `path` makes or replaces. Unlike with `canonicalize`, it need not exist.
pub fn follow_links(path: &Path) -> io::Result<PathBuf> {
    /// As in Linux.
    const MAX_LINKS: usize = 40;

    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(target) = path.read_link() else { return Ok(path) };
        path = folder_of(&path).join(target);
    }
    Err(rustix::io::Errno::LOOP.into())
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The name's suffix gives the format.
pub fn write_picture(path: &Path, picture: impl Into<DynamicImage>) -> anyhow::Result<()> {
    let mut bytes = Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, ImageFormat::from_path(path)?)?;
    write(path, bytes.get_ref())
}
