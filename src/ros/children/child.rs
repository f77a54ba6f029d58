//! A child process that cannot outlive this one.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{self, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::Context;
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

/// How long a child that was asked to end may take over it.
const GRACE: Duration = Duration::from_secs(3);

/// After which ends a child is started again. Any other end is the end of its parent too.
#[derive(Clone, Copy, Default)]
pub(crate) enum Restart {
    #[default]
    Never,
    IfKilled,
    /// After any end but a refusal to start, such as for a bad parameter.
    UnlessRefused,
}

/// What to start.
#[derive(Clone, Default)]
pub(crate) struct Launch {
    pub name: String,
    pub words: Vec<String>,
    /// Whether it has last words, such as a zero velocity. Gazebo has none, and can ignore SIGTERM.
    pub ends_gently: bool,
    pub restart: Restart,
    pub environment: Vec<(&'static str, String)>,
}

pub(crate) struct Child {
    pub launch: Launch,
    process: process::Child,
    started: Instant,
}

impl Child {
    /// `setpriv` has the kernel signal the child when this process ends, even by SIGKILL. The
    /// child has its own process group, so that Ctrl-C leaves it to us to end them in order.
    pub fn start(launch: Launch) -> anyhow::Result<Self> {
        let process = Command::new("setpriv")
            .args(["--pdeathsig", if launch.ends_gently { "TERM" } else { "KILL" }, "--"])
            .args(&launch.words)
            .envs(launch.environment.clone())
            .stdin(Stdio::null())
            .process_group(0)
            .spawn()
            .with_context(|| format!("cannot start {} by setpriv, from util-linux", launch.name))?;
        Ok(Self { launch, process, started: Instant::now() })
    }

    pub fn age(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn ended(&mut self) -> io::Result<Option<ExitStatus>> {
        self.process.try_wait()
    }

    /// Returns at once. Dropping the child waits for it.
    pub fn ask_to_end(&mut self) {
        if self.launch.ends_gently && self.is_running() {
            let _ = kill_process(Pid::from_child(&self.process), Signal::TERM);
        }
    }

    fn is_running(&mut self) -> bool {
        matches!(self.ended(), Ok(None))
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.ask_to_end();
        let deadline = Instant::now() + GRACE;
        while self.launch.ends_gently && self.is_running() && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(10));
        }
        if self.is_running() {
            // These fail only if it has just ended.
            let _ = kill_process_group(Pid::from_child(&self.process), Signal::KILL);
            let _ = self.process.wait();
        }
    }
}
