from typing import ClassVar

import pytest

from tests.adapters.contract import GymnasiumContract


@pytest.mark.slow
class TestFiction(GymnasiumContract):
    env_id = "fogbench/Fiction-v0"
    arguments: ClassVar = {"max_steps": 20}

    def test_a_command_gives_its_reward_and_the_next_valid_actions(self, make):
        env = make()
        env.reset(seed=1)
        *_, info = env.step("north")
        assert list(info["valid_actions"]) == ["east", "south", "west", "wait"]
        assert env.step("check east")[-1]["fatal"]
        observation, reward, *_ = env.step("west")
        assert (observation["room"], observation["score"], reward) == ("Cottage", 5, 5)
