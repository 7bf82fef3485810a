"""The settings and the line-ups that a run is to play."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict, dataclass, replace
from typing import Any, TypeAlias

from fogbench.core.entrant import AgentSource, Entrant
from fogbench.core.errors import InputError
from fogbench.core.file_sets import each_options, episode_options, file_names, written_options
from fogbench.core.options import Json, Options
from fogbench.core.registry import builtin_agents, world_spec
from fogbench.core.seeds import secret_seed
from fogbench.core.spec import WorldSpec
from fogbench.core.text import shortened
from fogbench.core.world import AnyWorld, Role
from fogbench.isolation.choose import choose_isolation
from fogbench.isolation.settings import DEFAULT_MEMORY_MB, Isolation
from fogbench.llm.entrants import ModelSource, with_run_model
from fogbench.loading.resolve import resolve_entrant

EVALUATION, TOURNAMENT = "eval", "tournament"


@dataclass(frozen=True)
class Settings:
    """All that episodes must share to be compared, and so to share a run file."""

    kind: str
    world: str
    rules_version: int
    options: Mapping[str, Json]
    seed: int
    scored_role: Role
    isolation: Isolation | None
    """None when no agent is isolated."""

    @property
    def spec(self) -> WorldSpec:
        return world_spec(self.world)

    @property
    def tier(self) -> str:
        return self.isolation.tier if self.isolation else "none"

    @property
    def memory_mb(self) -> int:
        """What an agent gets that is isolated under these settings, now or later."""
        return self.isolation.memory_mb if self.isolation else DEFAULT_MEMORY_MB

    @property
    def files(self) -> list[str]:
        """The names of the files that episodes go round, if an option was given a folder."""
        return file_names(self.options)

    def world_options(self, episode: int = 0) -> Options:
        """Returns the options under which the episode of this number is played."""
        return episode_options(self.spec.options, self.options, episode)

    def open_world(self, episode: int = 0) -> AbstractContextManager[AnyWorld]:
        """Opens the world in which the episode of this number is played."""
        return self.spec.open(self.world_options(episode), self.seed, self.rules_version)

    def to_json(self) -> dict[str, Json]:
        # `asdict` takes seconds to copy a folder of 10,000 files.
        fields = asdict(replace(self, options={})) | {"options": dict(self.options)}
        written: dict[str, Json] = json.loads(json.dumps(fields))
        return written

    @classmethod
    def from_json(cls, written: Mapping[str, Any]) -> "Settings":
        isolation = written["isolation"] and Isolation(**written["isolation"])
        return cls(**{**written, "isolation": isolation})

    def differences(self, other: "Settings") -> list[str]:
        """What is not the same in `other`, in words."""
        here, there = self._flat(), other._flat()
        names = [name for name in here if name in there and here[name] != there[name]]
        return [
            f"{name} is {shortened(json.dumps(here[name]))} in the file "
            f"but {shortened(json.dumps(there[name]))} now"
            for name in (["world"] if "world" in names else names)
        ]

    def _flat(self) -> dict[str, Json]:
        flat = self.to_json()
        isolation = flat.pop("isolation") or {"tier": "none"}
        flat.update({f"isolation {name}": value for name, value in isolation.items()})
        # An option added since the file was made had its default then.
        del flat["options"]
        return flat | written_options(self.spec.options, self.options)


@dataclass(frozen=True, slots=True)
class Lineup:
    """The agents that play together, by role."""

    entrants: Mapping[Role, Entrant]
    pairing: tuple[str, ...] = ()
    """Joins the episodes' seeds. See `EpisodeSeeds`."""

    @property
    def uses_model(self) -> bool:
        return any(entrant.model is not None for entrant in self.entrants.values())


Lineups: TypeAlias = Iterable[Lineup]
"""Read more than once, so not an iterator."""


def make_settings(
    kind: str,
    spec: WorldSpec,
    options: Mapping[str, object],
    entrants: Iterable[Entrant],
    *,
    seed: int | None,
    scored_role: Role | None = None,
    tier: str | None = None,
    memory_mb: int = DEFAULT_MEMORY_MB,
) -> Settings:
    """Checks that the agents can play under the options, and fills in what was left open."""
    spec.require()
    written = written_options(spec.options, options)
    entrants = list(entrants)
    _check_builtins(spec, written, {entrant.builtin for entrant in entrants if entrant.builtin})
    if seed is None:
        # A submission that knew the seed could work out the hidden world.
        secret = kind == TOURNAMENT or any(entrant.folder for entrant in entrants)
        seed = secret_seed() if secret else 0
    if isinstance(seed, bool) or not hasattr(seed, "__index__"):
        raise InputError(f"The seed must be a whole number, not {seed!r}.")
    isolated = any(entrant.isolated for entrant in entrants)
    return Settings(
        kind,
        spec.name,
        spec.rules_version,
        written,
        int(seed),
        scored_role or spec.roles[0],
        choose_isolation(tier, memory_mb) if isolated else None,
    )


def as_sources(given: AgentSource | Sequence[AgentSource]) -> Sequence[AgentSource]:
    return given if isinstance(given, Sequence) and not isinstance(given, str) else [given]


def resolve_entrants(
    spec: WorldSpec,
    sources: Sequence[AgentSource],
    isolate: bool | None,
    llm: ModelSource | None = None,
) -> list[Entrant]:
    entrants = (resolve_entrant(spec, source).with_isolation(isolate) for source in sources)
    return [with_run_model(entrant, llm) for entrant in entrants]


def with_distinct_names(entrants: Iterable[Entrant]) -> list[Entrant]:
    named: dict[str, Entrant] = {}
    for entrant in entrants:
        name, copy = entrant.name, 1
        while name in named:
            copy += 1
            name = f"{entrant.name} #{copy}"
        named[name] = replace(entrant, name=name)
    return list(named.values())


def default_agents(spec: WorldSpec, options: Mapping[str, object]) -> list[str]:
    """The world's line-up, less the agents that cannot play under these options."""
    written = written_options(spec.options, options)
    able = []
    for name in spec.line_up:
        with suppress(InputError):
            _check_builtins(spec, written, [name])
            able.append(name)
    return able or list(spec.line_up)


def _check_builtins(spec: WorldSpec, written: Mapping[str, Json], names: Iterable[str]) -> None:
    """Raises `InputError` unless these agents can play under the options, with each file."""
    checks = [check for name in sorted(names) if (check := builtin_agents(spec)[name].check)]
    for options in each_options(spec.options, written):
        for check in checks:
            check(options)
