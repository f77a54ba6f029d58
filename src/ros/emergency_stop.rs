//! `emergency_stop` and `stop` as the driver and the watchdog hear them: see [`EmergencyStop`] for
//! the rules.

use std::path::Path;
use std::time::{Duration, Instant};

use r2r::qos::DurabilityPolicy;
use r2r::std_msgs::msg::Bool;

use super::convert::Wire;
use super::runtime::{Inbox, LATCHED, Node, Outlet, RELIABLE, Ready};
use super::state_file::StateFile;
use crate::protocol::{Stop, Topic};
use crate::robot::driving::{EmergencyStop, LatchedBy, StopInput, StopSource};

pub(super) const PLAIN_TOPIC: &str = "emergency_stop";
/// The watchdog's view of the plain stop, latched. A latch dies with its publisher, so without this a driver that
/// starts later on another computer would miss a stop that was sent once.
pub(super) const REMEMBERED_STOP: &str = "remembered_stop";
/// A publisher that is discovered this soon after the node's start may be older than any stop.
const DISCOVERY_TIME: Duration = Duration::from_secs(5);
const DEPTH: usize = 100;

/// A node's two ends of `stop`.
pub(super) struct NumberedTopic {
    name: String,
    inbox: Inbox<<Stop as Wire>::Ros>,
    outlet: Outlet<<Stop as Wire>::Ros>,
}

impl NumberedTopic {
    /// Unless it is remapped, `stop` is beside `emergency_stop`. So a launch file that joins a
    /// robot to the plain stop joins it to both.
    pub fn new(node: &mut Node) -> anyhow::Result<Self> {
        let stop_in =
            |namespace: &str| format!("{}/{}", namespace.trim_end_matches('/'), Topic::Stop.name());
        let mut name = node.resolve(Topic::Stop.name());
        if name == stop_in(&node.raw.namespace()?) {
            name = stop_in(node.resolve(PLAIN_TOPIC).rsplit_once('/').unwrap_or_default().0);
        }
        // One publisher speaks for many sources, so it latches more than its last message.
        let outlet = node.advertise(&name, LATCHED.keep_last(DEPTH))?;
        Ok(Self { inbox: node.listen(&name)?, outlet, name })
    }

    pub fn take(&mut self) -> Option<Stop> {
        self.inbox.take().map(Wire::from_ros)
    }

    pub fn publish(&self, node: &mut Node, stop: Stop) {
        node.publish(&self.outlet, &stop.into_ros(node.header()));
    }
}

pub(super) struct StopListener {
    stop: EmergencyStop,
    numbered: NumberedTopic,
    inboxes: Vec<(StopSource, Ready<Bool>)>,
    /// Shared by the nodes of one computer, so that a stop outlasts them all.
    plain_file: StateFile,
    numbered_file: StateFile,
    /// The latching publishers that were there when the latest stop came, by their ids.
    old_publishers: Vec<Vec<u8>>,
    started: Instant,
    was_plain_on: bool,
    plain_change: Option<bool>,
    /// The sources whose stop has been logged.
    logged_sources: Vec<String>,
}

impl StopListener {
    pub fn new(node: &mut Node, state_dir: &Path, hears_watchdog: bool) -> anyhow::Result<Self> {
        let mut ways = vec![
            (StopSource::BestEffort, PLAIN_TOPIC, RELIABLE.best_effort()),
            (StopSource::Reliable, PLAIN_TOPIC, RELIABLE),
            (StopSource::Latched(LatchedBy::Unknown), PLAIN_TOPIC, LATCHED),
        ];
        ways.extend(hears_watchdog.then_some((StopSource::Watchdog, REMEMBERED_STOP, LATCHED)));
        let mut inboxes = Vec::new();
        for (source, topic, qos) in ways {
            inboxes.push((source, node.subscribe(topic, qos.keep_last(DEPTH))?));
        }
        let numbered = NumberedTopic::new(node)?;
        let mut this = Self {
            stop: EmergencyStop::default(),
            inboxes,
            plain_file: StateFile::new(node, state_dir, PLAIN_TOPIC),
            numbered_file: StateFile::new(node, state_dir, &numbered.name),
            numbered,
            old_publishers: Vec::new(),
            started: Instant::now(),
            was_plain_on: false,
            plain_change: None,
            logged_sources: Vec::new(),
        };
        this.read_numbered(node, Duration::ZERO);
        if this.plain_file.age().is_some() {
            this.stop.handle_input(Duration::ZERO, StopInput::Restored);
            node.log.warn(format_args!(
                "the emergency stop was left on; publish false on {PLAIN_TOPIC} to release it"
            ));
        }
        Ok(this)
    }

