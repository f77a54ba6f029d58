"""No signal that can be caught, and no closed terminal, leaves a base driving."""

import os
import signal
import subprocess
from pathlib import Path

import pytest
from fake_robot import FakeRobot
from harness import LATCHED, is_running, wait_for
from womper.msg import Status

S = signal.Signals
UNCATCHABLE = {S.SIGKILL, S.SIGSTOP, S.SIGSEGV, S.SIGBUS, S.SIGILL, S.SIGFPE}
HARMLESS = {S.SIGCHLD, S.SIGCONT, S.SIGURG, S.SIGWINCH}


def signals_of(process, field):
    lines = Path(f"/proc/{process.popen.pid}/status").read_text().splitlines()
    [mask] = [int(line.split()[1], 16) for line in lines if line.startswith(field)]
    return {number for number in range(1, 65) if mask >> (number - 1) & 1}


@pytest.mark.parametrize("program", ["driver_node", "watchdog_node"])
def test_no_signal_is_left_to_end_or_suspend_a_node_unawares(graph, program):
    node = graph.start(program)
    graph.discover(lambda: graph.has_node(program), program)

    handled = signals_of(node, "SigCgt") | signals_of(node, "SigIgn")

    assert signal.valid_signals() - handled - UNCATCHABLE - HARMLESS == set()


@pytest.mark.parametrize("how", [S.SIGHUP, S.SIGQUIT, S.SIGTSTP], ids=lambda how: how.name)
def test_the_driver_sends_zero_first_though_its_output_is_closed(graph, how):
    robot = FakeRobot(graph)
    reader, writer = os.pipe()
    os.close(reader)
    closed = ["bash", "-c", f'exec env --default-signal=HUP "$@" >&{writer} 2>&1', "bash"]
    words = ["--ros-args", "-r", f"__ns:={graph.namespace}", "-p", "use_sim_time:=true"]
    driver = graph.run(*closed, "driver_node", *words, pass_fds=[writer])
    os.close(writer)
    robot.set_off()

    robot.expect_stop_after(lambda: driver.popen.send_signal(how))

    assert driver.wait() == 0
    assert not robot.result().ok and how.name in robot.result().reason


@pytest.mark.parametrize("how", [S.SIGTERM, S.SIGTSTP], ids=lambda how: how.name)
def test_the_watchdog_stops_the_base_of_a_driver_that_is_frozen_when_the_signal_comes(graph, how):
    robot = FakeRobot(graph)
    watchdog = graph.start("watchdog_node", use_sim_time=True)
    graph.discover(lambda: graph.node.count_publishers("cmd_vel") == 1, "the watchdog")
    driver = graph.start("driver_node", use_sim_time=True)
    robot.set_off()
    robot.let_pass(1.0)

    def freeze_and_signal():
        driver.popen.send_signal(S.SIGSTOP)
        watchdog.popen.send_signal(how)

    robot.expect_stop_after(freeze_and_signal)

    driver.popen.kill()
    assert watchdog.stop() == 0


def test_a_node_under_nohup_ignores_a_closed_terminal(graph):
    statuses = graph.listen(Status, "status", LATCHED)
    agent = graph.start("agent_node", prefix=["nohup"])
    statuses.first()

    assert S.SIGHUP in signals_of(agent, "SigIgn")


def test_an_error_on_a_full_disk_is_no_panic(ros):
    with open("/dev/full", "w") as full:
        for argument in ("--help", "--nonsense"):
            assert subprocess.call(["agent_node", argument], stdout=full, stderr=full) == 2


@pytest.mark.parametrize("how", [S.SIGHUP, S.SIGQUIT], ids=lambda how: how.name)
def test_closing_the_terminal_of_the_robots_launch_stops_the_base(graph, launch, how):
    robot = FakeRobot(graph)
    process = launch("robot.launch.xml", use_sim_time="true", agent="false")
    robot.set_off()
    nodes = process.descendants()

    robot.expect_stop_after(lambda: os.killpg(process.popen.pid, how))

    wait_for(lambda: not any(map(is_running, nodes)), "the nodes to end")
    assert len(nodes) == 2 and robot.velocity == (0, 0)
