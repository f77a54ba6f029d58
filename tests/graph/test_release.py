"""The nodes still take what each release took, and answer as it did.

tests/data/release has the files of format version 1, and tests/data/release_2 those that are new or
changed in version 2.
"""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest
import yaml
from bags import read_rows
from fake_robot import FakeRobot, move
from geometry_msgs.msg import PoseStamped
from harness import LATCHED, ROOT, AgentClient, wait_for
from page_client import PageClient
from std_msgs.msg import Bool
from std_srvs.srv import Trigger
from womper.msg import Board, Control, RobotState

RELEASES = [ROOT / "tests" / "data" / name for name in ("release", "release_2")]
FIRST, SECOND = RELEASES
NOT_PARAMETERS = ("ros_gz_bridge.yaml", "fleet.yaml")
MASKS = {"<text>": (str,), "<number>": (int, float), "<text or null>": (str, type(None))}


def answers(release, name):
    return json.loads((release / name).read_text())


def each_released(pattern, but=()):
    """Runs a test on each such file of each release."""
    files = [file for release in RELEASES for file in sorted(release.glob(pattern))]
    files = [file for file in files if file.name not in but]
    assert files, pattern
    names = [str(file.relative_to(FIRST.parent)) for file in files]
    return pytest.mark.parametrize("file", files, ids=names)


def todays(file):
    return ROOT / file.parent.name / file.name


def includes(now, released):
    """Whether `now` has everything that `released` has. It may have more keys."""
    if isinstance(released, dict):
        return isinstance(now, dict) and all(
            key in now and includes(now[key], old) for key, old in released.items()
        )
    if isinstance(released, list):
        is_as_long = isinstance(now, list) and len(now) == len(released)
        return is_as_long and all(map(includes, now, released))
    return type(now) in MASKS[released] if released in MASKS else now == released


def blocks(file):
    return {
        key: block["ros__parameters"] for key, block in yaml.safe_load(file.read_text()).items()
    }


def launch_arguments(file):
    """Each argument that a launch file or one that it includes declares, with its default."""
    found = {}
    if file.suffix == ".py":
        for call in ast.walk(ast.parse(file.read_text())):
            if isinstance(call, ast.Call) and ast.unparse(call.func) == "DeclareLaunchArgument":
                given = {word.arg: ast.unparse(word.value) for word in call.keywords}
                found[ast.literal_eval(call.args[0])] = given.get("default_value")
        return found
    for element in ElementTree.parse(file).getroot():
        if element.tag == "arg":
            found.setdefault(element.get("name"), element.get("default"))
        for include in element.iter("include"):
            given = {arg.get("name"): arg.get("value") for arg in include}
            included = file.with_name(include.get("file").rsplit("/", 1)[1])
            found = launch_arguments(included) | given | found
    return found


@pytest.mark.parametrize(
    ("node", "released"),
    [
        pytest.param(node, defaults, id=f"{release.name}/{node}")
        for release in RELEASES
        for node, defaults in answers(release, "node_parameters.json").items()
    ],
)
def test_a_node_keeps_its_parameters_and_their_defaults(node, released):
    try:
        usage = subprocess.check_output([node, "--help"], text=True)
    except FileNotFoundError:
        assert node == "gazebo_bridge_node"
        pytest.skip("built without Gazebo")

    lines = (line.strip().split(": ", 1) for line in usage.splitlines() if line.startswith("  "))
    defaults = {name: json.loads(value) for name, value in lines}
    assert {name: defaults.get(name) for name in released} == released


@each_released("config/*.yaml")
def test_a_shipped_parameter_file_keeps_its_values(file):
    old, new = file, todays(file)
    if file.name == "fleet.yaml":
        fleet = yaml.safe_load(old.read_text())
        # Its settings only repeated the driver's defaults, and overruled a parameter file's.
        defaults = answers(file.parents[1], "node_parameters.json")["driver_node"]
        assert includes(defaults, fleet.pop("settings"))
        assert includes(yaml.safe_load(new.read_text()), fleet)
        return
    if file.name == "ros_gz_bridge.yaml":
        bridged = yaml.safe_load(new.read_text())
        assert [topic for topic in yaml.safe_load(old.read_text()) if topic not in bridged] == []
        return
    for key, values in blocks(old).items():
        assert {parameter: blocks(new)[key].get(parameter) for parameter in values} == values


