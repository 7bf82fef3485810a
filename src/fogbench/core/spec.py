"""What a world's package registers, as its `SPEC`."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Generic, TypeVar, cast

from fogbench.core.actions import ActionCodec
from fogbench.core.agent import BuiltinAgent
from fogbench.core.errors import InputError
from fogbench.core.options import Options
from fogbench.core.seeds import run_rng
from fogbench.core.world import SOLO, AnyWorld, Role

T = TypeVar("T")


@dataclass(frozen=True)
class Metric:
    about: str
    higher_is_better: bool | None = None
    rate: bool = False
    """Each episode gives 0 or 1, so the mean is a share of episodes."""


@dataclass(frozen=True)
class Optimum:
    """The best mean of a metric that any agent can reach."""

    metric: str
    value: float
    about: str


@dataclass(frozen=True)
class Capability(Generic[T]):
    """Something that a world may offer, as a module of this name that has the shape `T`."""

    module: str
    about: str


@dataclass(frozen=True, kw_only=True)
class WorldSpec:
    """It imports quickly, even without the world's extras. Capabilities load when asked for."""

    name: str
    about: str
    package: str
    """Holds the capabilities' modules and a `starter` folder, which `fogbench new` copies."""
    options: type[Options]
    rules: Mapping[int, Callable[[Any], AnyWorld]]
    """The world for given options, by version of the rules. Old versions stay, for replays."""
    actions: ActionCodec[Any]
    metrics: Mapping[str, Metric]
    """With `return` and `steps`, in the order of a table's columns."""
    agents: Mapping[str, BuiltinAgent]
    line_up: tuple[str, ...]
    """Whom `eval` compares by default, weakest first. `play` shows the last."""
    episodes: int
    """How many episodes `eval` plays by default."""
    roles: tuple[Role, ...] = (SOLO,)
    headline: tuple[str, ...] = ("return",)
    """The metrics by which agents are compared first."""
    optima: Callable[[Any], tuple[Optimum, ...]] = lambda options: ()
    entry_files: tuple[str, ...] = ("agent.py",)
    """What a submission's folder may name its agent's file."""
    provided_modules: tuple[str, ...] = ()
    """Modules that its submission loader supplies, so that nobody is told to install them."""
    extras: tuple[str, ...] = ()
    """The extras of its distribution that it needs, for whoever installs it elsewhere."""
    programs: Mapping[str, str] = field(default_factory=dict)
    """The same for programs, each with the Debian package that has it."""
    require: Callable[[], None] = lambda: None
    """Raises `InputError`, with the install command, if something that it needs is missing."""

    @property
    def rules_version(self) -> int:
        return max(self.rules)

    @contextmanager
    def open(self, options: Options, seed: int, version: int | None = None) -> Iterator[AnyWorld]:
        """The world of a run with this seed."""
        self.require()
        version = self.rules_version if version is None else version
        if version not in self.rules:
            raise InputError(f"{self.name} has no rules of version {version}. Upgrade Fogbench.")
        with closing(self.rules[version](options).for_run(run_rng(seed))) as world:
            yield world

    def find(self, capability: Capability[T]) -> T | None:
        name = f"{self.package}.{capability.module}"
        return cast(T, import_module(name)) if find_spec(name) else None

    def need(self, capability: Capability[T]) -> T:
        found = self.find(capability)
        if found is None:
            raise InputError(f"The world {self.name} has no {capability.about}.")
        return found
