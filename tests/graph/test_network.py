"""Several machines, many games at once, and floods."""

import re
import time

from harness import LATCHED, AgentClient, offline_commands
from hosts import OVER_UDP, make_lan, needs_a_private_network
from womper.msg import Board, Percept, Status

PARTITION_SECONDS = 10


def logged_commands(agent):
    return re.findall(r"step (\d+): robot, (.*)", agent.output)


@needs_a_private_network
def test_three_machines_finish_a_game_through_packet_loss_and_a_partition(graph):
    world = "..../W.../..G./...."
    hosts = make_lan(graph, 3)
    for host in hosts:
        host.lose(30)
    brain, robot, judge = ([*host.enter, *OVER_UDP] for host in hosts)
    agent = graph.start("agent_node", prefix=brain, policy="rules")
    graph.start("loopback_node", prefix=robot, localhost_only=False)
    graph.start("driver_node", prefix=robot, tile_size=0.25, robot_radius=0.03)
    referee = graph.start("referee_node", prefix=judge, world=world, exit_when_done=True)

    agent.wait_for_output("step 3:", timeout=300)
    assert all(host.packets_lost() > 0 for host in hosts)
    for host in hosts:
        host.lose(100)
    time.sleep(1)
    before = logged_commands(agent)
    time.sleep(PARTITION_SECONDS - 1)
    assert logged_commands(agent) == before
    for host in hosts:
        host.lose(30)

    assert referee.wait(timeout=600) == 0
    steps = [int(step) for step, _ in logged_commands(agent)]
    assert steps == [command[0] for command in offline_commands(world, "--policy", "rules")]


@needs_a_private_network
def test_twenty_namespaced_games_do_not_hear_each_other(graph):
    # The tests' range of discovery finds at most 32 processes, so these get a host of their own.
    [host] = make_lan(graph, 1)
    games = []
    for seed in range(20):
        place = {"prefix": [*host.enter, *OVER_UDP]}
        namespace = ["-r", f"__ns:=/table_{seed}"]
        game = {"seed": seed, "winnable": True, "acknowledge": True, "games": 3}
        agent = graph.start("agent_node", *namespace, **place, policy="rules")
        games.append((agent, graph.start("referee_node", *namespace, **place, **game)))

    for _, referee in games:
        referee.wait_for_output("games won: 3 of 3", timeout=300)

    for seed, (agent, referee) in enumerate(games):
        first_game = agent.output.split(": won")[0]
        played = re.findall(r"step \d+: robot", first_game)
        assert len(played) == len(
            offline_commands("--seed", seed, "--winnable", "--policy", "rules")
        )
        # An agent that waits for its first board is in episode 0.
        episodes = [set(re.findall(r"episode ([1-9]\d*)", n.output)) for n in (agent, referee)]
        assert episodes[0] == episodes[1] and "another agent" not in agent.output


def test_the_agent_still_answers_after_a_flood(graph):
    client = AgentClient(graph)
    agent = graph.start("agent_node")
    client.start(Board(episode=1))

    for number in range(10_000):
        client.percepts.publish(Percept(episode=number + 100, step=number % 3))
        client.boards.publish(Board(episode=1, pits=number % 5))

    assert client.start(Board(episode=2)).step == 1
    assert agent.alive


def test_a_series_of_games_is_played_to_its_end(graph):
    statuses = graph.listen(Status, "status", LATCHED)
    graph.start("agent_node")
    options = {"games": 200, "winnable": True, "acknowledge": True, "exit_when_done": True}

    referee = graph.start("referee_node", **options)

    assert referee.wait() == 0
    assert not statuses.having(state=Status.FAULT)
