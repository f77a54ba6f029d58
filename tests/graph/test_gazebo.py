"""Whole games on simulated robots: the loopback base, and real Gazebo."""

import shutil
import signal
import subprocess

import pytest
from harness import ROOT, WORLDS, is_running, wait_for
from track import Track, play_offline, robots_of
from womper.msg import Status

# The rules policy shoots the wumpus on its way to the gold.
WORLD = ".W.P/.G../..P./S..."
BOARD = ".GR./..../..../B..."
SIMULATED_SECONDS_ALLOWED = 200
# Only for a Gazebo that has hung: a slow one is given its simulated time.
REAL_SECONDS_ALLOWED = 600

needs_gazebo = pytest.mark.skipif(
    not (shutil.which("gz") and shutil.which("gazebo_bridge_node")),
    reason="Gazebo is not set up: run scripts/run gazebo, or WOMPER_GAZEBO=1 scripts/test",
)
# One worker runs the whole group, so that only one Gazebo runs at a time.
pytestmark = pytest.mark.xdist_group("gazebo")


def start_game(graph, base, robots, **puzzle):
    """Returns the track and the simulator."""
    track = Track(graph.node, robots)
    graph.start("agent_node", use_sim_time=True, policy="rules")
    speed = 2 if base == "gazebo" else 10
    simulator = graph.start("simulator_node", base=base, real_time_factor=speed, **puzzle)
    wait_for(lambda: track.status and graph.node.count_publishers("result") == len(robots))
    graph.start("referee_node", use_sim_time=True, true_pose=True, **puzzle)
    return track, simulator


def expect_game_as_offline(track, source):
    wait_for(lambda: track.now, "the simulator", REAL_SECONDS_ALLOWED)
    wait_for(lambda: track.commands, "the first command")
    limit = track.now + SIMULATED_SECONDS_ALLOWED
    wait_for(lambda: track.ending() or track.now > limit, "the end", REAL_SECONDS_ALLOWED)

    assert track.ending() == "won", track.status.reason
    policy = ["--policy=rules"] if track.commands[1].robot == "robot" else []
    assert (track.steps(), "won") == play_offline(source, *policy)
    assert all(stop.metres < 0.02 and stop.degrees < 2 for stop in track.stops()), track.stops()


def expect_no_orphans(simulator, how):
    children = simulator.descendants()
    assert len(children) >= 3

    simulator.stop(how)

    wait_for(lambda: not any(map(is_running, children)), "the children to end")


def models():
    listing = subprocess.run(["gz", "model", "--list"], capture_output=True, text=True, timeout=60)
    return {line.strip(" -") for line in listing.stdout.splitlines()}


@needs_gazebo
def test_in_gazebo_a_robot_kills_the_wumpus_and_brings_the_gold_home(graph):
    track, simulator = start_game(graph, "gazebo", ["robot"], world=WORLD)

    expect_game_as_offline(track, WORLD)

    wait_for(lambda: models() & {"robot", "wumpus", "gold"} == {"robot"}, "both to leave the scene")
    expect_no_orphans(simulator, signal.SIGINT)


@needs_gazebo
def test_in_gazebo_a_fleet_solves_a_board_without_contact(graph):
    track, simulator = start_game(graph, "gazebo", robots_of(BOARD), board=BOARD)

    expect_game_as_offline(track, BOARD)

    assert 0.05 < track.least_gap() < 0.13
    expect_no_orphans(simulator, signal.SIGKILL)


def test_a_loopback_fleet_solves_a_board_without_contact(graph):
    board = WORLDS / "warm_up.txt"
    track, simulator = start_game(graph, "loopback", robots_of(board.read_text()), board=board)

    expect_game_as_offline(track, str(board))

    assert 0.05 < track.least_gap() < 0.13
    expect_no_orphans(simulator, signal.SIGTERM)


def test_a_second_game_follows_the_first(graph):
    graph.start("agent_node", use_sim_time=True, policy="rules")
    graph.start("simulator_node", world=WORLD, real_time_factor=10)

    settings = {"use_sim_time": True, "true_pose": True, "exit_when_done": True}
    referee = graph.start("referee_node", world=WORLD, games=2, **settings)

    assert referee.wait(REAL_SECONDS_ALLOWED) == 0
    assert "games won: 2 of 2" in referee.output


def test_the_referee_judges_by_the_true_pose(graph):
    """The robot is put down facing a pit, though it believes that it faces north."""
    track = Track(graph.node, ["robot"])
    graph.start("agent_node", use_sim_time=True, policy="rules")
    simulated = {"use_sim_time": True, "real_time_factor": 10}
    graph.start("loopback_node", robots="[robot]", start_poses="[0.5,0.0,0.0]", **simulated)
    remaps = ["-r", "odom:=robot/odom", "-r", "cmd_vel:=robot/cmd_vel"]
    graph.start("driver_node", *remaps, use_sim_time=True)

    graph.start("referee_node", use_sim_time=True, true_pose=True, world="...W/..../G.../S.P.")

    wait_for(lambda: track.status and track.status.state > Status.PLAYING, "the end")
    assert (track.status.state, track.status.step) == (Status.DIED, 1)


def test_a_driver_that_is_killed_is_replaced_and_the_game_faults(graph):
    track, simulator = start_game(graph, "loopback", ["robot"], world=WORLDS / "arena.txt")
    wait_for(lambda: len(track.results) >= 2, "two steps")

    simulator.kill_child("driver_node")

    assert wait_for(track.ending, "the end") == "fault"
    assert "no anchor" in track.status.reason


@pytest.mark.parametrize(
    ("file", "puzzle"),
    [
        ("loopback.launch.xml", {"seed": 4, "winnable": "true", "real_time_factor": 10}),
        ("loopback.launch.xml", {"board": BOARD, "real_time_factor": 10, "tile_size": 0.4}),
        pytest.param(
            "gazebo.launch.xml", {"board": BOARD, "real_time_factor": 2}, marks=needs_gazebo
        ),
    ],
)
def test_a_simulated_game_is_launched_and_won(launch, file, puzzle):
    process = launch(file, exit_when_done="true", **puzzle)

    assert process.wait(REAL_SECONDS_ALLOWED) == 0
    assert "games won: 1 of 1" in process.output


@needs_gazebo
@pytest.mark.parametrize("name", ["guarded_gold.lay", "fleet.txt"])
def test_gazebo_finds_the_sdf_valid(tmp_path, name):
    sdf = tmp_path / "world.sdf"
    sdf.write_bytes(subprocess.check_output(["womper", "sdf", "--camera", WORLDS / name]))

    check = subprocess.run(["gz", "sdf", "--check", sdf], capture_output=True, text=True)

    assert (check.stdout.strip(), check.stderr) == ("Valid.", "")


def test_the_demo_draws_both_games_and_wins(graph):
    demo = graph.run(ROOT / "scripts" / "lib" / "demo.sh", "loopback", "real_time_factor:=10")

    assert demo.wait(REAL_SECONDS_ALLOWED) == 0
    assert "grab" in demo.output and "jump 3 of 3" in demo.output


def test_the_demo_ends_when_its_simulator_fails(graph):
    demo = graph.run(ROOT / "scripts" / "lib" / "demo.sh", "loopback", "real_time_factor:=0")

    assert demo.wait() == 1
    assert "real_time_factor" in demo.output
