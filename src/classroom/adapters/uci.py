"""Plays a MyAI.py that was written for UC Irvine's simulator. Run it in the agent's folder.

womper eval exam.txt --course uci --agent "python3 $PWD/uci.py"
"""

import importlib
import json
import os
import random
import sys

WORDS = {"TURN_LEFT": "left", "TURN_RIGHT": "right"}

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
sys.path[:0] = [".", "src"]
new_agent = importlib.import_module("MyAI").MyAI

for line in lines:
    message = json.loads(line)
    if board := message.get("board"):
        if board["game"] != "classic":
            sys.exit("this agent needs --game classic")
        seed_all(board["episode"])
        agent = new_agent()
    elif percept := message.get("percept"):
        names = ["stench", "breeze", "glitter", "bump", "scream"]
        action = agent.getAction(*(percept.get(name, False) for name in names))
        # In the course, anything but an action only costs its point.
        name = getattr(action, "name", "SENSE")
        print(WORDS.get(name, name.lower()), file=answers, flush=True)
