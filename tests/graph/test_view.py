"""What people see of a live graph: watch_node, and the agent's markers and path."""

import math
import time

import pytest
import yaml
from harness import LATCHED, ROOT, WORLDS, AgentClient, wait_for
from nav_msgs.msg import Path
from visualization_msgs.msg import Marker, MarkerArray
from womper.msg import Belief, Board, Command, Status

ARENA = WORLDS / "arena.txt"


def steps(text):
    return [line for line in text.splitlines() if line.startswith("step ")]


def layer(array, name, kind):
    return [marker for marker in array.markers if (marker.ns, marker.type) == (name, kind)]


def place(pose):
    return pose.position.x, pose.position.y


def captions(arrays):
    return [layer(array, "caption", Marker.TEXT_VIEW_FACING)[0].text for array in list(arrays)]


@pytest.mark.parametrize("puzzle", [{"world": ARENA}, {"board": WORLDS / "warm_up.txt"}])
def test_the_watcher_shows_every_step_of_games_with_no_robot(graph, puzzle):
    offline = graph.run("womper", "play", *puzzle.values())
    graph.start("agent_node")
    graph.start("referee_node", acknowledge=True, observers=1, games=3, **puzzle)

    watcher = graph.start("watch_node", exit_after=3, world=ARENA)

    assert (watcher.wait(), offline.wait()) == (0, 0)
    assert len(steps(offline.output)) > 5
    assert steps(watcher.output) == 3 * steps(offline.output)
    assert watcher.output.count("\nwon: ") == 3
    assert ("true world" in watcher.output) == ("world" in puzzle)
    assert "\x1b" not in watcher.output


def test_the_watcher_survives_absurd_messages_and_shows_no_escape(graph):
    watcher = graph.start("watch_node")
    commands, beliefs = graph.publisher(Command, "command"), graph.publisher(Belief, "belief")

    def send():
        beliefs.publish(Belief(episode=5, width=200, height=200, pit=[math.nan]))
        commands.publish(Command(episode=5, step=1, robot="robot", x=math.nan, reason="\x1b[2Jboo"))

    watcher.wait_for_output("[2Jboo", meanwhile=send)

    assert "\x1b" not in watcher.output
    assert watcher.stop() == 0


def test_markers_and_path_are_latched_scaled_and_in_the_chosen_frame(graph):
    graph.start("agent_node", tile_size=2.0, frame_id="floor", policy="rules")
    AgentClient(graph).start(Board(episode=1, width=5, height=3))

    array = graph.listen(MarkerArray, "markers", LATCHED).first()
    path = graph.listen(Path, "path", LATCHED).first()

    assert array.markers[0].action == Marker.DELETEALL
    assert len({(marker.ns, marker.id) for marker in array.markers}) == len(array.markers)
    assert {marker.header.frame_id for marker in array.markers} | {path.header.frame_id} == {
        "floor"
    }
    tiles = {place(tile.pose) for tile in layer(array, "tiles", Marker.CUBE)}
    assert tiles == {(2.0 * x, 2.0 * y) for x in range(5) for y in range(3)}
    words = {place(m.pose): m.text for m in layer(array, "belief", Marker.TEXT_VIEW_FACING)}
    assert words[0.0, 2.0] == "safe" and "pit:" in words[8.0, 4.0]
    assert all(0 < m.scale.x < m.scale.z for m in array.markers if m.type == m.TEXT_VIEW_FACING)
    [arrow] = layer(array, "robots", Marker.ARROW)
    assert arrow.pose.orientation.z == pytest.approx(math.sin(math.pi / 4))
    assert [place(stamped.pose) for stamped in path.poses] == [(0.0, 0.0), (0.0, 2.0)]
    assert len(layer(array, "route", Marker.LINE_STRIP)[0].points) == 2


def test_markers_are_few_in_a_fast_game_and_end_on_the_latest_state(graph):
    arrays = graph.listen(MarkerArray, "markers", LATCHED)
    began = time.monotonic()
    graph.start("agent_node")
    board = ".BG./G..R/..../GGGB"

    assert (
        graph.start("referee_node", board=board, acknowledge=True, exit_when_done=True).wait() == 0
    )

    wait_for(lambda: captions(arrays)[-1:] == ["won"], "the last picture")
    assert len(arrays) <= 10 * (time.monotonic() - began) + 1
    names = layer(arrays[-1], "robots", Marker.TEXT_VIEW_FACING)
    assert len(names) == 8
    assert [place(name.pose) for name in names if name.text == "R"] == [(0.0, 1.5)]


def test_a_board_with_episode_0_is_drawn(graph):
    arrays = graph.listen(MarkerArray, "markers", LATCHED)
    graph.start("agent_node")

    AgentClient(graph).start(Board(game=Board.HOT_SPOT, rows=[".GR.", "....", "....", "...."]))

    names = layer(arrays.first(), "robots", Marker.TEXT_VIEW_FACING)
    assert sorted(name.text for name in names) == ["G1", "R"]


def test_the_rviz_file_shows_the_agents_topics_in_its_frame(graph):
    graph.start("agent_node")
    AgentClient(graph).start(Board(episode=1))
    config = yaml.safe_load((ROOT / "config" / "womper.rviz").read_text())["Visualization Manager"]
    displays = {display["Class"].split("/")[1]: display for display in config["Displays"]}
    topics = {name: displays[name]["Topic"] for name in ["MarkerArray", "Path"]}

    array = graph.listen(MarkerArray, topics["MarkerArray"]["Value"], LATCHED).first()
    path = graph.listen(Path, topics["Path"]["Value"], LATCHED).first()

    frame = config["Global Options"]["Fixed Frame"]
    assert (array.markers[1].header.frame_id, path.header.frame_id) == (frame, frame)
    assert {topic["Durability Policy"] for topic in topics.values()} == {"Transient Local"}


def test_use_rviz_starts_rviz_with_that_file(graph, launch, tmp_path, monkeypatch):
    """A script that copies the file it is given stands in for RViz, which needs a display."""
    program = tmp_path / "lib" / "rviz2" / "rviz2"
    index = tmp_path / "share" / "ament_index" / "resource_index" / "packages" / "rviz2"
    for file, text in [(program, '#!/bin/sh\ncp "$2" "$0.got"\n'), (index, "")]:
        file.parent.mkdir(parents=True)
        file.write_text(text)
    program.chmod(0o755)
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path), prepend=":")
    statuses = graph.listen(Status, "status", LATCHED)

    launch("agent.launch.xml", use_rviz="true")

    statuses.first()
    got, config = program.with_suffix(".got"), (ROOT / "config" / "womper.rviz").read_text()
    wait_for(lambda: got.exists() and got.read_text() == config, "RViz to get its file")
