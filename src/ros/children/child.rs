//! A child process that cannot outlive this one, and may be started again when it ends.

use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{self, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::runtime::Node;

/// How long a child that was asked to end may take over it.
const GRACE: Duration = Duration::from_secs(3);
/// A child that needs more restarts than this within [`RESTART_WINDOW`] has a lasting fault.
const MOST_RESTARTS: usize = 3;
const RESTART_WINDOW: Duration = Duration::from_secs(60);
/// A node that exits with this code within [`START_UP`] has refused its parameters.
const REFUSED: i32 = 2;
const START_UP: Duration = Duration::from_secs(10);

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
    launch: Launch,
    process: process::Child,
    started: Instant,
    recent_restarts: Vec<Instant>,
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
        Ok(Self { launch, process, started: Instant::now(), recent_restarts: Vec::new() })
    }

    /// Starts an ended child again, or fails if that is not allowed.
    pub fn check(&mut self, node: &mut Node) -> anyhow::Result<()> {
        let Some(status) = self.ended()? else { return Ok(()) };
        let how = if status.signal().is_some() { "was killed" } else { "has ended" };
        let end = format!("{} {how} ({status})", self.launch.name);
        let has_refused = status.code() == Some(REFUSED) && self.started.elapsed() <= START_UP;
        match self.launch.restart {
            Restart::IfKilled if status.signal().is_some() => {}
            Restart::UnlessRefused if !has_refused => {}
            _ => bail!(end),
        }
        let mut restarts = std::mem::take(&mut self.recent_restarts);
        restarts.retain(|at| at.elapsed() < RESTART_WINDOW);
        ensure!(restarts.len() < MOST_RESTARTS, "{end} after {MOST_RESTARTS} restarts: giving up");
        restarts.push(Instant::now());
        node.log.error(format_args!("{end}; starting it again"));
        *self = Self::start(self.launch.clone())?;
        self.recent_restarts = restarts;
        Ok(())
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
