"""Watches simulated games, and measures them against the simulator's true poses."""

import bisect
import cmath
import itertools
import json
import math
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from geometry_msgs.msg import PoseStamped
from rclpy.qos import DurabilityPolicy, QoSProfile
from womper.msg import Command, CommandResult, Status

# A circle around all of each model's body. The TurtleBot's rear corners pass its nominal 0.105 m.
BODY_RADIUS = {"ideal": 0.08, "turtlebot3": 0.124}
# Counter-clockwise: the corners of a rubber band around that body and its wheels, in metres.
TURTLEBOT_OUTLINE = [
    (-0.102, -0.07),
    (-0.033, -0.089),
    (0.033, -0.089),
    (0.038, -0.07),
    (0.038, 0.07),
    (0.033, 0.089),
    (-0.033, 0.089),
    (-0.102, 0.07),
]
# The driver's default limits: speed and acceleration.
LINEAR = (0.2, 0.5)
ANGULAR = (1.2, 3.0)
ACTIONS = ("move", "turn", "shoot", "grab", "finish")
STATES = ("idle", "playing", "won", "gave_up", "died", "unsolvable", "fault")

Step = tuple[str, str, float, float, float]


@dataclass(frozen=True)
class Sample:
    time: float
    x: float
    y: float
    yaw: float


@dataclass(frozen=True)
class Stop:
    """How one move or turn ended."""

    metres: float
    degrees: float
    time_ratio: float


def seconds(stamp: Any) -> float:
    return float(stamp.sec + stamp.nanosec * 1e-9)


def least_seconds(span: float, speed: float, acceleration: float) -> float:
    """From rest to rest, at the limits."""
    peak = min(speed, math.sqrt(abs(span) * acceleration))
    return abs(span) / peak + peak / acceleration


def outline_gap(a: Sample, b: Sample) -> float:
    """How far one TurtleBot's outline is, at least, from the other's. Below 0 they overlap."""
    first, second = (
        [
            complex(s.x, s.y) + complex(*corner) * cmath.exp(1j * s.yaw)
            for corner in TURTLEBOT_OUTLINE
        ]
        for s in (a, b)
    )
    # Two convex shapes are apart if one lies wholly beyond some edge of the other.
    return max(
        min(-((corner - start) / (end - start)).imag * abs(end - start) for corner in other)
        for own, other in [(first, second), (second, first)]
        for start, end in itertools.pairwise([*own, own[0]])
    )


def play_offline(*arguments: str) -> tuple[list[Step], str]:
    """The commands and the ending of `womper play`."""
    played = subprocess.run(["womper", "play", "--json", *arguments], capture_output=True)
    assert played.stdout, played.stderr
    messages = [json.loads(line) for line in played.stdout.splitlines()]
    commands = [message["command"] for message in messages if "command" in message]
    ending = [message["status"]["state"] for message in messages if "status" in message][-1]
    return [(c["robot"], c["action"], c["x"], c["y"], c["yaw"]) for c in commands], ending


class Episode:
    """What was said in one game."""

    def __init__(self) -> None:
        self.commands: dict[int, Any] = {}
        self.results: dict[int, Any] = {}
        self.status: Any = None

    def ending(self) -> str | None:
        """The final state, once every result of the game has been heard too."""
        status = self.status
        if status is None or status.state <= Status.PLAYING:
            return None
        is_cut_short = status.state in (Status.FAULT, Status.DIED)
        return STATES[status.state] if is_cut_short or len(self.results) == status.step else None

    def steps(self) -> list[Step]:
        commands = [command for _, command in sorted(self.commands.items())]
        return [(c.robot, ACTIONS[c.action], c.x, c.y, c.yaw) for c in commands]

    def duration(self) -> float:
        """From the first command to the last result."""
        ended = max((seconds(result.header.stamp) for result in self.results.values()), default=0)
        return max(0, ended - seconds(self.commands[1].header.stamp)) if self.commands else 0


