"""The ladder's page: each team's rating, its rank over time, and what its last version changed."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from fogbench.core.errors import InputError
from fogbench.course.ladder.nights import Night, Place, read_nights
from fogbench.report.charts import Axis
from fogbench.report.folder import new_report
from fogbench.report.rendering import write_page
from fogbench.runs.store.reader import open_run

_WIDTH, _HEIGHT = 120, 28


class Row(NamedTuple):
    place: Place
    past: Sequence[tuple[Night, Place]]
    """Every night on which the team played, up to the last."""
    line: Sequence[tuple[float, float]]
    """Its ranks as points in a small chart."""

    @property
    def climb(self) -> int | None:
        return self.past[-2][1].rank - self.place.rank if len(self.past) > 1 else None

    @property
    def last_change(self) -> tuple[Night, Place, Place] | None:
        """The night of its latest resubmission, with its places before it and on it."""
        steps = reversed(list(zip(self.past, self.past[1:], strict=False)))
        return next(((night, was, now) for (_, was), (night, now) in steps if now.change), None)


def ladder_values(nights: Sequence[Night]) -> dict[str, object]:
    """Returns what the template `ladder` shows."""
    past = defaultdict(list)
    for night in nights:
        for place in night.places:
            past[place.team].append((night, place))
    across = _WIDTH / max(1, len(nights) - 1)
    down = _HEIGHT / max(1, max(len(night.places) for night in nights) - 1)
    rows = [
        Row(
            place,
            past[place.team],
            [((n.number - 1) * across, (p.rank - 1) * down) for n, p in past[place.team]],
        )
        for place in nights[-1].places
    ]
    axis = Axis.around(end for row in rows for end in (row.place.low, row.place.high))
    return {"night": nights[-1], "rows": rows, "axis": axis, "size": (_WIDTH, _HEIGHT)}


def write_public_ladder(run: Path, folder: Path) -> Path:
    """Writes the page alone. It is made from the nights, which hold no code, output or seed."""
    with open_run(run) as opened:
        nights = read_nights(opened)
    if not nights:
        raise InputError(f"{run} was frozen before it kept any night, so it has no ladder.")
    with new_report(folder) as draft:
        write_page(draft, "index.html", "ladder", home=None, **ladder_values(nights))
    return folder / "index.html"
