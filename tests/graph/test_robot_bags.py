"""The robots' side of a bag: what the recorder keeps, `womper inspect`, and `womper replay`."""

import json
import math
import os
from pathlib import Path

import pytest
from bags import Row, decode_with_every_reader, on, recorded_topics, womper
from floor_pictures import TAG_HEIGHT, TAG_SIZE, Camera, compressed
from harness import BEST_EFFORT, LATCHED, ROOT, wait_for
from mcap.reader import make_reader
from mcap.writer import Writer
from sensor_msgs.msg import BatteryState, CompressedImage, LaserScan
from tf2_msgs.msg import TFMessage
from womper.msg import Finding, FloorView, Status, Verdict

STORED = {
    name: ROOT / "tests" / "data" / "robot_bags" / name / f"{name}_0.mcap"
    for name in ["localization", "vision"]
}


def rows_of(bag):
    with open(bag if bag.is_file() else next(bag.glob("*.mcap")), "rb") as stream:
        return [
            Row(channel.topic, schema.name, schema.data.decode(), message.log_time, message.data)
            for schema, channel, message in make_reader(stream).iter_messages()
        ]


def write_bag(path, rows):
    with open(path, "wb") as stream:
        writer, channels = Writer(stream), {}
        writer.start(profile="ros2")
        for row in rows:
            if row.topic not in channels:
                schema = writer.register_schema(row.type, "ros2msg", row.definition.encode())
                channels[row.topic] = writer.register_channel(row.topic, "cdr", schema)
            writer.add_message(channels[row.topic], row.time, row.data, row.time)
        writer.finish()
    return path


def inspect(bag, code):
    run = womper("inspect", bag, "--json")
    assert run.returncode == code, run.stdout + run.stderr
    return json.loads(run.stdout)


def replayed(bag, code):
    run = womper("replay", bag, "--json")
    assert run.returncode == code, run.stdout + run.stderr
    return json.loads(run.stdout.splitlines()[-1])["bag"]


def with_gyro(rows, factor):
    def spoilt(row):
        rate = row.message.angular_velocity
        rate.x, rate.y, rate.z = (factor * value for value in (rate.x, rate.y, rate.z))
        return row.changed(angular_velocity=rate)

    return [spoilt(row) if row.type.endswith("/Imu") else row for row in rows]


SPOILT_GYROS = [
    (math.degrees(1), Finding.GYRO_IN_DEGREES),
    (-1, Finding.IMU_REVERSED),
    (0, Finding.IMU_SHOWS_NO_TURN),
    (0.5, Finding.GYRO_DISAGREES),
    (1.3, Finding.GYRO_DISAGREES),
]


def expect_spoilt_gyros_to_be_found(rows, tmp_path):
    for factor, code in SPOILT_GYROS:
        report = inspect(write_bag(tmp_path / "spoilt.mcap", with_gyro(rows, factor)), 1)
        assert code in [finding["code"] for finding in report["findings"]], factor


@pytest.mark.parametrize("localization", ["imu", "camera"])
def test_a_recorded_game_has_its_sensors_and_logs_and_replays(graph, tmp_path, localization):
    bag, game = tmp_path / "bag", {"world": "...W/..../G.../...."}
    verdicts = graph.listen(Verdict, "verdict", LATCHED)
    recorder = graph.start("recorder_node", bag=bag)
    graph.start("agent_node", use_sim_time=True, policy="rules")
    graph.start("simulator_node", localization=localization, real_time_factor=2, **game)
    sensors = ["odom", "imu", *(["board_pose"] if localization == "camera" else [])]
    topics = {f"{graph.namespace}/robot/{name}" for name in sensors}
    wait_for(lambda: topics <= recorded_topics(bag).keys(), "the robot's sensors in the bag")
    graph.start("referee_node", use_sim_time=True, observers=1, **game)
    verdicts.first(state=Status.WON)
    assert recorder.stop() == 0

    rows = decode_with_every_reader(bag)
    for topic in ["imu", "rosout", "diagnostics", "tf", "robot_health", "floor_state"]:
        assert on(rows, topic), topic
    assert not on(rows, "floor_view"), "it shows the hidden world"
    (poses,) = replayed(bag, 0)["poses"]
    assert poses["name"] == "robot" and poses["poses"] > 10


