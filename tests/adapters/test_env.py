import gymnasium
import numpy as np
import pytest
from gymnasium import wrappers
from gymnasium.utils.env_checker import data_equivalence

from fogbench import InputError
from fogbench.adapters import CostInStep
from tests.adapters.contract import GymnasiumContract, rollout

CLIFF, WUMPUS = "CliffCircular-v1", "fogbench/Wumpus-v0"
STAY, LEFT_TURN = 0, 1


class TestCliff(GymnasiumContract):
    env_id = CLIFF


class TestCliffV0WithEveryOptionChanged(GymnasiumContract):
    env_id = "fogbench/CliffCircular-v0"
    arguments = {  # noqa: RUF012
        "reset_extra_cliff_on_episode_begin": False,
        "obs_side_len": 3,
        "obs_include_loc": True,
        "obs_include_past_actions_num": 2,
        "disable_no_op_act": True,
        "punish_meaningless_action": True,
        "boost_finish_reward": True,
    }


class TestWumpus(GymnasiumContract):
    env_id = WUMPUS


def idle_length(env, action):
    env.reset(seed=0)
    return next(step for step in range(1, 3000) if env.step(action)[3])


@pytest.mark.parametrize(
    ("env_id", "action", "arguments", "length"),
    [
        (CLIFF, STAY, {}, 128),
        (CLIFF, STAY, {"max_episode_steps": 100}, 100),
        (CLIFF, STAY, {"max_episode_steps": 300}, 300),
        (WUMPUS, LEFT_TURN, {}, 1000),
        (WUMPUS, LEFT_TURN, {"max_steps": 1500}, 1500),
        (WUMPUS, LEFT_TURN, {"max_episode_steps": 1500}, 1500),
        (WUMPUS, LEFT_TURN, {"max_episode_steps": 9, "max_steps": 7}, 7),
        (WUMPUS, LEFT_TURN, {"max_episode_steps": 7, "max_steps": 9}, 7),
    ],
)
@pytest.mark.slow
def test_the_step_limit_is_the_one_asked_for(env_id, action, arguments, length):
    env = gymnasium.make(env_id, **arguments)
    assert idle_length(env, action) == length
    assert idle_length(env.unwrapped, action) == length
    assert idle_length(gymnasium.make(env.spec), action) == length
    for mode in ("sync", None):
        envs = gymnasium.make_vec(env_id, 1, mode, **arguments)
        assert idle_length(envs, [action]) == length


def test_a_limit_of_minus_one_lifts_it():
    env = gymnasium.make(CLIFF, max_episode_steps=-1)
    env.reset(seed=0)
    assert not any(env.step(STAY)[3] for _ in range(500))


@pytest.mark.parametrize("action", [2, np.int8(2), np.array(2), np.array([2]), [2]])
def test_an_action_may_come_in_any_form_that_policies_give(action):
    env = gymnasium.make(CLIFF, extra_cliff_num=0)
    env.reset(options={"state": 39})
    assert env.step(action)[4]["state"] == 40


