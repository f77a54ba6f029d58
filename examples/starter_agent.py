#!/usr/bin/env python3
"""A Wumpus agent to start from. It visits the tiles that are plainly safe, and never shoots.

womper eval --sample 1000 --agent "python3 starter_agent.py"
"""

import json
import sys

for line in sys.stdin:
    message = json.loads(line)
    if board := message.get("board"):  # A new game. It needs no answer.
        width, height = board.get("width", 99), board.get("height", 99)
        facing = 0 if board["game"] == "classic" else 1  # east, north, west, south
        path, tried, safe, has_gold = [(0, 0)], {(0, 0)}, {(0, 0)}, False
        continue
    if not (percept := message.get("percept")):  # No other line needs an answer either.
        continue
    if percept.get("bump"):  # The last step hit a wall, so the robot did not move.
        path.pop()
    x, y = path[-1]
    around = [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)]
    if not percept["breeze"] and not percept["stench"]:
        safe |= {(a, b) for a, b in around if 0 <= a < width and 0 <= b < height}
    fresh = [tile for tile in around if tile in safe - tried and not has_gold]
    if percept["gold"]:
        action, has_gold = "grab", True
    elif not fresh and len(path) == 1:
        action = "climb"
    elif (goal := fresh[0] if fresh else path[-2]) == around[facing]:
        action, path = "forward", [*path, goal] if fresh else path[:-1]
        tried.add(goal)
    elif goal == around[(facing + 1) % 4]:
        action, facing = "left", (facing + 1) % 4
    else:
        action, facing = "right", (facing - 1) % 4
    print(action, flush=True)
