"""womper beside other people's robots, simulations and nodes."""

import math
import os
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from bags import FIXTURES
from geometry_msgs.msg import Twist, TwistStamped
from harness import LATCHED, ROOT, WORLDS, wait_for
from hosts import DEFAULT_SETTINGS, make_lan, needs_a_private_network
from nav_msgs.msg import Odometry
from rosgraph_msgs.msg import Clock
from std_msgs.msg import Bool
from womper.msg import Board, Finding, FloorState, RobotHealth, RobotState, Status

WORLD = "...W/G.../..../...."
FLEET = ROOT / "config" / "fleet.yaml"
WON = "games won: 1 of 1"
SIMULATED = {"use_sim_time": True, "true_pose": True, "exit_when_done": True}
# Prints the topics on which messages come to it, of those that it is given with their types.
TERMINAL = """
import sys, rclpy, womper.msg, nav_msgs.msg
rclpy.init()
node = rclpy.create_node("terminal")
for topic, kind in zip(sys.argv[1::2], sys.argv[2::2]):
    node.create_subscription(eval(kind), topic, lambda _, t=topic: print("heard", t, flush=True), 1)
rclpy.spin(node)
"""


class RealBase:
    """A real robot's base: on the wall clock, with odometry that starts at zero."""

    def __init__(self, graph, topics="", kind=Twist):
        self.velocities = graph.listen(kind, f"{topics}cmd_vel")
        self.odometry = graph.node.create_publisher(Odometry, f"{topics}odom", 10)
        threading.Thread(target=self.run, args=[graph], daemon=True).start()

    def run(self, graph):
        x = y = yaw = 0.0
        while not graph.closing.wait(0.02):
            twist = self.twists[-1] if self.velocities else Twist()
            x += twist.linear.x * 0.02 * math.cos(yaw)
            y += twist.linear.x * 0.02 * math.sin(yaw)
            yaw += twist.angular.z * 0.02
            odometry = Odometry()
            odometry.header.stamp = graph.node.get_clock().now().to_msg()
            pose = odometry.pose.pose
            pose.position.x, pose.position.y = x, y
            pose.orientation.z, pose.orientation.w = math.sin(yaw / 2), math.cos(yaw / 2)
            self.odometry.publish(odometry)

    @property
    def twists(self):
        return [getattr(message, "twist", message) for message in list(self.velocities)]

    @property
    def was_driven(self):
        return any(twist != Twist() for twist in self.twists)


def start_real_robot(graph):
    """Idle, with the nodes of robot.launch.xml."""
    base = RealBase(graph)
    states, statuses = graph.listen(RobotState, "robot_state"), graph.listen(Status, "status")
    nodes = [graph.start(name) for name in ["agent_node", "driver_node", "watchdog_node"]]
    states.first(has_odometry=True)
    statuses.first()
    return base, nodes


def assert_refused(process, words, code=2):
    assert process.wait() == code
    assert words in process.output and "ROS_DOMAIN_ID" in process.output


def parameter_file(graph, parameters, key="/**"):
    path = graph.folder / "parameters.yaml"
    path.write_text(f"{key}: {{ros__parameters: {{{parameters}}}}}")
    return path


def start_terminal(graph, host, *settings):
    topics = ["odom", "nav_msgs.msg.Odometry", "floor_state", "womper.msg.FloorState"]
    topics += ["status", "womper.msg.Status"]
    topics[::2] = [f"{graph.namespace}/{topic}" for topic in topics[::2]]
    prefix = [*host.enter, *DEFAULT_SETTINGS, *settings]
    return graph.run(*prefix, sys.executable, "-c", TERMINAL, *topics)


def has_heard(terminal, topic):
    return any(line.endswith(f"/{topic}") for line in terminal.output.splitlines())


