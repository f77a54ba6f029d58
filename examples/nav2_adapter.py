#!/usr/bin/env python3
"""Serves `carry_out` with Nav2's behaviours Spin and DriveOnHeading.

NavigateToPose would not do: its planner knows no pits, and it stops up to 25 cm off its goal.
The targets must be in the frame of `odom`, so give the driver that frame as its `map_frame`. To
play in a map, remap `odom` to a filter's odometry in that map.
"""

import contextlib
import math
import time
from typing import Any

import rclpy
from action_msgs.msg import GoalStatus
from builtin_interfaces.msg import Duration
from geometry_msgs.msg import Point, Pose
from nav2_msgs.action import DriveOnHeading, Spin
from nav_msgs.msg import Odometry
from rclpy.action import ActionClient, ActionServer, CancelResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.executors import MultiThreadedExecutor
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from womper.action import CarryOut
from womper.msg import Command

SPEED = 0.15
TIME_ALLOWANCE = Duration(sec=30)
# Nav2's behaviours overshoot by about this much, so a smaller error is not worth a motion.
LEAST_METRES = 0.05
LEAST_RADIANS = 0.05
POLL_SECONDS = 0.02
ODOMETRY_TIMEOUT = 1.0


class Unfinished(Exception):
    """The robot stands, short of its target."""


def yaw_of(pose: Pose) -> float:
    return 2 * math.atan2(pose.orientation.z, pose.orientation.w)


class Nav2Adapter(Node):
    def __init__(self) -> None:
        super().__init__("nav2_adapter")
        self.odometry: Odometry | None = None
        self.create_subscription(Odometry, "odom", self.on_odometry, qos_profile_sensor_data)
        self.spins = ActionClient(self, Spin, "spin")
        self.drives = ActionClient(self, DriveOnHeading, "drive_on_heading")
        ActionServer(
            self,
            CarryOut,
            "carry_out",
            self.carry_out,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
            callback_group=ReentrantCallbackGroup(),
        )

    def on_odometry(self, odometry: Odometry) -> None:
        self.odometry = odometry

    def carry_out(self, goal: ServerGoalHandle) -> CarryOut.Result:
        target = goal.request.target.pose
        try:
            if goal.request.command.action == Command.MOVE:
                self.drive_to(target.position, goal)
            self.turn_to(yaw_of(target), goal)
        except Unfinished as why:
            if goal.is_cancel_requested:
                goal.canceled()
            else:
                goal.abort()
            return CarryOut.Result(reason=str(why))
        goal.succeed()
        return CarryOut.Result(ok=True)

    def pose(self, goal: ServerGoalHandle) -> Pose:
        """From the next odometry, since the latest may be from before the robot stood."""
        self.odometry = None
        deadline = time.monotonic() + ODOMETRY_TIMEOUT
        while (odometry := self.odometry) is None:
            if time.monotonic() > deadline:
                raise Unfinished("no odometry comes on odom")
            time.sleep(POLL_SECONDS)
        if odometry.header.frame_id != goal.request.target.header.frame_id:
            raise Unfinished(f"set the driver's map_frame to {odometry.header.frame_id}")
        return odometry.pose.pose

    def drive_to(self, target: Point, goal: ServerGoalHandle) -> None:
        at = self.pose(goal).position
        east, north = target.x - at.x, target.y - at.y
        if math.hypot(east, north) > LEAST_METRES:
            self.turn_to(math.atan2(north, east), goal)
            ahead = Point(x=math.hypot(east, north))
            drive = DriveOnHeading.Goal(target=ahead, speed=SPEED, time_allowance=TIME_ALLOWANCE)
            self.run(self.drives, drive, goal)

    def turn_to(self, yaw: float, goal: ServerGoalHandle) -> None:
        turn = math.remainder(yaw - yaw_of(self.pose(goal)), math.tau)
        if abs(turn) > LEAST_RADIANS:
            self.run(self.spins, Spin.Goal(target_yaw=turn, time_allowance=TIME_ALLOWANCE), goal)

    def run(self, client: ActionClient, motion: Any, goal: ServerGoalHandle) -> None:
        """Passes a cancel on, and returns only once Nav2 has ended the motion."""
        name = type(motion).__name__.removesuffix("_Goal")
        if not client.wait_for_server(1.0):
            raise Unfinished(f"Nav2's behaviour server does not offer {name}")
        if goal.is_cancel_requested:
            raise Unfinished("cancelled")
        answer = client.send_goal_async(motion)
        while not answer.done():
            time.sleep(POLL_SECONDS)
        if not answer.result().accepted:
            raise Unfinished(f"Nav2 refused {name}")
        end, cancel = answer.result().get_result_async(), None
        while not end.done():
            if goal.is_cancel_requested and cancel is None:
                cancel = answer.result().cancel_goal_async()
            time.sleep(POLL_SECONDS)
        if end.result().status != GoalStatus.STATUS_SUCCEEDED:
            raise Unfinished(f"Nav2 did not finish {name}: {end.result().result}")


if __name__ == "__main__":
    rclpy.init()
    with contextlib.suppress(KeyboardInterrupt):
        rclpy.spin(Nav2Adapter(), MultiThreadedExecutor(3))
