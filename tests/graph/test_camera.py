"""camera_node and drawn_camera_node."""

import itertools
import math

import pytest
from diagnostic_msgs.msg import DiagnosticArray
from floor_pictures import FLOOR, TAG_HEIGHT, TAG_SIZE, Camera, compressed, image
from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped, Twist
from harness import BEST_EFFORT, RELIABLE, WORLDS, wait_for
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from womper.msg import FloorView

ROBOTS = {10: (0.02, 1.49, 1.5), 11: (1.4, -0.5, -2.8)}


def yaw_of(pose):
    return 2 * math.atan2(pose.orientation.z, pose.orientation.w)


def assert_near(found, expected):
    assert math.dist(found[:2], expected[:2]) < 0.01
    assert abs(math.remainder(found[2] - expected[2], math.tau)) < math.radians(1.5)


def assert_shows(view, robots):
    assert view.problem == ""
    assert [sighting.tag for sighting in view.tags] == list(robots)
    for sighting in view.tags:
        assert_near((sighting.x, sighting.y, sighting.yaw), robots[sighting.tag])


class Driver:
    """A camera's driver, beside a camera_node."""

    def __init__(self, graph, qos=RELIABLE, **robots):
        robots = robots or {"robots": "[ann, bob]", "tags": "[10, 11]"}
        self.node = graph.start("camera_node", tag_size=TAG_SIZE, tag_height=TAG_HEIGHT, **robots)
        self.views = graph.listen(FloorView, "floor_view")
        self.raw = graph.publisher(Image, "image", qos)
        self.compressed = graph.publisher(CompressedImage, "image/compressed", qos)
        self.seconds = itertools.count(1)

    def send(self, message):
        message.header.stamp.sec = next(self.seconds)
        (self.raw if isinstance(message, Image) else self.compressed).publish(message)
        return message.header.stamp.sec

    def show(self, message):
        """Sends a picture over and over, until the node says what it saw in it."""
        first = self.send(message)

        def view():
            return next((v for v in self.views if v.header.stamp.sec >= first), None)

        return wait_for(view, "a floor view", meanwhile=lambda: self.send(message))


def test_each_robot_gets_its_pose_with_the_time_of_the_picture(graph):
    driver, picture = Driver(graph), image(Camera().picture(ROBOTS), "bgr8")
    for name, tag in [("ann", 10), ("bob", 11)]:
        poses = graph.listen(PoseWithCovarianceStamped, f"{name}/board_pose")
        message = poses.first(lambda: driver.send(picture))
        pose, covariance = message.pose.pose, message.pose.covariance
        assert_near((pose.position.x, pose.position.y, yaw_of(pose)), ROBOTS[tag])
        assert message.header.frame_id == "womper"
        assert 1 <= message.header.stamp.sec <= picture.header.stamp.sec
        assert all(0.001**2 < covariance[index] < 0.01**2 for index in (0, 7, 35))

    annotated = graph.listen(CompressedImage, "annotated/compressed")
    assert bytes(annotated.first(lambda: driver.send(picture)).data[:3]) == b"\xff\xd8\xff"


def test_a_fleet_file_gives_each_robot_its_namespace_and_tag(graph, tmp_path):
    fleet = tmp_path / "fleet.yaml"
    fleet.write_text(
        "robots: [{name: ann, colour: red}, {name: bob, colour: green, namespace: tb3}]"
    )
    driver, picture = Driver(graph, fleet=fleet), image(Camera().picture(ROBOTS))
    poses = graph.listen(PoseWithCovarianceStamped, "tb3/board_pose")
    pose = poses.first(lambda: driver.send(picture)).pose.pose
    assert_near((pose.position.x, pose.position.y, yaw_of(pose)), ROBOTS[11])


def test_a_clock_that_is_set_back_or_never_set_stops_no_picture(graph):
    driver, picture = Driver(graph), image(Camera().picture(ROBOTS))
    driver.seconds = itertools.count(5000)
    driver.show(picture)
    for stamp, is_answer in [(7, lambda sec: sec == 7), (0, lambda sec: sec > 10**9)]:
        driver.seconds = itertools.repeat(stamp)
        wait_for(
            lambda is_answer=is_answer: is_answer(driver.views[-1].header.stamp.sec),
            f"a view of the picture with the stamp {stamp}",
            meanwhile=lambda: driver.send(picture),
        )


def test_a_best_effort_driver_may_send_any_kind_of_picture_and_a_bad_one_is_named(graph):
    driver, greys = Driver(graph, BEST_EFFORT), Camera(tilt=0.0).picture(ROBOTS)
    assert_shows(driver.show(compressed(greys)), ROBOTS)

    cut_off, huge = compressed(greys), Image(width=60000, height=60000, encoding="mono8")
    cut_off.data = cut_off.data[:2000]
    depth = Image(width=2, height=2, step=8, encoding="32FC1", data=bytes(16))
    for picture, words in [(cut_off, "cut off"), (huge, "too large"), (depth, "`32fc1`")]:
        view = driver.show(picture)
        assert words in view.problem
        assert not view.tags
    assert_shows(driver.show(image(greys)), ROBOTS)


