//! Finds other nodes that publish on the base's `cmd_vel`, such as an idle teleop.

use itertools::Itertools;
use womper_core::protocol::{Code, Finding, Level, printable};

use crate::base_topics::{VelocityInbox, VelocityOutlet};
use crate::runtime::Node;
use crate::{cmd_vel_listeners, watchdog_heartbeat};

const TOPIC: &str = "cmd_vel";
/// Discovery takes a moment to tell whose a publisher is, and after a move the driver's own zeros
/// go on for a moment.
const CHECKS_TO_BE_SURE: u32 = 4;

#[derive(Default)]
pub(super) struct OtherPublishers {
    /// The checks in a row that found one.
    found: u32,
    /// The checks in a row at which velocities had come though the driver was silent.
    heard: u32,
    /// Opened only once there is another publisher.
    velocities: Option<VelocityInbox>,
    has_heard_since_check: bool,
    pub finding: Option<Finding>,
}

impl OtherPublishers {
    pub fn take_velocities(&mut self) {
        while self.velocities.as_mut().and_then(VelocityInbox::take).is_some() {
            self.has_heard_since_check = true;
        }
    }

    /// A message does not say who sent it, so they count only while the driver `is_silent`.
    pub fn check(
        &mut self,
        node: &mut Node,
        cmd_vel: &VelocityOutlet,
        is_silent: bool,
    ) -> anyhow::Result<()> {
        let has_heard = std::mem::take(&mut self.has_heard_since_check);
        let names = names(node)?;
        self.found = if names.is_empty() { 0 } else { self.found.saturating_add(1) };
        if self.found < CHECKS_TO_BE_SURE {
            self.heard = 0;
            self.finding = None;
            return Ok(());
        }
        if self.velocities.is_none() {
            self.velocities = Some(VelocityInbox::new(node, TOPIC, cmd_vel.is_stamped())?);
            cmd_vel_listeners::announce(node, TOPIC, cmd_vel.type_name())?;
        }
        if is_silent && has_heard {
            self.heard = self.heard.saturating_add(1);
        } else if is_silent || self.heard < CHECKS_TO_BE_SURE {
            self.heard = 0;
        }
        let names = printable(&names.join(", "));
        let topic = node.resolve(TOPIC);
        let (level, problem) = match self.heard >= CHECKS_TO_BE_SURE {
            true => (Level::Error, "is sending velocities, which fight the driver's,"),
            // A TurtleBot 4's joystick node is always there, and is silent until a button is held.
            false => (Level::Warning, "can also send velocities"),
        };
        let text = format!("{names} {problem} on {topic}; end it, or put twist_mux between them");
        self.finding = Some(Code::OtherCmdVelPublisher.finding(level, text));
        Ok(())
    }
}

/// The nodes that publish on `cmd_vel`, without this driver and its watchdogs.
fn names(node: &Node) -> r2r::Result<Vec<String>> {
    let nodes = |topic| node.publishers(topic).map(|all| all.into_iter().map(|it| it.node));
    let mut others = nodes(TOPIC)?.collect_vec();
    let own_name = node.raw.fully_qualified_name()?;
    // Once for each, since another team's driver may have the same name.
    for ours in nodes(watchdog_heartbeat::TOPIC)?.chain([own_name]) {
        if let Some(index) = others.iter().position(|name| *name == ours) {
            others.remove(index);
        }
    }
    Ok(others.into_iter().sorted().dedup().collect())
}
