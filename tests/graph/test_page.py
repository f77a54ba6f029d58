"""The live page in headless Chromium, against real nodes."""

import signal

import live_page
import pytest
from harness import LATCHED, TIMEOUT, WORLDS, wait_for
from live_page import PHONE, PROJECTOR
from page_client import PageClient
from playwright.sync_api import expect
from visualization_msgs.msg import MarkerArray
from womper.msg import Activity, Board, Command, RobotState

expect.set_options(timeout=1000 * TIMEOUT)


@pytest.fixture(scope="module")
def browser():
    if not live_page.find_chromium():
        pytest.skip("the live page's tests need chromium")
    with live_page.chromium() as browser:
        yield browser


@pytest.fixture
def open_page(browser):
    pages, errors = [], []

    def open_one(link, screen):
        pages.append(live_page.open_page(browser, link, screen))
        pages[-1].on("pageerror", lambda error: errors.append(error))
        expect(pages[-1].locator("#lost")).to_be_hidden()
        return pages[-1]

    yield open_one
    for page in pages:
        page.close()
    assert not errors


def says(page, selector, text):
    expect(page.locator(selector)).to_contain_text(text, ignore_case=True)


def test_a_phone_stops_pauses_steps_and_aborts_a_robot(graph, open_page):
    world = WORLDS / "arena.txt"
    states = graph.listen(RobotState, "robot_state")
    markers = graph.listen(MarkerArray, "markers", LATCHED)
    graph.start("agent_node")
    node = PageClient(graph)
    phone, projector = open_page(node.link, PHONE), open_page(node.link + "#projector", PROJECTOR)
    node.state(lambda state: state["hasAgent"])
    graph.start("simulator_node", world=world, real_time_factor=2.0)
    says(projector, "#robots", "robot: ")

    phone.click("#stop")
    states.first(stopped=True)
    says(projector, "#robots", "robot: stopped")
    graph.start("referee_node", world=world, observers=1)
    says(projector, "#headline", "step 1: move north")
    says(projector, "#notice", "holding")
    assert not projector.is_visible("#truth")

    phone.click("#pause")
    says(projector, "#notice", "paused")
    phone.click("#release")
    expect(projector.locator("#stopped")).to_be_hidden()
    assert states[-1].y == pytest.approx(0, abs=0.01)
    phone.click("#step")

    def robot_y(array):
        return next(marker.pose.position.y for marker in array.markers if marker.ns == "robots")

    # Both pictures follow the robot between its tiles.
    wait_for(lambda: states[-1].y > 0.95, "the robot to finish its step")
    node.state(lambda state: abs(state["step"]["robots"][0][1] - 1) < 0.05)
    assert any(0.05 < robot_y(array) < 0.45 for array in list(markers))
    wait_for(lambda: any("paused" in m.text for m in markers[-1].markers), "the markers' notice")

    phone.click("#resume")
    expect(projector.locator("#notice")).to_be_hidden()
    phone.click("#pause")
    phone.dblclick("#abort")
    says(projector, "#verdict", "aborted")


def test_a_phone_runs_a_fleet_through_every_kind_of_game(graph, open_page, tmp_path):
    fleet = tmp_path / "fleet.yaml"
    fleet.write_text(
        """
        robots:
          - {name: ada, colour: red, namespace: /real_ada, home: [2, 3]}
          - {name: bo, colour: green, home: [1, 3], settings: {max_linear_speed: 0.25}}
        """
    )
    graph.start("agent_node", use_sim_time=True, policy="rules", smooth=True)
    graph.start("simulator_node", fleet=fleet, real_time_factor=20, smooth=True)
    graph.start("referee_node", fleet=fleet, use_sim_time=True, true_pose=True)
    node = PageClient(graph, fleet=fleet)
    wait_for(lambda: node.ask("roll_call")[0] == 200, "every robot")
    phone = open_page(node.link, PHONE)

    live_page.tap_out(phone, "hot_spot", ".GR./..../..../B...")
    phone.click("#play-tapped")
    says(phone, "#reply", "add 1 blue robot")
    live_page.tap_out(phone, "hot_spot", ".GR./..../..../....")
    phone.click("#play-tapped")
    says(phone, "#verdict", "won")
    says(phone, "#robots", "bo as green_1")

    phone.select_option("#kind", "wumpus")
    phone.click("#sense")
    for tile, signal_name in [("(0,0)", "glitter"), ("(0,1)", "gold")]:
        says(phone, "#asked", tile)
        phone.click(f"#signal-{signal_name}")
        phone.click("#send")
    says(phone, "#reason", "home with the gold")
    says(phone, "#headline", "won")

    live_page.tap_out(phone, "wumpus", "...W/..../G.../....")
    wait_for(lambda: node.state()["activity"] == "idle", "the robot to finish")
    phone.click("#play-tapped")
    says(phone, "#verdict", "won")
    assert node.state()["world"] is None
    phone.click("#reveal")
    says(phone, "#truth", "W")
    assert node.state()["world"]["wumpus"] == [3, 3]


