"""Which nodes each launch file starts, and which of its arguments each node gets."""

import os
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from ament_index_python import get_package_share_directory
from launch import Action, LaunchContext

from .nodes import Nodes, join, temporary_folder

ARENA = ["silent_with_gold", "sensor_error", "pit_chance"]
PLAYER = ["program", "hide_size", "policy", "probe_shots", "smooth", "tile_size"]
PUZZLE = ["game", "world", "board", "seed", "width", "height", "pits", "winnable"]
MODEL = ["robot_model", "robot_radius", "tile_size"]
SERIES = ["tell_pits", "acknowledge", "true_pose", "games", "exit_when_done"]
SIMULATION = ["real_time_factor", "headless", "bridge", "localization", "smooth", "tag_height"]
PLACEMENT = ["start_poses", "placement_error", "placement_yaw_error"]
WHEEL_FLAWS = ["wheel_scale_error", "veer", "turn_slip", "turn_shift", "pivot_left", "slip"]
SENSOR_FLAWS = ["gyro_bias", "gyro_noise", "noise"]
MOTOR_FLAWS = ["linear_dead_band", "angular_dead_band", "delay"]
ACCELERATIONS = ["linear_acceleration", "angular_acceleration"]
FLEET = ["fleet", "params_file", "localization", "smooth", "tile_size"]
REAL_FLEET = ["driver", "scan", "obstacle_stop"]
BOARD_IN_MAP = ["robot", "tile_size", "map_frame", "board_origin", "use_sim_time"]
BASE = ["localization", "smooth", "stamped_cmd_vel", "obstacle_stop", "require_watchdog"]
SHARED_TOPICS = ["board", "command", "result", "emergency_stop"]
BASE_TOPICS = ["odom", "cmd_vel", "imu", "scan", "board_pose", "corrected_pose"]


@dataclass
class Game:
    """What the agent, the referee and the recorder of one game have in common."""

    on_sim_time: bool = False
    smooth: bool = False
    # Of a game with no real robot, which must neither inherit nor erase a real robot's stop.
    state_dir: str = ""
    fleet: dict[str, str] = field(default_factory=dict)
    # Where the recorder and RViz find the robot's topics.
    remappings: list[tuple[str, str]] = field(default_factory=list)

    def is_simulated(self) -> bool:
        return bool(self.state_dir)

    def network(self) -> dict[str, str]:
        return {"localhost_only": "true" if self.is_simulated() else "auto"}

    def clock(self) -> dict[str, str]:
        return {"use_sim_time": str(self.on_sim_time).lower()}


def config_file(name: str) -> str:
    return f"{get_package_share_directory('womper')}/config/{name}"


def add_agent(nodes: Nodes, game: Game) -> None:
    """With the recorder and RViz, if they are asked for."""
    if folder := nodes.arguments["record"]:
        fixed = {"bag": folder, "pictures": nodes.arguments["record_pictures"]}
        # A simulated fleet's topics have their usual names.
        fleet = {} if game.is_simulated() else game.fleet
        nodes.add(
            "recorder_node",
            list(fleet),
            defaults=game.network() | fleet,
            fixed=fixed,
            remappings=game.remappings,
        )
    if nodes.is_true("agent"):
        nodes.add(
            "agent_node",
            ["use_sim_time", *PLAYER, *ARENA],
            defaults=game.network() | game.clock() | {"smooth": str(game.smooth).lower()},
            fixed={"state_dir": game.state_dir},
        )
    if nodes.is_true("use_rviz"):
        add_rviz(nodes, game)


def add_rviz(nodes: Nodes, game: Game) -> None:
    nodes.add_node(
        "rviz2",
        "rviz2",
        name="rviz",
        namespace=nodes.namespace,
        arguments=["-d", config_file("womper.rviz")],
        remappings=game.remappings,
    )


def add_referee(nodes: Nodes, game: Game, defaults: dict[str, str]) -> None:
    nodes.add(
        "referee_node",
        ["use_sim_time", "fleet", *PUZZLE, *ARENA, *MODEL, *SERIES],
        defaults=game.clock() | game.fleet | defaults,
        fixed={"state_dir": game.state_dir},
    )


def agent_alone(nodes: Nodes) -> None:
    add_agent(nodes, Game())


def game_with_no_robot(nodes: Nodes, on_sim_time: bool = False) -> None:
    is_acknowledged = nodes.is_true("acknowledge", "referee_node", default=True)
    is_unreal = is_acknowledged or nodes.is_true("true_pose", "referee_node")
    game = Game(on_sim_time, state_dir=str(temporary_folder()) if is_unreal else "")
    add_agent(nodes, game)
    # A game with no robot is over in milliseconds, so it waits for the recorder.
    observers = "1" if nodes.arguments["record"] else "0"
    add_referee(nodes, game, {"acknowledge": "true", "observers": observers})


def hot_spot(nodes: Nodes) -> None:
    nodes.arguments["game"] = "hot_spot"
    game_with_no_robot(nodes)


