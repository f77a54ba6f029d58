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


class Judge:
    """The games are won if the referee is the first node to end, unasked and with exit code 0."""

    has_won = False

    def on_exit(self, event: ProcessExited, context: LaunchContext) -> Shutdown | None:
        ending = f"{event.process_name} ended with {event.returncode}"
        if self.has_won:
            # A recorder on a full disk, for one, fails only as it ends.
            if event.returncode > 0:
                raise RuntimeError(ending)
            return None
        is_referee = event.process_name.startswith("referee_node")
        if context.is_shutdown or not is_referee or event.returncode != 0:
            # An exception is the one way to make `ros2 launch` exit 1.
            raise RuntimeError(f"not every game was won: {ending}")
        self.has_won = True
        # Under a parent launch file, the game's own file would leave the launch running.
        return Shutdown()


def generate_launch_description() -> LaunchDescription:
    file = PathJoinSubstitution([ThisLaunchFileDir(), LaunchConfiguration("file")])
    return LaunchDescription(
        [
            DeclareLaunchArgument(
                "file",
                default_value="wumpus.launch.xml",
                description="A launch file with a referee; its arguments are taken too",
            ),
            RegisterEventHandler(OnProcessExit(on_exit=Judge().on_exit)),
            IncludeLaunchDescription(
                AnyLaunchDescriptionSource(file), launch_arguments=[("exit_when_done", "true")]
            ),
        ]
    )
