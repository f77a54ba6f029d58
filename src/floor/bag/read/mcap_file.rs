//! Reads MCAP from front to back. A killed recording has no index, so none is used.

use std::collections::HashMap;
use std::io::{self, Read};
use std::panic::{self, AssertUnwindSafe};

use anyhow::{Context, anyhow, bail};
use mcap::McapError;
use mcap::records::{Record, op};
use mcap::sans_io::linear_reader::{LinearReadEvent, LinearReader, LinearReaderOptions};

use super::scan::{Reach, Scan, Slot};
use crate::bag::limits;
use crate::bag::topic::BagTopic;

/// No record has this opcode. It is what a file holds where the power failed before a write.
const UNWRITTEN: u8 = 0;
/// A record's length may be false, so memory is taken only as the bytes come.
const LARGEST_READ: usize = 1 << 20;

pub(super) fn read(stream: impl Read, scan: &mut Scan<'_>) -> anyhow::Result<Reach> {
    let options = LinearReaderOptions::default()
        .with_validate_chunk_crcs(true)
        .with_record_length_limit(limits::RECORD.bytes as usize);
    let mut reader = LinearReader::new_with_options(options);
    let mut source = Source { stream, position: 0, last_bytes: Vec::new() };
    let mut channels = Channels::default();
    loop {
        match next_event(&mut reader) {
            Some(Ok(LinearReadEvent::ReadRequest(wanted))) => {
                let got = source.read(reader.insert(wanted.min(LARGEST_READ)))?;
                reader.notify_read(got);
            }
            Some(Ok(LinearReadEvent::Record { opcode: UNWRITTEN, .. })) => {
                io::copy(&mut source.by_ref().take(limits::RECORD.bytes), &mut io::sink())?;
                return source.stopped_short();
            }
            Some(Ok(LinearReadEvent::Record { opcode, data })) => {
                if let op::SCHEMA | op::CHANNEL | op::MESSAGE = opcode {
                    let record = mcap::parse_record(opcode, data);
                    channels.take(record.map_err(|error| source.damage(error))?, scan)?;
                }
            }
            Some(Err(McapError::UnexpectedEof)) => return source.stopped_short(),
            Some(Err(McapError::RecordTooLarge { len, .. } | McapError::ChunkTooLarge(len))) => {
                bail!(
                    "near byte {}, a record of {len} bytes is larger than the limit of {}",
                    source.position,
                    limits::RECORD
                );
            }
            Some(Err(error)) => return Err(source.damage(error)),
            None => return Ok(Reach::Whole),
        }
    }
}

/// In a build with overflow checks, `mcap` panics on a record that runs past the end of its chunk.
fn next_event(reader: &mut LinearReader) -> Option<mcap::McapResult<LinearReadEvent<'_>>> {
    let reader = AssertUnwindSafe(reader);
    panic::catch_unwind(move || { reader }.0.next_event())
        .unwrap_or(Some(Err(McapError::UnexpectedEoc)))
}

/// A stream that knows where it is.
struct Source<R> {
    stream: R,
    position: u64,
    last_bytes: Vec<u8>,
}

impl<R: Read> Read for Source<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let got = self.stream.read(buffer)?;
        self.position += got as u64;
        self.last_bytes.extend(&buffer[got.saturating_sub(mcap::MAGIC.len())..got]);
        self.last_bytes.drain(..self.last_bytes.len().saturating_sub(mcap::MAGIC.len()));
        Ok(got)
    }
}

impl<R> Source<R> {
    /// A file with its closing magic was not cut, so a record in it must be wrong.
    fn stopped_short(&self) -> anyhow::Result<Reach> {
        if self.position > mcap::MAGIC.len() as u64 && self.last_bytes == mcap::MAGIC {
            bail!("the file is damaged: it has its end, but its records do not lead there");
        }
        Ok(Reach::CutOff)
    }

    fn damage(&self, error: McapError) -> anyhow::Error {
        anyhow!("the file is damaged near byte {}: {error}", self.position)
    }
}

/// The meanings of one file's numbers.
#[derive(Default)]
struct Channels {
    type_names: HashMap<u16, String>,
    slots: HashMap<u16, Slot>,
}

impl Channels {
    fn take(&mut self, record: Record<'_>, scan: &mut Scan<'_>) -> anyhow::Result<()> {
        match record {
            Record::Schema { header, .. } => {
                limits::NAME.check("a type's name", header.name.len() as u64)?;
                self.type_names.insert(header.id, header.name);
            }
            Record::Channel(channel) => {
                let type_name = self.type_names.get(&channel.schema_id).cloned();
                let topic =
                    BagTopic { name: channel.topic, type_name: type_name.unwrap_or_default() };
                self.slots.insert(channel.id, scan.declare(topic, &channel.message_encoding)?);
            }
            Record::Message { header, data } => {
                let slot = self.slots.get(&header.channel_id);
                let slot = slot.context("the file is damaged: a message belongs to no channel")?;
                scan.take(*slot, header.log_time, &data)?;
            }
            _ => {}
        }
        Ok(())
    }
}
