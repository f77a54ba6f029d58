//! Files: what is written is read back, and no bytes make a reader panic, hang or overspend.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::ProgressBar;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use tempfile::{TempDir, tempdir};
use womper_core::games::grid::Size;
use womper_core::games::wumpus::{Policy, Settings};
use womper_core::offline;
use womper_core::pick::PuzzlePick;
use womper_core::protocol::{Board, Command, Message, Topic};

use super::read::Contents;
use super::write::Qos;
use super::*;
use crate::replay;

pub(crate) const WUMPUS: &str = "..P./WG../...P/S...";
pub(crate) const HOT_SPOT: &str = "..R./...B/..BG/....";
pub(crate) const RULES: Settings = Settings { policy: Policy::Rules, probe_shots: false };

pub(crate) fn game(rows: &str, settings: Settings, episode: u32) -> Vec<Message> {
    let source = Some(rows.into());
    let pick = PuzzlePick {
        game: None,
        source,
        seed: 0,
        size: Size::STANDARD,
        pits: None,
        winnable: false,
        conditions: Default::default(),
    };
    offline::play(pick.puzzle().unwrap().0, true, settings, (episode, 1)).messages
}

pub(crate) fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() }
}

fn read(path: &Path) -> anyhow::Result<(Vec<Message>, Contents)> {
    let mut messages = Vec::new();
    let contents = Bag::open(path)?.read(
        &ProgressBar::hidden(),
        |topic| topic.kind().is_some(),
        |record| record.decode(record.topic.kind().unwrap()).map(|message| messages.push(message)),
    )?;
    Ok((messages, contents))
}

fn refusal(path: &Path) -> String {
    format!("{:#}", read(path).unwrap_err())
}

fn saved(folder: &TempDir, name: &str, bytes: &[u8]) -> PathBuf {
    let path = folder.path().join(name);
    fs::write(&path, bytes).unwrap();
    path
}

fn as_mcap(messages: &[Message]) -> Vec<u8> {
    let folder = tempdir().unwrap();
    Writer::record_game(&folder.path().join("run"), messages).unwrap();
    fs::read(folder.path().join("run/run_0.mcap")).unwrap()
}

fn database(statements: &str, fill: impl FnOnce(&rusqlite::Connection)) -> Vec<u8> {
    let folder = tempdir().unwrap();
    let path = folder.path().join("run.db3");
    let database = rusqlite::Connection::open(&path).unwrap();
    let topics = "CREATE TABLE topics(id INTEGER PRIMARY KEY, name, type, serialization_format)";
    database
        .execute_batch(&format!("PRAGMA page_size = 512; BEGIN; {topics}; {statements}"))
        .unwrap();
    fill(&database);
    database.execute_batch("COMMIT").unwrap();
    fs::read(path).unwrap()
}

fn sqlite_of(rows: impl IntoIterator<Item = (Topic, Vec<u8>)>) -> Vec<u8> {
    database(
        "CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id, timestamp, data)",
        |database| {
            for (kind, data) in rows {
                let topic = (kind as u8, BagTopic::of(kind, "").name, kind.type_name());
                database.execute("REPLACE INTO topics VALUES (?, ?, ?, 'cdr')", topic).unwrap();
                database
                    .execute("INSERT INTO messages VALUES (NULL, ?, 0, ?)", (kind as u8, data))
                    .unwrap();
            }
        },
    )
}

fn as_sqlite(messages: &[Message]) -> Vec<u8> {
    sqlite_of(messages.iter().map(|m| (Topic::of(m), cdr::encode(m, Duration::ZERO).unwrap())))
}

fn packed(bytes: &[u8]) -> Vec<u8> {
    zstd::encode_all(bytes, 1).unwrap()
}

fn every_storage(messages: &[Message]) -> [Vec<u8>; 4] {
    let (mcap, sqlite) = (as_mcap(messages), as_sqlite(messages));
    [packed(&mcap), packed(&sqlite), mcap, sqlite]
}

fn both_games() -> Vec<Message> {
    [game(WUMPUS, RULES, 7), game(HOT_SPOT, RULES, 8)].concat()
}

