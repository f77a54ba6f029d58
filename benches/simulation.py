"""Plays games between real nodes on simulated robots, and prints how each went."""

import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field

import rclpy
from track import Stop, Track, play_offline

# Generous: the longest move takes 8 simulated seconds, and Gazebo starts in a few real ones.
SIMULATED_SECONDS_A_COMMAND = 30
REAL_SECONDS_OF_SILENCE = 120
HEADING = (
    f"{'':<34}{'ending':<9}{'vs offline':<11}{'commands':>8}{'mm':>8}{'degrees':>9}{'seconds':>9}"
)


@dataclass(frozen=True)
class Game:
    name: str
    # They choose the same game for the nodes and for `womper play`.
    parameters: dict[str, str]
    flags: list[str]
    policy: str = "safe"
    robots: tuple[str, ...] = ("robot",)

    @property
    def policy_flags(self) -> list[str]:
        """Hot Spot has no policy."""
        return [f"--policy={self.policy}"] if self.robots == ("robot",) else []


@dataclass(frozen=True)
class Setup:
    base: str
    real_time_factor: float
    robot_model: str = "ideal"
    tile_size: float = 0.5
    smooth: bool = False
    # More of the simulator's parameters.
    settings: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Outcome:
    ending: str
    reason: str
    as_offline: bool
    stops: list[Stop]
    seconds: float
    least_gap: float
    # Whether the referee found every game of the run won.
    is_won: bool


def worst(stops: list[Stop]) -> Stop:
    return Stop(
        max((stop.metres for stop in stops), default=0),
        max((stop.degrees for stop in stops), default=0),
        max((stop.time_ratio for stop in stops), default=0),
    )


def start(program: str, **parameters: object) -> subprocess.Popen[bytes]:
    words = [word for name, value in parameters.items() for word in ("-p", f"{name}:={value}")]
    command = ["setpriv", "--pdeathsig", "TERM", program, "--ros-args", "--log-level", "error"]
    return subprocess.Popen([*command, *words])


def play(games: list[Game], setup: Setup) -> list[Outcome]:
    """Plays `games` in a row with the same robots. The referee deals the first each time."""
    first = games[0]
    expected = [play_offline(*game.flags, *game.policy_flags) for game in games]
    node = rclpy.create_node("benchmark", start_parameter_services=False)
    track = Track(node, list(first.robots), setup.tile_size)
    executor = rclpy.executors.SingleThreadedExecutor()
    executor.add_node(node)
    time_limit = 60 + SIMULATED_SECONDS_A_COMMAND * sum(len(steps) for steps, _ in expected)

    def spin_until(condition: Callable[[], object]) -> None:
        seen, advanced = track.now, time.monotonic()
        while not condition():
            executor.spin_once(0.1)
            if track.now != seen:
                seen, advanced = track.now, time.monotonic()
            if simulator.poll() is not None:
                sys.exit(f"{first.name}: the simulator has ended")
            if track.now > time_limit or time.monotonic() - advanced > REAL_SECONDS_OF_SILENCE:
                sys.exit(f"{first.name}: timed out at {track.now:.0f} simulated seconds")

    shared = {"tile_size": setup.tile_size, "robot_model": setup.robot_model, **first.parameters}
    smooth = {"smooth": True} if setup.smooth else {}
    simulated = {"base": setup.base, "real_time_factor": setup.real_time_factor, **setup.settings}
    simulator = start("simulator_node", **simulated, **shared, **smooth)
    nodes = [simulator, start("agent_node", use_sim_time=True, policy=first.policy, **smooth)]
    try:
        spin_until(lambda: track.status and all(track.poses.values()))
        spin_until(lambda: node.count_publishers("result") >= len(first.robots))
        judged = {"use_sim_time": True, "true_pose": True, "exit_when_done": True}
        referee = start("referee_node", games=len(games), **judged, **shared)
        nodes.append(referee)
        spin_until(lambda: referee.poll() is not None)
        referee_ended = track.now
        spin_until(lambda: track.ending() or track.now > referee_ended + 5)
    finally:
        for process in nodes:
            process.terminate()
        for process in nodes:
            process.wait()
        node.destroy_node()

    outcomes = []
    gap = track.least_gap(setup.robot_model) if len(first.robots) > 1 else float("inf")
    for game, offline, played in zip(games, expected, track.games(), strict=False):
        ending = played.ending() or "cut off"
        outcome = Outcome(
            ending=ending,
            reason=played.status.reason if played.status else "",
            as_offline=(played.steps(), ending) == offline,
            # A smooth jump does not stop where its commands end.
            stops=[] if setup.smooth else track.stops(played),
            seconds=played.duration(),
            least_gap=gap,
            is_won=referee.returncode == 0,
        )
        outcomes.append(outcome)
        stop = worst(outcome.stops)
        errors = f"{1000 * stop.metres:>8.1f}{stop.degrees:>9.2f}" if outcome.stops else " " * 17
        print(
            f"{game.name:<34}{ending:<9}{'same' if outcome.as_offline else 'DIFFERENT':<11}"
            f"{len(played.commands):>8}{errors}{outcome.seconds:>9.1f}",
            flush=True,
        )
        if not outcome.as_offline:
            print(f"    {outcome.reason}", flush=True)
    if not outcomes:
        sys.exit(f"{first.name}: the game never began")
    return outcomes
