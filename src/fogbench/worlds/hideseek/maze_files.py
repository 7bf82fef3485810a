"""The two mazes that come with the world, and users' maze files."""

import re
from pathlib import Path
from typing import Any

from fogbench.core.errors import InputError
from fogbench.core.options import Json, Kind
from fogbench.core.text import read_text
from fogbench.worlds.hideseek.maze import MAX_SIDE, Maze
from fogbench.worlds.hideseek.maze_generator import generate_maze

FILE_LIMIT = 200_000

COURSE = Maze(
    (
        "#####################",
        "#.........#.........#",
        "#.###.###.#.###.###.#",
        "#...................#",
        "#.###.#.#####.#.###.#",
        "#.....#...#...#.....#",
        "#####.###.#.###.#####",
        "#...#.#.......#.#...#",
        "#####.#.#####.#.#####",
        "#.........G.........#",
        "#####.#.#####.#.#####",
        "#...#.#.......#.#...#",
        "#####.#.#####.#.#####",
        "#.........#.........#",
        "#.###.###.#.###.###.#",
        "#...#.....P.....#...#",
        "###.#.#.#####.#.#.###",
        "#.....#...#...#.....#",
        "#.#######.#.#######.#",
        "#...................#",
        "#####################",
    )
)
"""The maze that classes play on."""

FIGURE = Maze(
    (
        "#####################",
        "#.........#.........#",
        "#.###.###.#.###.###.#",
        "#.###.###.#.###.###.#",
        "#...................#",
        "#.###.#.#####.#.###.#",
        "#.....#...#...#.....#",
        "#####.###.#.###.#####",
        "#####.#...G...#.#####",
        "#####.#.##.##.#.#####",
        "#.......#...#.......#",
        "#####.#.#####.#.#####",
        "#####.#.......#.#####",
        "#####.#.#####.#.#####",
        "#.........#.........#",
        "#.###.###.#.###.###.#",
        "#...#.....P.....#...#",
        "###.#.#.#####.#.#.###",
        "#.....#...#...#.....#",
        "#.#######.#.#######.#",
        "#...................#",
        "#####################",
    )
)
"""The maze in the statement's figure."""

_NAMED = {"course": COURSE, "figure": FIGURE}
_GENERATED = re.compile("generated:(?P<seed>[0-9]{1,40})")
_STARTS = {"P": "Pacman's start", "G": "the Ghost's start"}


def read_maze(path: Path) -> Maze:
    return parse_maze(read_text(path, "maze file", FILE_LIMIT), str(path))


def parse_maze(text: str, name: str) -> Maze:
    """Takes one row a line. Spaces and blank lines mean nothing."""
    rows = {
        number: row
        for number, line in enumerate(text.split("\n"), start=1)
        if (row := "".join(line.split()))
    }
    if not rows:
        raise InputError(f"{name}: the maze file is empty.")
    widths = [len(row) for row in rows.values()]
    # The commonest width is the one that was meant, so a short first row gets the blame itself.
    width = max(widths[:MAX_SIDE], key=widths[:MAX_SIDE].count)
    for count, (number, row) in enumerate(rows.items(), start=1):
        if problem := _row_problem(row, count, width):
            raise InputError(f"{name}, line {number}: {problem}")
    rows = {number: row.upper() for number, row in rows.items()}
    for mark, meaning in _STARTS.items():
        lines = [number for number, row in rows.items() for _ in range(row.count(mark))]
        if not lines:
            raise InputError(
                f"{name}, line {max(rows)}: the maze ends here with no {mark}. "
                f"Mark {meaning} with one."
            )
        if len(lines) > 1:
            raise InputError(
                f"{name}, line {lines[1]}: a second {mark}, after that on line {lines[0]}. "
                f"Keep the one that is {meaning}."
            )
    return Maze(tuple(rows.values()))


def _row_problem(row: str, count: int, width: int) -> str | None:
    if stray := re.search("[^#.PGpg]", row):
        return f"{stray[0]!r} is not part of a maze. Use # for a wall, . for floor, P and G."
    if max(count, len(row)) > MAX_SIDE:
        return f"the maze is too large. The limit is {MAX_SIDE} rows and {MAX_SIDE} columns."
    if len(row) != width:
        return f"this row has {len(row)} cells and the others {width}. Make all rows equally long."
    return None


def _read(value: Any) -> Maze:
    if isinstance(value, Maze):
        value = value.rows
    if isinstance(value, list | tuple):
        return parse_maze("\n".join(value), "the maze")
    if isinstance(value, str) and value.strip().lower() in _NAMED:
        return _NAMED[value.strip().lower()]
    if isinstance(value, str) and (generated := _GENERATED.fullmatch(value.strip().lower())):
        return generate_maze(int(generated["seed"]))
    if isinstance(value, str) and re.fullmatch(r"\w{,30}", value) and not Path(value).exists():
        raise ValueError  # A mistyped name, more likely than a missing file.
    return read_maze(Path(value))


def _write(maze: Maze) -> Json:
    return next((name for name, named in _NAMED.items() if named == maze), list(maze.rows))


MAZE = Kind(
    "course, figure, generated:SEED, or the path of a maze file or a folder of them", _read, _write
)
