"""agent_node over DDS: its round trip beside an echo node, its idle CPU, and its memory.

Run it with `scripts/bench node`.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import rclpy
from rclpy.executors import SingleThreadedExecutor
from womper.msg import Board, Command, Percept

TIMED_GAMES = 300
SOAK_GAMES = 10_000
IDLE_SECONDS = 20
FLOOD_SECONDS = 10
FLOOD_RATE = 10_000


@contextmanager
def running(program: str, namespace: str, *parameters: str) -> Iterator[subprocess.Popen[bytes]]:
    words = [word for parameter in parameters for word in ("-p", parameter)]
    command = [program, "--ros-args", "-r", f"__ns:=/{namespace}", *words]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.terminate()


def megabytes(pid: int) -> float:
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def cpu_seconds(pid: int) -> float:
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def percepts_of_a_game(seed: int) -> list[dict[str, Any]]:
    play = ["womper", "play", "--json", "--winnable", "--seed", str(seed)]
    lines = subprocess.check_output(play, text=True, stderr=subprocess.DEVNULL).splitlines()
    return [message["percept"] for message in map(json.loads, lines) if "percept" in message]


class Client:
    """Plays recorded percepts to whichever node is in its namespace."""

    def __init__(self, namespace: str) -> None:
        self.node = rclpy.create_node("bench", namespace=namespace, start_parameter_services=False)
        self.executor = SingleThreadedExecutor()
        self.executor.add_node(self.node)
        self.boards = self.node.create_publisher(Board, "board", 10)
        self.percepts = self.node.create_publisher(Percept, "percept", 10)
        self.node.create_subscription(Command, "command", self.hear, 10)
        self.latest = (0, 0)
        self.episode = 0

    def hear(self, command: Command) -> None:
        self.latest = (command.episode, command.step)

    def round_trip(self, percept: Percept) -> float:
        began = time.perf_counter()
        self.percepts.publish(percept)
        while self.latest != (percept.episode, percept.step + 1):
            self.executor.spin_once(0.5)
            if time.perf_counter() - began > 0.5:
                self.boards.publish(Board(episode=percept.episode))
                self.percepts.publish(percept)
        return time.perf_counter() - began

    def play(self, game: list[dict[str, Any]]) -> list[float]:
        """The round trip of each percept that a command answers, but the board's own."""
        self.episode += 1
        self.boards.publish(Board(episode=self.episode))
        percepts = [Percept(**fields | {"episode": self.episode}) for fields in game[:-1]]
        return [self.round_trip(percept) for percept in percepts][1:]

    def flood(self) -> float:
        """Returns the rate that it reached."""
        began = time.perf_counter()
        for number in range(FLOOD_RATE * FLOOD_SECONDS):
            self.percepts.publish(Percept(episode=1_000_000 + number, step=number % 3))
            if number % 50 == 0:
                time.sleep(max(0.0, began + number / FLOOD_RATE - time.perf_counter()))
        return FLOOD_RATE * FLOOD_SECONDS / (time.perf_counter() - began)


def compare_round_trips(agent: Client, echo: Client, games: list[list[dict[str, Any]]]) -> None:
    times: dict[Client, list[float]] = {agent: [], echo: []}
    # Game by game in turn, so that both meet the same machine.
    for index in range(TIMED_GAMES):
        for client, seconds in times.items():
            played = client.play(games[index % len(games)])
            seconds += played if index >= len(games) else []
    medians = {client: statistics.median(seconds) for client, seconds in times.items()}
    for name, client in [("agent_node", agent), ("echo node", echo)]:
        slow = statistics.quantiles(times[client], n=100)[-1]
        print(f"round trip, {name}: median {medians[client] * 1e6:.0f} µs, 99% {slow * 1e6:.0f} µs")
    print(f"round trip, ratio of medians: {medians[agent] / medians[echo]:.2f} (target 1.05)")


def soak(pid: int) -> None:
    for games in (SOAK_GAMES // 10, SOAK_GAMES):
        began = time.perf_counter()
        series = [f"games:={games}", "winnable:=true", "acknowledge:=true", "exit_when_done:=true"]
        with running("referee_node", "agent", *series) as referee:
            if referee.wait() != 0:
                sys.exit("a game was lost")
        took = time.perf_counter() - began
        print(f"memory after {games} more games ({took:.0f} s): {megabytes(pid):.1f} MB")


def main(echo_node: str) -> None:
    rclpy.init()
    games = [percepts_of_a_game(seed) for seed in range(20)]
    with running("agent_node", "agent") as node:
        with running(echo_node, "echo") as echo:
            time.sleep(3)
            before = [cpu_seconds(process.pid) for process in (node, echo)]
            time.sleep(IDLE_SECONDS)
            for name, process, used in zip(
                ("agent_node", "echo node"), (node, echo), before, strict=True
            ):
                print(f"idle CPU, {name}: {(cpu_seconds(process.pid) - used) / IDLE_SECONDS:.2%}")
            client = Client("agent")
            compare_round_trips(client, Client("echo"), games)
        client.node.destroy_node()
        soak(node.pid)
        client = Client("agent")
        client.episode = TIMED_GAMES
        for _ in range(2):
            client.play(games[0])
            rate = client.flood()
            print(f"memory after a flood of {rate:.0f} a second: {megabytes(node.pid):.1f} MB")
        answered = client.play(games[0])
        print(f"round trip after the floods: median {statistics.median(answered) * 1e6:.0f} µs")


if __name__ == "__main__":
    main(sys.argv[1])
