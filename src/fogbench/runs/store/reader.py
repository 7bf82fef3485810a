"""Reading a run: its settings, its agents, and one row for each episode."""

import json
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from fogbench.core.episode import Episode, Frame
from fogbench.core.errors import InputError, unknown_name
from fogbench.core.faults import Fault
from fogbench.core.options import Json
from fogbench.core.player import Usage
from fogbench.core.seeds import EpisodeSeeds
from fogbench.core.stepper import replay
from fogbench.core.text import at_home
from fogbench.core.world import Role
from fogbench.learning.extras import Extras
from fogbench.runs.notebook import ShownInNotebooks
from fogbench.runs.results.episode_table import EpisodeTable
from fogbench.runs.results.trajectories import Trajectory, trajectory
from fogbench.runs.store.database import connect, explained_errors
from fogbench.runs.store.plan import Settings
from fogbench.runs.store.rows import Row, from_row, read_faults, read_usage

if TYPE_CHECKING:
    import pandas

_PAGE = 2_000
"""Rows read at a time. Short reads keep memory flat and let a writer in between them."""
_WHOLE_ROWS = 100
"""Fewer, since a whole row may hold long explanations."""


@dataclass(frozen=True)
class StoredAgent:
    """An agent as it was when it played in a run."""

    name: str
    content_hash: str
    source: str
    builtin: bool
    planner: bool
    isolated: bool


@dataclass(frozen=True, slots=True)
class StoredLineup:
    """The agents that played together in a run, by role."""

    id: int
    agents: Mapping[Role, StoredAgent]
    pairing: tuple[str, ...]
    planned: int
    """How many episodes it is to play. 0 once it is superseded."""


class Result(NamedTuple):
    """The part of an episode that tables need."""

    number: int
    outcome: str
    steps: int
    metrics: dict[str, float]
    faults: tuple[Fault, ...]


