from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fogbench
from fogbench.core.seeds import Rng
from fogbench.core.world import SOLO
from fogbench.worlds.wumpus.board import NORTH, SOUTH, START, Board, Cave
from fogbench.worlds.wumpus.options import WumpusOptions
from fogbench.worlds.wumpus.rules import Action, WumpusWorld

TEXTBOOK = Cave(Board(4, 4), wumpus=(1, 3), gold=(2, 3), pits=frozenset({(3, 1), (3, 3), (4, 4)}))
BY_LETTER = {name[0]: action for name, action in Action.__members__.items()}


def walk(letters, cave=TEXTBOOK, **options):
    """The last transition, the senses after it, and every payoff."""
    world = WumpusWorld(WumpusOptions(cave=cave, **options))
    state, payoffs = world.start(Rng(0)), []
    for letter in letters:
        transition = world.step(state, {SOLO: BY_LETTER[letter]}, Rng(0))
        state = transition.state
        payoffs.append(transition.rewards[SOLO])
    senses = {name for name, felt in world.observe(state)._asdict().items() if felt}
    return transition, senses, payoffs


@pytest.mark.parametrize(
    ("letters", "senses", "payoffs", "outcome"),
    [
        ("F", {"breeze"}, [-1], None),
        ("FF", set(), [-1, -1000], "fell"),
        ("LF", {"stench"}, [-1, -1], None),
        ("LFF", set(), [-1, -1, -1000], "eaten"),
        ("RF", {"bump"}, [-1, -1], None),
        ("RFL", set(), [-1, -1, -1], None),
        ("G", set(), [-1], None),
        ("S", set(), [-10], None),
        ("LS", {"scream"}, [-1, -10], None),
        ("LSS", set(), [-1, -10, -10], None),
        ("LSFF", set(), [-1, -10, -1, -1], None),
        ("FLFF", {"breeze", "stench", "glitter"}, [-1, -1, -1, -1], None),
        ("FLFFG", {"breeze", "stench", "glitter"}, [-1, -1, -1, -1, 1000], "gold"),
    ],
)
def test_moves_give_the_statements_percepts_and_payoffs(letters, senses, payoffs, outcome):
    transition, felt, paid = walk(letters)
    assert (felt, paid, transition.outcome) == (senses, payoffs, outcome)
    assert transition.terminated == (outcome is not None)


def test_left_turns_anticlockwise():
    assert walk("L")[0].state.facing == NORTH
    assert walk("R")[0].state.facing == SOUTH


def test_a_dead_wumpus_leaves_its_pit_deadly():
    cave = TEXTBOOK._replace(wumpus=(3, 1))
    assert walk("SFF", cave)[0].outcome == "fell"


def test_the_step_limit_truncates():
    transition, _, _ = walk("LLL", max_steps=3)
    assert (transition.outcome, transition.truncated) == ("out_of_steps", True)
    assert not transition.terminated


@given(st.integers(), st.integers(2, 8), st.floats(0, 1), st.booleans())
def test_a_random_cave_keeps_to_the_statement(seed, size, pit_probability, gold_at_start):
    options = WumpusOptions(size=size, pit_probability=pit_probability, gold_at_start=gold_at_start)
    board, wumpus, gold, pits = WumpusWorld(options).start(Rng(seed)).cave
    assert all(room in board for room in (wumpus, gold, *pits))
    assert {START, gold}.isdisjoint({wumpus, *pits})
    assert gold_at_start or gold != START


def test_caves_are_drawn_evenly():
    world, rng = WumpusWorld(WumpusOptions()), Rng(1)
    caves = [world.start(rng).cave for _ in range(30_000)]
    for rooms in (Counter(c.wumpus for c in caves), Counter(c.gold for c in caves)):
        assert list(rooms.values()) == pytest.approx([2000] * 15, rel=0.1)
    assert sum(len(cave.pits) for cave in caves) / len(caves) == pytest.approx(2.8, rel=0.02)
    assert sum(c.wumpus in c.pits for c in caves) / len(caves) == pytest.approx(0.2, rel=0.05)


def test_the_picture_shows_the_truth_but_an_agents_view_does_not():
    world = WumpusWorld(WumpusOptions(cave=Cave(Board(3, 2), (3, 2), (1, 2), frozenset({(2, 1)}))))
    state = world.start(Rng(0))
    assert world.picture(state).splitlines() == [
        "   +----+----+----+",
        " 2 | G  |    | W  |",
        "   +----+----+----+",
        " 1 | >  | P  |    |",
        "   +----+----+----+",
        "     1    2    3",
        "Senses: breeze",
    ]
    assert world.picture(state, SOLO) == "Senses: breeze"


def test_golden_playthrough():
    played = fogbench.play("wumpus", "simple", seed=0, episode=3)
    assert played.frames[0].state.cave == Cave(Board(4, 4), (4, 4), (2, 3), frozenset({(2, 4)}))
    assert played.episode.metrics == {"return": 893, "steps": 90, "gold": 1, "died": 0}
