"""Spin and DriveOnHeading by Nav2's rules: relative, ended just past the goal, and cancellable."""

import math
import time

import rclpy
from nav2_msgs.action import DriveOnHeading, Spin
from nav_msgs.msg import Odometry
from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.executors import MultiThreadedExecutor

x = y = yaw = 0.0


def behave(goal, kind, amount, metres, radians):
    global x, y, yaw
    for _ in range(math.ceil(abs(amount / (metres + radians)))):
        if goal.is_cancel_requested:
            goal.canceled()
            return kind.Result()
        x, y, yaw = x + metres * math.cos(yaw), y + metres * math.sin(yaw), yaw + radians
        time.sleep(0.01)
    goal.succeed()
    return kind.Result()


def drive(goal):
    target, speed = goal.request.target, goal.request.speed
    assert target.y == target.z == 0 and (target.x > 0) == (speed > 0)
    return behave(goal, DriveOnHeading, target.x, math.copysign(0.003, speed), 0)


def spin(goal):
    turn = goal.request.target_yaw
    return behave(goal, Spin, turn, 0, math.copysign(0.03, turn))


def publish_odometry():
    odometry = Odometry()
    odometry.header.frame_id = "odom"
    pose = odometry.pose.pose
    pose.position.x, pose.position.y = x, y
    pose.orientation.z, pose.orientation.w = math.sin(yaw / 2), math.cos(yaw / 2)
    publisher.publish(odometry)


rclpy.init()
node = rclpy.create_node("behavior_server")
publisher = node.create_publisher(Odometry, "odom", 10)
node.create_timer(0.05, publish_odometry)
options = {
    "cancel_callback": lambda _: CancelResponse.ACCEPT,
    "callback_group": ReentrantCallbackGroup(),
}
ActionServer(node, Spin, "spin", spin, **options)
ActionServer(node, DriveOnHeading, "drive_on_heading", drive, **options)
rclpy.spin(node, MultiThreadedExecutor(2))
