//! `emergency_stop` as the driver and the watchdog hear it: see [`EmergencyStop`] for the rules.

use std::path::Path;
use std::time::{Duration, Instant};

use r2r::qos::DurabilityPolicy;
use r2r::std_msgs::msg::Bool;

use super::runtime::{LATCHED, Node, RELIABLE, Ready};
use super::state_file::StateFile;
use crate::robot::driving::{EmergencyStop, LatchedBy, StopInput, StopSource};

const TOPIC: &str = "emergency_stop";
/// The watchdog's view, latched. A latch dies with its publisher, so without this a driver that
/// starts later on another computer would miss a stop that was sent once.
pub(super) const REMEMBERED_STOP: &str = "remembered_stop";
/// A publisher that is discovered this soon after the node's start may be older than any stop.
const DISCOVERY_TIME: Duration = Duration::from_secs(5);
const DEPTH: usize = 100;

pub(super) struct StopListener {
    stop: EmergencyStop,
    inboxes: Vec<(StopSource, Ready<Bool>)>,
    /// Shared by the nodes of one computer, so that a stop outlasts them all.
    file: StateFile,
    /// The latching publishers that were there when the latest stop came, by their ids.
    old_publishers: Vec<Vec<u8>>,
    started: Instant,
    unsaved: Option<bool>,
}

impl StopListener {
    pub fn new(node: &mut Node, state_dir: &Path, hears_watchdog: bool) -> anyhow::Result<Self> {
        let mut ways = vec![
            (StopSource::BestEffort, TOPIC, RELIABLE.best_effort()),
            (StopSource::Reliable, TOPIC, RELIABLE),
            (StopSource::Latched(LatchedBy::Unknown), TOPIC, LATCHED),
        ];
        ways.extend(hears_watchdog.then_some((StopSource::Watchdog, REMEMBERED_STOP, LATCHED)));
        let mut inboxes = Vec::new();
        for (source, topic, qos) in ways {
            inboxes.push((source, node.subscribe(topic, qos.keep_last(DEPTH))?));
        }
        let (mut stop, file) = (EmergencyStop::default(), StateFile::new(node, state_dir, TOPIC));
        if file.age().is_some() {
            stop.handle_input(Duration::ZERO, StopInput::Restored);
            node.log.warn(format_args!(
                "the emergency stop was left on; publish false on {TOPIC} to release it"
            ));
        }
        Ok(Self {
            stop,
            inboxes,
            file,
            old_publishers: Vec::new(),
            started: Instant::now(),
            unsaved: None,
        })
    }

    /// Takes in what has come, and returns the stop's state if that has changed. Call it in every
    /// step: the file is written in the next one, so that a slow disk never delays a stop.
    pub fn update(&mut self, node: &mut Node) -> Option<bool> {
        if let Some(on) = self.unsaved.take() {
            self.file.write(node, on.then_some("the emergency stop is on"));
        }
        // The wall clock, since DDS is no quicker in a fast simulation.
        let now = self.started.elapsed();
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
        if has_heard_stop || self.stop.is_on() && now < DISCOVERY_TIME {
            // One that is lost from sight and found again is still old.
            self.old_publishers.extend(latching_publishers(node));
            self.old_publishers.sort();
            self.old_publishers.dedup();
        }
        self.unsaved = self.stop.poll_output();
        self.unsaved
    }
}

fn latching_publishers(node: &Node) -> Vec<Vec<u8>> {
    let all =
        node.raw.get_publishers_info_by_topic(&node.resolve(TOPIC), false).unwrap_or_default();
    let latching = all
        .into_iter()
        .filter(|one| one.qos_profile.durability == DurabilityPolicy::TransientLocal);
    latching.map(|one| one.endpoint_gid.to_vec()).collect()
}
