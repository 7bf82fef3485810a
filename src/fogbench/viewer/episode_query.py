"""The filters, the order and the page that the table of episodes is asked for."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import urlencode

import numpy as np
from numpy.typing import NDArray

from fogbench.core.errors import InputError, unknown_name
from fogbench.core.text import shortened
from fogbench.viewer.episode_index import NO_FAULT, Columns

ROWS_ON_A_PAGE = 50
ANY_FAULT = "any"
RANGES = ("return", "loss")
_FIELDS = (
    *("agent", "outcome", "fault", "sort", "order", "page"),
    *(f"{name}_{end}" for name in RANGES for end in ("from", "to")),
)


class Rows(NamedTuple):
    columns: Columns
    shown: Sequence[int]
    """Places in the columns."""
    matching: int
    page: int
    pages: int


@dataclass(frozen=True)
class Query:
    fields: tuple[tuple[str, str], ...]

    @classmethod
    def read(cls, parameters: Mapping[str, str]) -> "Query":
        for name in parameters:
            if name not in _FIELDS:
                raise unknown_name("filter", shortened(name), _FIELDS)
        if (order := parameters.get("order", "")) not in ("", "up", "down"):
            raise unknown_name("order", shortened(order), ("up", "down"))
        return cls(tuple((name, value) for name, value in parameters.items() if value))

    def get(self, name: str, default: str = "") -> str:
        return dict(self.fields).get(name, default)

    def changed(self, **changes: object) -> "Query":
        """The query with other values, from its first page unless the page is one of them."""
        values = {**dict(self.fields), "page": "", **changes}
        return Query(tuple((name, str(value)) for name, value in values.items() if value))

    def __str__(self) -> str:
        return urlencode(self.fields)

    def number(self, name: str, default: float) -> float:
        try:
            value = float(self.get(name).replace("−", "-")) if self.get(name) else default
        except ValueError:
            value = math.nan
        if math.isnan(value):
            raise InputError(f"{name} cannot be {shortened(self.get(name))!r}. Give a number.")
        return value

    def answer(self, columns: Columns) -> Rows:
        order = _in_order(self.changed(), columns)
        pages = max(1, math.ceil(len(order) / ROWS_ON_A_PAGE))
        page = int(min(max(self.number("page", 1), 1), pages))
        shown = order[(page - 1) * ROWS_ON_A_PAGE : page * ROWS_ON_A_PAGE]
        return Rows(columns, shown.tolist(), len(order), page, pages)


# An open page asks again every second or so, and each of its pages has the same order.
@lru_cache(maxsize=2)
def _in_order(query: Query, columns: Columns) -> NDArray[np.intp]:
    sort = query.get("sort", "episode")
    if sort not in columns.values:
        raise unknown_name("column", shortened(sort), columns.values)
    rows = np.flatnonzero(_matching(query, columns))
    key = columns.values[sort][rows] * (-1 if query.get("order") == "down" else 1)
    return rows[np.lexsort([columns.lineup[rows], columns.values["episode"][rows], key])]


def _matching(query: Query, columns: Columns) -> NDArray[np.bool_]:
    def has(column: str, word: str) -> NDArray[np.bool_]:
        words = columns.words[column]
        return np.equal(columns.values[column], words.index(word) if word in words else -1)

    kept = np.ones(len(columns.number), bool)
    if agent := query.get("agent"):
        kept &= np.any([has(role, agent) for role in columns.chapter.settings.spec.roles], axis=0)
    if outcome := query.get("outcome"):
        kept &= has("outcome", outcome)
    if fault := query.get("fault"):
        kept &= ~has("fault", NO_FAULT) if fault == ANY_FAULT else has("fault", fault)
    for name in RANGES:
        low, high = query.number(f"{name}_from", -math.inf), query.number(f"{name}_to", math.inf)
        if (low, high) != (-math.inf, math.inf):
            if name not in columns.values:
                raise InputError(f"This run has no {name} yet. Run fogbench review on it first.")
            kept &= (low <= columns.values[name]) & (columns.values[name] <= high)
    return kept
