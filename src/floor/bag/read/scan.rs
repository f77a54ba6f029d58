//! What the two storage formats share: the list of topics, and handing on a message.

use std::collections::BTreeMap;
use std::io::Read;
use std::time::Duration;

use anyhow::{Context, ensure};
use womper_core::protocol::{Message, Topic};
use womper_robot::recording::{Content, Recorded};

use crate::bag::migrate::migrate;
use crate::bag::topic::BagTopic;
use crate::bag::{cdr, limits, robot_messages};

pub(super) const ZSTD_MAGIC: &[u8] = &[0x28, 0xb5, 0x2f, 0xfd];

/// How far a storage file went.
#[derive(PartialEq, Eq)]
pub(super) enum Reach {
    Whole,
    CutOff,
}

/// One recorded message.
pub struct Record<'a> {
    pub topic: &'a BagTopic,
    /// When the recorder got it.
    pub time: Duration,
    /// As CDR.
    pub data: &'a [u8],
}

impl Record<'_> {
    pub fn decode(&self, kind: Topic) -> anyhow::Result<Message> {
        cdr::decode(kind, self.data)
    }

    /// As CDR, with its episode changed into a simulated game's.
    pub fn as_simulated(&self, kind: Topic) -> anyhow::Result<Vec<u8>> {
        let mut message = self.decode(kind)?;
        let Some(episode) = message.episode_mut() else { return Ok(self.data.into()) };
        *episode = womper_core::protocol::as_simulated(*episode);
        cdr::encode(&message, cdr::fields::<cdr::Header>(self.data)?.stamp())
    }

    pub fn decode_content(&self, content: Content) -> anyhow::Result<Recorded> {
        robot_messages::decode(&self.topic.type_name, content, self.data)
            .with_context(|| format!("it is not a {}", self.topic.type_name))
    }
}

/// What a bag turned out to hold.
#[derive(Debug)]
pub struct Contents {
    /// With their numbers of messages, by name.
    pub topics: Vec<(BagTopic, u64)>,
    /// The time of the last message.
    pub end: Duration,
    /// Where the bag stops short, if it does.
    pub cut_off: Option<String>,
}

impl Contents {
    /// The namespaces that have a `board` topic, or else an error that lists what there is.
    pub fn game_namespaces(&self, only: Option<&str>) -> anyhow::Result<Vec<&str>> {
        let topics = self.topics.iter().map(|(topic, _)| topic);
        let boards = topics.filter(|topic| topic.kind() == Some(Topic::Board));
        let boards = boards.filter(|topic| only.is_none_or(|namespace| topic.is_in(namespace)));
        let namespaces: Vec<_> = boards.map(BagTopic::namespace).collect();
        ensure!(
            !namespaces.is_empty(),
            "the bag holds no game: it has no `board` topic of type {}{}. It has {}",
            Topic::Board.type_name(),
            only.map(|namespace| format!(" in {namespace}")).unwrap_or_default(),
            self.listing()
        );
        Ok(namespaces)
    }

    fn listing(&self) -> String {
        let topics = self.topics.iter().map(|(BagTopic { name, type_name }, count)| {
            format!("{name} ({type_name}, {count} message{})", if *count == 1 { "" } else { "s" })
        });
        let topics: Vec<_> = topics.collect();
        if topics.is_empty() { "no topics at all".into() } else { topics.join(", ") }
    }
}

/// A topic's place in a [`Scan`].
#[derive(Clone, Copy)]
pub(super) struct Slot {
    index: usize,
    pub is_wanted: bool,
}

pub(super) struct Scan<'a> {
    wants: &'a dyn Fn(&BagTopic) -> bool,
    visit: &'a mut dyn FnMut(Record<'_>) -> anyhow::Result<()>,
    slots: BTreeMap<BagTopic, Slot>,
    topics: Vec<(BagTopic, u64)>,
    end: Duration,
}

impl<'a> Scan<'a> {
    pub fn new(
        wants: &'a dyn Fn(&BagTopic) -> bool,
        visit: &'a mut dyn FnMut(Record<'_>) -> anyhow::Result<()>,
    ) -> Self {
        Self { wants, visit, slots: BTreeMap::new(), topics: Vec::new(), end: Duration::ZERO }
    }

    /// Each file of a split bag declares its topics again.
    pub fn declare(&mut self, topic: BagTopic, encoding: &str) -> anyhow::Result<Slot> {
        limits::NAME.check("a topic's name", topic.name.len() as u64)?;
        limits::NAME.check("a type's name", topic.type_name.len() as u64)?;
        if let Some(slot) = self.slots.get(&topic) {
            return Ok(*slot);
        }
        let index = self.topics.len();
        ensure!(index < limits::TOPICS, "it has more topics than the limit of {}", limits::TOPICS);
        let slot = Slot { index, is_wanted: (self.wants)(&topic) };
        ensure!(
            !slot.is_wanted || encoding == "cdr",
            "{} is encoded as {encoding:?}, and only cdr can be read",
            topic.name
        );
        self.slots.insert(topic.clone(), slot);
        self.topics.push((topic, 0));
        Ok(slot)
    }

    /// `data` matters only for a topic that is wanted.
    pub fn take(&mut self, slot: Slot, nanoseconds: u64, data: &[u8]) -> anyhow::Result<()> {
        let time = Duration::from_nanos(nanoseconds);
        self.end = time;
        let (topic, count) = &mut self.topics[slot.index];
        *count += 1;
        if !slot.is_wanted {
            return Ok(());
        }
        let place = || format!("message {count} on {}", topic.name);
        let is_picture = topic.type_name.ends_with("/CompressedImage");
        let limit = if is_picture { limits::PICTURE } else { limits::MESSAGE };
        // CDR starts with a zero, so a compressed message is recognised without the metadata.
        let unpacked = data.starts_with(ZSTD_MAGIC).then(|| unpack(data, limit));
        let unpacked = unpacked.transpose().with_context(place)?;
        let data = unpacked.as_deref().unwrap_or(data);
        limit.check("it", data.len() as u64).with_context(place)?;
        let migrated = topic.kind().and_then(|kind| migrate(kind, data));
        let data = migrated.as_deref().unwrap_or(data);
        (self.visit)(Record { topic, time, data }).with_context(place)
    }

    pub fn finish(mut self, cut_off: Option<String>) -> Contents {
        self.topics.sort();
        Contents { topics: self.topics, end: self.end, cut_off }
    }
}

/// Stops just past the limit.
fn unpack(data: &[u8], limit: limits::Limit) -> std::io::Result<Vec<u8>> {
    let mut unpacked = Vec::new();
    let decoder = zstd::Decoder::with_buffer(data)?.single_frame();
    decoder.take(limit.bytes + 1).read_to_end(&mut unpacked)?;
    Ok(unpacked)
}
