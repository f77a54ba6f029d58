"""Nothing but a deliberate release undoes the emergency stop."""

import os
import signal
import subprocess
import sys
import time

import pytest
import rclpy
from fake_robot import FakeRobot, move
from harness import BEST_EFFORT, LATCHED, RELIABLE, WORLDS, Graph, wait_for
from hosts import Host, needs_a_private_network
from page_client import PageClient
from rclpy.duration import Duration
from std_msgs.msg import Bool
from test_restarts import Firmware
from womper.msg import Activity, Command, CommandResult, HeldStops, RobotState, Status, Stop


def send_until(graph, message, condition, qos=RELIABLE):
    """From a publisher that is gone afterwards, as with `ros2 topic pub`."""
    topic = "stop" if isinstance(message, Stop) else "emergency_stop"
    publisher = graph.publisher(type(message), topic, qos)
    wait_for(condition, f"{message} to be taken", meanwhile=lambda: publisher.publish(message))
    graph.node.destroy_publisher(publisher)


def send_stop(graph, source="emergency_stop", **fields):
    """Sends a stop until a node reports it. With no source it is the plain `true`."""
    reports = graph.listen(HeldStops, "internal/held_stops", LATCHED)
    is_plain = source == "emergency_stop"
    message = Bool(data=True) if is_plain else Stop(source=source, stopped=True, **fields)
    send_until(graph, message, lambda: any(source in it.sources for it in list(reports)))


def expect_no_motion(robot):
    robot.command = move()
    robot.let_pass(2.5)
    assert robot.travelled == 0


def test_a_new_driver_is_not_released_by_an_older_latched_false(graph, tmp_path):
    robot = FakeRobot(graph)
    robot.command = move()
    graph.publisher(Bool, "emergency_stop", LATCHED).publish(Bool(data=False))
    graph.start("watchdog_node")
    send_stop(graph)

    # As on another computer, where the watchdog's file is not to be had.
    driver = graph.start("driver_node", use_sim_time=True, state_dir=tmp_path / "elsewhere")

    driver.wait_for_output("the emergency stop is on")
    expect_no_motion(robot)


@pytest.mark.parametrize(
    "qos", [BEST_EFFORT, RELIABLE, LATCHED], ids=["any", "reliable", "latched"]
)
def test_a_stop_outlasts_every_node_and_any_publisher_releases_it(graph, qos):
    robot = FakeRobot(graph)
    watchdog = graph.start("watchdog_node")
    send_stop(graph)
    watchdog.stop(signal.SIGINT)

    graph.start("watchdog_node")
    driver = graph.start("driver_node", use_sim_time=True)
    driver.wait_for_output("the emergency stop is on")
    expect_no_motion(robot)

    releases = graph.publisher(Bool, "emergency_stop", qos)
    wait_for(lambda: robot.travelled > 0, meanwhile=lambda: releases.publish(Bool(data=False)))


def expect_to_stay_stopped(states, meanwhile=None):
    """For two seconds of the driver's reports."""
    states.clear()
    wait_for(lambda: len(states) > 8, "more reports", meanwhile=meanwhile)
    assert not states.having(stopped=False)


def wait_until_stopped_is(stopped, states, meanwhile=None):
    states.clear()
    states.first(meanwhile, stopped=stopped)


def wait_for_holders(page, *sources):
    """Returns the page's state once just these sources hold a stop."""
    return page.state(lambda state: {it["source"] for it in state["stopHolders"]} == set(sources))


def test_each_source_releases_only_its_own_stop(graph):
    states = graph.listen(RobotState, "robot_state")
    plain = graph.publisher(Bool, "emergency_stop")
    driver = graph.start("driver_node")
    send_stop(graph, "door", number=5)
    send_stop(graph, "desk", number=1)
    states.first(stopped=True)
    stops = graph.publisher(Stop, "stop")

    def release_in_vain():
        plain.publish(Bool(data=False))
        stops.publish(Stop(source="door", number=5))

    send_until(graph, Stop(source="desk", number=2), lambda: "desk is released" in driver.output)
    wait_for(lambda: stops.get_subscription_count() >= 2, "the driver")
    expect_to_stay_stopped(states, release_in_vain)

    wait_until_stopped_is(False, states, lambda: stops.publish(Stop(source="door", number=6)))


def test_a_numbered_stop_outlasts_its_source_and_every_node(graph):
    watchdog = graph.start("watchdog_node")
    send_stop(graph, "door", number=5)
    watchdog.stop(signal.SIGINT)

    states = graph.listen(RobotState, "robot_state")
    driver = graph.start("driver_node")

    driver.wait_for_output("""womper/msg/Stop '{source: "door"}'""")
    states.first(stopped=True)
    expect_to_stay_stopped(states)
    stops = graph.publisher(Stop, "stop")
    wait_until_stopped_is(False, states, lambda: stops.publish(Stop(source="door", number=6)))


