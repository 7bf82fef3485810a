from collections import Counter
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fogbench.core.seeds import Rng
from fogbench.core.world import SOLO
from fogbench.worlds.wumpus.board import START, Board, Cave
from fogbench.worlds.wumpus.knowledge import Knowledge
from fogbench.worlds.wumpus.options import WumpusOptions
from fogbench.worlds.wumpus.posterior import likelihood, posterior
from fogbench.worlds.wumpus.rules import Action, State, WumpusWorld

ACTIONS = st.lists(st.sampled_from([*Action, Action.FORWARD, Action.FORWARD]), max_size=25)


def every_cave(rules):
    rooms = rules.board.rooms
    gold_rooms = rooms if rules.gold_at_start else rooms[1:]
    places = [(w, g) for w in rooms[1:] for g in gold_rooms if g != w]
    for wumpus, gold in places:
        open_rooms = [room for room in rooms[1:] if room != gold]
        for dug in product((False, True), repeat=len(open_rooms)):
            pits = frozenset(room for room, pit in zip(open_rooms, dug, strict=True) if pit)
            p = rules.pit_probability
            chance = p ** len(pits) * (1 - p) ** (len(open_rooms) - len(pits)) / len(places)
            yield Cave(rules.board, wumpus, gold, pits), chance


def survive(world, state, actions):
    """Takes those of the actions that do not end the episode."""
    history = [(None, world.observe(state))]
    knowledge = Knowledge.at_start(world.rules, history[0][1])
    for action in actions:
        transition = world.step(state, {SOLO: action}, None)
        if transition.outcome is None:
            state = transition.state
            history.append((action, world.observe(state)))
            knowledge = knowledge.after(*history[-1])
    return history, knowledge, state


def fits(world, cave, history):
    state = State(cave)
    for action, percept in history:
        if action is not None:
            state = world.step(state, {SOLO: action}, None).state
        if state.outcome is not None or world.observe(state) != percept:
            return False
    return True


@settings(max_examples=40)
@given(st.integers(0, 10**6), ACTIONS, st.sampled_from([0.0, 0.2, 0.45, 1.0]), st.booleans())
def test_the_posterior_equals_brute_force(seed, actions, pit_probability, gold_at_start):
    options = WumpusOptions(size=3, pit_probability=pit_probability, gold_at_start=gold_at_start)
    world = WumpusWorld(options)
    history, knowledge, state = survive(world, world.start(Rng(seed)), actions)
    total, sums = 0, {name: Counter() for name in ("pit", "wumpus", "gold", "death")}
    for cave, chance in every_cave(world.rules):
        if chance and fits(world, cave, history):
            total += chance
            deadly = cave.pits | {cave.wumpus} if state.wumpus_alive else cave.pits
            for name, rooms in zip(
                sums, (cave.pits, [cave.wumpus], [cave.gold], deadly), strict=True
            ):
                sums[name].update(dict.fromkeys(rooms, chance))

    assert (knowledge.room, knowledge.facing) == (state.room, state.facing)
    assert likelihood(knowledge.evidence) == pytest.approx(total)
    for name, chances in posterior(knowledge)._asdict().items():
        assert chances == pytest.approx({r: sums[name][r] / total for r in world.rules.board.rooms})
    assert {r for r, risk in posterior(knowledge).death.items() if risk} == set(sums["death"])


ROOMS = st.sampled_from([room for room in Board(3, 2).rooms if room != START])


@given(ROOMS, ROOMS | st.just(START), st.frozensets(ROOMS), ACTIONS, st.sampled_from([0, 0.2, 1]))
def test_a_cave_that_the_rules_never_draw_still_has_a_posterior(wumpus, gold, pits, actions, p):
    cave = Cave(Board(3, 2), wumpus, gold, pits)
    world = WumpusWorld(WumpusOptions(cave=cave, pit_probability=p))
    _, knowledge, _ = survive(world, State(cave), actions)
    chances = posterior(knowledge)
    assert sum(chances.wumpus.values()) == pytest.approx(1)
    assert all(0 <= chance <= 1 + 1e-9 for column in chances for chance in column.values())
    assert all(chances.death[room] == 0 for room in knowledge.evidence.visited)
