"""`recorder_node` and `player_node`, in live graphs."""

import os
import resource
import signal
import subprocess
import time

import pytest
import yaml
from bags import FIXTURES, decode_with_every_reader, on, read_rows, recorded_topics, replay
from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped, Twist, TwistStamped
from harness import BEST_EFFORT, LATCHED, RELIABLE, TIMEOUT, WORLDS, AgentClient, wait_for
from mcap.exceptions import EndOfFile
from mcap.records import Channel, Message
from mcap.stream_reader import StreamReader
from nav_msgs.msg import Odometry
from rclpy.duration import Duration
from rclpy.qos import QoSProfile
from rclpy.serialization import deserialize_message
from rosgraph_msgs.msg import Clock
from std_msgs.msg import Bool
from std_srvs.srv import Trigger
from womper.msg import Board, Command, CommandResult, Percept, Status

BAGS = sorted(path for path in FIXTURES.iterdir() if path.is_dir())


def order(command):
    fields = ["episode", "step", "robot", "action", "distance", "angle", "x", "y", "yaw", "leg"]
    return tuple(getattr(command, field) for field in fields)


@pytest.mark.parametrize(
    ("file", "arguments", "latched"),
    [
        ("wumpus.launch.xml", {"world": WORLDS / "arena.txt", "policy": "rules"}, "belief"),
        ("hot_spot.launch.xml", {"board": WORLDS / "fleet.txt"}, "plan"),
    ],
)
def test_the_record_argument_records_a_whole_game(launch, tmp_path, file, arguments, latched):
    bag = tmp_path / "run"

    assert launch(file, exit_when_done="true", record=bag, **arguments).wait() == 0

    assert [(game["state"], game["gaps"]) for game in replay(bag)] == [("won", [])]
    assert on(decode_with_every_reader(bag), latched)


def test_a_quick_series_of_games_is_recorded_whole(graph, tmp_path):
    recorder = graph.start("recorder_node", bag=tmp_path / "run")
    graph.start("agent_node", policy="rules")
    referee = graph.start(
        "referee_node", acknowledge=True, games=50, observers=1, exit_when_done=True, pits=2
    )
    referee.wait()

    assert recorder.stop(signal.SIGTERM) == 0
    games = replay(tmp_path / "run")
    assert len(games) == 50 and all(game["same_commands"] and not game["gaps"] for game in games)


def test_a_typed_board_and_a_reset_are_replayed(graph, tmp_path):
    bag = tmp_path / "run"
    recorder = graph.start("recorder_node", bag=bag)
    graph.start("agent_node")
    client = AgentClient(graph)
    # Each node has two subscriptions that match a reliable publisher.
    graph.discover(
        lambda: client.results.get_subscription_count() == 4, "the agent and the recorder"
    )
    wait_for(lambda: recorded_topics(bag), "the agent's status in the bag")
    episodes = []
    for _ in range(2):
        graph.call(Trigger, "reset")
        episodes.append(client.start(Board(game=Board.HOT_SPOT, rows=[".GR.", *["...."] * 3])))
        client.acknowledge_to_the_end(episodes[-1].episode)
    recorder.stop()

    found = [(game["episode"], game["state"]) for game in replay(bag)]
    assert found == [(first.episode, "won") for first in episodes]


def test_robot_topics_are_recorded_from_any_publisher_with_their_qos(graph, tmp_path):
    odometry = Odometry(child_frame_id="base")
    odometry.twist.covariance[35] = 0.25
    sent = {
        "emergency_stop": (Bool(data=True), LATCHED),
        "percept": (Percept(step=3), BEST_EFFORT),
        "/clock": (Clock(), BEST_EFFORT),
        "odom": (odometry, BEST_EFFORT),
        "cmd_vel": (Twist(), RELIABLE),
        "red/cmd_vel": (TwistStamped(), RELIABLE),
        "amcl_pose": (PoseWithCovarianceStamped(), LATCHED),
        "/mocap": (PoseStamped(), BEST_EFFORT),
    }
    publishers = [(graph.publisher(type(m), name, qos), m) for name, (m, qos) in sent.items()]
    expected = {publisher.topic_name: message for publisher, message in publishers}
    # The latched stop is sent once, before the recorder starts.
    publishers[0][0].publish(publishers[0][1])
    bag = tmp_path / "run"
    recorder = graph.start("recorder_node", bag=bag, topics="[amcl_pose, /mocap]")

    def send():
        for publisher, message in publishers[1:]:
            publisher.publish(message)

    wait_for(lambda: recorded_topics(bag).keys() == expected.keys(), "every topic", meanwhile=send)
    assert recorder.stop() == 0

    rows = decode_with_every_reader(bag)
    assert {row.topic: row.message for row in rows if row.topic != "/rosout"} == expected
    assert len(on(rows, "emergency_stop")) == 1
    for name, offer in [("odom", (2, 2)), ("amcl_pose", (1, 1))]:
        topic = recorded_topics(bag)[f"{graph.namespace}/{name}"]
        (profile,) = yaml.safe_load(topic["offered_qos_profiles"])
        assert (profile["reliability"], profile["durability"]) == offer


