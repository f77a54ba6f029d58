"""The live page in headless Chromium, against real nodes."""

import math
import re
import signal

import live_page
import pytest
from geometry_msgs.msg import PoseStamped
from harness import LATCHED, TIMEOUT, WORLDS, wait_for
from live_page import PHONE, PROJECTOR, hold
from page_client import PageClient
from playwright.sync_api import expect
from rclpy.qos import QoSProfile
from sensor_msgs.msg import CompressedImage
from visualization_msgs.msg import MarkerArray
from womper.msg import Activity, Board, Command, RobotState, Stop

expect.set_options(timeout=1000 * TIMEOUT)

ONE_JUMP = ".GR./..../..../...."
# Where each control lies on the page, however far that is scrolled. The findings lie below the
# robots' health, and only unfold a text.
CONTROL_PLACES = """() => {
  scrollTo(0, 0);
  const controls = [...document.querySelectorAll("button, select, input, #own summary, a")];
  return controls.map((control) => [control.id, control.getBoundingClientRect().toJSON()]);
}"""
# Taps Send in the instant in which the next question appears.
TAP_AT_NEXT_QUESTION = """() => {
  const observer = new MutationObserver(() => {
    if (!document.getElementById("asked").textContent.includes("(0,1)")) return;
    observer.disconnect();
    document.getElementById("send").click();
  });
  observer.observe(document.getElementById("asked"), { childList: true });
}"""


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


def start_fleet(graph, tmp_path, real_time_factor=10):
    """Starts two simulated robots, and gives the page's node once both answer."""
    fleet = tmp_path / "fleet.yaml"
    fleet.write_text(
        """
        robots:
          - {name: ada, colour: red, home: [2, 3]}
          - {name: bo, colour: green, home: [1, 3]}
        """
    )
    graph.start("agent_node", use_sim_time=True)
    graph.start("simulator_node", fleet=fleet, real_time_factor=real_time_factor)
    graph.start("referee_node", fleet=fleet, use_sim_time=True, true_pose=True)
    node = PageClient(graph, fleet=fleet)
    wait_for(lambda: node.ask("roll_call")[0] == 200, "every robot")
    node.state(lambda state: state["hasAgent"] and state["floor"])
    return node


def wait_for_floor(node, **fields):
    def has_fields(state):
        return state["floor"] and fields.items() <= state["floor"].items()

    return node.state(has_fields)["floor"]


def stop_robots(node):
    """Under the stop, a new game stays in the phase `checking`."""
    assert node.ask("stop")[0] == 200
    wait_for_floor(node, stopped=True)


def start_game(node):
    status, text = node.ask("new_game", game="hot_spot", rows=ONE_JUMP.split("/"))
    assert status == 200, text


def wait_until(page, expression):
    """The page's security policy forbids the eval that Playwright's own wait may use."""
    wait_for(lambda: page.evaluate(expression), expression)


def catch_up(page, node):
    """Waits until the page shows the manager's present revision."""
    wait_until(page, f"shownState.floor?.revision >= {wait_for_floor(node)['revision']}")


def record_requests(page):
    """A list that gains the JSON of each request that the page sends."""
    sent = []

    def note(request):
        if request.method == "POST":
            sent.append(request.post_data_json)

    page.on("request", note)
    return sent


class SlowNetwork:
    """Keeps a page's requests back until they are delivered."""

    def __init__(self, page):
        self.page, self.routes = page, []
        page.route("**/request", lambda route: self.routes.append(route))

    def wait_for_requests(self, count):
        # Playwright calls its handlers only during a call of its own.
        wait_for(
            lambda: len(self.routes) >= count,
            "the page's request",
            meanwhile=lambda: self.page.wait_for_timeout(10),
        )

    def deliver(self):
        """Lets the oldest request through, and gives the status and the text of its answer."""
        self.wait_for_requests(1)
        with self.page.expect_response("**/request") as answer:
            self.routes.pop(0).continue_()
        return answer.value.status, answer.value.text()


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
    says(projector, "#stopped", "held by this page")
    graph.start("referee_node", world=world, observers=1)
    says(projector, "#headline", "waiting for the first step")
    expect(projector.locator("#notice")).to_be_hidden()
    assert not projector.is_visible("#caption")

    phone.click("#pause")
    says(projector, "#notice", "paused")
    says(phone, "#notice", "paused")
    hold(phone, "#release")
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

    catch_up(phone, node)
    phone.click("#resume")
    expect(projector.locator("#notice")).to_be_hidden()
    phone.click("#pause")
    hold(phone, "#abort")
    says(projector, "#verdict", "aborted")
    expect(projector.locator("#headline")).to_have_text("aborted")
    expect(projector.locator("#robots .bad")).to_have_count(0)