#[test]
fn the_format_is_told_by_its_first_bytes_and_not_by_its_name() {
    let (folder, messages) = (tempdir().unwrap(), both_games());
    for bytes in every_storage(&messages) {
        let (found, contents) = read(&saved(&folder, "a ?#% name", &bytes)).unwrap();
        assert_eq!((found, contents.cut_off), (messages.clone(), None));
    }
    assert!(refusal(&saved(&folder, "old.bag", b"#ROSBAG V2.0\n")).contains("ROS 1"));
    assert!(refusal(&saved(&folder, "notes.mcap", b"hello")).contains("not a bag"));
}

#[test]
fn a_file_cut_anywhere_gives_its_first_messages_and_says_so() {
    let (folder, messages) = (tempdir().unwrap(), both_games());
    for (bytes, is_packed) in every_storage(&messages).iter().zip([true, true, false, false]) {
        let mut most = 0;
        for length in (0..bytes.len()).step_by(37) {
            let (found, contents) = read(&saved(&folder, "cut", &bytes[..length])).unwrap();
            assert!(contents.cut_off.is_some() && messages.starts_with(&found), "at {length}");
            most = most.max(found.len());
        }
        // One zstd block holds all of so small a file.
        assert!(is_packed || most > messages.len() * 9 / 10, "{most}");
    }
}

#[test]
fn a_writer_that_is_killed_leaves_what_it_flushed() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("run");
    let board = Message::Board(Board::default());
    let data = cdr::encode(&board, Duration::ZERO).unwrap();
    let mut writer = Writer::create(&path).unwrap();
    let channel =
        writer.add_topic(BagTopic::of(Topic::Board, ""), &[Qos::of(Topic::Board)]).unwrap();
    writer.write(channel, Duration::ZERO, &data).unwrap();
    writer.flush().unwrap();
    writer.write(channel, Duration::ZERO, &data).unwrap();

    let (found, contents) = read(&path.join(METADATA_FILE)).unwrap();
    assert!(found == [board.clone()] && contents.cut_off.is_some());

    let after_a_power_cut = [fs::read(path.join("run_0.mcap")).unwrap(), vec![0; 4096]].concat();
    assert_eq!(read(&saved(&folder, "zeros", &after_a_power_cut)).unwrap().0, [board]);
}

#[test]
fn damage_is_not_taken_for_a_cut() {
    let (folder, messages) = (tempdir().unwrap(), both_games());
    let whole = as_mcap(&messages);
    let text = whole.windows(6).rposition(|window| window == b"is hom").unwrap();
    let mut bytes = whole.clone();
    bytes[text] ^= 1;
    assert!(refusal(&saved(&folder, "flipped", &bytes)).contains("damaged near byte"));

    // The first record's length.
    let mut bytes = whole;
    bytes[11] = 1;
    assert!(refusal(&saved(&folder, "too long", &bytes)).contains("damaged"));
}

#[test]
fn split_files_are_read_in_the_order_of_their_numbers_up_to_one_that_is_missing() {
    let (folder, messages) = (tempdir().unwrap(), both_games());
    let parts = messages.chunks(5).enumerate();
    let names: Vec<_> = parts
        .map(|(number, part)| {
            saved(&folder, &format!("run_{number}.mcap"), &as_mcap(part));
            format!("old_folder/run_{number}.mcap")
        })
        .collect();
    assert!(names.len() > 11);
    assert_eq!(read(folder.path()).unwrap().0, messages);

    let listing = format!("rosbag2_bagfile_information: {{relative_file_paths: {names:?}}}");
    saved(&folder, METADATA_FILE, listing.as_bytes());
    fs::remove_file(folder.path().join("run_3.mcap")).unwrap();
    let (found, contents) = read(folder.path()).unwrap();
    assert!(found == messages[..15] && contents.cut_off.unwrap().contains("run_3.mcap"));
}

#[test]
fn what_is_past_a_limit_is_refused_by_name() {
    let folder = tempdir().unwrap();
    let refuses = |bytes: &[u8], limit: &str| {
        let error = refusal(&saved(&folder, "large", bytes));
        assert!(error.contains(&format!("the limit of {limit}")), "{error}");
    };
    refuses(&[mcap::MAGIC, &[5], &(1_u64 << 40).to_le_bytes()].concat(), "256 MiB");

    let large = vec![0; 2 << 20];
    refuses(&sqlite_of([(Topic::Board, packed(&large))]), "1 MiB");
    refuses(&sqlite_of([(Topic::Board, large)]), "1 MiB");

    let mut endless = sqlite_of([]);
    endless[28..32].fill(0x7f);
    refuses(&packed(&endless), "32 GiB");

    let numbers = "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n LIMIT 10001)";
    let topics = |name| {
        database(&format!("{numbers} INSERT INTO topics SELECT i, {name}, '', '' FROM n"), |_| ())
    };
    refuses(&topics("'/' || i"), "10000");
    refuses(&topics("iif(i = 1, hex(zeroblob(600)), '')"), "1 KiB");

    saved(&folder, METADATA_FILE, &vec![b' '; 9 << 20]);
    assert!(refusal(folder.path()).contains("the limit of 8 MiB"));
    saved(&folder, METADATA_FILE, &[b"unused: ", &*vec![b'['; 1 << 20]].concat());
    assert!(refusal(folder.path()).contains("limit"));
}

