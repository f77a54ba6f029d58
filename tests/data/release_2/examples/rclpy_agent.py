#!/usr/bin/env python3
"""A Wumpus agent as a node of its own: it drives straight on while that is safe, and comes back.

scripts/with-ros python3 examples/rclpy_agent.py &
scripts/with-ros referee_node --ros-args -p world:=..W/G../..P -p acknowledge:=true
"""

import math
import random
from collections.abc import Generator

import rclpy
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from womper.msg import Board, Command, CommandResult, Percept, Status

# Each yield gives an action, and gets the percept that follows it.
Play = Generator[int, Percept, None]


def play(percept: Percept, room_ahead: int) -> Play:
    tiles = 0
    while tiles < room_ahead and not (percept.gold or percept.breeze or percept.stench):
        percept = yield Command.MOVE
        tiles += 1
    if percept.gold:
        yield Command.GRAB
    for action in [Command.TURN] * 2 + [Command.MOVE] * tiles:
        _ = yield action
    yield Command.FINISH


class Agent(Node):
    def __init__(self) -> None:
        super().__init__("my_agent")
        self.board = Board()
        self.game: Play | None = None
        self.command = Command()
        self.has_gold = False
        self.status = Status(policy="straight_on", agent_id=random.getrandbits(52))
        latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self.command_out = self.create_publisher(Command, "command", 10)
        self.status_out = self.create_publisher(Status, "status", latched)
        self.create_subscription(Board, "board", self.on_board, 10)
        self.create_subscription(Percept, "percept", self.on_percept, 10)
        self.create_subscription(CommandResult, "result", self.on_result, 10)
        self.create_timer(0.1, self.repeat_command)
        self.create_timer(1.0, lambda: self.status_out.publish(self.status))

    def on_board(self, board: Board) -> None:
        if board.episode != self.board.episode and board.game != Board.HOT_SPOT:
            self.board, self.game, self.has_gold = board, None, False
            yaw = 0.0 if board.game == Board.CLASSIC else math.pi / 2
            self.command = Command(episode=board.episode, yaw=yaw)
            self.report(Status.PLAYING)

    def on_percept(self, percept: Percept) -> None:
        if not self.is_due(percept.episode, percept.step):
            return
        if percept.dead:
            self.report(Status.DIED)
        elif self.command.action == Command.FINISH:
            self.report(Status.WON if self.has_gold else Status.GAVE_UP)
        elif self.game is None:
            side = self.board.width if self.board.game == Board.CLASSIC else self.board.height
            self.game = play(percept, (side or 4) - 1)
            self.send(next(self.game))
        else:
            self.send(self.game.send(percept))

    def on_result(self, result: CommandResult) -> None:
        if self.is_due(result.episode, result.step):
            self.command.started |= result.running
            if not result.running and not result.ok:
                self.report(Status.FAULT, result.reason)

    def is_due(self, episode: int, step: int) -> bool:
        """Inputs are repeated, and only the answer to the latest command counts."""
        due = (Status.PLAYING, self.command.episode, self.command.step)
        return (self.status.state, episode, step) == due

    def send(self, action: int) -> None:
        last, step = self.command, self.command.step + 1
        command = Command(episode=last.episode, step=step, leg=step, robot="robot", action=action)
        command.distance = 1.0 if action == Command.MOVE else 0.0
        command.angle = math.pi / 2 if action == Command.TURN else 0.0
        # A driver goes to the pose that the command states.
        command.x = last.x + command.distance * round(math.cos(last.yaw))
        command.y = last.y + command.distance * round(math.sin(last.yaw))
        command.yaw = math.remainder(last.yaw + command.angle, math.tau)
        self.has_gold |= action == Command.GRAB
        self.command, self.status.step = command, step
        self.repeat_command()

    def repeat_command(self) -> None:
        """The repeats are also the heartbeat, without which a robot stops."""
        if self.status.state == Status.PLAYING and self.command.step > 0:
            self.command_out.publish(self.command)

    def report(self, state: int, reason: str = "") -> None:
        self.status.episode, self.status.step = self.command.episode, self.command.step
        self.status.state, self.status.reason = state, reason
        self.status_out.publish(self.status)


if __name__ == "__main__":
    rclpy.init()
    rclpy.spin(Agent())
