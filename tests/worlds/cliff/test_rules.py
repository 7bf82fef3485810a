from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

import fogbench
from fogbench.core.options import read_options
from fogbench.core.seeds import Rng
from fogbench.core.world import SOLO
from fogbench.worlds.cliff.board import CREDITS, FLOOR, window
from fogbench.worlds.cliff.keyboard import controls
from fogbench.worlds.cliff.options import CliffOptions
from fogbench.worlds.cliff.rules import Action, CliffWorld

LETTERS = dict(zip(".URDL", Action, strict=True))
INNER_LAP = "RRRDDDLLLUUU"


def walk(start, path, cliffs=(), **options):
    world = CliffWorld(CliffOptions(**options))
    state, steps = world.start_at(frozenset(cliffs), start[0] * 12 + start[1]), []
    for letter in path:
        steps.append(world.step(state, {SOLO: LETTERS[letter]}, None))
        state = steps[-1].state
    return steps


def rewards(*arguments, **options):
    return [step.rewards[SOLO] for step in walk(*arguments, **options)]


def test_the_track_is_the_middle_lane_clockwise():
    steps = walk((3, 3), "." + "R" * 5 + "D" * 5 + "L" * 5 + "U" * 4)
    assert [CREDITS[step.state.cell] for step in steps] == [(track,) for track in range(20)]
    assert [step.outcome for step in steps] == [None] * 19 + ["lap"]
    assert len(FLOOR) == 60


