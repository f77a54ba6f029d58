"""action_driver_node between the real agent and a robot's server in rclpy."""

import math
import os
import signal
import subprocess
import sys

import pytest
from action_server import Server
from bags import replay
from harness import LATCHED, ROOT, WORLDS, offline_commands, wait_for
from nav_msgs.msg import Odometry
from std_srvs.srv import Trigger
from tf2_msgs.msg import TFMessage
from womper.msg import Command, Finding, Percept, RobotHealth, RobotState, Stop, Verdict

# The gold is two tiles north of the start.
WORLD = "...W/G.../..../...."
BOARD = ".GR./..../..../...."


def start_game(graph, world=WORLD, **driver):
    nodes = {"driver": graph.start("action_driver_node", **driver)}
    nodes["agent"] = graph.start("agent_node", policy="rules")
    nodes["referee"] = graph.start("referee_node", world=world, exit_when_done=True)
    return nodes


def example(graph, name, **options):
    words = ["--ros-args", "-r", f"__ns:={graph.namespace}"]
    return graph.run(sys.executable, ROOT / name, *words, **options)


def send_stop(graph, stops, states, stopped):
    states.clear()
    stop = Stop(source="test", stopped=stopped)
    states.first(lambda: stops.publish(stop), stopped=stopped)


def test_each_command_is_one_goal_with_its_target_in_the_named_frame(graph):
    server = Server(graph)
    transforms = graph.listen(TFMessage, "/tf_static", LATCHED)
    place = {"tile_size": 0.4, "map_frame": "hall", "board_origin": f"[2.0,1.0,{math.pi / 2}]"}

    referee = start_game(graph, WORLDS / "arena.txt", **place)["referee"]

    assert referee.wait() == 0 and "rests only on its own word" in referee.output
    expected = offline_commands(WORLDS / "arena.txt", "--policy", "rules")
    assert server.steps == [step for step, *_ in expected]
    for (x, y, yaw), (_, _, east, north, heading) in zip(server.targets, expected, strict=True):
        assert (x, y) == pytest.approx((2.0 - 0.4 * north, 1.0 + 0.4 * east))
        assert math.cos(yaw - heading - math.pi / 2) == pytest.approx(1)
    assert {request.target.header.frame_id for request in server.requests} == {"hall"}
    links = [(t.header.frame_id, t.child_frame_id) for m in transforms for t in m.transforms]
    assert ("hall", "womper") in links


@pytest.mark.parametrize("hold", ["stop", "pause", "silent agent", "killed driver"])
def test_a_hold_cancels_a_move_which_is_then_sent_again(graph, hold):
    server = Server(graph)
    server.lingers = lambda command: command.step == 2 and not server.cancelled
    stops, states = graph.publisher(Stop, "stop"), graph.listen(RobotState, "robot_state")
    nodes = start_game(graph)
    server.wait_for_open_goal()

    if hold == "stop":
        send_stop(graph, stops, states, True)
        assert server.cancelled == [2], "the driver says stopped only once the goal has ended"
        send_stop(graph, stops, states, False)
    elif hold == "pause":
        assert graph.call(Trigger, "pause").success
        states.first(hold="the game is paused")
        assert server.steps == [1, 2] and graph.call(Trigger, "resume").success
    else:
        name = hold.split()[1]
        nodes[name].stop(signal.SIGKILL)
        if name == "agent":
            wait_for(lambda: server.cancelled, "the cancel")
            graph.start("agent_node", policy="rules")
        else:
            graph.start("action_driver_node")

    assert nodes["referee"].wait() == 0
    assert server.cancelled == [2] and server.steps[:4] == [1, 2, 2, 3]
    assert server.targets[1] == server.targets[2]


@pytest.mark.parametrize("cut", ["pause", "kill"])
def test_a_grab_that_was_cut_short_is_never_sent_again(graph, cut):
    server = Server(graph)
    server.lingers = lambda command: command.action == Command.GRAB
    nodes = start_game(graph)
    server.wait_for_open_goal()

    if cut == "pause":
        graph.call(Trigger, "pause")
    else:
        nodes["driver"].stop(signal.SIGKILL)
        graph.start("action_driver_node")

    assert nodes["referee"].wait() == 1 and "may have happened" in nodes["referee"].output
    assert [it.command.action for it in server.requests].count(Command.GRAB) == 1


