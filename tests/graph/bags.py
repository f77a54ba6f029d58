"""Reads bags with the `mcap` and `rosbags` packages, which share no code with ours."""

import importlib
import json
import subprocess
from dataclasses import dataclass, replace

import yaml
from harness import ROOT
from mcap.reader import make_reader
from mcap_ros2.decoder import DecoderFactory
from rclpy.serialization import deserialize_message, serialize_message
from rosbags.highlevel import AnyReader

FIXTURES = ROOT / "tests" / "data" / "bags"


@dataclass(frozen=True)
class Row:
    """One recorded message."""

    topic: str
    type: str
    definition: str
    time: int
    data: bytes

    @property
    def message(self):
        """As rmw decodes it."""
        package, _, name = self.type.split("/")
        kind = getattr(importlib.import_module(f"{package}.msg"), name)
        return deserialize_message(self.data, kind)

    def changed(self, **fields):
        message = self.message
        for name, value in fields.items():
            setattr(message, name, value)
        return replace(self, data=serialize_message(message))


def read_rows(folder):
    with AnyReader([folder]) as reader:
        return [
            Row(c.topic, c.msgtype, c.msgdef.data, time, bytes(data))
            for c, time, data in reader.messages()
        ]


def on(rows, name):
    return [row for row in rows if row.topic.endswith(f"/{name}")]


def plain(value, like):
    """A decoded message as lists and scalars, by the fields that rosidl gave `like`."""
    if hasattr(like, "get_fields_and_field_types"):
        names = like.get_fields_and_field_types()
        return [plain(getattr(value, name), getattr(like, name)) for name in names]
    # Only rclpy gives a field of the type `byte` as bytes.
    if isinstance(like, bytes):
        return value[0] if isinstance(value, bytes) else value
    if hasattr(like, "__len__") and not isinstance(like, str):
        return [plain(*pair) for pair in zip(value, like, strict=True)]
    return value


def decode_with_every_reader(folder):
    """Checks that both packages, from the bag's own definitions, decode what rmw does."""
    rows = read_rows(folder)
    with AnyReader([folder]) as reader:
        by_rosbags = [reader.deserialize(data, c.msgtype) for c, _, data in reader.messages()]
        assert reader.message_count == len(rows)
    (file,) = folder.glob("*.mcap")
    with open(file, "rb") as stream:
        reader = make_reader(stream, validate_crcs=True, decoder_factories=[DecoderFactory()])
        by_mcap = [decoded for *_, decoded in reader.iter_decoded_messages()]
    for row, first, second in zip(rows, by_rosbags, by_mcap, strict=True):
        like = row.message
        assert plain(first, like) == plain(second, like) == plain(like, like)
    return rows


def womper(*arguments):
    command = ["womper", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def replay(bag, *arguments, code=0):
    """Returns what `womper replay` says of each game."""
    run = womper("replay", bag, "--json", *arguments)
    assert run.returncode == code, run.stdout + run.stderr
    return [line["game"] for line in map(json.loads, run.stdout.splitlines()) if "game" in line]


def recorded_topics(bag):
    """What the recorder has flushed so far, but for the logs, which every graph has."""
    if not (bag / "metadata.yaml").exists():
        return {}
    info = yaml.safe_load((bag / "metadata.yaml").read_text())["rosbag2_bagfile_information"]
    topics = [topic["topic_metadata"] for topic in info["topics_with_message_count"]]
    return {topic["name"]: topic for topic in topics if topic["name"] != "/rosout"}
