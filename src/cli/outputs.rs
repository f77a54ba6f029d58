//! Checks a command's output files before it does any work.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use womper_core::games::files::STANDARD_INPUT;
use womper_robot::output_file::{STANDARD_OUTPUT, folder_of, follow_links};

/// What two names of one file have in common.
#[derive(PartialEq)]
enum Identity {
    Existing { device: u64, inode: u64 },
    New(PathBuf),
}

/// Refuses an output that cannot be written, or that is an input or another output. Each output
/// comes with its flag.
pub(super) fn check<'a>(
    inputs: impl IntoIterator<Item = &'a Path>,
    outputs: impl IntoIterator<Item = (&'a str, Option<&'a Path>)>,
) -> anyhow::Result<()> {
    let input = |path: &Path| {
        let file = if path == Path::new(STANDARD_INPUT) { Path::new("/dev/stdin") } else { path };
        (identity(file), format!("the input {}", path.display()))
    };
    let mut taken: Vec<_> = inputs.into_iter().map(input).collect();
    taken.push((identity(Path::new(STANDARD_OUTPUT)), "the standard output".into()));
    for (flag, path) in outputs {
        let Some(path) = path.filter(|&path| path != Path::new(STANDARD_OUTPUT)) else { continue };
        check_writable(path).with_context(|| format!("cannot write {}", path.display()))?;
        let own = identity(path);
        if let Some((_, other)) = taken.iter().find(|(other, _)| own.is_some() && *other == own) {
            bail!("{flag} would overwrite {other}");
        }
        taken.push((own, format!("the file of {flag}")));
    }
    Ok(())
}

fn check_writable(path: &Path) -> anyhow::Result<()> {
    if let Ok(old) = path.metadata() {
        ensure!(!old.is_dir(), "it is a folder");
        ensure!(!old.permissions().readonly(), "it is read-only");
        if !old.is_file() {
            return Ok(());
        }
    }
    let target = follow_links(path)?;
    ensure!(folder_of(&target).is_dir(), "its folder does not exist");
    Ok(tempfile::tempfile_in(folder_of(&target)).map(drop)?)
}

/// `None` for a device or a pipe, which holds nothing to lose.
fn identity(path: &Path) -> Option<Identity> {
    match path.metadata() {
        Ok(file) => {
            file.is_file().then(|| Identity::Existing { device: file.dev(), inode: file.ino() })
        }
        Err(_) => {
            let path = follow_links(path).ok()?;
            Some(Identity::New(folder_of(&path).canonicalize().ok()?.join(path.file_name()?)))
        }
    }
}
