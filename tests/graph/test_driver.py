"""driver_node and watchdog_node against a base in rclpy. The finer rules are tested in Rust."""

import math
import signal
import time

import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from fake_robot import NORTH, FakeRobot, move
from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped, Twist, Vector3
from harness import BEST_EFFORT, ROOT, wait_for, wait_for_diagnosis
from rclpy.time import Time
from std_msgs.msg import Bool
from std_srvs.srv import Trigger
from womper.msg import Command, CommandResult


@pytest.fixture
def robot(graph):
    return FakeRobot(graph)


def start_driver(graph, **parameters):
    return graph.start("driver_node", use_sim_time=True, **parameters)


def test_a_move_is_driven_once_and_the_anchor_lasts_until_it_is_forgotten(graph, robot):
    start_driver(graph, tile_size=0.3)

    assert robot.result(move()).ok
    robot.let_pass(0.5)
    assert robot.travelled == pytest.approx(0.3, abs=0.02)
    assert len(robot.results.having(ok=True)) > 1, "a repeat is answered again"
    assert "not at (0, 0)" in robot.result(move(episode=2)).reason

    assert graph.call(Trigger, "anchor").success
    assert robot.result(move(episode=3)).ok
    assert robot.travelled == pytest.approx(0.6, abs=0.02)


def test_stamped_velocities_carry_the_ros_time(graph):
    robot = FakeRobot(graph, stamped=True)
    start_driver(graph, stamped_cmd_vel=True)

    robot.set_off()

    assert 100 < robot.stamps[-1] <= robot.now
    assert robot.stamps[-1] > robot.stamps[-5]


@pytest.mark.parametrize("base_is_stamped", [True, False])
def test_a_base_that_wants_the_other_type_is_named(graph, base_is_stamped):
    FakeRobot(graph, stamped=base_is_stamped, topics="base/")
    advice = f"set stamped_cmd_vel to {str(base_is_stamped).lower()}"

    remaps = ["-r", "cmd_vel:=base/cmd_vel", "-r", "odom:=base/odom"]
    graph.start("watchdog_node", *remaps, stamped_cmd_vel=not base_is_stamped)
    driver = graph.start("driver_node", *remaps, stamped_cmd_vel=not base_is_stamped)

    driver.wait_for_output(advice)
    wait_for_diagnosis(graph, DiagnosticStatus.ERROR, advice)


def test_holds_stop_the_robot_in_time_give_no_result_and_resume(graph, robot):
    driver = start_driver(graph)
    stops = graph.publisher(Bool, "emergency_stop", BEST_EFFORT)
    graph.discover(stops.get_subscription_count, "the driver")
    switches = {
        "odometry on `odom`": lambda on: setattr(robot, "sends_odometry", not on),
        "agent has not repeated": lambda on: setattr(robot, "sends_commands", not on),
        "emergency stop": lambda on: stops.publish(Bool(data=on)),
    }
    robot.set_off(move(tiles=2.0))

    for words, switch in switches.items():
        robot.wait_until_moving()
        robot.expect_stop_after(lambda switch=switch: switch(True))
        wait_for_diagnosis(graph, DiagnosticStatus.WARN, words)
        assert words in driver.output
        assert robot.velocity == (0, 0) and not robot.results.having(running=False)
        switch(False)

    assert robot.result().ok
    assert robot.travelled == pytest.approx(1.0, abs=0.02)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_the_robot_and_fails_the_command(graph, robot, how):
    driver = start_driver(graph)
    robot.set_off()

    robot.expect_stop_after(lambda: driver.popen.send_signal(how))

    assert driver.wait() == 0
    assert not robot.result().ok and how.name in robot.result().reason


def test_a_panic_stops_the_robot_and_fails_the_command(graph, robot):
    driver = start_driver(graph, panic_drill=True)

    assert "panicked" in robot.result(move()).reason

    assert driver.wait() == 101
    wait_for(lambda: robot.velocity == (0, 0), "zero velocity")
    assert robot.travelled > 0


