"""Stands in for Agent.py of UC Irvine's simulator."""

from enum import Enum


class Agent:
    Action = Enum("Action", "TURN_LEFT TURN_RIGHT FORWARD SHOOT GRAB CLIMB")
