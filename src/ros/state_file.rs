//! A small file in which a node keeps what must outlast its restart.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::runtime::Node;

#[derive(Debug, thiserror::Error)]
#[error("cannot {verb} {}: {cause}", path.display())]
pub(super) struct StateFileError {
    verb: &'static str,
    path: PathBuf,
    cause: io::Error,
}

pub(super) struct StateFile(PathBuf);

impl StateFile {
    /// The file of `name`, a topic or a service, in this ROS domain. An empty `folder` means
    /// `womper` in ROS's own home folder, where simulated nodes have a folder of their own.
    pub fn new(node: &Node, folder: &Path, name: &str) -> Self {
        let home = || Some(env::home_dir()?.join(".ros"));
        let ros_home = env::var_os("ROS_HOME").map(PathBuf::from).or_else(home);
        let name_in_home = if node.has_no_real_robot { "womper/simulated" } else { "womper" };
        let usual = ros_home.unwrap_or_else(env::temp_dir).join(name_in_home);
        let domain = env::var("ROS_DOMAIN_ID").ok().and_then(|id| id.parse::<u32>().ok());
        let file =
            format!("domain_{}{}.json", domain.unwrap_or(0), node.resolve(name).replace('/', "."));
        Self(if folder.as_os_str().is_empty() { &usual } else { folder }.join(file))
    }

    /// `None` if there is no such file.
    pub fn read<T: DeserializeOwned>(&self) -> Result<Option<T>, StateFileError> {
        match fs::read(&self.0).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
            read => read.map(Some).map_err(|cause| self.error("read", cause)),
        }
    }

    /// A power cut leaves the old file or the new one, and never half of one.
    pub fn write(&self, value: &impl Serialize) -> Result<(), StateFileError> {
        let replace = || {
            let folder = self.0.parent().unwrap_or(Path::new("."));
            fs::create_dir_all(folder)?;
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(&serde_json::to_vec(value)?)?;
            file.as_file().sync_all()?;
            file.persist(&self.0)?;
            fs::File::open(folder)?.sync_all()
        };
        replace().map_err(|cause| self.error("write", cause))
    }

    pub fn remove(&self) -> Result<(), StateFileError> {
        match fs::remove_file(&self.0) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => Err(self.error("delete", cause)),
            _ => Ok(()),
        }
    }

    fn error(&self, verb: &'static str, cause: io::Error) -> StateFileError {
        StateFileError { verb, path: self.0.clone(), cause }
    }
}
