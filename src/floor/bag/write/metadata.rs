//! `metadata.yaml` in version 5, which Humble writes and every later release reads.

use serde_json::json;
use womper_core::protocol::Topic;

use crate::bag::topic::BagTopic;

/// What a publisher offered, as far as a player needs to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Qos {
    pub reliable: bool,
    pub latched: bool,
}

impl Qos {
    /// What this package's own publishers offer.
    pub fn of(kind: Topic) -> Self {
        Self { reliable: true, latched: kind.is_latched() }
    }
}

/// Before version 9 the profiles are YAML inside a string, with rmw's numbers for the policies.
pub(super) fn qos_text(offered: &[Qos]) -> anyhow::Result<String> {
    let infinite = json!({ "sec": 9_223_372_036_u64, "nsec": 854_775_807 });
    let profiles = offered.iter().map(|qos| {
        json!({
            "history": 1,
            "depth": if qos.latched { 1 } else { 100 },
            "reliability": if qos.reliable { 1 } else { 2 },
            "durability": if qos.latched { 1 } else { 2 },
            "deadline": infinite,
            "lifespan": infinite,
            "liveliness": 1,
            "liveliness_lease_duration": infinite,
            "avoid_ros_namespace_conventions": false,
        })
    });
    Ok(serde_saphyr::to_string(&profiles.collect::<Vec<_>>())?.trim_end().into())
}

pub(super) struct Metadata {
    pub file_name: String,
    pub topics: Vec<TopicEntry>,
    /// The first and the last message's times, in nanoseconds.
    pub span: Option<(u64, u64)>,
}

pub(super) struct TopicEntry {
    pub topic: BagTopic,
    pub profiles: String,
    pub messages: u64,
}

impl Metadata {
    /// Counts one more message, and returns its number on its topic.
    pub fn count(&mut self, index: usize, time: u64) -> u64 {
        let (first, last) = self.span.unwrap_or((time, time));
        self.span = Some((first.min(time), last.max(time)));
        self.topics[index].messages += 1;
        self.topics[index].messages
    }

    pub fn to_yaml(&self) -> anyhow::Result<String> {
        let (first, last) = self.span.unwrap_or_default();
        let starting_time = json!({ "nanoseconds_since_epoch": first });
        let duration = json!({ "nanoseconds": last - first });
        let messages: u64 = self.topics.iter().map(|entry| entry.messages).sum();
        let topics = self.topics.iter().map(|entry| {
            json!({
                "topic_metadata": {
                    "name": entry.topic.name,
                    "type": entry.topic.type_name,
                    "serialization_format": "cdr",
                    "offered_qos_profiles": entry.profiles,
                },
                "message_count": entry.messages,
            })
        });
        Ok(serde_saphyr::to_string(&json!({
            "rosbag2_bagfile_information": {
                "version": 5,
                "storage_identifier": "mcap",
                "duration": duration,
                "starting_time": starting_time,
                "message_count": messages,
                "topics_with_message_count": topics.collect::<Vec<_>>(),
                "compression_format": "",
                "compression_mode": "",
                "relative_file_paths": [self.file_name],
                "files": [{
                    "path": self.file_name,
                    "starting_time": starting_time,
                    "duration": duration,
                    "message_count": messages,
                }],
            }
        }))?)
    }
}
