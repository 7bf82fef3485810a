"""The champion's arrays say what the plain rules say."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fogbench.worlds.hideseek.agents.champion import capture
from fogbench.worlds.hideseek.agents.champion.board import Board, Terms
from fogbench.worlds.hideseek.agents.champion.capture import (
    UNFORCED,
    capture_table,
    steps_to_capture,
)
from fogbench.worlds.hideseek.agents.champion.uninformed import measured_sight
from fogbench.worlds.hideseek.agents.knowledge import destinations
from fogbench.worlds.hideseek.maze import DIRECTIONS, FLOOR, Maze, manhattan
from fogbench.worlds.hideseek.maze_files import COURSE, FIGURE
from fogbench.worlds.hideseek.options import HideSeekOptions
from fogbench.worlds.hideseek.rules import PACMAN, HideSeekWorld, State

rows = st.lists(st.text("...#", min_size=5, max_size=5), min_size=0, max_size=4)
mazes = rows.map(lambda rows: Maze(("P...G", *rows)))
terms = st.builds(Terms, st.integers(1, 3), st.integers(0, 3), st.integers(1, 3))


def board_for(maze, terms=None):
    return Board(maze.grid == FLOOR, terms or Terms())


@settings(max_examples=30)
@given(mazes, terms)
def test_moves_sight_and_distances_are_the_mazes(maze, terms):
    board = board_for(maze, terms)
    for cell in board.cells:
        place = board.place(cell)
        assert {board.place(end) for end in board.walks[cell]} == set(destinations(maze, place, 1))
        actions = {board.place(end): board.move(cell, end) for end in board.dashes[cell]}
        assert actions == destinations(maze, place, terms.speed)
        seen = board.cells[board.sees(np.array(cell), board.cells)]
        assert set(map(board.place, seen)) == maze.in_sight(place, terms.sight)
        steps = dict(zip(map(board.place, board.cells), board.distances(cell), strict=True))
        assert {at: n for at, n in steps.items() if n < board.size} == maze.distances(place)


@settings(max_examples=15)
@given(mazes, terms)
def test_the_capture_table_is_plain_minimax(maze, terms):
    ends = cache(lambda cell, speed: list(destinations(maze, cell, speed)))

    @cache
    def lost_within(pacman, ghost, steps):
        if manhattan(pacman, ghost) < terms.capture_distance:
            return True
        return steps > 0 and any(
            all(lost_within(dash, walk, steps - 1) for walk in ends(ghost, 1))
            for dash in ends(pacman, terms.speed)
        )

    board = board_for(maze, terms)
    for (pacman, ghost), steps in np.ndenumerate(capture_table(board)):
        places = board.place(pacman), board.place(ghost)
        assert [lost_within(*places, n) for n in range(6)] == [steps <= n for n in range(6)]


@pytest.mark.parametrize(("maze", "from_start", "worst"), [(COURSE, 12, 24), (FIGURE, 15, 25)])
def test_forced_captures_in_the_built_in_mazes(maze, from_start, worst):
    board = board_for(maze)
    table = capture_table(board)
    assert table[board.numbers[maze.pacman_start], board.numbers[maze.ghost_start]] == from_start
    assert table[table < UNFORCED].max() == worst


def test_a_large_board_gets_the_table_of_the_nearest_cells(monkeypatch):
    board = board_for(Maze(("G....P" + "." * 40,)))
    exact = capture_table(board)
    monkeypatch.setattr(capture, "WINDOW", 12)
    steps = steps_to_capture(board, 5, np.array([5, 5]), np.array([1, 30]))
    assert steps.tolist() == [exact[5, 1], UNFORCED]


@given(mazes, st.integers(1, 4), st.sampled_from(["visible", "hidden"]), st.data())
def test_a_measured_sight_is_the_true_one(maze, sight, walls, data):
    world = HideSeekWorld(HideSeekOptions(maze=maze, pacman_sight=sight, walls=walls))
    cell = data.draw(st.sampled_from(sorted(maze.floor)))
    grid = world.observe(State(cell, cell), PACMAN).grid
    if any(len(maze.ray(cell, move, sight + 1)) > sight for move in DIRECTIONS):
        assert measured_sight(grid, cell) == sight
    else:
        assert measured_sight(grid, cell) in (None, sight, 0 if (grid >= 0).all() else None)
