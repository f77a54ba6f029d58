//! How a driver knows that a watchdog guards its base, and on which computer that runs.

use std::time::{Duration, Instant};

use r2r::std_msgs::msg::String as Text;
use womper_core::protocol::printable;

use super::base_topics::topic_of;
use super::runtime::{NEWEST, Node, Outlet, Ready};

pub(super) const TOPIC: &str = "internal/watchdog_heartbeat";
/// These go by the wall clock, since a process runs no quicker in a fast simulation.
const PERIOD: Duration = Duration::from_millis(200);
const TIMEOUT: Duration = Duration::from_secs(1);

fn host_name() -> String {
    printable(&rustix::system::uname().nodename().to_string_lossy())
}

/// The watchdog's end.
pub(super) struct Heartbeat {
    outlet: Outlet<Text>,
    due: Instant,
}

impl Heartbeat {
    pub fn new(node: &mut Node, robot: &str) -> anyhow::Result<Self> {
        Ok(Self { outlet: node.advertise(&topic_of(robot, TOPIC), NEWEST)?, due: Instant::now() })
    }

    pub fn send_if_due(&mut self, node: &mut Node) {
        if Instant::now() >= self.due {
            self.due = Instant::now() + PERIOD;
            node.publish(&self.outlet, &Text { data: host_name() });
        }
        node.wake_within(self.due.saturating_duration_since(Instant::now()));
    }
}

/// The driver's end.
pub(super) struct HeartbeatListener {
    beats: Ready<Text>,
    latest: Option<(String, Instant)>,
}

impl HeartbeatListener {
    pub fn new(node: &mut Node) -> anyhow::Result<Self> {
        Ok(Self { beats: node.subscribe(TOPIC, NEWEST)?, latest: None })
    }

    /// The name of the watchdog's computer, while a watchdog is heard.
    pub fn host(&mut self) -> Option<&str> {
        while let Some(beat) = self.beats.take() {
            self.latest = Some((beat.data, Instant::now()));
        }
        self.latest.as_ref().filter(|(_, heard)| heard.elapsed() < TIMEOUT).map(|(host, _)| &**host)
    }
}
