//! Streams the messages of a bag, in the order in which they were written. It changes nothing.

mod folder;
mod mcap_file;
mod scan;
mod sqlite_file;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use anyhow::{Context, bail};
use indicatif::ProgressBar;

pub use self::folder::Bag;
pub use self::scan::Contents;
use self::scan::{Reach, Record, Scan, ZSTD_MAGIC};
use super::topic::BagTopic;

const SQLITE_MAGIC: &[u8] = b"SQLite format 3\0";
/// Enough for any magic number, and for the length that a database declares.
const HEAD_BYTES: u64 = 32;

impl Bag {
    /// Gives `visit` each message of the topics that `wants` picks, up to the end or the first cut.
    /// `progress` counts bytes on disk.
    pub fn read(
        &self,
        progress: &ProgressBar,
        wants: impl Fn(&BagTopic) -> bool,
        mut visit: impl FnMut(Record<'_>) -> anyhow::Result<()>,
    ) -> anyhow::Result<Contents> {
        let sizes = self.files.iter().filter_map(|file| file.metadata().ok());
        progress.set_length(sizes.map(|file| file.len()).sum());
        let mut scan = Scan::new(&wants, &mut visit);
        for (index, file) in self.files.iter().enumerate() {
            let reach = read_file(file, &mut scan, progress);
            if reach.with_context(|| file.display().to_string())? == Reach::CutOff {
                let rest = match self.files.len() - index - 1 {
                    0 => String::new(),
                    later => format!(" (files after it, which are not read: {later})"),
                };
                return Ok(scan.finish(Some(format!("{} is cut off{rest}", file.display()))));
            }
        }
        let missing = self.missing.as_ref();
        Ok(scan.finish(missing.map(|file| format!("the bag is cut off: no {}", file.display()))))
    }
}

/// The first bytes tell the format: a reindexed bag names none, and a file may be renamed.
fn read_file(path: &Path, scan: &mut Scan<'_>, progress: &ProgressBar) -> anyhow::Result<Reach> {
    let mut file = BufReader::with_capacity(1 << 16, progress.wrap_read(File::open(path)?));
    let is_packed = file.fill_buf()?.starts_with(ZSTD_MAGIC);
    let mut stream: Box<dyn Read> = if is_packed {
        Box::new(BufReader::new(UpToTheCut(zstd::Decoder::with_buffer(file)?)))
    } else {
        Box::new(file)
    };
    let mut head = Vec::new();
    stream.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
    let stream = Cursor::new(&head).chain(stream);

    if head.starts_with(mcap::MAGIC) {
        mcap_file::read(stream, scan)
    } else if head.starts_with(SQLITE_MAGIC) && is_packed {
        sqlite_file::read_stream(&head, stream, scan)
    } else if head.starts_with(SQLITE_MAGIC) {
        sqlite_file::read(path, &head, scan, progress)
    } else if mcap::MAGIC.starts_with(&head) || SQLITE_MAGIC.starts_with(&head) {
        Ok(Reach::CutOff)
    } else if head.starts_with(b"#ROSBAG V") {
        bail!("this is a ROS 1 bag, and only ROS 2 bags can be read")
    } else {
        bail!("this is not a bag: expected MCAP or sqlite3, plain or compressed with zstd")
    }
}

/// Makes a compressed file that was cut off end early, as a plain one does.
struct UpToTheCut<R>(R);

impl<R: Read> Read for UpToTheCut<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(0),
            other => other,
        }
    }
}