class TrueFloor:
    """Where the simulated robots really are."""

    def __init__(self, graph, names):
        # With a depth of 1, the latest pose that was heard is never one from a backlog.
        newest = QoSProfile(depth=1)
        self.heard = [graph.listen(PoseStamped, f"{name}/true_pose", newest) for name in names]

    def wait_for_poses(self, count):
        before = [len(poses) for poses in self.heard]
        for poses, known in zip(self.heard, before, strict=True):
            wait_for(lambda poses=poses, known=known: len(poses) >= known + count, "true poses")

    def places(self):
        self.wait_for_poses(1)
        poses = [poses[-1].pose for poses in self.heard]
        # A quaternion's parts change by about half the angle of a turn.
        return [(it.position.x, it.position.y, it.orientation.z, it.orientation.w) for it in poses]

    def has_moved_from(self, places):
        return any(math.dist(*pair) > 0.03 for pair in zip(places, self.places(), strict=True))


@pytest.mark.parametrize("phase", ["placing", "playing"])
def test_the_page_says_that_robots_stand_only_while_they_do(graph, open_page, tmp_path, phase):
    node = start_fleet(graph, tmp_path, real_time_factor=1.0)
    truth = TrueFloor(graph, ["ada", "bo"])
    phone = open_page(node.link, PHONE)

    def page_text():
        return phone.evaluate("['alerts', 'words', 'details'].map((id) => byId(id).innerText) + ''")

    def expect_motion():
        places = truth.places()
        wait_for(lambda: truth.has_moved_from(places), "a robot to move")
        says(phone, "#happening", "drive to their places" if phase == "placing" else "jumps over")

    def expect_standstill(claim):
        """From the first moment at which any part of the page makes the claim."""
        wait_for(lambda: re.search(claim, page_text()), f"the page to say {claim}")
        places = truth.places()
        says(phone, "#happening", re.compile("^(Paused|Stopped)$"))
        truth.wait_for_poses(60)
        assert not truth.has_moved_from(places)
        assert not re.search("drive|jumps|moving", page_text())

    # The robots' homes are the starts of ONE_JUMP, so only the other board needs a set-up.
    rows = ONE_JUMP if phase == "playing" else "..../G.../R.../...."
    assert node.ask("new_game", game="hot_spot", rows=rows.split("/"))[0] == 200
    wait_for_floor(node, phase=phase)
    expect_motion()

    phone.click("#stop")
    expect_standstill("Stopped|ada: stopped[^$]*bo[ a-z_1]*: stopped")
    hold(phone, "#release")
    expect_motion()

    phone.click("#pause")
    expect_standstill("Paused")
    catch_up(phone, node)
    before = truth.places()
    # The stop keeps the granted step from beginning, as a robot in the way would.
    phone.click("#stop")
    phone.click("#step")
    says(phone, "#notice", "one more step")
    hold(phone, "#release")
    expect_standstill("Paused")
    assert truth.has_moved_from(before)
    assert wait_for_floor(node)["phase"] == phase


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
    live_page.tap_out(phone, "hot_spot", ONE_JUMP)
    expect(phone.locator("#reply")).to_be_hidden()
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
    sensed = node.state()["episode"]
    phone.click("#play-tapped")
    node.state(lambda state: state["episode"] not in (None, sensed) and state["verdict"])
    catch_up(phone, node)
    says(phone, "#verdict", "won")
    assert node.state()["world"] is None
    phone.click("#reveal")
    says(phone, "#caption", "the hidden world")
    phone.click("#odds")
    says(phone, "#truth", "W")
    assert node.state()["world"]["wumpus"] == [3, 3]

    phone.click("#go_home")
    says(phone, "#reason", "have driven home")
    assert not node.state()["isRevealed"]
    expect(phone.locator("#verdict")).to_be_hidden()


