from typing import ClassVar

from fogbench.testing import WorldConformance


class TestWumpus(WorldConformance):
    world = "wumpus"


class TestLargerWumpus(WorldConformance):
    world = "wumpus"
    options: ClassVar = {"size": 6, "gold_at_start": True, "max_steps": 40}


class TestUciTournament(WorldConformance):
    world = "wumpus"
    options: ClassVar = {"variant": "uci", "size": "tournament", "max_steps": 60}
