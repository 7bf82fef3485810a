import math
from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fogbench
from fogbench import InputError
from fogbench.worlds.hideseek.agents.knowledge import Knowledge, destinations
from fogbench.worlds.hideseek.agents.minimax import DISCOUNT, Search
from fogbench.worlds.hideseek.maze_files import COURSE
from fogbench.worlds.hideseek.options import HideSeekOptions
from fogbench.worlds.hideseek.rules import ENEMY, GHOST, PACMAN, Rules

FULL_SIGHT = {"pacman_sight": 0, "ghost_sight": 0}
QUICK_MINIMAX = "minimax,nodes=500"
cells = st.sampled_from(sorted(COURSE.distances(COURSE.pacman_start)))


def lengths(pacman, ghost, count, **options):
    games = [
        fogbench.play("hideseek", pacman, ghost, options=options, episode=number).episode
        for number in range(count)
    ]
    assert not any(game.faults for game in games)
    return [game.steps for game in games]


@pytest.mark.parametrize("walls", ["visible", "hidden"])
@pytest.mark.parametrize("starts", ["fixed", "random"])
def test_the_enemy_is_always_where_it_may_be(walls, starts):
    options = {"walls": walls, "starts": starts, "max_steps": 60}
    played = fogbench.play("hideseek", "random", "random", options=options)
    with played.settings.open_world() as world:
        for role in (PACMAN, GHOST):
            known = Knowledge(world.rules, role)
            for frame in played.frames:
                known.update(world.observe(frame.state, role))
                assert known.enemy[frame.state.position(ENEMY[role])] > 0
                assert sum(known.enemy.values()) == pytest.approx(1)


@settings(max_examples=40)
@given(cells, cells, st.sampled_from([PACMAN, GHOST]))
def test_pruning_leaves_the_minimax_value_as_it_is(me, enemy, role):
    rules, sign = Rules.of(HideSeekOptions()), 1 if role == PACMAN else -1

    def after_my_move(me, enemy, steps):
        ends = destinations(COURSE, enemy, rules.speed[ENEMY[role]])
        return min(after_both(me, end, steps + 1) for end in ends)

    def after_both(me, enemy, steps):
        if rules.caught(me, enemy):
            return sign * DISCOUNT**steps
        if steps == 3:
            return sign * math.pow(DISCOUNT, steps + COURSE.distances(me)[enemy])
        ends = destinations(COURSE, me, rules.speed[role])
        return max(after_my_move(end, enemy, steps) for end in ends)

    assert Search(rules, role, COURSE).min_value(me, enemy, 3) == after_my_move(me, enemy, 0)


@pytest.mark.parametrize("agent", ["greedy", QUICK_MINIMAX])
@pytest.mark.parametrize("walls", ["visible", "hidden"])
@pytest.mark.slow
def test_a_blind_seeker_finds_a_hider(agent, walls):
    assert max(lengths(agent, "greedy", 2, starts="random", walls=walls)) < 200


@pytest.mark.slow
def test_each_hider_outlasts_the_one_before():
    random, greedy, minimax = (
        mean(lengths("greedy", ghost, 12, starts="random", **FULL_SIGHT))
        for ghost in ("random", "greedy", "minimax")
    )
    assert random < greedy < minimax


@pytest.mark.parametrize("agent", ["random", "greedy", QUICK_MINIMAX])
def test_an_enemy_that_cannot_be_reached_is_no_fault(agent):
    assert lengths(agent, agent, 1, ghost_start="7,1", max_steps=10) == [10]


def test_a_bad_budget_is_refused():
    with pytest.raises(InputError, match="nodes cannot be"):
        fogbench.play("hideseek", "minimax,nodes=lots", "random")