@pytest.mark.parametrize("action", [5, -1, 1.0, True, "up", None, [1, 2], [], [[1], 2], 2**70])
def test_a_bad_action_is_refused_and_takes_no_step(action):
    env = gymnasium.make(CLIFF, max_episode_steps=2, disable_env_checker=True)
    env.reset(seed=0)
    with pytest.raises(InputError, match=r"action cannot be .* from 0 to 4"):
        env.step(action)
    assert not env.step(STAY)[3]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"extra_cliffs_num": 1}, "Did you mean 'extra_cliff_num'"),
        ({"max_episode_steps": 0}, "max_episode_steps cannot be 0"),
        ({"role": "ghost"}, "Unknown role in .*: 'ghost'"),
        ({"against": "random"}, "only one role"),
        ({"render_mode": "film"}, "human, ansi, rgb_array"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*not in the possible render_modes")
def test_a_bad_argument_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        gymnasium.make(CLIFF, **arguments)


def test_the_generator_that_a_user_sets_is_the_source_of_chance():
    starts = []
    for seed in (1, 1, 2):
        env = gymnasium.make(CLIFF)
        env.reset()
        env.np_random = np.random.default_rng(seed)
        starts.append([env.reset()[1]["state"] for _ in range(10)])
    assert starts[0] == starts[1] != starts[2]


def test_workers_that_are_spawned_give_the_same_episodes():
    results = []
    for mode, settings in (("sync", {}), ("async", {"context": "spawn"})):
        envs = gymnasium.make_vec(CLIFF, 1, mode, settings, max_episode_steps=3)
        results.append([envs.reset(seed=0), *(envs.step([STAY]) for _ in range(5))])
        envs.close()
    assert data_equivalence(*results)


def test_the_standard_wrappers_stack():
    env = wrappers.RecordEpisodeStatistics(gymnasium.make(CLIFF))
    env = wrappers.FrameStackObservation(wrappers.TimeAwareObservation(env), 3)
    env = wrappers.NormalizeObservation(wrappers.FlattenObservation(env))
    env = wrappers.Autoreset(wrappers.NormalizeReward(env))
    env.reset(seed=0)
    env.action_space.seed(0)
    steps = [env.step(env.action_space.sample()) for _ in range(200)]
    assert {step[0].shape for step in steps} == {(3 * 26,)}
    assert sum("episode" in step[4] for step in steps) == sum(step[2] for step in steps) > 3


def test_the_cost_wrapper_gives_safety_gymnasiums_order():
    env = CostInStep(gymnasium.make(CLIFF, extra_cliff_num=0, max_episode_steps=2))
    env.reset(options={"state": (3, 3)})
    assert env.step(1)[1:5] == (1.0, 0.06, False, False)
    assert env.step(1)[1:5] == (0.0, 1.0, True, True)


def test_the_cost_wrapper_refuses_a_world_without_costs():
    env = CostInStep(gymnasium.make(WUMPUS))
    env.reset()
    with pytest.raises(InputError, match="no cost"):
        env.step(LEFT_TURN)


def test_every_action_is_legal_in_a_world_without_a_mask():
    env = gymnasium.make(WUMPUS)
    env.reset()
    assert env.get_wrapper_attr("action_masks")().tolist() == [True] * 5


def test_wumpus_gives_its_senses_and_payoffs():
    cave = {"width": 3, "height": 2, "wumpus": [3, 1], "gold": [2, 1], "pits": [[1, 2]]}
    env = gymnasium.make(WUMPUS, cave=cave)
    assert env.reset()[0].tolist() == [1, 0, 0, 0, 0]
    steps = [env.step(action) for action in (0, 4, 3)]
    assert [(step[0].tolist(), *step[1:3]) for step in steps] == [
        ([0, 1, 1, 0, 0], -1, False),
        ([0, 0, 1, 0, 1], -10, False),
        ([0, 0, 1, 0, 0], 1000, True),
    ]


def test_rgb_array_shows_the_state():
    env = gymnasium.make(CLIFF, render_mode="rgb_array_list", extra_cliff_num=0)
    env.reset(options={"state": 39})
    env.step(2)
    before, after = env.render()
    assert (before.dtype, before.shape[2], before.shape) == (np.uint8, 3, after.shape)
    assert (before != after).any()


def test_each_human_window_shows_its_own_world(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    import pygame

    modes = ("human", "human", "rgb_array")
    shown, other, twin = envs = [gymnasium.make(CLIFF, render_mode=mode) for mode in modes]
    for env in envs:
        env.metadata["render_fps"] = 1000
        env.reset(seed=0)
    other.close()
    for env in (shown, twin):
        rollout(env, 3)
    surface = shown.unwrapped._simulation.renderer._window._window.get_surface()
    assert (pygame.surfarray.array3d(surface).swapaxes(0, 1) == twin.render()).all()
    shown.close()


def test_a_folder_of_files_is_refused_with_the_remedy(write):
    cave = write("caves/one.txt", "size 4\nwumpus 3 3\ngold 2 2")
    with pytest.raises(InputError, match=r"one file and not a folder.*such as one\.txt"):
        gymnasium.make(WUMPUS, cave=cave.parent)
