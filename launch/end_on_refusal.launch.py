"""Ends the launch, with exit code 1, when a node that the game needs ends with an error.

An XML file can only end it whenever a node ends, but a node that was killed may be started again.
"""

from pathlib import Path

from ament_index_python import get_package_prefix
from launch import LaunchContext, LaunchDescription
from launch.actions import RegisterEventHandler
from launch.event_handlers import OnProcessExit
from launch.events.process import ProcessExited

NEEDED = ["agent_node", "referee_node", "driver_node", "fleet_node", "simulator_node"]
REFUSED = 2


def end_if_refused(event: ProcessExited, context: LaunchContext) -> None:
    folder = Path(get_package_prefix("womper")) / "lib" / "womper"
    # A launch prefix, such as gdb, comes before the executable.
    is_needed = any(str(folder / name) in event.cmd for name in NEEDED)
    if is_needed and event.returncode == REFUSED:
        # An exception is the one way to make `ros2 launch` exit 1.
        raise RuntimeError(f"{event.process_name} cannot go on: see its error above")


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription([RegisterEventHandler(OnProcessExit(on_exit=end_if_refused))])
