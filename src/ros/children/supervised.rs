//! A child that is started again when it ends, a limited number of times in a while.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use anyhow::ensure;

use super::child::{Child, Launch, Restart};
use crate::runtime::Node;

/// A child that needs more restarts than this within [`RESTART_WINDOW`] has a lasting fault.
const MOST_RESTARTS: usize = 3;
const RESTART_WINDOW: Duration = Duration::from_secs(60);
/// A node that exits with this code within [`START_UP`] has refused its parameters.
const REFUSED: i32 = 2;
const START_UP: Duration = Duration::from_secs(10);

pub(super) struct Supervised {
    child: Child,
    recent_restarts: Vec<Instant>,
}

impl Supervised {
    pub fn start(launch: Launch) -> anyhow::Result<Self> {
        Ok(Self { child: Child::start(launch)?, recent_restarts: Vec::new() })
    }

    /// Starts an ended child again, or fails if that is not allowed.
    pub fn check(&mut self, node: &mut Node) -> anyhow::Result<()> {
        let Some(status) = self.child.ended()? else { return Ok(()) };
        let how = if status.signal().is_some() { "was killed" } else { "has ended" };
        let end = format!("{} {how} ({status})", self.child.launch.name);
        ensure!(self.restarts_after(status), end);
        self.recent_restarts.retain(|at| at.elapsed() < RESTART_WINDOW);
        ensure!(
            self.recent_restarts.len() < MOST_RESTARTS,
            "{end} after {MOST_RESTARTS} restarts: giving up"
        );
        self.recent_restarts.push(Instant::now());
        node.log.error(format_args!("{end}; starting it again"));
        self.child = Child::start(self.child.launch.clone())?;
        Ok(())
    }

    pub fn ask_to_end(&mut self) {
        self.child.ask_to_end();
    }

    fn restarts_after(&self, status: ExitStatus) -> bool {
        match self.child.launch.restart {
            Restart::Never => false,
            Restart::IfKilled => status.signal().is_some(),
            Restart::UnlessRefused => status.code() != Some(REFUSED) || self.child.age() > START_UP,
        }
    }
}