@needs_a_private_network
@pytest.mark.parametrize("localhost_only", ["auto", False])
def test_a_simulation_is_seen_here_and_elsewhere_only_by_choice(graph, localhost_only):
    laptop, robot = make_lan(graph, 2)
    # Each names the other as a static peer, as in a lab whose Wi-Fi carries no multicast.
    here = [*laptop.enter, *DEFAULT_SETTINGS, "ROS_STATIC_PEERS=192.0.2.2"]
    graph.start("loopback_node", prefix=here, localhost_only=localhost_only)
    graph.start("referee_node", prefix=here, acknowledge=True, localhost_only=localhost_only)
    elsewhere = start_terminal(graph, robot, "ROS_STATIC_PEERS=192.0.2.1")
    second = start_terminal(graph, laptop)
    wait_for(lambda: has_heard(second, "odom") and has_heard(second, "floor_state"))

    # An agent may serve a real robot, so it shows that the network works.
    graph.start("agent_node", prefix=here)

    wait_for(lambda: elsewhere.output.count("/status") > 4)
    for topic in ["odom", "floor_state"]:
        assert has_heard(elsewhere, topic) == (localhost_only is False)


@needs_a_private_network
def test_a_killed_node_can_lock_no_memory_of_a_watchdog_or_a_simulation(graph):
    (host,) = make_lan(graph, 1)
    prefix = [*host.enter, *DEFAULT_SETTINGS]
    robot = [graph.start(name, prefix=prefix) for name in ["driver_node", "watchdog_node"]]
    simulated = {"prefix": prefix, "use_sim_time": True}
    base = graph.start("loopback_node", "-r", "__ns:=/simulation", **simulated)
    camera = graph.start("camera_node", "-r", "__ns:=/simulation", **simulated)
    robot[0].wait_for_output("driving robot")
    for node in [base, camera]:
        node.wait_for_output("staying on this computer")

    def shares_memory(node):
        return "/dev/shm/fast" in Path(f"/proc/{node.popen.pid}/maps").read_text()

    assert [shares_memory(node) for node in [*robot, base, camera]] == [False, False, False, True]


@needs_a_private_network
def test_a_simulation_is_won_while_a_real_robot_of_its_name_stands_on_another_computer(graph):
    laptop, robot = ([*host.enter, *DEFAULT_SETTINGS] for host in make_lan(graph, 2))
    graph.start("loopback_node", prefix=robot, robots="[robot]", localhost_only=False)
    real = graph.start("agent_node", prefix=robot)
    real.wait_for_output("policy")

    graph.start("simulator_node", prefix=laptop, world=WORLD, real_time_factor=10)
    graph.start("agent_node", prefix=laptop, use_sim_time=True)
    referee = graph.start("referee_node", prefix=laptop, world=WORLD, **SIMULATED)

    assert referee.wait() == 0
    assert real.alive and "step 1" not in real.output


@needs_a_private_network
def test_a_simulated_driver_that_is_started_by_hand_stays_on_this_computer(graph):
    laptop, robot = make_lan(graph, 2)
    here = [*laptop.enter, *DEFAULT_SETTINGS]
    topics = [f"{graph.namespace}/robot_state", "womper.msg.RobotState"]
    topics += [f"{graph.namespace}/status", "womper.msg.Status"]
    elsewhere = graph.run(*robot.enter, *DEFAULT_SETTINGS, sys.executable, "-c", TERMINAL, *topics)
    graph.start("driver_node", prefix=here, simulated=True).wait_for_output("driving robot")

    # An agent may serve a real robot, so it shows that the network works.
    graph.start("agent_node", prefix=here)

    wait_for(lambda: elsewhere.output.count("/status") > 4)
    assert not has_heard(elsewhere, "robot_state")


@needs_a_private_network
@pytest.mark.parametrize(
    ("program", "parameters", "words"),
    [
        ("referee_node", {"acknowledge": True}, "a referee is already running"),
        ("loopback_node", {}, "another base"),
    ],
)
def test_what_could_still_reach_a_real_robot_elsewhere_is_refused(
    graph, program, parameters, words
):
    laptop, robot = ([*host.enter, *DEFAULT_SETTINGS] for host in make_lan(graph, 2))
    graph.start("loopback_node", prefix=robot, localhost_only=False)
    graph.start("referee_node", prefix=robot, fleet=FLEET).wait_for_output("new_game")

    assert_refused(graph.start(program, prefix=laptop, **parameters), words)


