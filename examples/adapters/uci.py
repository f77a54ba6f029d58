"""Plays a MyAI.py that was written for UC Irvine's simulator. Run it in the agent's folder.

womper eval exam.txt --hide-size --harmless-climb --agent "python3 $PWD/uci.py"
"""

import importlib
import json
import sys

WORDS = {"TURN_LEFT": "left", "TURN_RIGHT": "right"}

# Whatever the agent prints must not pass for an answer.
answers, sys.stdout = sys.stdout, sys.stderr
sys.path[:0] = [".", "src"]
new_agent = importlib.import_module("MyAI").MyAI

for line in sys.stdin:
    message = json.loads(line)
    if board := message.get("board"):
        if board["game"] != "classic":
            sys.exit("this agent needs --game classic")
        agent = new_agent()
    elif percept := message.get("percept"):
        names = ["stench", "breeze", "glitter", "bump", "scream"]
        action = agent.getAction(*(percept.get(name, False) for name in names))
        if not hasattr(action, "name"):
            sys.exit(f"getAction returned {action!r}, which is not an action")
        print(WORDS.get(action.name, action.name.lower()), file=answers, flush=True)
