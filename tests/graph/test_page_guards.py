"""What page_node refuses. Each test talks only to the node that it started."""

import os
import socket

import pytest
from harness import TIMEOUT, WORLDS, wait_for
from page_client import PageClient
from rcl_interfaces.msg import Log
from sensor_msgs.msg import CompressedImage


def test_other_sites_and_bad_requests_move_nothing(graph):
    page = PageClient(graph)
    own = f"127.0.0.1:{page.port}"
    assert page.link == f"http://{own}/"

    for headers in [
        {"Host": f"other.example:{page.port}"},
        {"Host": "127.0.0.1.other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ]:
        assert page.ask("stop", headers)[0] == 403, headers
        assert page.fetch("/state", headers=headers)[0] == 403, headers
    assert page.ask("stop", {"Content-Type": "text/plain"})[0] == 415
    assert page.ask("stop", padding="x" * 5000)[0] == 413
    assert page.ask("stop", {"Padding": "x" * 17000})[0] == 431
    assert page.fetch("/request", b"{")[0] == 400
    assert page.fetch("/request")[0] == 405
    assert page.ask("dance")[0] == page.ask("resume")[0] == 422
    assert page.ask("new_game", game="wumpus", rows=["worlds", "arena.txt"])[0] == 409

    assert page.ask("stop", {"Origin": f"http://{own}"})[0] == 200
    seen = page.state(lambda state: state["isStopped"])["stopNumber"]
    assert seen == 1, "no refused request was a stop"
    page.ask("stop")
    assert page.ask("release", stop=seen)[0] == 409
    seen = page.state(lambda state: state["stopNumber"] != seen)["stopNumber"]
    assert page.ask("release", stop=seen)[0] == 200
    page.state(lambda state: not state["isStopped"])


@pytest.mark.skipif(not os.environ.get("WOMPER_PRIVATE_NETWORK"), reason="no private network")
def test_beyond_the_loopback_address_control_needs_the_token(graph):
    log = graph.listen(Log, "/rosout")
    page = PageClient(graph, address="0.0.0.0")
    assert len(page.token) == 32 and page.token != PageClient(graph, host_name="lab").token
    assert "█" in page.process.output

    for token in ["", page.token[:-1], page.token + "0", "0" * 32]:
        assert page.ask("stop", {"Authorization": f"Bearer {token}"})[0] == 401
    assert page.ask_floor("show_world")[0] == 401
    assert not page.state()["isStopped"]
    assert all(page.token.encode() not in page.fetch(path)[1] for path in ["/", "/state"])

    assert page.ask("stop", {"Authorization": f"Bearer {page.token}"})[0] == 200
    assert page.state(lambda state: state["isStopped"])["stopNumber"] == 1
    assert not [line for line in list(log) if page.token in line.msg]


def test_stuck_browsers_hold_up_neither_a_game_nor_a_stop(graph):
    page = PageClient(graph)
    stuck = [page.connect("127.0.0.2") for _ in range(40)]
    for connection in stuck:
        connection.connect()
    # These ask for far more than their buffers hold, and never read it.
    for connection in stuck[:8]:
        connection.send(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n" * 400)

    with pytest.raises(ConnectionError):
        stuck[-1].request("GET", "/state")
        stuck[-1].getresponse()
    assert page.ask("stop")[0] == 200
    assert page.ask("release", stop=page.state(lambda it: it["isStopped"])["stopNumber"])[0] == 200
    graph.start("agent_node")
    graph.start("referee_node", world=WORLDS / "arena.txt", acknowledge=True, observers=1)
    page.state(lambda state: state["step"].get("ending") == "won")
    assert stuck[8].sock.recv(1) == b"", "an idle connection is closed"


def test_the_camera_is_heard_only_when_wanted_and_not_shown_in_a_wumpus_game(graph):
    camera = graph.publisher(CompressedImage, "annotated/compressed")
    page = PageClient(graph)
    page.state()
    assert camera.get_subscription_count() == 0

    def wait_for_picture(answer):
        send = lambda: camera.publish(CompressedImage(format="jpeg", data=b"floor"))  # noqa: E731
        wait_for(lambda: page.fetch("/picture") == answer, "the picture", meanwhile=send)

    wait_for_picture((200, b"floor"))
    graph.start("agent_node")
    graph.start("referee_node", world=WORLDS / "arena.txt", acknowledge=True, observers=1)
    assert page.state(lambda state: state["step"].get("ending") == "won")["world"] is None
    assert page.fetch("/picture") == (204, b"")
    page.ask_floor("show_world")
    wait_for_picture((200, b"floor"))
    page.ask_floor("hide_world")
    wait_for_picture((204, b""))


def test_bad_parameters_and_missing_services_are_named(graph):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        cases = {
            "cannot listen on": graph.start("page_node", port=taken.getsockname()[1]),
            "bad parameter address": graph.start("page_node", address="everywhere"),
        }
        for cause, node in cases.items():
            assert node.wait(TIMEOUT) == 2 and cause in node.output
    status, text = PageClient(graph).ask_floor("pause")
    assert (status, text) == (409, "nothing offers the service pause: is agent_node running?")
