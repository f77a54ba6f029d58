"""The files that earlier releases wrote or read still open. Those that need no ROS are in
tests/stored.rs."""

import os
import shutil

import pytest
import yaml
from fake_robot import FakeRobot, move
from geometry_msgs.msg import PoseStamped
from harness import LATCHED, ROOT, AgentClient, wait_for
from std_msgs.msg import Bool
from std_srvs.srv import Trigger
from womper.msg import Board, Control, RobotState, Stop

STORED = ROOT / "tests" / "data" / "stored"
EVERY_FIELD = STORED / "2" / "fleets" / "every_field.yaml"


def each_stored(pattern):
    paths = sorted(STORED.glob(pattern))
    assert paths, pattern
    return pytest.mark.parametrize("path", paths, ids=lambda path: str(path.relative_to(STORED)))


@each_stored("*/parameters/*.yaml")
def test_a_parameter_file_still_sets_its_node(graph, path):
    blocks = {key: it["ros__parameters"] for key, it in yaml.safe_load(path.read_text()).items()}
    for node in ("agent_node", "driver_node", "watchdog_node"):
        graph.start(node, "--params-file", path)

    node = "agent_node" if "/**/agent_node" in blocks else "driver_node"
    given = blocks.get("/**", {}) | blocks.get(f"/**/{node}", {})
    assert graph.parameters(node, list(given)) == given
    graph.parameters("watchdog_node", ["stamped_cmd_vel"])
    assert all(process.alive for process in graph.processes)


def test_a_fleet_file_gives_the_same_drivers_and_tags(graph):
    graph.start("fleet_node", fleet=EVERY_FIELD, localization="camera")

    names = ["robot", "max_linear_speed", "max_angular_speed", "stamped_cmd_vel"]
    for namespace, values in {
        "lab/one": ["ada", 0.15, 1.0, False],
        "/released_bo": ["bo", 0.15, 1.0, False],
        "cy": ["cy", 0.25, 1.0, True],
        "di": ["di", 0.15, 1.0, False],
    }.items():
        assert list(graph.parameters(f"{namespace}/driver_node", names).values()) == values
    assert graph.parameters("cy/watchdog_node", ["stamped_cmd_vel"]) == {"stamped_cmd_vel": True}
    assert graph.parameters("camera_node", ["tags"]) == {"tags": [10, 17, 12, 30]}


def test_a_fleet_file_gives_the_same_homes(graph):
    graph.start("simulator_node", fleet=EVERY_FIELD)

    homes = {"ada": [1.0, 1.5], "bo": [0.0, -0.5], "cy": [0.5, -0.5], "di": [1.0, -0.5]}
    for robot, home in homes.items():
        place = graph.listen(PoseStamped, f"{robot}/true_pose").first().pose.position
        assert [place.x, place.y] == pytest.approx(home, abs=0.01), robot


@each_stored("*/bags/*")
def test_a_bags_robot_states_are_played_as_todays_message(graph, path):
    states = graph.listen(RobotState, "robot_state")

    graph.start("player_node", bag=path, topics="[robot_state]", wait_for_agent=False)

    assert states.first(located=True).robot


def restore(graph, state):
    """A `state_dir` as the old nodes left it, but fresh, and named for this graph."""
    ours = f"domain_{os.environ['ROS_DOMAIN_ID']}{graph.namespace.replace('/', '.')}"
    folder = graph.folder / "state"
    folder.mkdir()
    for file in state.iterdir():
        shutil.copyfile(file, folder / file.name.replace("domain_51.lab", ours))
    return folder


@each_stored("*/state/stopped")
@pytest.mark.parametrize("node", ["driver_node", "agent_node"])
def test_an_emergency_stop_is_still_held(graph, node, path):
    graph.start(node, state_dir=restore(graph, path))

    assert graph.listen(Bool, "stopped", LATCHED).first().data


def test_a_named_stop_is_held_until_its_source_releases_it(graph):
    stopped, stops = graph.listen(Bool, "stopped", LATCHED), graph.publisher(Stop, "stop")
    graph.start("driver_node", state_dir=restore(graph, STORED / "3" / "state" / "button_held"))
    assert stopped.first().data

    # The file also has a stop of `door`, which was released.
    stopped.first(lambda: stops.publish(Stop(source="button", number=6)), data=False)


def test_a_released_stop_holds_nothing(graph):
    graph.start("driver_node", state_dir=restore(graph, STORED / "3" / "state" / "door_released"))

    assert not graph.listen(Bool, "stopped", LATCHED).first().data


@each_stored("*/state/driver_*")
def test_a_driver_that_has_driven_asks_for_its_anchor(graph, path):
    # The odometry is just where the old driver was anchored.
    robot = FakeRobot(graph, start=(1.0, 2.0, 0.5))
    graph.start("driver_node", use_sim_time=True, state_dir=restore(graph, path))

    result = robot.result(move(episode=2))
    assert not result.ok and "anchor" in result.reason
    assert robot.travelled == 0

    assert graph.call(Trigger, "anchor").success
    robot.set_off(move(episode=3))


@each_stored("*/state/aborted_and_paused")
def test_an_agent_keeps_its_pause_and_abort(graph, path):
    controls = graph.listen(Control, "internal/control", LATCHED)
    client = AgentClient(graph)
    graph.start("agent_node", state_dir=restore(graph, path))

    assert list(controls.first(paused=True).ended_episodes) == [41]
    board = Board(episode=42, game=Board.HOT_SPOT, rows=[".GR.", "....", "....", "...."])
    client.statuses.first(lambda: client.boards.publish(board), episode=42)
    wait_for(lambda: len(client.statuses.having(episode=42)) > 2, "the status to be repeated")
    assert not client.commands

    assert graph.call(Trigger, "resume").success
    client.commands.first(episode=42, step=1)