class Run(ShownInNotebooks):
    """An open run file, as `open_run` returns it.

    A run holds line-ups, each an agent for every role, and each line-up's numbered episodes.

    >>> _ = fogbench.evaluate("wumpus", "logical", n=3, out="three.fog")
    >>> with fogbench.open_run("three.fog") as run:
    ...     (lineup,) = run.lineups()
    ...     [result.number for result in run.results(lineup)]
    [0, 1, 2]
    """

    def __init__(self, path: Path | None, *, create: bool = False) -> None:
        self.path = path
        self._database = connect(path, create=create)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Closes the file."""
        self._database.close()

    def snapshot(self) -> "Run":
        """A temporary copy, which stays as it is while the run goes on being written."""
        copy = Run(None, create=True)
        with explained_errors(self.path):
            self._database.backup(copy._database)
        copy.path = self.path
        return copy

    @cached_property
    def settings(self) -> Settings:
        """What all the episodes share: the world, its options, the seed and the isolation."""
        written = self.note("settings")
        if written is None:
            raise InputError(f"{self.path} holds no run yet.")
        with explained_errors(self.path):
            return Settings.from_json(written)

    @property
    def frozen(self) -> bool:
        return bool(self.note("frozen"))

    def freeze(self) -> None:
        """Refuses every later change to its agents and episodes, as for a round that is marked."""
        if not self.frozen:
            self.set_note("frozen", True)

    def note(self, name: str) -> Json:
        with explained_errors(self.path):
            rows = self._select("value FROM notes WHERE name = ?", name)
            return json.loads(rows[0][0]) if rows else None

    def set_note(self, name: str, value: Json) -> None:
        with explained_errors(self.path), self._database:
            self._database.execute("REPLACE INTO notes VALUES (?, ?)", (name, json.dumps(value)))

    def lineups(self, *, superseded: bool = False) -> list[StoredLineup]:
        """The current line-ups in their order, and the superseded ones too if asked for."""
        return list(self.each_lineup(superseded=superseded))

    def each_lineup(self, *, superseded: bool = False) -> Iterator[StoredLineup]:
        """The same, one at a time. Writers wait until the last has been read."""
        with explained_errors(self.path):
            # While these rows are being read, no writer can add one that names an unknown agent.
            rows = self._database.execute(
                "SELECT id, agents, pairing, planned FROM lineups WHERE planned OR ? "
                "ORDER BY position",
                (superseded,),
            )
            agents = {
                agent_id: StoredAgent(**json.loads(description))
                for agent_id, description in self._select("id, description FROM agents")
            }
            yield from (
                StoredLineup(
                    lineup_id,
                    {
                        sys.intern(role): agents[agent_id]
                        for role, agent_id in json.loads(seats).items()
                    },
                    tuple(map(sys.intern, json.loads(pairing))),
                    planned,
                )
                for lineup_id, seats, pairing, planned in rows
            )

    def played(self, lineup: StoredLineup) -> int:
        """How many of the line-up's planned episodes are stored."""
        query = "count(*) FROM episodes WHERE lineup = ? AND number < ?"
        return int(self._select(query, lineup.id, lineup.planned)[0][0])

    def outstanding(self, lineup: StoredLineup) -> int:
        """How many episodes were asked for and are not stored. `play` asks for its own alone."""
        asked = self.note(f"asked {lineup.id}")
        first = lineup if asked is None else replace(lineup, planned=min(asked, lineup.planned))
        return first.planned - self.played(first)

    def missing(self, lineup: StoredLineup) -> Iterator[int]:
        for page in _pages(range(lineup.planned)):
            stored = {number for (number,) in self._page("number", lineup, page)}
            yield from (number for number in page if number not in stored)

    def results(self, lineup: StoredLineup, numbers: range | None = None) -> Iterator[Result]:
        """The stored results among these episodes, by default the planned ones, in order."""
        for page in _pages(range(lineup.planned) if numbers is None else numbers):
            with explained_errors(self.path):
                rows = self._page("number, outcome, steps, metrics, faults", lineup, page)
                # One call of the decoder is several times quicker than one for each row.
                metrics = json.loads(f"[{','.join([row[3] for row in rows])}]")
                results = [
                    Result(number, outcome, steps, measured, read_faults(faults))
                    for (number, outcome, steps, _, faults), measured in zip(
                        rows, metrics, strict=True
                    )
                ]
            yield from results

    def usage(self, lineup: StoredLineup) -> Iterator[tuple[Role, Usage]]:
        """What the agents printed and used, in each planned episode that measured it."""
        for page in _pages(range(lineup.planned)):
            with explained_errors(self.path):
                used = [read_usage(column) for (column,) in self._page("usage", lineup, page)]
            yield from (item for by_role in used for item in by_role.items())

    def episode(self, lineup: StoredLineup, number: int) -> Episode:
        """Reads one episode of a line-up. Raises `InputError` if that number is not stored."""
        with explained_errors(self.path):
            in_range = 0 <= number < 2**62
            page = range(number, number + 1)
            rows = self._page(", ".join(Row._fields), lineup, page) if in_range else []
            if rows:
                return from_row(Row(*rows[0]))
        raise InputError(
            f"{self.path or 'The run'} has no episode {number}. It holds "
            f"{self.played(lineup):,} of these agents, numbered from 0."
        )

    def rows(self, lineup: StoredLineup) -> Iterator[Row]:
        """The line-up's planned episodes in order, as they are stored."""
        columns, start = ", ".join(Row._fields), 0
        where = f"lineup = ? AND number >= ? AND number < ? ORDER BY number LIMIT {_WHOLE_ROWS}"
        query = f"{columns} FROM episodes WHERE {where}"
        while rows := self._select(query, lineup.id, start, lineup.planned):
            yield from map(Row._make, rows)
            start = rows[-1][0] + 1

    def seeds(self, lineup: StoredLineup, number: int) -> EpisodeSeeds:
        return EpisodeSeeds(self.settings.seed, number, lineup.pairing)

    def replay(self, lineup: StoredLineup, number: int) -> list[Frame]:
        """Every state of a stored episode, worked out again from its actions."""
        settings, episode = self.settings, self.episode(lineup, number)
        with settings.open_world(number) as world:
            return list(replay(settings.spec, world, self.seeds(lineup, number), episode))

    def to_dataframe(self) -> "pandas.DataFrame":
        """Returns a row for each episode: who played, its number, its outcome and its metrics.

        The metrics are those of `agent`. Raises `InputError` if pandas is missing.
        """
        table = EpisodeTable(self.settings)
        for lineup in self.lineups():
            for page in _pages(range(lineup.planned)):
                table.add(lineup.agents, list(self.results(lineup, page)))
        return table.to_dataframe()

    def trajectories(
        self,
        agent: str | None = None,
        *,
        role: Role | None = None,
        last_action: bool = False,
        belief: bool = False,
        full_state: bool = False,
    ) -> Iterator[Trajectory]:
        """Yields the episodes as a Gymnasium environment would have given them.

        Args:
            agent: An agent's name. By default, every agent that played `role`.
            role: By default, the side that was scored.
            last_action, belief, full_state: Join the observations, as in `gymnasium.make`.

        Raises:
            InputError: A name is wrong, or the world lacks spaces or one of those parts.

        >>> _ = fogbench.evaluate("wumpus", "logical", n=3, out="three.fog")
        >>> with fogbench.open_run("three.fog") as run:
        ...     [len(each.observations) - len(each.actions) for each in run.trajectories()]
        [1, 1, 1]
        """
        settings, extras = self.settings, Extras(last_action, belief, full_state)
        role = role or settings.scored_role
        if role not in settings.spec.roles:
            raise unknown_name(f"role in {settings.world}:", role, settings.spec.roles)
        lineups = [(lineup.agents[role].name, lineup) for lineup in self.lineups()]
        if agent is not None and agent not in dict(lineups):
            raise unknown_name(f"{role} in this run:", agent, dict(lineups))
        for name, lineup in lineups:
            for number, *_ in self.results(lineup) if agent in (None, name) else ():
                episode, seeds = self.episode(lineup, number), self.seeds(lineup, number)
                yield trajectory(settings, seeds, episode, name, role, extras)

    def _page(self, columns: str, lineup: StoredLineup, numbers: range) -> list[Any]:
        where = "lineup = ? AND number >= ? AND number < ? ORDER BY number"
        query = f"{columns} FROM episodes WHERE {where}"
        return self._select(query, lineup.id, numbers.start, numbers.stop)

    def _select(self, query: str, *values: object) -> list[Any]:
        with explained_errors(self.path):
            return self._database.execute(f"SELECT {query}", values).fetchall()


def open_run(path: str | PathLike[str]) -> Run:
    """Opens a run file for reading.

    Args:
        path: A file that `evaluate`, `play` or `tournament` wrote.

    Returns:
        The run. Close it, or use it in a `with` block.

    Raises:
        InputError: The file is missing, damaged, or from a newer Fogbench.

    >>> _ = fogbench.evaluate("wumpus", "logical", n=3, out="three.fog")
    >>> with fogbench.open_run("three.fog") as run:
    ...     run.settings.world
    'wumpus'
    """
    return Run(at_home(path))


def _pages(numbers: range) -> Iterator[range]:
    return (numbers[start : start + _PAGE] for start in range(0, len(numbers), _PAGE))
