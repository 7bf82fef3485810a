from collections import Counter

import gymnasium
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

from fogbench import InputError
from fogbench.worlds.cliff.board import FLOOR, SIDE, is_cliff
from fogbench.worlds.cliff.rules import MOVES, Action
from tests.adapters.kernel_check import check_against_rules

CLIFF = "CliffCircular-v1"
# Each size of observation compiles a kernel, so these few stand for all.
OBSERVATIONS = [
    {},
    {"obs_side_len": 1, "obs_include_past_actions_num": 10},
    {"obs_side_len": 3, "obs_include_loc": True, "obs_include_past_actions_num": 1},
    {"obs_side_len": 23},
]
RULES = st.fixed_dictionaries(
    {
        "version": st.sampled_from(["v0", "v1"]),
        "extra_cliff_num": st.integers(0, 2),
        "reset_extra_cliff_on_episode_begin": st.booleans(),
        "disable_no_op_act": st.booleans(),
        "cost_downscale_denom": st.floats(0.01, 100),
        "punish_meaningless_action": st.booleans(),
        "punish_from_visit": st.integers(2, 3),
        "boost_finish_reward": st.booleans(),
        "max_episode_steps": st.integers(1, 60),
    }
)


def mostly_clockwise(first_action):
    def choose(state, rng):
        down, right = (coordinate - 5.5 for coordinate in divmod(state.cell, SIDE))
        if abs(down) > abs(right) or down == right:
            onward = Action.RIGHT if down < 0 else Action.LEFT
        else:
            onward = Action.DOWN if right > 0 else Action.UP
        if rng.random() < 0.25 or is_cliff(state.layout, state.cell + MOVES[onward]):
            return int(rng.integers(first_action, 5))
        return int(onward)

    return choose


def comparable(state):
    visits = tuple(min(count, 2) for count in state.visits)
    return state._replace(visits=visits, total_cost=0.0, outcome=None)


@settings(max_examples=30)
@given(RULES, st.sampled_from(OBSERVATIONS), st.integers(0, 2**32))
@pytest.mark.slow
def test_the_kernel_equals_the_rules(rules, observation, seed):
    choose = mostly_clockwise(int(rules["disable_no_op_act"]))
    check_against_rules(CLIFF, rules | observation, seed, choose, comparable, steps=40)


@pytest.mark.parametrize("observation", OBSERVATIONS)
def test_the_comparison_meets_every_ending(observation):
    options = {"max_episode_steps": 30, "boost_finish_reward": True, **observation}
    met = check_against_rules(CLIFF, options, 0, mostly_clockwise(0), comparable)
    assert met == {"lap", "fell", "out_of_steps"}


@pytest.mark.parametrize("keeps", [False, True])
@pytest.mark.parametrize("cliffs", [0, 1, 2])
def test_starts_and_layouts_are_uniform(cliffs, keeps):
    arguments = {"extra_cliff_num": cliffs, "reset_extra_cliff_on_episode_begin": not keeps}
    envs = gymnasium.make_vec(CLIFF, 40_000, **arguments)
    envs.reset(seed=1)
    worlds = envs._batch._worlds
    drawn = [worlds.cell, worlds.first_cliff, worlds.second_cliff][: cliffs + 1]
    assert set(np.concatenate(drawn).tolist()) == set(FLOOR)
    for index in range(1, len(drawn)) if cliffs else ():
        for other in drawn[:index]:
            pairs = Counter(zip(other.tolist(), drawn[index].tolist(), strict=True))
            assert all(first != second for first, second in pairs)
            assert chisquare([*pairs.values(), *[0] * (60 * 59 - len(pairs))]).pvalue > 1e-3
    assert chisquare(list(Counter(worlds.cell.tolist()).values())).pvalue > 1e-3


def test_each_world_keeps_the_layout_of_the_first_seed():
    envs = gymnasium.make_vec(CLIFF, 20, reset_extra_cliff_on_episode_begin=False)

    def layouts():
        return [envs._batch.state(i).layout for i in range(20)]

    starts = envs.reset(seed=1)[1]["state"]
    first = layouts()
    assert len(set(first)) > 15
    envs.reset(seed=2, options={"extra_cliffs": [26]})
    assert set(layouts()) == {frozenset([26])}
    for _ in range(12):
        envs.step(np.full(20, Action.UP))
    assert layouts() == first
    assert (envs.reset(seed=1)[1]["state"] == starts).all()


@pytest.mark.parametrize("size", [1, 2, 300])
def test_a_start_can_be_chosen_for_all_or_for_each(size):
    envs = gymnasium.make_vec(CLIFF, size)
    assert set(envs.reset(options={"state": np.array([3, 4])})[1]["state"]) == {40}
    assert all(40 not in envs._batch.state(i).layout for i in range(size))
    cells = envs.reset(seed=0)[1]["state"]
    assert (envs.reset(options={"state": cells})[1]["state"] == cells).all()
    pairs = [divmod(cell, SIDE) for cell in cells]
    assert (envs.reset(options={"state": pairs})[1]["state"] == cells).all()
    for bad in (65, [[1], 2], ["a"] * size, [None] * size, [65] * size):
        with pytest.raises(InputError, match="state cannot be"):
            envs.reset(options={"state": bad})


def test_staying_is_refused_when_it_is_disabled():
    envs = gymnasium.make_vec(CLIFF, 2, disable_no_op_act=True)
    envs.reset()
    with pytest.raises(InputError, match="from 1 to 4"):
        envs.step([1, 0])
