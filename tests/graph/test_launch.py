"""The launch files, with the real `ros2 launch`."""

import pytest
from bags import replay
from fake_robot import FakeRobot
from harness import LATCHED, ROOT, WORLDS, wait_for
from std_msgs.msg import Bool
from womper.msg import Status

ARENA_FILE = ROOT / "config" / "original_arena.yaml"


@pytest.mark.parametrize(
    ("arguments", "settings"),
    [
        ({}, ("safe", True)),
        ({"params_file": ARENA_FILE}, ("rules", False)),
        ({"params_file": ARENA_FILE, "policy": "bold", "use_sim_time": "true"}, ("bold", False)),
    ],
)
def test_an_argument_wins_over_the_parameter_file(graph, launch, arguments, settings):
    statuses = graph.listen(Status, "status", LATCHED)

    launch("agent.launch.xml", **arguments)

    assert (statuses.first().policy, statuses.first().probe_shots) == settings


@pytest.mark.parametrize(
    ("file", "arguments"),
    [
        ("wumpus.launch.xml", {"world": WORLDS / "arena.txt", "policy": "rules"}),
        ("wumpus.launch.xml", {"seed": 7, "winnable": "true"}),
        ("hot_spot.launch.xml", {"board": ".GR./..../..../...."}),
        ("hot_spot.launch.xml", {"seed": 7}),
    ],
)
def test_a_game_is_launched_and_won(launch, file, arguments):
    process = launch(file, exit_when_done="true", **arguments)

    assert process.wait() == 0
    assert "games won: 1 of 1" in process.output


def test_a_board_typed_with_ros2_topic_pub_is_played(graph, launch):
    statuses = graph.listen(Status, "status", LATCHED)
    launch("agent.launch.xml")
    board = "{game: 2, rows: [.GR., ...., ...., ....]}"

    graph.run("ros2", "topic", "pub", "-1", f"{graph.namespace}/board", "womper/msg/Board", board)

    assert statuses.first(state=Status.PLAYING).episode != 0


@pytest.mark.parametrize("file", ["robot.launch.xml", "wumpus.launch.xml"])
def test_a_missing_parameter_file_ends_every_node(launch, file):
    process = launch(file, params_file="/no/such robot.yaml")

    process.wait()
    assert "_node: /no/such robot.yaml: no such file" in process.output
    assert process.output.count("process has died") == process.output.count("process started")


def test_the_arguments_of_included_files_are_listed(graph, launch):
    process = graph.run("ros2", "launch", "womper", "hot_spot.launch.xml", "--show-args")

    assert process.wait() == 0
    assert "'board':" in process.output and "'params_file':" in process.output


@pytest.mark.parametrize("file", ["hot_spot.launch.xml", "loopback.launch.xml"])
def test_an_agent_from_elsewhere_plays_a_recorded_game(graph, launch, tmp_path, file):
    quick = {"real_time_factor": 10, "exit_when_done": "true", "record": tmp_path / "run"}
    process = launch(file, agent="false", board=".GR./..../..../....", **quick)
    graph.start("agent_node", use_sim_time=file.startswith("loopback"))

    assert process.wait() == 0
    assert "games won: 1 of 1" in process.output and "agent_node-" not in process.output
    assert [game["state"] for game in replay(tmp_path / "run")] == ["won"]


def test_a_base_with_absolute_names_is_driven_and_recorded(graph, launch, tmp_path):
    robot = FakeRobot(graph, topics="tb4/wheels/")
    names = {"odom": "wheels/odom", "cmd_vel": f"{graph.namespace}/tb4/wheels/cmd_vel"}
    process = launch(
        "robot.launch.xml",
        robot_namespace=f"{graph.namespace}/tb4/",
        agent="false",
        use_sim_time="true",
        record=tmp_path / "run",
        **names,
    )
    robot.set_off()

    metadata = tmp_path / "run" / "metadata.yaml"
    wait_for(lambda: metadata.exists() and metadata.read_text().count("tb4/wheels/") == 2)
    assert "agent_node-" not in process.output


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({"world": WORLDS / "arena.txt"}, 0),
        ({"file": "hot_spot.launch.xml", "board": "R.../..../..../...X"}, 1),
        ({"world": "..../..../PG../.W..", "policy": "rules"}, 1),
        ({"policy": "brave"}, 1),
    ],
)
def test_the_check_fails_unless_the_game_is_won(launch, arguments, code):
    assert launch("check.launch.py", **arguments).wait() == code


FILES = ["agent", "wumpus", "hot_spot", "loopback", "gazebo", "robot", "fleet", "fleet_robot"]


@pytest.mark.parametrize("file", FILES)
def test_every_argument_has_a_description(graph, launch, file):
    process = graph.run("ros2", "launch", "womper", f"{file}.launch.xml", "--show-args")

    assert process.wait() == 0
    assert "'params_file':" in process.output and "no description" not in process.output


def include(file, **arguments):
    given = "".join(f'<arg name="{name}" value="{value}"/>' for name, value in arguments.items())
    return f'<include file="$(find-pkg-share womper)/launch/{file}.launch.xml">{given}</include>'


def launch_parent(graph, body, *words):
    """The parent pushes this graph's namespace, and has a process of its own."""
    parent = graph.folder / "parent.launch.xml"
    parent.write_text(f"""
        <launch>
          <arg name="world" default="warehouse.sdf"/>
          <arg name="params_file" default="/no/such/nav2.yaml"/>
          <set_parameter name="robot_base_frame" value="base_link"/>
          <executable cmd="sleep 600"/>
          <push_ros_namespace namespace="{graph.namespace}"/>
          {body}
        </launch>""")
    return graph.run("ros2", "launch", parent, *words)


def test_two_games_play_in_one_parent_beside_its_arguments_and_end_only_themselves(graph, launch):
    first = include("hot_spot", namespace="a", board=".GR./..../..../....", policy="bold")
    second = include("wumpus", namespace="b", winnable="true")
    statuses = graph.listen(Status, "b/status", LATCHED)

    parent = launch_parent(graph, first + second, "exit_when_done:=true", "world:=hall.sdf")

    wait_for(lambda: parent.output.count("games won: 1 of 1") == 2, "both games")
    wait_for(lambda: list(parent.descendants().values()) == ["sleep"], "womper's nodes to end")
    assert statuses.first(state=Status.WON).policy == "safe"
    assert parent.alive and "womper ignores its parent's world, params_file" in parent.output


def test_a_robot_in_a_pushed_namespace_hears_that_namespaces_stop(graph, launch):
    robot = FakeRobot(graph, topics="base/")
    clock = '<set_parameter name="use_sim_time" value="true"/>'
    launch_parent(graph, clock + include("robot", robot_namespace="base", agent="false"))
    button = graph.publisher(Bool, "emergency_stop")
    robot.set_off()
    wait_for(lambda: button.get_subscription_count() >= 4, "the driver and the watchdog")

    robot.expect_stop_after(lambda: button.publish(Bool(data=True)))


def test_a_bad_argument_is_named_and_ends_womper_but_not_its_parent(graph, launch):
    alone = launch("robot.launch.xml", localization="nonsense")
    assert alone.wait() == 1 and "bad parameter localization: unknown variant" in alone.output

    parent = launch_parent(graph, include("robot", localization="nonsense"))

    parent.wait_for_output("other nodes end with it")
    wait_for(lambda: list(parent.descendants().values()) == ["sleep"], "womper's nodes to end")
    assert parent.alive
