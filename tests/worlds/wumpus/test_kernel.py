from collections import Counter

import gymnasium
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest, chisquare

from fogbench.worlds.wumpus.board import START
from fogbench.worlds.wumpus.rules import Action
from tests.adapters.kernel_check import check_against_rules

WUMPUS = "fogbench/Wumpus-v0"


@st.composite
def caves(draw):
    width, height = draw(st.sampled_from([(1, 3), (32, 1), (1, 32), (2, 7), (5, 3), (32, 32)]))
    rooms = st.tuples(st.integers(1, width), st.integers(1, height))
    beyond = rooms.filter(lambda room: room != START)
    things = {"wumpus": beyond, "gold": rooms, "pits": st.lists(beyond, max_size=3, unique=True)}
    return {"width": width, "height": height, **draw(st.fixed_dictionaries(things))}


OPTIONS = st.fixed_dictionaries(
    {
        "size": st.sampled_from([2, 3, 4, 7, 32]),
        "pit_probability": st.sampled_from([0, 0.05, 0.2, 1]),
        "gold_at_start": st.booleans(),
        "max_steps": st.integers(1, 80),
        "cave": st.none() | caves(),
    }
)


def choose(state, rng):
    return int(Action.FORWARD if rng.random() < 0.4 else rng.integers(5))


def comparable(state):
    return state._replace(outcome=None)


@settings(max_examples=40)
@given(OPTIONS, st.integers(0, 2**32))
@pytest.mark.slow
def test_the_kernel_equals_the_rules(options, seed):
    check_against_rules(WUMPUS, options, seed, choose, comparable, size=20)


def test_the_comparison_meets_every_ending():
    met = check_against_rules(WUMPUS, {"max_steps": 30}, 0, choose, comparable)
    assert met == {"gold", "fell", "eaten", "out_of_steps"}


@pytest.mark.parametrize(("gold_at_start", "pairs"), [(False, 15 * 14), (True, 15 * 15)])
def test_caves_are_drawn_as_the_rules_say(gold_at_start, pairs):
    envs = gymnasium.make_vec(WUMPUS, 8000, gold_at_start=gold_at_start)
    envs.reset(seed=0)
    envs.reset()
    drawn = [envs._batch.state(i).cave for i in range(8000)]
    assert all(cave.wumpus not in (START, cave.gold) for cave in drawn)
    assert all(cave.pits.isdisjoint({START, cave.gold}) for cave in drawn)
    counts = Counter((cave.wumpus, cave.gold) for cave in drawn)
    assert len(counts) == pairs
    assert chisquare(list(counts.values())).pvalue > 1e-3
    chances = sum(16 - len({START, cave.gold}) for cave in drawn)
    assert binomtest(sum(len(cave.pits) for cave in drawn), chances, 0.2).pvalue > 1e-3
    assert binomtest(sum(cave.wumpus in cave.pits for cave in drawn), 8000, 0.2).pvalue > 1e-3