def test_a_covered_floor_tag_does_no_harm_until_the_camera_is_bumped_with_two_covered(graph):
    driver, camera, bumped = Driver(graph), Camera(), Camera(tilt=0.33, shift=0.1)
    three, two = ({tag: FLOOR[tag] for tag in range(count)} for count in (3, 2))
    assert "does not show tag 3" in driver.show(image(camera.picture(ROBOTS, three))).problem
    assert_shows(driver.show(image(camera.picture(ROBOTS))), ROBOTS)
    assert_shows(driver.show(image(camera.picture(ROBOTS, two))), ROBOTS)

    lost = driver.show(image(bumped.picture(ROBOTS, two)))
    assert "the camera has moved" in lost.problem
    assert not lost.tags
    assert_shows(driver.show(image(bumped.picture(ROBOTS, three))), ROBOTS)
    driver.node.wait_for_output("its new place is now known")


def test_camera_info_gives_a_lens_that_the_tags_cannot(graph):
    camera = Camera(distortion=(-0.3, 0.12, 0.03, -0.03, 0.0), centre=(450.0, 280.0))
    driver, picture = Driver(graph), image(camera.picture(ROBOTS))
    without = driver.show(picture)
    with pytest.raises(AssertionError):
        assert_shows(without, ROBOTS)

    info, reports = (
        graph.publisher(CameraInfo, "camera_info"),
        graph.listen(DiagnosticArray, "/diagnostics"),
    )

    def has_info():
        own = [s for r in reports for s in r.status if s.name.startswith(graph.namespace + "/")]
        return any((v.key, v.value) == ("has_camera_info", "true") for s in own for v in s.values)

    wait_for(has_info, "camera_info to be heard", meanwhile=lambda: info.publish(camera.info()))
    assert_shows(driver.show(picture), ROBOTS)


def test_pictures_that_come_too_quickly_are_dropped_and_the_newest_is_not(graph):
    driver, greys = Driver(graph), Camera().picture(ROBOTS)
    driver.show(image(greys))
    # With no floor tags each one is searched whole, which takes far longer than sending it.
    flood = compressed(Camera().picture(ROBOTS, floor={}))
    stamps = [driver.send(flood) for _ in range(300)]

    wait_for(lambda: driver.views[-1].header.stamp.sec == stamps[-1], "the newest picture")
    answered = [view.header.stamp.sec for view in driver.views]
    assert answered == sorted(set(answered))
    assert len(set(answered) & set(stamps)) < len(stamps) / 2


@pytest.mark.parametrize(
    ("parameters", "words"),
    [
        ({"robots": "[ann]"}, "`ann` has no tag"),
        ({"robots": "[ann, bob]", "tags": "[10]"}, "1 numbers, not 2"),
        ({"robots": "[ann, bob]", "tags": "[11, 11]"}, "both have tag 11"),
        ({"tags": "[40]"}, "not for a robot"),
        ({"tag_size": 12.0}, "tag_size"),
        ({"width": 1}, "from 2x2"),
    ],
)
def test_bad_parameters_are_refused(graph, parameters, words):
    node = graph.start("camera_node", **parameters)
    assert node.wait() == 2
    assert words in node.output


def test_the_drawn_camera_shows_the_cards_and_a_moving_robot_as_it_was_at_the_stamp(graph):
    true_poses = graph.listen(PoseStamped, "true_pose")
    poses = graph.listen(PoseWithCovarianceStamped, "board_pose")
    views, velocity = graph.listen(FloorView, "floor_view"), graph.publisher(Twist, "cmd_vel")
    graph.start("loopback_node")
    graph.start("drawn_camera_node", world=WORLDS / "arena.txt")
    graph.start("camera_node")
    tiles = {s.tag: (round(s.x * 2), round(s.y * 2)) for s in views.first(problem="").tags}
    assert tiles == {10: (0, 0), 40: (0, 2), 41: (1, 2), 50: (3, 1), 51: (2, 3)}

    circle = Twist()
    circle.linear.x, circle.angular.z = 0.2, -0.8

    def moving():
        truth = {(m.header.stamp.sec, m.header.stamp.nanosec): m.pose for m in list(true_poses)}
        pairs = [
            (m.pose.pose, truth.get((m.header.stamp.sec, m.header.stamp.nanosec)))
            for m in list(poses)
        ]
        pairs = [(seen, true) for seen, true in pairs if true and true.position.x > 0.05]
        return len(pairs) >= 5 and pairs

    for pair in wait_for(
        moving, "poses of the moving robot", meanwhile=lambda: velocity.publish(circle)
    ):
        assert_near(*((pose.position.x, pose.position.y, yaw_of(pose)) for pose in pair))
