"""A run: its settings, its agents, and one row for each episode."""

import json
import platform
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Self

from fogbench.core.entrants import Entrant
from fogbench.core.episode import Episode, Frame, replay
from fogbench.core.errors import InputError
from fogbench.core.faults import Fault
from fogbench.core.options import Json
from fogbench.core.player import Usage
from fogbench.core.seeds import EpisodeSeeds
from fogbench.core.text import at_home
from fogbench.core.world import Role
from fogbench.runs.database import connect, explained_errors
from fogbench.runs.notebook import ShownInNotebooks
from fogbench.runs.plan import Lineup, Settings
from fogbench.runs.rows import Row, from_row, read_faults, read_usage
from fogbench.version import VERSION

_PAGE = 2_000
"""Rows read at a time. Short reads keep memory flat and let a writer in between them."""


@dataclass(frozen=True)
class StoredAgent:
    name: str
    content_hash: str
    source: str
    builtin: bool
    planner: bool
    isolated: bool


@dataclass(frozen=True, slots=True)
class StoredLineup:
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
    """An open run file. Close it, or use it in a `with` block."""

    def __init__(self, path: Path | None, *, create: bool = False) -> None:
        self.path = path
        self._database = connect(path, create=create)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def snapshot(self) -> "Run":
        """A temporary copy, which stays as it is while the run goes on being written."""
        copy = Run(None, create=True)
        with explained_errors(self.path):
            self._database.backup(copy._database)
        copy.path = self.path
        return copy

    @property
    def settings(self) -> Settings:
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
        with explained_errors(self.path):
            rows = self._select(
                "id, agents, pairing, planned FROM lineups WHERE planned OR ? ORDER BY position",
                superseded,
            )
            agents = {
                agent_id: StoredAgent(**json.loads(description))
                for agent_id, description in self._select("id, description FROM agents")
            }
            return [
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
            ]

    def played(self, lineup: StoredLineup) -> int:
        """How many of the line-up's planned episodes are stored."""
        query = "count(*) FROM episodes WHERE lineup = ? AND number < ?"
        return int(self._select(query, lineup.id, lineup.planned)[0][0])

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

    def seeds(self, lineup: StoredLineup, number: int) -> EpisodeSeeds:
        return EpisodeSeeds(self.settings.seed, number, lineup.pairing)

    def replay(self, lineup: StoredLineup, number: int) -> list[Frame]:
        """Every state of a stored episode, worked out again from its actions."""
        settings, episode = self.settings, self.episode(lineup, number)
        with settings.open_world() as world:
            return list(replay(settings.spec, world, self.seeds(lineup, number), episode))

    def enrol(
        self, settings: Settings, lineups: Sequence[Lineup], episodes: int, *, keep_others: bool
    ) -> list[StoredLineup]:
        """Plans `episodes` for each line-up, and returns them as stored.

        Earlier line-ups are superseded, with their episodes kept: all that are not named again or,
        with `keep_others`, only those in which one of these agents has since changed.
        """
        self._adopt(settings)
        before = self.lineups()
        with explained_errors(self.path), self._database:
            ids = self._enrol(lineups, episodes, before, keep_others)
            if self.frozen:
                changed = _plan_of(self.lineups()) != _plan_of(before)
                self._database.rollback()
                if changed:
                    raise self._frozen_error()
        stored = {lineup.id: lineup for lineup in self.lineups()}
        return [StoredLineup(id_, stored[id_].agents, stored[id_].pairing, episodes) for id_ in ids]

    def add(self, lineup_id: int, rows: Iterable[Row]) -> None:
        """Stores episodes for good: once this returns, not even `kill -9` loses them."""
        if self.frozen:
            raise self._frozen_error()
        insert = f"INSERT OR IGNORE INTO episodes VALUES ({lineup_id:d}{', ?' * len(Row._fields)})"
        with explained_errors(self.path), self._database:
            self._database.executemany(insert, rows)

    def _adopt(self, settings: Settings) -> None:
        if self.note("settings") is None:
            self.set_note("versions", {"fogbench": VERSION, "python": platform.python_version()})
            self.set_note("settings", settings.to_json())
        elif differences := self.settings.differences(settings):
            raise InputError(
                f"{self.path} was made with other settings: {'; '.join(differences)}. "
                "Use the same settings, or another file."
            )

    def _enrol(
        self, lineups: Sequence[Lineup], episodes: int, before: list[StoredLineup], keep: bool
    ) -> list[int]:
        entrants = {_identity(e): e for lineup in lineups for e in lineup.entrants.values()}
        agent_ids = {identity: self._agent_id(entrant) for identity, entrant in entrants.items()}
        names = {entrant.name for entrant in entrants.values()}
        for old in before:
            changed = any(
                agent.name in names and _identity(agent) not in entrants
                for agent in old.agents.values()
            )
            if changed or not keep:
                self._database.execute("UPDATE lineups SET planned = 0 WHERE id = ?", (old.id,))
        (last,) = self._select("coalesce(max(position), 0) FROM lineups")[0]
        ids = []
        for position, lineup in enumerate(lineups, start=last + 1):
            seats = {role: agent_ids[_identity(e)] for role, e in lineup.entrants.items()}
            key = (json.dumps(seats), json.dumps(lineup.pairing))
            self._database.execute(
                "INSERT INTO lineups (agents, pairing, planned, position) VALUES (?, ?, ?, ?) "
                "ON CONFLICT (agents, pairing) DO UPDATE "
                "SET planned = max(planned, excluded.planned), position = excluded.position",
                (*key, episodes, position),
            )
            ids.append(self._select("id FROM lineups WHERE agents = ? AND pairing = ?", *key)[0][0])
        return ids

    def _agent_id(self, entrant: Entrant) -> int:
        agent = StoredAgent(
            entrant.name,
            entrant.content_hash,
            entrant.source,
            entrant.builtin is not None,
            entrant.planner,
            entrant.isolated,
        )
        self._database.execute(
            "INSERT INTO agents (identity, description) VALUES (?, ?) "
            "ON CONFLICT (identity) DO UPDATE SET description = excluded.description",
            (_identity(agent), json.dumps(asdict(agent))),
        )
        return int(self._select("id FROM agents WHERE identity = ?", _identity(agent))[0][0])

    def _frozen_error(self) -> InputError:
        return InputError(f"{self.path} is frozen, so it cannot be changed. Use another file.")

    def _page(self, columns: str, lineup: StoredLineup, numbers: range) -> list[Any]:
        where = "lineup = ? AND number >= ? AND number < ? ORDER BY number"
        query = f"{columns} FROM episodes WHERE {where}"
        return self._select(query, lineup.id, numbers.start, numbers.stop)

    def _select(self, query: str, *values: object) -> list[Any]:
        with explained_errors(self.path):
            return self._database.execute(f"SELECT {query}", values).fetchall()


def open_run(path: str | PathLike[str]) -> Run:
    """Opens a stored run."""
    return Run(at_home(path))


def start_run(out: str | PathLike[str] | None) -> Run:
    """Opens the file to resume, or makes it. With no file, the run lasts until it is closed."""
    return Run(None if out is None else at_home(out), create=True)


def stored_seed(out: str | PathLike[str] | None) -> int | None:
    """The seed of the run that `out` holds, if it holds one."""
    if out is None or not at_home(out).exists():
        return None
    with start_run(out) as run:
        return run.settings.seed if run.note("settings") else None


def _identity(agent: Entrant | StoredAgent) -> str:
    return json.dumps([agent.name, agent.content_hash])


def _plan_of(lineups: list[StoredLineup]) -> dict[int, int]:
    return {lineup.id: lineup.planned for lineup in lineups}


def _pages(numbers: range) -> Iterator[range]:
    return (numbers[start : start + _PAGE] for start in range(0, len(numbers), _PAGE))
