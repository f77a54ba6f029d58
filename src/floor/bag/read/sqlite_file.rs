//! Reads rosbag2's sqlite3 storage, by the columns that every version of it has had.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use byteorder::{BigEndian, ByteOrder};
use indicatif::ProgressBar;
use rusqlite::config::DbConfig;
use rusqlite::limits::Limit;
use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::scan::{Reach, Scan, Slot};
use crate::bag::limits;
use crate::bag::topic::BagTopic;

const COPY: &str = "bag.db3";

/// The length of a database, as its header has it.
struct Length {
    page_bytes: u64,
    bytes: u64,
}

impl Length {
    fn of(head: &[u8]) -> Option<Self> {
        let page_bytes = match BigEndian::read_u16(head.get(16..18)?) {
            1 => 1 << 16,
            size => u64::from(size).max(1),
        };
        let pages = u64::from(BigEndian::read_u32(head.get(28..32)?));
        Some(Self { page_bytes, bytes: pages * page_bytes })
    }
}

pub(super) fn read(
    path: &Path,
    head: &[u8],
    scan: &mut Scan<'_>,
    progress: &ProgressBar,
) -> anyhow::Result<Reach> {
    let Some(declared) = Length::of(head) else { return Ok(Reach::CutOff) };
    let length = fs::metadata(path)?.len();
    let is_short = length < declared.bytes;
    let log = write_ahead_log(path);
    let has_log = fs::metadata(&log).is_ok_and(|log| log.is_file() && log.len() > 0);
    if !has_log && !is_short {
        // Even a read-only connection writes beside a database, unless that is called immutable.
        let uri = format!("file:{}?immutable=1", escape(&path.canonicalize()?));
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
        return read_database(&Connection::open_with_flags(uri, flags)?, is_short, scan, progress);
    }
    // A killed recorder's last messages are in the log, and to read that is to write. A page that
    // is cut would be filled up with zeros, and give false messages. Both call for a copy.
    let folder = tempfile::tempdir()?;
    let copy = folder.path().join(COPY);
    keep(File::open(path)?.take(length - length % declared.page_bytes), &copy)?;
    if has_log {
        keep(File::open(log)?, &write_ahead_log(&copy))?;
    }
    read_database(&Connection::open(copy)?, is_short, scan, progress)
}

pub(super) fn read_stream(
    head: &[u8],
    stream: impl Read,
    scan: &mut Scan<'_>,
) -> anyhow::Result<Reach> {
    let Some(declared) = Length::of(head) else { return Ok(Reach::CutOff) };
    limits::UNPACKED_DATABASE.check("the unpacked database", declared.bytes)?;
    let folder = tempfile::tempdir()?;
    let copy = folder.path().join(COPY);
    keep(stream.take(declared.bytes), &copy)?;
    read(&copy, head, scan, &ProgressBar::hidden())
}

fn keep(mut stream: impl Read, copy: &Path) -> anyhow::Result<()> {
    let copied = File::create(copy).and_then(|mut file| io::copy(&mut stream, &mut file));
    copied.map(drop).with_context(|| format!("cannot unpack it to {}", copy.display()))
}

fn write_ahead_log(database: &Path) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push("-wal");
    name.into()
}

fn escape(path: &Path) -> String {
    path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02x}")).collect()
}

/// `is_short` says that the file has fewer pages than it declares.
fn read_database(
    connection: &Connection,
    is_short: bool,
    scan: &mut Scan<'_>,
    progress: &ProgressBar,
) -> anyhow::Result<Reach> {
    let configured = configure(connection, is_short).map_err(Into::into);
    let Err(error) = configured.and_then(|()| read_messages(connection, scan, progress)) else {
        return Ok(if is_short { Reach::CutOff } else { Reach::Whole });
    };
    let Some(cause) = error.downcast_ref::<rusqlite::Error>() else { return Err(error) };
    match cause.sqlite_error_code() {
        Some(ErrorCode::TooBig) => bail!("a row is larger than the limit of {}", limits::RECORD),
        _ if is_short => Ok(Reach::CutOff),
        _ => bail!("the database is damaged, or is not rosbag2's: {cause}"),
    }
}

fn configure(connection: &Connection, is_short: bool) -> rusqlite::Result<()> {
    // A view could stand in for a table, and run for ever.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA, false)?;
    // Otherwise SQLite refuses the whole of a short file.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_WRITABLE_SCHEMA, is_short)?;
    connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, limits::RECORD.bytes as i32).map(drop)
}

fn read_messages(
    connection: &Connection,
    scan: &mut Scan<'_>,
    progress: &ProgressBar,
) -> anyhow::Result<()> {
    let slots = read_topics(connection, scan)?;
    let wanted = slots.iter().filter(|(_, slot)| slot.is_wanted).map(|(id, _)| id.to_string());
    // The CASE spares SQLite from loading the camera frames.
    let mut query = connection.prepare(&format!(
        "SELECT topic_id, timestamp, length(data), CASE WHEN topic_id IN ({}) THEN data END
         FROM messages ORDER BY rowid",
        wanted.collect::<Vec<_>>().join(",")
    ))?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        let slot = slots.get(&row.get(0)?);
        let slot = slot.context("the database is damaged: a message belongs to no topic")?;
        let time = row.get::<_, i64>(1)?.try_into().unwrap_or(0);
        scan.take(*slot, time, row.get_ref(3)?.as_blob().unwrap_or_default())?;
        progress.inc(row.get::<_, u32>(2).unwrap_or(0).into());
    }
    Ok(())
}

fn read_topics(connection: &Connection, scan: &mut Scan<'_>) -> anyhow::Result<HashMap<i64, Slot>> {
    let query = "SELECT id, name, type, serialization_format FROM topics";
    let mut query = connection.prepare(query)?;
    let mut rows = query.query([])?;
    let mut slots = HashMap::new();
    while let Some(row) = rows.next()? {
        let topic = BagTopic { name: row.get(1)?, type_name: row.get(2)? };
        slots.insert(row.get(0)?, scan.declare(topic, &row.get::<_, String>(3)?)?);
    }
    Ok(slots)
}
