"""Solves one Hot Spot board, with the mistake that its argument names."""

import sys

mistake = "".join(sys.argv[1:])
rows = sys.stdin.read().split()
start = frozenset((x + y * 1j, c) for y, row in enumerate(rows) for x, c in enumerate(row) if c != ".")
WAYS = [1, -1, 1j, -1j]


def jumps(board):
    robots = dict(board)
    for (place, colour), way, over in ((r, w, o) for r in board for w in WAYS for o in [1, 2]):
        to = place + way * (over + 1)
        is_free = 0 <= to.real < 4 and 0 <= to.imag < 4 and to not in robots
        is_over = all(place + way * step in robots for step in range(1, over + 1))
        crowds = colour != "G" and any(robots.get(to + side, "G") != "G" for side in WAYS)
        crowds = crowds and mistake != "no_blue_rule"
        is_left_out = mistake == "only_over_one" and over == 2 or mistake == "only_red" and colour != "R"
        if is_free and is_over and not crowds and not is_left_out:
            yield board - {(place, colour)} | {(to, colour)}


front, seen, count = {start}, set(), 0
while front and not any((0, "R") in board for board in front):
    seen |= front
    front, count = {after for board in front for after in jumps(board)} - seen, count + 1
print(count if front else -1)