@needs_a_private_network
def test_the_player_refuses_beside_a_robot_on_another_computer(graph):
    laptop, robot = ([*host.enter, *DEFAULT_SETTINGS] for host in make_lan(graph, 2))
    graph.start("driver_node", prefix=robot).wait_for_output("driving robot")
    agent = graph.start("agent_node", prefix=laptop)

    player = graph.start("player_node", prefix=laptop, bag=FIXTURES / "wumpus")

    assert_refused(player, "a robot may be listening")
    assert "step 1" not in agent.output


@needs_a_private_network
@pytest.mark.skipif(not shutil.which("gazebo_bridge_node"), reason="built without Gazebo")
def test_gazebo_stays_on_this_computer_and_two_in_namespaces_are_both_won(graph):
    unset = ["env", "-u", "GZ_IP", "-u", "GZ_PARTITION"]
    laptop, other = ([*host.enter, *DEFAULT_SETTINGS, *unset] for host in make_lan(graph, 2))
    referees = []
    for name in "ab":
        place = ["-r", f"__ns:=/{name}"]
        graph.start("simulator_node", *place, prefix=laptop, base="gazebo", world=WORLD)
        graph.start("agent_node", *place, prefix=laptop, use_sim_time=True)
        referees.append(
            graph.start("referee_node", *place, prefix=laptop, world=WORLD, **SIMULATED)
        )
    assert [referee.wait(300) for referee in referees] == [0, 0]

    def topics(host):
        partition = f"GZ_PARTITION={os.uname().nodename}:{os.environ['ROS_DOMAIN_ID']}/a"
        return subprocess.check_output([*host, partition, "gz", "topic", "--list"], text=True)

    wait_for(lambda: "/model/robot/cmd_vel" in topics(laptop), "Gazebo's topics")
    assert "/model/robot" not in topics(other)


def test_the_scripts_use_no_middleware_that_leaves_this_computer():
    script = (
        "source scripts/lib/isolate.sh; keep_network=1 exec_isolated printenv RMW_IMPLEMENTATION"
    )
    environment = os.environ | {"RMW_IMPLEMENTATION": "rmw_zenoh_cpp"}

    used = subprocess.check_output(["bash", "-c", script], cwd=ROOT, env=environment, text=True)

    assert used == "rmw_fastrtps_cpp\n"


def test_simulations_in_two_namespaces_keep_their_clocks_and_are_both_won(graph):
    shared_clock, referees = graph.listen(Clock, "/clock"), []
    for name, speed in [("a", 10), ("b", 4)]:
        place = ["-r", f"__ns:={graph.namespace}/{name}"]
        graph.start("simulator_node", *place, world=WORLD, real_time_factor=speed)
        graph.start("agent_node", *place, use_sim_time=True)
        referees.append(graph.start("referee_node", *place, world=WORLD, **SIMULATED))

    assert [referee.wait() for referee in referees] == [0, 0]
    assert not shared_clock


@pytest.mark.parametrize(
    ("program", "parameters", "words"),
    [
        ("agent_node", {}, "another agent"),
        ("driver_node", {}, "another driver named robot"),
        ("referee_node", {"acknowledge": True}, "a robot's driver is running"),
        ("simulator_node", {}, "a robot's driver is running"),
        ("loopback_node", {}, "another base"),
        ("player_node", {"bag": FIXTURES / "wumpus"}, "a robot may be listening"),
    ],
)
def test_a_newcomer_is_refused_beside_a_real_robot(graph, program, parameters, words):
    base, nodes = start_real_robot(graph)
    boards, floors = graph.listen(Board, "board"), graph.listen(FloorState, "floor_state")
    statuses, states = graph.listen(Status, "status"), graph.listen(RobotState, "robot_state")

    assert_refused(graph.start(program, **parameters), words)

    assert not (base.was_driven or boards or floors) and all(node.alive for node in nodes)
    assert len({it.agent_id for it in statuses}) <= 1 and len({it.driver_id for it in states}) <= 1