def test_a_clock_that_jumps_back_fails_the_move(graph, robot):
    start_driver(graph)
    robot.set_off()

    wait_for(lambda: robot.now < 50, meanwhile=lambda: setattr(robot, "now", 1.0))

    assert "clock jumped back" in robot.result().reason
    wait_for(lambda: robot.velocity == (0, 0), "zero velocity")


def test_a_missing_clock_is_named(graph):
    start_driver(graph)

    wait_for_diagnosis(graph, DiagnosticStatus.WARN, "/clock is not advancing")


def test_a_command_that_is_not_a_number_is_refused(graph, robot):
    start_driver(graph)

    assert "`distance` is NaN" in robot.result(move(tiles=math.nan)).reason
    assert robot.travelled == 0


def test_the_watchdog_stops_a_killed_drivers_base_and_no_move_is_driven_again(graph, robot):
    graph.start("watchdog_node", use_sim_time=True)
    graph.discover(lambda: graph.node.count_publishers("cmd_vel"), "the watchdog")
    driver = start_driver(graph)
    robot.set_off()
    robot.let_pass(1.0)

    robot.expect_stop_after(driver.popen.kill)

    stopped_at = robot.pose
    start_driver(graph)
    assert "no anchor" in robot.result().reason
    assert robot.pose == stopped_at


def test_a_new_watchdog_stops_a_base_that_rolls_with_nobody_in_charge(graph, robot):
    driver = start_driver(graph)
    robot.set_off()
    driver.stop(signal.SIGKILL)
    robot.let_pass(1.0)
    assert robot.velocity[0] > 0

    graph.start("watchdog_node", use_sim_time=True)

    wait_for(lambda: robot.velocity == (0, 0), "zero velocity")


def test_a_watchdog_that_has_not_found_the_clock_yet_leaves_a_driven_base_alone(graph):
    velocities = graph.publisher(Twist, "cmd_vel")
    heard = graph.listen(Twist, "cmd_vel")
    graph.start("watchdog_node", "-r", "/clock:=not_yet", use_sim_time=True, cmd_vel_timeout=10)
    graph.discover(lambda: velocities.get_subscription_count() == 2, "the watchdog")
    ahead = Twist(linear=Vector3(x=0.1))

    wait_for(lambda: len(heard) > 20, meanwhile=lambda: velocities.publish(ahead))

    assert not heard.having(linear=Vector3())


def test_each_hook_is_called_once_and_its_refusal_fails_the_command(graph, robot):
    calls = []

    def serve(name, success):
        def answer(_request, _response):
            calls.append(name)
            return Trigger.Response(success=success, message=f"no {name} here")

        graph.node.create_service(Trigger, name, answer)

    for name, success in [("bow", True), ("claw", True), ("bell", False)]:
        serve(name, success)
    start_driver(graph, shoot_service="bow", grab_service="claw", finish_service="bell")

    for step, action in enumerate([Command.SHOOT, Command.GRAB, Command.FINISH], 1):
        result = robot.result(move(step, 0.0, action=action))
        robot.let_pass(0.3)
        assert result.ok == (action != Command.FINISH)

    assert "no bell here" in result.reason
    assert calls == ["bow", "claw", "bell"]


@pytest.mark.parametrize("kind", [PoseStamped, PoseWithCovarianceStamped])
def test_a_corrected_pose_outranks_odometry(graph, robot, kind):
    start_driver(graph, tile_size=0.3, corrected_pose_type=kind.__name__)
    corrections = graph.publisher(kind, "corrected_pose")
    graph.discover(corrections.get_subscription_count, "the driver")

    def correct():
        """The wheels slip: the robot really covers four fifths of what they count."""
        message = kind()
        message.header.stamp = Time(seconds=robot.now).to_msg()
        pose = message.pose if kind is PoseStamped else message.pose.pose
        pose.position.x = 50 + 0.8 * robot.travelled
        corrections.publish(message)

    robot.command = move()

    assert robot.results.first(correct, running=False).ok
    assert robot.travelled == pytest.approx(0.3 / 0.8, abs=0.025)


