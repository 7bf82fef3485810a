"""Cave files: the format of Holder's simulator, and that of UC Irvine's shell."""

import re
import warnings
from collections.abc import Mapping
from operator import index
from pathlib import Path
from typing import Any, NamedTuple

from fogbench.core.errors import InputError
from fogbench.core.options import Json, Kind
from fogbench.core.text import read_text, shortened
from fogbench.worlds.wumpus.board import MAX_SIDE, START, Board, Cave, Room, board_of

FILE_LIMIT = 100_000
_WHOLE_NUMBER = re.compile(r"[+-]?[0-9]{1,9}")
_FORMS = {"size": "size N", "wumpus": "wumpus X Y", "gold": "gold X Y", "pit": "pit X Y"}
_SWAPPED_PITS = (
    "Pits that are off the board were left out, as UC Irvine's shell leaves them out. "
    "Its generator writes them on boards that are not square, by swapping column and row."
)


class _Line(NamedTuple):
    where: str
    words: list[str]

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.where}: {problem}")

    def numbers(self, form: str, count: int, skip: int = 0) -> list[int]:
        words = self.words[skip:]
        if len(words) != count or not all(map(_WHOLE_NUMBER.fullmatch, words)):
            raise self.error(f"expected {form}, but found {shortened(' '.join(self.words))!r}.")
        return [int(word) for word in words]


def read_cave(path: Path) -> Cave:
    return parse_cave(read_text(path, "cave file", FILE_LIMIT), str(path))


def parse_cave(text: str, name: str) -> Cave:
    lines = [
        _Line(f"{name}, line {number}", words)
        for number, line in enumerate(text.split("\n"), start=1)
        if (words := re.findall(r"[^\s,;()\[\]]+", line.partition("#")[0].lower()))
    ]
    if not lines:
        raise InputError(f"{name}: the cave file is empty.")
    is_numeric = _WHOLE_NUMBER.fullmatch(lines[0].words[0])
    return _parse_irvine(lines, name) if is_numeric else _parse_holder(lines, name)


def _parse_holder(lines: list[_Line], name: str) -> Cave:
    found: dict[str, list[_Line]] = {keyword: [] for keyword in _FORMS}
    for line in lines:
        if line.words[0] not in found:
            forms = ", ".join(map(repr, _FORMS.values()))
            raise line.error(f"{shortened(line.words[0])!r} is unknown. A line is one of {forms}.")
        found[line.words[0]].append(line)
    for keyword in ("size", "wumpus", "gold"):
        if not found[keyword]:
            raise InputError(f"{name}: the cave needs a line {_FORMS[keyword]!r}.")
        if len(found[keyword]) > 1:
            raise found[keyword][1].error(f"a second {keyword!r} line. Keep only one.")
    (side,) = found["size"][0].numbers("'size N'", 1, skip=1)
    board = _board(found["size"][0], side, side)

    def rooms(thing: str) -> list[Room]:
        return [
            _room(line, thing, board, line.numbers(repr(_FORMS[thing]), 2, skip=1), origin=1)
            for line in found[thing]
        ]

    return Cave(board, rooms("wumpus")[0], rooms("gold")[0], frozenset(rooms("pit")))


def _parse_irvine(lines: list[_Line], name: str) -> Cave:
    # The shell reads number by number, whatever the lines.
    unread = [
        _Line(line.where, [word]) for line in reversed(lines) for word in reversed(line.words)
    ]

    def take(what: str, count: int) -> tuple[_Line, list[int]]:
        if len(unread) < count:
            raise InputError(f"{name}: the file ends before {what}.")
        taken = [unread.pop() for _ in range(count)]
        return taken[0], [word.numbers(what, 1)[0] for word in taken]

    def room(thing: str) -> Room:
        line, numbers = take(f"the column and row of the {thing}", 2)
        return _room(line, thing, board, numbers, origin=0)

    line, sides = take("the numbers of columns and rows", 2)
    board = _board(line, *sides)
    wumpus, gold = room("wumpus"), room("gold")
    line, (count,) = take("the number of pits", 1)
    if count < 0:
        raise line.error(f"the number of pits cannot be {count}.")
    pits = set()
    for number in range(count):
        line, (x, y) = take(f"the column and row of pit {number + 1} of {count}", 2)
        if (x + 1, y + 1) not in board and (y + 1, x + 1) in board:
            warnings.warn(_SWAPPED_PITS, stacklevel=1)
        else:
            pits.add(_room(line, "pit", board, [x, y], origin=0))
    if unread:
        raise unread[-1].error(f"the file goes on after its {count} pits. Correct that count.")
    return Cave(board, wumpus, gold, frozenset(pits))


def _board(line: _Line, width: int, height: int) -> Board:
    if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE and width * height >= 3):
        raise line.error(
            f"a board of {width} by {height} is not allowed. "
            f"It needs at least 3 rooms, and a side may be at most {MAX_SIDE}."
        )
    return board_of(width, height)


def _room(line: _Line, thing: str, board: Board, numbers: list[int], origin: int) -> Room:
    x, y = numbers
    room = (x + 1 - origin, y + 1 - origin)
    if room not in board:
        raise line.error(
            f"the {thing} at {x} {y} is off the board of {board.width} by {board.height}. "
            f"This format counts rooms from {origin}."
        )
    if room == START and thing != "gold":
        raise line.error(f"the {thing} at {x} {y} is in the start room. Move it elsewhere.")
    return room


def _read(value: Any) -> Cave:
    if isinstance(value, Cave):
        value = _write(value)
    if not isinstance(value, Mapping):
        return read_cave(Path(value))
    try:
        return _stored_cave(value)
    except KeyError as error:
        raise InputError(f"The cave has no {error}.") from None


def _stored_cave(written: Mapping[str, Any]) -> Cave:
    where = _Line("the cave", [])
    board = _board(where, index(written["width"]), index(written["height"]))

    def room(thing: str, numbers: list[int]) -> Room:
        return _room(where, thing, board, list(map(index, numbers)), origin=1)

    pits = frozenset(room("pit", pit) for pit in written["pits"])
    return Cave(board, room("wumpus", written["wumpus"]), room("gold", written["gold"]), pits)


def _write(cave: Cave) -> Json:
    return {
        "width": cave.board.width,
        "height": cave.board.height,
        "wumpus": list(cave.wumpus),
        "gold": list(cave.gold),
        "pits": [list(pit) for pit in sorted(cave.pits)],
    }


CAVE_FILE = Kind("the path of a cave file", _read, _write)
