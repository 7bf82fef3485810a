"""Writing a run: planning what it is to hold, and storing episodes as they end."""

import json
import platform
import warnings
from collections.abc import Iterable
from dataclasses import asdict, replace
from os import PathLike

from fogbench.core.entrant import VERSION_PREFIX, Entrant
from fogbench.core.errors import InputError
from fogbench.core.text import at_home
from fogbench.runs.store.database import explained_errors
from fogbench.runs.store.plan import Lineups, Settings
from fogbench.runs.store.reader import Run, StoredAgent, StoredLineup
from fogbench.runs.store.rows import Row
from fogbench.version import VERSION


class RunWriter(Run):
    def plan(
        self, settings: Settings, lineups: Lineups, episodes: int, *, keep_others: bool
    ) -> list[StoredLineup]:
        """Plans `episodes` for each line-up, and returns them as stored.

        Earlier line-ups are superseded, with their episodes kept: all that are not named again or,
        with `keep_others`, only those in which one of these agents has since changed.
        """
        self._adopt(settings)
        before = self.lineups()
        with explained_errors(self.path), self._database:
            ids = self._plan(lineups, episodes, before, keep_others)
            if self.frozen:
                changed = _plan_of(self.lineups()) != _plan_of(before)
                self._database.rollback()
                if changed:
                    raise self._frozen_error()
        stored = {lineup.id: lineup for lineup in self.lineups()}
        return [_with_plan(stored[id_], episodes) for id_ in ids]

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
            return
        stored = self.settings
        if stored.world == settings.world and stored.rules_version != settings.rules_version:
            self._check_older_rules(stored, settings.rules_version)
            settings = replace(settings, rules_version=stored.rules_version)
        if differences := stored.differences(settings):
            raise InputError(
                f"{self.path} was made with other settings: {'; '.join(differences)}. "
                "Use the same settings, or another file."
            )

    def _check_older_rules(self, stored: Settings, current: int) -> None:
        """A frozen run keeps the results of other rules. An open one cannot be continued."""
        change = (
            f"{self.path} was played under version {stored.rules_version} of the rules of "
            f"{stored.world}, and this Fogbench plays version {current}."
        )
        if not self.frozen:
            raise InputError(
                f"{change} One run cannot mix the two, so use another file. "
                "This one can still be reported and replayed."
            )
        warnings.warn(f"{change} It is frozen, so these are its stored results.", stacklevel=1)

    def _as_stored(self, entrant: Entrant, stored: StoredAgent | None) -> Entrant:
        """The entrant with the identity under which this run keeps its episodes."""
        if entrant.builtin is None or stored is None or not stored.builtin:
            return entrant
        was = stored.content_hash
        if not was.startswith(VERSION_PREFIX) and entrant.content_hash.startswith(VERSION_PREFIX):
            # A hash was stored before the agent declared a version, so it is of the first one.
            was = f"{VERSION_PREFIX}1"
        if was != entrant.content_hash:
            result = "keeps its stored results" if self.frozen else "plays its episodes again"
            warnings.warn(
                f"The built-in agent {entrant.name} has changed since it played in {self.path}. "
                f"This {'frozen ' * self.frozen}run {result}.",
                stacklevel=1,
            )
            if not self.frozen:
                return entrant
        return replace(entrant, content_hash=stored.content_hash)

    def _plan(
        self, lineups: Lineups, episodes: int, before: list[StoredLineup], keep: bool
    ) -> list[int]:
        stored = {agent.name: agent for old in before for agent in old.agents.values()}
        given = {_identity(e): e for lineup in lineups for e in lineup.entrants.values()}
        entrants = {key: self._as_stored(e, stored.get(e.name)) for key, e in given.items()}
        agent_ids = {key: self._agent_id(entrant) for key, entrant in entrants.items()}
        names = {entrant.name for entrant in entrants.values()}
        identities = {_identity(entrant) for entrant in entrants.values()}
        for old in before:
            changed = any(
                agent.name in names and _identity(agent) not in identities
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


def start_run(out: str | PathLike[str] | None) -> RunWriter:
    """Opens the file to resume, or makes it. With no file, the run lasts until it is closed."""
    return RunWriter(None if out is None else at_home(out), create=True)


def stored_seed(out: str | PathLike[str] | None) -> int | None:
    """The seed of the run that `out` holds, if it holds one."""
    if out is None or not at_home(out).exists():
        return None
    with start_run(out) as run:
        return run.settings.seed if run.note("settings") else None


def _identity(agent: Entrant | StoredAgent) -> str:
    return json.dumps([agent.name, agent.content_hash])


def _with_plan(lineup: StoredLineup, episodes: int) -> StoredLineup:
    return lineup if lineup.planned == episodes else replace(lineup, planned=episodes)


def _plan_of(lineups: list[StoredLineup]) -> dict[int, int]:
    return {lineup.id: lineup.planned for lineup in lineups}
