"""A base, a clock and an agent for one driver, all in rclpy."""

import math
import threading
import time

from geometry_msgs.msg import Twist, TwistStamped
from harness import BEST_EFFORT, RELIABLE, wait_for
from nav_msgs.msg import Odometry
from rclpy.time import Time
from rosgraph_msgs.msg import Clock
from womper.msg import Command, CommandResult

STEP = 0.02
NORTH = math.pi / 2


def move(step=1, tiles=1.0, **fields):
    """A move north from (0, 0), unless `fields` say otherwise."""
    usual = {"episode": 1, "robot": "robot", "leg": step, "y": tiles, "yaw": NORTH}
    return Command(step=step, distance=tiles, **(usual | fields))


class FakeRobot:
    """Obeys its last velocity for ever, and sends its odometry best effort.

    It owns /clock, so deadlines are in simulated time, and hold however busy the machine is.
    """

    def __init__(self, graph, stamped=False, topics="", start=(0.0, 0.0, 0.0)):
        self.now = 100.0
        self.deadline = math.inf
        # By its odometry. A robot that does not start at zero needs a call of `anchor`.
        self.start = self.pose = start
        self.velocity = (0.0, 0.0)
        self.stamps = []
        self.command = None
        # Called with each stamp, to play other sensors.
        self.on_step = None
        self.sends_odometry = self.sends_commands = True
        self.results = graph.listen(CommandResult, "result")
        # The clock and the odometry run all the time, and are no action of the test.
        self.clock = graph.node.create_publisher(Clock, "/clock", RELIABLE)
        self.odometry = graph.node.create_publisher(Odometry, f"{topics}odom", BEST_EFFORT)
        self.commands = graph.publisher(Command, "command")
        kind = TwistStamped if stamped else Twist
        graph.node.create_subscription(kind, f"{topics}cmd_vel", self.obey, 10)
        self.thread = threading.Thread(target=self.run, args=[graph.closing], daemon=True)
        self.thread.start()

    def obey(self, message):
        if isinstance(message, TwistStamped):
            self.stamps.append(Time.from_msg(message.header.stamp).nanoseconds / 1e9)
            message = message.twist
        self.velocity = (message.linear.x, message.angular.z)

    def run(self, closing):
        steps = 0
        while not closing.wait(STEP):
            # At a deadline time creeps, since a clock that stood still would stop the robot too.
            self.advance(STEP if self.now + STEP < self.deadline else 1e-6)
            steps += 1
            if (command := self.command) and self.sends_commands and steps % 5 == 0:
                mine = {"episode": command.episode, "step": command.step}
                command.started = bool(self.results.having(running=True, **mine))
                self.commands.publish(command)

    def advance(self, seconds):
        self.now += seconds
        (x, y, yaw), (linear, angular) = self.pose, self.velocity
        x, y = x + linear * seconds * math.cos(yaw), y + linear * seconds * math.sin(yaw)
        self.pose = x, y, yaw = x, y, yaw + angular * seconds
        odometry = Odometry()
        odometry.header.stamp = Time(seconds=self.now).to_msg()
        odometry.header.frame_id = "odom"
        pose = odometry.pose.pose
        pose.position.x, pose.position.y = x, y
        pose.orientation.z, pose.orientation.w = math.sin(yaw / 2), math.cos(yaw / 2)
        self.clock.publish(Clock(clock=odometry.header.stamp))
        if on_step := self.on_step:
            on_step(odometry.header.stamp)
        if self.sends_odometry:
            self.odometry.publish(odometry)

    @property
    def travelled(self):
        return math.dist(self.pose[:2], self.start[:2])

    def set_off(self, command=None):
        self.command = command or move(tiles=3.0)
        self.wait_until_moving()

    def wait_until_moving(self):
        wait_for(lambda: self.velocity[0] > 0.15, "the robot to move")

    def expect_stop_after(self, cause):
        """Zero must come within 0.5 simulated seconds of calling `cause`."""
        self.deadline = self.now + 0.5
        cause()
        wait_for(lambda: self.velocity == (0, 0), "zero velocity")
        self.deadline = math.inf

    def let_pass(self, seconds):
        end = self.now + seconds
        while self.now < end:
            time.sleep(STEP)

    def result(self, command=None):
        """Sends `command` if one is given, and waits for the current one's result."""
        self.command = command or self.command
        fields = {"episode": self.command.episode, "step": self.command.step}
        return self.results.first(running=False, **fields)
