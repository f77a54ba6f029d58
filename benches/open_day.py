"""Runs an open day from the live page, and judges it on true poses. Run scripts/bench open-day."""

import argparse
import contextlib
import math
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import live_page
import rclpy
import yaml
from playwright.sync_api import Page
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.signals import SignalHandlerOptions
from sensor_msgs.msg import BatteryState
from simulation import start
from track import STATES, Track, seconds
from womper.msg import Status, Verdict

FLEET = Path(__file__).resolve().parents[1] / "config" / "fleet.yaml"
TILE_SIZE = 0.5
# On odometry alone, such a robot would be a tile off within a game.
DRIFT = {
    "wheel_scale_error": 0.02,
    "veer": 0.03,
    "turn_slip": 0.05,
    "gyro_bias": 0.005,
    "placement_error": 0.05,
    "placement_yaw_error": 0.17,
}
EARLY_STAMPS = "/**:\n  ros__parameters:\n    camera_stamp_offset: -0.4\n"
# Four boards and arena.txt.
FIVE_GAMES = [
    ("hot_spot", "GGR./G.../..../..B."),
    ("hot_spot", "..GR/.B../.GG./...."),
    ("hot_spot", "..RG/G.../G..B/...."),
    ("hot_spot", "..RG/...G/B.../G..."),
    ("wumpus", "..P./WG../...P/...."),
]
# Only a run that has hung waits this long for a game, in real seconds.
PATIENCE = 900
# Where the red robot must end, in tiles.
GOALS = {"hot_spot": (0, 3), "wumpus": (0, 0)}


@dataclass(frozen=True)
class Played:
    is_won: bool
    setting_up: float
    playing: float