def test_an_aborted_move_is_cancelled_and_the_next_game_needs_an_anchor(graph):
    server = Server(graph)
    server.lingers = lambda command: not server.cancelled
    first = start_game(graph)["referee"]
    server.wait_for_open_goal()

    graph.call(Trigger, "abort")

    wait_for(lambda: server.cancelled, "the cancel")
    assert first.wait() == 1
    second = graph.start("referee_node", world=WORLD, exit_when_done=True)
    assert second.wait() == 1 and "call `anchor`" in second.output
    assert server.steps == [1] and graph.call(Trigger, "anchor").success
    assert graph.start("referee_node", world=WORLD, exit_when_done=True).wait() == 0


def test_a_new_driver_does_not_trust_where_an_earlier_game_left_the_robot(graph):
    server = Server(graph)
    nodes = start_game(graph)
    assert nodes["referee"].wait() == 0
    nodes["driver"].stop()
    goals = len(server.steps)

    graph.start("action_driver_node")
    second = graph.start("referee_node", world=WORLD, exit_when_done=True)

    assert second.wait() == 1 and "call `anchor`" in second.output
    assert len(server.steps) == goals


def test_a_sensed_world_ends_if_the_robot_has_a_driver_for_cmd_vel(graph):
    graph.start("loopback_node")
    graph.start("driver_node")
    graph.start("agent_node")

    referee = graph.start("referee_node", world="sensed", exit_when_done=True)

    assert referee.wait() == 1 and "driver:=action" in referee.output


def test_a_missing_server_is_named_and_waited_for(graph):
    nodes = start_game(graph)

    nodes["driver"].wait_for_output("no action server is found on `carry_out`")

    Server(graph)
    assert nodes["referee"].wait() == 0


@pytest.mark.parametrize(("fault", "words"), [("refuses", "refused"), ("hangs", "`goal_timeout`")])
def test_a_server_that_refuses_or_hangs_fails_the_game_by_name(graph, fault, words):
    server = Server(graph)
    server.accepts_goals = fault != "refuses"
    server.lingers = lambda command: True

    referee = start_game(graph, goal_timeout=1.0)["referee"]

    assert referee.wait() == 1
    assert "`carry_out` server" in referee.output and words in referee.output
    wait_for(lambda: server.cancelled == server.steps, "the cancel")


def test_a_server_that_ignores_a_cancel_is_named_and_never_said_to_stand(graph):
    server = Server(graph)
    server.accepts_cancels = False
    server.lingers = lambda command: command.step == 1
    stops, states = graph.publisher(Stop, "stop"), graph.listen(RobotState, "robot_state")
    healths = graph.listen(RobotHealth, "robot_health")
    start_game(graph)
    server.wait_for_open_goal()
    states.first(step=1)

    wait_for(
        lambda: Finding.CANCEL_IGNORED in [it.code for it in healths[-1].findings],
        meanwhile=lambda: stops.publish(Stop(source="test", stopped=True)),
    )

    assert not states[-1].stopped and states[-1].hold == ""
    server.finish()
    states.first(stopped=True)
    assert server.steps == [1]


def test_a_robot_senses_its_own_world_and_the_bag_replays(graph, tmp_path):
    def sense(command):
        tile = (command.x, command.y)
        has_gold = Command.GRAB in [it.command.action for it in server.requests]
        glitter = not has_gold and math.dist(tile, (0, 2)) == 1
        return Percept(glitter=glitter, gold=not has_gold and tile == (0, 2))

    server = Server(graph, sense=sense)
    recorder = graph.start("recorder_node", bag=tmp_path / "run")
    graph.start("action_driver_node")
    graph.start("agent_node", policy="rules")

    referee = graph.start("referee_node", world="sensed", observers=1, exit_when_done=True)

    assert referee.wait() == 0
    assert server.requests[0].command.action == Command.SENSE
    assert server.targets[0] == pytest.approx((0, 0, math.pi / 2))
    assert server.steps[1:] == [step for step, *_ in offline_commands(WORLD, "--policy", "rules")]
    assert recorder.stop() == 0
    assert [game["state"] for game in replay(tmp_path / "run")] == ["won"]


