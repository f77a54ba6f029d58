"""agent_node killed with SIGKILL and started again, and nodes that start in any order."""

import itertools
import math
import signal

import pytest
from geometry_msgs.msg import PoseStamped
from harness import LATCHED, WORLDS, offline_commands, wait_for
from loopback_game import LoopbackGame
from womper.msg import Command, CommandResult, RobotState, Status

# The gold is one tile north of the start: two moves, two turns, the grab and the finish.
SHORT_WORLD = "...W/..../G.../...."
NODES = ["agent_node", "driver_node", "referee_node"]
QUICK_ROBOT = {
    "max_linear_speed": 0.4,
    "max_linear_acceleration": 1.0,
    "max_angular_speed": 2.0,
    "max_angular_acceleration": 4.0,
}


class Firmware:
    """A robot that answers `command` itself, and finishes a step only when the test says so."""

    def __init__(self, graph):
        self.done = []
        self.waiting = None
        self.results = graph.publisher(CommandResult, "result")
        graph.node.create_subscription(Command, "command", self.hear, 100)

    def hear(self, command):
        if command.step > len(self.done):
            self.waiting = command
        else:
            self.results.publish(CommandResult(episode=command.episode, step=command.step, ok=True))

    def wait_for_step(self, step):
        self.waiting = None
        return wait_for(lambda: (c := self.waiting) and c.step >= step and c, f"command {step}")


@pytest.mark.parametrize("source", [WORLDS / "arena.txt", ".GR./..../..../...."])
def test_an_agent_killed_at_every_step_finishes_the_same_game(graph, source):
    expected = offline_commands(source)
    robot = Firmware(graph)
    referee = graph.start("referee_node", world=source, exit_when_done=True)
    agent = graph.start("agent_node")

    for step in range(1, len(expected) + 1):
        command = robot.wait_for_step(step)
        agent.stop(signal.SIGKILL)
        agent = graph.start("agent_node")
        # Half of the steps end while no agent is listening.
        if step % 2:
            command = robot.wait_for_step(step)
        robot.done.append((command.step, command.robot, command.x, command.y, command.yaw))

    assert referee.wait() == 0
    assert robot.done == expected


def test_a_driven_robot_covers_each_tile_once_though_its_agent_dies_in_mid_move(graph):
    poses = graph.listen(PoseStamped, "true_pose")
    commands = graph.listen(Command, "command")
    graph.start("loopback_node")
    graph.start("driver_node", **QUICK_ROBOT)
    referee = graph.start("referee_node", world=SHORT_WORLD, exit_when_done=True)
    agent = graph.start("agent_node", policy="rules")

    for step, passing in [(1, lambda y: y > 0.1), (5, lambda y: y < 0.4)]:
        commands.first(step=step, started=True)
        wait_for(lambda passing=passing: poses and passing(poses[-1].pose.position.y))
        agent.stop(signal.SIGKILL)
        agent = graph.start("agent_node", policy="rules")

    assert referee.wait() == 0
    points = [(p.pose.position.x, p.pose.position.y) for p in list(poses)]
    assert sum(map(math.dist, points, points[1:])) == pytest.approx(1.0, abs=0.1)


@pytest.mark.parametrize("order", list(itertools.permutations(NODES)), ids="-".join)
def test_nodes_may_start_in_any_order(graph, order):
    statuses = graph.listen(Status, "status", LATCHED)
    # A breeze on the start: the one command is FINISH, and it needs all three.
    parameters = {"referee_node": {"world": "..../..GW/..../.P.."}}
    graph.start("loopback_node")

    for program in order:
        graph.start(program, **parameters.get(program, {}))
        graph.discover(lambda name=program: graph.has_node(name), program)

    assert statuses.first(state=Status.GAVE_UP).step == 1


def test_a_robot_that_needs_a_watchdog_holds_while_it_has_none(graph):
    game = LoopbackGame(graph, driver={"require_watchdog": True})
    game.ask("pause")
    game.end("watchdog_node")
    states = graph.listen(RobotState, "robot_state")
    game.ask("resume")
    wait_for(lambda: states and "no watchdog" in states[-1].hold, "the hold")
    game.expect_to_stay_at(game.wait_until_still())

    game.start("watchdog_node")

    game.verdicts.first(state=Status.WON)
