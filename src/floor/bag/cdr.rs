//! The protocol's messages as the bytes that DDS carries.

use std::time::Duration;

use anyhow::{Context, bail};
use byteorder::{BigEndian, LittleEndian};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use womper_core::protocol::{Message, Topic};

const LITTLE_ENDIAN_CDR: [u8; 4] = [0, 1, 0, 0];

/// `std_msgs/Header`, with which every message starts.
#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    sec: i32,
    nanosec: u32,
    pub frame_id: String,
}

impl Header {
    pub fn stamp(&self) -> Duration {
        Duration::new(self.sec.try_into().unwrap_or_default(), self.nanosec)
    }
}

macro_rules! codecs {
    ($($topic:ident($message:ident) on $name:ident, $access:ident, latched: $latched:literal;)+) => {
        pub(super) fn encode(message: &Message, stamp: Duration) -> anyhow::Result<Vec<u8>> {
            match message {
                $(Message::$topic(body) => encode_body(body, stamp),)+
                _ => anyhow::bail!("this message has no topic"),
            }
        }

        pub(super) fn decode(kind: Topic, data: &[u8]) -> anyhow::Result<Message> {
            match kind {
                $(Topic::$topic => fields::<(Header, _)>(data).map(|(_, body)| Message::$topic(body)),)+
            }
            .with_context(|| format!("it is not a {}", kind.type_name()))
        }
    };
}
womper_core::topic_table!(codecs);

fn encode_body(body: &impl Serialize, stamp: Duration) -> anyhow::Result<Vec<u8>> {
    let sec = stamp.as_secs().try_into().unwrap_or(i32::MAX);
    let header = Header { sec, nanosec: stamp.subsec_nanos(), frame_id: String::new() };
    let mut data = LITTLE_ENDIAN_CDR.to_vec();
    cdr_encoding::to_writer::<_, LittleEndian, _>(&mut data, &(header, body))?;
    Ok(data)
}

/// Bytes after the last field are padding, of which each middleware adds its own amount.
pub(super) fn fields<T: DeserializeOwned>(data: &[u8]) -> anyhow::Result<T> {
    first_fields(data).map(|(fields, _)| fields)
}

/// A message's first fields, and the bytes after them.
pub(super) fn first_fields<T: DeserializeOwned>(data: &[u8]) -> anyhow::Result<(T, &[u8])> {
    let (fields, length) = match data {
        [0, 0, _, _, fields @ ..] => cdr_encoding::from_bytes::<_, BigEndian>(fields)?,
        [0, 1, _, _, fields @ ..] => cdr_encoding::from_bytes::<_, LittleEndian>(fields)?,
        _ => bail!("it does not start as plain CDR does"),
    };
    Ok((fields, &data[LITTLE_ENDIAN_CDR.len() + length..]))
}
