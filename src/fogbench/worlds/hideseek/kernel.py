"""The compiled rules of hide and seek. Tests hold them equal to `rules.py`, step for step.

Pacman is side 0 and the Ghost side 1. A game has a row in the learner's arrays for each of
`sides`, and a side that is not among them plays by chance.
"""

from typing import Any, NamedTuple

import numpy as np

from fogbench.core.capabilities.vector import Array
from fogbench.core.kernels import kernel, next_fraction
from fogbench.worlds.hideseek.maze import DIRECTIONS, FLOOR, WALL

NOBODY = -1
_WAYS = np.array([move.value for move in DIRECTIONS])


class Games(NamedTuple):
    cells: Array
    """By game and side, the row and the column."""
    steps: Array
    winners: Array
    streams: Array
    ended: Array
    """These two have a row for each of the learner's sides. A game uses its first stream."""
    sides: Array


class Tables(NamedTuple):
    """The options, in the form that compiled code takes."""

    walls: Array
    """The maze's grid with a ring of wall around it."""
    unlit: Array
    """By side, the flattened grid before the rays are drawn."""
    sights: Array
    actions: Array
    """Pacman's, of which the Ghost has the first five: a row's change, a column's, and cells."""
    action_counts: Array
    pacman_starts: Array
    ghost_starts: Array
    apart: int
    capture_distance: int
    max_steps: int
    step_limit: int


@kernel
def advance(
    low: int,
    high: int,
    games: Games,
    tables: Tables,
    actions: Any,
    rewards: Any,
    terminations: Any,
    truncations: Any,
) -> None:
    """Steps the games from `low` to `high`, and restarts those that had ended instead."""
    cells, steps, winners, streams, ended, sides = games
    walls, moves, counts, seats = tables.walls, tables.actions, tables.action_counts, len(sides)
    had_ended = np.flatnonzero(ended[low * seats : high * seats : seats]) + low
    for game in range(low, high):
        first = game * seats
        for side in range(2):
            if seats == 2 or side == sides[0]:
                number = np.int64(actions[first + side * (seats - 1)])
            else:
                streams[first], number = next_fraction(streams[first])
            action = number % counts[side]
            down, right = moves[action, 0], moves[action, 1]
            row, column = cells[game, side, 0], cells[game, side, 1]
            for _ in range(moves[action, 2]):
                if walls[row + down + 1, column + right + 1]:
                    break
                row, column = row + down, column + right
            cells[game, side, 0], cells[game, side, 1] = row, column

        steps[game] += 1
        rows_apart = abs(cells[game, 0, 0] - cells[game, 1, 0])
        caught = rows_apart + abs(cells[game, 0, 1] - cells[game, 1, 1]) < tables.capture_distance
        escaped = not caught and steps[game] >= tables.max_steps
        winners[game] = 0 if caught else 1 if escaped else NOBODY
        counted = not ended[first]
        over = counted and (caught or escaped)
        cut_short = counted and (escaped or steps[game] >= tables.step_limit)
        for seat in range(seats):
            rewards[first + seat] = (1 if winners[game] == sides[seat] else -1) * over
            terminations[first + seat], truncations[first + seat] = over, cut_short
            ended[first + seat] = over or cut_short
    restart(had_ended, games, tables)


@kernel
def restart(indexes: Any, games: Games, tables: Tables) -> None:
    cells, steps, winners, streams, ended, sides = games
    pacmen, ghosts, seats = tables.pacman_starts, tables.ghost_starts, len(sides)
    for game in indexes:
        stream, fraction = next_fraction(streams[game * seats])
        pacman = fraction % len(pacmen)
        row, column = pacmen[pacman, 0], pacmen[pacman, 1]
        while True:
            stream, fraction = next_fraction(stream)
            ghost = fraction % len(ghosts)
            if abs(ghosts[ghost, 0] - row) + abs(ghosts[ghost, 1] - column) >= tables.apart:
                break
        cells[game, 0, 0], cells[game, 0, 1] = row, column
        cells[game, 1, 0], cells[game, 1, 1] = ghosts[ghost, 0], ghosts[ghost, 1]
        steps[game], winners[game], streams[game * seats] = 0, NOBODY, stream
        for seat in range(seats):
            ended[game * seats + seat] = False


@kernel
def observe(
    low: int,
    high: int,
    games: Games,
    tables: Tables,
    grids: Any,
    positions: Any,
    enemies: Any,
    step_numbers: Any,
) -> None:
    """Writes the rows of the games from `low` to `high`. Each of `grids` is flattened."""
    cells, sides, walls, unlit = games.cells, games.sides, tables.walls, tables.unlit
    height, width = walls.shape[0] - 2, walls.shape[1] - 2
    for game in range(low, high):
        for seat in range(len(sides)):
            out, side = game * len(sides) + seat, sides[seat]
            row, column = cells[game, side, 0], cells[game, side, 1]
            for place in range(np.uint64(unlit.shape[1])):
                grids[out, place] = unlit[side, place]
            grids[out, row * width + column] = FLOOR
            for way in range(len(_WAYS)):
                far_row, far_column = row, column
                for _ in range(tables.sights[side]):
                    far_row, far_column = far_row + _WAYS[way, 0], far_column + _WAYS[way, 1]
                    found = walls[far_row + 1, far_column + 1]
                    if 0 <= far_row < height and 0 <= far_column < width:
                        grids[out, far_row * width + far_column] = found
                    if found == WALL:
                        break

            enemy_row, enemy_column = cells[game, 1 - side, 0], cells[game, 1 - side, 1]
            if grids[out, enemy_row * width + enemy_column] != FLOOR:
                enemy_row = enemy_column = -1
            positions[out, 0], positions[out, 1] = row, column
            enemies[out, 0], enemies[out, 1] = enemy_row, enemy_column
            step_numbers[out, 0] = games.steps[game] + 1
