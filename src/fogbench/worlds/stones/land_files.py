"""Land files: Prolog facts that are parsed, never executed."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from fogbench.core.errors import InputError
from fogbench.core.options import Json, Kind
from fogbench.core.text import read_text, shortened
from fogbench.worlds.stones.land import MAX_SIDE, START, Cell, Land, bounds

FILE_LIMIT = 6_000_000
_COMMENT = re.compile(r"%[^\n]*|/\*.*?(?:\*/|(?P<unclosed>\Z))", re.DOTALL)
_NUMBER = r"\s*([+-]?[0-9]{1,30})\s*"
_FACT = re.compile(rf"(land|monster)\s*\({_NUMBER},{_NUMBER}\)\s*\.")
_DECLARATION = re.compile(r":-\s*(?:dynamic|discontiguous)\b[\w\s/,()\[\]]*\.")
_NOT_BLANK = re.compile(r"\S")


class _Fact(NamedTuple):
    name: str
    cell: Cell
    line: int

    def __str__(self) -> str:
        return f"{self.name}({self.cell[0]},{self.cell[1]})"


def read_land(path: Path) -> Land:
    return parse_land(read_text(path, "land file", FILE_LIMIT), str(path))


def parse_land(text: str, name: str) -> Land:
    facts = list(_facts(_without_comments(text, name), name))
    monsters = [fact for fact in facts if fact.name == "monster"]
    lines = {fact.cell: fact.line for fact in facts if fact.name == "land"}
    last_line = facts[-1].line if facts else 1
    if not monsters:
        problem = "the file ends with no monster. Add a fact such as monster(9,9)."
        raise _error(name, last_line, problem)
    monster = monsters[0]
    for other in monsters:
        if other.cell != monster.cell:
            problem = f"{other} is a second monster, after that on line {monster.line}. Keep one."
            raise _error(name, other.line, problem)
    if monster.cell in lines:
        problem = f"{monster} is on the land of line {lines[monster.cell]}. Put it in the water."
        raise _error(name, monster.line, problem)
    if START not in lines:
        problem = "the file ends with the agent's start, (1,1), in water. Add the fact land(1,1)."
        raise _error(name, last_line, problem)
    _check_extent(facts, name)
    return Land(tuple(lines), monster.cell)


def land_text(land: Land) -> str:
    """The land as a file that the course's own program reads too."""
    facts = [("monster", land.monster), *(("land", cell) for cell in land.cells)]
    return "".join(f"{name}({x},{y}).\n" for name, (x, y) in facts)


def _without_comments(text: str, name: str) -> str:
    def blank(comment: re.Match[str]) -> str:
        if comment["unclosed"] is not None:
            line = text.count("\n", 0, comment.start()) + 1
            raise _error(name, line, "this comment never ends. Close it with */.")
        return " " + "\n" * comment[0].count("\n")

    # Joining files leaves byte-order marks in the middle.
    return _COMMENT.sub(blank, text).replace("\ufeff", " ")


def _facts(text: str, name: str) -> Iterator[_Fact]:
    start, end, line = 0, 0, 1
    while following := _NOT_BLANK.search(text, end):
        line += text.count("\n", start, following.start())
        start = following.start()
        if clause := _FACT.match(text, start):
            yield _Fact(clause[1], (int(clause[2]), int(clause[3])), line)
        elif not (clause := _DECLARATION.match(text, start)):
            found = shortened(text[start : start + 100].partition("\n")[0].strip())
            raise _error(
                name,
                line,
                f"expected a fact such as land(2,3). or monster(9,9). but found {found!r}. "
                "Use whole numbers, and end each fact with a full stop.",
            )
        end = clause.end()


def _check_extent(facts: list[_Fact], name: str) -> None:
    if any(side.stop - side.start > MAX_SIDE for side in bounds(fact.cell for fact in facts)):
        furthest = max(facts, key=lambda fact: max(map(abs, fact.cell)))
        raise _error(
            name,
            furthest.line,
            f"{furthest} is too far from the rest. Bring it nearer: "
            f"the limit for the land and the monster is a square of {MAX_SIDE} by {MAX_SIDE}.",
        )


def _error(name: str, line: int, problem: str) -> InputError:
    return InputError(f"{name}, line {line}: {problem}")


def _read(value: Any) -> Land:
    if isinstance(value, Mapping) and value.keys() == {"monster", "cells"}:
        value = Land(tuple(value["cells"]), value["monster"])
    if isinstance(value, Land):
        return parse_land(land_text(value), "the land")
    return read_land(Path(value))


def _write(land: Land) -> Json:
    return {"monster": list(land.monster), "cells": [list(cell) for cell in land.cells]}


LAND_FILE = Kind("the path of a land file", _read, _write)
