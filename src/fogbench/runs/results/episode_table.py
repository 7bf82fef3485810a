"""Episodes as a flat table with one row each, for CSV files and DataFrames."""

import pickle
import zlib
from collections.abc import Iterator, Mapping, Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from fogbench.core.errors import missing_extra
from fogbench.core.world import Role
from fogbench.runs.results.csv_files import Cell
from fogbench.runs.store.plan import Settings

if TYPE_CHECKING:
    import pandas


class EpisodeTable:
    """Keeps its rows compressed, so that a million episodes take a few megabytes."""

    def __init__(self, settings: Settings) -> None:
        role, self._files = settings.scored_role, settings.files
        self._roles = [role, *(other for other in settings.spec.roles if other != role)]
        self._metrics: dict[str, None] = {}
        self._pages: dict[tuple[str, ...], list[bytes]] = {}

    def add(self, agents: Mapping[Role, Any], results: Sequence[tuple[Any, ...]]) -> None:
        """Takes a stored line-up's agents, and its next results."""
        pages = self._pages.setdefault(tuple(agents[role].name for role in self._roles), [])
        if not results:
            return
        numbers, outcomes, _, metrics, faults = zip(*results, strict=True)
        names = dict.fromkeys([name for measured in metrics for name in measured])
        self._metrics |= names
        columns = {name: [measured.get(name) for measured in metrics] for name in names}
        pages.append(zlib.compress(pickle.dumps((numbers, outcomes, faults, columns)), 1))

    @property
    def header(self) -> list[str]:
        who = ["agent", *["against"] * (len(self._roles) - 1)]
        return [*who, "episode", *["file"] * bool(self._files), "outcome", *self._metrics, "fault"]

    def rows(self) -> Iterator[list[Cell]]:
        for names, pages in self._pages.items():
            for page in pages:
                numbers, outcomes, faults, columns = pickle.loads(zlib.decompress(page))
                values = [columns.get(name) or [None] * len(numbers) for name in self._metrics]
                for number, outcome, own, *row in zip(
                    numbers, outcomes, faults, *values, strict=True
                ):
                    file = [self._files[number % len(self._files)]] if self._files else []
                    fault = " | ".join(
                        f"{f.role}: {f.kind} at step {f.step}: {f.cause}" for f in own
                    )
                    yield [*names, number, *file, outcome, *row, fault]

    def to_dataframe(self) -> "pandas.DataFrame":
        if not find_spec("pandas"):
            raise missing_extra("rl", "A DataFrame")
        import pandas

        return pandas.DataFrame(self.rows(), columns=self.header)