class OpenDay:
    """A phone with the page on it, and what really happens."""

    def __init__(self, node: Any, phone: Page, meanwhile: Callable[[], object]) -> None:
        robots = yaml.safe_load(FLEET.read_text())["robots"]
        self.red = next(robot["name"] for robot in robots if robot["colour"] == "red")
        self.track = Track(node, [robot["name"] for robot in robots])
        self.battery = node.create_publisher(BatteryState, "moss/battery_state", 1)
        self.phone, self.meanwhile = phone, meanwhile
        self.verdicts: dict[int, Any] = {}
        self.times: dict[int, list[float]] = {}
        latched = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        node.create_subscription(Verdict, "verdict", self._hear_verdict, latched)

    def _hear_verdict(self, verdict: Any) -> None:
        """Keeps the first verdict of each state, whose stamp says when that state began."""
        known = self.verdicts.get(verdict.episode)
        if known is None or known.state != verdict.state:
            self.verdicts[verdict.episode] = verdict
            self.times.setdefault(verdict.episode, []).append(seconds(verdict.header.stamp))

    def wait_for(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE
        while not condition():
            if time.monotonic() > deadline:
                sys.exit(f"timed out; the page says: {self.phone.inner_text('body')}")
            self.meanwhile()
            self.phone.wait_for_timeout(100)

    def press(self, button: str) -> bool:
        """Whether the page's request was granted."""
        with self.phone.expect_response("**/request") as answer:
            self.phone.click(button)
        return bool(answer.value.ok)

    def flatten_a_battery(self) -> None:
        """The robot stays wherever the last game has left it."""
        self.battery.publish(BatteryState(percentage=0.005))
        self.wait_for(lambda: "out of service" in self.phone.inner_text("#service-moss"))
        at = self.track.poses["moss"][-1]
        print(f"moss has gone flat at ({at.x / TILE_SIZE:.1f}, {at.y / TILE_SIZE:.1f})")

    def play_random(self, seed: int) -> Played:
        """Every third game is Wumpus, and the difficulty changes with each pair."""
        game = "wumpus" if seed % 3 == 2 else "hot_spot"
        self.phone.select_option("#kind", game)
        # The page draws a seed below a million, and this makes the run repeatable.
        self.phone.evaluate(f"() => {{ Math.random = () => {(seed + 0.5) / 1e6}; }}")
        return self.play(game, f"#random-{1 + seed // 2 % 3}")

    def play_given(self, game: str, rows: str) -> Played:
        live_page.tap_out(self.phone, game, rows)
        return self.play(game, "#play-tapped")

    def play(self, game: str, button: str) -> Played:
        """Starts a game, and prints its line."""
        known = set(self.verdicts)
        if not self.press(button):
            sys.exit(f"the page refused: {self.phone.inner_text('#reply')}")
        self.wait_for(lambda: set(self.verdicts) - known)
        (episode,) = set(self.verdicts) - known
        self.wait_for(lambda: self.verdicts[episode].state > Status.PLAYING)
        self.wait_for(lambda: self.phone.is_visible("#verdict"))

        verdict, title = self.verdicts[episode], self.phone.inner_text("#game")
        times = self.times[episode]
        began, dealt, ended = times[0], times[1], times[-1]
        # On a busy machine the poses queue up, and the verdict overtakes them.
        self.wait_for(lambda: self.track.poses[self.red][-1].time >= ended)
        red, (x, y) = self.track.pose_at(self.red, ended), GOALS[game]
        miss = math.hypot(red.x - x * TILE_SIZE, red.y - y * TILE_SIZE)
        spans = f"{dealt - began:>8.1f}{ended - dealt:>8.1f}"
        print(f"{title:<36}{STATES[verdict.state]:<9}{spans}{1000 * miss:>8.0f}", flush=True)
        if verdict.state != Status.WON:
            print(f"  {verdict.reason}", flush=True)
        is_won = verdict.state == Status.WON and miss < TILE_SIZE / 4
        return Played(is_won, dealt - began, ended - dealt)


def simulator_parameters(name: str, folder: Path) -> dict[str, object]:
    if name == "gazebo":
        return {"base": "gazebo", "robot_model": "turtlebot3", "localization": "camera"}
    if name == "five":
        return {}
    (folder / "camera.yaml").write_text(EARLY_STAMPS)
    return {"localization": "camera", "params_file": folder / "camera.yaml", **DRIFT}


@contextlib.contextmanager
def fleet_with_page(name: str, real_time_factor: float) -> Iterator[str]:
    """Starts what fleet.launch.xml does, and gives the page's link."""
    with tempfile.NamedTemporaryFile("w+") as printed, tempfile.TemporaryDirectory() as folder:
        simulated = simulator_parameters(name, Path(folder))
        judged = {"true_pose": True, "robot_model": simulated.get("robot_model", "ideal")}
        simulated |= {"smooth": True, "real_time_factor": real_time_factor}
        page = ["setpriv", "--pdeathsig", "TERM", "page_node", "--ros-args", "-p", "port:=0"]
        nodes = [
            subprocess.Popen([*page, "-p", f"fleet:={FLEET}"], stdout=printed),
            start("agent_node", use_sim_time=True, smooth=True),
            start("referee_node", fleet=FLEET, use_sim_time=True, **judged),
            start("simulator_node", fleet=FLEET, **simulated),
        ]
        try:
            while not (link := live_page.control_link(Path(printed.name).read_text())):
                if nodes[0].poll() is not None:
                    sys.exit("page_node has ended")
                time.sleep(0.1)
            yield link
        finally:
            for process in nodes:
                process.terminate()
            for process in nodes:
                process.wait()


def play_all(day: OpenDay, name: str, count: int | None) -> list[Played]:
    if name == "five":
        return [day.play_given(game, rows) for game, rows in FIVE_GAMES]
    if name == "gazebo":
        return [day.play_random(seed) for seed in range(count or 3)]
    games = []
    for seed in range(count or 20):
        if seed == 10:
            day.flatten_a_battery()
        games.append(day.play_random(seed))
    return games


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", nargs="?", default="day", choices=["day", "five", "gazebo"])
    parser.add_argument("--games", type=int)
    parser.add_argument("--real-time-factor", type=float, default=4)
    parser.add_argument("--film", type=Path, help="a folder for screenshots of the projector")
    options = parser.parse_args()

    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    node = rclpy.create_node("benchmark", start_parameter_services=False)
    fleet = fleet_with_page(options.name, options.real_time_factor)
    with fleet as link, live_page.chromium() as browser:
        projector = options.film and live_page.open_page(browser, f"{link}#projector", (1024, 600))

        def film() -> None:
            if projector:
                projector.screenshot(path=options.film / f"{day.track.now:07.1f}.png")

        day = OpenDay(node, live_page.open_page(browser, link, live_page.PHONE), film)
        spinner = threading.Thread(target=rclpy.spin, args=[node], daemon=True)
        spinner.start()
        day.wait_for(lambda: day.press("#roll_call"))
        print(f"{'':<36}{'ending':<9}{'set-up':>8}{'play':>8}{'mm off':>8}  (simulated seconds)")
        games = play_all(day, options.name, options.games)

    won = sum(game.is_won for game in games)
    setting_up, playing = sum(g.setting_up for g in games), sum(g.playing for g in games)
    gap = day.track.least_gap("turtlebot3" if options.name == "gazebo" else "ideal")
    print(f"won: {won} of {len(games)}; setting up {setting_up:.0f} s, playing {playing:.0f} s")
    print(f"games an hour: {3600 * len(games) / (setting_up + playing):.0f}")
    print(f"least gap between the circles around two robots: {1000 * gap:.0f} mm")
    if options.name == "gazebo":
        gap = day.track.least_outline_gap()
        print(f"least gap between their outlines: {1000 * gap:.0f} mm")
    return 0 if won == len(games) and gap > 0 else 1


if __name__ == "__main__":
    sys.exit(main())