def test_the_projector_tells_a_visitor_what_is_happening(graph, open_page, tmp_path):
    node = start_fleet(graph, tmp_path)
    projector = open_page(node.link + "#projector", (1024, 768))
    expect(projector.locator("#scene .name")).to_have_text(["ada", "bo"])
    stop_robots(node)

    start_game(node)
    says(projector, "#rule", "Get ada to the star")
    expect(projector.locator("#scene .start")).to_have_count(2)
    assert node.ask("release", stop=node.state()["stopNumber"])[0] == 200
    says(projector, "#happening", "Won!")
    says(projector, "#detail", "ada reached the star in 1 jump")
    assert not re.search(r"green_1|G1|\.GR\.", projector.inner_text("body"))
    for part in ["#rule", "#happening", "#detail"]:
        size = projector.locator(part).evaluate("it => parseFloat(getComputedStyle(it).fontSize)")
        assert size >= 24, part

    rows = ["...W", "....", "P...", ".PG."]
    assert node.ask("new_game", game="wumpus", policy="bold", rows=rows)[0] == 200
    says(projector, "#happening", "Lost")
    says(projector, "#detail", "ada fell into the pit")
    step = node.state()["step"]
    x, y = step["robots"][0][:2]
    assert (x, y) in [(0, 1), (1, 0)] and step["squares"][int(4 * y + x)][1][:2] == [100, 100]
    projector.click("#odds")
    expect(projector.locator("#board")).to_contain_text("%")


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
    sent = record_requests(phone)

    def sense(tile, *signals):
        says(phone, "#asked", tile)
        for name in signals:
            phone.click(f"#signal-{name}")
        phone.click("#send")

    sense("(0,0)", "gold")
    says(phone, "#reply", "That cannot be")
    first = node.state()["question"]["number"]
    phone.evaluate(TAP_AT_NEXT_QUESTION)
    sense("(0,0)", "gold", "glitter")
    says(phone, "#asked", "(0,1)")
    wait_until(phone, "shownState.activity === 'no_answer'")
    expect(phone.locator("#notice")).to_be_hidden()
    assert node.ask("answer", question=first, text="nothing")[0] == 409, "a second tap"
    sense("(0,1)", "gold")

    says(phone, "#headline", "won")
    answers = [request["text"] for request in sent if request["do"] == "answer"]
    assert answers == ["gold", "glitter", "gold"]
    assert phone.evaluate("document.documentElement.scrollWidth") == PHONE[0]


def test_an_answer_is_taken_back_and_the_question_outlives_the_page(graph, open_page, tmp_path):
    node = start_fleet(graph, tmp_path)
    status, text = node.ask("sense_game", game="wumpus", policy="rules", size=[3, 3], by_hand=True)
    assert status == 200, text
    for tile, text in [([0, 0], "nothing"), ([0, 1], "stench")]:
        state = node.state(lambda state, tile=tile: (state["question"] or {}).get("tile") == tile)
        assert node.ask("answer", question=state["question"]["number"], text=text)[0] == 200
    before = node.state(lambda state: state["question"] and "(1,0)" in state["step"]["headline"])
    assert node.ask_floor("pause")[0] == 200

    node.process.stop()
    node = PageClient(graph)

    node.state(lambda state: state["step"].get("squares") == before["step"]["squares"])
    assert node.state()["question"] == before["question"]
    phone = open_page(node.link, PHONE)
    phone.click("#take_back")
    says(phone, "#asked", "(0,1)")
    says(phone, "#reply", "put the robot where")
    state = node.state(lambda state: [it[:2] for it in state["scene"]["robots"]] == [[0, 1]])
    assert state["isPaused"] and state["step"]["squares"]

    assert node.ask("answer", question=state["question"]["number"], text="nothing")[0] == 200
    wait_for_floor(node, paused=True)
    catch_up(phone, node)
    phone.click("#step")
    node.state(lambda later: later["step"]["headline"] != state["step"]["headline"])


