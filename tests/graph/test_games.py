"""Whole games between separate node processes."""

import sys

import pytest
from harness import LATCHED, ROOT, WORLDS, AgentClient, offline_commands, wait_for
from womper.msg import Belief, Board, Command, Percept, Plan, Status


@pytest.mark.parametrize(
    ("source", "policy"),
    [("arena.txt", "safe"), ("arena.txt", "rules"), ("fleet.txt", None)],
)
def test_the_nodes_play_the_same_game_as_offline(graph, source, policy):
    commands = graph.listen(Command, "command")
    statuses = graph.listen(Status, "status", LATCHED)
    graph.start("agent_node", policy=policy or "safe")
    statuses.first(state=Status.IDLE)

    referee = graph.start(
        "referee_node", world=WORLDS / source, acknowledge=True, exit_when_done=True
    )

    assert referee.wait() == 0
    last = statuses.first(state=Status.WON).step
    commands.first(step=last)
    heard = sorted({(c.step, c.robot, c.x, c.y, c.yaw) for c in commands})
    assert heard == offline_commands(WORLDS / source, *(["--policy", policy] if policy else []))


def test_the_referee_may_start_first_and_exits_1_when_the_game_is_not_won(graph):
    boards = graph.listen(Board, "board")
    walled_in = "...G/..W./P.../.P.."
    referee = graph.start("referee_node", world=walled_in, acknowledge=True, exit_when_done=True)
    wait_for(lambda: len(boards) >= 2, "the board to be repeated")

    graph.start("agent_node")

    assert referee.wait() == 1
    assert "gave up" in referee.output
    assert (boards[0].pits, boards[0].rows) == (-1, [])


def test_an_rclpy_client_plays_wumpus(graph):
    client = AgentClient(graph)
    beliefs = graph.listen(Belief, "belief", LATCHED)
    graph.start("agent_node", policy="rules")
    gold, carried = (0, 1), False

    command = client.start(Board(episode=5, pits=0), glitter=True)
    actions = []
    while True:
        actions.append(command.action)
        carried |= command.action == Command.GRAB
        away = abs(command.x - gold[0]) + abs(command.y - gold[1])
        percept = Percept(episode=5, step=command.step)
        percept.glitter, percept.gold = away == 1 and not carried, away == 0 and not carried
        client.percepts.publish(percept)
        if command.action == Command.FINISH:
            break
        command = client.commands.first(step=command.step + 1)

    move, grab, turn, finish = Command.MOVE, Command.GRAB, Command.TURN, Command.FINISH
    assert actions == [move, grab, turn, turn, move, finish]
    assert client.statuses.first(state=Status.WON).step == 6
    assert beliefs.first(step=0).gold[4] == pytest.approx(0.5)


def test_a_hot_spot_board_needs_only_game_and_rows(graph):
    client = AgentClient(graph)
    graph.start("agent_node")

    first = client.start(Board(game=Board.HOT_SPOT, rows=[".GR.", "....", "....", "...."]))

    assert first.episode != 0
    assert client.acknowledge_to_the_end(first.episode).state == Status.WON
    [jump] = graph.listen(Plan, "plan", LATCHED).first(episode=first.episode).jumps
    assert (jump.robot, jump.from_x, jump.to_x, jump.to_y) == ("red", 2, 0, 3)


def test_the_referee_names_a_bad_world(graph):
    referee = graph.start("referee_node", world="..../WGX./..../....")

    assert referee.wait() == 2
    assert "line 1, column 8" in referee.output


def test_the_rclpy_example_wins_against_the_node(graph):
    graph.start("agent_node")
    example = ROOT / "examples" / "wumpus_client.py"

    client = graph.run(sys.executable, example, "--ros-args", "-r", f"__ns:={graph.namespace}")

    assert client.wait() == 0
    assert "home with the gold" in client.output