#[test]
fn a_view_that_never_ends_is_not_run() {
    let view = "CREATE VIEW messages AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT 1 FROM n)
                SELECT i AS rowid, i AS topic_id, i AS timestamp, i AS data FROM n";
    let error = refusal(&saved(&tempdir().unwrap(), "view", &database(view, |_| ())));
    assert!(error.contains("not rosbag2's"), "{error}");
}

#[test]
fn big_endian_cdr_is_read() {
    let header = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0];
    let fields = [0, 0, 1, 2, 1, 5, 6, 0, 0, 3, 0, 0, 0, 0, 0, 0];
    let board = Board { episode: 258, game: 1.into(), width: 5, height: 6, pits: 3, rows: vec![] };
    let data = [&[0; 4][..], &header, &fields].concat();
    assert_eq!(cdr::decode(Topic::Board, &data).unwrap(), Message::Board(board));
}

fn mutate(bytes: &mut Vec<u8>, random: &mut ChaCha8Rng) {
    for _ in 0..random.random_range(1..4) {
        let at = random.random_range(0..bytes.len());
        let end = bytes.len().min(at + random.random_range(1..9));
        match random.random_range(0..5) {
            0 => bytes[at..end].fill(0xff),
            1 => bytes[at..end].fill(0),
            2 => drop(bytes.splice(at..end, [random.random()])),
            _ => bytes[at] ^= 1 << random.random_range(0..8),
        }
    }
}

/// `WOMPER_FUZZ_CASES=1000000 cargo test --release fuzz` runs longer.
#[test]
fn fuzzed_bags_are_replayed_or_refused() {
    let cases = std::env::var("WOMPER_FUZZ_CASES").map_or(4000, |cases| cases.parse().unwrap());
    let folder = tempdir().unwrap();
    let bag = folder.path().join("run");
    Writer::record_game(&bag, &both_games()).unwrap();
    let metadata = fs::read(bag.join(METADATA_FILE)).unwrap();
    let storages = every_storage(&both_games());

    let (mut replayed, mut refused) = (0, 0);
    for seed in 0..cases {
        let (name, mut bytes) = match storages.get(seed as usize % 5) {
            Some(storage) => ("run/fuzzed", storage.clone()),
            None => ("run/metadata.yaml", metadata.clone()),
        };
        mutate(&mut bytes, &mut ChaCha8Rng::seed_from_u64(seed));
        let Ok((messages, contents)) = read(&saved(&folder, name, &bytes)) else {
            refused += 1;
            continue;
        };
        replayed += 1;
        // With its own policy, so that no changed byte can ask for a long search.
        let rules = replay::Overrides { policy: Some(Policy::Rules), ..Default::default() };
        let mut replay = replay::Replay::new(rules);
        for message in messages {
            replay.take("", Duration::ZERO, message).unwrap();
        }
        assert!(replay.finish(contents.end, contents.cut_off.is_some()).all(|v| v.is_ok()));
    }
    assert!(replayed > cases / 10 && refused > cases / 10, "{replayed} and {refused}");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_message_survives_cdr(
        (episode, step, action) in any::<(u32, u32, u8)>(),
        (robot, reason, rows) in any::<(String, String, Vec<String>)>(),
        x in -1e300..1e300,
    ) {
        let action = action.into();
        let command = Command { episode, step, action, robot, reason, x, ..Command::default() };
        let board = Board { rows, ..Board::default() };
        for message in [Message::Command(command), Message::Board(board)] {
            let data = cdr::encode(&message, Duration::MAX).unwrap();
            prop_assert!(cdr::decode(Topic::of(&message), &data[..data.len() - 1]).is_err());
            prop_assert_eq!(cdr::decode(Topic::of(&message), &data).unwrap(), message);
        }
    }
}