def test_a_phone_starts_the_board_that_the_camera_sees(graph, open_page, tmp_path):
    fleet = tmp_path / "fleet.yaml"
    fleet.write_text(
        """
        robots:
          - {name: ada, colour: red, home: [2, 3]}
          - {name: bo, colour: green, home: [1, 3]}
        """
    )
    boards = graph.listen(Board, "board")
    graph.start("agent_node", use_sim_time=True)
    graph.start("simulator_node", fleet=fleet, localization="camera", real_time_factor=5)
    graph.start("referee_node", fleet=fleet, use_sim_time=True, true_pose=True)
    node = PageClient(graph, fleet=fleet)
    wait_for(lambda: node.ask("roll_call")[0] == 200, "every robot")
    phone = open_page(node.link, PHONE)

    phone.click("#from-camera")

    says(phone, "#verdict", "won")
    assert boards.first().rows == [".GR.", "....", "....", "...."]


def test_a_person_with_a_phone_is_the_sensor(graph, open_page):
    graph.start("agent_node", policy="rules")
    node = PageClient(graph)
    node.state(lambda state: state["hasAgent"])
    phone = open_page(node.link, PHONE)
    phone.select_option("#kind", "wumpus")
    phone.check("#by-hand")
    phone.click("#sense")

    def sense(tile, *signals):
        says(phone, "#asked", tile)
        for name in signals:
            phone.click(f"#signal-{name}")
        phone.click("#send")

    sense("(0,0)", "gold")
    says(phone, "#reply", "That cannot be")
    first = node.state()["question"]["number"]
    sense("(0,0)", "gold", "glitter")
    says(phone, "#asked", "(0,1)")
    assert node.ask("answer", question=first, text="nothing")[0] == 409, "a second tap"
    sense("(0,1)", "gold")

    says(phone, "#headline", "won")
    assert phone.evaluate("document.documentElement.scrollWidth") == PHONE[0]


def test_the_page_shows_text_as_text_and_says_when_it_is_cut_off(graph, open_page):
    markup = "<img src=x onerror='window.ran=1'>"
    node = PageClient(graph)
    projector = open_page(node.link + "#projector", PROJECTOR)
    messages = {
        "command": Command(episode=5, step=1, robot="robot", reason=markup),
        "robot_state": RobotState(robot=markup, has_odometry=True, hold=markup, located=True),
        "activity": Activity(state=Activity.HELD, reason=markup),
    }
    publishers = {topic: graph.publisher(type(sent), topic) for topic, sent in messages.items()}

    wait_for(
        lambda: all(markup in projector.inner_text(part) for part in ["#reason", "#robots"]),
        "the text on the page",
        meanwhile=lambda: [publishers[topic].publish(sent) for topic, sent in messages.items()],
    )
    assert projector.evaluate("[document.images.length, 'ran' in window]") == [1, False]
    assert not projector.is_visible("#stop") and not projector.is_visible("#pause")
    says(projector, "#robots", "silent")

    # A frozen node keeps its connections open, as a network that has gone does.
    node.process.popen.send_signal(signal.SIGSTOP)
    try:
        says(projector, "#lost", "Connection lost")
    finally:
        node.process.popen.send_signal(signal.SIGCONT)
    expect(projector.locator("#lost")).to_be_hidden()
    node.process.stop()
    expect(projector.locator("#lost")).to_be_visible()
    PageClient(graph, port=node.port)
    says(projector, "#headline", "No game yet")
