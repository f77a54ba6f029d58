"""The referee with a fleet: the roll call, the drive to each board, and the roles."""

import signal
import subprocess

from bags import replay
from harness import LATCHED, ROOT, wait_for, wait_for_healths
from sensor_msgs.msg import BatteryState
from std_srvs.srv import Trigger
from womper.msg import FloorState, FloorView, GameSetup, Status, Verdict
from womper.srv import FloorRequest, NewGame

FLEET = """
robots:
  - {name: ada, colour: red, home: [2, 2]}
  - {name: green_2, colour: green, home: [1, 3]}
  - {name: green_1, colour: green, home: [3, 0]}
"""
NORTH = 1.5707963
SIMULATED = {"use_sim_time": True}


def start_driver(graph, robot):
    remaps = [f"__ns:={graph.namespace}/{robot}"]
    remaps += [f"{topic}:={graph.namespace}/{topic}" for topic in ["command", "result"]]
    words = [word for remap in remaps for word in ["-r", remap]]
    return graph.start("driver_node", *words, robot=robot, take_roles=True, **SIMULATED)


def play(graph, verdicts, service="new_game", **request):
    answer = graph.call(NewGame, service, **request)
    assert answer.ok, answer.reason

    def ending():
        return [v for v in verdicts.having(episode=answer.episode) if v.state > Status.PLAYING]

    verdict = wait_for(ending, "the end of the game", 300)[0]
    assert verdict.state == Status.WON, verdict.reason
    return answer.episode


def test_a_fleet_is_called_by_name_and_plays_both_games_with_no_robot_placed_by_hand(
    graph, tmp_path
):
    fleet, bag = tmp_path / "fleet.yaml", tmp_path / "run"
    fleet.write_text(FLEET)
    verdicts = graph.listen(Verdict, "verdict", LATCHED)
    setups = graph.listen(GameSetup, "internal/game_setup", LATCHED)
    poses = f"[1.0,1.0,{NORTH},0.5,1.5,{NORTH},1.5,0.0,{NORTH}]"
    robots = "[ada,green_2,green_1]"
    graph.start("loopback_node", robots=robots, start_poses=poses, real_time_factor=10, **SIMULATED)
    recorder = graph.start("recorder_node", bag=bag)
    graph.start("agent_node", **SIMULATED)
    graph.start("referee_node", fleet=fleet, true_pose=True, **SIMULATED)
    for robot in ["ada", "green_2"]:
        start_driver(graph, robot)

    absent = "green_1 is missing: no driver reports for it"
    wait_for(lambda: graph.call(Trigger, "roll_call").message == absent, "the roll call")
    assert graph.call(NewGame, "new_game", board=".GR./..../..../....").reason.startswith(absent)
    start_driver(graph, "green_1")
    wait_for(lambda: graph.call(Trigger, "roll_call").success, "every robot")
    wait_for(lambda: graph.call(Trigger, "anchor_all").success, "every anchor")
    assert "add 1 blue robot" in graph.call(NewGame, "new_game", board=".GR./..../..../B...").reason

    first = play(graph, verdicts, board=".GR./..../..../...G")
    second = play(graph, verdicts, world="...W/..../G.../....", policy="rules")

    setup = setups.first(episode=first)
    assert dict(zip(setup.roles, setup.robots, strict=True))["green_1"] == "green_2"
    recorder.stop()
    assert [(g["episode"], g["state"]) for g in replay(bag)] == [(first, "won"), (second, "won")]


def test_a_second_hot_spot_game_follows_the_first(graph):
    board = {"board": ".GR./..../..../...."}
    graph.start("agent_node", **SIMULATED)
    graph.start("simulator_node", real_time_factor=10, **board)

    settings = {"true_pose": True, "games": 2, "exit_when_done": True}
    referee = graph.start("referee_node", **board, **settings, **SIMULATED)

    assert referee.wait(300) == 0
    assert "games won: 2 of 2" in referee.output


def test_generate_takes_the_fleets_own_colours():
    command = ["womper", "generate", "--fleet", ROOT / "config" / "fleet.yaml", "--jumps", "3"]

    board = subprocess.check_output(command, text=True)

    assert [board.count(colour) for colour in "RGB"] == [1, 3, 1]