def test_a_game_by_hand_shows_one_robot_the_question_and_the_shot(graph, open_page, tmp_path):
    node = start_fleet(graph, tmp_path)
    phone = open_page(node.link, PHONE)
    expect(phone.locator("#send")).to_be_hidden()
    phone.select_option("#kind", "wumpus")
    phone.select_option("#policy", "rules")
    assert phone.locator("#width option:not([disabled])").last.get_attribute("value") == "4"
    phone.check("#by-hand")
    expect(phone.locator("#width option[disabled]")).to_have_count(0)
    phone.click("#sense")

    def answer(tile, text):
        state = node.state(lambda state: (state["question"] or {}).get("tile") == tile)
        says(phone, "#detail", f"being asked what the robot senses on ({tile[0]},{tile[1]})")
        node.state(lambda state: [robot[:2] for robot in state["scene"]["robots"]] == [tile])
        expect(phone.locator("#scene .name")).to_have_text(["the robot"])
        expect(phone.locator("#situation")).to_be_hidden()
        assert node.ask("answer", question=state["question"]["number"], text=text)[0] == 200

    answer([0, 0], "nothing")
    expect(phone.locator("#scene .axis")).to_have_count(8)
    expect(phone.locator("#random-1")).to_be_hidden()
    answer([0, 1], "stench")
    answer([1, 0], "stench")

    expect(phone.locator("#scene .arrow")).to_be_visible()
    if node.state()["question"]["tile"] is None:
        phone.click("#hit")
    expect(phone.locator("#scene .dead-wumpus")).to_be_visible()
    assert node.state()["scene"]["shot"] == {"from": [1, 0], "to": [1, 1], "hasHit": True}


def test_a_robot_that_was_taken_off_is_drawn_only_once_it_is_anchored(graph, open_page, tmp_path):
    node = start_fleet(graph, tmp_path)
    phone = open_page(node.link, PHONE)
    start_game(node)
    says(phone, "#verdict", "won")
    names = phone.locator("#scene .name")
    wait_for(lambda: "take_off" in wait_for_floor(node)["allowed"], "the robots to rest")

    phone.click("#take_off-bo")
    expect(names).to_have_text(["ada"])
    phone.click("#put_back-bo")
    says(phone, "#service-bo", "lost")
    says(phone, "#trouble", "bo: lost")
    expect(names).to_have_text(["ada"])
    hold(phone, "#anchor-bo")
    expect(names).to_have_count(2)
    expect(phone.locator("#trouble")).to_be_hidden()


def test_a_failed_stop_is_told_until_the_page_knows_better(graph, open_page):
    phone = open_page(PageClient(graph).link, PHONE)
    phone.context.set_offline(True)
    says(phone, "#lost", "Connection lost")
    phone.click("#stop")
    says(phone, "#stop-progress", "STOP failed")

    phone.context.set_offline(False)

    expect(phone.locator("#stop-progress")).to_be_hidden()
    says(phone, "#reply", "did not arrive")


def test_the_odds_their_key_and_the_camera_fit_on_a_projector(graph, open_page, tmp_path):
    node = start_fleet(graph, tmp_path)
    start_game(node)
    node.state(lambda state: state["verdict"])
    picture = '<svg xmlns="http://www.w3.org/2000/svg" width="640" height="480"/>'
    for width, height in [(1024, 768), PROJECTOR]:
        projector = open_page(node.link + "#projector", (width, height))
        projector.route(
            "**/picture", lambda it: it.fulfill(body=picture, content_type="image/svg+xml")
        )
        projector.click("#odds")
        for part in ["#key", "#odds", "#picture", "#board"]:
            expect(projector.locator(part)).to_be_in_viewport(ratio=0.99)
        assert projector.locator("#picture").bounding_box()["height"] > height / 5


def test_two_screens_show_the_hidden_world_together(graph):
    graph.start("agent_node")
    graph.start("referee_node", world="...W/..../G.../....", acknowledge=True, observers=1)
    first, second = PageClient(graph), PageClient(graph)
    for node in (first, second):
        node.state(lambda state: state["verdict"] and state["title"])

    assert first.ask_floor("show_world")[0] == 200
    assert second.state(lambda state: state["world"])["world"]["wumpus"] == [3, 3]
    assert second.ask_floor("hide_world")[0] == 200
    first.state(lambda state: not state["isRevealed"])


def test_the_stop_of_a_source_that_has_gone_is_cleared_from_the_page(graph, open_page, tmp_path):
    node = start_fleet(graph, tmp_path)
    button = graph.publisher(Stop, "stop", LATCHED)
    button.publish(Stop(source="door", number=7, stopped=True))
    phone = open_page(node.link, PHONE)
    says(phone, "#stopped", "door")
    wait_for_floor(node, stopped=True)

    hold(phone, "#clear_stop")

    wait_for_floor(node, stopped=False)
    expect(phone.locator("#stopped")).to_be_hidden()


