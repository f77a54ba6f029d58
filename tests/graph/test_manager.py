"""The referee's state file, its episode numbers, its exit code, and what it says of a win."""

import signal

import pytest
from harness import LATCHED, wait_for
from loopback_game import WORLD, LoopbackGame
from page_client import PageClient
from womper.msg import FloorState, Status, Verdict
from womper.srv import FloorRequest

FLEET = "robots: [{name: ada, colour: red}, {name: bo, colour: green}]"
SIMULATED_EPISODES = range(1_000_000_000, 1_000_100_000)


def start_referee(graph, **parameters):
    """Returns a fleet's referee, and its first state."""
    fleet = graph.folder / "fleet.yaml"
    fleet.write_text(FLEET)
    floors = graph.listen(FloorState, "floor_state", LATCHED)
    referee = graph.start("referee_node", fleet=fleet, **parameters)
    return referee, floors.first()


def ask(graph, request, robot):
    return graph.call(FloorRequest, "floor_request", request=request, robot=robot)


def test_a_robot_stays_off_the_floor_for_the_next_referee_but_not_for_a_rehearsal(graph):
    referee, _ = start_referee(graph)
    assert ask(graph, "take_off", "bo").ok
    referee.stop()

    for is_rehearsal in [True, False]:
        referee, floor = start_referee(graph, use_sim_time=is_rehearsal)

        assert [robot.on_floor for robot in floor.robots] == [True, is_rehearsal]
        referee.stop()


def test_a_damaged_state_file_benches_every_robot(graph, tmp_path):
    referee, floor = start_referee(graph, state_dir=tmp_path / "state")
    assert not any(robot.benched for robot in floor.robots)
    referee.stop()
    (file,) = (tmp_path / "state").iterdir()
    file.write_text("")

    referee, floor = start_referee(graph, state_dir=file.parent)

    assert all(robot.benched for robot in floor.robots)
    assert file.name in referee.output


def test_a_request_that_cannot_be_stored_says_so_and_is_stored_later(graph, tmp_path):
    folder = tmp_path / "state"
    start_referee(graph, state_dir=folder)
    folder.rename(tmp_path / "moved")
    folder.write_text("no folder")

    answer = ask(graph, "take_off", "bo")

    assert not answer.ok and f"cannot write {folder}" in answer.reason
    folder.unlink()
    wait_for(lambda: any("taken_off" in file.read_text() for file in folder.glob("*.json")))


@pytest.mark.parametrize("acknowledge", [True, False])
def test_only_a_game_with_no_robot_has_a_simulated_number(graph, acknowledge):
    graph.start("referee_node", world=WORLD, acknowledge=acknowledge)

    verdict = graph.listen(Verdict, "verdict", LATCHED).first()

    assert (verdict.episode in SIMULATED_EPISODES) == acknowledge


@pytest.mark.parametrize("exit_when_done", [True, False])
def test_a_signal_before_the_win_fails_a_referee_that_was_to_exit_when_done(graph, exit_when_done):
    referee = graph.start("referee_node", world=WORLD, exit_when_done=exit_when_done)
    graph.listen(Verdict, "verdict", LATCHED).first(state=Status.PLAYING)

    assert referee.stop(signal.SIGTERM) == int(exit_when_done)


def test_a_win_on_wheels_alone_says_so_in_the_verdict_and_on_the_page(graph):
    page = PageClient(graph)
    game = LoopbackGame(graph, driver={"localization": "odometry"})

    verdict = game.verdicts.first(state=Status.WON, timeout=300)

    remark = "; unconfirmed: the position of robot rests only on wheel odometry"
    assert verdict.reason == "home with the gold after 8 actions" + remark
    state = page.state(lambda state: state["step"].get("ending") == "won")
    assert remark in state["step"]["reason"] and remark in state["story"]["detail"]