def test_a_fleet_of_servers_is_set_up_and_plays_both_games(graph, launch, tmp_path):
    fleet = tmp_path / "fleet.yaml"
    fleet.write_text(
        """
        settings: {max_linear_speed: 0.1, goal_timeout: 90}
        robots:
          - {name: ada, colour: red, home: [0, 0], topics: {carry_out: go}}
          - {name: bo, colour: green, home: [3, 0]}
        """
    )
    ada, bo = Server(graph, "ada/go"), Server(graph, "bo/carry_out")
    states = graph.listen(RobotState, "robot_state")
    launch("fleet.launch.xml", fleet=fleet, driver="action", board_origin="[2, 0.5, 0]", port=0)
    states.first(robot="ada", hold="")
    wait_for(lambda: graph.call(Trigger, "roll_call").success, "the roll call")

    assert graph.start("play_game_node", board=BOARD).wait() == 0
    assert ada.targets[-1][:2] == (2, 2) and bo.targets[-1][:2] == (2.5, 2)
    assert graph.start("play_game_node", world=WORLD).wait() == 0
    assert ada.requests[-1].command.action == Command.FINISH


def test_the_example_robot_plays_twice_from_its_launch_file(graph, launch):
    robot = example(graph, "examples/action_robot.py")
    verdicts = graph.listen(Verdict, "verdict", LATCHED)
    launch("robot.launch.xml", driver="action", referee="true")

    for _ in range(2):
        assert graph.start("play_game_node", world=WORLD).wait() == 0

    assert robot.output.count("grabbing") == 2 == len({it.episode for it in verdicts})


def test_the_example_robot_stands_under_a_stop_and_then_wins(graph):
    robot = example(graph, "examples/action_robot.py")
    stops, states = graph.publisher(Stop, "stop"), graph.listen(RobotState, "robot_state")
    referee = start_game(graph, tile_size=5.0)["referee"]
    states.first(step=1, hold="")

    send_stop(graph, stops, states, True)

    north = float(robot.output.rsplit(",", 1)[1].strip(" )\n"))
    assert 0 < north < 10 and north != 5
    send_stop(graph, stops, states, False)
    assert referee.wait() == 0 and robot.output.endswith("standing at (0.00, 0.00)\n")


def test_the_nav2_adapter_wins_with_a_stand_in_and_passes_a_pause_on(graph, tmp_path):
    source, build, prefix = ROOT / "tests/graph/nav2_stand_in", tmp_path / "b", tmp_path / "i"
    options = ["-DBUILD_TESTING=OFF", "-DWOMPER_CPP_MESSAGES=OFF"]
    for words in [
        ["-S", source, "-B", build, f"-DCMAKE_INSTALL_PREFIX={prefix}", *options],
        ["--build", build, "--target", "install"],
    ]:
        subprocess.run(["cmake", *words], check=True)
    (package,) = prefix.glob("**/*-packages")
    env = os.environ.copy()
    env["PYTHONPATH"] += f":{package}"
    env["LD_LIBRARY_PATH"] += f":{prefix}/lib"
    odometry, states = graph.listen(Odometry, "odom"), graph.listen(RobotState, "robot_state")
    example(graph, source / "behaviour_server.py", env=env)
    wait_for(lambda: odometry, "the stand-in")
    example(graph, "examples/nav2_adapter.py", env=env)
    referee = start_game(graph, map_frame="odom")["referee"]

    def place():
        return odometry[-1].pose.pose.position.x, odometry[-1].pose.pose.position.y

    wait_for(lambda: 0.05 < place()[1] % 0.5 < 0.15, "a move to begin")
    graph.call(Trigger, "pause")
    states.first(hold="the game is paused")
    paused_at, count = place(), len(odometry)
    wait_for(lambda: len(odometry) > count + 10, "time to pass")
    assert math.dist(place(), paused_at) < 0.03
    graph.call(Trigger, "resume")

    assert referee.wait(120) == 0
    assert max(it.pose.pose.position.y for it in odometry) == pytest.approx(1.0, abs=0.05)
    assert math.hypot(*place()) < 0.06
