"""Plays a PyAgent.py that was written for Washington State's simulator. Run it in its folder.

womper eval exam.txt --hide-size --harmless-climb --tell-outcome --agent "python3 $PWD/wsu.py"
"""

import importlib
import json
import sys

WORDS = dict(enumerate(["forward", "left", "right", "grab", "shoot", "climb"]))

# Whatever the agent prints must not pass for an answer.
answers, sys.stdout = sys.stdout, sys.stderr
sys.path.insert(0, ".")
agent = importlib.import_module("PyAgent")

is_constructed = False
for line in sys.stdin:
    message = json.loads(line)
    if board := message.get("board"):
        if board["game"] != "classic":
            sys.exit("this agent needs --game classic")
        # Each game has a new world, so the agent must not keep what it has learnt.
        if is_constructed:
            agent.PyAgent_Destructor()
        agent.PyAgent_Constructor()
        agent.PyAgent_Initialize()
        is_constructed = True
    elif percept := message.get("percept"):
        names = ["stench", "breeze", "glitter", "bump", "scream"]
        action = agent.PyAgent_Process(*(int(percept.get(name, False)) for name in names))
        if action not in WORDS:
            sys.exit(f"Process returned {action!r}, which is not an action")
        print(WORDS[action], file=answers, flush=True)
    elif outcome := message.get("outcome"):
        agent.PyAgent_GameOver(outcome["score"])