def test_without_sim_time_the_loopback_base_is_driven_on_the_wall_clock(graph):
    graph.start("loopback_node", delay=0.04, slip=0.01, noise=0.0005, seed=3)
    graph.start("driver_node")
    poses = graph.listen(PoseStamped, "true_pose")
    commands = graph.publisher(Command, "command")
    results = graph.listen(CommandResult, "result")

    assert results.first(lambda: commands.publish(move()), running=False).ok

    # The poses come on another topic, and may lag behind the result.
    done = time.time()
    wait_for(lambda: poses[-1].header.stamp.sec > done, "a pose from after the move")
    pose = poses[-1].pose
    assert (pose.position.x, pose.position.y) == pytest.approx((0, 0.5), abs=0.02)
    assert 2 * math.atan2(pose.orientation.z, pose.orientation.w) == pytest.approx(NORTH, abs=0.035)


@pytest.mark.parametrize(
    ("program", "parameters", "words"),
    [
        ("driver_node", {"robot": "red", "tile_size": 0.4}, "pass in the lanes"),
        ("driver_node", {"max_linear_speed": -1}, "max_linear_speed"),
        ("driver_node", {"tile_sise": 0.5}, "tile_sise"),
        ("driver_node", {"corrected_pose_type": "Pose"}, "corrected_pose_type"),
        ("watchdog_node", {"cmd_vel_timeout": 0}, "cmd_vel_timeout"),
        ("loopback_node", {"robots": "[a,b]"}, "start_poses"),
        ("simulator_node", {"board": ".GR./..../..../....", "tile_size": 0.3}, "pass in the lanes"),
        ("simulator_node", {"base": "webots"}, "base"),
    ],
)
def test_a_bad_parameter_is_named(graph, program, parameters, words):
    node = graph.start(program, **parameters)

    assert node.wait() == 2
    assert words in node.output


@pytest.mark.parametrize(
    "name",
    ["turtlebot3_humble", "turtlebot3_jazzy", "turtlebot4_humble", "turtlebot4_jazzy", "create3"],
)
def test_each_robots_file_suits_a_fleet_and_its_distributions_type(graph, name):
    file = ROOT / "config" / f"{name}.yaml"

    for program, parameters in [("driver_node", {"robot": "red"}), ("watchdog_node", {})]:
        graph.start(program, "--params-file", file, **parameters)

    graph.discover(lambda: graph.node.count_publishers("cmd_vel") == 2, "both nodes")
    ends = graph.node.get_publishers_info_by_topic(f"{graph.namespace}/cmd_vel")
    kind = "TwistStamped" if name.endswith("jazzy") else "Twist"
    assert {end.topic_type for end in ends} == {f"geometry_msgs/msg/{kind}"}


@pytest.mark.parametrize("robot_namespace", ["", "tb4"])
def test_the_robot_launch_file_drives_a_base_under_a_watchdog(graph, launch, robot_namespace):
    robot = FakeRobot(graph, stamped=True, topics=robot_namespace and f"{robot_namespace}/")
    arguments = {"robot_namespace": robot_namespace, "agent": "false"} if robot_namespace else {}
    file = ROOT / "config" / "turtlebot4_jazzy.yaml"
    process = launch("robot.launch.xml", params_file=file, use_sim_time="true", **arguments)
    robot.set_off()
    wait_for(
        lambda: (
            graph.node.count_publishers(
                f"{graph.namespace}/{robot_namespace}".rstrip("/") + "/cmd_vel"
            )
            == 2
        )
    )
    robot.let_pass(1.0)

    robot.expect_stop_after(lambda: process.kill_child("driver_node"))

    assert ("agent_node" in process.output) == (not robot_namespace)
