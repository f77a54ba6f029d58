"""What we write, as others read it; and what others write, as we read it."""

import os
import shutil
import sqlite3
import subprocess
from dataclasses import replace

import pytest
import yaml
import zstandard
from bags import FIXTURES, Row, decode_with_every_reader, on, read_rows, replay, womper
from harness import WORLDS
from mcap.writer import CompressionType
from mcap.writer import Writer as McapWriter
from rclpy.serialization import serialize_message
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer


@pytest.fixture(scope="module")
def wumpus():
    return read_rows(FIXTURES / "wumpus")


@pytest.fixture(scope="module")
def hot_spot():
    return read_rows(FIXTURES / "hot_spot")


def write_folder(folder, rows, storage=StoragePlugin.MCAP, mode=None, version=9):
    writer = Writer(folder, version=version, storage_plugin=storage)
    if mode:
        writer.set_compression(mode, CompressionFormat.ZSTD)
    with writer:
        connections = {}
        for row in rows:
            if row.topic not in connections:
                connections[row.topic] = writer.add_connection(
                    row.topic, row.type, msgdef=row.definition, rihs01="RIHS01_" + "0" * 64
                )
            writer.write(connections[row.topic], row.time, row.data)
    return folder


def write_mcap(file, rows, **options):
    with open(file, "wb") as stream:
        writer = McapWriter(stream, **options)
        writer.start("ros2")
        channels = {}
        for row in rows:
            if row.topic not in channels:
                schema = writer.register_schema(row.type, "ros2msg", row.definition.encode())
                channels[row.topic] = writer.register_channel(row.topic, "cdr", schema)
            writer.add_message(channels[row.topic], row.time, row.data, row.time)
        writer.finish()
    return file


def steps(rows):
    return max(row.message.step for row in on(rows, "command"))


def assert_won_as_recorded(bag, *games, arguments=()):
    found = [(g["state"], g["same_commands"], g["gaps"]) for g in replay(bag, *arguments)]
    assert found == [("won", steps(rows), []) for rows in games]


def moved(rows, namespace):
    return [replace(row, topic=f"{namespace}/{row.topic.split('/')[-1]}") for row in rows]


def contents(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.iterdir()}


def test_what_play_records_is_decoded_by_others_and_is_rmws_own_cdr(tmp_path):
    rows = []
    for world in ["arena.txt", "fleet.txt"]:
        assert womper("play", WORLDS / world, "--record", tmp_path / world).returncode == 0
        rows += decode_with_every_reader(tmp_path / world)

    names = ["Belief", "Board", "Command", "CommandResult", "Percept", "Plan", "Status"]
    assert sorted({row.type for row in rows}) == [f"womper/msg/{name}" for name in names]
    for row in rows:
        theirs = serialize_message(row.message)
        # rmw leaves whatever was in its buffer in the padding, where we write zeros.
        assert len(row.data) == len(theirs)
        assert all(a in (b, 0) for a, b in zip(row.data, theirs, strict=True))
        assert replace(row, data=theirs).message == row.message


def test_the_metadata_has_what_humble_and_jazzy_require(tmp_path):
    womper("play", WORLDS / "arena.txt", "--record", tmp_path / "run")

    metadata = yaml.safe_load((tmp_path / "run" / "metadata.yaml").read_text())
    info = metadata["rosbag2_bagfile_information"]
    assert (info["version"], info["storage_identifier"]) == (5, "mcap")
    assert info["compression_format"] == info["compression_mode"] == ""
    assert info["relative_file_paths"] == [file["path"] for file in info["files"]] == ["run_0.mcap"]
    topics = [topic["topic_metadata"] for topic in info["topics_with_message_count"]]
    offers = {topic["name"]: yaml.safe_load(topic["offered_qos_profiles"])[0] for topic in topics}
    assert (offers["/status"]["durability"], offers["/command"]["durability"]) == (1, 2)


@pytest.mark.parametrize("storage", [StoragePlugin.MCAP, StoragePlugin.SQLITE3])
@pytest.mark.parametrize("mode", [None, CompressionMode.FILE, CompressionMode.MESSAGE])
@pytest.mark.parametrize("version", [8, 9])
def test_every_storage_and_compression_is_replayed(tmp_path, wumpus, storage, mode, version):
    folder = write_folder(tmp_path / "bag", wumpus, storage, mode, version)
    before = contents(folder)

    for path in [folder, *before]:
        assert_won_as_recorded(path, wumpus)

    assert contents(folder) == before
    (folder / "metadata.yaml").unlink()
    replay(folder, code=2)
    assert_won_as_recorded(folder, wumpus, arguments=["--allow-partial"])


