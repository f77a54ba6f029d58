"""Nothing but a deliberate release undoes the emergency stop."""

import signal
import subprocess
import sys

import pytest
import rclpy
from fake_robot import FakeRobot, move
from harness import BEST_EFFORT, LATCHED, RELIABLE, Graph, wait_for
from hosts import Host, needs_a_private_network
from rclpy.duration import Duration
from std_msgs.msg import Bool
from womper.msg import RobotState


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


@needs_a_private_network
def test_a_stop_holds_though_the_release_before_it_is_lost_and_sent_again(graph):
    """All on one host with only UDP, whose firewall loses what is sent in one moment."""
    host = Host(graph)
    inside = [*host.enter, "env", "FASTDDS_BUILTIN_TRANSPORTS=UDPv4"]
    graph.start("driver_node", prefix=inside)

    button = graph.run(*inside, sys.executable, __file__, graph.namespace)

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
