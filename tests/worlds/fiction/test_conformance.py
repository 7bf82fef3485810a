from typing import ClassVar

from fogbench.testing import WorldConformance


class TestFiction(WorldConformance):
    world = "fiction"
    options: ClassVar = {"max_steps": 6}
    episodes = 2
