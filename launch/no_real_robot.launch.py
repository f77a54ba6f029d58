"""Keeps a game with no real robot on this computer, and gives its nodes a fresh state folder.

So it neither inherits nor erases a real robot's stop or pause. Other launch files include this.
"""

import atexit
import shutil
import tempfile
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

import yaml
from launch import Action, LaunchContext, LaunchDescription
from launch.actions import OpaqueFunction, SetLaunchConfiguration


def blocks(tree: object, key: str = "") -> Iterator[tuple[str, dict[str, object]]]:
    """Each `ros__parameters` of a parameter file, with the pattern of the nodes that it is for."""
    if isinstance(tree, dict):
        for name, branch in tree.items():
            if name == "ros__parameters" and isinstance(branch, dict):
                yield key, branch
            else:
                yield from blocks(branch, f"{key}/{str(name).strip('/')}")


def is_set(context: LaunchContext, parameter: str, default: bool) -> bool:
    """The referee's parameter: from its launch argument, or else from params_file."""
    arguments = context.launch_configurations
    referee = f"/{arguments.get('namespace', '').strip('/')}/referee_node".replace("//", "/")
    try:
        documents = list(yaml.safe_load_all(Path(arguments.get("params_file", "")).read_bytes()))
    except (OSError, yaml.YAMLError):
        # No file was given, or the nodes will say what is wrong with it.
        documents = []
    value: object = default
    for document in documents:
        for pattern, parameters in blocks(document):
            if pattern == "/referee_node" or fnmatch(referee, pattern.replace("/**", "*")):
                value = parameters.get(parameter, value)
    return str(arguments.get(parameter) or value).lower() in ["true", "yes", "on"]


def isolate(context: LaunchContext) -> list[Action]:
    if not (is_set(context, "acknowledge", True) or is_set(context, "true_pose", False)):
        return []
    folder = tempfile.mkdtemp(prefix="womper-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return [
        SetLaunchConfiguration("default_localhost_only", "true"),
        SetLaunchConfiguration("simulation_state_dir", folder),
    ]


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription([OpaqueFunction(function=isolate)])
