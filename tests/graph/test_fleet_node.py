"""fleet_node, with loopback bases standing in for real robots."""

import os
import signal

import pytest
from bags import on, read_rows
from geometry_msgs.msg import PoseStamped
from harness import LATCHED, ROOT, wait_for
from page_client import PageClient
from std_msgs.msg import Bool
from std_srvs.srv import Trigger
from womper.srv import NewGame

NORTH = 1.5707963


def test_one_launch_drives_robots_in_their_own_namespaces(graph, launch, tmp_path):
    far = f"{graph.namespace}_far"
    fleet = tmp_path / "fleet.yaml"
    fleet.write_text(
        f"""
        settings: {{tile_size: 0.6, state_dir: {tmp_path}}}
        robots:
          - {{name: ada, colour: red, namespace: lab/one, home: [2, 3]}}
          - {{name: bo, colour: green, namespace: {far}, home: [1, 3]}}
        """
    )
    poses = f"[1.2,1.8,{NORTH},0.6,1.8,{NORTH}]"
    bases = {"robots": f"[lab/one,{far}]", "start_poses": poses, "real_time_factor": 10}
    graph.start("loopback_node", use_sim_time=True, **bases)
    stopped = graph.listen(Bool, "stopped", LATCHED)
    launched = launch("fleet.launch.xml", fleet=fleet, port=0, use_sim_time="true")
    page = PageClient(graph, launched=launched)

    wait_for(lambda: page.ask("roll_call") == (200, "ready: ada, bo"), "the roll call")
    assert page.ask("new_game", game="hot_spot", rows=[".GR.", "....", "....", "...."])[0] == 200
    assert page.state(lambda state: state["verdict"])["verdict"]["state"] == "won"
    assert graph.listen(PoseStamped, "lab/one/true_pose").first().pose.position.x < 0.05

    page.ask("stop")
    page.state(lambda state: all(robot["isStopped"] for robot in state["robots"]))
    stopped.first(data=True)
    assert graph.node.count_publishers(f"{far}/internal/held_stops") == 0


def test_a_fleet_that_is_put_down_carelessly_gets_a_camera_and_plays(graph, tmp_path):
    fleet = tmp_path / "fleet.yaml"
    fleet.write_text(
        """
        settings: {tile_size: 0.6, localization: camera}
        robots:
          - {name: ada, colour: red, tag: 10, home: [2, 3]}
          - {name: bo, colour: green, tag: 17, home: [1, 3]}
        """
    )
    floor = {"robots": "[ada,bo]", "use_sim_time": True}
    poses = f"[1.26,1.75,{NORTH + 0.3},0.55,1.83,{NORTH - 0.2}]"
    graph.start(
        "loopback_node", start_poses=poses, real_time_factor=5, wait_for_camera=True, **floor
    )
    graph.start("drawn_camera_node", game="hot_spot", tile_size=0.6, tags="[10,17]", **floor)
    graph.start("fleet_node", fleet=fleet, simulate_time="'true'")
    graph.start("agent_node", use_sim_time=True)
    judged = {"use_sim_time": True, "true_pose": True, "tile_size": 0.6}
    referee = graph.start("referee_node", fleet=fleet, **judged)
    wait_for(lambda: graph.call(Trigger, "roll_call").success, "the roll call")

    assert graph.call(NewGame, "new_game", from_camera=True).ok

    # Simulated time waits for each picture, so a busy machine slows the game.
    referee.wait_for_output("games won: 1 of 1", timeout=600)


def test_a_fleet_with_two_tile_sizes_is_refused(graph, tmp_path):
    fleet = tmp_path / "fleet.yaml"
    fleet.write_text(
        "robots: [{name: a, colour: red}, {name: b, colour: blue, settings: {tile_size: 0.6}}]"
    )

    node = graph.start("fleet_node", fleet=fleet)

    assert node.wait() == 2 and "need the same tile_size" in node.output


def write_fleet(tmp_path, robots, settings=""):
    fleet = tmp_path / "fleet.yaml"
    fleet.write_text(f"settings: {{state_dir: {tmp_path}, {settings}}}\nrobots: [{robots}]")
    return fleet


def processes_of(node, program):
    return {pid for pid, name in node.descendants().items() if name == program}


@pytest.mark.parametrize("parent", ["fleet_node", "simulator_node"])
@pytest.mark.parametrize("program", ["watchdog_node", "camera_node"])
def test_a_watchdog_or_camera_is_started_again_but_not_for_ever(graph, tmp_path, parent, program):
    fleet = write_fleet(tmp_path, "{name: ada, colour: red}", "tile_size: 0.6")
    node = graph.start(parent, fleet=fleet, localization="camera")
    drivers = wait_for(lambda: processes_of(node, "driver_node"), "the driver")
    ended = set()

    def is_in_the_graph():
        nodes = graph.node.get_node_names_and_namespaces()
        return any(
            name == program and f"{at}/".startswith(f"{graph.namespace}/") for name, at in nodes
        )

    for how in [signal.SIGTERM, signal.SIGKILL, signal.SIGKILL, signal.SIGKILL]:
        (pid,) = wait_for(lambda: processes_of(node, program) - ended, f"a new {program}")
        if how == signal.SIGTERM:
            # Once the node is in the graph it handles the signal, and exits by itself.
            graph.discover(is_in_the_graph, program)
        assert processes_of(node, "driver_node") == drivers
        ended.add(pid)
        os.kill(pid, how)

    assert node.wait() == 2
    assert node.output.count("starting it again") == 3
    assert "after 3 restarts: giving up" in node.output