def test_a_killed_recorder_loses_at_most_its_last_second(graph, tmp_path):
    bag = tmp_path / "run"
    recorder = graph.start("recorder_node", bag=bag)
    percepts = graph.publisher(Percept, "percept")
    wait_for(lambda: recorded_topics(bag), "a flush", meanwhile=lambda: percepts.publish(Percept()))
    sent_at = []
    for step in range(1, 101):
        percepts.publish(Percept(step=step))
        sent_at.append(time.monotonic())
        time.sleep(0.02)
    killed_at = time.monotonic()
    recorder.stop(signal.SIGKILL)

    kept, topics = [], {}
    with pytest.raises(EndOfFile):
        for record in StreamReader(str(bag / "run_0.mcap"), validate_crcs=True).records:
            if isinstance(record, Channel):
                topics[record.id] = record.topic
            elif isinstance(record, Message) and topics[record.channel_id] == percepts.topic_name:
                kept.append(deserialize_message(record.data, Percept).step)
    due = [step for step, at in enumerate(sent_at, 1) if at < killed_at - 1]
    assert [step for step in kept if step][: len(due)] == due


def test_the_recorder_refuses_an_existing_folder(graph, tmp_path):
    recorder = graph.start("recorder_node", bag=tmp_path)

    assert recorder.wait() == 2 and "already exists" in recorder.output


def test_the_recorder_stops_on_a_full_disk_and_says_so(graph, tmp_path):
    if not os.environ.get("WOMPER_PRIVATE_NETWORK"):
        pytest.skip("mounting a small disk needs the private namespace of scripts/test")
    disk = tmp_path / "disk"
    disk.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=16k", "small", disk], check=True)
    try:
        recorder = graph.start("recorder_node", bag=disk / "run")
        odom = graph.publisher(Odometry, "odom")
        recorder.wait_for_output("No space left", meanwhile=lambda: odom.publish(Odometry()))
        assert recorder.wait() == 2
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


def test_the_recorder_fails_if_there_is_no_room_for_the_bags_index(graph, tmp_path):
    bag = tmp_path / "run"
    odometry = graph.publisher(Odometry, "odom", LATCHED)
    for _ in range(20):
        odometry.publish(Odometry())
    recorder = graph.start("recorder_node", bag=bag)
    metadata = bag / "metadata.yaml"
    wait_for(lambda: metadata.exists() and "message_count: 20" in metadata.read_text(), "a flush")

    room = (bag / "run_0.mcap").stat().st_size
    resource.prlimit(recorder.popen.pid, resource.RLIMIT_FSIZE, (room, room))

    assert recorder.stop() == 2 and "File too large" in recorder.output


def test_a_burst_is_recorded_whole(graph, tmp_path):
    bag = tmp_path / "run"
    recorder = graph.start("recorder_node", bag=bag)
    percepts = graph.publisher(Percept, "percept", QoSProfile(depth=10_000))
    graph.discover(lambda: percepts.get_subscription_count() == 2, "the recorder")
    wait_for(lambda: recorded_topics(bag), "a flush", meanwhile=lambda: percepts.publish(Percept()))

    for step in range(1, 10_001):
        percepts.publish(Percept(step=step))
    assert percepts.wait_for_all_acked(Duration(seconds=TIMEOUT))

    assert recorder.stop() == 0
    steps = [row.message.step for row in on(read_rows(bag), "percept") if row.message.step]
    assert sorted(steps) == list(range(1, 10_001))


@pytest.mark.parametrize("bag", BAGS, ids=lambda bag: bag.name)
def test_a_played_bag_gets_its_recorded_commands_from_the_real_agent(graph, bag):
    rows = read_rows(bag)
    settings = on(rows, "status")[0].message
    commands = graph.listen(Command, "command")
    statuses = graph.listen(Status, "status", LATCHED)
    clock = graph.listen(Clock, "clock")
    graph.start(
        "agent_node", policy=settings.policy, probe_shots=settings.probe_shots, use_sim_time=True
    )
    graph.discover(lambda: graph.node.count_publishers("command"), "the agent")
    seconds = (rows[-1].time - rows[0].time) / 1e9

    player = graph.start("player_node", bag=bag, rate=max(1.0, seconds / 4))

    assert player.wait() == 0
    statuses.first(state=Status.WON)
    recorded = [row.message for row in on(rows, "command")]
    for command in recorded:
        command.episode = 1_000_000_000 + command.episode % 100_000
    assert set(map(order, commands)) == set(map(order, recorded))
    if recorded := [row.message for row in on(rows, "clock")]:
        assert clock[-1] == recorded[-1]
    else:
        assert rows[0].time // 10**9 <= clock[-1].clock.sec <= rows[-1].time // 10**9 + 1


def test_the_player_moves_no_robot_unless_it_is_told_to(graph):
    wumpus = {"bag": FIXTURES / "wumpus", "rate": 5}
    commands, boards = graph.listen(Command, "command"), graph.listen(Board, "board")
    graph.publisher(Status, "status", LATCHED).publish(Status())

    player = graph.start("player_node", topics="[command]", **wumpus)
    assert player.wait() == 2 and "allow_robots" in player.output

    assert graph.start("player_node", **wumpus).wait() == 0
    assert boards and not commands

    boards.clear()
    graph.publisher(CommandResult, "result")
    player = graph.start("player_node", **wumpus)
    assert player.wait() == 2 and "a robot may be listening" in player.output
    assert not boards

    assert graph.start("player_node", topics="[command]", allow_robots=True, **wumpus).wait() == 0
    assert commands
