"""`localization:=tf`, and the one tree that a viewer needs."""

import math

import pytest
from bags import decode_with_every_reader, on, replay
from geometry_msgs.msg import PoseStamped, TransformStamped
from harness import RELIABLE, wait_for
from nav_msgs.msg import Odometry
from tf2_msgs.msg import TFMessage
from womper.msg import RobotState

WORLD = "...W/G.../..../...."
# Where the map has the board.
ORIGIN = (3.0, -2.0, 1.0)


def planar(pose):
    return pose.position.x, pose.position.y, 2 * math.atan2(pose.orientation.z, pose.orientation.w)


def compose(a, b):
    cos, sin = math.cos(a[2]), math.sin(a[2])
    return a[0] + cos * b[0] - sin * b[1], a[1] + sin * b[0] + cos * b[1], a[2] + b[2]


def inverse(a):
    return compose((0, 0, -a[2]), (-a[0], -a[1], 0))


class Localizer:
    """As AMCL: it corrects `odom` after every 0.2 m or 0.2 rad, and dates that a second ahead."""

    def __init__(self, graph):
        self.publisher = graph.node.create_publisher(TFMessage, "tf", RELIABLE)
        self.is_running = True
        self.error = (0, 0, 0)
        self.poses = graph.listen(PoseStamped, "true_pose")
        self.corrected_at = self.correction = None
        graph.node.create_subscription(Odometry, "odom", self.on_odometry, RELIABLE)

    def send(self, stamp, parent, child, pose):
        link = TransformStamped(child_frame_id=child)
        link.header.stamp, link.header.frame_id = stamp, parent
        link.transform.translation.x, link.transform.translation.y = map(float, pose[:2])
        rotation = link.transform.rotation
        rotation.z, rotation.w = math.sin(pose[2] / 2), math.cos(pose[2] / 2)
        self.publisher.publish(TFMessage(transforms=[link]))

    def on_odometry(self, odometry):
        stamp, wheels = odometry.header.stamp, planar(odometry.pose.pose)
        self.send(stamp, "odom", "base_link", wheels)
        true = [it.pose for it in self.poses[-20:] if it.header.stamp == stamp]
        if true and (self.corrected_at is None or math.dist(wheels, self.corrected_at) > 0.2):
            self.corrected_at = wheels
            self.correction = compose(compose(ORIGIN, planar(true[0])), inverse(wheels))
        if self.is_running and self.correction:
            stamp.sec += 1
            self.send(stamp, "map", "odom", compose(self.error, self.correction))


@pytest.fixture
def localizer(graph):
    flaws = {"wheel_scale_error": 0.04, "turn_slip": 0.08, "placement_error": 0.06}
    graph.start(
        "loopback_node", "-r", "/tf:=unused", use_sim_time=True, real_time_factor=2, **flaws
    )
    return Localizer(graph)


def start_game(graph):
    place = {"board_origin": list(ORIGIN), "namespaced_tf": True}
    graph.start("driver_node", use_sim_time=True, localization="tf", **place)
    graph.start("agent_node", use_sim_time=True, policy="rules")
    judged = {"true_pose": False, "exit_when_done": True}
    return graph.start("referee_node", world=WORLD, use_sim_time=True, **judged)


def test_a_slipping_robot_wins_by_tf_and_holds_while_it_is_missing_or_stale(
    graph, localizer, tmp_path
):
    localizer.is_running = False
    states = graph.listen(RobotState, "robot_state")
    recorder = graph.start("recorder_node", bag=tmp_path / "run")
    referee = start_game(graph)
    wait_for(lambda: states and "nothing gives odom a parent" in states[-1].hold, "the hold")
    localizer.is_running = True
    wait_for(lambda: localizer.poses[-1].pose.position.y > 0.25, "the first move")

    localizer.is_running = False

    wait_for(lambda: "no new transform from map to odom" in states[-1].hold, "the hold")
    count = len(localizer.poses)
    wait_for(lambda: len(localizer.poses) > count + 20, "time to pass")
    assert localizer.poses[-1].pose == localizer.poses[-8].pose
    localizer.is_running = True
    assert referee.wait() == 0 and "unconfirmed" not in referee.output
    assert math.hypot(*planar(localizer.poses[-1].pose)[:2]) < 0.04
    assert recorder.stop() == 0
    assert [game["state"] for game in replay(tmp_path / "run")] == ["won"]


def test_a_tree_that_jumps_in_mid_move_ends_the_game_on_the_robots_way(graph, localizer):
    referee = start_game(graph)
    wait_for(lambda: localizer.poses and localizer.poses[-1].pose.position.y > 0.25, "a move")

    localizer.error = (0.6, 0.3, 0)

    assert referee.wait() == 1
    assert all(abs(it.pose.position.x) < 0.1 for it in localizer.poses)


@pytest.mark.parametrize(
    ("puzzle", "robots"),
    [({"world": WORLD}, ["robot"]), ({"board": ".GR./..../..../...."}, ["red", "green_1"])],
)
def test_a_simulations_bag_has_its_markers_and_robots_in_one_tree(graph, tmp_path, puzzle, robots):
    recorder = graph.start("recorder_node", bag=tmp_path / "run")
    graph.start("simulator_node", real_time_factor=4, **puzzle)
    graph.start("agent_node", use_sim_time=True, policy="rules")
    judged = {"true_pose": True, "observers": 1, "use_sim_time": True}
    transforms = graph.listen(TFMessage, "/tf")
    graph.start("referee_node", **judged, **puzzle).wait_for_output("games won: 1 of 1")
    prefix = graph.namespace.lstrip("/")

    def on_board():
        return {t.child_frame_id for m in list(transforms) for t in m.transforms if is_board(t)}

    def is_board(link):
        return link.header.frame_id == "womper"

    wait_for(lambda: on_board() >= {f"{prefix}/{it}/odom" for it in robots}, "the board's frame")
    assert recorder.stop() == 0

    rows = decode_with_every_reader(tmp_path / "run")
    links = [link for row in on(rows, "tf") for link in row.message.transforms]
    parents = {link.child_frame_id: link.header.frame_id for link in links}
    markers = on(rows, "markers")[-1].message.markers
    assert {marker.header.frame_id for marker in markers} == {"womper"}
    assert {"tiles", "robots"} <= {marker.ns for marker in markers}
    for robot in robots:
        assert parents[parents[f"{prefix}/{robot}/base_link"]] == "womper"
