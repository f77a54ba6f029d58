"""Somebody's program inside agent_node, and somebody's node in its place."""

import json
import subprocess
import sys

import pytest
from harness import LATCHED, ROOT, WORLDS, AgentClient, is_running, wait_for
from std_srvs.srv import Trigger
from womper.msg import Board, Command, Percept, Status

STARTER = f"{sys.executable} {ROOT / 'examples' / 'starter_agent.py'}"


def replay(bag, *flags):
    words = ["womper", "replay", str(bag), "--json", *flags]
    return [json.loads(line) for line in subprocess.check_output(words, text=True).splitlines()]


def test_the_starter_agent_drives_a_robot_and_a_bump_moves_nothing(graph, tmp_path):
    commands = graph.listen(Command, "command")
    world, bag = ".W/../G./..", tmp_path / "bag"
    recorder = graph.start("recorder_node", bag=bag)
    graph.start("agent_node", "-p", f"program:={STARTER}", hide_size=True, use_sim_time=True)
    graph.start("simulator_node", world=world, real_time_factor=20.0)
    referee = graph.start(
        "referee_node",
        world=world,
        true_pose=True,
        use_sim_time=True,
        observers=1,
        exit_when_done=True,
    )

    assert referee.wait() == 0
    assert commands.having(action=5, reason="a wall is in the way")
    recorder.stop()
    assert replay(bag, "--agent", STARTER, "--hide-size")[-1]["bag"]["same"] == 1
    assert replay(bag, "--grade")[0]["game"]["regret"] > 0


def test_the_node_answers_while_its_program_hangs_and_leaves_no_process(graph, tmp_path):
    script = tmp_path / "hang.sh"
    script.write_text(
        f"echo $$ > {tmp_path}/pid.new; mv {tmp_path}/pid.new {tmp_path}/pid; sleep 600"
    )
    node = graph.start("agent_node", "-p", f"program:=sh {script}", program_time_limit=600.0)
    client = AgentClient(graph)

    def deal():
        client.boards.publish(Board(episode=1))
        client.percepts.publish(Percept(episode=1))

    wait_for((tmp_path / "pid").exists, "the program", meanwhile=deal)
    assert graph.call(Trigger, "abort").success
    client.statuses.first(episode=1, state=Status.FAULT)
    node.popen.kill()
    pid = int((tmp_path / "pid").read_text())
    wait_for(lambda: not is_running(pid), "the program to end")


def test_a_launch_argument_runs_a_program(graph, launch):
    statuses = graph.listen(Status, "status", LATCHED)
    launch("wumpus.launch.xml", program=STARTER, world=WORLDS / "first_gold.txt")

    statuses.first(state=Status.WON, policy="program")


def test_the_rclpy_agent_wins_and_its_bag_is_graded(graph, tmp_path):
    bag, example = tmp_path / "bag", ROOT / "examples" / "rclpy_agent.py"
    recorder = graph.start("recorder_node", bag=bag)
    graph.run(sys.executable, example, "--ros-args", "-r", f"__ns:={graph.namespace}")
    referee = graph.start(
        "referee_node", world="..W/G../..P", acknowledge=True, observers=1, exit_when_done=True
    )

    assert referee.wait() == 0
    recorder.stop()
    game = replay(bag, "--grade")[0]["game"]
    assert (game["actions"], game["complete"], game["regret"]) == (6, True, 0)


@pytest.mark.parametrize(
    "game", [{"world": "..../WGP./..../..P."}, {"board": ".GR./..../..../...."}]
)
def test_the_plain_example_node_wins_with_driven_robots(graph, game):
    graph.start("plain_agent_node")
    graph.start("simulator_node", **game)

    referee = graph.start("referee_node", **game, true_pose=True, exit_when_done=True)

    assert referee.wait(timeout=180) == 0
