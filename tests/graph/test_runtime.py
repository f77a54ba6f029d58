"""What every node has: parameter files, /rosout, and subscriptions that hear any publisher."""

import itertools
import shutil

import pytest
from builtin_interfaces.msg import Time
from harness import LATCHED, RELIABLE, wait_for
from nav_msgs.msg import Path
from rcl_interfaces.msg import Log
from rcl_interfaces.srv import GetParameters
from rclpy.event_handler import PublisherEventCallbacks
from rosgraph_msgs.msg import Clock
from womper.msg import Board, Status, Stop

BOARD = Board(episode=7, game=Board.HOT_SPOT, rows=[".GR.", "....", "....", "...."])


def start_with_file(graph, text):
    (graph.folder / "robot.yaml").write_text(text)
    return graph.start("driver_node", "--params-file", graph.folder / "robot.yaml")


@pytest.mark.parametrize("key", ["womper_driver", "/driver_node"])
def test_a_file_that_misses_the_driver_is_refused(graph, key):
    driver = start_with_file(graph, f"{key}:\n  ros__parameters:\n    tile_size: 0.8\n")

    assert driver.wait() == 2
    assert f'robot.yaml sets tile_size to 0.8 under "{key}"' in driver.output


def test_both_blocks_of_a_repeated_key_count(graph):
    driver = start_with_file(
        graph,
        "/**:\n  ros__parameters: {tile_size: 0.8, max_linear_speed: 0.3}\n"
        "/**:\n  ros__parameters: {max_linear_speed: 0.1}\n"
        "amcl:\n  ros__parameters: {base_frame: foot, alpha1: 0.2, alpha2: 0.2}\n",
    )

    values = graph.parameters("driver_node", ["tile_size", "max_linear_speed"])

    assert values == {"tile_size": 0.8, "max_linear_speed": 0.1}
    driver.wait_for_output("sets max_linear_speed twice: 0.1 replaces 0.3")


def test_an_answer_that_cannot_be_delivered_does_not_end_the_parameter_services(graph):
    agent = graph.start("agent_node", policy="rules")
    # Its requests arrive, but no service's answers match its durability.
    deaf = graph.node.create_client(GetParameters, "agent_node/get_parameters", qos_profile=LATCHED)
    agent.wait_for_output(
        "could not send reply", meanwhile=lambda: deaf.call_async(GetParameters.Request())
    )
    graph.node.destroy_client(deaf)

    assert graph.parameters("agent_node", ["policy"]) == {"policy": "rules"}


def test_the_status_goes_on_while_the_simulated_clock_crawls(graph):
    statuses = graph.listen(Status, "status", LATCHED)
    clock = graph.publisher(Clock, "clock")
    graph.start("agent_node", "-r", "/clock:=clock", use_sim_time=True)

    times = (Clock(clock=Time(sec=5, nanosec=nanosec)) for nanosec in itertools.count())
    wait_for(lambda: len(statuses) > 3, "statuses", meanwhile=lambda: clock.publish(next(times)))


def test_the_log_level_applies_to_rosout(graph):
    entries = graph.listen(Log, "/rosout", LATCHED)
    # The repeat is a warning, and "recording to" is information.
    (graph.folder / "f.yaml").write_text("/**:\n  ros__parameters: {bag: a, bag: b}\n")
    bag = graph.folder / "bag"
    options = ["--params-file", graph.folder / "f.yaml", "--log-level", "warn"]
    quiet = graph.start("recorder_node", *options, bag=bag)
    name = f"{graph.namespace[1:]}.recorder_node"
    entries.first(name=name, level=30)
    wait_for(bag.exists, "the bag")

    assert quiet.stop() == 0
    assert {entry.level for entry in entries.having(name=name)} == {30}


def test_rosout_can_be_switched_off(graph):
    statuses = graph.listen(Status, "status", LATCHED)
    graph.start("agent_node", "--disable-rosout-logs")
    statuses.first()

    def topics():
        if graph.has_node("agent_node"):
            found = graph.node.get_publisher_names_and_types_by_node("agent_node", graph.namespace)
            return [name for name, _ in found]
        return []

    wait_for(lambda: f"{graph.namespace}/status" in topics(), "the agent's topics")
    assert "/rosout" not in topics()


def test_a_plain_publisher_gets_no_warning_of_incompatible_qos(graph):
    warnings = []
    callbacks = PublisherEventCallbacks(incompatible_qos=warnings.append)
    boards = graph.node.create_publisher(Board, "board", RELIABLE, event_callbacks=callbacks)
    statuses = graph.listen(Status, "status", LATCHED)
    graph.start("agent_node")

    statuses.first(lambda: boards.publish(BOARD), episode=7)

    assert graph.node.count_subscribers("board") == boards.get_subscription_count()
    assert warnings == []


@pytest.mark.parametrize("remaps", [[], ["-r", "board:=puzzle"]])
def test_a_board_that_was_latched_before_the_agent_started_is_heard(graph, remaps):
    graph.publisher(Board, "puzzle" if remaps else "board", LATCHED).publish(BOARD)
    statuses = graph.listen(Status, "status", LATCHED)

    graph.start("agent_node", *remaps)

    assert statuses.first(episode=7).state == Status.PLAYING


def test_a_link_to_a_node_runs_it_and_a_copy_under_another_name_says_why_not(graph, tmp_path):
    (tmp_path / "link").symlink_to(shutil.which("driver_node"))
    shutil.copy(shutil.which("driver_node"), tmp_path / "copy")

    link, copy = (graph.run(tmp_path / name, "--help") for name in ("link", "copy"))

    assert link.wait() == 0 and "Usage: driver_node" in link.output
    assert copy.wait() == 2 and "must be named after a node: agent_node" in copy.output


def test_a_foreign_shared_parameter_is_ignored_and_a_near_miss_is_not(graph):
    foreign = "robot_base_frame: base_link, speed: 2, qos_overrides: {a: b}"
    driver = start_with_file(graph, f"/**:\n  ros__parameters: {{{foreign}, tile_size: 0.8}}")
    driver.wait_for_output("tile_size 0.8 m")

    for name in ["tilesize", "tile_sizes", "Tile_Size"]:
        driver = start_with_file(graph, f"/**:\n  ros__parameters: {{{name}: 0.8}}")
        assert driver.wait() == 2 and "did you mean tile_size?" in driver.output


def test_another_packages_plan_is_named(graph):
    graph.publisher(Path, "plan")

    graph.start("agent_node").wait_for_output("/plan as nav_msgs/msg/Path, and womper as")


def test_a_plain_publisher_of_stops_meets_no_incompatible_subscription(graph):
    warnings = []
    events = PublisherEventCallbacks(incompatible_qos=warnings.append)
    stops = graph.node.create_publisher(Stop, "stop", 10, event_callbacks=events)
    agent = graph.start("agent_node")

    stop = Stop(source="me", stopped=True)
    agent.wait_for_output("me holds a stop", meanwhile=lambda: stops.publish(stop))

    assert not warnings


def test_under_a_discovery_server_the_recorder_asks_for_the_whole_graph(graph):
    prefix = ["env", "ROS_DISCOVERY_SERVER=127.0.0.1:11811"]
    recorder = graph.start("recorder_node", prefix=prefix, bag=graph.folder / "run")

    recorder.wait_for_output("recording to")

    with open(f"/proc/{recorder.popen.pid}/environ") as environment:
        assert "ROS_SUPER_CLIENT=TRUE" in environment.read()
