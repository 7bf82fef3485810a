from typing import ClassVar

from fogbench.testing import WorldConformance


class TestStones(WorldConformance):
    world = "stones"


class TestGeneratedLandWithASchedule(WorldConformance):
    world = "stones"
    options: ClassVar = {"land_seed": 3, "schedule": [[0, 1, 2], [4, 2, 1]], "max_cycles": 20}
