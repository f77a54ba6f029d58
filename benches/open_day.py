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
from pathlib import Path
from typing import Any

import live_page
import rclpy
import yaml
from playwright.sync_api import Page
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.signals import SignalHandlerOptions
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
# Only a run that has hung waits this long for a game, in real seconds.
PATIENCE = 900
# Where the red robot must end, in tiles.
GOALS = {"hot_spot": (0, 3), "wumpus": (0, 0)}


class OpenDay:
    """A phone with the page on it, and what really happens."""

    def __init__(self, node: Any, phone: Page, meanwhile: Callable[[], object]) -> None:
        robots = yaml.safe_load(FLEET.read_text())["robots"]
        self.red = next(robot["name"] for robot in robots if robot["colour"] == "red")
        self.track = Track(node, [robot["name"] for robot in robots])
        self.phone, self.meanwhile = phone, meanwhile
        self.verdicts: dict[int, Any] = {}
        latched = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        node.create_subscription(Verdict, "verdict", self._hear_verdict, latched)

    def _hear_verdict(self, verdict: Any) -> None:
        self.verdicts[verdict.episode] = verdict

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

    def play(self, game: str, seed: int, difficulty: int) -> tuple[str, bool]:
        """Starts a random game, and prints its line. Returns what was played, and if it was won."""
        self.phone.select_option("#kind", game)
        # The page draws a seed below a million, and this makes the run repeatable.
        self.phone.evaluate(f"() => {{ Math.random = () => {(seed + 0.5) / 1e6}; }}")
        known, began = set(self.verdicts), self.track.now
        if not self.press(f"#random-{difficulty}"):
            sys.exit(f"the page refused: {self.phone.inner_text('#reply')}")
        self.wait_for(lambda: set(self.verdicts) - known)
        (episode,) = set(self.verdicts) - known
        self.wait_for(lambda: self.verdicts[episode].state != Status.IDLE)
        dealt = self.track.now
        self.wait_for(lambda: self.verdicts[episode].state > Status.PLAYING)
        self.wait_for(lambda: self.phone.is_visible("#verdict"))

        verdict, title = self.verdicts[episode], self.phone.inner_text("#title")
        # On a busy machine the poses queue up, and the verdict overtakes them.
        ended = seconds(verdict.header.stamp)
        self.wait_for(lambda: self.track.poses[self.red][-1].time >= ended)
        red, (x, y) = self.track.pose_at(self.red, ended), GOALS[game]
        miss = math.hypot(red.x - x * TILE_SIZE, red.y - y * TILE_SIZE)
        times = f"{dealt - began:>8.0f}{self.track.now - dealt:>8.0f}"
        print(f"{title:<36}{STATES[verdict.state]:<9}{times}{1000 * miss:>8.0f}", flush=True)
        if verdict.state != Status.WON:
            print(f"  {verdict.reason}", flush=True)
        return title, verdict.state == Status.WON and miss < TILE_SIZE / 4


@contextlib.contextmanager
def fleet_with_page(real_time_factor: float) -> Iterator[str]:
    """Starts what fleet.launch.xml does, with drift, and gives the page's link."""
    simulated = {"localization": "camera", "smooth": True, "real_time_factor": real_time_factor}
    with tempfile.NamedTemporaryFile("w+") as printed:
        page = ["setpriv", "--pdeathsig", "TERM", "page_node", "--ros-args", "-p", "port:=0"]
        nodes = [
            subprocess.Popen([*page, "-p", f"fleet:={FLEET}"], stdout=printed),
            start("agent_node", use_sim_time=True, smooth=True),
            start("referee_node", fleet=FLEET, true_pose=True, use_sim_time=True),
            start("simulator_node", fleet=FLEET, **simulated, **DRIFT),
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


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=10)
    parser.add_argument("--worlds", type=int, default=5)
    parser.add_argument("--real-time-factor", type=float, default=4)
    parser.add_argument("--film", type=Path, help="a folder for screenshots of the projector")
    options = parser.parse_args()

    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    node = rclpy.create_node("benchmark", start_parameter_services=False)
    with fleet_with_page(options.real_time_factor) as link, live_page.chromium() as browser:
        projector = options.film and live_page.open_page(browser, f"{link}#projector", (960, 540))

        def film() -> None:
            if projector:
                projector.screenshot(path=options.film / f"{day.track.now:07.1f}.png")

        day = OpenDay(node, live_page.open_page(browser, link, live_page.PHONE), film)
        spinner = threading.Thread(target=rclpy.spin, args=[node], daemon=True)
        spinner.start()
        day.wait_for(lambda: day.press("#roll_call"))
        print(f"{'':<36}{'ending':<9}{'set-up':>8}{'play':>8}{'mm off':>8}  (simulated seconds)")
        boards = [day.play("hot_spot", seed, 1 + seed % 3) for seed in range(options.boards)]
        worlds = [day.play("wumpus", seed, 1 + seed % 3) for seed in range(options.worlds)]

    won = sum(is_won for _, is_won in boards + worlds)
    different = len({title for title, _ in boards})
    gap = day.track.least_gap()
    print(f"won: {won} of {len(boards + worlds)}, with {different} different boards")
    print(f"least gap between two robots: {1000 * gap:.0f} mm (target: above 0)")
    return 0 if won == len(boards + worlds) and different == len(boards) and gap > 0 else 1


if __name__ == "__main__":
    sys.exit(main())
