"""A land as text."""

from collections.abc import Collection

from fogbench.worlds.stones.land import Cell, Land, bounds, written

LEGEND = "# land, ~ water, o stone, = dropped stone, M monster, @ agent"
_WIDEST = 36
"""Of a larger land, only this many columns and rows around the agent are drawn."""


def land_picture(
    land: Land, at: Cell, holding: bool, stones: Collection[Cell], dropped: Collection[Cell]
) -> str:
    marks = {
        land.monster: "M",
        **dict.fromkeys(dropped, "="),
        **dict.fromkeys(stones, "o"),
        at: "@",
    }
    if land.monster in dropped:
        marks[land.monster] = "X"
    columns, rows = map(_window, bounds([*land.cells, land.monster, *dropped]), at)
    width = max(len(str(x)) for x in columns)
    margin = max(len(str(y)) for y in rows)

    def line(label: object, entries: Collection[object]) -> str:
        return " ".join([f"{label:>{margin}}", *(f"{entry:>{width}}" for entry in entries)])

    def mark(cell: Cell) -> str:
        return marks.get(cell, "#" if cell in land.dry else "~")

    lines = [line(y, [mark((x, y)) for x in columns]) for y in reversed(rows)]
    hands = "holding a stone" if holding else "empty-handed"
    underfoot = ", on a stone" if at in stones else ""
    return "\n".join([*lines, line("", columns), f"At {written(at)}, {hands}{underfoot}"])


def _window(side: range, centre: int) -> range:
    first = max(0, min(side.index(centre) - _WIDEST // 2, len(side) - _WIDEST))
    return side[first : first + _WIDEST]
