"""Starts the nodes of the launch file that includes this one. See womper_launch/setups.py."""

from launch import LaunchDescription
from launch.actions import OpaqueFunction
from womper_launch.setups import start_nodes


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription([OpaqueFunction(function=start_nodes)])