def simulation(nodes: Nodes, base: str) -> None:
    nodes.arguments |= {"acknowledge": "false", "true_pose": "true"}
    game_with_no_robot(nodes, on_sim_time=True)
    flaws = [*PLACEMENT, *WHEEL_FLAWS, *SENSOR_FLAWS, *MOTOR_FLAWS, *ACCELERATIONS]
    nodes.add(
        "simulator_node",
        ["params_file", "pit_chance", *PUZZLE, *MODEL, *SIMULATION, *flaws],
        fixed={"base": base, "simulate_time": nodes.arguments["use_sim_time"]},
    )


def robot(nodes: Nodes) -> None:
    place = join(nodes.namespace, nodes.arguments["robot_namespace"])
    own = [(topic, join(place, nodes.arguments[topic])) for topic in BASE_TOPICS]
    shared = [(it, join(nodes.namespace, it)) for it in SHARED_TOPICS]
    is_action = nodes.arguments["driver"] == "action"
    driver = "action_driver_node" if is_action else "driver_node"
    game = Game(remappings=own.copy())
    if nodes.is_true("namespaced_tf", join(place, driver)):
        game.remappings += [(f"/{topic}", join(place, topic)) for topic in ["tf", "tf_static"]]
    add_agent(nodes, game)
    if nodes.is_true("referee"):
        add_referee(nodes, game, {"wait_for_request": "true"})
        # This referee leaves when another node deals, and the robot then plays that game.
        nodes.leading.remove("referee_node")
    if is_action:
        # Only a new driver can cancel the goal of one that was killed.
        nodes.add(driver, BOARD_IN_MAP, namespace=place, remappings=shared, **restarted())
        return
    on_robot: dict[str, Any] = {"namespace": place, "remappings": shared + own}
    nodes.add(driver, [*BOARD_IN_MAP, *BASE], defaults={"require_watchdog": "true"}, **on_robot)
    # The launch goes on if the driver is killed, so that the watchdog can stop the base.
    nodes.add("watchdog_node", ["use_sim_time", "stamped_cmd_vel"], **on_robot, **restarted())


def restarted() -> dict[str, Any]:
    limit = {} if os.environ.get("ROS_DISTRO") == "humble" else {"respawn_max_retries": 5}
    return {"respawn": True, "respawn_delay": 1.0, **limit}


def board_place(nodes: Nodes) -> dict[str, str]:
    return {f"drivers_{name}": nodes.arguments[name] for name in ["map_frame", "board_origin"]}


def fleet(nodes: Nodes) -> None:
    base = nodes.arguments["base"]
    is_real = base == "real"
    if not is_real and nodes.arguments["driver"] == "action":
        raise RuntimeError("driver:=action needs base:=real: no simulated base serves carry_out")
    game = Game(on_sim_time=not is_real, smooth=True, fleet={"fleet": config_file("fleet.yaml")})
    game.remappings = [("image/compressed", f"{nodes.arguments['image'] or 'image'}/compressed")]
    if not is_real:
        game.state_dir = str(temporary_folder())
        nodes.arguments["true_pose"] = "true"
    add_agent(nodes, game)
    add_referee(nodes, game, {})
    nodes.add(
        "page_node",
        ["fleet", "address", "port", "host_name"],
        defaults=game.network() | game.fleet,
        # The phones' link must still work after the page is started again.
        additional_env={"WOMPER_PAGE_TOKEN": secrets.token_hex(16)},
        respawn=True,
        respawn_delay=2.0,
    )
    defaults = game.fleet | {"default_smooth": "true"}
    clock = {"simulate_time": nodes.arguments["use_sim_time"]}
    if is_real:
        passed = [*FLEET, *REAL_FLEET, "image", "tag_height"]
        nodes.add("fleet_node", passed, defaults=defaults, fixed=clock | board_place(nodes))
    else:
        passed = [*FLEET, *MODEL, *SIMULATION]
        nodes.add("simulator_node", passed, defaults=defaults, fixed=clock | {"base": base})


def fleet_robot(nodes: Nodes) -> None:
    name, clock = nodes.arguments["robot"], nodes.arguments["use_sim_time"]
    fixed = {"only_robot": name, "simulate_time": clock, "default_smooth": "true"}
    fixed |= board_place(nodes)
    nodes.add("fleet_node", [*FLEET, *REAL_FLEET], fixed=fixed, name=f"fleet_node_{name}")


SETUPS: dict[str, Callable[[Nodes], None]] = {
    "agent": agent_alone,
    "wumpus": game_with_no_robot,
    "hot_spot": hot_spot,
    "loopback": partial(simulation, base="loopback"),
    "gazebo": partial(simulation, base="gazebo"),
    "robot": robot,
    "fleet": fleet,
    "fleet_robot": fleet_robot,
}


def start_nodes(context: LaunchContext) -> list[Action]:
    nodes = Nodes(context)
    if nodes.arguments.get("driver", "") not in ["", "cmd_vel", "action"]:
        raise RuntimeError(f"driver is {nodes.arguments['driver']}, but must be cmd_vel or action")
    SETUPS[context.launch_configurations["womper_setup"]](nodes)
    return nodes.actions()
