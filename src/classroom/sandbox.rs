//! Runs a submission under bubblewrap, where it sees only the system's programs and its own files.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, ensure};
use itertools::Itertools;

/// Where a submission finds itself. A file that it writes in `..` is then a temporary one of its own.
const OWN_FOLDER: &str = "/tmp/submission";
const SYSTEM: [&str; 7] = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/opt"];
/// The beginnings of the names in `/etc` that programs need. Others there may hold passwords.
const SETTINGS: [&str; 9] = [
    "alternatives",
    "ld.so",
    "java",
    "python",
    "localtime",
    "passwd",
    "hosts",
    "resolv",
    "nsswitch",
];
/// These may be installed anywhere, with their libraries beside their folder.
const TOOLS: [&str; 3] = ["python3", "java", "c++"];
const CERTIFICATES: &str = "/etc/ssl/certs";

#[derive(Debug)]
pub struct Sandbox {
    /// bubblewrap's arguments for what may be read.
    readable: Vec<OsString>,
    allows_network: bool,
}

impl Sandbox {
    /// Files that the teacher's `commands` name by their full path may be read, and `secrets` never.
    pub fn new(commands: &[&str], secrets: &[&Path], allows_network: bool) -> anyhow::Result<Self> {
        let temporary = env::temp_dir();
        let secrets = secrets.iter().copied().chain([&*temporary]);
        let secrets: Vec<_> = secrets.filter_map(|path| path.canonicalize().ok()).collect();
        let (mut shown, mut hidden) = (Vec::new(), Vec::new());
        for path in readable_paths(commands) {
            let Ok(real) = path.canonicalize() else { continue };
            for secret in &secrets {
                let Ok(rest) = secret.strip_prefix(&real) else { continue };
                let place = path.components().chain(rest.components()).collect::<PathBuf>().into();
                hidden.extend(match secret.is_dir() {
                    true => vec![
                        "--tmpfs".into(),
                        OsString::clone(&place),
                        "--remount-ro".into(),
                        place,
                    ],
                    false => vec!["--ro-bind".into(), "/dev/null".into(), place],
                });
            }
            shown.extend(["--ro-bind".into(), real.into(), path.into()]);
        }
        let sandbox = Self { readable: [shown, hidden].concat(), allows_network };
        sandbox.try_out().context(
            "the submissions cannot be isolated here (they run with your rights under --no-sandbox)",
        )?;
        Ok(sandbox)
    }

    fn try_out(&self) -> anyhow::Result<()> {
        let folder = tempfile::tempdir()?;
        let output =
            self.shell(folder.path(), folder.path(), folder.path()).args(["-c", ":"]).output();
        let output = output.context("install bubblewrap, since bwrap cannot be run")?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
        Ok(())
    }

    /// A shell in `folder`, which lies in `own`. It can write only there and in `temporary`, which
    /// must be new: bubblewrap makes folders in it, and would follow a link.
    pub(super) fn shell(&self, own: &Path, folder: &Path, temporary: &Path) -> Command {
        let mut bwrap = Command::new("bwrap");
        bwrap.args(["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]);
        bwrap.args(self.allows_network.then_some("--share-net"));
        bwrap.args(["--proc", "/proc", "--dev", "/dev"]);
        for place in ["/tmp", "/dev/shm"] {
            bwrap.arg("--bind").arg(temporary).arg(place);
        }
        bwrap.args(&self.readable).arg("--bind").arg(own).arg(OWN_FOLDER);
        bwrap.args(["--remount-ro", "/dev", "--remount-ro", "/", "--chdir"]);
        bwrap.arg(Path::new(OWN_FOLDER).join(folder.strip_prefix(own).unwrap_or(folder)));
        bwrap.env_clear().envs(env::var_os("PATH").map(|path| ("PATH", path)));
        bwrap.envs([("HOME", "/tmp"), ("LANG", "C.UTF-8")]).arg("/bin/sh");
        bwrap
    }
}

/// None of them lies in another, or holds the teacher's home.
fn readable_paths(commands: &[&str]) -> Vec<PathBuf> {
    let search_path: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let find = |tool| search_path.iter().map(|folder| folder.join(tool)).find(|it| it.is_file());
    // A virtual environment's Python is a link to the one that it was made from.
    let tools =
        TOOLS.into_iter().filter_map(find).flat_map(|it| [it.canonicalize().ok(), Some(it)]);
    let installations = tools.filter_map(|tool| Some(tool?.parent()?.parent()?.to_owned()));
    let settings = fs::read_dir("/etc").into_iter().flatten().flatten().filter(|entry| {
        SETTINGS.iter().any(|start| entry.file_name().to_string_lossy().starts_with(start))
    });
    let named = commands.iter().filter_map(|command| shlex::split(command)).flatten();
    let private = [env::home_dir().unwrap_or_default().join(".local"), "/tmp".into()];
    let mut paths = (SYSTEM.into_iter().chain([CERTIFICATES]).map(PathBuf::from))
        .chain(settings.map(|entry| entry.path()))
        .chain(installations)
        .chain(search_path.clone())
        .chain(named.map(PathBuf::from))
        .filter(|path| path.is_absolute() && !private.iter().any(|it| it.starts_with(path)))
        .filter(|path| !path.starts_with("/dev") && !path.starts_with("/proc"))
        .sorted()
        .collect_vec();
    paths.dedup_by(|inner, outer| inner.starts_with(outer));
    paths
}
