"""The check before a game, and sensors that are placed by TF."""

import math

import pytest
import yaml
from fake_robot import FakeRobot, move
from geometry_msgs.msg import TransformStamped
from harness import BEST_EFFORT, LATCHED, wait_for, wait_for_healths
from page_client import PageClient
from rcl_interfaces.srv import DescribeParameters
from sensor_msgs.msg import BatteryState, Imu, LaserScan
from std_msgs.msg import Bool
from std_srvs.srv import Trigger
from tf2_msgs.msg import TFMessage
from womper.msg import Command, Finding, RobotHealth

FLEET = """
robots:
  - {name: ada, colour: red, home: [2, 3]}
  - {name: bo, colour: green, home: [1, 3]}
"""


def wait_for_finding(healths, code):
    def find():
        return healths and [it for it in healths[-1].findings if it.code == code]

    return wait_for(find, f"the finding {code}")[0]


def mount(graph, frame, roll=0.0, yaw=0.0):
    """A mounting with either a roll or a yaw, on the robot's own tf_static."""
    transform = TransformStamped(child_frame_id=frame)
    transform.header.frame_id = "base_link"
    rotation = transform.transform.rotation
    rotation.x, rotation.z = math.sin(roll / 2), math.sin(yaw / 2)
    rotation.w = math.cos((roll + yaw) / 2)
    graph.publisher(TFMessage, "tf_static", LATCHED).publish(TFMessage(transforms=[transform]))


def test_a_scanner_that_faces_left_is_placed_by_tf_and_named_until_then(graph):
    robot, healths = FakeRobot(graph), graph.listen(RobotHealth, "robot_health")
    graph.start("driver_node", use_sim_time=True)
    scans = graph.publisher(LaserScan, "scan", BEST_EFFORT)
    # Its one hit is to its right, which is straight ahead of the robot.
    scan = LaserScan(angle_min=-math.pi / 2, angle_increment=0.1, range_max=3.5, ranges=[0.3, 9.0])
    scan.header.frame_id = "rplidar_link"
    robot.on_step = lambda _stamp: scans.publish(scan)
    assert "scan_pose" in wait_for_finding(healths, Finding.SCAN_MOUNTING_UNKNOWN).text

    mount(graph, "rplidar_link", yaw=math.pi / 2)
    wait_for(lambda: all(it.level == Finding.NOTE for it in healths[-1].findings), "TF")
    robot.command = move(tiles=3.0)

    healths.first(hold_code=Finding.OBSTACLE)
    assert robot.travelled < 0.05


@pytest.mark.parametrize("told_by", ["gravity", "tf", "nothing"])
def test_an_imu_that_is_upside_down_is_turned_upright_or_named(graph, told_by):
    robot, imus = FakeRobot(graph), graph.publisher(Imu, "imu", BEST_EFFORT)
    healths = graph.listen(RobotHealth, "robot_health")
    if told_by == "tf":
        mount(graph, "imu_link", roll=math.pi)

    def sense(stamp):
        imu = Imu()
        imu.header.stamp, imu.header.frame_id = stamp, "imu_link"
        imu.angular_velocity.z = -robot.velocity[1]
        imu.linear_acceleration.z = -9.8 if told_by == "gravity" else 0.0
        imus.publish(imu)

    robot.on_step = sense
    graph.start("driver_node", use_sim_time=True, localization="imu")

    result = robot.result(move(tiles=0.0, action=Command.TURN, angle=math.pi / 2, yaw=math.pi))

    if told_by == "nothing":
        assert "upside down" in result.reason
        wait_for_finding(healths, Finding.IMU_REVERSED)
    else:
        assert result.ok, result.reason


def test_standing_still_it_names_the_type_of_cmd_vel_the_clock_and_the_battery(graph):
    robot = FakeRobot(graph, stamped=True)
    batteries = graph.publisher(BatteryState, "battery_state", BEST_EFFORT)
    robot.on_step = lambda _stamp: batteries.publish(BatteryState(percentage=0.03))
    healths = graph.listen(RobotHealth, "robot_health")
    # The base stamps by its own clock, which the driver does not follow.
    graph.start("driver_node")
    for code in [Finding.BASE_NOT_LISTENING, Finding.ODOMETRY_CLOCK]:
        wait_for_finding(healths, code)

    check = graph.start("check_node")

    assert check.wait() == 1
    for words in ["set stamped_cmd_vel to true", "synchronise the clocks", "has 3% left"]:
        assert words in check.output
    assert "not checked: directions" in check.output and "# not ready" in check.output
    assert robot.travelled == 0


