"""agent_node as a ROS citizen: QoS, parameters, services, time, logs and signals."""

import signal

import pytest
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from harness import BEST_EFFORT, LATCHED, RELIABLE, ROOT, AgentClient, wait_for
from rcl_interfaces.msg import Log, Parameter, ParameterType, ParameterValue
from rcl_interfaces.srv import SetParameters
from rosgraph_msgs.msg import Clock
from std_srvs.srv import Trigger
from womper.msg import Board, Command, CommandResult, Percept, Status
from womper.srv import SolveHotSpot

ONE_JUMP = [".GR.", "....", "....", "...."]


def hot_spot(episode, rows=ONE_JUMP):
    return Board(episode=episode, game=Board.HOT_SPOT, rows=rows)


@pytest.mark.parametrize("qos", [RELIABLE, BEST_EFFORT, LATCHED], ids=["reliable", "best", "latch"])
def test_inputs_are_heard_from_any_publisher(graph, qos):
    client = AgentClient(graph, qos)
    graph.start("agent_node")

    client.start(hot_spot(1))

    assert client.acknowledge_to_the_end(1).state == Status.WON


def test_a_board_latched_before_the_agent_started_is_heard(graph):
    client = AgentClient(graph, LATCHED)
    client.percepts.publish(Percept(episode=3))
    client.boards.publish(Board(episode=3))

    graph.start("agent_node")

    assert client.commands.first(episode=3).step == 1


def test_the_command_is_repeated_and_marked_once_a_driver_has_started(graph):
    client = AgentClient(graph)
    graph.start("agent_node")
    client.start(hot_spot(1))
    wait_for(lambda: len(client.commands.having(step=1, started=False)) >= 3, "repeats")

    client.results.publish(CommandResult(episode=1, step=1, robot="red", running=True))

    assert client.commands.first(started=True).step == 1


def test_a_bad_board_is_a_fault_and_the_next_board_is_played(graph):
    client = AgentClient(graph)
    agent = graph.start("agent_node")
    bad = hot_spot(1, [".GR.", ".\x1b[2", "....", "...."])

    fault = client.statuses.first(lambda: client.boards.publish(bad), state=Status.FAULT)

    assert "row 2" in fault.reason and "column 2" in fault.reason
    assert not client.commands
    assert client.start(hot_spot(2)).episode == 2
    assert "\x1b[2" not in agent.output + fault.reason


def test_reset_lets_the_same_unnumbered_board_start_again(graph):
    client = AgentClient(graph)
    graph.start("agent_node")
    first = client.start(hot_spot(0))
    client.acknowledge_to_the_end(first.episode)

    assert graph.call(Trigger, "reset").success

    assert client.start(hot_spot(0)).episode != first.episode


def test_the_service_solves_a_board_and_moves_nothing(graph):
    client = AgentClient(graph)
    graph.start("agent_node")

    def solve(text):
        return graph.call(SolveHotSpot, "solve_hot_spot", rows=text.split("/"))

    hardest = solve(".BG./G..R/..../GGGB")
    assert (hardest.ok, hardest.fewest_jumps, len(hardest.jumps)) == (True, 57, 57)
    assert solve(".R../..../..../....").fewest_jumps == -1
    bad = solve(".G../..../..../....")
    assert not bad.ok and "red" in bad.reason
    assert not client.commands
    assert {status.state for status in client.statuses} <= {Status.IDLE}


def test_a_parameter_file_is_read_under_any_namespace_and_a_later_value_wins(graph):
    statuses = graph.listen(Status, "status", LATCHED)
    arena = ROOT / "config" / "original_arena.yaml"
    graph.start("agent_node", "--params-file", arena, probe_shots=True)

    assert (statuses.first().policy, statuses.first().probe_shots) == ("rules", True)


def test_a_shared_parameter_file_may_hold_other_nodes_parameters(graph, tmp_path):
    (tmp_path / "all.yaml").write_text("/**:\n  ros__parameters: {seed: 3, probe_shots: off}\n")
    statuses = graph.listen(Status, "status", LATCHED)
    graph.start("agent_node", "--params-file", tmp_path / "all.yaml")

    assert statuses.first().probe_shots is False