def test_of_two_games_asked_for_at_once_one_is_refused(graph, open_page, tmp_path):
    node = start_fleet(graph, tmp_path)
    stop_robots(node)
    phones = [open_page(node.link, PHONE) for _ in range(2)]
    networks = [SlowNetwork(phone) for phone in phones]
    for phone, network in zip(phones, networks, strict=True):
        live_page.tap_out(phone, "hot_spot", ONE_JUMP)
        phone.click("#play-tapped")
        says(phone, "#pending", "Play this")
        network.wait_for_requests(1)

    with (
        phones[0].expect_response("**/request") as first,
        phones[1].expect_response("**/request") as second,
    ):
        for network in networks:
            network.routes.pop().continue_()

    granted, refused = sorted([first.value, second.value], key=lambda answer: answer.status)
    assert (granted.status, refused.status) == (200, 409)
    assert "under way" in refused.text()
    for phone in phones:
        says(phone, "#headline", "setting up")
        expect(phone.locator("#play-tapped")).to_be_disabled()


def test_a_delayed_abort_does_not_end_the_next_game(graph, open_page, tmp_path):
    node = start_fleet(graph, tmp_path)
    stop_robots(node)
    start_game(node)
    slow, quick = open_page(node.link, PHONE), open_page(node.link, PHONE)
    network = SlowNetwork(slow)
    hold(slow, "#abort")
    says(slow, "#pending", "Abort")

    hold(quick, "#abort")
    wait_for_floor(node, phase="over")
    start_game(node)
    episode = wait_for_floor(node, phase="checking")["episode"]
    catch_up(slow, node)
    status, text = network.deliver()

    assert status == 409 and "another game has begun" in text
    says(slow, "#reply", "another game has begun")
    hold(quick, "#release")
    assert wait_for_floor(node, phase="over", episode=episode)["outcome"] == "won"
    expect(slow.locator("#reply")).to_be_hidden()


def test_a_delayed_resume_does_not_undo_a_later_pause(graph, open_page, tmp_path):
    node = start_fleet(graph, tmp_path)
    slow, quick = open_page(node.link, PHONE), open_page(node.link, PHONE)
    quick.click("#pause")
    says(slow, "#notice", "paused")
    network = SlowNetwork(slow)
    slow.click("#resume")
    network.wait_for_requests(1)

    says(quick, "#notice", "paused")
    quick.click("#resume")
    wait_for_floor(node, paused=False)
    quick.click("#pause")
    wait_for_floor(node, paused=True)
    status, text = network.deliver()

    assert status == 409 and "somebody has paused" in text
    catch_up(slow, node)
    slow.click("#resume")
    assert network.deliver()[0] == 200
    wait_for_floor(node, paused=False)


def test_stop_does_not_wait_behind_pending_requests(graph, open_page):
    node = PageClient(graph)
    phone = open_page(node.link, PHONE)
    network = SlowNetwork(phone)
    for button in ["step", "resume", "roll_call", "random-1", "random-2", "random-3", "pause"]:
        phone.click(f"#{button}")

    phone.click("#stop")

    says(phone, "#stop-progress", "Sending STOP")
    wait_for(
        lambda: any(route.request.post_data_json == {"do": "stop"} for route in network.routes),
        "the stop to be sent",
        meanwhile=lambda: phone.wait_for_timeout(10),
    )
    # With the state and the picture, more than four would fill a browser's six connections.
    assert len(network.routes) == 4
    network.routes[-1].continue_()
    node.state(lambda state: state["isStopped"])
    expect(phone.locator("#stop-progress")).to_be_hidden()


def test_a_double_tap_neither_releases_nor_aborts_nor_anchors(graph, open_page, tmp_path):
    node = start_fleet(graph, tmp_path)
    stop_robots(node)
    start_game(node)
    phone = open_page(node.link, PHONE)
    sent = record_requests(phone)

    for button in ["#release", "#abort", "#anchor_all", "#anchor-ada"]:
        phone.dblclick(button)
    # A key can hold a button too.
    phone.focus("#abort")
    phone.keyboard.down("Enter")
    phone.wait_for_selector("#abort.armed")
    phone.keyboard.up("Enter")

    says(phone, "#headline", "aborted")
    assert [request.get("request") for request in sent] == ["abort"]
    assert node.state()["isStopped"]


