"""Starts a page_node, and talks to it over HTTP as its page does."""

import contextlib
import http.client
import json
from urllib.parse import urlsplit

from harness import TIMEOUT, wait_for
from live_page import control_link


class PageClient:
    def __init__(self, graph, port=0, launched=None, **parameters):
        """`launched` is a launch that has started the node already."""
        self.process = launched or graph.start("page_node", port=port, **parameters)
        graph.has_acted = True
        self.link = wait_for(lambda: control_link(self.process.output), "the page's link")
        parts = urlsplit(self.link)
        self.port, self.token = parts.port, parts.fragment.removeprefix("token=")

    def connect(self, source="127.0.0.1"):
        return http.client.HTTPConnection("127.0.0.1", self.port, TIMEOUT, (source, 0))

    def fetch(self, path, body=None, headers=(), source="127.0.0.1"):
        """The status and the body of the answer."""
        connection = self.connect(source)
        headers = {"Content-Type": "application/json", **dict(headers)}
        try:
            # The node may refuse the headers, and hang up before the body is sent.
            with contextlib.suppress(BrokenPipeError, ConnectionResetError):
                connection.request("POST" if body else "GET", path, body, headers)
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()

    def ask(self, what, headers=(), **details):
        status, text = self.fetch("/request", json.dumps({"do": what, **details}), headers)
        return status, text.decode()

    def ask_floor(self, request):
        return self.ask("floor", request=request)

    def state(self, condition=lambda state: True):
        """Waits for a state that meets the condition."""

        def look():
            status, text = self.fetch("/state")
            state = status == 200 and json.loads(text)["state"]
            return state and condition(state) and state

        return wait_for(look, "a state of the page")
