"""Noisy and silent arenas between real nodes."""

import subprocess

import pytest
from bags import replay
from harness import LATCHED, ROOT, offline_commands, wait_for
from womper.msg import AgentSettings, Command, CommandResult, Percept, Status


def heard(commands):
    return sorted({(c.step, c.robot, c.x, c.y, c.yaw) for c in commands})


def test_a_noisy_launch_drives_the_offline_game_and_replays_with_no_flag(launch, tmp_path):
    arena = {"seed": 4, "winnable": "true", "sensor_error": 0.05, "pit_chance": 0.1, "width": 5}
    options = {"exit_when_done": "true", "record": tmp_path / "run", "real_time_factor": 10}

    assert launch("loopback.launch.xml", **arena, **options).wait() == 0

    [game] = replay(tmp_path / "run")
    flags = "--seed 4 --winnable --sensor-error 0.05 --pit-chance 0.1 --size 5x4"
    assert (game["state"], game["gaps"], game["sensor_error"]) == ("won", [], 0.05)
    assert game["same_commands"] == len(offline_commands(*flags.split()))


def test_a_restarted_agent_gets_the_same_noise_and_gives_the_same_commands(graph):
    commands, percepts = graph.listen(Command, "command"), graph.listen(Percept, "percept")
    statuses = graph.listen(Status, "status", LATCHED)
    results = graph.publisher(CommandResult, "result")
    first = graph.start("agent_node", sensor_error=0.2)
    graph.start("referee_node", seed=13, pits=2, sensor_error=0.2)

    def carry_out(last_step):
        for command in [c for c in commands[-1:] if c.step <= last_step]:
            results.publish(CommandResult(episode=command.episode, step=command.step, ok=True))

    commands.first(step=9, meanwhile=lambda: carry_out(8))
    first.stop()
    graph.start("agent_node", sensor_error=0.2)
    wait_for(
        lambda: any(s.state > Status.PLAYING for s in statuses), meanwhile=lambda: carry_out(999)
    )

    expected = offline_commands("--seed", 13, "--pits", 2, "--sensor-error", 0.2)
    commands.first(step=len(expected))
    assert heard(commands) == expected
    assert commands.having(action=5) and not statuses.having(state=Status.FAULT)
    readings = {(p.step, p.breeze, p.stench, p.glitter) for p in percepts}
    assert len(readings) == len({p.step for p in percepts}) < len(percepts)


@pytest.mark.parametrize("is_told", [True, False])
def test_the_original_arena_goes_silent_and_the_gold_still_comes_home(graph, is_told):
    settings = graph.listen(AgentSettings, "internal/agent_settings", LATCHED)
    arena = ("--params-file", ROOT / "config" / "original_arena.yaml")
    agent = graph.start("agent_node", *arena) if is_told else graph.start("agent_node")
    game = {"world": "...W/P.../G.../....", "acknowledge": True, "exit_when_done": True}

    assert graph.start("referee_node", *arena, **game).wait() == 0

    assert settings.first().silent_with_gold == is_told
    agent.wait_for_output("won: home with the gold")
    assert ("impossible percept: no breeze at (0,1) in step 2" in agent.output) != is_told


def test_the_operator_follows_the_agents_settings(graph):
    graph.start("agent_node", policy="rules", sensor_error=0.05)
    words = ["--ros-args", "-r", f"__ns:={graph.namespace}", "-p", "acknowledge:=true"]
    operator = graph.run("operator_node", *words, stdin=subprocess.PIPE)

    operator.popen.stdin.write(b"g\ng\no\n")
    operator.popen.stdin.flush()

    assert operator.wait() == 0
    assert operator.output.count("Sensed at (0,0)?") == 2


@pytest.mark.parametrize("node", ["agent_node", "referee_node"])
@pytest.mark.parametrize("name", ["sensor_error", "pit_chance"])
def test_a_chance_out_of_range_is_refused(graph, node, name):
    process = graph.start(node, **{name: 5})

    assert process.wait() != 0
    assert f"bad parameter {name} is 5" in process.output
