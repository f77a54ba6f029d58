"""Plays games in Gazebo, and measures them against its true poses. Run scripts/bench gazebo."""

import argparse
import itertools
import math
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import rclpy
from rclpy.signals import SignalHandlerOptions
from simulation import HEADING, Game, Outcome, Setup, play, worst
from track import play_offline, robots_of

WORLDS = Path(__file__).resolve().parents[1] / "worlds"
# What docs/real-robot.md recommends for a fleet of TurtleBots.
FLEET_TILE_SIZE = 0.6
CARELESS = {"placement_error": "0.1", "placement_yaw_error": str(math.radians(20))}

# What was measured, with its target in brackets, and whether that was met.
Check = tuple[str, bool]


def arena() -> Game:
    path = str(WORLDS / "arena.txt")
    return Game("arena.txt", {"world": path}, [path])


def fleet() -> Game:
    path = WORLDS / "fleet.txt"
    robots = tuple(robots_of(path.read_text()))
    return Game("fleet.txt", {"board": str(path)}, [str(path)], robots=robots)


def seeded_games() -> Iterator[Game]:
    """Leaves out games that end near the start. Every other seed is played boldly, and may kill."""
    for seed in itertools.count():
        policy = "bold" if seed % 2 else "safe"
        game = Game(f"seed {seed}, {policy}", {"seed": str(seed)}, [f"--seed={seed}"], policy)
        if len(play_offline(*game.flags, f"--policy={policy}")[0]) >= 5:
            yield game


def long_game() -> Game:
    """The first 8x8 world with 3 pits in which one robot makes over 100 moves and turns."""
    for seed in itertools.count():
        flags = [f"--seed={seed}", "--size=8x8", "--pits=3"]
        steps, _ = play_offline(*flags, "--policy=rules")
        if sum(step[1] in ("move", "turn") for step in steps) > 100:
            break
    parameters = {"seed": str(seed), "width": "8", "height": "8", "pits": "3"}
    return Game(f"8x8, seed {seed}, rules", parameters, flags, "rules")


def turtlebot(setup: Setup, localization: str) -> Setup:
    """With the camera it is also put down carelessly."""
    settings = {"localization": localization, **(CARELESS if localization == "camera" else {})}
    return replace(setup, robot_model="turtlebot3", settings=settings)


def check_as_offline(outcomes: list[Outcome], count: int) -> Check:
    same = sum(outcome.as_offline for outcome in outcomes)
    return f"games as offline: {same} ({count})", same == count


def check_stops(outcomes: list[Outcome], metres: float, degrees: float | None) -> Check:
    stops = [stop for outcome in outcomes for stop in outcome.stops]
    stop = worst(stops)
    text = f"worst of {len(stops)} stops: {1000 * stop.metres:.1f} mm ({1000 * metres:.0f}), "
    text += f"{stop.degrees:.2f} degrees" + (f" ({degrees})" if degrees else "")
    return text, bool(stops) and stop.metres <= metres and stop.degrees <= (degrees or 180)


def check_solved(outcome: Outcome) -> Check:
    text = f"{outcome.ending}; least gap between robots: {1000 * outcome.least_gap:.1f} mm (over 0)"
    return text, outcome.is_won and outcome.as_offline and outcome.least_gap > 0


def ideal(setup: Setup, games: int | None) -> list[Check]:
    """The ideal robot on odometry: seeded games, a long one, and a fleet."""
    chosen = [*itertools.islice(seeded_games(), games or 10), long_game(), fleet()]
    outcomes = [play([game], setup)[0] for game in chosen]
    late = outcomes[-2].stops[100:]
    late_text, late_met = check_stops([replace(outcomes[-2], stops=late)], 0.02, 2)
    ratio = worst([stop for outcome in outcomes for stop in outcome.stops]).time_ratio
    return [
        check_as_offline(outcomes, len(chosen)),
        check_solved(outcomes[-1]),
        check_stops(outcomes, 0.02, 2),
        (f"after 100 commands, {late_text}", late_met),
        (f"worst time over the least possible: {ratio:.2f} (1.3)", ratio <= 1.3),
    ]