def test_a_second_teams_driver_of_the_same_name_is_refused_and_the_first_plays_on(graph):
    base, _ = start_real_robot(graph)
    theirs = RealBase(graph, "tb2/")
    remaps = [f"__ns:={graph.namespace}/tb2", f"command:={graph.namespace}/command"]
    remaps = [word for remap in remaps for word in ["-r", remap]]

    assert_refused(graph.start("driver_node", *remaps), "another driver named robot")

    graph.start("driver_node", *remaps, robot="red").wait_for_output("driving red")
    graph.start("referee_node", world=WORLD)
    wait_for(lambda: base.was_driven, "the first robot to move")
    assert not theirs.was_driven


def test_a_second_referee_is_refused(graph):
    floors = graph.listen(FloorState, "floor_state")
    first = graph.start("referee_node")
    floors.first()

    assert_refused(graph.start("referee_node"), "a referee is already running")
    assert first.alive


def test_a_referee_is_refused_beside_any_node_that_repeats_a_board(graph):
    boards = graph.publisher(Board, "board")
    graph.node.create_timer(0.5, lambda: boards.publish(Board(episode=7)))

    assert_refused(graph.start("referee_node"), "another node is dealing a game")


@pytest.mark.parametrize(
    ("program", "kind", "topic"),
    [
        ("agent_node", Status, "status"),
        ("referee_node", FloorState, "floor_state"),
        ("driver_node", RobotState, "robot_state"),
    ],
)
def test_a_killed_node_can_be_started_again_at_once(graph, program, kind, topic):
    heard = graph.listen(kind, topic)
    first = graph.start(program)
    heard.first()
    first.stop(signal.SIGKILL)

    second = graph.start(program)

    heard.clear()
    wait_for(lambda: len(heard) > 3 or not second.alive)
    assert second.alive


def test_a_rehearsal_is_refused_beside_the_fleets_real_bases(graph):
    bases = [RealBase(graph, "ruby/"), RealBase(graph, "fern/")]

    assert_refused(graph.start("simulator_node", fleet=FLEET), "another base")

    assert not any(base.velocities for base in bases)


def test_a_simulation_ends_when_a_real_base_turns_up(graph):
    states = graph.listen(RobotState, "robot_state")
    simulator = graph.start("simulator_node")
    states.first(has_odometry=True)

    base = RealBase(graph, "robot/")

    assert_refused(simulator, "another base has turned up")
    assert not base.was_driven


def levels_of(healths, code):
    return [it.level for health in healths[-1:] for it in health.findings if it.code == code]


def test_another_publisher_of_cmd_vel_is_named_and_fails_the_check_while_it_sends(graph):
    start_real_robot(graph)
    healths = graph.listen(RobotHealth, "robot_health")
    assert graph.start("check_node").wait() == 0
    assert levels_of(healths, Finding.OTHER_CMD_VEL_PUBLISHER) == []

    teleop = graph.publisher(Twist, "cmd_vel")
    wait_for(lambda: levels_of(healths, Finding.OTHER_CMD_VEL_PUBLISHER) == [Finding.WARNING])

    graph.node.create_timer(0.1, lambda: teleop.publish(Twist()))
    wait_for(lambda: levels_of(healths, Finding.OTHER_CMD_VEL_PUBLISHER) == [Finding.ERROR])
    check = graph.start("check_node")
    assert check.wait() == 1 and f"{graph.namespace}/test is sending velocities" in check.output


