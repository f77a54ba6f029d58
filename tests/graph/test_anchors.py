"""A driver trusts its robot's start only with proof. The finer rules are tested in Rust."""

import math
import signal

import pytest
from fake_robot import NORTH, FakeRobot, move
from harness import wait_for
from std_srvs.srv import Trigger
from womper.msg import Command, RobotState


def start_driver(graph, state_dir):
    return graph.start("driver_node", use_sim_time=True, state_dir=state_dir)


def expect_to_stand_until_anchored(graph, robot):
    before = robot.pose
    assert "call `anchor`" in robot.result(move(episode=2)).reason
    assert robot.pose == before

    assert graph.call(Trigger, "anchor").success
    assert robot.result(move(episode=3)).ok
    assert math.dist(robot.pose[:2], before[:2]) == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("mishap", ["new battery", "empty file", "lost file"])
def test_a_robot_that_was_driven_waits_for_its_anchor(graph, tmp_path, mishap):
    robot, folder = FakeRobot(graph), tmp_path / "state"
    driver = start_driver(graph, folder)
    assert robot.result(move(tiles=0.0, action=Command.TURN, angle=NORTH, yaw=math.pi)).ok
    robot.command = None
    driver.stop(signal.SIGINT)

    (file,) = folder.glob("*.anchor.json")
    if mishap == "lost file":
        file.unlink()
    else:
        wait_for_base_to_restart(robot)
    if mishap == "empty file":
        file.write_text("")
    driver = start_driver(graph, folder)

    expect_to_stand_until_anchored(graph, robot)
    assert (str(file) in driver.output) == (mishap == "empty file")


def wait_for_base_to_restart(robot):
    while robot.pose != (0.0, 0.0, 0.0):
        robot.pose = (0.0, 0.0, 0.0)
        robot.let_pass(0.1)


def test_odometry_may_start_anywhere_once_the_robot_is_anchored(graph, tmp_path):
    robot = FakeRobot(graph, start=(3.0, -7.0, 3.0))
    states = graph.listen(RobotState, "robot_state")
    start_driver(graph, tmp_path)

    wait_for(lambda: states and "no anchor" in states[-1].failure, "the driver to say so")
    expect_to_stand_until_anchored(graph, robot)


def test_a_driver_that_cannot_write_its_file_names_it_and_does_not_move(graph, tmp_path):
    robot, folder = FakeRobot(graph), tmp_path / "state"
    # Not even root can make a folder where a link leads nowhere.
    folder.symlink_to(tmp_path / "gone")
    start_driver(graph, folder)

    assert f"cannot write {folder}" in robot.result(move()).reason
    assert robot.travelled == 0
