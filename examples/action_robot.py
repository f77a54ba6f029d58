#!/usr/bin/env python3
"""A robot of your own, in one callback. Replace `Motors` with your hardware.

python3 examples/action_robot.py &
ros2 launch womper robot.launch.xml driver:=action referee:=true &
ros2 run womper play_game_node --ros-args -p world:=..W/G../..P
"""

import contextlib
import math
import time

import rclpy
from geometry_msgs.msg import Pose
from rclpy.action import ActionServer, CancelResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.executors import MultiThreadedExecutor
from womper.action import CarryOut
from womper.msg import Command


class Motors:
    """These only pretend."""

    x = y = 0.0

    def drive_toward(self, target: Pose) -> bool:
        """Drives for a moment, and returns whether the robot stands on the target."""
        time.sleep(0.02)
        east, north = target.position.x - self.x, target.position.y - self.y
        share = 0.05 / max(math.hypot(east, north), 0.05)
        self.x += share * east
        self.y += share * north
        return share == 1.0

    def stop(self) -> None:
        print(f"standing at ({self.x:.2f}, {self.y:.2f})", flush=True)


motors = Motors()


def carry_out(goal: ServerGoalHandle) -> CarryOut.Result:
    # The target is absolute, so a move that is sent again after a stop ends in the same place.
    while not motors.drive_toward(goal.request.target.pose):
        if goal.is_cancel_requested:
            motors.stop()
            goal.canceled()
            return CarryOut.Result()
    motors.stop()
    if goal.request.command.action == Command.SHOOT:
        print("shooting", flush=True)
    elif goal.request.command.action == Command.GRAB:
        print("grabbing", flush=True)
    goal.succeed()
    # With sensors of your own, add percept=Percept(breeze=..., stench=...).
    return CarryOut.Result(ok=True)


if __name__ == "__main__":
    rclpy.init()
    node = rclpy.create_node("my_robot")
    # Without the last two arguments and the second thread, rclpy would let no cancel through.
    ActionServer(
        node,
        CarryOut,
        "carry_out",
        carry_out,
        cancel_callback=lambda _: CancelResponse.ACCEPT,
        callback_group=ReentrantCallbackGroup(),
    )
    with contextlib.suppress(KeyboardInterrupt):
        rclpy.spin(node, MultiThreadedExecutor(2))