class Track:
    """Subscribes on `node`, which the caller spins. All times are simulated."""

    def __init__(self, node: Any, robots: list[str], tile_size: float = 0.5) -> None:
        self.tile_size = tile_size
        self.episodes: dict[int, Episode] = {}
        self.status: Any = None
        self.poses: dict[str, list[Sample]] = {robot: [] for robot in robots}
        self.now = 0.0
        latched = QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        node.create_subscription(Command, "command", self._hear_command, 1000)
        node.create_subscription(CommandResult, "result", self._hear_result, 1000)
        node.create_subscription(Status, "status", self._hear_status, latched)
        for robot in robots:
            hear = partial(self._hear_pose, robot)
            node.create_subscription(PoseStamped, f"{robot}/true_pose", hear, 1000)

    def _episode_of(self, message: Any) -> Episode:
        return self.episodes.setdefault(message.episode, Episode())

    def _hear_command(self, command: Any) -> None:
        self._episode_of(command).commands.setdefault(command.step, command)

    def _hear_result(self, result: Any) -> None:
        if not result.running:
            self._episode_of(result).results.setdefault(result.step, result)

    def _hear_status(self, status: Any) -> None:
        self._episode_of(status).status = self.status = status

    def _hear_pose(self, robot: str, message: Any) -> None:
        at, turn = message.pose.position, message.pose.orientation
        self.now = seconds(message.header.stamp)
        self.poses[robot].append(Sample(self.now, at.x, at.y, 2 * math.atan2(turn.z, turn.w)))

    def games(self) -> list[Episode]:
        """Those in which the agent has given a command, the oldest first."""
        return [episode for episode in list(self.episodes.values()) if episode.commands]

    def _latest(self) -> Episode:
        return (self.games() or [Episode()])[-1]

    @property
    def commands(self) -> dict[int, Any]:
        return self._latest().commands

    @property
    def results(self) -> dict[int, Any]:
        return self._latest().results

    def ending(self) -> str | None:
        return self._latest().ending()

    def steps(self) -> list[Step]:
        return self._latest().steps()

    def pose_at(self, robot: str, time: float) -> Sample:
        """The true pose whose stamp is nearest."""
        samples = self.poses[robot]
        after = bisect.bisect(samples, time, key=lambda sample: sample.time)
        return min(samples[max(0, after - 1) : after + 1], key=lambda s: abs(s.time - time))

    def stops(self, game: Episode | None = None) -> list[Stop]:
        """One for each move and turn that the driver reported as done, timed from its command."""
        game = game or self._latest()
        stops = []
        for step, result in sorted(game.results.items()):
            command = game.commands[step]
            if not result.ok or command.action not in (Command.MOVE, Command.TURN):
                continue
            if command.action == Command.MOVE:
                least = least_seconds(command.distance * self.tile_size, *LINEAR)
            else:
                least = least_seconds(command.angle, *ANGULAR)
            ended = seconds(result.header.stamp)
            pose = self.pose_at(command.robot, ended)
            metres = math.dist(
                (pose.x, pose.y), (command.x * self.tile_size, command.y * self.tile_size)
            )
            degrees = abs(math.degrees(math.remainder(pose.yaw - command.yaw, math.tau)))
            stops.append(Stop(metres, degrees, (ended - seconds(command.header.stamp)) / least))
        return stops

    def _pairs(self) -> Iterator[tuple[Sample, Sample]]:
        """Each two robots at each moment."""
        timeline = [(s, robot) for robot, samples in self.poses.items() for s in list(samples)]
        latest: dict[str, Sample] = {}
        timeline.sort(key=lambda entry: entry[0].time)
        for _, moment in itertools.groupby(timeline, key=lambda entry: entry[0].time):
            latest.update((robot, sample) for sample, robot in moment)
            yield from itertools.combinations(latest.values(), 2)

    def least_gap(self, model: str = "ideal") -> float:
        """The closest that two robots' circles came, in metres; above 0 they never touched."""
        distances = (math.hypot(a.x - b.x, a.y - b.y) for a, b in self._pairs())
        return min(distances, default=math.inf) - 2 * BODY_RADIUS[model]

    def least_outline_gap(self) -> float:
        """The same for the outlines of TurtleBots, whose circles can overlap with no contact."""
        return min(itertools.starmap(outline_gap, self._pairs()))


def robots_of(board: str) -> list[str]:
    """The names of a Hot Spot board's robots."""
    cells = "".join(line for line in board.splitlines() if not line.startswith("#"))
    greens = [f"green_{n + 1}" for n in range(cells.count("G"))]
    return ["red", *greens, *(f"blue_{n + 1}" for n in range(cells.count("B")))]
