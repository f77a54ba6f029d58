//! A small file in which a node keeps what must outlast its restart.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, fs};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::runtime::Node;

/// After this long with no node, a game is a new start, which needs no extra step.
const LIFE: Duration = Duration::from_secs(3600);

pub(super) struct StateFile(PathBuf);

impl StateFile {
    /// The file of `name`, a topic or a service, in this ROS domain. An empty `folder` means
    /// `womper` in ROS's own home folder.
    pub fn new(node: &Node, folder: &Path, name: &str) -> Self {
        let home = || Some(env::home_dir()?.join(".ros"));
        let ros_home = env::var_os("ROS_HOME").map(PathBuf::from).or_else(home);
        let usual = ros_home.unwrap_or_else(env::temp_dir).join("womper");
        let domain = env::var("ROS_DOMAIN_ID").ok().and_then(|id| id.parse::<u32>().ok());
        let file =
            format!("domain_{}{}.json", domain.unwrap_or(0), node.resolve(name).replace('/', "."));
        Self(if folder.as_os_str().is_empty() { &usual } else { folder }.join(file))
    }

    /// How long ago it was written or touched; `None` if there is no such file.
    pub fn age(&self) -> Option<Duration> {
        Some(fs::metadata(&self.0).ok()?.modified().ok()?.elapsed().unwrap_or_default())
    }

    /// What an earlier node left, unless that was so long ago that this is no restart.
    pub fn read_recent<T: DeserializeOwned>(&self, node: &mut Node) -> Option<T> {
        if self.age()? > LIFE {
            self.write(node, None::<()>);
            return None;
        }
        serde_json::from_slice(&fs::read(&self.0).ok()?).ok()
    }

    /// What the file holds, however old; `None` if there is no such file.
    pub fn read<T: DeserializeOwned>(&self) -> Option<io::Result<T>> {
        self.0.exists().then(|| Ok(serde_json::from_slice(&fs::read(&self.0)?)?))
    }

    /// `None` deletes the file. The node goes on without it, so a failure is only logged.
    pub fn write(&self, node: &mut Node, value: Option<impl Serialize>) {
        let written = match value {
            Some(value) => self.replace(&value),
            None => fs::remove_file(&self.0).or_else(|error| {
                if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) }
            }),
        };
        if let Err(error) = written {
            let path = self.0.display();
            node.log.error(format_args!(
                "cannot write {path}, which a restart needs: {error}; set state_dir"
            ));
        }
    }

    pub fn touch(&self) {
        // There is nothing to keep fresh if there is no file.
        let _ = fs::File::open(&self.0).and_then(|file| file.set_modified(SystemTime::now()));
    }

    /// A power cut leaves the old file or the new one, and never half of one.
    fn replace(&self, value: &impl Serialize) -> io::Result<()> {
        let folder = self.0.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(&serde_json::to_vec(value)?)?;
        file.as_file().sync_all()?;
        file.persist(&self.0)?;
        fs::File::open(folder)?.sync_all()
    }
}
