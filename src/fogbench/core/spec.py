"""What a world's package registers, as its `SPEC`."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from fogbench.core.actions import ActionCodec
from fogbench.core.agent import BuiltinAgent
from fogbench.core.capability import Capability
from fogbench.core.errors import InputError
from fogbench.core.options import Options
from fogbench.core.seeds import run_rng
from fogbench.core.world import SOLO, AnyWorld, Role

T = TypeVar("T")


@dataclass(frozen=True)
class Metric:
    """Describes a number that each episode gives. With no `higher_is_better`, neither is better.

    >>> fogbench.Metric("Found the gold.", higher_is_better=True, rate=True).rate
    True
    """

    about: str
    higher_is_better: bool | None = None
    rate: bool = False
    """Each episode gives 0 or 1, so the mean is a share of episodes."""
    bounds: Callable[[Any], tuple[float, float]] | None = None
    """Gives the least and the greatest possible value under the options. Either may be infinite.

    With finite bounds, an interval allows for extreme episodes that are too rare to have been seen.
    """
    usual: Callable[[Any], tuple[float, float]] | None = None
    """Narrower bounds to allow for, where the true ones are reached only by absurd play."""
    adds_counter: bool = False
    """The agent's counter of the same name is added, for work that the world does not see."""


@dataclass(frozen=True)
class Optimum:
    """The best mean of a metric that any agent can reach.

    >>> (best, *_) = fogbench.evaluate("wumpus", "simple", n=1).optima
    >>> best.metric, round(best.value, 2)
    ('return', 356.93)
    """

    metric: str
    value: float
    about: str


@dataclass(frozen=True, kw_only=True)
class WorldSpec:
    """Describes a world to Fogbench: its rules, options, metrics and built-in agents.

    A world's package names one as `SPEC`. It must import quickly, even without the world's extras.
    `examples/tiger` has a whole one.

    >>> from fogbench.worlds.wumpus import SPEC
    >>> with SPEC.open(SPEC.options(size=5), seed=0) as world:
    ...     world.rules.board.width
    5
    """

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
    aids: Callable[[Any, bool], tuple[str, ...]] = lambda options, planner: ()
    """Names the help that an agent has under the options, where published results differ in it."""
    demo_episodes: int | None = None
    """How many `demo` plays. By default it is a tenth of `episodes`."""
    demo_options: Mapping[str, object] = field(default_factory=dict)
    """Options that shorten its episodes in `demo`, if they take over a second."""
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
        """The version of the rules under which new episodes are played."""
        return max(self.rules)

    @contextmanager
    def open(self, options: Options, seed: int, version: int | None = None) -> Iterator[AnyWorld]:
        """Opens the world of a run with this seed, under a `version` of the rules or the latest.

        Raises `InputError` if the world cannot be played here, or has no such version.
        """
        self.require()
        version = self.rules_version if version is None else version
        if version not in self.rules:
            raise InputError(f"{self.name} has no rules of version {version}. Upgrade Fogbench.")
        with closing(self.rules[version](options).for_run(run_rng(seed))) as world:
            yield world

    def find(self, capability: Capability[T]) -> T | None:
        """Returns the world's module for a capability, or None if it has none.

        Raises `InputError` if a module has the capability's name but not its shape.
        """
        return capability.load(self.package)

    def need(self, capability: Capability[T]) -> T:
        """Returns the world's module for a capability. Raises `InputError` if it has none."""
        found = self.find(capability)
        if found is None:
            raise InputError(f"The world {self.name} has no {capability.about}.")
        return found
