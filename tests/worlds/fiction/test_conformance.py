from typing import ClassVar

import pytest

from fogbench.testing import WorldConformance


@pytest.mark.slow
class TestFiction(WorldConformance):
    world = "fiction"
    options: ClassVar = {"max_steps": 6, "deaths": "continue"}
    episodes = 2
