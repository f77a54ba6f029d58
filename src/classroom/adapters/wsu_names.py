"""Stands in for Action.py, Orientation.py and Percept.py of Washington State's simulator."""

GOFORWARD, TURNLEFT, TURNRIGHT, GRAB, SHOOT, CLIMB = range(6)
RIGHT, UP, LEFT, DOWN = range(4)


class Percept:
    stench = breeze = glitter = bump = scream = False

    def set_percept(self, *signals: bool) -> None:
        self.stench, self.breeze, self.glitter, self.bump, self.scream = signals
