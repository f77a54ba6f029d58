"""What a fleet costs: packets between computers, and CPU time.

Each robot's driver, watchdog and base run in a network namespace of their own, and the agent, the
referee and the page in one more. Run it with `scripts/bench traffic [ROBOTS...]`.
"""

import json
import re
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import rclpy
from harness import Graph, wait_for
from hosts import OVER_UDP, make_lan
from live_page import control_link
from node import cpu_seconds

SECONDS = 15
PORT = 8080
BOARD = ["GGR.", "G...", "....", "..B."]
LOCAL = ["env", "ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST"]
# Only unicast is counted. The laptop is 192.0.2.1.
COUNTERS = """nft -f - <<END
table inet traffic {
  chain output {
    type filter hook output priority 0
    oif lan ip daddr 192.0.2.0/24 counter
    oif lan ip saddr != 192.0.2.1 ip daddr 192.0.2.2-192.0.2.254 counter
  }
}
END"""


class Floor:
    def __init__(self, graph: Any, robots: int) -> None:
        self.hosts = make_lan(graph, robots + 1)
        for host in self.hosts:
            host.shell(COUNTERS)
        laptop, *computers = ([*host.enter, *OVER_UDP] for host in self.hosts)
        fleet = []
        self.nodes = []
        for number, computer in enumerate(computers):
            name = f"robot{number}"
            colour = {0: "red", 1: "blue"}.get(number, "green")
            fleet.append({"name": name, "colour": colour, "home": [number % 4, number // 4]})
            own = ["-r", f"__ns:=/{name}"]
            for topic in ("command", "result", "emergency_stop"):
                own += ["-r", f"{topic}:=/{topic}"]
            state = graph.folder / name
            # The base is no part of womper, so no other computer finds it.
            graph.start("loopback_node", *own, prefix=[*computer, *LOCAL], localhost_only=False)
            driving = {"robot": name, "take_roles": True, "smooth": True, "state_dir": state}
            self.nodes += [
                graph.start("driver_node", *own, prefix=computer, **driving),
                graph.start("watchdog_node", *own, prefix=computer, state_dir=state),
            ]
        file = graph.folder / "fleet.yaml"
        file.write_text(json.dumps({"robots": fleet}))
        page = graph.start("page_node", prefix=laptop, fleet=file, port=PORT)
        self.nodes += [
            graph.start("agent_node", prefix=laptop, smooth=True, state_dir=graph.folder),
            graph.start("referee_node", prefix=laptop, fleet=file),
            page,
        ]
        wait_for(lambda: control_link(page.output), "the page")

    def ask(self, what: str, **details: object) -> None:
        """Asks as the page does, until the request is granted."""
        body = json.dumps({"do": what, **details})
        request = f"curl -sf --noproxy '*' --json '{body}' http://127.0.0.1:{PORT}/request"
        wait_for(lambda: "granted" in self.hosts[0].shell(f"{request} && echo granted || sleep 1"))

    def totals(self) -> list[float]:
        """Packets, packets from robot to robot, and CPU seconds."""
        counts = [re.findall(r"packets (\d+)", it.shell("nft list ruleset")) for it in self.hosts]
        packets = [sum(map(int, column)) for column in zip(*counts, strict=True)]
        return [*packets, sum(cpu_seconds(node.popen.pid) for node in self.nodes)]

    def measure(self, what: str) -> None:
        time.sleep(6)
        before, began = self.totals(), time.monotonic()
        time.sleep(SECONDS)
        after, took = self.totals(), time.monotonic() - began
        packets, between, cpu = ((a - b) / took for a, b in zip(after, before, strict=True))
        print(
            f"{len(self.hosts) - 1} robots, {what}: {packets:.0f} packets a second, {between:.0f}"
            f" from robot to robot, {60 * cpu:.1f} CPU seconds a minute",
            flush=True,
        )


def main(fleets: list[int]) -> None:
    rclpy.init()
    for robots in fleets:
        with tempfile.TemporaryDirectory() as folder:
            graph = Graph("/", Path(folder))
            try:
                floor = Floor(graph, robots)
                floor.ask("roll_call")
                time.sleep(robots)
                floor.measure("idle")
                floor.ask("new_game", game="hot_spot", rows=BOARD)
                floor.measure("playing")
                floor.ask("stop")
                floor.measure("under a STOP")
            finally:
                for process in reversed(graph.processes):
                    process.end()
                graph.closing.set()
                graph.thread.join()


if __name__ == "__main__":
    main([int(word) for word in sys.argv[1:]] or [5, 16])
