"""A table of numbers that may be wider than the screen."""

from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from fogbench.cli.output import table

_GAP = 3


def show_wide_table(
    screen: Console, headers: Sequence[str], rows: Sequence[Sequence[str | Text]], left: int = 1
) -> None:
    """Goes on in further tables, which repeat the `left` columns, rather than break a number."""
    widths = [
        _GAP + max(len(line) for cell in column for line in str(cell).split("\n"))
        for column in zip(headers, *rows, strict=True)
    ]
    room = screen.width + _GAP - min(sum(widths[:left]), screen.width // 2)
    parts: list[list[int]] = [[]]
    for place in range(left, len(headers)):
        if parts[-1] and sum(widths[each] for each in (*parts[-1], place)) > room:
            parts.append([])
        parts[-1].append(place)
    for part in parts:
        places = [*range(left), *part]
        shown = table(*(headers[place] for place in places), left=left)
        for column in shown.columns[left:]:
            column.no_wrap = True
        for row in rows:
            shown.add_row(*(row[place] for place in places))
        if part is not parts[0]:
            screen.print()
        screen.print(shown)
