from collections import Counter
from hashlib import sha256
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fogbench import InputError, play
from fogbench.core.faults import InvalidAction
from fogbench.core.options import read_options
from fogbench.core.world import SOLO
from fogbench.worlds.stones import Action, Land
from fogbench.worlds.stones.actions import RelativeAction, read_action
from fogbench.worlds.stones.land import distance
from fogbench.worlds.stones.land_generator import drawn_land
from fogbench.worlds.stones.options import StonesOptions
from fogbench.worlds.stones.rules import State, StonesWorld, objection

STRIP = drawn_land("###~M")


def world_of(**options):
    return StonesWorld(read_options(StonesOptions, options))


def scripted(*actions):
    class Scripted:
        def act(self, view):
            return actions[view.cycle] if view.cycle < len(actions) else "stay"

    return Scripted


def play_strip(*actions, **options):
    options = {"land": STRIP, "schedule": [[0, 2, 1], [4, 2, 1]], **options}
    return play("stones", scripted(*actions), options=options).episode


KILL = (
    *("pick(2,1)", "move_east", ("move", 3, 1), Action("drop", (4, 1))),
    *("pick_west", "move(4, 1)", RelativeAction.DROP_EAST),
)


def test_a_stone_on_the_monster_ends_the_trial_at_one_point_a_cycle():
    episode = play_strip(*KILL)
    assert episode.outcome == "killed"
    assert episode.metrics == {"return": -7, "steps": 7, "killed": 1, "dropped": 2}


@pytest.mark.parametrize(("limit", "outcome"), [(7, "killed"), (6, "out_of_cycles")])
def test_a_kill_in_the_last_cycle_counts(limit, outcome):
    assert play_strip(*KILL, max_cycles=limit).outcome == outcome


@pytest.mark.parametrize(
    ("actions", "reason"),
    [
        (["move(3,1)"], "not next to"),
        (["move(2,2)"], "not next to"),
        (["move_north"], "is water"),
        (["pick(1,2)"], "no stone there"),
        (["move(2,1)", "pick(2,1)"], "stands on that cell"),
        (["pick(2,1)", "stay", "stay", "stay", "pick(2,1)"], "already holds"),
        (["drop(1,2)"], "holds no stone"),
        (["pick(2,1)", "drop(2,1)"], "not water"),
        (["pick(2,1)", "drop(5,1)"], "not next to"),
        (["pick(2,1)", "drop(1,2)", "stay", "stay", "pick(2,1)", "drop(1,2)"], "not water"),
    ],
)
def test_a_breach_is_a_fault_that_scores_as_running_out_of_cycles(actions, reason):
    episode = play_strip(*actions)
    (fault,) = episode.faults
    assert (fault.kind, fault.step) == ("invalid_action", len(actions))
    assert reason in fault.message
    assert f"cycle {len(actions) - 1}" in fault.message
    assert (episode.metrics["return"], episode.steps, episode.metrics["killed"]) == (-100, 100, 0)


@pytest.mark.parametrize(
    "answer",
    [None, 13, True, (), "jump(1,1)", ("move", 1.5, 1), Action("move", "ab"), Action("x", (1, 1))],
)
def test_what_is_no_action_is_refused(answer):
    with pytest.raises(InvalidAction, match="is not an action"):
        read_action(answer)


def test_a_number_too_long_to_write_is_refused():
    huge = 10**5000
    for answer in (huge, ("move", huge, 1), Action("move", (1, -huge))):
        with pytest.raises(InvalidAction, match="is not an action"):
            read_action(answer)


def test_an_attempt_is_discarded_on_water_on_a_stone_and_on_the_agent():
    attempts = [[0, 3, 1], [0, 4, 1], [0, 1, 1], [0, 3, 1], [0, 2, 1]]
    assert world_of(land=STRIP, schedule=attempts).start(Random(0)).stones == ((3, 1), (2, 1))


def test_an_empty_schedule_spawns_nothing():
    world = world_of(schedule=[], spawn_probability=1)
    assert not any(world.start(Random(seed)).stones for seed in range(20))


def test_two_attempts_are_spread_over_ten_by_ten_cells():
    world, rng = world_of(land=STRIP, spawn_probability=0.5), Random(0)
    spawned = Counter(stone for _ in range(40_000) for stone in world.start(rng).stones)
    assert spawned.keys() == {(2, 1), (3, 1)}
    assert all(count == pytest.approx(400, rel=0.15) for count in spawned.values())


def test_the_spawning_area_widens_to_cover_the_land():
    land = Land(((1, 1), (-3, 1), (1, 14)), monster=(40, 40))
    world, rng = world_of(land=land, spawn_probability=1), Random(0)
    assert world.rules.spawn_area() == (range(-3, 10), range(15))
    assert {s for _ in range(2_000) for s in world.start(rng).stones} == {(-3, 1), (1, 14)}


def test_stones_are_seen_under_the_view_distance_oldest_first():
    state = State(0, (1, 1), False, ((6, 5), (6, 6), (2, 1)), ())
    assert world_of().observe(state).stones == ((6, 5), (2, 1))
    assert world_of(view_distance=2).observe(state).stones == ((2, 1),)


@given(st.integers(0, 1000), st.lists(st.sampled_from(RelativeAction), max_size=80))
def test_any_legal_play_keeps_the_rules_and_never_changes_the_attempts(seed, wishes):
    world, rng, idle_rng = world_of(spawn_probability=1), Random(seed), Random(seed)
    state, idle, land = world.start(rng), world.start(idle_rng), world.rules.land
    for wish in wishes:
        if objection(land, state, wish.taken_at(state.at)):
            continue
        before, state = state, world.step(state, {SOLO: wish}, rng).state
        idle = world.step(idle, {SOLO: RelativeAction.STAY}, idle_rng).state
        assert rng.getstate() == idle_rng.getstate()
        assert distance(before.at, state.at) <= 1
        assert state.at in land.dry or state.at in state.dropped
        assert len(land.dry.intersection(state.stones)) == len(state.stones)
        assert len(set(state.dropped) - land.dry) == len(state.dropped)


def test_the_picture_shows_a_role_only_what_it_sees():
    world = world_of(land=drawn_land("####~~M"), view_distance=3)
    state = State(3, (1, 1), True, ((2, 1), (4, 1)), ((5, 1),))
    assert world.picture(state) == "1 @ o # o = ~ M\n  1 2 3 4 5 6 7\nAt (1,1), holding a stone"
    assert world.picture(state, SOLO).startswith("1 @ o # # = ~ M\n")


def test_a_land_comes_from_a_file_or_a_seed_but_not_both():
    assert world_of(land_seed=1).rules.land == world_of(land_seed=1).rules.land
    assert world_of(land_seed=1).rules.land != world_of(land_seed=2).rules.land
    with pytest.raises(InputError, match="Set one"):
        world_of(land=STRIP, land_seed=1)


def test_golden_playthrough(traced):
    episode, trace = traced("bdi")
    assert (episode.outcome, episode.steps) == ("killed", 74)
    assert sha256(trace.encode()).hexdigest()[:16] == "3f0e90677b74afb9"