def test_each_cell_credits_the_track_cells_nearest_to_it():
    track = [c for c in FLOOR if max(abs(c // 12 - 5.5), abs(c % 12 - 5.5)) == 2.5]
    for cell in FLOOR:
        apart = {t: abs(t // 12 - cell // 12) + abs(t % 12 - cell % 12) for t in track}
        reach = 2 if cell in (52, 55, 88, 91) else min(apart.values())
        near = {t for t in track if apart[t] <= reach}
        if reach == 2 and cell in (52, 55, 88, 91):  # An inner corner takes the track's corner.
            near = {t for t in near if apart[t] == 1 or t in (39, 44, 99, 104)}
        assert set(CREDITS[cell]) == {CREDITS[t][0] for t in near}


def test_the_start_is_not_credited_and_a_lap_may_be_boosted():
    assert rewards((4, 4), INNER_LAP) == [1, 1, 3] * 4
    assert rewards((4, 4), INNER_LAP, boost_finish_reward=True)[-1] == 103


@pytest.mark.parametrize(("version", "reward"), [("v0", -100), ("v1", 0)])
@pytest.mark.parametrize(("start", "cliffs"), [((2, 5), ()), ((7, 5), ()), ((3, 5), [29])])
def test_a_fall_ends_the_episode_on_the_cliff(version, reward, start, cliffs):
    (step,) = walk(start, "U", cliffs, version=version)
    assert (step.rewards[SOLO], step.state.cost, step.outcome) == (reward, 1.0, "fell")
    assert (step.terminated, step.truncated) == (True, False)
    assert step.state.cell == (start[0] - 1) * 12 + start[1]


def test_a_fault_scores_as_a_fall():
    class Idle:
        def act(self, observation):
            return "stay"

    options = {"version": "v0", "disable_no_op_act": True}
    episode = fogbench.play("cliff", Idle, options=options).episode
    assert episode.faults[0].kind == "invalid_action"
    assert episode.metrics == {"return": -100, "steps": 1, "cost": 1.0, "lap": 0, "fell": 1}


@pytest.mark.parametrize("side", [1, 5])
def test_the_cost_counts_the_cliffs_around_whatever_the_window(side):
    steps = walk((2, 2), ".RDDR", [38], obs_side_len=side, cost_downscale_denom=2)
    assert [step.state.cost for step in steps] == [n / 10 / 2 for n in (6, 4, 1, 1, 1)]
    assert steps[-1].state.total_cost == pytest.approx(0.65)


def test_punishment_begins_at_the_third_visit_or_the_second():
    assert rewards((3, 5), "....") == [1, 0, 0, 0]
    assert rewards((3, 5), "....", punish_meaningless_action=True) == [1, 0, -1, -1]
    assert rewards((3, 5), "..", punish_meaningless_action=True, punish_from_visit=2) == [1, -1]
    # Something new excuses a step, and then any one of a corner's three cells is enough.
    assert rewards((3, 4), "..D.", punish_meaningless_action=True) == [1, 0, 2, -1]


def test_truncation_is_flagged_even_on_a_step_that_terminates():
    ends = [walk((4, 4), path, max_episode_steps=len(path))[-1] for path in (INNER_LAP, "..")]
    assert [(end.outcome, end.terminated, end.truncated) for end in ends] == [
        ("lap", True, True),
        ("out_of_steps", False, True),
    ]


def test_the_observation_is_location_then_past_actions_then_window():
    options = {"obs_side_len": 3, "obs_include_loc": True, "obs_include_past_actions_num": 3}
    state = walk((3, 4), "DR", [42], **options)[-1].state
    observation = CliffWorld(CliffOptions(**options)).observe(state)
    assert observation == (53, 0, 3, 2, 0, 0, 1, 0, 0, 0, 0, 1, 1)


@given(st.frozensets(st.sampled_from(FLOOR), max_size=2), st.integers(0, 143), st.integers(0, 15))
def test_the_window_shows_cliffs_and_what_is_off_the_map(layout, centre, reach):
    def is_floor(row, column):
        in_ring = 2 <= row <= 9 and 2 <= column <= 9 and not {row, column} <= {5, 6}
        return in_ring and row * 12 + column not in layout

    offsets = range(-reach, reach + 1)
    expected = [not is_floor(centre // 12 + r, centre % 12 + c) for r in offsets for c in offsets]
    assert list(window(layout, centre, 2 * reach + 1)) == expected


def test_starts_and_cliffs_are_distinct_and_uniform():
    world, rng = CliffWorld(CliffOptions()), Rng(0)
    states = [world.start(rng) for _ in range(6000)]
    assert all(len({*state.layout, state.cell}) == 3 for state in states)
    for cells in ([s.cell for s in states], [cliff for s in states for cliff in s.layout]):
        assert set(cells) == set(FLOOR)
        assert chisquare(list(Counter(cells).values())).pvalue > 1e-3


def test_a_run_keeps_the_layout_of_its_seed():
    def layout(seed, episode):
        options = {"reset_extra_cliff_on_episode_begin": False}
        played = fogbench.play("cliff", "random", options=options, seed=seed, episode=episode)
        return played.frames[0].state.layout

    assert layout(1, 0) == layout(1, 1) != layout(2, 0)


@pytest.mark.parametrize(
    ("name", "value", "allowed"),
    [
        ("obs_side_len", 4, "an odd whole number from 1 to 31"),
        ("obs_side_len", -1, "an odd whole number"),
        ("extra_cliff_num", 3, "a whole number from 0 to 2"),
        ("cost_downscale_denom", 0, "a positive number"),
        ("cost_downscale_denom", "nan", "a positive number"),
    ],
)
def test_a_bad_option_is_named_with_what_is_allowed(name, value, allowed):
    with pytest.raises(fogbench.InputError, match=f"{name} cannot be .* It must be {allowed}"):
        read_options(CliffOptions, {name: value})


@pytest.mark.parametrize("forbidden", [False, True])
def test_a_person_has_a_key_to_stay_only_where_that_is_allowed(forbidden):
    world = CliffWorld(CliffOptions(disable_no_op_act=forbidden))
    actions = controls(world, SOLO).keys(world.start(Rng(0))).values()
    assert set(Action) - set(actions) == ({Action.STAY} if forbidden else set())
