"""The nodes still take what release 0.1.0 took. Its files are in tests/data/release."""

import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest
import yaml
from harness import ROOT

RELEASE = ROOT / "tests" / "data" / "release"
PARAMETERS = json.loads((RELEASE / "node_parameters.json").read_text())
CONFIGS = sorted(path.name for path in (RELEASE / "config").glob("*.yaml"))


def blocks(file):
    return {
        key: block["ros__parameters"] for key, block in yaml.safe_load(file.read_text()).items()
    }


def launch_arguments(file):
    """Each argument that a launch file or one that it includes declares, with its default."""
    found = {}
    for element in ElementTree.parse(file).getroot():
        if element.tag == "arg":
            found.setdefault(element.get("name"), element.get("default"))
        for include in element.iter("include"):
            given = {arg.get("name"): arg.get("value") for arg in include}
            included = file.with_name(include.get("file").rsplit("/", 1)[1])
            found = launch_arguments(included) | given | found
    return found


@pytest.mark.parametrize("node", PARAMETERS)
def test_a_node_keeps_its_parameters_and_their_defaults(node):
    try:
        usage = subprocess.check_output([node, "--help"], text=True)
    except FileNotFoundError:
        assert node == "gazebo_bridge_node"
        pytest.skip("built without Gazebo")

    lines = (line.strip().split(": ", 1) for line in usage.splitlines() if line.startswith("  "))
    defaults = {name: json.loads(value) for name, value in lines}
    assert {name: defaults.get(name) for name in PARAMETERS[node]} == PARAMETERS[node]


@pytest.mark.parametrize("name", CONFIGS)
def test_a_shipped_parameter_file_keeps_its_values(name):
    old, new = RELEASE / "config" / name, ROOT / "config" / name
    if name == "ros_gz_bridge.yaml":
        bridged = yaml.safe_load(new.read_text())
        assert [topic for topic in yaml.safe_load(old.read_text()) if topic not in bridged] == []
        return
    for key, values in blocks(old).items():
        assert {parameter: blocks(new)[key].get(parameter) for parameter in values} == values


@pytest.mark.parametrize("name", [name for name in CONFIGS if name != "ros_gz_bridge.yaml"])
def test_a_copy_of_a_released_parameter_file_still_sets_every_node(graph, name):
    file = RELEASE / "config" / name
    nodes = ("agent_node", "driver_node", "watchdog_node")
    for node in nodes:
        graph.start(node, "--params-file", file)

    for node in nodes:
        given = blocks(file).get("/**", {}) | blocks(file).get(f"/**/{node}", {})
        expected = {key: given.get(key, default) for key, default in PARAMETERS[node].items()}
        assert graph.parameters(node, list(expected)) == expected


@pytest.mark.parametrize("name", sorted(path.name for path in (RELEASE / "launch").iterdir()))
def test_a_launch_file_keeps_its_arguments_and_their_defaults(name):
    old, new = (launch_arguments(root / "launch" / name) for root in (RELEASE, ROOT))

    assert old
    assert {argument: new.get(argument, "gone") for argument in old} == old


def test_a_copy_of_a_released_launch_file_still_wins(launch):
    file, world = RELEASE / "launch" / "loopback.launch.xml", RELEASE / "worlds" / "arena.txt"

    process = launch(file, world=world, real_time_factor=10, exit_when_done="true")

    assert process.wait() == 0
    assert "games won: 1 of 1" in process.output


def test_the_released_rclpy_example_still_wins(graph):
    graph.start("agent_node")
    example = RELEASE / "examples" / "wumpus_client.py"

    client = graph.run(sys.executable, example, "--ros-args", "-r", f"__ns:={graph.namespace}")

    assert client.wait() == 0
