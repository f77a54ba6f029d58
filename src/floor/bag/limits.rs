//! What a bag may ask of this machine. A storage file is streamed, so it may have any length.

use anyhow::ensure;

const KIB: u64 = 1 << 10;
const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;

pub(super) const METADATA: Limit = Limit { bytes: 8 * MIB };
/// One MCAP record or SQLite value, after decompression. An 8K colour frame is 100 MB.
pub(super) const RECORD: Limit = Limit { bytes: 256 * MIB };
/// One message that is decoded or played. The largest of ours, a 16x16 belief, is 7 kB.
pub(super) const MESSAGE: Limit = Limit { bytes: MIB };
/// One compressed picture.
pub(super) const PICTURE: Limit = Limit { bytes: 8 * MIB };
/// A topic's or a type's name. ROS allows 255 characters.
pub(super) const NAME: Limit = Limit { bytes: KIB };
/// SQLite cannot read a stream, so a compressed database is unpacked into a temporary file.
pub(super) const UNPACKED_DATABASE: Limit = Limit { bytes: 32 * GIB };
/// The distinct messages of the games that a replay has yet to judge.
pub(crate) const OPEN_GAMES: Limit = Limit { bytes: 48 * MIB };
pub(super) const TOPICS: usize = 10_000;

/// A number of bytes.
#[derive(Clone, Copy)]
pub struct Limit {
    pub bytes: u64,
}

impl Limit {
    pub fn check(self, what: &str, bytes: u64) -> anyhow::Result<()> {
        ensure!(bytes <= self.bytes, "{what} is larger than the limit of {self}");
        Ok(())
    }
}

impl std::fmt::Display for Limit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.bytes {
            GIB.. => write!(f, "{} GiB", self.bytes / GIB),
            MIB.. => write!(f, "{} MiB", self.bytes / MIB),
            _ => write!(f, "{} KiB", self.bytes / KIB),
        }
    }
}
