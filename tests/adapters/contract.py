"""What every Gymnasium id must do. A world's tests inherit it."""

import copy
import pickle
import warnings

import gymnasium
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence

import fogbench  # noqa: F401


def rollout(env, steps, seed=5):
    """What some random steps give, with a reset after each end."""
    env.action_space.seed(seed)
    results = []
    for _ in range(steps):
        results.append(env.step(env.action_space.sample()))
        if results[-1][2] or results[-1][3]:
            results.append(env.reset())
    return results


class GymnasiumContract:
    env_id: str

    @pytest.fixture
    def arguments(self):
        """For `gymnasium.make`. Override it with a fixture or a dict."""
        return {}

    @pytest.fixture
    def make(self, request, monkeypatch):
        monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
        given = self.arguments
        given = given if isinstance(given, dict) else request.getfixturevalue("arguments")
        made = []

        def make_env(**more):
            made.append(gymnasium.make(self.env_id, **{**given, **more}))
            return made[-1]

        make_env.arguments = given
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            warnings.filterwarnings("ignore", ".*is out of date. You should consider upgrading")
            yield make_env
        for env in made:
            env.close()

    def test_check_env_passes_without_warnings(self, make):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            check_env(make().unwrapped)
        assert [str(w.message) for w in caught if "is out of date" not in str(w.message)] == []

    def test_the_same_seed_gives_the_same_episodes(self, make):
        first, second = make(), make()
        assert data_equivalence(first.reset(seed=3), second.reset(seed=3), exact=True)
        assert data_equivalence(rollout(first, 30), rollout(second, 30), exact=True)

    @pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
    def test_a_copy_goes_on_as_the_original_does(self, make, clone):
        env = make()
        clone(env).close()
        env.reset(seed=3)
        rollout(env, 4, seed=1)
        with clone(env) as twin:
            assert data_equivalence(rollout(env, 30), rollout(twin, 30), exact=True)

    def test_a_step_is_refused_before_the_start_and_after_the_end(self, make):
        env = make(max_episode_steps=2)
        env.action_space.seed(0)
        with pytest.raises(ResetNeeded, match="reset"):
            env.step(env.action_space.sample())
        env.reset(seed=0)
        if not any(env.step(env.action_space.sample())[2:4]):
            assert env.step(env.action_space.sample())[3]
        with pytest.raises(ResetNeeded, match="after the end"):
            env.step(env.action_space.sample())

    def test_sync_and_async_vectors_agree(self, make):
        results = []
        for mode in ("sync", "async"):
            envs = gymnasium.make_vec(self.env_id, 2, mode, max_episode_steps=4, **make.arguments)
            envs.action_space.seed(0)
            results.append([envs.reset(seed=0)])
            results[-1] += [envs.step(envs.action_space.sample()) for _ in range(12)]
            assert results[-1][-1][0] in envs.observation_space
            envs.close()
        assert data_equivalence(*results)
