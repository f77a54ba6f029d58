"""Simulated robots that slip or are put down carelessly, and the sensors that make up for it."""

import math
import re

import pytest
from harness import WORLDS, wait_for
from sensor_msgs.msg import Imu
from std_srvs.srv import Trigger
from test_gazebo import REAL_SECONDS_ALLOWED, needs_gazebo
from track import Track, play_offline, seconds
from womper.msg import Board

ARENA = WORLDS / "arena.txt"
# The gold is on the next tile: there, a half turn, and back.
SHORT_WORLD = "...W/..../G.../S..P"
CARELESS = {"placement_error": 0.1, "placement_yaw_error": 0.35}
NORTH = math.pi / 2
# One worker runs the whole group, so that only one Gazebo runs at a time.
pytestmark = pytest.mark.xdist_group("gazebo")


def play(graph, world, **settings):
    """Returns the track and the referee, once that has ended."""
    track = Track(graph.node, ["robot"])
    graph.start("agent_node", use_sim_time=True)
    settings.setdefault("real_time_factor", 10)
    simulator = graph.start("simulator_node", world=world, **settings)
    wait_for(lambda: track.status and track.now, "the simulator", REAL_SECONDS_ALLOWED)
    graph.discover(lambda: graph.node.count_publishers("result"), "the driver")
    judged = {"use_sim_time": True, "true_pose": True, "exit_when_done": True}
    referee = graph.start("referee_node", world=world, **judged)
    wait_for(lambda: not (referee.alive and simulator.alive), "the end", REAL_SECONDS_ALLOWED)
    assert simulator.alive
    return track, referee


def expect_win(track, referee, world, metres, degrees):
    assert referee.wait() == 0
    assert wait_for(track.ending, "the end") == "won"
    wait_for(lambda: len(track.commands) == len(track.results), "the last command")
    assert (track.steps(), "won") == play_offline(str(world))
    ended = seconds(track.status.header.stamp)
    wait_for(lambda: track.now >= ended, "the last true pose")
    assert all(s.metres < metres and s.degrees < degrees for s in track.stops()), track.stops()


def first_pose(graph, **settings):
    track = Track(graph.node, ["robot"])
    graph.start("simulator_node", world=ARENA, **settings)
    return wait_for(lambda: track.poses["robot"], "a true pose")[0]


def test_a_slipping_robot_loses_on_odometry_and_is_told_so(graph):
    _, referee = play(graph, ARENA, robot_model="turtlebot3")

    assert referee.wait() == 1
    assert "games won: 0 of 1" in referee.output
    assert "has missed its tile" in referee.output


def test_an_imu_with_a_bias_makes_up_for_slipping_turns(graph):
    settings = {"turn_slip": 0.14, "gyro_bias": 0.02}
    track, referee = play(graph, SHORT_WORLD, localization="imu", **settings)

    expect_win(track, referee, SHORT_WORLD, 0.03, 3)


def test_a_drawn_camera_makes_up_for_slip_and_careless_placing(graph):
    settings = {"robot_model": "turtlebot3", "wheel_scale_error": 0.02, **CARELESS}
    track, referee = play(graph, SHORT_WORLD, localization="camera", **settings)

    expect_win(track, referee, SHORT_WORLD, 0.02, 2)


@pytest.mark.parametrize("floor", [{"world": SHORT_WORLD}, {"board": ".GR./..../..../...."}])
def test_the_referee_reads_the_game_from_the_floor(graph, floor):
    boards = graph.listen(Board, "board")
    graph.start("agent_node", use_sim_time=True)
    graph.start("simulator_node", localization="camera", real_time_factor=10, **floor)
    referee = graph.start("referee_node", from_camera=True, use_sim_time=True)

    referee.wait_for_output("games won: 1 of 1", timeout=REAL_SECONDS_ALLOWED)
    if "board" in floor:
        assert "/".join(boards[0].rows) == floor["board"]
    else:
        assert not boards[0].rows, "the agent must not see the world"
        rows = graph.call(Trigger, "show_world").message
        assert re.findall("[WGP.]", rows.replace("S", ".")) == list("...W....G......P")


@needs_gazebo
def test_in_gazebo_a_careless_turtlebot_wins_by_rendered_pictures(graph):
    settings = {"base": "gazebo", "robot_model": "turtlebot3", "real_time_factor": 2, **CARELESS}
    track, referee = play(graph, SHORT_WORLD, localization="camera", **settings)

    start = track.poses["robot"][0]
    assert math.hypot(start.x, start.y) > 0.09
    expect_win(track, referee, SHORT_WORLD, 0.02, 2)


def test_a_robot_is_put_down_beside_its_start_pose(graph):
    pose = first_pose(graph, start_poses="[1.0,0.5,0.0]", **CARELESS)

    assert (math.hypot(pose.x - 1, pose.y - 0.5), abs(pose.yaw)) == pytest.approx((0.1, 0.35))


def test_a_file_may_give_the_loopback_base_its_own_start_and_flaws(graph, tmp_path):
    file = tmp_path / "base.yaml"
    file.write_text(
        "/**:\n  ros__parameters: {tile_size: 0.5}\n"
        "/**/loopback_node:\n  ros__parameters: {start_poses: [0.2, 0.1, 1.0], gyro_bias: 0.25}\n"
    )
    imu = graph.listen(Imu, "robot/imu")

    pose = first_pose(graph, params_file=file)

    assert (pose.x, pose.y, pose.yaw) == pytest.approx((0.2, 0.1, 1.0))
    assert imu.first().angular_velocity.z == pytest.approx(0.25)


def test_the_launch_file_passes_on_the_start_and_the_flaws(graph, launch):
    track = Track(graph.node, ["robot"])
    imu = graph.listen(Imu, "robot/imu")

    launch("loopback.launch.xml", start_poses=f"[0.05,0.0,{NORTH}]", gyro_bias=0.25)

    assert wait_for(lambda: track.poses["robot"], "a true pose")[0].x == pytest.approx(0.05)
    assert imu.first().angular_velocity.z == pytest.approx(0.25)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"robot_model": "turtlebot"}, "not ideal, turtlebot3 or a file"),
        ({"robot_model": WORLDS.parent / "src/robot/scene/models/ideal.sdf"}, "needs Gazebo"),
        ({"base": "gazebo", "turn_slip": 0.1}, "only the loopback base takes turn_slip"),
        ({"start_poses": "[0.0,0.0]"}, "start_poses has 2 numbers, not 3"),
        ({"placement_yaw_error": 20}, "`placement_yaw_error` is 20"),
    ],
)
def test_a_robot_that_cannot_be_simulated_is_refused(graph, settings, cause):
    simulator = graph.start("simulator_node", **settings)

    assert simulator.wait() == 2
    assert cause in simulator.output


def test_a_driver_that_keeps_being_killed_ends_the_simulation(graph):
    simulator = graph.start("simulator_node")
    killed = set()

    def new_drivers():
        drivers = {pid for pid, name in simulator.descendants().items() if name == "driver_node"}
        return drivers - killed

    for _ in range(4):
        killed |= wait_for(new_drivers, "a driver")
        simulator.kill_child("driver_node")

    assert simulator.wait() == 2
    assert "after 3 restarts: giving up" in simulator.output
