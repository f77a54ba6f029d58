"""Starts real nodes, and talks to them as an outside rclpy program would."""

import json
import os
import signal
import subprocess
import threading
import time
from pathlib import Path

import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from rcl_interfaces.srv import GetParameters
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import parameter_value_to_python
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from womper.msg import Board, Command, CommandResult, Percept, RobotHealth, Status

ROOT = Path(__file__).resolve().parents[2]
WORLDS = ROOT / "worlds"
# Only a failing test waits this long.
TIMEOUT = 60.0

RELIABLE = QoSProfile(depth=1000)
LATCHED = QoSProfile(depth=1000, durability=DurabilityPolicy.TRANSIENT_LOCAL)
BEST_EFFORT = QoSProfile(depth=1000, reliability=ReliabilityPolicy.BEST_EFFORT)


class DiscoveryTimeout(Exception):
    """DDS did not find a running node before the test's first action. CI retries only this."""


def wait_for(condition, what="a condition", timeout=TIMEOUT, meanwhile=None):
    """Returns the first true value of `condition`, calling `meanwhile` ten times a second."""
    deadline = time.monotonic() + timeout
    next_call = 0.0
    while not (value := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        if meanwhile and time.monotonic() >= next_call:
            next_call = time.monotonic() + 0.1
            meanwhile()
        time.sleep(0.002)
    return value


def wait_for_diagnosis(graph, level, words):
    arrays = graph.listen(DiagnosticArray, "/diagnostics")

    def found():
        ours = [s for a in list(arrays) for s in a.status if s.name.startswith(graph.namespace)]
        return any(s.level == level and words in s.message for s in ours)

    wait_for(found, f"{words!r} on /diagnostics")


def is_running(pid):
    try:
        return "zombie" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False


class Process:
    """A child in a process group of its own, with its output in a file."""

    def __init__(self, command, log, **options):
        self.log = log
        options.setdefault("stdin", subprocess.DEVNULL)
        with open(log, "wb") as out:
            self.popen = subprocess.Popen(
                [str(word) for word in command],
                stdout=out,
                stderr=subprocess.STDOUT,
                start_new_session=True,
                **options,
            )

    @property
    def output(self):
        return self.log.read_text(errors="replace")

    @property
    def alive(self):
        return self.popen.poll() is None

    def wait(self, timeout=TIMEOUT):
        return self.popen.wait(timeout)

    def wait_for_output(self, text, **options):
        wait_for(lambda: text in self.output, f"{text!r} in {self.log.name}", **options)

    def stop(self, how=signal.SIGINT):
        self.popen.send_signal(how)
        return self.wait()

    def descendants(self):
        """The name of each process under this one, by its id."""
        table = subprocess.check_output(["ps", "-e", "-o", "pid=,ppid=,comm="], text=True)
        rows = [line.split(maxsplit=2) for line in table.splitlines()]
        found, parents = {}, {self.popen.pid}
        while children := {int(pid): name for pid, ppid, name in rows if int(ppid) in parents}:
            found |= children
            parents = children.keys()
        return found

    def kill_child(self, program):
        (pid,) = [pid for pid, name in self.descendants().items() if name == program]
        os.kill(pid, signal.SIGKILL)

    def end(self):
        if self.alive:
            self.popen.send_signal(signal.SIGINT)
            try:
                self.popen.wait(10)
            except subprocess.TimeoutExpired:
                os.killpg(self.popen.pid, signal.SIGKILL)
                self.popen.wait()


def offline_commands(*arguments):
    """What `womper play` commands: step, robot and pose."""
    lines = subprocess.check_output(["womper", "play", "--json", *map(str, arguments)], text=True)
    commands = [json.loads(line).get("command") for line in lines.splitlines()]
    return [(c["step"], c["robot"], c["x"], c["y"], c["yaw"]) for c in commands if c]


class Heard(list):
    """The messages of one topic, so far."""

    def first(self, meanwhile=None, timeout=TIMEOUT, **fields):
        """Waits for a message with these field values."""

        def find():
            return self.having(**fields)[:1]

        return wait_for(find, f"a message with {fields}", timeout, meanwhile)[0]

    def having(self, **fields):
        return [m for m in list(self) if all(getattr(m, k) == v for k, v in fields.items())]


class Graph:
    """One test's nodes and its client, in a namespace of their own."""

    def __init__(self, namespace, folder):
        self.namespace = namespace
        self.folder = folder
        self.processes = []
        # Whether the test has published, called a service or opened the page.
        self.has_acted = False
        self.node = rclpy.create_node("test", namespace=namespace, start_parameter_services=False)
        self.executor = SingleThreadedExecutor()
        self.executor.add_node(self.node)
        self.closing = threading.Event()
        self.thread = threading.Thread(target=self.spin, daemon=True)
        self.thread.start()

    def spin(self):
        while not self.closing.is_set():
            self.executor.spin_once(0.05)

    def run(self, *command, **options):
        log = self.folder / f"{len(self.processes)}-{Path(command[0]).name}.log"
        self.processes.append(Process(command, log, **options))
        return self.processes[-1]

    def start(self, program, *ros_args, prefix=(), **parameters):
        """Starts a node in this graph's namespace, unless `ros_args` gives another."""
        words = [*ros_args, "-r", f"__ns:={self.namespace}"]
        for name, value in parameters.items():
            words += ["-p", f"{name}:={str(value).lower() if isinstance(value, bool) else value}"]
        return self.run(*prefix, program, "--ros-args", *words)

    def has_node(self, name):
        return (name, self.namespace) in self.node.get_node_names_and_namespaces()

    def discover(self, condition, what, timeout=TIMEOUT):
        """Waits for `condition`, which depends on nothing but DDS discovery."""
        try:
            wait_for(condition, what, timeout)
        except AssertionError as error:
            if self.has_acted or not all(process.alive for process in self.processes):
                raise
            raise DiscoveryTimeout(what) from error

    def listen(self, kind, topic, qos=RELIABLE):
        heard = Heard()
        self.node.create_subscription(kind, topic, heard.append, qos)
        return heard

    def publisher(self, kind, topic, qos=RELIABLE):
        publisher = self.node.create_publisher(kind, topic, qos)
        send = publisher.publish

        def publish(message):
            self.has_acted = True
            send(message)

        publisher.publish = publish
        return publisher

    def call(self, kind, name, **fields):
        client = self.node.create_client(kind, name)
        self.discover(client.service_is_ready, f"the service {name}")
        self.has_acted = True
        answer = client.call_async(kind.Request(**fields))
        wait_for(answer.done, f"an answer from {name}")
        return answer.result()

    def parameters(self, node, names):
        """Asks until it is answered: DDS drops an answer to a client that it has yet to find."""
        client = self.node.create_client(GetParameters, f"{node}/get_parameters")
        self.discover(client.service_is_ready, f"the parameter service of {node}")
        self.has_acted = True
        calls = []
        answered = wait_for(
            lambda: [call for call in calls if call.done()],
            f"the parameters of {node}",
            meanwhile=lambda: calls.append(client.call_async(GetParameters.Request(names=names))),
        )
        values = map(parameter_value_to_python, answered[0].result().values)
        return dict(zip(names, values, strict=True))

    def close(self):
        for process in self.processes:
            if process.alive:
                process.popen.send_signal(signal.SIGINT)
        for process in self.processes:
            process.end()
            # pytest shows this only when the test has failed.
            print(f"--- {process.log.name}\n{process.output[-6000:]}")
        self.closing.set()
        self.thread.join()
        self.node.destroy_node()


class AgentClient:
    """The robot's side of the agent's topics."""

    def __init__(self, graph, qos=RELIABLE):
        self.boards = graph.publisher(Board, "board", qos)
        self.percepts = graph.publisher(Percept, "percept", qos)
        self.results = graph.publisher(CommandResult, "result", qos)
        self.commands = graph.listen(Command, "command")
        self.statuses = graph.listen(Status, "status", LATCHED)

    def start(self, board, **signals):
        """Repeats a board and its first percept until the first command comes."""

        def send():
            self.boards.publish(board)
            if board.game != Board.HOT_SPOT:
                self.percepts.publish(Percept(episode=board.episode, **signals))

        self.commands.clear()
        episode = {"episode": board.episode} if board.episode else {}
        return self.commands.first(send, step=1, **episode)

    def acknowledge_to_the_end(self, episode):
        """Answers each command with success, and returns the final status."""
        answered = 0

        def ending():
            nonlocal answered
            for command in self.commands[answered:]:
                answered += 1
                answer = CommandResult(episode=episode, step=command.step, ok=True)
                answer.robot = command.robot
                self.results.publish(answer)
            return [s for s in self.statuses.having(episode=episode) if s.state > Status.PLAYING]

        return wait_for(ending, "the end of the game")[0]


def wait_for_healths(graph, robots):
    """A roll call can succeed just before a driver's first `robot_health` reaches the referee."""
    healths = graph.listen(RobotHealth, "robot_health")
    wait_for(lambda: all(len(healths.having(robot=name)) > 3 for name in robots), "the healths")