@pytest.mark.parametrize(
    "options",
    [{"compression": compression, "chunk_size": 1000} for compression in CompressionType]
    + [{"use_chunking": False}],
)
def test_every_kind_of_mcap_chunk_is_replayed_whole_and_cut_off(tmp_path, wumpus, options):
    file = write_mcap(tmp_path / "bag.mcap", wumpus, **options)
    assert_won_as_recorded(file, wumpus)

    os.truncate(file, file.stat().st_size // 2)
    assert 0 < replay(file, code=2)[0]["same_commands"] < steps(wumpus)
    assert "cut off" in womper("replay", file).stderr


@pytest.mark.parametrize("version", [4, 5, 6, 7, 8, 9])
def test_a_split_bag_is_replayed_in_the_order_of_its_metadata(tmp_path, wumpus, version):
    folder = write_folder(tmp_path / "bag", wumpus, version=max(version, 8))
    metadata = yaml.safe_load((folder / "metadata.yaml").read_text())
    info = metadata["rosbag2_bagfile_information"]
    for since, key in [(5, "files"), (6, "custom_data"), (8, "ros_distro")]:
        if version < since:
            del info[key]
    half = len(wumpus) // 2
    write_mcap(folder / "z.mcap", wumpus[:half])
    second = write_mcap(tmp_path / "second", wumpus[half:]).read_bytes()
    (folder / "a.mcap.zstd").write_bytes(zstandard.compress(second))
    # A reindexed bag names no storage.
    info.update(version=version, storage_identifier="")
    info.update(relative_file_paths=["z.mcap", "a.mcap.zstd"])
    (folder / "metadata.yaml").write_text(yaml.safe_dump(metadata))
    (folder / "bag.mcap").write_text("not listed, and so not read")

    assert_won_as_recorded(folder, wumpus)


def test_the_log_of_a_killed_sqlite_recorder_is_read_and_left_alone(tmp_path, wumpus):
    (file,) = write_folder(tmp_path / "live", wumpus, StoragePlugin.SQLITE3).glob("*.db3")
    database = sqlite3.connect(file, isolation_level=None)
    database.executescript(
        "CREATE TABLE kept AS SELECT * FROM messages; DELETE FROM messages;"
        "PRAGMA journal_mode = WAL; INSERT INTO messages SELECT * FROM kept;"
    )
    killed = shutil.copytree(file.parent, tmp_path / "killed")
    database.close()
    before = contents(killed)

    assert_won_as_recorded(killed, wumpus)

    assert contents(killed) == before and len(before) == 4


def test_games_in_several_namespaces_are_kept_apart(tmp_path, wumpus, hot_spot):
    # The same episode number in both, and their messages in turn.
    episode = on(wumpus, "board")[0].message.episode
    second = [row.changed(episode=episode) for row in moved(hot_spot, "/lab/two")]
    both = sorted([*enumerate(moved(wumpus, "/one")), *enumerate(second)], key=lambda pair: pair[0])
    file = write_mcap(tmp_path / "bag.mcap", [row for _, row in both])

    assert sorted(game["namespace"] for game in replay(file)) == ["/lab/two", "/one"]
    assert_won_as_recorded(file, hot_spot, arguments=["--namespace", "lab/two"])
    assert_won_as_recorded(file, wumpus, arguments=["--namespace", "/one"])
    assert "no `board` topic" in womper("replay", file, "--namespace", "three").stderr


def test_a_remapped_topic_is_listed_and_can_be_read_under_its_usual_name(tmp_path, wumpus):
    rows = [replace(r, topic="/deal") if r.topic == "/board" else r for r in moved(wumpus, "")]
    file = write_mcap(tmp_path / "bag.mcap", rows)

    run = womper("replay", file)

    assert run.returncode == 2 and "/deal (womper/msg/Board" in run.stderr
    assert_won_as_recorded(file, wumpus, arguments=["--remap", "/deal:=/board"])


def test_with_no_status_flags_give_the_settings(tmp_path, wumpus):
    file = write_mcap(tmp_path / "bag.mcap", [row for row in wumpus if "Status" not in row.type])

    run = womper("replay", file)

    assert run.returncode == 1 and "status" in run.stderr and "--policy" in run.stderr
    assert_won_as_recorded(file, wumpus, arguments=["--policy", "rules"])


def test_a_bag_with_inputs_alone_is_not_the_same(tmp_path, wumpus):
    file = write_mcap(tmp_path / "bag.mcap", on(wumpus, "board") + on(wumpus, "percept"))

    run = womper("replay", file)

    assert run.returncode == 2 and "nothing to compare" in run.stderr


def test_a_whole_bag_of_half_a_game_is_not_the_same(tmp_path, wumpus):
    file = write_mcap(tmp_path / "bag.mcap", wumpus[: len(wumpus) // 2])

    assert replay(file, code=2) == replay(file, "--allow-partial")


def test_a_message_that_cannot_be_decoded_is_named(tmp_path, wumpus):
    third = on(wumpus, "percept")[2]
    rows = [replace(row, data=row.data[:22]) if row is third else row for row in wumpus]

    run = womper("replay", write_mcap(tmp_path / "bag.mcap", rows))

    assert run.returncode == 2 and f"message 3 on {third.topic}" in run.stderr


def test_control_characters_never_reach_the_terminal(tmp_path, wumpus):
    nasty = "\x1b[2J\x07\x9b\u202e"
    commands = [row.changed(robot=nasty, reason=nasty) for row in on(wumpus, "command")]
    others = [row for row in wumpus if row not in on(wumpus, "command")]
    bad_board = on(wumpus, "board")[0].changed(game=2, rows=[nasty])
    bags = [
        moved(others + commands, f"/{nasty}"),
        [bad_board, *on(wumpus, "command")],
        [row.changed(policy=nasty) if "Status" in row.type else row for row in wumpus],
        [Row(f"/{nasty}\0", nasty, "", 0, b"")],
    ]
    for rows in bags:
        file = write_mcap(tmp_path / "bag.mcap", rows)
        for run in [womper("replay", file), womper("replay", file, "--json")]:
            assert run.returncode in (1, 2) and "u{1b}" in run.stdout + run.stderr
            assert not set("\x1b\x07\x9b\u202e\0") & set(run.stdout + run.stderr)


def test_a_full_disk_is_a_clear_error(tmp_path):
    if not os.environ.get("WOMPER_PRIVATE_NETWORK"):
        pytest.skip("mounting a small disk needs the private namespace of scripts/test")
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8k", "small", tmp_path], check=True)
    try:
        run = womper("play", WORLDS / "arena.txt", "--record", tmp_path / "run")
    finally:
        subprocess.run(["umount", tmp_path], check=True)

    assert run.returncode == 2
    assert f"cannot record to {tmp_path / 'run'}: No space left on device" in run.stderr