def test_a_watchdog_finds_stop_beside_emergency_stop_and_tells_a_new_driver(graph, tmp_path):
    joined = f"emergency_stop:={graph.namespace}/emergency_stop"
    graph.start("watchdog_node", "-r", f"__ns:={graph.namespace}/ada", "-r", joined)
    send_stop(graph, "door", number=1)

    states = graph.listen(RobotState, "robot_state")
    graph.start("driver_node", state_dir=tmp_path / "elsewhere")

    states.first(stopped=True)


def test_a_false_that_never_paused_releases_nothing_but_a_later_one_does(graph):
    states = graph.listen(RobotState, "robot_state")
    button = graph.publisher(Bool, "emergency_stop")
    graph.start("driver_node")
    wait_for(lambda: states and button.get_subscription_count() == 2, "the driver")

    def repeat_false():
        button.publish(Bool(data=False))

    for _ in range(20):
        repeat_false()
        time.sleep(0.2)
    # With no gap around the stop, a busy machine cannot make the repeats seem to pause there.
    for data in (False, True, False):
        button.publish(Bool(data=data))
    states.first(repeat_false, stopped=True)
    expect_to_stay_stopped(states, repeat_false)

    # The button has gone, and that alone releases nothing.
    for _ in range(2):
        expect_to_stay_stopped(states)
    wait_until_stopped_is(False, states, repeat_false)


def test_the_page_stops_and_releases_beside_a_button_that_repeats_false(graph):
    states = graph.listen(RobotState, "robot_state")
    button = graph.publisher(Bool, "emergency_stop")
    graph.node.create_timer(0.1, lambda: button.publish(Bool(data=False)))
    graph.start("driver_node")
    page = PageClient(graph)
    wait_for(lambda: len(states) > 8 and button.get_subscription_count() >= 4, "both nodes")

    assert page.ask("stop")[0] == 200
    states.first(stopped=True)
    expect_to_stay_stopped(states)

    state = wait_for_holders(page, "page_node")
    assert state["stopHolders"][0]["isOwn"]
    assert page.ask("release", stop=state["stopNumber"]) == (200, "")
    wait_until_stopped_is(False, states)


def test_the_pages_release_leaves_other_stops_and_clear_ends_them(graph):
    states = graph.listen(RobotState, "robot_state")
    graph.start("driver_node")
    graph.start("watchdog_node")
    send_stop(graph)
    send_stop(graph, "door", number=2**64 - 1)
    states.first(stopped=True)
    # Both sources have gone before the page starts.
    page = PageClient(graph)
    wait_for_holders(page, "door", "emergency_stop")

    assert page.ask("stop")[0] == 200
    state = wait_for_holders(page, "door", "emergency_stop", "page_node")
    status, news = page.ask("release", stop=state["stopNumber"])
    assert status == 200 and "door, emergency_stop" in news
    wait_for_holders(page, "door", "emergency_stop")
    assert page.ask("release", stop=state["stopNumber"])[0] == 409

    shown = state["stopHolders"][0]["number"]
    assert page.ask("clear_stop", source="door", number=shown + 1)[0] == 409
    assert page.ask("clear_stop", source="door", number=shown)[0] == 200
    wait_for_holders(page, "emergency_stop")
    expect_to_stay_stopped(states)

    def clear_what_is_shown():
        for holder in page.state()["stopHolders"]:
            page.ask("clear_stop", source=holder["source"], number=holder["number"])

    wait_until_stopped_is(False, states, clear_what_is_shown)


@pytest.mark.parametrize("numbers", [(0, 0), (1, 2)], ids=["no number", "the same numbers"])
def test_the_same_two_lines_stop_and_release_again_and_again(graph, numbers):
    stopped = graph.listen(Bool, "stopped", LATCHED)
    graph.start("watchdog_node")
    driver = graph.start("driver_node")
    stopped.first(data=False)

    for _ in range(5):
        stop = Stop(source="door", number=numbers[0], stopped=True)
        send_until(graph, stop, lambda: stopped[-1].data)
        send_until(graph, Stop(source="door", number=numbers[1]), lambda: not stopped[-1].data)

    assert driver.output.count("door holds a stop") >= 5


