"""Plays another launch file's games to their end, and fails unless all are won.

`ros2 launch` exits 0 however its nodes end, and only a Python file can change that:

    ros2 launch womper check.launch.py file:=loopback.launch.xml seed:=7 winnable:=true
"""

from launch import LaunchContext, LaunchDescription
from launch.actions import (
    DeclareLaunchArgument,
    IncludeLaunchDescription,
    RegisterEventHandler,
    Shutdown,
)
from launch.event_handlers import OnProcessExit
from launch.events.process import ProcessExited
from launch.launch_description_sources import AnyLaunchDescriptionSource
from launch.substitutions import LaunchConfiguration, PathJoinSubstitution, ThisLaunchFileDir


def judge(event: ProcessExited, context: LaunchContext) -> Shutdown | None:
    was_shut_down = context.is_shutdown and event.returncode < 0
    if event.returncode != 0 and not was_shut_down:
        # An exception is the one way to make `ros2 launch` exit 1.
        raise RuntimeError(f"{event.process_name} ended with {event.returncode}")
    # Humble's XML files cannot end the launch themselves.
    return Shutdown() if event.process_name.startswith("referee_node") else None


def generate_launch_description() -> LaunchDescription:
    file = PathJoinSubstitution([ThisLaunchFileDir(), LaunchConfiguration("file")])
    return LaunchDescription(
        [
            DeclareLaunchArgument(
                "file",
                default_value="wumpus.launch.xml",
                description="A launch file with a referee; its arguments are taken too",
            ),
            RegisterEventHandler(OnProcessExit(on_exit=judge)),
            IncludeLaunchDescription(
                AnyLaunchDescriptionSource(file), launch_arguments=[("exit_when_done", "true")]
            ),
        ]
    )
