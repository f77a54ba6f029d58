"""Nothing but a deliberate release undoes the emergency stop."""

import os
import signal
import subprocess
import sys
import time

import pytest
import rclpy
from fake_robot import FakeRobot, move
from harness import BEST_EFFORT, LATCHED, RELIABLE, Graph, wait_for
from hosts import Host, needs_a_private_network
from page_client import PageClient
from rclpy.duration import Duration
from std_msgs.msg import Bool
from womper.msg import RobotState, Stop


def stop_once(graph):
    """From a publisher that is gone afterwards, as with `ros2 topic pub -1`."""
    remembered = graph.listen(Bool, "remembered_stop", LATCHED)
    stops = graph.publisher(Bool, "emergency_stop")
    remembered.first(lambda: stops.publish(Bool(data=True)), data=True)
    graph.node.destroy_publisher(stops)


def expect_no_motion(robot):
    robot.command = move()
    robot.let_pass(2.5)
    assert robot.travelled == 0


def test_a_new_driver_is_not_released_by_an_older_latched_false(graph, tmp_path):
    robot = FakeRobot(graph)
    robot.command = move()
    graph.publisher(Bool, "emergency_stop", LATCHED).publish(Bool(data=False))
    graph.start("watchdog_node")
    stop_once(graph)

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
    stop_once(graph)
    watchdog.stop(signal.SIGINT)

    graph.start("watchdog_node")
    driver = graph.start("driver_node", use_sim_time=True)
    driver.wait_for_output("the emergency stop is on")
    expect_no_motion(robot)

    releases = graph.publisher(Bool, "emergency_stop", qos)
    wait_for(lambda: robot.travelled > 0, meanwhile=lambda: releases.publish(Bool(data=False)))


def send_until_repeated(graph, **fields):
    """Sends a numbered stop or release until a node has taken it, and then goes."""
    heard = graph.listen(Stop, "stop", LATCHED)
    # The subscription latches and this publisher does not, so only the nodes' repeats are heard.
    stops = graph.publisher(Stop, "stop")
    heard.first(lambda: stops.publish(Stop(**fields)), **fields)
    graph.node.destroy_publisher(stops)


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
    graph.start("driver_node")
    send_until_repeated(graph, source="door", number=5, stopped=True)
    send_until_repeated(graph, source="desk", number=1, stopped=True)
    states.first(stopped=True)
    stops = graph.publisher(Stop, "stop")

    def release_in_vain():
        plain.publish(Bool(data=False))
        stops.publish(Stop(source="door", number=5))

    send_until_repeated(graph, source="desk", number=2, stopped=False)
    wait_for(lambda: stops.get_subscription_count() >= 2, "the driver")
    expect_to_stay_stopped(states, release_in_vain)

    wait_until_stopped_is(False, states, lambda: stops.publish(Stop(source="door", number=6)))


def test_a_numbered_stop_outlasts_its_source_and_every_node(graph):
    watchdog = graph.start("watchdog_node")
    send_until_repeated(graph, source="door", number=5, stopped=True)
    watchdog.stop(signal.SIGINT)

    states = graph.listen(RobotState, "robot_state")
    driver = graph.start("driver_node")

    driver.wait_for_output("""womper/msg/Stop '{source: "door", number: 6}'""")
    states.first(stopped=True)
    expect_to_stay_stopped(states)
    stops = graph.publisher(Stop, "stop")
    wait_until_stopped_is(False, states, lambda: stops.publish(Stop(source="door", number=6)))


def test_a_watchdog_finds_stop_beside_emergency_stop_and_tells_a_new_driver(graph, tmp_path):
    joined = f"emergency_stop:={graph.namespace}/emergency_stop"
    graph.start("watchdog_node", "-r", f"__ns:={graph.namespace}/ada", "-r", joined)
    send_until_repeated(graph, source="door", number=1, stopped=True)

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
    stop_once(graph)
    send_until_repeated(graph, source="door", number=2**60 + 1, stopped=True)
    states.first(stopped=True)
    # Both sources have gone before the page starts.
    page = PageClient(graph)
    wait_for_holders(page, "door", "emergency_stop")

    assert page.ask("stop")[0] == 200
    state = wait_for_holders(page, "door", "emergency_stop", "page_node")
    status, news = page.ask("release", stop=state["stopNumber"])
    assert status == 200 and "door, emergency_stop" in news
    assert page.ask("release", stop=state["stopNumber"])[0] == 409

    assert page.ask("clear_stop", source="door", number=7)[0] == 409
    # A browser rounds the number.
    assert page.ask("clear_stop", source="door", number=2**60)[0] == 200
    wait_for_holders(page, "emergency_stop")
    expect_to_stay_stopped(states)

    def clear_what_is_shown():
        for holder in page.state()["stopHolders"]:
            page.ask("clear_stop", source=holder["source"], number=holder["number"])

    wait_until_stopped_is(False, states, clear_what_is_shown)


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
