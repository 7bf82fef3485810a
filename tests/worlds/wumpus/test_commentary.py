from collections import Counter
from itertools import product

import pytest

import fogbench
from fogbench.core.episode import Frame
from fogbench.core.scene import Label, Tiles
from fogbench.core.world import SOLO
from fogbench.worlds.wumpus.board import Board, Cave
from fogbench.worlds.wumpus.commentary import moments
from fogbench.worlds.wumpus.options import WumpusOptions
from fogbench.worlds.wumpus.risks import percent
from fogbench.worlds.wumpus.rules import Action, State, WumpusWorld

LETTERS = dict(zip("flrgs", Action, strict=True))


def frames_of(world, cave, actions):
    frames = [Frame(State(cave))]
    for action in actions:
        step = world.step(frames[-1].state, {SOLO: action}, None)
        frames.append(Frame(step.state, {SOLO: action}, step.rewards, step.outcome))
    return frames


def last_remark(letters, *, wumpus=(4, 4), gold=(1, 4), pits=()):
    world = WumpusWorld(WumpusOptions())
    cave = Cave(Board(4, 4), wumpus, gold, frozenset(pits))
    return list(moments(world, frames_of(world, cave, map(LETTERS.get, letters))))[-1].remark


@pytest.mark.parametrize(
    ("letters", "cave", "words", "mistake"),
    [
        ("ff", {"pits": [(3, 1)]}, "a 55% pit while a safe one was open: [1,2]", True),
        ("ff", {"pits": [(2, 2)]}, "a 55% pit while a safe one was open: [1,2]", True),
        ("f", {"pits": [(2, 1)]}, "a 55% pit. No open room was much safer", False),
        ("f", {"wumpus": (1, 2)}, "a 50% wumpus when a shot would have cleared it", True),
        ("fllfrfrf", {"pits": [(2, 2)]}, "an 87% pit while [1,3] risked only 29%", True),
        ("ff", {"gold": (2, 1), "pits": [(2, 2)]}, "after finding the gold at [2,1]", True),
        ("ff", {"gold": (2, 1)}, "Walked away from the gold", True),
        ("s", {"wumpus": (3, 1)}, "A scream", False),
    ],
)
def test_remarks(letters, cave, words, mistake):
    remark = last_remark(letters, **cave)
    assert words in remark.text
    assert remark.mistake == mistake


def test_a_fault_does_not_repeat_the_scream():
    world = WumpusWorld(WumpusOptions())
    frames = frames_of(world, Cave(Board(4, 4), (3, 1), (1, 4), frozenset()), [Action.SHOOT])
    loss = world.forfeit(frames[-1].state, [SOLO])
    frames.append(Frame(loss.state, {}, loss.rewards, loss.outcome))
    assert [bool(moment.remark) for moment in moments(world, frames)] == [False, True, False]


def test_safe_moves_and_bumps_get_no_remark():
    assert last_remark("ff") is None
    assert last_remark("rf", pits=[(2, 1)]) is None
    assert last_remark("sf", wumpus=(1, 2)) is None


def test_only_certainty_reads_as_0_or_100():
    chances = [0, 1e-12, 0.005, 0.125 - 1e-15, 0.125 + 1e-15, 0.999, 1 - 1e-15]
    assert list(map(percent, chances)) == ["0%", "<1%", "<1%", "12%", "12%", ">99%", "100%"]


def every_cave(board):
    rooms = board.rooms[1:]
    for wumpus, gold in product(rooms, rooms):
        others = [room for room in rooms if room != gold]
        for holes in product((False, True), repeat=len(others)) if wumpus != gold else ():
            pits = frozenset(room for room, hole in zip(others, holes, strict=True) if hole)
            yield Cave(board, wumpus, gold, pits), 0.2 ** len(pits) * 0.8 ** holes.count(False)


@pytest.mark.parametrize("episode", range(6))
def test_the_chances_drawn_are_those_of_every_cave_that_fits(episode):
    options = {"size": 3, "max_steps": 25}
    frames = fogbench.play("wumpus", "simple", options=options, episode=episode).frames
    world = WumpusWorld(WumpusOptions(**options))
    fitting = [(State(cave), weight) for cave, weight in every_cave(world.rules.board)]
    for frame, moment in zip(frames, moments(world, frames), strict=True):
        if frame.outcome:
            break
        if frame.actions:
            fitting = [(world.step(s, frame.actions, None).state, weight) for s, weight in fitting]
        seen = world.observe(frame.state)
        fitting = [(s, w) for s, w in fitting if not s.outcome and world.observe(s) == seen]
        pit, wumpus, gold = Counter(), Counter(), Counter()
        for (cave, *_), weight in fitting:
            pit.update(dict.fromkeys(cave.pits, weight))
            wumpus[cave.wumpus] += weight
            gold[cave.gold] += weight

        drawn = {
            (piece.x + 1, 3 - piece.y): labels
            for shape in moment.views[SOLO].picture.shapes
            if isinstance(shape, Tiles)
            and (labels := [f.text for f in shape.icon.figures if isinstance(f, Label)])
            for piece in shape.pieces()
        }
        visited = {earlier.state.room for earlier in frames[: frame.state.steps + 1]}
        assert drawn == {
            room: [percent(chance[room] / gold.total()) for chance in (pit, wumpus, gold)]
            for room in set(world.rules.board.rooms) - visited
        }