@each_released("config/*.yaml", but=NOT_PARAMETERS)
def test_a_copy_of_a_released_parameter_file_still_sets_every_node(graph, file):
    defaults = answers(file.parents[1], "node_parameters.json")
    nodes = ("agent_node", "driver_node", "watchdog_node")
    for node in nodes:
        graph.start(node, "--params-file", file)

    for node in nodes:
        given = blocks(file).get("/**", {}) | blocks(file).get(f"/**/{node}", {})
        expected = {key: given.get(key, default) for key, default in defaults[node].items()}
        assert graph.parameters(node, list(expected)) == expected


@each_released("launch/*.launch.*")
def test_a_launch_file_keeps_its_arguments_and_their_defaults(file):
    old, new = launch_arguments(file), launch_arguments(todays(file))

    assert old
    assert {argument: new.get(argument, "gone") for argument in old} == old


@each_released("launch/loopback.launch.xml")
def test_a_copy_of_a_released_launch_file_still_wins(launch, file):
    world = FIRST / "worlds" / "arena.txt"

    process = launch(file, world=world, real_time_factor=10, exit_when_done="true")

    assert process.wait() == 0
    assert "games won: 1 of 1" in process.output


def test_the_released_rclpy_example_still_wins(graph):
    graph.start("agent_node")
    example = FIRST / "examples" / "wumpus_client.py"

    client = graph.run(sys.executable, example, "--ros-args", "-r", f"__ns:={graph.namespace}")

    assert client.wait() == 0


def test_the_released_rclpy_agent_still_wins(graph):
    example = SECOND / "examples" / "rclpy_agent.py"
    graph.run(sys.executable, example, "--ros-args", "-r", f"__ns:={graph.namespace}")

    referee = graph.start(
        "referee_node", world="..W/G../..P", acknowledge=True, exit_when_done=True
    )

    assert referee.wait() == 0


def test_the_released_starter_agent_still_wins_as_the_nodes_program(graph):
    example = SECOND / "examples" / "starter_agent.py"
    graph.start("agent_node", "-p", f"program:={sys.executable} {example}", program_time_limit=60.0)
    world = SECOND / "worlds" / "first_gold.txt"

    referee = graph.start("referee_node", world=world, acknowledge=True, exit_when_done=True)

    assert referee.wait() == 0


def test_every_message_of_the_released_fleets_day_still_decodes(ros):
    bag = SECOND / "bags" / "fleet_day"
    recorded = yaml.safe_load((bag / "metadata.yaml").read_text())["rosbag2_bagfile_information"]

    messages = [row.message for row in read_rows(bag)]

    assert len(messages) == recorded["message_count"]


@pytest.mark.parametrize("name", ["config/fleet.yaml", "fleets/every_field.yaml"])
def test_a_released_fleet_file_gives_the_same_drivers_and_tags(graph, name):
    graph.start("fleet_node", fleet=SECOND / name, localization="camera")

    for node, released in answers(SECOND, "fleets.json")[name]["nodes"].items():
        assert graph.parameters(node, list(released)) == released


@pytest.mark.parametrize("name", ["config/fleet.yaml", "fleets/every_field.yaml"])
def test_a_released_fleet_file_gives_the_same_homes(graph, name):
    graph.start("simulator_node", fleet=SECOND / name)

    for robot, home in answers(SECOND, "fleets.json")[name]["homes"].items():
        place = graph.listen(PoseStamped, f"{robot}/true_pose").first().pose.position
        assert [place.x, place.y] == pytest.approx(home, abs=0.01), robot


def restore(graph, name):
    """A `state_dir` as the release's nodes left it, but fresh, and named for this graph."""
    (file,) = (SECOND / "state" / name).iterdir()
    ours = f"domain_{os.environ['ROS_DOMAIN_ID']}{graph.namespace.replace('/', '.')}"
    folder = graph.folder / "state"
    folder.mkdir()
    shutil.copyfile(file, folder / re.sub(r"^domain_\d+\.lab", ours, file.name))
    return folder


def test_a_watchdog_keeps_a_released_stop(graph):
    graph.start("watchdog_node", state_dir=restore(graph, "stopped"))

    assert graph.listen(Bool, "remembered_stop", LATCHED).first(data=True)


def test_a_driver_keeps_a_released_stop(graph):
    graph.start("driver_node", state_dir=restore(graph, "stopped"))

    assert graph.listen(RobotState, "robot_state").first(stopped=True)


