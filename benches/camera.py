"""camera_node's CPU time for a picture: following the tags, and searching each picture whole.

Both get the same drawn pictures of eight robots. Run it with `scripts/bench camera`.
"""

import math
import sys

import rclpy
from geometry_msgs.msg import PoseStamped
from node import cpu_seconds, running
from womper.msg import FloorView

ROBOTS = ["red", "green_1", "green_2", "green_3", "blue_1", "blue_2", "blue_3", "blue_4"]
WARM_UP, PICTURES, PERIOD = 10, 100, 0.2
TARGET = 3.0


def true_pose(robot: int, driving: float, now: float) -> PoseStamped:
    """After `driving` seconds at 0.2 m/s around a small circle."""
    angle = robot + driving * 0.2 / 0.12
    message = PoseStamped()
    message.header.stamp.sec, message.header.stamp.nanosec = divmod(round(now * 1e9), 10**9)
    message.pose.position.x = robot % 4 * 0.5 + 0.12 * math.sin(angle)
    message.pose.position.y = robot // 4 + 0.25 - 0.12 * math.cos(angle)
    message.pose.orientation.z, message.pose.orientation.w = (
        math.sin(angle / 2),
        math.cos(angle / 2),
    )
    return message


def measure(moving: int, noise: float, follow: bool) -> float:
    """The milliseconds that a picture takes. The next is drawn only once the last is answered."""
    space, robots = f"camera_{moving}_{noise:.0f}_{follow}", f"robots:=[{','.join(ROBOTS)}]"
    node = rclpy.create_node("bench", namespace=space)
    poses = [node.create_publisher(PoseStamped, f"{name}/true_pose", 10) for name in ROBOTS]
    views: list[FloorView] = []
    node.create_subscription(FloorView, "floor_view", views.append, 10)
    drawing = [robots, "game:=hot_spot", f"camera_noise:={noise}"]
    with (
        running("drawn_camera_node", space, *drawing),
        running("camera_node", space, robots, f"follow_tags:={follow}") as camera,
    ):
        sent, began = 0, 0.0
        while len(views) < WARM_UP + PICTURES:
            sent, seen = sent + 1, len(views)
            for robot, publisher in enumerate(poses):
                now = sent * PERIOD
                publisher.publish(true_pose(robot, now if robot < moving else 0.0, now))
            rclpy.spin_once(node, timeout_sec=2.0)
            if seen < len(views) == WARM_UP:
                began = cpu_seconds(camera.pid)
            if sent > 2 * (WARM_UP + PICTURES):
                sys.exit("camera_node does not answer")
        spent = cpu_seconds(camera.pid) - began
    node.destroy_node()
    if missed := sum(len(ROBOTS) - len(view.tags) for view in views[WARM_UP:]):
        print(f"with follow_tags:={follow}, {missed} poses were missed")
    return spent / PICTURES * 1e3


def main() -> None:
    rclpy.init()
    for moving, noise in [(1, 2.0), (8, 2.0), (1, 0.0), (8, 0.0)]:
        whole, following = (measure(moving, noise, follow) for follow in (False, True))
        print(
            f"{moving} of 8 robots moving, noise {noise:.0f}: whole {whole:.1f} ms, following "
            f"{following:.1f} ms, {whole / following:.1f} times as quick (target {TARGET:.0f})",
            flush=True,
        )


if __name__ == "__main__":
    main()
