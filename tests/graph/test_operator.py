"""operator_node, with answers typed into a pipe or a terminal."""

import os
import pty
import subprocess
import time

import pytest
from harness import LATCHED, RELIABLE, is_running, wait_for
from womper.msg import Board, Command, CommandResult, FloorState, Percept, Status
from womper.srv import FloorRequest

# An outside agent that wastes a grab, and then fetches the gold from the tile ahead.
ACTIONS = "grab forward grab left left forward climb"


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

    type_in(operator, "4\nxyz\ng\n8\n")

    assert operator.wait() == 0
    assert '"xyz" is not a signal' in operator.output
    assert "That cannot be: glitter at (0,1) in step 1 contradicts" in operator.output
    assert operator.output.count("Sensed at") == 4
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
    os.write(keyboard, b"undo\n")
    operator.wait_for_output("so they stand")
    wait_for(lambda: operator.output.count("Sensed at (0,1)?") == 2, "the question again")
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


def test_an_answer_by_hand_is_taken_back(graph):
    graph.start("agent_node", policy="rules")
    operator = start_operator(graph, acknowledge="true")

    type_in(operator, "n\nb\nundo\ng\no\n")

    assert operator.wait() == 0
    assert "taken back" in operator.output and operator.output.count("Sensed at (0,1)?") == 2


def test_a_person_senses_for_an_outside_agent(graph):
    script = graph.folder / "agent.sh"
    script.write_text(f"read -r board; for it in {ACTIONS}; do read -r percept; echo $it; done")
    graph.start("agent_node", "-p", f"program:=sh {script}")
    operator = start_operator(graph, acknowledge="true")

    type_in(operator, "g\no\n")

    assert operator.wait() == 0
    assert operator.output.count("Sensed at") == 2


def test_its_own_referee_ends_with_it_and_the_game_is_aborted(graph):
    statuses = graph.listen(Status, "status", LATCHED)
    graph.start("agent_node")
    operator = start_operator(graph, acknowledge="true")
    operator.wait_for_output("Sensed at (0,0)?")
    (referee,) = operator.descendants()

    type_in(operator, "quit\n")

    assert operator.wait() == 1 and not is_running(referee)
    statuses.first(state=Status.FAULT)


def test_it_uses_a_running_referee_and_leaves_it_free(graph):
    floors = graph.listen(FloorState, "floor_state", LATCHED)
    referee = graph.start("referee_node", wait_for_request=True)
    floors.first(phase=FloorState.IDLE)
    graph.start("agent_node")
    operator = start_operator(graph, acknowledge="true")
    operator.wait_for_output("Sensed at (0,0)?")
    assert not operator.descendants()

    second = start_operator(graph)
    assert second.wait() == 2 and "a game is under way" in second.output
    operator.stop()

    floors.first(phase=FloorState.OVER, outcome=Status.FAULT)
    assert referee.alive


def test_it_does_not_take_over_from_a_program_that_deals(graph):
    boards = graph.publisher(Board, "board")
    graph.node.create_timer(0.5, lambda: boards.publish(Board(episode=7)))
    floors = graph.listen(FloorState, "floor_state")

    operator = start_operator(graph)

    assert operator.wait() == 2 and "another node is dealing a game" in operator.output
    assert not floors


@pytest.mark.parametrize("newcomer", ["referee", "board"])
def test_a_referee_that_waits_for_requests_gives_way_between_games(graph, newcomer):
    floors = graph.listen(FloorState, "floor_state", LATCHED)
    waiting = graph.start("referee_node", wait_for_request=True)
    floors.first(phase=FloorState.IDLE)
    assert graph.call(FloorRequest, "floor_request", request="new_game").ok
    floors.first(phase=FloorState.PLAYING)
    assert graph.start("referee_node").wait() == 2
    assert graph.call(FloorRequest, "floor_request", request="abort").ok
    floors.first(phase=FloorState.OVER)

    if newcomer == "referee":
        second = graph.start("referee_node")
    else:
        boards = graph.publisher(Board, "board")
        graph.node.create_timer(0.5, lambda: boards.publish(Board(episode=7)))

    assert waiting.wait() == 0
    assert newcomer == "board" or second.alive