@pytest.mark.parametrize("kind", [Twist, TwistStamped])
def test_a_recorder_is_not_taken_for_the_base(graph, tmp_path, kind):
    RealBase(graph, kind=kind)
    healths = graph.listen(RobotHealth, "robot_health")
    graph.start("recorder_node", bag=tmp_path / "run").wait_for_output("recording to")
    graph.start("watchdog_node")
    graph.start("driver_node")
    healths.first()

    check = graph.start("check_node")

    assert check.wait() == (kind is TwistStamped)
    assert ("set stamped_cmd_vel to true" in check.output) == (kind is TwistStamped)


@pytest.mark.parametrize("parameters", ["", "require_watchdog: false, smooth: false"])
def test_a_parameter_file_overrules_the_defaults_of_a_fleet(graph, parameters):
    (graph.folder / "fleet.yaml").write_text("robots: [{name: ada, colour: red}]")
    file = parameter_file(graph, parameters, "/**/driver_node")

    graph.start(
        "fleet_node", fleet=graph.folder / "fleet.yaml", params_file=file, default_smooth=True
    )

    values = graph.parameters("ada/driver_node", ["require_watchdog", "smooth"])
    assert list(values.values()) == [not parameters] * 2


def test_the_demo_leaves_a_real_robots_state_alone(graph, tmp_path):
    home, temporary = tmp_path / "home", tmp_path / "tmp"
    temporary.mkdir()
    settings = ["env", f"ROS_HOME={home}", f"TMPDIR={temporary}"]
    files = hold_a_stop(graph, home, "/")
    program = f"program:={sys.executable} {ROOT}/examples/starter_agent.py"

    demo = graph.run(
        *settings, ROOT / "scripts/lib/demo.sh", "loopback", "real_time_factor:=10", program
    )

    assert demo.wait() == 0
    assert state_files(home) == files and not list(temporary.iterdir())


def state_files(home):
    return {path: path.read_bytes() for path in Path(home).glob("womper/*.json")}


def hold_a_stop(graph, home, namespace):
    """Leaves the files of a real robot that was switched off under a stop."""
    topic = f"{namespace.rstrip('/')}/emergency_stop"
    stop = graph.publisher(Bool, topic, LATCHED)
    stop.publish(Bool(data=True))
    prefix = ["env", f"ROS_HOME={home}"]
    watchdog = graph.start("watchdog_node", "-r", f"__ns:={namespace}", prefix=prefix)
    wait_for(lambda: state_files(home), "the stop's file")
    watchdog.stop()
    graph.node.destroy_publisher(stop)
    return state_files(home)


@pytest.mark.parametrize("file", ["loopback.launch.xml", "wumpus.launch.xml", "robot.launch.xml"])
def test_a_launch_ends_beside_a_real_robot(graph, launch, file):
    base, nodes = start_real_robot(graph)

    assert_refused(launch(file), "not starting", code=1)

    assert not base.was_driven and all(node.alive for node in nodes)


def test_a_launched_rehearsal_ends_beside_the_fleets_real_bases(graph, launch):
    base = RealBase(graph, "ruby/")

    assert_refused(launch("fleet.launch.xml", base="loopback", port=0), "another base", code=1)

    assert not base.velocities


@pytest.mark.parametrize("file", ["loopback.launch.xml", "wumpus.launch.xml"])
def test_a_launched_game_leaves_a_real_robots_state_alone(graph, launch, monkeypatch, file):
    home, temporary = graph.folder / "home", graph.folder / "tmp"
    temporary.mkdir()
    files = hold_a_stop(graph, home, graph.namespace)
    monkeypatch.setenv("TMPDIR", str(temporary))
    real_robots = parameter_file(graph, f"state_dir: {home}/womper")

    game = launch(
        file, world=WORLD, real_time_factor=10, exit_when_done="true", params_file=real_robots
    )

    assert game.wait() == 0 and WON in game.output
    assert state_files(home) == files and not list(temporary.glob("womper-*"))


def nodes_on_this_computer(process, count):
    """For each of a launch's nodes, by its program: whether it is kept on this computer."""

    def nodes():
        return {pid: name for pid, name in process.descendants().items() if "_no" in name}

    wait_for(lambda: len(nodes()) >= count and "policy" in process.output, "the nodes")
    environments = {name: Path(f"/proc/{pid}/environ").read_text() for pid, name in nodes().items()}
    return {name: "localhost_only.xml" in text for name, text in environments.items()}