@pytest.mark.parametrize("source", ["emergency_stop", "door"])
def test_a_robot_with_its_own_firmware_gets_no_command_under_a_stop(graph, source):
    robot, commands = Firmware(graph), graph.listen(Command, "command")
    stopped = graph.listen(Bool, "stopped", LATCHED)
    activities = graph.listen(Activity, "activity", LATCHED)
    statuses = graph.listen(Status, "status", LATCHED)
    graph.start("referee_node", world=WORLDS / "arena.txt")
    agent = graph.start("agent_node")
    robot.wait_for_step(1)

    send_stop(graph, source)
    stopped.first(data=True)
    robot.done.append("step 1")
    robot.results.publish(CommandResult(step=1, ok=True))
    for _ in range(2):
        activities.first(state=Activity.HELD, reason="the emergency stop is on")
        statuses.clear()
        wait_for(lambda: len(statuses) > 3, "time to pass")
        # The next agent finds the stop in its file.
        agent.stop(signal.SIGKILL)
        activities.clear()
        agent = graph.start("agent_node")
    agent.wait_for_output("holds a stop")
    assert not commands.having(step=2)

    send_until(graph, Stop(source=source), lambda: not stopped[-1].data)
    robot.wait_for_step(2)


def test_a_restarted_page_shows_just_the_stops_that_are_held_and_releases_its_own(graph):
    states = graph.listen(RobotState, "robot_state")
    graph.start("driver_node")
    page = PageClient(graph)
    assert page.ask("stop")[0] == 200
    states.first(stopped=True)

    page.process.stop(signal.SIGKILL)
    page = PageClient(graph)
    state = wait_for_holders(page, "page_node")
    assert page.ask("release", stop=state["stopNumber"]) == (200, "")
    wait_until_stopped_is(False, states)

    page.process.stop(signal.SIGKILL)
    page = PageClient(graph)
    page.state(lambda state: state["robots"])
    assert "holds a stop" not in page.process.output


def test_a_damaged_file_of_stops_is_a_stop_that_names_the_file_and_stays_cleared(graph, tmp_path):
    name = f"domain_{os.environ['ROS_DOMAIN_ID']}{graph.namespace.replace('/', '.')}.stop.json"
    # It can be neither read nor replaced.
    (tmp_path / name).mkdir()
    states = graph.listen(RobotState, "robot_state")
    graph.start("driver_node", state_dir=tmp_path)
    page = PageClient(graph)

    state = wait_for_holders(page, "unlisted")
    assert f"{graph.namespace}/driver_node cannot read {tmp_path / name}" in state["stopProblem"]
    states.first(stopped=True)

    send_until(graph, Stop(source="unlisted"), lambda: not states[-1].stopped)
    states.clear()
    wait_for(lambda: len(states) > 8, "more reports")
    assert not states.having(stopped=True)


def test_no_node_speaks_on_the_topics_of_the_sources(graph):
    for program in ("agent_node", "driver_node", "watchdog_node"):
        graph.start(program)
    graph.discover(lambda: graph.node.count_publishers("internal/held_stops") == 3, "the nodes")

    assert graph.node.count_publishers("stop") == graph.node.count_publishers("emergency_stop") == 0


@needs_a_private_network
def test_a_stop_holds_though_the_release_before_it_is_lost_and_sent_again(graph):
    """All on one host with only UDP, whose firewall loses what is sent in one moment."""
    host = Host(graph)
    inside = [*host.enter, "env", "FASTDDS_BUILTIN_TRANSPORTS=UDPv4"]
    graph.start("driver_node", prefix=inside)

    paths = f"PYTHONPATH={os.pathsep.join(sys.path)}"
    button = graph.run(*inside, paths, sys.executable, __file__, graph.namespace)

    assert button.wait() == 0, button.output


def press_with_a_lost_release(namespace):
    """Runs inside that host, and fails if the driver ever reports the stop as off again."""
    rclpy.init()
    graph = Graph(namespace, None)
    states = graph.listen(RobotState, "robot_state")
    stops = graph.publisher(Bool, "emergency_stop")
    wait_for(lambda: states and stops.get_subscription_count() == 2, "the driver")
    table = "add table inet loss; add chain inet loss in { type filter hook input priority 0; }"
    subprocess.check_call(["nft", f"{table}; add rule inet loss in meta l4proto udp drop"])
    stops.publish(Bool(data=False))
    subprocess.check_call(["nft", "delete table inet loss"])
    stops.publish(Bool(data=True))

    states.first(stopped=True)
    stops.wait_for_all_acked(Duration(seconds=30))
    states.clear()
    wait_for(lambda: len(states) > 6, "more reports")
    assert not states.having(stopped=False)
    graph.close()


if __name__ == "__main__":
    press_with_a_lost_release(sys.argv[1])
