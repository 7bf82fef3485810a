"""Writing a run: planning what it is to hold, and storing episodes as they end."""

import json
import platform
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from functools import cached_property
from os import PathLike

from fogbench.core.entrant import NO_SOURCE, VERSION_PREFIX, Entrant
from fogbench.core.errors import InputError, warn
from fogbench.core.player import Footprint
from fogbench.core.text import at_home
from fogbench.core.world import Role
from fogbench.loading.identity.inputs import present_inputs
from fogbench.runs.store.database import explained_errors
from fogbench.runs.store.input_record import InputLog, InputRecord
from fogbench.runs.store.plan import EVALUATION, Lineup, Lineups, Settings
from fogbench.runs.store.reader import Run, StoredAgent, StoredLineup
from fogbench.runs.store.rows import Row
from fogbench.version import VERSION

_SERVERS_UNSEEN = "Its stored episodes are reused. If its server has changed, use another run file."


class RunWriter(Run):
    def plan(
        self, settings: Settings, lineups: Lineups, episodes: int, *, keep_others: bool
    ) -> list[StoredLineup]:
        """Plans `episodes` for each line-up, and returns them as stored.

        Earlier line-ups are superseded, with their episodes kept: all that are not named again or,
        with `keep_others`, only those in which one of these agents has since changed.
        """
        stored = self._plan_up_to(settings, lineups, episodes, keep_others)
        for lineup in stored if settings.kind == EVALUATION and not self.frozen else ():
            if (asked := self.note(f"asked {lineup.id}")) is not None and asked < episodes:
                self.set_note(f"asked {lineup.id}", episodes)
        return stored

    def plan_one(self, settings: Settings, lineup: Lineup, number: int) -> StoredLineup:
        """Plans one episode, without asking for those before it."""
        before = {old.id: old.planned for old in self.lineups()}
        (stored,) = self._plan_up_to(settings, [lineup], number + 1, keep_others=True)
        if not self.frozen and self.note(f"asked {stored.id}") is None:
            self.set_note(f"asked {stored.id}", before.get(stored.id, 0))
        return stored

    def _plan_up_to(
        self, settings: Settings, lineups: Lineups, episodes: int, keep_others: bool
    ) -> list[StoredLineup]:
        self._adopt(settings)
        before = self.lineups()
        with explained_errors(self.path), self._database:
            ids = self._plan(lineups, episodes, before, keep_others)
            if self.frozen:
                changed = _plan_of(self.lineups()) != _plan_of(before)
                self._database.rollback()
                if changed:
                    raise self._frozen_error()
        self._keep_records()
        stored = {lineup.id: lineup for lineup in self.lineups()}
        return [_with_plan(stored[id_], episodes) for id_ in ids]

    def add(
        self, lineup_id: int, rows: Iterable[Row], footprints: Mapping[Role, Footprint] = {}
    ) -> None:
        """Stores episodes for good: once this returns, not even `kill -9` loses them."""
        if self.frozen:
            raise self._frozen_error()
        for role, footprint in footprints.items():
            if log := self._logs.get(self._seats(lineup_id)[role]):
                log.add(footprint)
        self._keep_records()
        insert = f"INSERT OR IGNORE INTO episodes VALUES ({lineup_id:d}{', ?' * len(Row._fields)})"
        with explained_errors(self.path), self._database:
            self._database.executemany(insert, rows)

    def put(self, lineup_id: int, row: Row, *, overwrite: bool) -> bool:
        """Stores one episode that may change later. Returns False if its number was taken."""
        if self.frozen:
            raise self._frozen_error()
        insert = f"INSERT OR {'REPLACE' if overwrite else 'IGNORE'} INTO episodes VALUES "
        with explained_errors(self.path), self._database:
            values = f"({lineup_id:d}{', ?' * len(row)})"
            return self._database.execute(insert + values, row).rowcount > 0

    def remarks(self) -> list[str]:
        """Says what may make the planned agents' scores differ from those of another run."""
        return [remark for log in self._logs.values() for remark in log.remarks()]

    @cached_property
    def _logs(self) -> dict[int, InputLog]:
        """For each planned agent outside isolation, by its id."""
        return {}

    def _keep_records(self) -> None:
        for agent_id, log in self._logs.items():
            name, record = f"inputs {agent_id}", asdict(log.record)
            if not self.frozen and record != self.note(name):
                self.set_note(name, record)

    def _seats(self, lineup_id: int) -> dict[Role, int]:
        seats: dict[Role, int] = json.loads(
            self._select("agents FROM lineups WHERE id = ?", lineup_id)[0][0]
        )
        return seats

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
        warn(f"{change} It is frozen, so these are its stored results.")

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
            warn(
                f"The built-in agent {entrant.name} has changed since it played in {self.path}. "
                f"This {'frozen ' * self.frozen}run {result}."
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
        current = set(agent_ids.values())
        for old in before:
            if not keep or any(
                old.agents[role].name in names and agent_id not in current
                for role, agent_id in self._seats(old.id).items()
            ):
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
        identity, record = _identity(agent), None
        if entrant.has_free_access:
            identity, record = self._version_of(entrant)
        self._database.execute(
            "INSERT INTO agents (identity, description) VALUES (?, ?) "
            "ON CONFLICT (identity) DO UPDATE SET description = excluded.description",
            (identity, json.dumps(asdict(agent))),
        )
        agent_id = int(self._select("id FROM agents WHERE identity = ?", identity)[0][0])
        if record is not None:
            self._logs[agent_id] = InputLog(entrant.name, record)
        return agent_id

    def _version_of(self, entrant: Entrant) -> tuple[str, InputRecord]:
        """Finds a stored agent with the same code whose inputs are the same too, or a new one."""
        present = present_inputs(entrant) if self.path else {}
        rows = self._select("id, identity, description FROM agents ORDER BY id DESC")
        objections = []
        for agent_id, identity, description in rows:
            name, content_hash, *version = json.loads(identity)
            had_no_source = not version and entrant.content_hash == NO_SOURCE
            if name != entrant.name or not (content_hash == entrant.content_hash or had_no_source):
                continue
            if note := self.note(f"inputs {agent_id}"):
                record = InputRecord(**note)
                if not (objection := record.objection(present)):
                    if record.used_network:
                        warn(f"{name} uses the network. {_SERVERS_UNSEEN}")
                    return identity, record
                objections.append(objection)
            elif not json.loads(description)["isolated"]:
                if self.frozen or entrant.folder:
                    return identity, InputRecord(present)
                objections.append("the run file does not say which data it read")
        if objections and not self.frozen:
            warn(f"{entrant.name} plays its episodes again, because {objections[0]}.")
        return json.dumps([entrant.name, entrant.content_hash, len(rows)]), InputRecord(present)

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
