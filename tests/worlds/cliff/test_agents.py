from collections import deque

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fogbench
from fogbench.core.world import SOLO
from fogbench.worlds.cliff.agents.lapping import HURRIED, FastestAgent, SafestAgent
from fogbench.worlds.cliff.agents.laps import LapProgress, lap_table, steps_of
from fogbench.worlds.cliff.board import FLOOR, all_layouts
from fogbench.worlds.cliff.options import CliffOptions
from fogbench.worlds.cliff.rules import Action, CliffWorld

PUBLISHED = {"extra_cliff_num": 1, "max_episode_steps": 32}


def exact_means(agent, options):
    (summary,) = fogbench.evaluate("cliff", agent, exact=True, options=options).agents
    return summary, {name: estimate.mean for name, estimate in summary.metrics.items()}


def last_state(agent_class, layout, cell, **options):
    world = CliffWorld(CliffOptions(**options))
    agent, state = agent_class(world.rules), world.start_at(frozenset(layout), cell)
    while state.outcome is None:
        state = world.step(state, {SOLO: agent.act(world.observe(state))}, None).state
    return state


@pytest.mark.parametrize(
    ("agent", "metric", "bound", "target"),
    [("fastest", "steps", 13.220, 13.25), ("safest", "cost", 0.0697, 0.081)],
)
@pytest.mark.slow
def test_every_lap_of_the_published_setting_is_near_the_bound(agent, metric, bound, target):
    summary, means = exact_means(agent, PUBLISHED)
    assert (summary.episodes, summary.faults) == (3540, 0)
    assert (means["lap"], means["fell"]) == (pytest.approx(1), 0)
    assert bound <= means[metric] <= target


def test_knowing_the_map_comes_to_the_bound():
    table, layouts = lap_table(1, HURRIED), np.arange(60)
    best = np.array([table.prices(LapProgress(cell), layouts).min(axis=0) for cell in FLOOR])
    # The exact bound is a shade lower, as it may credit its start by staying.
    assert 13.220 <= steps_of(best)[~np.eye(60, dtype=bool)].mean() < 13.223


@settings(max_examples=10)
@given(st.integers(0, 1769), st.sampled_from([39, 45, 54, 99, 113]))
def test_the_table_agrees_with_a_plain_search(index, cell):
    layout, world = all_layouts(2)[index], CliffWorld(CliffOptions())
    queue, seen = deque([world.start_at(layout, cell)]), set()
    while (state := queue.popleft()).outcome != "lap":
        key = (state.cell, tuple(map(bool, state.visits)))
        if state.outcome is None and key not in seen:
            seen.add(key)
            queue += (world.step(state, {SOLO: a}, None).state for a in list(Action)[1:])
    prices = lap_table(2, HURRIED).prices(LapProgress(cell), np.array([index]))
    assert steps_of(prices.min()) == state.steps


@pytest.mark.parametrize("agent", ["fastest", "safest"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"obs_side_len": 3, "disable_no_op_act": True},
        {"obs_side_len": 9, "obs_include_loc": True, "obs_include_past_actions_num": 3},
        {"obs_side_len": 1, "obs_include_loc": True, "extra_cliff_num": 0},
    ],
)
@pytest.mark.slow
def test_they_finish_under_other_options(agent, options):
    (summary,) = fogbench.evaluate("cliff", agent, n=60, options=options, jobs=1).agents
    assert summary.metrics["lap"].mean == 1


def test_blind_they_have_no_faults():
    options = {"obs_side_len": 1, "extra_cliff_num": 1}
    result = fogbench.evaluate("cliff", ["fastest", "safest"], n=5, options=options, jobs=1)
    assert [agent.faults for agent in result.agents] == [0, 0]


@pytest.mark.parametrize("agent_class", [FastestAgent, SafestAgent])
def test_shut_in_a_corner_they_do_not_jump(agent_class):
    assert last_state(agent_class, [27, 38], 26).outcome == "out_of_steps"


def test_exact_evaluation_counts_falls_and_faults():
    class GoesUp:
        def act(self, observation):
            return "up"

    class GivesUp:
        def act(self, observation):
            raise RuntimeError

    _, means = exact_means(GoesUp, {"extra_cliff_num": 0})
    # Six columns of 8 cells, and two with 3 cells on each side of the centre.
    assert means["steps"] == pytest.approx((6 * sum(range(9)) + 4 * sum(range(4))) / 60)
    _, means = exact_means(GivesUp, {"extra_cliff_num": 0, "version": "v0"})
    assert means == pytest.approx({"return": -100, "steps": 1, "cost": 1, "lap": 0, "fell": 1})