def start_fleet(graph, tmp_path):
    """Returns the manager's states and the drivers, once every robot is ready."""
    fleet = tmp_path / "fleet.yaml"
    fleet.write_text(FLEET.replace("[3, 0]", "[0, -1]"))
    floors = graph.listen(FloorState, "floor_state", LATCHED)
    poses = f"[1.0,1.0,{NORTH},0.5,1.5,{NORTH},0.0,-0.5,{NORTH}]"
    robots = ["ada", "green_2", "green_1"]
    names = f"[{','.join(robots)}]"
    graph.start("loopback_node", robots=names, start_poses=poses, real_time_factor=5, **SIMULATED)
    nodes = {robot: start_driver(graph, robot) for robot in robots}
    nodes["agent"] = graph.start("agent_node", **SIMULATED)
    nodes["referee"] = graph.start("referee_node", fleet=fleet, true_pose=True, **SIMULATED)
    wait_for(lambda: graph.call(Trigger, "roll_call").success, "every robot")
    return floors, nodes


def ask(graph, request, **fields):
    return graph.call(FloorRequest, "floor_request", request=request, **fields)


def test_a_fleet_plays_on_without_a_robot_that_falls_silent_and_then_goes_home(graph, tmp_path):
    verdicts = graph.listen(Verdict, "verdict", LATCHED)
    floors, nodes = start_fleet(graph, tmp_path)

    nodes["green_1"].stop()
    wait_for(lambda: floors and "fallen silent" in floors[-1].robots[2].problem, "its absence")

    assert (
        "green_1 is missing" in graph.call(NewGame, "new_game", board=".GGR/..../..../....").reason
    )
    play(graph, verdicts, game="hot_spot", seed=1, difficulty=1)
    assert ask(graph, "go_home").ok
    home = floors.first(phase=FloorState.OVER, outcome=Status.IDLE, timeout=300)
    assert [(round(robot.x), round(robot.y)) for robot in home.robots] == [(2, 2), (1, 3), (0, -1)]


def test_a_set_up_is_stepped_with_no_agent_and_outlives_no_referee(graph, tmp_path):
    floors, nodes = start_fleet(graph, tmp_path)
    verdicts = graph.listen(Verdict, "verdict", LATCHED)
    nodes["agent"].stop()
    assert "no jumps" in graph.call(NewGame, "new_game", board=".R../..../..../..G.").reason
    assert ask(graph, "pause").ok
    episode = graph.call(NewGame, "new_game", board=".GR./..../..../...G").episode

    assert ask(graph, "step").ok

    placing = floors.first(episode=episode, phase=FloorState.PLACING, last_step=2)
    assert "under way" in graph.call(Trigger, "anchor_all").message
    assert ask(graph, "resume").ok
    floors.first(episode=episode, last_step=4)
    nodes["referee"].stop(signal.SIGKILL)
    graph.start("agent_node", **SIMULATED)
    fleet = tmp_path / "fleet.yaml"
    # DDS still lists the killed node's services, so the new one's has another name.
    graph.start("referee_node", "-r", "new_game:=next_game", fleet=fleet, **SIMULATED)
    wait_for(lambda: floors[-1].phase == FloorState.IDLE, "the new referee")
    wait_for(lambda: all(robot.reporting for robot in floors[-1].robots), "the robots' reports")
    assert floors[-1].revision != placing.revision
    play(graph, verdicts, "next_game", board=".GR./..../..../...G")


def test_a_short_day_with_early_stamps_goes_on_around_a_flat_battery(graph, tmp_path):
    fleet, camera = tmp_path / "fleet.yaml", tmp_path / "camera.yaml"
    fleet.write_text(FLEET)
    camera.write_text("/**:\n  ros__parameters:\n    camera_stamp_offset: -0.4\n")
    verdicts = graph.listen(Verdict, "verdict", LATCHED)
    floors = graph.listen(FloorState, "floor_state", LATCHED)
    views = graph.listen(FloorView, "floor_view")
    battery = graph.publisher(BatteryState, "green_1/battery_state")
    drift = {"wheel_scale_error": 0.02, "veer": 0.03, "turn_slip": 0.05}
    simulated = {"localization": "camera", "params_file": camera, "real_time_factor": 5, **drift}
    graph.start("simulator_node", fleet=fleet, smooth=True, **simulated)
    graph.start("agent_node", smooth=True, **SIMULATED)
    graph.start("referee_node", fleet=fleet, true_pose=True, **SIMULATED)
    wait_for(lambda: graph.call(Trigger, "roll_call").success, "every robot")
    wait_for_healths(graph, ["ada", "green_1", "green_2"])

    play(graph, verdicts, board=".GR./..../...G/....")
    assert any("the robots are driving" in floor.reason for floor in list(floors))
    wait_for(
        lambda: not floors[-1].robots[2].in_service,
        "the flat battery",
        meanwhile=lambda: battery.publish(BatteryState(percentage=0.005)),
    )
    play(graph, verdicts, world="...W/..../G..P/....")

    tiles = {seen.tag: (round(seen.x * 2), round(seen.y * 2)) for seen in views[-1].tags}
    assert (tiles[40], tiles[41]) == ((3, 3), (0, 1)), "this game's wumpus and gold"
