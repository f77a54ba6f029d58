//! Copies a submission and unpacks its zips. Links are left out, since they could lead anywhere.

use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use tempfile::TempDir;
use walkdir::WalkDir;
use zip::ZipArchive;

const MAX_MEGABYTES: u64 = 500;
const MAX_FILES: u64 = 100_000;
/// A whole class's download may be as large as this many of the largest submissions.
const DOWNLOAD_FACTOR: u64 = 10;

#[derive(Debug, thiserror::Error)]
#[error("the limit is {0} {1}")]
struct OverLimit(u64, &'static str);

pub(super) struct Copier {
    /// The limits are those of so many submissions.
    submissions: u64,
    bytes: u64,
    files: u64,
}

impl Default for Copier {
    fn default() -> Self {
        Self { submissions: 1, bytes: 0, files: 0 }
    }
}

impl Copier {
    /// A zip is also unpacked, into a folder of its name.
    pub(super) fn add(&mut self, from: &Path, to: &Path) -> anyhow::Result<()> {
        let walk = WalkDir::new(from).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_clutter(entry.path())) {
            let entry = entry?;
            if entry.file_type().is_file() || entry.depth() == 0 && entry.path().is_file() {
                let inner = entry.path().strip_prefix(from)?;
                let to: PathBuf = to.components().chain(inner.components()).collect();
                self.write(File::open(entry.path())?, &to)?;
                if is_zip(&to) {
                    let unpacked = self.unpack(&to, &to.with_extension("unzipped"), Err);
                    // A broken zip among other files may be of no account.
                    if entry.depth() == 0 || unpacked.as_ref().is_err_and(is_disk_full) {
                        unpacked?;
                    }
                }
            }
        }
        Ok(())
    }

    /// `on_error` may let the unpacking go on after a file that cannot be unpacked.
    fn unpack(
        &mut self,
        zip: &Path,
        to: &Path,
        mut on_error: impl FnMut(anyhow::Error) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut archive = ZipArchive::new(File::open(zip)?)?;
        for index in 0..archive.len() {
            let unpacked = archive.by_index(index).map_err(Into::into).and_then(|file| {
                let name = file.enclosed_name().filter(|name| !name.ancestors().any(is_clutter));
                let Some(name) = name.filter(|_| file.is_file()) else { return Ok(()) };
                self.write(file, &to.join(&name)).with_context(|| name.display().to_string())
            });
            unpacked.or_else(&mut on_error)?;
        }
        Ok(())
    }

    fn write(&mut self, from: impl Read, to: &Path) -> anyhow::Result<()> {
        let (megabytes, files) = (self.submissions * MAX_MEGABYTES, self.submissions * MAX_FILES);
        fs::create_dir_all(to.parent().context("a file has no name")?)?;
        let mut file = File::create(to)?;
        // Uploads lose the right to be run.
        file.set_permissions(Permissions::from_mode(0o700))?;
        let room = (megabytes << 20).saturating_sub(self.bytes);
        // A part of a file must not be marked as if it were the whole.
        self.bytes += io::copy(&mut from.take(room), &mut file).inspect_err(|_| {
            let _ = fs::remove_file(to);
        })?;
        self.files += 1;
        ensure!(self.bytes < megabytes << 20, OverLimit(megabytes, "MB"));
        ensure!(self.files <= files, OverLimit(files, "files"));
        Ok(())
    }
}

/// With the files that could not be unpacked, and why.
pub(super) fn unpack_download(zip: &Path) -> anyhow::Result<(TempDir, Vec<String>)> {
    let (folder, mut failures) = (tempfile::tempdir()?, Vec::new());
    let mut copier = Copier { submissions: DOWNLOAD_FACTOR, ..Copier::default() };
    copier.unpack(zip, folder.path(), |error| {
        if is_disk_full(&error) || error.is::<OverLimit>() {
            return Err(error);
        }
        failures.push(format!("{error:#}"));
        Ok(())
    })?;
    Ok((folder, failures))
}

/// That is no student's fault.
pub(super) fn is_disk_full(error: &anyhow::Error) -> bool {
    let kind = error.downcast_ref().map(io::Error::kind);
    matches!(kind, Some(io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded))
}

/// In the order of their paths.
pub(super) fn list(folder: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect()
}

/// Hidden files, and what a Mac adds to an archive.
pub(super) fn is_clutter(path: &Path) -> bool {
    path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b".") || it == "__MACOSX")
}

pub(super) fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|suffix| suffix.eq_ignore_ascii_case("zip"))
}
