"""Which failures CI may retry."""

import pytest
from harness import DiscoveryTimeout
from std_msgs.msg import Bool


def look_for_a_missing_node(graph):
    graph.discover(lambda: graph.has_node("nobody"), "nobody", timeout=0)


def test_a_node_that_is_not_found_before_any_action_is_a_discovery_time_out(graph):
    with pytest.raises(DiscoveryTimeout):
        look_for_a_missing_node(graph)


def test_after_an_action_it_is_a_failure(graph):
    graph.publisher(Bool, "emergency_stop").publish(Bool(data=True))

    with pytest.raises(AssertionError):
        look_for_a_missing_node(graph)


def test_after_a_node_has_ended_it_is_a_failure(graph):
    graph.start("agent_node", policy="brave").wait()

    with pytest.raises(AssertionError):
        look_for_a_missing_node(graph)
