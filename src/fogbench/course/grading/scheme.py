"""A marking scheme, and the TOML file that changes it."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any

from fogbench.core.errors import InputError, unknown_name, warn
from fogbench.core.text import read_text, shortened

SCHEME_LIMIT = 200_000
_MOST_MARKS = 100_000
_MOST_DOTS = 20
# tomllib's time and memory grow with the square of a key's depth.
_DEEP_KEY = re.compile(
    rf"""(?:\.[ \t]*(?:[\w-]++|'[^'\n]*+'|"(?:[^"\\\n]|\\.)*+")[ \t]*){{{_MOST_DOTS + 1}}}"""
)

_KEYS_BY_SOURCE = {
    "check": ("round",),
    "rank": ("round", "lowest", "table", "metric"),
    "staff": ("round", "against"),
    "metric": ("round", "metric", "zero", "full"),
    "entered": (),
}


@dataclass(frozen=True)
class Part:
    name: str
    source: str
    """A key of `_KEYS_BY_SOURCE`."""
    marks: Fraction
    round: int | None = None
    """Counted from 1. None is the last run or, for `check`, the last that the team is in."""
    lowest: Fraction = Fraction(0)
    table: Sequence[Fraction] = ()
    metric: str | None = None
    zero: Fraction | str | None = None
    """The metric's value that earns nothing, or the staff agent whose mean is that value."""
    full: Fraction | str | None = None
    against: Sequence[str] = ()


@dataclass(frozen=True)
class Scheme:
    parts: Sequence[Part] = ()
    """With none, the statement's parts hold."""
    entered: Mapping[str, Mapping[str, Fraction]] = field(default_factory=dict)
    """The instructor's own marks, by part and team. They override those that are worked out."""
    staff: Sequence[str] = ()
    percent_per_day: Fraction = Fraction(0)
    late_caps: bool = False
    """Lateness lowers the most that a team can get, where it otherwise comes off its total."""
    late_days: Mapping[str, Fraction] = field(default_factory=dict)
    path: Path | None = None


STATEMENT = (
    Part("completeness", "check", Fraction(3)),
    Part("initial", "rank", Fraction(3), round=1),
    Part("optimised", "rank", Fraction(4), round=2),
)


def read_scheme(path: Path) -> Scheme:
    text = read_text(path, "marking scheme", SCHEME_LIMIT)
    if deep := _DEEP_KEY.search(text):
        line = text.count("\n", 0, deep.start()) + 1
        raise InputError(f"{path}, line {line}: a key has more than {_MOST_DOTS} dots. Shorten it.")
    try:
        return _scheme(_Table(tomllib.loads(text), ""), path)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: this is not TOML: {error}. {_hint(text, error)}") from None


def _hint(text: str, error: Exception) -> str:
    found = re.search(r"at line (\d+)", str(error))
    line = text.split("\n")[int(found[1]) - 1] if found else ""
    if re.search(r"=\s*\d+,\d", line):
        return "Write decimals with a point."
    return 'Put words, and names with spaces or accents, in straight quotes: from = "rank".'


@dataclass(frozen=True)
class _Table:
    """A table of the file, whose readers say which key is wrong."""

    values: dict[str, Any]
    prefix: str

    def allow(self, *keys: str) -> None:
        for key in self.values:
            if key not in keys:
                raise unknown_name("key", self.prefix + key, [self.prefix + k for k in keys])

    def table(self, key: str) -> "_Table":
        if not isinstance(value := self.values.get(key, {}), dict):
            raise self._wrong(key, f"a table, under the heading [{self.prefix}{key}]")
        return _Table(value, f"{self.prefix}{key}.")

    def number(self, key: str, low: float = 0, high: float = _MOST_MARKS) -> Fraction:
        value = self.values.get(key)
        if (
            isinstance(value, bool)
            or not isinstance(value, int | float)
            or not low <= value <= high
        ):
            raise self._wrong(key, f"a number from {low:g} to {high:g}, without quotes")
        return Fraction(str(value))

    def numbers(self) -> dict[str, Fraction]:
        return {key: self.number(key) for key in self.values}

    def word(self, key: str, *choices: str) -> str:
        value = self.values.get(key)
        if not isinstance(value, str) or (choices and value not in choices):
            raise self._wrong(key, "one of " + ", ".join(choices) if choices else "a name")
        return value

    def items(self, key: str) -> "_Table":
        """A list, or one value in place of a list."""
        value = self.values.get(key, [])
        listed = value if isinstance(value, list) else [value]
        return _Table({str(n): item for n, item in enumerate(listed, 1)}, f"{self.prefix}{key} #")

    def names(self, key: str) -> list[str]:
        items = self.items(key)
        return [str(v) if type(v) is int else items.word(n) for n, v in items.values.items()]

    def _wrong(self, key: str, allowed: str) -> InputError:
        name = self.prefix + key
        if key not in self.values:
            return InputError(f"{name} is missing. It must be {allowed}.")
        value = shortened(repr(self.values[key]))
        return InputError(f"{name} cannot be {value}. It must be {allowed}.")


def _scheme(top: _Table, path: Path) -> Scheme:
    top.allow("parts", "entered", "late", "staff")
    if not top.values:
        warn(f"{path} sets nothing, so the default scheme holds.")
    parts, entered, late = top.table("parts"), top.table("entered"), top.table("late")
    late.allow("percent_per_day", "rule", "days")
    return Scheme(
        parts=[_part(name, parts.table(name)) for name in parts.values],
        entered={name: entered.table(name).numbers() for name in entered.values},
        staff=top.names("staff"),
        percent_per_day=late.number("percent_per_day", high=100) if late.values else Fraction(0),
        late_caps="rule" in late.values and late.word("rule", "subtract", "cap") == "cap",
        late_days=late.table("days").numbers(),
        path=path,
    )


def _part(name: str, table: _Table) -> Part:
    source = table.word("from", *_KEYS_BY_SOURCE)
    table.allow("from", "marks", *_KEYS_BY_SOURCE[source])
    given = table.values
    marks = table.number("marks", low=0.01)
    round_ = table.number("round", 1, 100) if "round" in given else None
    if round_ is not None and round_.denominator != 1:
        raise InputError(f"{table.prefix}round must be a whole number: 1 for the first run.")
    if "lowest" in given and "table" in given:
        raise InputError(f"parts.{name} has both lowest and table. Keep one.")
    by_rank = table.items("table")
    is_metric = source == "metric"
    return Part(
        name,
        source,
        marks,
        round=None if round_ is None else int(round_),
        lowest=table.number("lowest", high=float(marks)) if "lowest" in given else Fraction(0),
        table=tuple(by_rank.number(rank, high=float(marks)) for rank in by_rank.values),
        metric=table.word("metric") if is_metric or "metric" in given else None,
        zero=_level(table, "zero") if is_metric else None,
        full=_level(table, "full") if is_metric else None,
        against=tuple(table.names("against")),
    )


def _level(table: _Table, key: str) -> Fraction | str:
    is_agent = isinstance(table.values.get(key), str)
    return table.word(key) if is_agent else table.number(key, -1e12, 1e12)
