"""pause, resume, step, abort and reset, and restarts that must not undo them."""

import signal

import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from geometry_msgs.msg import Twist
from harness import LATCHED, WORLDS, AgentClient, wait_for, wait_for_diagnosis
from loopback_game import LoopbackGame
from std_srvs.srv import Trigger
from womper.msg import Activity, Board, CommandResult, Status, Verdict
from womper.srv import NewGame


def test_a_pause_outlasts_the_agent_and_leaves_cmd_vel_free_and_a_step_is_one_command(graph):
    game = LoopbackGame(graph)
    velocities = graph.listen(Twist, "cmd_vel")
    results = graph.listen(CommandResult, "result")
    game.wait_until_north_of(0.05)

    game.ask("pause")
    stopped_at = game.wait_until_still()
    game.activities.first(state=Activity.PAUSED)
    wait_for_diagnosis(graph, DiagnosticStatus.WARN, "paused")
    velocities.clear()
    game.end("agent_node")
    game.statuses.clear()
    game.start("agent_node")
    game.statuses.first(state=Status.PLAYING)
    game.expect_to_stay_at(stopped_at, seconds=4)
    assert not velocities

    finished = max((result.step for result in results.having(ok=True)), default=0)
    game.ask("step")
    results.first(step=finished + 1, ok=True)
    game.expect_to_stay_at(game.wait_until_still(), seconds=3)
    assert not results.having(step=finished + 2)

    game.ask("resume")
    game.verdicts.first(state=Status.WON)


@pytest.mark.parametrize(
    ("how", "state"), [(signal.SIGKILL, Activity.PAUSED), (signal.SIGINT, Activity.IDLE)]
)
def test_a_killed_agent_leaves_a_pause_that_no_other_node_has_heard(graph, how, state):
    agent = graph.start("agent_node")
    assert graph.call(Trigger, "pause").success
    agent.stop(how)
    activities = graph.listen(Activity, "activity", LATCHED)

    graph.start("agent_node")

    assert activities.first().state == state


@pytest.mark.parametrize("how", ["abort", "reset", "end the referee"])
def test_a_game_that_was_ended_stays_ended_for_the_next_agent(graph, how):
    game = LoopbackGame(graph, games=0)
    game.wait_until_north_of(0.05)

    if how == "end the referee":
        game.end("referee_node", how=signal.SIGINT)
        assert "the referee has ended" in game.statuses.first(state=Status.FAULT).reason
    else:
        game.ask(how)
        game.verdicts.first(state=Status.FAULT)
    stopped_at = game.wait_until_still()
    game.end("agent_node")
    game.start("agent_node")

    game.expect_to_stay_at(stopped_at)
    assert len({verdict.episode for verdict in game.verdicts}) == 1, "no game follows unasked"


def test_after_an_abort_a_new_game_drives_the_robot_home_and_is_won_with_its_own_policy(graph):
    game = LoopbackGame(graph)
    game.wait_until_north_of(0.15)
    assert "under way" in graph.call(NewGame, "new_game").reason
    game.ask("abort")
    game.verdicts.first(state=Status.FAULT)

    answer = graph.call(NewGame, "new_game", world="...W/..../G.../....", policy="bold")

    assert answer.ok, answer.reason
    assert game.statuses.first(episode=answer.episode, state=Status.WON).policy == "bold"
    assert game.wait_until_still() == pytest.approx((0, 0), abs=0.02)
    assert graph.call(Trigger, "show_world").message == "...W/..../G.../...."


@pytest.mark.parametrize(
    "programs",
    [
        ["agent_node", "driver_node"],
        ["driver_node"],
        ["agent_node", "driver_node", "referee_node"],
    ],
    ids="-".join,
)
def test_no_restart_drives_the_robot_from_a_wrong_place(graph, programs):
    game = LoopbackGame(graph, games=2)
    game.wait_until_north_of(0.3)

    game.end(*programs)
    stopped_at = game.wait_until_still()
    game.start(*programs)

    assert "no anchor" in game.verdicts.first(state=Status.FAULT).reason
    game.expect_to_stay_at(stopped_at, seconds=4)
    assert not game.verdicts.having(state=Status.WON)


def test_a_robot_that_does_not_answer_is_named(graph):
    activities = graph.listen(Activity, "activity", LATCHED)
    graph.start("agent_node")

    AgentClient(graph).start(Board(game=Board.HOT_SPOT, rows=[".GR.", *["...."] * 3]))

    assert activities.first(state=Activity.NO_ANSWER).robot == "red"
    wait_for_diagnosis(graph, DiagnosticStatus.WARN, "red does not answer")


def test_a_normal_game_logs_nothing_as_ignored(graph):
    game = LoopbackGame(graph)

    game.statuses.first(state=Status.WON)

    assert "ignored" not in game.nodes["agent_node"].output
    assert "tile_size 0.5 m" in game.nodes["driver_node"].output


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"world": str(WORLDS / "arena.txt")}, "line 1"),
        ({"board": ".GR./..../..../....", "seed": 3}, "just one of"),
        ({"seed": 3, "policy": "brave"}, "unknown policy"),
        ({"from_camera": True}, "nothing comes from the camera"),
    ],
)
def test_new_game_refuses_what_it_cannot_play_and_reads_no_file(graph, fields, words):
    verdicts = graph.listen(Verdict, "verdict", LATCHED)
    graph.start("referee_node", acknowledge=True)
    first = wait_for(lambda: verdicts and verdicts[0], "a game").episode

    answer = graph.call(NewGame, "new_game", **fields)

    assert not answer.ok and words in answer.reason
    assert {verdict.episode for verdict in verdicts} == {first}