def test_parameters_can_be_read_but_not_changed(graph):
    graph.start("agent_node", policy="rules")
    bold = ParameterValue(type=ParameterType.PARAMETER_STRING, string_value="bold")
    assert graph.parameters("agent_node", ["policy"]) == {"policy": "rules"}

    change = [Parameter(name="policy", value=bold)]
    [refusal] = graph.call(SetParameters, "agent_node/set_parameters", parameters=change).results

    assert not refusal.successful and "restart" in refusal.reason
    assert graph.parameters("agent_node", ["policy"]) == {"policy": "rules"}


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["-p", "polcy:=safe"], "polcy"),
        (["-p", "policy:=brave"], "brave"),
        (["-p", "probe_shots:=3"], "probe_shots"),
        (["-p", "use_sim_time:=soon"], "use_sim_time"),
        (["-p", "seed:=3"], "seed"),
        (["--params-file", "missing.yaml"], "missing.yaml"),
        (["--nonsense"], "--nonsense"),
    ],
)
def test_a_bad_argument_is_an_error_that_names_it(graph, arguments, named):
    agent = graph.start("agent_node", *arguments)

    assert agent.wait() == 2
    assert named in agent.output
    assert "panicked" not in agent.output


def test_a_misspelt_name_in_a_wildcard_file_is_an_error(graph, tmp_path):
    (tmp_path / "typo.yaml").write_text("/**/agent_node:\n  ros__parameters: {probe_shot: true}\n")
    agent = graph.start("agent_node", "--params-file", tmp_path / "typo.yaml")

    assert agent.wait() == 2
    assert "probe_shot in" in agent.output


def test_topics_can_be_remapped(graph):
    client = AgentClient(graph)
    orders = graph.listen(Command, "orders")
    graph.start("agent_node", "-r", "command:=orders")

    orders.first(lambda: client.boards.publish(hot_spot(1)))

    assert not client.commands


def test_stamps_follow_the_simulated_clock(graph):
    client = AgentClient(graph)
    clock = graph.publisher(Clock, "clock")
    graph.start("agent_node", "-r", f"/clock:={graph.namespace}/clock", use_sim_time=True)
    tick = Clock()
    tick.clock.sec = 42

    assert client.start(hot_spot(1)).header.stamp.sec == 0

    wait_for(
        lambda: client.commands[-1].header.stamp.sec == 42, meanwhile=lambda: clock.publish(tick)
    )


def test_a_stale_percept_is_logged_to_rosout_with_the_expected_step(graph):
    client = AgentClient(graph)
    rosout = graph.listen(Log, "/rosout", LATCHED)
    graph.start("agent_node")
    client.start(Board(episode=1))

    client.percepts.publish(Percept(episode=1, step=7))

    [entry] = wait_for(lambda: [e for e in list(rosout) if "percept 7" in e.msg], "the log line")
    assert "step 1" in entry.msg
    assert entry.name.endswith("agent_node")
    assert {command.step for command in client.commands} == {1}


def test_two_agents_on_one_set_of_topics_are_reported(graph):
    statuses = graph.listen(Status, "status", LATCHED)
    diagnostics = graph.listen(DiagnosticArray, "/diagnostics")
    # As when both start at once, and neither has heard the other.
    unchecked = ["env", "WOMPER_CLASHES_CHECKED=1"]
    agents = [graph.start("agent_node", "-r", f"__node:={n}", prefix=unchecked) for n in "ab"]

    for agent in agents:
        agent.wait_for_output("another agent")
    wait_for(lambda: any("another agent" in status.reason for status in list(statuses)))
    wait_for(lambda: any(d.status[0].level == DiagnosticStatus.ERROR for d in list(diagnostics)))


@pytest.mark.parametrize("program", ["agent_node", "referee_node"])
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_node_with_exit_0(graph, program, how):
    process = graph.start(program)
    graph.parameters(program, [])

    assert process.stop(how) == 0
