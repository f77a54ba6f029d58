//! Finds a bag's storage files and their order. All else that a reader needs is in the files.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use serde::Deserialize;
use womper_core::games::text::decode;
use womper_robot::output_file::folder_of;
use womper_robot::yaml;

use crate::bag::{METADATA_FILE, limits};

const STORAGE_SUFFIXES: [&str; 4] = [".mcap", ".db3", ".mcap.zstd", ".db3.zstd"];

#[derive(Deserialize)]
struct Metadata {
    rosbag2_bagfile_information: Information,
}

/// The one field that is needed has been the same in every version.
#[derive(Deserialize)]
struct Information {
    relative_file_paths: Vec<String>,
}

/// The storage files of one recording.
#[derive(Debug)]
pub struct Bag {
    pub(super) files: Vec<PathBuf>,
    /// A file that `metadata.yaml` lists next, and that is not there.
    pub(super) missing: Option<PathBuf>,
    pub warnings: Vec<String>,
}

impl Bag {
    /// `path` is a bag's folder, its `metadata.yaml`, or one storage file.
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        find(path).with_context(|| format!("cannot read {}", path.display()))
    }
}

fn find(path: &Path) -> anyhow::Result<Bag> {
    let entry = fs::metadata(path)?;
    if entry.is_dir() {
        return in_folder(path, &path.join(METADATA_FILE));
    }
    ensure!(entry.is_file(), "it is neither a file nor a folder");
    if path.extension().is_some_and(|extension| extension == "yaml" || extension == "yml") {
        return in_folder(folder_of(path), path);
    }
    Ok(Bag { files: vec![path.into()], missing: None, warnings: Vec::new() })
}

fn in_folder(folder: &Path, metadata: &Path) -> anyhow::Result<Bag> {
    if !metadata.is_file() {
        let warning = format!("the bag has no {METADATA_FILE}, so its last files may be missing");
        return unlisted(folder, vec![warning]);
    }
    let mut text = Vec::new();
    File::open(metadata)?.take(limits::METADATA.bytes + 1).read_to_end(&mut text)?;
    limits::METADATA.check(METADATA_FILE, text.len() as u64)?;
    listed(folder, &text).or_else(|error| {
        let trouble = format!("{} is unusable: {error:#}", metadata.display());
        let warning = format!("{trouble}; reading the folder's files in the order of their names");
        unlisted(folder, vec![warning]).context(trouble)
    })
}

fn listed(folder: &Path, metadata: &[u8]) -> anyhow::Result<Bag> {
    let metadata: Metadata = serde_saphyr::from_str(&decode(metadata)).map_err(yaml::explain)?;
    let names = metadata.rosbag2_bagfile_information.relative_file_paths;
    // Only the last part of a name counts: old versions put the folder first, and no name may
    // lead out of the bag.
    let paths = names.iter().filter_map(|name| name.rsplit(['/', '\\']).next());
    let paths: Vec<PathBuf> = paths.map(|name| folder.join(name)).collect();
    let Some(first) = paths.iter().position(|path| path.is_file()) else {
        bail!("none of the files that it lists is there");
    };
    let files: Vec<_> = paths[first..].iter().take_while(|path| path.is_file()).cloned().collect();
    let warnings =
        paths[..first].last().map(|path| format!("the bag starts late: no {}", path.display()));
    let missing = paths.get(first + files.len()).cloned();
    Ok(Bag { files, missing, warnings: warnings.into_iter().collect() })
}

/// A recorder that was killed has written no metadata.
fn unlisted(folder: &Path, warnings: Vec<String>) -> anyhow::Result<Bag> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = file_name(&path);
        let is_storage = STORAGE_SUFFIXES.iter().any(|suffix| name.ends_with(suffix));
        // rosbag2 removes a file only once its compressed copy is whole.
        let is_a_copy = name.ends_with(".zstd") && path.with_extension("").is_file();
        if is_storage && !is_a_copy && !name.starts_with('.') && path.is_file() {
            files.push(path);
        }
    }
    ensure!(!files.is_empty(), "it is not a bag: it holds no .mcap or .db3 file");
    files.sort_by_cached_key(|path| split_order(&file_name(path)));
    Ok(Bag { files, missing: None, warnings })
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Puts `run_9.mcap` before `run_10.mcap`, and `9_run_TIME.mcap`, as Lyrical names it, before `10_…`.
fn split_order(name: &str) -> Vec<(Option<u64>, String)> {
    name.split(['_', '.']).map(|part| (part.parse().ok(), part.into())).collect()
}

#[test]
fn split_files_are_ordered_by_their_numbers_wherever_those_stand() {
    for names in
        [["a_2.db3", "a_10.db3"], ["2_a_2026_05_01-10_00_09.mcap", "10_a_2026_05_01-10_01_00.mcap"]]
    {
        assert!(split_order(names[0]) < split_order(names[1]), "{names:?}");
    }
}