def odometry(setup: Setup, _games: int | None) -> list[Check]:
    """The TurtleBot on its wheels alone must lose arena.txt, and be told so."""
    (outcome,) = play([arena()], turtlebot(setup, "odometry"))
    return [(f"{outcome.ending} (not won)", not outcome.is_won and outcome.ending != "won")]


def imu(setup: Setup, _games: int | None) -> list[Check]:
    """The TurtleBot with its IMU plays arena.txt."""
    (outcome,) = play([arena()], turtlebot(setup, "imu"))
    return [(f"{outcome.ending} (won)", outcome.is_won), check_stops([outcome], 0.15, None)]


def camera(setup: Setup, games: int | None) -> list[Check]:
    """The TurtleBot under the camera plays seeded games, each from a careless start."""
    chosen = list(itertools.islice(seeded_games(), games or 5))
    outcomes = [play([game], turtlebot(setup, "camera"))[0] for game in chosen]
    return [check_as_offline(outcomes, len(chosen)), check_stops(outcomes, 0.02, 2)]


def in_a_row(setup: Setup, games: int | None) -> list[Check]:
    """The TurtleBot under the camera plays arena.txt again and again, and nobody touches it."""
    chosen = [arena()] * (games or 4)
    outcomes = play(chosen, turtlebot(setup, "camera"))
    return [check_as_offline(outcomes, len(chosen)), check_stops(outcomes, 0.02, 2)]


def camera_fleet(setup: Setup, _games: int | None) -> list[Check]:
    """Eight TurtleBots under the camera solve fleet.txt."""
    (outcome,) = play([fleet()], replace(turtlebot(setup, "camera"), tile_size=FLEET_TILE_SIZE))
    return [check_solved(outcome), *([] if setup.smooth else [check_stops([outcome], 0.02, 2)])]


def smooth(setup: Setup, _games: int | None) -> list[Check]:
    """Ideal robots solve fleet.txt step by step, and then in curves."""
    (stepped,) = play([fleet()], setup)
    (curved,) = play([replace(fleet(), name="fleet.txt, smooth")], replace(setup, smooth=True))
    share = curved.seconds / stepped.seconds
    text = f"{curved.seconds:.1f} s against {stepped.seconds:.1f} s: {share:.2f} of the time (0.5)"
    return [check_solved(stepped), check_solved(curved), (text, share <= 0.5)]


def smooth_camera_fleet(setup: Setup, games: int | None) -> list[Check]:
    """Eight TurtleBots under the camera solve fleet.txt in curves."""
    return camera_fleet(replace(setup, smooth=True), games)


BENCHMARKS: dict[str, Callable[[Setup, int | None], list[Check]]] = {
    run.__name__.replace("_", "-"): run
    for run in (ideal, odometry, imu, camera, in_a_row, camera_fleet, smooth, smooth_camera_fleet)
}


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"{name:<21}{run.__doc__}" for name, run in BENCHMARKS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help="those listed below (all)")
    parser.add_argument("--games", type=int, help="how many Wumpus games (10, 5 or 4)")
    parser.add_argument("--real-time-factor", type=float, default=2, help="the most allowed (2)")
    parser.add_argument("--base", choices=["gazebo", "loopback"], default="gazebo")
    options = parser.parse_args()
    if unknown := set(options.names) - set(BENCHMARKS):
        parser.error(f"there is no {', '.join(unknown)}; choose from {', '.join(BENCHMARKS)}")

    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    all_met = True
    for name in options.names or BENCHMARKS:
        print(f"{name}: {BENCHMARKS[name].__doc__}\n{HEADING}", flush=True)
        setup = Setup(options.base, options.real_time_factor)
        for text, met in BENCHMARKS[name](setup, options.games):
            print("met   " if met else "MISSED", text)
            all_met &= met
        print(flush=True)
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