def test_a_watchdog_that_refuses_a_parameter_ends_the_fleet_with_the_cause(graph, tmp_path):
    params = tmp_path / "params.yaml"
    params.write_text("/**/watchdog_node: {ros__parameters: {cmd_vel_timeout: 99.0}}")
    fleet = write_fleet(tmp_path, "{name: ada, colour: red}")

    node = graph.start("fleet_node", fleet=fleet, params_file=params)

    assert node.wait() == 2
    assert "`cmd_vel_timeout` is 99" in node.output
    assert "the watchdog of ada has ended" in node.output
    assert "starting it again" not in node.output


def test_a_parameter_file_may_have_a_block_for_one_robot_only(graph, tmp_path):
    params = tmp_path / "params.yaml"
    block = "{ros__parameters: {max_linear_speed: 0.125}}"
    params.write_text(f"{graph.namespace}/ruby/driver_node: {block}")
    fleet = write_fleet(tmp_path, "{name: ruby, colour: red}, {name: fern, colour: green}")

    node = graph.start("fleet_node", fleet=fleet, params_file=params)

    for robot, speed in [("ruby", 0.125), ("fern", 0.2)]:
        sizes = "tile_size 0.5 m, robot_radius 0.1 m"
        node.wait_for_output(f"driving {robot}: {sizes}; at most {speed} m/s")
    assert node.alive


def test_a_relative_and_an_absolute_name_of_one_namespace_are_refused(graph, tmp_path):
    twin = f"{{name: bo, colour: green, namespace: {graph.namespace}/ada}}"
    fleet = write_fleet(tmp_path, f"{{name: ada, colour: red}}, {twin}")

    node = graph.start("fleet_node", fleet=fleet)

    assert node.wait() == 2
    assert f"ada and bo have the same namespace, {graph.namespace}/ada" in node.output


ON_BOARD_FLEET = """
robots:
  - {name: ada, colour: red, own_computer: true}
  - {name: bo, colour: green}
"""


@pytest.mark.parametrize(("only_robot", "driven"), [("ada", "ada"), ("''", "bo")])
def test_a_robot_with_its_own_computer_gets_its_nodes_only_there(
    graph, tmp_path, only_robot, driven
):
    (tmp_path / "fleet.yaml").write_text(ON_BOARD_FLEET)

    node = graph.start("fleet_node", fleet=tmp_path / "fleet.yaml", only_robot=only_robot)

    node.wait_for_output(f"driving {driven}:")
    wait_for(lambda: sorted(node.descendants().values()) == ["driver_node", "watchdog_node"])


def test_no_robot_gets_a_second_driver_on_its_own_computer(graph, tmp_path):
    (tmp_path / "fleet.yaml").write_text(ON_BOARD_FLEET)

    node = graph.start("fleet_node", fleet=tmp_path / "fleet.yaml", only_robot="bo")

    assert node.wait() == 2 and "own_computer: true" in node.output


def test_both_launches_make_one_fleet_whose_page_is_started_again(graph, launch, tmp_path):
    fleet = tmp_path / "fleet.yaml"
    fleet.write_text(ON_BOARD_FLEET)
    graph.start("loopback_node", robots="[ada,bo]", start_poses="[0.0,0.0,0.0,1.0,0.0,0.0]")
    launch("fleet_robot.launch.xml", fleet=fleet, robot="ada")
    laptop = launch("fleet.launch.xml", fleet=fleet, port=0)
    page = PageClient(graph, launched=laptop)
    wait_for(lambda: page.ask("roll_call") == (200, "ready: ada, bo"), "the roll call")

    laptop.kill_child("page_node")

    wait_for(lambda: laptop.output.count("#projector") == 2, "a new page")
    assert laptop.alive and graph.call(Trigger, "roll_call").success


def test_a_robot_under_ros2_control_is_driven_and_recorded_by_its_own_topic_names(graph, tmp_path):
    fleet = tmp_path / "fleet.yaml"
    names = "{odom: diff_drive_controller/odom, cmd_vel: diff_drive_controller/cmd_vel}"
    fleet.write_text(f"robots: [{{name: ada, colour: red, home: [0, 0], topics: {names}}}]")
    base = {"robots": "[ada/diff_drive_controller]", "stamped_cmd_vel": True, "delay": 0.06}
    graph.start("loopback_node", use_sim_time=True, real_time_factor=5, **base)
    poses = graph.listen(PoseStamped, "ada/diff_drive_controller/true_pose")
    recorder = graph.start("recorder_node", bag=tmp_path / "run", fleet=fleet)
    file = ROOT / "config" / "diff_drive_controller.yaml"
    graph.start("fleet_node", fleet=fleet, params_file=file, simulate_time=True)
    graph.start("agent_node", use_sim_time=True, policy="rules")

    game = {"world": "...W/..../G.../....", "exit_when_done": True, "observers": 1}
    assert graph.start("referee_node", fleet=fleet, use_sim_time=True, **game).wait() == 0

    assert max(it.pose.position.y for it in poses) == pytest.approx(0.8, abs=0.03)
    assert recorder.stop() == 0
    assert on(read_rows(tmp_path / "run"), "ada/odom")
