"""operator_node, with answers typed into a pipe or a terminal."""

import os
import pty
import subprocess
import time

from harness import LATCHED, RELIABLE, wait_for
from womper.msg import Board, Command, CommandResult, Percept, Status


def start_operator(graph, stdin=subprocess.PIPE, **parameters):
    words = [word for name, value in parameters.items() for word in ("-p", f"{name}:={value}")]
    namespace = f"__ns:={graph.namespace}"
    return graph.run("operator_node", "--ros-args", "-r", namespace, *words, stdin=stdin)


def type_in(process, text):
    process.popen.stdin.write(text.encode())
    process.popen.stdin.flush()


def test_a_typo_is_explained_and_never_reaches_the_agent(graph):
    statuses = graph.listen(Status, "status", LATCHED)
    operator = start_operator(graph, acknowledge="true")
    graph.start("agent_node", policy="rules")

    type_in(operator, "4\nxyz\ng\nundo\n8\n")

    assert operator.wait() == 0
    assert '"xyz" is not a signal' in operator.output
    assert "That cannot be: glitter at (0,1) in step 1 contradicts" in operator.output
    assert "so they stand" in operator.output
    assert operator.output.count("Sensed at") == 5
    assert statuses.first(state=Status.WON) and not statuses.having(state=Status.FAULT)


def test_it_waits_for_the_robot_and_drops_what_was_typed_meanwhile(graph):
    commands, percepts = graph.listen(Command, "command"), graph.listen(Percept, "percept")
    results = graph.publisher(CommandResult, "result", RELIABLE)
    graph.start("agent_node", policy="rules")
    keyboard, terminal = pty.openpty()
    operator = start_operator(graph, stdin=terminal)
    operator.wait_for_output("Sensed at (0,0)?")
    os.write(keyboard, b"n\n")
    operator.wait_for_output("step 1: move north")
    episode = commands.first(step=1).episode

    os.write(keyboard, b"n\n")
    results.publish(CommandResult(episode=episode, step=1, running=True))
    time.sleep(1)
    assert "Sensed at (0,1)?" not in operator.output
    done = CommandResult(episode=episode, step=1, ok=True)
    operator.wait_for_output("Sensed at (0,1)?", meanwhile=lambda: results.publish(done))
    os.write(keyboard, b"b\n")

    assert percepts.first(step=1).breeze
    assert operator.stop() == 0
    os.close(keyboard)
    os.close(terminal)


def test_a_restarted_agent_is_answered_from_memory(graph):
    boards = graph.listen(Board, "board")
    agent = graph.start("agent_node", policy="rules")
    operator = start_operator(graph, acknowledge="true", width=5, pits=2)
    type_in(operator, "n\ng\n")
    operator.wait_for_output("Sensed at (0,2)?")
    wait_for(lambda: len(boards) > 1, "the board to be repeated")

    agent.stop()
    graph.start("agent_node", policy="rules").wait_for_output("step 2: robot, move north")
    type_in(operator, "o\n")

    assert operator.wait() == 0
    assert operator.output.count("Sensed at") == 3
    assert {(b.episode != 0, b.width, b.pits) for b in boards} == {(True, 5, 2)}


def test_the_end_of_the_input_ends_the_node_without_a_percept(graph):
    percepts = graph.listen(Percept, "percept")
    graph.start("agent_node")

    operator = start_operator(graph, stdin=subprocess.DEVNULL)

    assert operator.wait() == 1
    assert "The input ended before the game did." in operator.output
    assert not percepts


def test_hot_spot_is_refused(graph):
    operator = start_operator(graph, game="hot_spot")

    assert operator.wait() == 2
    assert "only the games wumpus and classic" in operator.output