def test_no_control_moves_and_no_earlier_result_shows(graph, open_page, tmp_path):
    node = start_fleet(graph, tmp_path)
    phone = open_page(node.link, PHONE)
    says(phone, "#service-bo", "(1,3), facing north")
    live_page.tap_out(phone, "hot_spot", ".GR./..../..R./....")
    places = phone.evaluate(CONTROL_PLACES)
    for button in ["stop", "release", "random-1", "anchor_all", "clear_stop", "send"]:
        assert dict(places)[button]["bottom"] < PHONE[1], f"{button} is on the first screen"

    def shows(selector, text):
        says(phone, selector, text)
        assert phone.evaluate(CONTROL_PLACES) == places

    phone.click("#play-tapped")
    shows("#reply", "a second red robot")
    assert "column" not in phone.inner_text("#reply")
    start_game(node)
    shows("#verdict", "won")
    phone.click("#stop")
    shows("#stopped", "Emergency stop")
    wait_for_floor(node, stopped=True)
    start_game(node)
    shows("#headline", "setting up")
    expect(phone.locator("#verdict")).to_be_hidden()
    hold(phone, "#abort")
    shows("#headline", "aborted")
    assert "won" not in (phone.inner_text("#words") + phone.inner_text("#expert")).lower()
    hold(phone, "#release")
    wait_for_floor(node, stopped=False)
    for button, words in [
        ("bench", "benched"),
        ("take_off", "taken off"),
        ("put_back", "lost"),
    ]:
        phone.click(f"#{button}-bo")
        shows("#service-bo", words)

    phone.select_option("#kind", "wumpus")
    phone.select_option("#policy", "rules")
    phone.check("#by-hand")
    phone.click("#sense")
    shows("#asked", "(0,0)")
    phone.click("#send")
    shows("#headline", "move")
    expect(phone.locator("#verdict")).to_be_hidden()


def test_the_camera_is_not_shown_while_a_game_is_set_up(graph, tmp_path):
    camera = graph.publisher(CompressedImage, "annotated/compressed")
    node = start_fleet(graph, tmp_path)

    def wait_for_picture(answer):
        wait_for(
            lambda: node.fetch("/picture") == answer,
            "the picture",
            meanwhile=lambda: camera.publish(CompressedImage(format="jpeg", data=b"floor")),
        )

    stop_robots(node)
    wait_for_picture((200, b"floor"))
    start_game(node)
    wait_for_floor(node, phase="checking")
    assert node.fetch("/picture") == (204, b"")
    assert node.ask("release", stop=node.state()["stopNumber"])[0] == 200
    wait_for_picture((200, b"floor"))


def test_a_tapped_board_survives_a_reload_until_it_is_cleared(graph, open_page):
    phone = open_page(PageClient(graph).link, PHONE)
    live_page.tap_out(phone, "wumpus", "...W/..../G.../....")
    wumpus = phone.locator("#tile-3-3")

    phone.reload()
    expect(wumpus).to_have_attribute("aria-label", "(3,3): wumpus")
    phone.click("#own summary")
    phone.click("#clear-tapped")
    phone.reload()
    expect(wumpus).to_have_attribute("aria-label", "(3,3): empty")
    phone.click("#own summary")
    phone.click("#play-tapped")
    says(phone, "#reply", "This world has no wumpus. Tap a tile")


def test_the_page_shows_text_as_text_and_says_when_it_is_cut_off(graph, open_page):
    markup = "<img src=x onerror='window.ran=1'>"
    node = PageClient(graph)
    projector = open_page(node.link + "#projector", PROJECTOR)
    messages = {
        "command": Command(episode=5, step=1, robot="robot", reason=markup),
        "robot_state": RobotState(robot=markup, has_odometry=True, hold=markup, located=True),
        "activity": Activity(state=Activity.HELD, reason=markup),
    }
    publishers = {
        topic: graph.publisher(type(it), topic, LATCHED) for topic, it in messages.items()
    }

    projector.click("#odds")
    wait_for(
        lambda: all(markup in projector.text_content(part) for part in ["#reason", "#robots"]),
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