    /// Takes in what has come, and returns the stop's state if that has changed. Call it in every
    /// step: the files are written in the next one, so that a slow disk never delays a stop.
    pub fn update(&mut self, node: &mut Node) -> Option<bool> {
        self.save(node);
        // The wall clock, since DDS is no quicker in a fast simulation.
        let now = self.started.elapsed();
        while let Some(stop) = self.numbered.take() {
            self.stop.handle_input(now, StopInput::Numbered(stop));
        }
        let mut has_heard_stop = false;
        for (source, inbox) in &mut self.inboxes {
            while let Some(Bool { data: on }) = inbox.take() {
                let source = match *source {
                    StopSource::Latched(_) if !on => {
                        let publishers = latching_publishers(node);
                        let is_old = |id| {
                            now < DISCOVERY_TIME
                                || has_heard_stop
                                || self.old_publishers.contains(id)
                        };
                        StopSource::Latched(match publishers.len() {
                            _ if !publishers.iter().all(is_old) => LatchedBy::NewPublisher,
                            1 => LatchedBy::OnlyPublisher,
                            _ => LatchedBy::Unknown,
                        })
                    }
                    other => other,
                };
                has_heard_stop |= on;
                self.stop.handle_input(now, StopInput::Heard { on, source });
            }
        }
        self.stop.handle_input(now, StopInput::Tick);
        if has_heard_stop || self.stop.is_plain_on() && now < DISCOVERY_TIME {
            // One that is lost from sight and found again is still old.
            self.old_publishers.extend(latching_publishers(node));
            self.old_publishers.sort();
            self.old_publishers.dedup();
        }
        while let Some(stop) = self.stop.poll_message() {
            self.numbered.publish(node, stop);
        }
        self.log_new_holders(node);
        let is_plain_on = self.stop.is_plain_on();
        self.plain_change = (is_plain_on != self.was_plain_on).then_some(is_plain_on);
        self.was_plain_on = is_plain_on;
        self.stop.poll_output()
    }

    /// The plain stop's state, if the last update changed it.
    pub fn plain_change(&self) -> Option<bool> {
        self.plain_change
    }

    fn save(&mut self, node: &mut Node) {
        if let Some(on) = self.plain_change {
            self.plain_file.write(node, on.then_some("the emergency stop is on"));
        }
        if let Some(own) = self.stop.poll_save() {
            // Another node of this computer may have saved a stop that this one has not heard.
            self.read_numbered(node, self.started.elapsed());
            self.numbered_file.write(node, Some(self.stop.poll_save().unwrap_or(own)));
        }
    }

    fn read_numbered(&mut self, node: &mut Node, now: Duration) {
        match self.numbered_file.read::<Vec<Stop>>() {
            Some(Ok(stops)) => {
                for stop in stops {
                    self.stop.handle_input(now, StopInput::Numbered(stop));
                }
            }
            Some(Err(error)) => {
                node.log.error(format_args!("cannot read the saved stops, so stopping: {error}"));
                self.stop.handle_input(now, StopInput::Unreadable);
            }
            None => {}
        }
    }

    fn log_new_holders(&mut self, node: &mut Node) {
        self.logged_sources.retain(|source| self.stop.held().any(|stop| stop.source == *source));
        for Stop { source, number, .. } in self.stop.held() {
            if self.logged_sources.contains(source) {
                continue;
            }
            self.logged_sources.push(source.clone());
            // The name comes from outside, and must not break out of the command's quotes.
            let is_plain_text = source.chars().all(|c| c.is_alphanumeric() || "_-./ ".contains(c));
            let name = if is_plain_text { source } else { "NAME" };
            node.log.warn(format_args!(
                "{source} holds a stop; if that source has gone, clear it: ros2 topic pub -t 3 {} \
                 womper/msg/Stop '{{source: \"{name}\", number: {}}}'",
                self.numbered.name,
                number.saturating_add(1),
            ));
        }
    }
}

fn latching_publishers(node: &Node) -> Vec<Vec<u8>> {
    let all = node
        .raw
        .get_publishers_info_by_topic(&node.resolve(PLAIN_TOPIC), false)
        .unwrap_or_default();
    let latching = all
        .into_iter()
        .filter(|one| one.qos_profile.durability == DurabilityPolicy::TransientLocal);
    latching.map(|one| one.endpoint_gid.to_vec()).collect()
}
