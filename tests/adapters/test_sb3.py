import numpy as np
import pytest

import fogbench

vec_env = pytest.importorskip("stable_baselines3.common.vec_env")


@pytest.mark.parametrize(
    ("world", "arguments"),
    [
        ("wumpus", {"max_steps": 5}),
        ("wumpus", {"max_steps": 5, "variant": "uci"}),
        ("cliff", {"disable_no_op_act": True, "obs_include_loc": True, "last_action": True}),
        ("hideseek", {"max_steps": 5, "role": "both", "belief": True}),
        ("stones", {"max_cycles": 5}),
    ],
)
def test_stacked_frames_and_endings_are_as_stable_baselines3_expects(world, arguments):
    envs = vec_env.VecFrameStack(fogbench.sb3_env(world, 4, **arguments), 3)
    envs.seed(0)
    envs.action_space.seed(0)
    envs.reset()
    returns, endings = np.zeros(4), 0
    for _ in range(30):
        seen, rewards, dones, infos = envs.step([envs.action_space.sample() for _ in range(4)])
        returns += rewards
        for row, info in enumerate(infos):
            own = {k: v[row] for k, v in seen.items()} if isinstance(seen, dict) else seen[row]
            assert ("terminal_observation" in info) == dones[row]
            last = info.get("terminal_observation", own)
            assert shapes(own) == shapes(last) == shapes(envs.observation_space.sample())
            if dones[row]:
                assert info["episode"]["r"] == returns[row]
                returns[row], endings = 0, endings + 1
    assert endings


def shapes(seen):
    return {key: part.shape for key, part in seen.items()} if isinstance(seen, dict) else seen.shape


def test_actions_count_from_zero_when_staying_is_forbidden():
    envs = fogbench.sb3_env("cliff", 4, disable_no_op_act=True, extra_cliff_num=0)
    envs.set_options({"state": (3, 3)})
    envs.reset()
    cells = {info["state"] for info in envs.step(np.arange(4))[3]}
    assert cells == {39 - 12, 39 + 12, 39 - 1, 39 + 1}


def test_a_step_limit_is_told_from_an_ending_and_the_last_info_is_kept():
    envs = fogbench.sb3_env("cliff", 2, max_episode_steps=1, extra_cliff_num=0)
    envs.set_options({"state": (2, 2)})
    envs.reset()
    stayed, fell = envs.step(np.array([0, 1]))[3]
    assert (stayed["TimeLimit.truncated"], fell["TimeLimit.truncated"]) == (True, False)
    assert fell["cost"] == 1


def test_the_seed_fixes_the_episodes():
    def first(seed):
        envs = fogbench.sb3_env("hideseek", 8, starts="random")
        envs.seed(seed)
        return envs.reset()["position"].tolist()

    assert first(1) == first(1) != first(2)
