"""An agent, a referee and drivers that a test starts one by one, on the loopback base."""

import math
import signal

from geometry_msgs.msg import PoseStamped
from harness import LATCHED, wait_for
from std_srvs.srv import Trigger
from womper.msg import Activity, Command, Status, Verdict

# The gold is two tiles north of the start.
WORLD = "...W/G.../..../...."
SPEED = 4


class LoopbackGame:
    """One Wumpus robot, judged by its true pose."""

    def __init__(self, graph, driver=(), **referee):
        self.graph = graph
        self.settings = {
            "agent_node": {"policy": "rules"},
            "driver_node": dict(driver),
            "watchdog_node": {},
            "referee_node": {"world": WORLD, **referee},
        }
        self.poses = graph.listen(PoseStamped, "true_pose")
        self.commands = graph.listen(Command, "command")
        self.statuses = graph.listen(Status, "status", LATCHED)
        self.verdicts = graph.listen(Verdict, "verdict", LATCHED)
        self.activities = graph.listen(Activity, "activity", LATCHED)
        self.nodes = {}
        graph.start("loopback_node", use_sim_time=True, real_time_factor=SPEED)
        self.start(*self.settings)

    def start(self, *programs):
        for program in programs:
            settings = self.settings[program]
            self.nodes[program] = self.graph.start(program, use_sim_time=True, **settings)

    def end(self, *programs, how=signal.SIGKILL):
        for program in programs:
            self.nodes[program].popen.send_signal(how)
        for program in programs:
            self.nodes[program].wait()

    def ask(self, service):
        answer = self.graph.call(Trigger, service)
        assert answer.success, answer.message

    @property
    def position(self):
        at = self.poses[-1].pose.position
        return at.x, at.y

    def wait_until_north_of(self, metres):
        wait_for(lambda: self.poses and self.position[1] > metres, f"the robot to pass {metres} m")

    def let_pass(self, seconds):
        end = self.poses[-1].header.stamp.sec + seconds
        wait_for(lambda: self.poses[-1].header.stamp.sec > end, "time to pass")

    def wait_until_still(self):
        """Returns where the robot has come to rest."""

        def is_still():
            before = self.poses[-1].pose
            self.let_pass(1)
            return self.poses[-1].pose == before

        wait_for(is_still, "the robot to stop")
        return self.position

    def expect_to_stay_at(self, position, seconds=8):
        self.let_pass(seconds)
        assert math.dist(self.position, position) < 1e-9