def test_with_motion_it_prints_a_parameter_file_that_the_driver_takes(graph, tmp_path):
    flaws = {"turn_slip": 0.1, "delay": 0.1}
    graph.start("loopback_node", use_sim_time=True, real_time_factor=3, **flaws)
    driver = graph.start("driver_node", use_sim_time=True, localization="imu")

    check = graph.start("check_node", "--log-level", "error", motion=True)

    assert check.wait() == 0, check.output
    assert "# ready" in check.output and "need a camera" in check.output
    measured = yaml.safe_load(check.output)[f"{graph.namespace}/driver_node"]["ros__parameters"]
    assert measured["angular_scale"] == pytest.approx(0.9, abs=0.03)
    assert 0.08 < measured["base_latency"] < 0.25
    driver.stop()
    file = tmp_path / "measured.yaml"
    file.write_text(check.output)
    graph.start("driver_node", "--params-file", file, use_sim_time=True)
    assert graph.parameters("driver_node", list(measured)) == measured


def test_a_stop_ends_the_motion_check_for_good(graph):
    robot, stop = FakeRobot(graph), graph.publisher(Bool, "emergency_stop")
    graph.start("driver_node", use_sim_time=True)
    graph.discover(stop.get_subscription_count, "the driver")
    check = graph.start("check_node", motion=True)
    wait_for(lambda: robot.velocity[1] > 0.2, "the robot to turn")

    robot.expect_stop_after(lambda: stop.publish(Bool(data=True)))

    assert check.wait() == 1
    assert "cut short: the emergency stop is on" in check.output


def test_the_page_checks_a_fleet_one_robot_at_a_time(graph, tmp_path):
    fleet = tmp_path / "fleet.yaml"
    fleet.write_text(FLEET)
    healths = graph.listen(RobotHealth, "robot_health")
    graph.start("simulator_node", fleet=fleet, localization="camera", real_time_factor=5)
    graph.start("referee_node", fleet=fleet, use_sim_time=True, true_pose=True)
    page = PageClient(graph, fleet=fleet)
    wait_for(lambda: page.ask("roll_call") == (200, "ready: ada, bo"), "the roll call")
    wait_for_healths(graph, ["ada", "bo"])

    assert page.ask("floor", request="check_motion")[0] == 200

    checks = page.state(lambda state: "".join(state["checks"]).count("tag_pose") == 2)["checks"]
    for report in checks:
        (measured,) = (node["ros__parameters"] for node in yaml.safe_load(report).values())
        assert measured["linear_scale"] == pytest.approx(1, abs=0.03)
        assert measured["tag_pose"] == pytest.approx([0, 0, 0], abs=0.03)
    order = [health.robot for health in healths if health.checking]
    assert order == sorted(order) and set(order) == {"ada", "bo"}

    battery = graph.publisher(BatteryState, "bo/battery_state", BEST_EFFORT)
    wait_for(
        lambda: "bo: the battery has 3% left" in graph.call(Trigger, "roll_call").message,
        "the battery",
        meanwhile=lambda: battery.publish(BatteryState(percentage=3.0)),
    )
    assert not graph.call(Trigger, "roll_call").success


def test_swapped_tags_stop_the_robot_and_name_both(graph, tmp_path):
    fleet = tmp_path / "fleet.yaml"
    fleet.write_text(f"settings: {{localization: camera, state_dir: {tmp_path}}}{FLEET}")
    floor = {"robots": "[ada,bo]", "use_sim_time": True}
    poses = "[1.0,1.5,1.5708,0.5,1.5,1.5708]"
    graph.start(
        "loopback_node", start_poses=poses, real_time_factor=3, wait_for_camera=True, **floor
    )
    graph.start("drawn_camera_node", game="hot_spot", tags="[11,10]", **floor)
    graph.start("fleet_node", fleet=fleet, simulate_time="'true'")
    healths = graph.listen(RobotHealth, "robot_health")
    for robot in ["ada", "bo"]:
        healths.first(robot=robot, hold_code=0)

    check = graph.start("check_node", motion=True, only_robot="ada")

    assert check.wait() == 1
    assert "do not follow ada, while bo seems to move" in check.output


def test_a_parameter_is_described_with_its_range(graph):
    graph.start("driver_node")
    client = graph.node.create_client(DescribeParameters, "driver_node/describe_parameters")
    graph.discover(client.service_is_ready, "the driver")
    request, calls = DescribeParameters.Request(names=["base_latency"]), []

    answered = wait_for(
        lambda: [call for call in calls if call.done()],
        "the description",
        meanwhile=lambda: calls.append(client.call_async(request)),
    )

    assert "From 0 to 0.5" in answered[0].result().descriptors[0].description