def test_pictures_and_a_real_bases_topics_are_recorded_and_replay(graph, tmp_path):
    bag, views = tmp_path / "bag", graph.listen(FloorView, "floor_view")
    recorder = graph.start("recorder_node", bag=bag, pictures=True)
    graph.start("camera_node", tag_size=TAG_SIZE, tag_height=TAG_HEIGHT)
    camera = graph.publisher(CompressedImage, "image/compressed")
    scans = graph.publisher(LaserScan, "scan", BEST_EFFORT)
    batteries = graph.publisher(BatteryState, "battery_state", BEST_EFFORT)
    graph.publisher(TFMessage, "tf_static", LATCHED).publish(TFMessage())
    graph.discover(lambda: scans.get_subscription_count() and graph.has_node("camera_node"), "all")
    pictures = [compressed(Camera().picture({10: (0.1 * step, 1.5, 1.5)})) for step in range(4)]

    def send():
        picture = pictures[len(views) // 8 % len(pictures)]
        picture.header.stamp = graph.node.get_clock().now().to_msg()
        camera.publish(picture)
        scans.publish(LaserScan(ranges=[1.0]))
        batteries.publish(BatteryState(percentage=0.5))

    wait_for(lambda: len(views) >= 32, "the pictures", meanwhile=send)
    assert recorder.stop() == 0

    rows = decode_with_every_reader(bag)
    assert all(on(rows, topic) for topic in ["scan", "battery_state", "tf_static", "compressed"])
    assert [poses["name"] for poses in replayed(bag, 0)["poses"]] == ["the camera"]


def test_the_stored_bags_replay_and_differ_once_their_sensors_are_changed(tmp_path):
    for name, topic in [("localization", "odom"), ("vision", "floor_view")]:
        rows = rows_of(STORED[name])
        (poses,) = replayed(STORED[name], 0)["poses"]
        assert poses["poses"] > 2 and poses["largest_error"] < 0.03

        def changed(row):
            message = row.message
            if hasattr(message, "tags"):
                message.tags[0].x += 0.05
                return row.changed(tags=message.tags)
            message.pose.pose.position.x *= 1.2
            return row.changed(pose=message.pose)

        rows = [changed(row) if row.topic.endswith(topic) else row for row in rows]
        assert replayed(write_bag(tmp_path / "changed.mcap", rows), 1)["poses"][0]["difference"]


def test_a_game_that_failed_in_set_up_is_not_called_the_same(tmp_path):
    rows = rows_of(STORED["localization"])
    last = on(rows, "verdict")[-1]
    second = [(Status.IDLE, "bo is driving to its place"), (Status.FAULT, "bo has stalled")]
    rows += [last.changed(episode=9, state=state, reason=reason) for state, reason in second]
    bag = write_bag(tmp_path / "day.mcap", rows)

    run = womper("replay", bag, "--quiet")

    lines = run.stdout.splitlines()
    assert run.returncode == 1
    assert "failed in set-up: bo has stalled" in "".join(lines) and "the same" not in lines[-1]
    assert inspect(bag, 1)["events"][-1]["text"].endswith("bo has stalled")


def test_a_robot_whose_odometry_is_not_in_the_bag_is_not_checked(tmp_path):
    rows = rows_of(STORED["localization"])
    odometry = on(rows, "odom")
    # One message has no rate and no motion.
    lost = set(odometry[1:] + on(rows, "imu"))

    report = inspect(write_bag(tmp_path / "bag.mcap", [it for it in rows if it not in lost]), 2)

    assert (report["robots"], report["robots_checked"]) == (1, 0)


def test_inspect_times_each_sensor_and_finds_a_gap_and_a_spoilt_gyro(tmp_path):
    rows = rows_of(STORED["localization"])
    report = inspect(STORED["localization"], 0)
    assert {sensor["topic"].rsplit("/")[-1] for sensor in report["sensors"]} == {"odom", "imu"}
    expect_spoilt_gyros_to_be_found(rows, tmp_path)

    imus = on(rows, "imu")
    lost = set(imus[len(imus) // 2 : len(imus) * 2 // 3])
    report = inspect(write_bag(tmp_path / "gap.mcap", [it for it in rows if it not in lost]), 1)
    assert [sensor["gaps"] for sensor in report["sensors"]] == [1, 0]

    (tmp_path / "text.mcap").write_text("no bag")
    assert womper("inspect", tmp_path / "text.mcap").returncode == 2


def test_inspect_finds_nothing_in_a_physical_huskys_bag_until_its_gyro_is_spoilt(tmp_path):
    if not (bag := os.environ.get("WOMPER_HUSKY_BAG")):
        pytest.skip("needs WOMPER_HUSKY_BAG, robot_localization's test1.bag as a rosbag2 folder")

    imu, odometry = sorted(inspect(bag, 0)["sensors"], key=lambda sensor: -sensor["rate"])

    assert (round(imu["rate"]), round(odometry["rate"])) == (30, 10)
    expect_spoilt_gyros_to_be_found(rows_of(Path(bag)), tmp_path)


def test_a_bag_whose_recorder_found_the_odometry_late_has_no_false_difference(tmp_path):
    rows = rows_of(STORED["localization"])
    odometry = on(rows, "odom")
    missed = set(odometry[: len(odometry) // 2])
    bag = write_bag(tmp_path / "late.mcap", [row for row in rows if row not in missed])

    assert not any(poses["difference"] for poses in replayed(bag, 0)["poses"])
