"""Plays an Agent.py or a PyAgent.py for Washington State's simulator. Run it in their folder.

womper eval exam.txt --course wsu --agent "python3 $PWD/wsu.py"
"""

import importlib
import json
import os
import random
import sys
from typing import Any

WORDS = dict(enumerate(["forward", "left", "right", "grab", "shoot", "climb"]))

# Whatever the agent prints must not pass for an answer, and it must not read the percepts' lines.
lines, answers = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)
seeds = random.Random()
seed_with = random.Random.seed


def seed(generator: random.Random, a: object = None, version: int = 2) -> None:
    """An agent that seeds by the clock gets the game's next seed instead."""
    is_clock = a is None or (isinstance(a, (int, float)) and a > 1e9)
    seed_with(generator, seeds.getrandbits(64) if is_clock else a, version)  # type: ignore[arg-type]


def seed_all(episode: int) -> None:
    seed_with(seeds, episode)
    random.seed()
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(episode)


random.Random.seed = seed  # type: ignore[assignment]
random.seed = random._inst.seed
seed_all(0)
sys.path.insert(0, ".")


class OlderAgent:
    """Gives the functions of a PyAgent.py the form of the class in an Agent.py."""

    def __init__(self) -> None:
        self.module = importlib.import_module("PyAgent")
        self.module.PyAgent_Constructor()
        self.Initialize = self.module.PyAgent_Initialize
        self.GameOver = self.module.PyAgent_GameOver


def act(signals: "list[bool]") -> object:
    if is_older:
        return agent.module.PyAgent_Process(*map(int, signals))
    percept = importlib.import_module("Percept").Percept()
    percept.set_percept(*signals)
    return agent.Process(percept)


is_older = os.path.exists("PyAgent.py")
new_agent: Any = OlderAgent if is_older else importlib.import_module("Agent").Agent
agent: Any = None
for line in lines:
    message = json.loads(line)
    if board := message.get("board"):
        if board["game"] != "classic":
            sys.exit("this agent needs --game classic")
        seed_all(board["episode"])
        # Only for another try at the same world does the agent keep what it has learnt.
        if agent is None or "try" not in board:
            if agent is not None and is_older:
                agent.module.PyAgent_Destructor()
            # The old agent may save for the new one as it ends.
            del agent
            agent = new_agent()
        agent.Initialize()
    elif percept := message.get("percept"):
        names = ["stench", "breeze", "glitter", "bump", "scream"]
        action = act([percept.get(name, False) for name in names])
        # In the course, anything but an action only costs its point.
        word = WORDS.get(action, "sense") if isinstance(action, int) else "sense"
        print(word, file=answers, flush=True)
    elif outcome := message.get("outcome"):
        agent.GameOver(outcome["score"])
