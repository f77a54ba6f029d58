"""One launch file's nodes: their parameters, their namespace, and how they end together."""

import atexit
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import yaml
from launch import Action, LaunchContext
from launch.actions import EmitEvent, LogInfo, RegisterEventHandler, Shutdown
from launch.event_handlers import OnProcessExit
from launch.events.process import ProcessExited, ShutdownProcess
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from .parameter_file import look_up
from .scope import read_scope

# The game is over when one of these ends.
LEADING = {"referee_node", "recorder_node", "fleet_node", "simulator_node"}
# One of these may be killed and started again, but no game is played if it refuses to run.
NEEDED = LEADING | {"agent_node", "driver_node", "action_driver_node"}
REFUSED = 2


def join(namespace: str, name: str) -> str:
    """The full name of `name`, which may be empty or absolute."""
    full = name if name.startswith("/") else f"{namespace}/{name}"
    return "/" + "/".join(part for part in full.split("/") if part)


def temporary_folder() -> Path:
    folder = tempfile.mkdtemp(prefix="womper-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def take_parents_parameters(context: LaunchContext) -> list[str]:
    """As files for every node, in which a name that womper does not know is no error."""
    files = []
    for given in context.launch_configurations.pop("global_params", []):
        if isinstance(given, tuple):
            name, value = given
            given = temporary_folder() / "parent.yaml"
            given.write_text(yaml.safe_dump({"/**": {"ros__parameters": {name: value}}}))
        files.append(str(given))
    return files


class Nodes:
    def __init__(self, context: LaunchContext) -> None:
        self.scope = read_scope(context)
        self.arguments = self.scope.arguments
        pushed = context.launch_configurations.get("ros_namespace", "")
        self.namespace = join(pushed, self.arguments["namespace"])
        self.files = [self.arguments["params_file"], *take_parents_parameters(context)]
        self.programs: dict[Action, str] = {}
        self.leading = LEADING.copy()
        self.is_ending = False

    def is_true(self, name: str, node: str = "", default: bool = False) -> bool:
        """An argument. If it is empty, the parameter of that name that `node` will have."""
        value: object = default
        for file in self.files if node else []:
            value = look_up(file, join(self.namespace, node), name, value)
        return str(self.arguments.get(name) or value).lower() in ["true", "yes", "on", "1"]

    def add(
        self,
        program: str,
        passed: Iterable[str],
        *,
        defaults: Mapping[str, str] | None = None,
        fixed: Mapping[str, str] | None = None,
        **options: Any,
    ) -> None:
        """Parameter files overrule `defaults`. The `passed` arguments and `fixed` overrule them."""
        words = []
        for name, value in (defaults or {}).items():
            words += ["-p", f"{name}:={value}"]
        # launch_ros would skip a missing file, if it were one of the `parameters`.
        for file in self.files:
            words += ["--params-file", file]
        values = {name: self.arguments.get(name, "") for name in ["localhost_only", *passed]}
        values |= fixed or {}
        # As text, so that the world `0110` stays what was typed. The nodes convert it.
        texts = {name: ParameterValue(it, value_type=str) for name, it in values.items() if it}
        options = {"name": program, "namespace": self.namespace, **options}
        self.add_node("womper", program, ros_arguments=words, parameters=[texts], **options)

    def add_node(self, package: str, program: str, **options: Any) -> None:
        node = Node(package=package, executable=program, output="screen", **options)
        self.programs[node] = program

    def actions(self) -> list[Action]:
        ignored = ", ".join(self.scope.ignored)
        notice = f"womper ignores its parent's {ignored}; give an argument in the include to use it"
        notices = [LogInfo(msg=notice)] if ignored else []
        return [*notices, RegisterEventHandler(OnProcessExit(on_exit=self.on_exit)), *self.programs]

    def on_exit(self, event: ProcessExited, context: LaunchContext) -> list[Action]:
        program = self.programs.get(event.action)
        has_refused = program in NEEDED and event.returncode == REFUSED
        if has_refused and not self.scope.has_parent:
            # An exception is the one way to make `ros2 launch` exit 1.
            raise RuntimeError(f"{event.process_name} cannot go on: see its error above")
        if self.is_ending or context.is_shutdown or not (has_refused or program in self.leading):
            return []
        self.is_ending = True
        reason = f"{event.process_name} has ended, and womper's other nodes end with it"
        if not self.scope.has_parent:
            return [Shutdown(reason=reason)]
        end_own_nodes = ShutdownProcess(process_matcher=lambda action: action in self.programs)
        return [LogInfo(msg=reason), EmitEvent(event=end_own_nodes)]
