import copy
import pickle

import gymnasium
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence
from pettingzoo.test import parallel_api_test, parallel_seed_test

from fogbench import InputError
from fogbench.adapters import parallel_env
from tests.adapters.contract import GymnasiumContract

HIDESEEK = "fogbench/HideSeek-v0"
LEFT, RIGHT, STAY, RIGHT_TWO = 2, 3, 4, 8


class TestPacman(GymnasiumContract):
    env_id = HIDESEEK


class TestGhostAgainstGreedy(GymnasiumContract):
    env_id = HIDESEEK
    arguments = {"role": "ghost", "against": "greedy", "starts": "random"}  # noqa: RUF012


def test_the_chosen_opponent_plays():
    env = gymnasium.make(HIDESEEK, role="ghost", against="greedy", pacman_sight=0)
    env.reset(seed=0)
    steps = []
    while not (steps and steps[-1][2]):
        steps.append(env.step(STAY))
    assert len(steps) < 15
    assert steps[-1][1] == -1


@pytest.mark.parametrize("source", ["ghost/agent.py", "ghost"])
def test_a_file_or_an_isolated_folder_can_be_the_opponent(write, tmp_path, source):
    write(
        "ghost/agent.py",
        """
        class Agent:
            moves = 0

            def act(self, observation):
                self.moves += 1
                return ["left", "left"][self.moves - 1]
        """,
    )
    with gymnasium.make(HIDESEEK, against=tmp_path / source, pacman_sight=0) as env:
        env.reset(seed=0)
        assert env.step(STAY)[0]["enemy"].tolist() == [9, 9]
        with copy.deepcopy(env) as twin:
            for each in (env, twin):
                assert each.step(STAY)[0]["enemy"].tolist() == [9, 8]
                _, reward, terminated, _, info = each.step(STAY)
                assert (reward, terminated) == (1, True)
                assert "IndexError" in info["fault"]


def test_an_opponent_that_cannot_start_is_an_error_and_no_win(write):
    broken = write("broken.py", "import nowhere\nclass Agent:\n    def act(self, o): ...")
    with (
        gymnasium.make(HIDESEEK, against=broken) as env,
        pytest.raises(InputError, match="nowhere"),
    ):
        env.reset()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("options", [{}, {"starts": "random", "walls": "hidden", "max_steps": 30}])
def test_pettingzoos_own_tests_pass_without_warnings(options):
    parallel_api_test(parallel_env("hideseek", **options), num_cycles=300)
    parallel_seed_test(lambda: parallel_env("hideseek", **options))


def test_both_sides_move_at_once_until_the_capture():
    env = parallel_env("hideseek", pacman_start=(3, 1), ghost_start=(3, 8), render_mode="ansi")
    assert [env.action_space(role).n for role in env.possible_agents] == [9, 5]
    observations, _ = env.reset(seed=0)
    assert observations["pacman"]["enemy"].tolist() == [-1, -1]
    observations, rewards, *_ = env.step({"pacman": RIGHT_TWO, "ghost": LEFT})
    assert observations["pacman"]["enemy"].tolist() == [3, 7]
    assert observations["ghost"]["enemy"].tolist() == [3, 3]
    assert all(observations[role] in env.observation_space(role) for role in env.agents)
    assert "P" in env.render()

    twin = pickle.loads(pickle.dumps(env))
    last = env.step({"pacman": RIGHT_TWO, "ghost": LEFT})
    assert data_equivalence(last, twin.step({"pacman": RIGHT_TWO, "ghost": LEFT}))
    _, rewards, terminations, _, _ = last
    assert (rewards, env.agents) == ({"pacman": 1, "ghost": -1}, [])
    assert terminations == {"pacman": True, "ghost": True}
    with pytest.raises(ResetNeeded, match="after the end"):
        env.step({"pacman": STAY, "ghost": STAY})


@pytest.mark.parametrize(
    ("actions", "message"),
    [({"pacman": RIGHT}, "one action for each"), ({"pacman": 0, "ghost": 5}, "from 0 to 4")],
)
def test_bad_actions_are_refused(actions, message):
    env = parallel_env("hideseek")
    env.reset()
    with pytest.raises(InputError, match=message):
        env.step(actions)
