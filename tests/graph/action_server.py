"""A robot's `carry_out` server, whose goals a test ends itself."""

import math

from harness import wait_for
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future
from womper.action import CarryOut
from womper.msg import Percept


class Server:
    def __init__(self, graph, name="carry_out", sense=lambda command: Percept()):
        self.requests = []
        self.cancelled = []
        self.accepts_goals = self.accepts_cancels = True
        # The goals that stay open until they are cancelled or finished.
        self.lingers = lambda command: False
        self.sense = sense
        self.open = None
        self.executor = graph.executor
        graph.node.create_timer(0.02, self.end_if_cancelled)
        ActionServer(
            graph.node,
            CarryOut,
            name,
            self.carry_out,
            goal_callback=lambda _: [GoalResponse.REJECT, GoalResponse.ACCEPT][self.accepts_goals],
            cancel_callback=lambda _: [CancelResponse.REJECT, CancelResponse.ACCEPT][
                self.accepts_cancels
            ],
            callback_group=ReentrantCallbackGroup(),
        )

    async def carry_out(self, goal):
        command = goal.request.command
        self.requests.append(goal.request)
        if self.lingers(command):
            self.open = goal, Future(executor=self.executor)
            await self.open[1]
            if goal.is_cancel_requested:
                self.cancelled.append(command.step)
                goal.canceled()
                return CarryOut.Result()
        goal.succeed()
        return CarryOut.Result(ok=True, percept=self.sense(command))

    def end_if_cancelled(self):
        if self.open and self.open[0].is_cancel_requested:
            self.finish()

    def finish(self):
        (_, end), self.open = self.open, None
        end.set_result(None)

    def wait_for_open_goal(self):
        wait_for(lambda: self.open, "an open goal")

    @property
    def steps(self):
        return [request.command.step for request in self.requests]

    @property
    def targets(self):
        poses = [request.target.pose for request in self.requests]
        yaws = [2 * math.atan2(pose.orientation.z, pose.orientation.w) for pose in poses]
        return [(p.position.x, p.position.y, yaw) for p, yaw in zip(poses, yaws, strict=True)]
