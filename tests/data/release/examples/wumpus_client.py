#!/usr/bin/env python3
"""Plays the world's side of a Wumpus game against a running agent_node.

scripts/with-ros agent_node &
scripts/with-ros python3 examples/wumpus_client.py
"""

import random
import sys

import rclpy
from rclpy.node import Node
from womper.msg import Board, Command, Percept, Status

WUMPUS, GOLD, PIT = (0, 2), (1, 2), (2, 0)


class World(Node):
    def __init__(self) -> None:
        super().__init__("world")
        self.episode = random.randrange(1, 2**31)
        self.wumpus_alive = True
        self.gold_grabbed = False
        self.ending: Status | None = None
        # One percept a step, so that a repeated command is answered and not acted on again.
        self.percepts = [self.sense(0, (0, 0))]
        self.board_out = self.create_publisher(Board, "board", 10)
        self.percept_out = self.create_publisher(Percept, "percept", 10)
        self.create_subscription(Command, "command", self.on_command, 10)
        self.create_subscription(Status, "status", self.on_status, 10)
        self.create_timer(1.0, self.announce)

    def announce(self) -> None:
        self.board_out.publish(Board(episode=self.episode, game=Board.WUMPUS, pits=1))
        self.percept_out.publish(self.percepts[0])

    def on_command(self, command: Command) -> None:
        if command.episode != self.episode or command.step > len(self.percepts):
            return
        if command.step == len(self.percepts):
            print(f"step {command.step}: {command.reason}")
            self.percepts.append(self.act(command))
        self.percept_out.publish(self.percepts[command.step])

    def on_status(self, status: Status) -> None:
        if status.episode == self.episode and status.state != Status.PLAYING:
            self.ending = status

    def act(self, command: Command) -> Percept:
        x, y = round(command.x), round(command.y)
        dx, dy = [(1, 0), (0, 1), (-1, 0), (0, -1)][round(command.yaw / 1.5708) % 4]
        hit = command.action == Command.SHOOT and (x + dx, y + dy) == WUMPUS
        self.wumpus_alive &= not hit
        self.gold_grabbed |= command.action == Command.GRAB and (x, y) == GOLD
        percept = self.sense(command.step, (x, y))
        percept.scream = hit
        return percept

    def sense(self, step: int, here: tuple[int, int]) -> Percept:
        def next_to(tile: tuple[int, int]) -> bool:
            return abs(tile[0] - here[0]) + abs(tile[1] - here[1]) == 1

        return Percept(
            episode=self.episode,
            step=step,
            breeze=next_to(PIT),
            stench=self.wumpus_alive and next_to(WUMPUS),
            glitter=not self.gold_grabbed and next_to(GOLD),
            gold=not self.gold_grabbed and here == GOLD,
            dead=here == PIT or (self.wumpus_alive and here == WUMPUS),
        )


def main() -> int:
    rclpy.init()
    world = World()
    while world.ending is None:
        rclpy.spin_once(world)
    print(world.ending.reason)
    return 0 if world.ending.state == Status.WON else 1


if __name__ == "__main__":
    sys.exit(main())
