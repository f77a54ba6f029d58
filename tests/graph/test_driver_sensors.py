"""driver_node's other senses over DDS: IMU, poses on the board, scans, TF and itineraries."""

import math

import pytest
from fake_robot import NORTH, FakeRobot, move
from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped, TransformStamped
from harness import BEST_EFFORT, LATCHED, wait_for
from rclpy.time import Time
from sensor_msgs.msg import Imu, LaserScan
from tf2_msgs.msg import TFMessage
from womper.msg import Command, CommandResult, Itinerary, RobotState


@pytest.fixture
def robot(graph):
    return FakeRobot(graph)


def start_driver(graph, *words, **parameters):
    return graph.start("driver_node", *words, use_sim_time=True, **parameters)


def yaw_of(rotation):
    return 2 * math.atan2(rotation.z, rotation.w)


def test_a_gyro_with_a_bias_and_no_orientation_ends_a_turn_that_the_wheels_overstate(graph, robot):
    start_driver(graph, localization="imu")
    imus = graph.publisher(Imu, "imu", BEST_EFFORT)

    def sense(stamp):
        imu = Imu()
        imu.header.stamp = stamp
        imu.angular_velocity.z = 0.75 * robot.velocity[1] + 0.05
        imus.publish(imu)

    robot.on_step = sense

    turn = move(tiles=0.0, action=Command.TURN, angle=NORTH, yaw=math.pi)
    assert robot.result(turn).ok
    # By the wheels it would end at 1.57, and by the gyro at 2.09. A busy machine drops some of the
    # gyro's messages, so its precision is tested in Rust.
    assert 1.7 < robot.pose[2] - robot.start[2] < 2.4


def test_a_latched_pose_in_a_map_places_the_robot_with_no_anchor(graph, robot):
    # As from AMCL: old, latched, and never repeated while the robot stands still.
    pose = PoseWithCovarianceStamped()
    pose.header.stamp = Time(seconds=1).to_msg()
    pose.pose.pose.position.x, pose.pose.pose.position.y = 10.0, 20.08
    pose.pose.pose.orientation.z, pose.pose.pose.orientation.w = [math.sqrt(0.5)] * 2
    pose.pose.covariance[0] = pose.pose.covariance[7] = pose.pose.covariance[35] = 1e-4
    graph.publisher(PoseWithCovarianceStamped, "amcl_pose", LATCHED).publish(pose)
    states = graph.listen(RobotState, "robot_state")

    remap = ["-r", "board_pose:=amcl_pose"]
    start_driver(graph, *remap, localization="pose", pose_timeout=0, board_origin="[10.0,20.0,0.0]")

    assert states.first(measured=True).y == pytest.approx(0.16, abs=1e-3)
    assert robot.result(move(tiles=0.5)).ok
    assert robot.travelled == pytest.approx(0.25 - 0.08, abs=0.02)


def test_a_scan_holds_the_robot_while_something_is_ahead_or_it_is_silent(graph, robot):
    driver = start_driver(graph)
    scans = graph.publisher(LaserScan, "scan", BEST_EFFORT)
    scan = LaserScan(angle_min=-1.0, angle_increment=0.5, range_min=0.12, range_max=3.5)

    def show(*ranges):
        scan.ranges = ranges
        robot.on_step = lambda _stamp: scans.publish(scan)

    show(0.0, math.nan, math.inf, math.inf, 0.3)
    graph.discover(scans.get_subscription_count, "the driver")
    robot.set_off()

    robot.expect_stop_after(lambda: show(math.inf, math.inf, 0.3, math.inf, math.inf))
    driver.wait_for_output("something in the robot's way")
    show(*[math.inf] * 5)
    robot.wait_until_moving()
    robot.on_step = None
    driver.wait_for_output("no new `scan`")
    wait_for(lambda: robot.velocity == (0, 0), "zero velocity")


def test_the_board_is_the_parent_of_odometry_until_another_node_is(graph, robot):
    start_driver(graph, "-r", "/tf:=tf")
    heard = graph.listen(TFMessage, "tf")
    transforms = graph.publisher(TFMessage, "tf")

    def latest(parent, child):
        links = [t for message in list(heard) for t in message.transforms]
        found = [t for t in links if (t.header.frame_id, t.child_frame_id) == (parent, child)]
        return found and found[-1].transform

    assert robot.result(move(tiles=0.0)).ok
    link = wait_for(lambda: latest("womper", "odom"), "the board's frame")
    (x, y, yaw), turn = robot.start, yaw_of(link.rotation)
    assert math.remainder(turn + yaw - NORTH, math.tau) == pytest.approx(0, abs=1e-6)
    east = link.translation.x + x * math.cos(turn) - y * math.sin(turn)
    assert east == pytest.approx(0, abs=1e-6)

    amcl = TransformStamped(child_frame_id="odom")
    amcl.header.frame_id = "map"
    amcl.transform.translation.x = 100.0
    link = wait_for(
        lambda: latest("map", "womper"),
        "the board under the map",
        meanwhile=lambda: transforms.publish(TFMessage(transforms=[amcl])),
    )
    assert (link.translation.x, link.translation.y) == pytest.approx((100 + x, y))
    heard.clear()
    wait_for(lambda: len(heard) > 5, "more transforms")
    assert not latest("womper", "odom")


def test_a_smooth_jump_is_one_curve_with_one_result_a_step(graph):
    game = {"board": ".GR./..../..../....", "use_sim_time": True}
    poses = graph.listen(PoseStamped, "red/true_pose")
    results = graph.listen(CommandResult, "result")
    itineraries = graph.listen(Itinerary, "internal/itinerary", LATCHED)
    graph.start("agent_node", use_sim_time=True, smooth=True)
    graph.start("simulator_node", base="loopback", real_time_factor=3, smooth=True, **game)
    # A driver that has not heard the itinerary yet would go step by step.
    graph.discover(lambda: graph.node.count_subscribers("red/odom"), "the driver")
    referee = graph.start("referee_node", true_pose=True, exit_when_done=True, **game)

    assert referee.wait() == 0

    steps = [leg.step for leg in itineraries[0].legs]
    wait_for(lambda: sorted({r.step for r in results.having(ok=True)}) == steps, "every result")
    places = [(pose.pose.position.x, pose.pose.position.y) for pose in poses]
    assert min(math.dist(place, (0.5, 1.5)) for place in places) > 0.235
    assert min(math.dist(place, (1.0, 1.25)) for place in places) > 0.15, "it cuts the corner"
