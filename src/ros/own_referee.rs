//! A `referee_node` for a client that needs a game manager in a graph that has none.

use std::env;

use anyhow::bail;
use itertools::Itertools;

use crate::children::{Assignments, Child, Launch, Siblings};
use crate::runtime::Node;

/// The referee deals no game until it is asked, and ends with its client. It does not start beside a
/// node that deals games, and it ends when one starts.
pub(crate) struct OwnReferee {
    launch: Launch,
    child: Option<Child>,
}

impl OwnReferee {
    /// Starts nothing yet.
    pub(crate) fn new(node: &Node) -> anyhow::Result<Self> {
        let settings = [
            "wait_for_request:=true".into(),
            format!("use_sim_time:={}", node.clock.is_simulated()),
            format!("localhost_only:='{}'", node.is_localhost_only),
        ];
        let siblings = Siblings::new(node.raw.namespace()?, "")?;
        let mut launch = siblings.launch("referee_node", "", Assignments::fixed(settings));
        // It shares the client's terminal, and the client's names for the topics.
        launch.words.extend(["--log-level".into(), "warn".into()]);
        for (flag, rule) in env::args().tuple_windows() {
            if ["-r", "--remap"].contains(&flag.as_str()) && !rule.contains("__") {
                launch.words.extend([flag, rule]);
            }
        }
        Ok(Self { launch, child: None })
    }

    /// Returns at once; the referee is ready when its `floor_state` comes. Fails once if the last
    /// referee failed or refused to start, and tries again at the next call.
    pub(crate) fn ensure_running(&mut self, node: &mut Node) -> anyhow::Result<()> {
        if let Some(child) = &mut self.child {
            let Some(status) = child.ended()? else { return Ok(()) };
            self.child = None;
            if !status.success() {
                bail!("no referee could be started ({status}): is another node dealing the games?");
            }
        }
        node.log.info("no referee is running, so starting one");
        self.child = Some(Child::start(self.launch.clone())?);
        Ok(())
    }
}
