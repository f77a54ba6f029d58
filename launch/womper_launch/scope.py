"""Tells womper's launch arguments from those of a parent launch file.

In ROS every file shares one set of arguments, so a parent's `world` or `params_file` would reach
womper's nodes. Here an argument counts only if it was given on the way to womper's file: in an
include, or on the command line if no parent declares it.
"""

import inspect
from dataclasses import dataclass
from itertools import takewhile

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, IncludeLaunchDescription
from launch.utilities import normalize_to_list_of_substitutions, perform_substitutions

# Nodes on different clocks cannot work together, so this one is always inherited.
INHERITED = {"use_sim_time"}


@dataclass
class Scope:
    # Each argument that womper's file declares, with its default if it was not given.
    arguments: dict[str, str]
    # The parent's arguments that have one of those names, and another value.
    ignored: list[str]
    has_parent: bool


def enclosing_entities() -> list[object]:
    """The descriptions, includes and groups around the running action, outermost first.

    launch keeps no record of them, but it visits them by recursion.
    """
    frames = reversed(inspect.stack(context=0))
    visits = [it.frame for it in frames if it.function == "visit_all_entities_and_collect_futures"]
    if not visits:
        raise RuntimeError("womper cannot read its arguments with this version of launch")
    return [frame.f_locals["entity"] for frame in visits]


def given_names(context: LaunchContext, entities: list[object]) -> set[str]:
    names: set[str] = set()
    for entity in entities:
        if isinstance(entity, IncludeLaunchDescription):
            passed = [normalize_to_list_of_substitutions(it) for it, _ in entity.launch_arguments]
            names |= {perform_substitutions(context, name) for name in passed}
        elif isinstance(entity, LaunchDescription):
            names -= {it.name for it in entity.entities if isinstance(it, DeclareLaunchArgument)}
    return names


def has_parent(entities: list[object]) -> bool:
    """`ros2 launch` makes a description that holds only the include of the file that it runs."""
    files = [it for it in entities if isinstance(it, IncludeLaunchDescription)]
    # womper's own check.launch.py includes a file as `ros2 launch` would, and is no parent.
    if any(not it.launch_description_source.location.endswith("check.launch.py") for it in files):
        return True
    before = takewhile(lambda it: not isinstance(it, IncludeLaunchDescription), entities)
    return [len(it.entities) for it in before if isinstance(it, LaunchDescription)] != [1]


def read_scope(context: LaunchContext) -> Scope:
    entities = enclosing_entities()
    # The last include is of nodes.launch.py, and the one before it of womper's own file.
    own = [at for at, it in enumerate(entities) if isinstance(it, IncludeLaunchDescription)][-2]
    given = given_names(context, entities[: own + 1]) | INHERITED
    scope = Scope({}, [], has_parent(entities[:own]))
    own_file = next(it for it in entities[own:] if isinstance(it, LaunchDescription))
    for argument in own_file.get_launch_arguments():
        value = context.launch_configurations[argument.name]
        if argument.name not in given and argument.default_value is not None:
            default = perform_substitutions(context, argument.default_value)
            if value != default:
                scope.ignored.append(argument.name)
            value = default
        scope.arguments[argument.name] = value
    return scope
