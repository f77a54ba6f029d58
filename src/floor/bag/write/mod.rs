//! Writes a rosbag2 folder: one MCAP file of CDR messages, and its `metadata.yaml`.

mod definitions;
mod metadata;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::BufWriter;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, ensure};
use mcap::records::MessageHeader;
use womper_core::protocol::{Message, Topic};
use womper_robot::output_file::folder_of;

pub use self::metadata::Qos;
use self::metadata::{Metadata, TopicEntry};
use super::topic::BagTopic;
use super::{METADATA_FILE, cdr};

/// An offline game takes no time, so it is spread out to be watched and played back.
const STEP_TIME: Duration = Duration::from_millis(100);
const MESSAGE_TIME: Duration = Duration::from_millis(1);

/// A topic of a [`Writer`].
#[derive(Clone, Copy)]
pub struct Channel {
    id: u16,
    index: usize,
}

pub struct Writer {
    folder: PathBuf,
    file: mcap::Writer<BufWriter<File>>,
    metadata: Metadata,
}

impl Writer {
    /// Lets a long game fail before it is played, and not after.
    pub fn check_is_new(folder: &Path) -> anyhow::Result<()> {
        ensure!(
            folder.symlink_metadata().is_err(),
            "{}: it already exists, and a recording never overwrites anything",
            cannot_record(folder)
        );
        Ok(())
    }

    /// Makes `folder`, which must not exist.
    pub fn create(folder: &Path) -> anyhow::Result<Self> {
        Self::check_is_new(folder)?;
        Self::try_create(folder).with_context(|| cannot_record(folder))
    }

    fn try_create(folder: &Path) -> anyhow::Result<Self> {
        folder.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::create_dir(folder)?;
        let name = format!("{}_0.mcap", folder.file_name().unwrap_or_default().to_string_lossy());
        let options = mcap::WriteOptions::new()
            .profile("ros2")
            .compression(None)
            // Each chunk is then written once and whole, so a kill leaves no false length behind.
            .disable_seeking(true);
        let file = options.create(BufWriter::new(File::create_new(folder.join(&name))?))?;
        let metadata = Metadata { file_name: name, topics: Vec::new(), span: None };
        Ok(Self { folder: folder.into(), file, metadata })
    }

    /// `offered` has the QoS of each of the topic's publishers.
    pub fn add_topic(&mut self, topic: BagTopic, offered: &[Qos]) -> anyhow::Result<Channel> {
        self.guard(|this| {
            let definition = definitions::full_text(&topic.type_name)?;
            let schema =
                this.file.add_schema(&topic.type_name, "ros2msg", definition.as_bytes())?;
            let profiles = metadata::qos_text(offered)?;
            let details = BTreeMap::from([("offered_qos_profiles".into(), profiles.clone())]);
            let id = this.file.add_channel(schema, &topic.name, "cdr", &details)?;
            this.metadata.topics.push(TopicEntry { topic, profiles, messages: 0 });
            Ok(Channel { id, index: this.metadata.topics.len() - 1 })
        })
    }

    /// `time` counts from 1970, and `data` is CDR.
    pub fn write(&mut self, channel: Channel, time: Duration, data: &[u8]) -> anyhow::Result<()> {
        let Channel { id: channel_id, index } = channel;
        self.guard(|this| {
            let log_time = time.as_nanos().try_into()?;
            let sequence = this.metadata.count(index, log_time) as u32;
            let header = MessageHeader { channel_id, sequence, log_time, publish_time: log_time };
            Ok(this.file.write_to_known_channel(&header, data)?)
        })
    }

    /// Records an offline game in the new `folder`, whole or not at all.
    pub fn record_game(folder: &Path, messages: &[Message]) -> anyhow::Result<()> {
        Self::check_is_new(folder)?;
        let record = || -> anyhow::Result<()> {
            fs::create_dir_all(folder_of(folder))?;
            let scratch = tempfile::tempdir_in(folder_of(folder))?;
            let draft = scratch.path().join(folder.file_name().context("it has no name")?);
            Self::try_create(&draft)?.write_game(messages)?;
            Ok(fs::rename(draft, folder)?)
        };
        record()
            .map_err(|error| anyhow::anyhow!("{}: {}", cannot_record(folder), error.root_cause()))
    }

    /// Writes the messages as the nodes would have published them, and finishes.
    fn write_game(mut self, messages: &[Message]) -> anyhow::Result<()> {
        let mut channels = BTreeMap::new();
        for kind in messages.iter().map(Topic::of).collect::<BTreeSet<_>>() {
            channels.insert(kind, self.add_topic(BagTopic::of(kind, ""), &[Qos::of(kind)])?);
        }
        let mut time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        for message in messages {
            self.write(channels[&Topic::of(message)], time, &cdr::encode(message, time)?)?;
            time += if matches!(message, Message::Command(_)) { STEP_TIME } else { MESSAGE_TIME };
        }
        self.finish()
    }

    /// Leaves a bag that can be read, should this process be killed next.
    pub fn flush(&mut self) -> anyhow::Result<()> {
        self.guard(|this| {
            this.file.flush()?;
            this.save_metadata()
        })
    }

    /// Adds the index, and waits for the disk: some report that they are full only then.
    pub fn finish(mut self) -> anyhow::Result<()> {
        self.guard(|this| {
            this.file.finish()?;
            this.save_metadata()
        })?;
        let file = self.file.into_inner().into_inner().map_err(|error| error.into_error());
        file.and_then(|file| file.sync_all()).with_context(|| cannot_record(&self.folder))
    }

    fn save_metadata(&self) -> anyhow::Result<()> {
        let draft = self.folder.join(".metadata.yaml");
        fs::write(&draft, self.metadata.to_yaml()?)?;
        Ok(fs::rename(draft, self.folder.join(METADATA_FILE))?)
    }

    fn guard<T>(&mut self, work: impl FnOnce(&mut Self) -> anyhow::Result<T>) -> anyhow::Result<T> {
        // The root cause is the system's own: "No space left on device".
        let plain = |error: anyhow::Error| anyhow::anyhow!("{}", error.root_cause());
        work(self).map_err(plain).with_context(|| cannot_record(&self.folder))
    }
}

fn cannot_record(folder: &Path) -> String {
    format!("cannot record to {}", folder.display())
}
