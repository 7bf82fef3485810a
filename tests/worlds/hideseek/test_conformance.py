from typing import ClassVar

from fogbench.testing import WorldConformance


class TestHideSeek(WorldConformance):
    world = "hideseek"


class TestHiddenWallsAndRandomStarts(WorldConformance):
    world = "hideseek"
    agent = "greedy"
    episodes = 2
    options: ClassVar = {"maze": "figure", "walls": "hidden", "starts": "random", "max_steps": 20}