@pytest.mark.parametrize(
    ("file", "arguments", "parameters", "count", "expected"),
    [
        ("hot_spot.launch.xml", {}, "", 2, True),
        ("wumpus.launch.xml", {"localhost_only": "false"}, "", 2, False),
        ("wumpus.launch.xml", {"acknowledge": "false"}, "", 2, False),
        ("wumpus.launch.xml", {}, "acknowledge: false", 2, False),
        ("loopback.launch.xml", {}, "", 6, True),
        ("loopback.launch.xml", {"localhost_only": "false"}, "", 6, False),
        ("fleet.launch.xml", {"base": "loopback", "port": 0}, "", 11, True),
        ("fleet.launch.xml", {"port": 0}, "", 14, False),
        ("robot.launch.xml", {}, "", 3, False),
    ],
)
def test_a_launch_with_no_real_robot_stays_on_this_computer(
    graph, launch, file, arguments, parameters, count, expected
):
    process = launch(file, params_file=parameter_file(graph, parameters), **arguments)

    wait_for(lambda: set(nodes_on_this_computer(process, count).values()) == {expected})


def test_a_parent_launchs_robot_inherits_nothing_from_a_simulation(graph, launch):
    parent = graph.folder / "parent.launch.xml"
    parent.write_text(f"""
        <launch>
          <include file="$(find-pkg-share womper)/launch/loopback.launch.xml"/>
          <include file="$(find-pkg-share womper)/launch/agent.launch.xml">
            <arg name="namespace" value="{graph.namespace}/real"/>
          </include>
          <executable cmd="printenv" output="screen"/>
        </launch>""")

    process = launch(str(parent))

    values = graph.parameters("real/agent_node", ["localhost_only", "state_dir", "use_sim_time"])
    assert values == {"localhost_only": "auto", "state_dir": "", "use_sim_time": False}
    process.wait_for_output("ROS_DOMAIN_ID=")
    assert "localhost_only.xml" not in process.output


def test_launched_simulations_in_two_namespaces_are_both_won(graph, launch):
    settings = {"file": "loopback.launch.xml", "world": WORLD, "real_time_factor": 5}

    games = [
        launch("check.launch.py", namespace=f"{graph.namespace}/{n}", **settings) for n in "ab"
    ]

    assert [game.wait() for game in games] == [0, 0]


@pytest.mark.parametrize(
    ("file", "node", "name", "default"),
    [
        ("robot.launch.xml", "driver_node", "require_watchdog", True),
        ("fleet.launch.xml", "ruby/driver_node", "smooth", True),
        ("fleet.launch.xml", "agent_node", "smooth", True),
        ("wumpus.launch.xml", "referee_node", "acknowledge", True),
        ("loopback.launch.xml", "robot/driver_node", "use_sim_time", True),
    ],
)
@pytest.mark.parametrize("is_in_the_file", [False, True])
def test_a_parameter_file_overrules_a_launchs_default(
    graph, launch, file, node, name, default, is_in_the_file
):
    text = f"{name}: {not default}" if is_in_the_file else ""

    launch(file, params_file=parameter_file(graph, text), port=0)

    assert graph.parameters(node, [name]) == {name: default != is_in_the_file}


@pytest.mark.parametrize("program", ["referee_node", "agent_node", "simulator_node", "launch"])
def test_the_check_fails_if_a_signal_cuts_the_game_short(graph, launch, program):
    check = launch("check.launch.py", file="loopback.launch.xml", world=WORLDS / "arena.txt")
    check.wait_for_output("step 2")

    if program == "launch":
        check.popen.send_signal(signal.SIGINT)
    else:
        (pid,) = [pid for pid, name in check.descendants().items() if name == program]
        os.kill(pid, signal.SIGTERM)

    assert check.wait() == 1
