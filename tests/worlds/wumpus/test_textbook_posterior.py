from collections import defaultdict
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fogbench.core.seeds import Rng
from fogbench.core.world import SOLO
from fogbench.worlds.wumpus.board import Board, Cave
from fogbench.worlds.wumpus.knowledge import Knowledge
from fogbench.worlds.wumpus.options import WumpusOptions
from fogbench.worlds.wumpus.rules import Action, State, WumpusWorld
from fogbench.worlds.wumpus.textbook import posterior

WORLD = WumpusWorld(WumpusOptions(variant="uci"))
BOARDS = {Board(2, 2): 0.4, Board(3, 2): 0.3, Board(2, 3): 0.2, Board(4, 1): 0.1}
"""Small enough to list every cave."""


def every_cave():
    for board, weight in BOARDS.items():
        rooms = board.rooms[1:]
        for count in range(len(rooms) + 1):
            chance = weight * 0.2**count * 0.8 ** (len(rooms) - count) / len(rooms) ** 2
            for pits, wumpus, gold in product(combinations(rooms, count), rooms, rooms):
                yield Cave(board, wumpus, gold, frozenset(pits)), chance


CAVES = list(every_cave())


@pytest.fixture(scope="module", autouse=True)
def few_boards():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(posterior, "board_weight", lambda variant, board: BOARDS.get(board, 0))
        posterior.chances.cache_clear()
        yield
    posterior.chances.cache_clear()


def after(state, action):
    return WORLD.step(state, {SOLO: action}, Rng(0)).state


@pytest.mark.slow
@settings(max_examples=60)
@given(
    st.sampled_from([cave for cave, _ in CAVES if len(cave.pits) < 2]),
    st.lists(st.sampled_from([*Action, Action.FORWARD, Action.FORWARD]), min_size=3, max_size=16),
)
def test_the_chances_are_those_of_all_caves_on_all_boards_that_fit_the_percepts(cave, actions):
    state = State(cave)
    knowledge = Knowledge.at_start(WORLD.rules, WORLD.observe(state))
    fitting = [(State(c), w) for c, w in CAVES if WORLD.observe(State(c)) == WORLD.observe(state)]
    for action in actions:
        if not after(state, action).outcome:
            state = after(state, action)
            percept = WORLD.observe(state)
            knowledge = knowledge.after(action, percept)
            moved = ((after(other, action), weight) for other, weight in fitting)
            fitting = [(s, w) for s, w in moved if not s.outcome and WORLD.observe(s) == percept]

    chances = posterior.chances(knowledge.evidence)
    for room in knowledge.evidence.board.rooms:
        sums = defaultdict(float)
        for other, weight in fitting:
            board, wumpus, gold, pits = other.cave
            sums["all"] += weight
            sums["exists"] += weight * (room in board)
            sums["pit"] += weight * (room in pits)
            sums["wumpus"] += weight * (room == wumpus)
            sums["gold"] += weight * (room == gold and not other.has_gold)
            sums["death"] += weight * (room in pits or (room == wumpus and other.wumpus_alive))
        assert chances.exists[room] == pytest.approx(sums["exists"] / sums["all"])
        for name in ("pit", "wumpus", "gold", "death") if sums["exists"] else ():
            assert getattr(chances, name)[room] == pytest.approx(sums[name] / sums["exists"])
