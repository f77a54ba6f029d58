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

pub(super) struct Copier {
    /// How many of the largest submissions it may write.
    factor: u64,
    bytes: u64,
    files: u64,
}

impl Default for Copier {
    fn default() -> Self {
        Self { factor: 1, bytes: 0, files: 0 }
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
                    let unpacked = self.unpack(&to, &to.with_extension("unzipped"));
                    // A broken zip among other files may be of no account.
                    unpacked
                        .or_else(|error| if entry.depth() == 0 { Err(error) } else { Ok(()) })?;
                }
            }
        }
        Ok(())
    }

    fn unpack(&mut self, zip: &Path, to: &Path) -> anyhow::Result<()> {
        let mut archive = ZipArchive::new(File::open(zip)?)?;
        for index in 0..archive.len() {
            let file = archive.by_index(index)?;
            let name = file.enclosed_name().filter(|name| !name.ancestors().any(is_clutter));
            if let Some(name) = name.filter(|_| file.is_file()) {
                self.write(file, &to.join(name))?;
            }
        }
        Ok(())
    }

    fn write(&mut self, from: impl Read, to: &Path) -> anyhow::Result<()> {
        let (megabytes, files) = (self.factor * MAX_MEGABYTES, self.factor * MAX_FILES);
        fs::create_dir_all(to.parent().context("a file has no name")?)?;
        let mut file = File::create(to)?;
        // Uploads lose the right to be run.
        file.set_permissions(Permissions::from_mode(0o700))?;
        let room = (megabytes << 20).saturating_sub(self.bytes);
        self.bytes += io::copy(&mut from.take(room), &mut file)?;
        self.files += 1;
        ensure!(self.bytes < megabytes << 20, "they are over the limit of {megabytes} MB");
        ensure!(self.files <= files, "they are over the limit of {files} files");
        Ok(())
    }
}

pub(super) fn unpack_download(zip: &Path) -> anyhow::Result<TempDir> {
    let folder = tempfile::tempdir()?;
    Copier { factor: DOWNLOAD_FACTOR, ..Copier::default() }.unpack(zip, folder.path())?;
    Ok(folder)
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
