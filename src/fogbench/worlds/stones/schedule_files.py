"""Schedules: CSV files of `cycle,x,y`, which fix the attempts to spawn a stone."""

import csv
import re
from collections.abc import Iterator
from itertools import dropwhile
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from fogbench.core.errors import InputError
from fogbench.core.options import Kind
from fogbench.core.text import read_text, shortened

FILE_LIMIT = 2_000_000
COLUMNS = ("cycle", "x", "y")
# A spreadsheet may write 3 as 3.0.
_WHOLE_NUMBER = re.compile(r"([+-]?[0-9]{1,9})(?:[.,]0{1,2})?")
# A cell such as #N/A or #REF! is a spreadsheet's error, and no comment.
_REMARK = re.compile(r"\s*(?:[Ss]ep=|SEP=|#(?!N/A|[A-Z/0]+[!?]))")
_DELIMITER = re.compile(r"[,;\t]")


class Attempt(NamedTuple):
    cycle: int
    x: int
    y: int


Schedule: TypeAlias = tuple[Attempt, ...]


def read_schedule(path: Path) -> Schedule:
    return parse_schedule(read_text(path, "schedule", FILE_LIMIT), str(path))


def parse_schedule(text: str, name: str) -> Schedule:
    """The header may order the columns freely and name more. Without one, they are cycle,x,y."""
    rows = list(_rows(text, name))
    if not rows:
        raise InputError(f"{name}, line 1: the schedule is empty. Begin it with cycle,x,y.")
    header = list(COLUMNS)
    rows = list(dropwhile(lambda row: _is_title(row[1]), rows)) or rows
    if not _WHOLE_NUMBER.fullmatch(rows[0][1][0]):
        where, fields = rows.pop(0)
        header = [field.lower() for field in fields]
        if any(header.count(column) != 1 for column in COLUMNS):
            found = shortened(",".join(fields))
            raise InputError(
                f"{where}: the header is {found!r}. It must name cycle, x and y, once each."
            )
    return tuple(_attempt(where, header, fields) for where, fields in rows)


def _is_title(fields: list[str]) -> bool:
    return len(fields) == 1 and fields[0][:1].isalpha()


def _rows(text: str, name: str) -> Iterator[tuple[str, list[str]]]:
    lines = ["" if _REMARK.match(line) else line for line in text.split("\n")]
    delimiter = _DELIMITER.search("".join(line.strip() for line in lines))
    reader = csv.reader(lines, delimiter=delimiter[0] if delimiter else ",", skipinitialspace=True)
    try:
        for row in reader:
            fields = [field.strip() for field in row]
            while fields and not fields[-1]:
                fields.pop()
            if fields:
                yield f"{name}, line {reader.line_num}", fields
    except csv.Error as error:
        raise InputError(f"{name}, line {reader.line_num}: this is not CSV: {error}.") from None


def _attempt(where: str, header: list[str], fields: list[str]) -> Attempt:
    if len(fields) > len(header):
        raise InputError(f"{where}: {len(fields)} values, but {len(header)} columns. Remove some.")
    values = dict(zip(header, fields, strict=False))
    numbers = []
    for column in COLUMNS:
        value = values.get(column, "")
        if not (number := _WHOLE_NUMBER.fullmatch(value)):
            found = repr(shortened(value)) if value else "missing"
            raise InputError(
                f"{where}: {column} is {found}. It must be a whole number of at most 9 digits."
            )
        numbers.append(int(number[1]))
    if numbers[0] < 0:
        raise InputError(f"{where}: cycle is {numbers[0]}. Cycles are numbered from 0.")
    return Attempt(*numbers)


def _read(value: Any) -> Schedule:
    if not isinstance(value, list | tuple):
        return read_schedule(Path(value))
    rows = (",".join(map(str, row)) for row in [COLUMNS, *value])
    return parse_schedule("\n".join(rows), "the schedule")


SCHEDULE_FILE = Kind(
    "the path of a CSV file of cycle,x,y", _read, lambda schedule: list(map(list, schedule))
)