@pytest.mark.parametrize("end", ["driver_killed", "driver_interrupted", "driver_at_rest"])
def test_a_driver_waits_for_anchor_where_a_released_one_has_driven(graph, end):
    # Its odometry is not where the released driver was anchored, and its clock is later.
    robot = FakeRobot(graph)
    graph.start("driver_node", use_sim_time=True, state_dir=restore(graph, end))

    assert not robot.result(move(episode=2)).ok
    assert robot.travelled == 0

    assert graph.call(Trigger, "anchor").success
    robot.set_off(move(episode=3))


@pytest.mark.parametrize("end", ["driver_killed", "driver_interrupted", "driver_at_rest"])
def test_only_a_released_driver_at_rest_lets_a_robot_on_its_start_drive_again(graph, end):
    robot = FakeRobot(graph, start=(1.0, 2.0, 0.5))
    graph.start("driver_node", use_sim_time=True, state_dir=restore(graph, end))

    assert robot.result(move(episode=2, tiles=0.2)).ok == (end == "driver_at_rest")


def test_an_agent_keeps_a_released_pause_and_abort(graph):
    controls = graph.listen(Control, "control", LATCHED)
    client = AgentClient(graph)
    graph.start("agent_node", state_dir=restore(graph, "aborted_and_paused"))

    assert list(controls.first(paused=True).ended_episodes) == [41]
    board = Board(episode=42, game=Board.HOT_SPOT, rows=[".GR.", "....", "....", "...."])
    client.statuses.first(lambda: client.boards.publish(board), episode=42)
    wait_for(lambda: len(client.statuses.having(episode=42)) > 2, "the status to be repeated")
    assert not client.commands

    assert graph.call(Trigger, "resume").success
    client.commands.first(episode=42, step=1)


def start_open_day(graph):
    fleet = SECOND / "fleets" / "pair.yaml"
    graph.start("agent_node", use_sim_time=True)
    graph.start("simulator_node", fleet=fleet, real_time_factor=10)
    graph.start("referee_node", fleet=fleet, use_sim_time=True)
    # With a host name, control needs the token.
    return PageClient(graph, fleet=fleet, host_name="localhost")


def names_in(graph):
    """The type of each topic and service in the graph's namespace."""
    found = graph.node.get_topic_names_and_types() + graph.node.get_service_names_and_types()
    start = f"{graph.namespace}/"
    return {name.removeprefix(start): kinds[0] for name, kinds in found if name.startswith(start)}


def test_topics_and_services_keep_their_names_and_types(graph):
    released = answers(SECOND, "topics_and_services.json")
    start_open_day(graph)

    wait_to_include(lambda: names_in(graph), released, "the graph")


def wait_to_include(look, released, what):
    try:
        wait_for(lambda: includes(look(), released), what)
    except AssertionError:
        pytest.fail(f"{what} no longer has\n{released}\nbut\n{look()}")


def page_state(page):
    status, text = page.fetch("/state", headers={"Authorization": f"Bearer {page.token}"})
    return json.loads(text) if status == 200 else None


def send(page, step):
    """Sends a request of page.json, with the numbers that the page shows now."""
    method, path = step["request"].split()
    body = json.dumps(step["json"]) if "json" in step else step.get("body", "")
    if '"<stop>"' in body:
        body = body.replace('"<stop>"', str(page.state()["stopNumber"]))
    if '"<question>"' in body:
        body = body.replace('"<question>"', str(page.state()["question"]["number"]))
    usual = {"Content-Type": "application/json", "Authorization": f"Bearer {page.token}"}
    connection = page.connect()
    try:
        connection.request(method, path, body.encode(), usual | step.get("headers", {}))
        response = connection.getresponse()
        kind = response.headers.get_content_type()
        answer = json.load(response) if kind == "application/json" else None
        return {"status": response.status, "type": kind, "json": answer}
    finally:
        connection.close()


SENT_ONCE = {"stop", "release", "pause", "resume", "abort", "answer"}


def test_the_page_keeps_its_routes_and_its_state(graph):
    page = start_open_day(graph)

    for step in answers(SECOND, "page.json"):
        what = f"{step['request']} {step.get('json', '')}"
        is_sent_once = step.get("json", {}).get("do") in SENT_ONCE
        if step["answer"]["status"] == 200 and not is_sent_once:
            # It is refused until the nodes have found each other, and the robots stand still.
            wait_to_include(lambda step=step: send(page, step), step["answer"], what)
        else:
            answer = send(page, step)
            assert includes(answer, step["answer"]), f"{what}: {answer}"
        if "then" in step:
            wait_to_include(lambda: page_state(page), step["then"], f"the state after {what}")
