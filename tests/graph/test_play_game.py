"""The action `play_game`, from rclpy, `ros2 action` and play_game_node."""

import signal

import pytest
from action_msgs.msg import GoalStatus
from harness import LATCHED, WORLDS, wait_for
from rclpy.action import ActionClient
from womper.action import PlayGame
from womper.msg import FloorState, Status, Verdict

BOARD = ".GR./..../..../...."
LOST = "..../..../PG../.W.."


def start_graph(graph, acknowledge=True):
    graph.start("agent_node", policy="rules")
    return graph.start("referee_node", acknowledge=acknowledge, wait_for_request=True)


class Client:
    def __init__(self, graph):
        self.client = ActionClient(graph.node, PlayGame, "play_game")
        self.floors = []
        graph.discover(self.client.server_is_ready, "the action")
        graph.listen(Status, "status", LATCHED).first()
        graph.listen(FloorState, "floor_state", LATCHED).first()
        graph.has_acted = True

    def send(self, **fields):
        answer = self.client.send_goal_async(
            PlayGame.Goal(**fields), lambda message: self.floors.append(message.feedback.floor)
        )
        wait_for(answer.done, "the goal's answer")
        return answer.result()


def ending(goal):
    end = goal.get_result_async()
    wait_for(end.done, "the goal's end")
    return end.result().status, end.result().result.verdict


def test_a_goal_succeeds_only_for_a_win_and_always_gives_the_verdict(graph):
    start_graph(graph)
    client = Client(graph)

    goals = [{"board": BOARD}, {"world": LOST}, {"board": "X"}, {"world": "sensed"}]
    won, lost, bad, unsensed = (ending(client.send(**goal)) for goal in goals)

    assert (won[0], won[1].state) == (GoalStatus.STATUS_SUCCEEDED, Status.WON)
    assert (lost[0], lost[1].state) == (GoalStatus.STATUS_ABORTED, Status.GAVE_UP)
    for status, verdict in [bad, unsensed]:
        assert (status, verdict.state, verdict.episode) == (status, Status.FAULT, 0)
        assert status == GoalStatus.STATUS_ABORTED
    assert "needs a robot" in unsensed[1].reason


def test_a_second_goal_is_refused_and_a_cancel_aborts_the_game_each_time(graph):
    start_graph(graph, acknowledge=False)
    client, statuses = Client(graph), graph.listen(Status, "status", LATCHED)

    for _ in range(2):
        client.floors.clear()
        goal = client.send(seed=1)
        wait_for(lambda: [it for it in client.floors if it.phase == FloorState.PLAYING], "feedback")
        episode = client.floors[-1].episode
        statuses.first(episode=episode, step=1)
        assert "under way" in ending(client.send(seed=2))[1].reason

        cancel = goal.cancel_goal_async()

        status, verdict = ending(goal)
        assert (status, verdict.episode) == (GoalStatus.STATUS_CANCELED, episode)
        assert "aborted" in verdict.reason
        assert len(wait_for(cancel.result).goals_canceling) == 1
        statuses.first(episode=episode, state=Status.FAULT)


def test_ros2_action_send_goal_plays_a_game(graph, launch):
    launch("wumpus.launch.xml").wait_for_output("waiting for a call of new_game")
    words = [f"{graph.namespace}/play_game", "womper/action/PlayGame", f"{{board: {BOARD}}}"]

    command = graph.run("ros2", "action", "send_goal", "--feedback", *words)

    assert command.wait() == 0
    assert "red is home after 1 jump" in command.output and "SUCCEEDED" in command.output


def test_the_commands_exit_code_is_the_games(graph):
    start_graph(graph)

    for parameters, code, words in [
        ({"world": WORLDS / "arena.txt"}, 0, "home with the gold"),
        ({"board": WORLDS / "warm_up.txt"}, 0, "red is home"),
        ({"world": LOST}, 1, "without the gold"),
        ({"difficulty": 9}, 2, "must be from 0 to 3"),
        ({"world": "no/such.txt"}, 2, "no/such.txt"),
    ]:
        command = graph.start("play_game_node", **parameters)
        assert command.wait() == code and words in command.output


@pytest.mark.parametrize("ended", ["command", "referee"])
def test_ending_the_command_or_the_referee_ends_the_game(graph, ended):
    referee = start_graph(graph, acknowledge=False)
    verdicts = graph.listen(Verdict, "verdict", LATCHED)
    command = graph.start("play_game_node", seed=1)
    verdicts.first(state=Status.PLAYING)

    {"command": command, "referee": referee}[ended].stop(signal.SIGINT)

    assert command.wait() == 1
    verdicts.first(state=Status.FAULT)


def test_the_command_says_when_no_referee_answers(graph):
    command = graph.start("play_game_node")

    assert command.wait() == 2 and "no referee answers" in command.output
