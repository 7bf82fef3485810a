"""How good each agent of a run is, and how they compare on the same episodes."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, astuple, dataclass, field
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from fogbench.core.errors import InputError
from fogbench.core.faults import Fault
from fogbench.core.options import SWITCH, Json, split_assignments, split_before_options
from fogbench.core.spec import Optimum
from fogbench.runs.notebook import ShownInNotebooks
from fogbench.runs.results.by_file import FileResult, FileTally
from fogbench.runs.results.episode_table import EpisodeTable
from fogbench.runs.results.ranges import Ranges, metric_ranges
from fogbench.runs.results.statistics import Estimate, Tally
from fogbench.runs.store.plan import Settings
from fogbench.runs.store.reader import Result, Run, StoredAgent, StoredLineup

if TYPE_CHECKING:
    import pandas

_PAGE = 4_000
_MAX_CAUSES = 20
_FRAME = re.compile(r'^  File "(.*)", line (\d+), in (.*)$', re.M)
_LIBRARY = re.compile(r"[/\\](site-packages|dist-packages|lib[/\\]python[\d.]+|Lib)[/\\]")


@dataclass
class FaultGroup:
    """Faults of one kind at one place in an agent's code."""

    example: Fault
    episode: int | None
    """The number of the example's episode."""
    count: int = 0


@dataclass(frozen=True)
class AgentSummary:
    """One agent's metrics, outcomes and faults over its episodes."""

    name: str
    planner: bool
    episodes: int
    faults: int
    """Its own faults, not those of its opponent."""
    metrics: Mapping[str, Estimate]
    outcomes: Mapping[str, int] = field(default_factory=dict)
    fault_groups: Sequence[FaultGroup] = ()
    aids: Sequence[str] = ()
    """The help that it had, in a world whose published results differ in that."""


@dataclass(frozen=True)
class Comparison:
    """The mean of `a` minus that of `b`, with its 95% interval, on the episodes of both."""

    a: str
    b: str
    metric: str
    difference: float
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Evaluation(ShownInNotebooks):
    """How good each agent is, and how each pair compares. A notebook shows it as tables.

    >>> result = fogbench.evaluate("wumpus", ["simple", "logical"], n=10)
    >>> [agent.name for agent in result.agents], result.comparisons[0].metric
    (['simple', 'logical'], 'return')
    """

    settings: Settings
    agents: Sequence[AgentSummary]
    comparisons: Sequence[Comparison]
    exact: bool = False
    """The means are over every world. `episodes` then counts the distinct histories."""
    against: str | None = None
    """Who played the other side, if all the agents met the same opponent."""
    played: int = field(default=0, compare=False)
    reused: int = field(default=0, compare=False)
    """Episodes of all agents that `evaluate` played, and that it found stored. They are no part
    of the result, which is the same for a resumed run as for a fresh one."""
    by_file: Sequence[FileResult] = ()
    """Each agent's means on each file, if an option was given a folder."""
    table: EpisodeTable | None = field(default=None, compare=False, repr=False)
    """The episodes, which an exact evaluation lacks."""

    def to_dataframe(self) -> "pandas.DataFrame":
        """Returns a row for each episode: the agent, the episode's number, outcome and metrics.

        Raises `InputError` if pandas is missing, or if the evaluation is exact.

        >>> fogbench.evaluate("wumpus", ["simple", "logical"], n=10).to_dataframe().shape[0]
        20
        """
        if self.table is None:
            raise InputError("An exact evaluation has no episodes. Its means are in agents.")
        return self.table.to_dataframe()

    @property
    def optima(self) -> tuple[Optimum, ...]:
        """The best that any agent can do under these options, where that is known."""
        settings = self.settings
        return () if settings.files else settings.spec.optima(settings.world_options())

    def to_json(self) -> dict[str, Json]:
        """Returns the object that `fogbench eval --json` prints."""
        settings = self.settings
        return {
            "world": settings.world,
            "seed": settings.seed,
            "options": dict(settings.options),
            "role": settings.scored_role,
            "isolation": settings.tier,
            "exact": self.exact,
            "agents": [asdict(agent) for agent in self.agents],
            "comparisons": [asdict(comparison) for comparison in self.comparisons],
            "optima": [asdict(optimum) for optimum in self.optima],
            "by_file": [result._asdict() for result in self.by_file],
        }


class FaultGroups:
    """Groups faults by place. Past a limit only the kind tells them apart, so memory is flat."""

    def __init__(self) -> None:
        self._groups: dict[tuple[str, ...], FaultGroup] = {}

    def add(self, fault: Fault, episode: int | None) -> None:
        key: tuple[str, ...] = (fault.role, fault.kind, *_place(fault))
        if key not in self._groups and len(self._groups) >= _MAX_CAUSES:
            key = key[:2]
        self._groups.setdefault(key, FaultGroup(fault, episode)).count += 1

    def commonest_first(self) -> list[FaultGroup]:
        return sorted(self._groups.values(), key=lambda group: -group.count)


def _place(fault: Fault) -> tuple[str, ...]:
    """The innermost line of the agent's own. A fault with none is known by its words."""
    frames = [frame for frame in _FRAME.findall(fault.message) if not _LIBRARY.search(frame[0])]
    if not frames:
        return (re.sub(r"\d+", "", fault.cause),)
    file, line, function = frames[-1]
    # An endless loop is stopped at any of its lines.
    return (
        (file, function) if fault.kind == "timeout" else (file, line, fault.cause.partition(":")[0])
    )


class _AgentTally:
    def __init__(self) -> None:
        self.metrics: defaultdict[str, Tally] = defaultdict(Tally)
        self.outcomes: Counter[str] = Counter()
        self.faults = FaultGroups()

    def add(self, results: list[Result], page: range) -> dict[str, NDArray[np.float64]]:
        """Counts a page of results, and returns each metric's values by episode."""
        self.outcomes.update([result.outcome for result in results])
        for result in results:
            for fault in result.faults:
                self.faults.add(fault, result.number)
        places = [result.number - page.start for result in results]
        columns = {}
        for name in dict.fromkeys([name for result in results for name in result.metrics]):
            column = columns[name] = np.full(len(page), np.nan)
            column[places] = [result.metrics.get(name, np.nan) for result in results]
            self.metrics[name].add(column)
        return columns


def summarise(run: Run, lineups: Sequence[StoredLineup] | None = None) -> Evaluation:
    """Summarises these line-ups, by default the current ones, over the episodes stored so far."""
    settings = run.settings
    lineups = run.lineups() if lineups is None else lineups
    table = EpisodeTable(settings)
    tallies = [_AgentTally() for _ in lineups]
    file_tallies = [FileTally(settings.files) for _ in lineups]
    differences: defaultdict[tuple[int, int, str], Tally] = defaultdict(Tally)
    for start in range(0, max((lineup.planned for lineup in lineups), default=0), _PAGE):
        page = range(start, start + _PAGE)
        columns = []
        for tally, lineup in zip(tallies, lineups, strict=True):
            results = list(run.results(lineup, range(start, min(page.stop, lineup.planned))))
            columns.append(tally.add(results, page))
            table.add(lineup.agents, results)
        for by_file, values in zip(file_tallies, columns, strict=True):
            by_file.add(page, values)
        for a, b in combinations(range(len(lineups)), 2):
            for metric in (name for name in columns[a] if name in columns[b]):
                differences[a, b, metric].add(columns[a][metric] - columns[b][metric])

    names = _names(lineups, settings)
    ranges = defaultdict(Ranges, metric_ranges(settings))
    agents = [
        _agent_summary(name, lineup, tally, settings, ranges)
        for name, lineup, tally in zip(names, lineups, tallies, strict=True)
    ]
    comparisons = []
    for (a, b, metric), paired in differences.items():
        if paired.count:
            both = [tallies[a].metrics[metric], tallies[b].metrics[metric]]
            estimate = _difference(paired, both, ranges[metric])
            comparisons.append(Comparison(names[a], names[b], metric, *astuple(estimate)))
    opponents = {_opponent(lineup, settings) for lineup in lineups}
    against = opponents.pop() if len(opponents) == 1 else None
    files = [
        row for name, tally in zip(names, file_tallies, strict=True) for row in tally.results(name)
    ]
    files.sort(key=lambda result: result.file)
    return Evaluation(
        settings, agents, comparisons, against=against or None, by_file=files, table=table
    )


def _opponent(lineup: StoredLineup, settings: Settings) -> str:
    role = settings.scored_role
    return ", ".join(agent.name for seat, agent in lineup.agents.items() if seat != role)


def _names(lineups: Sequence[StoredLineup], settings: Settings) -> list[str]:
    """The scored agents' names, with their opponents' where those differ."""
    role = settings.scored_role
    opponents = [_opponent(lineup, settings) for lineup in lineups]
    return [
        lineup.agents[role].name + (f" against {opponent}" if len(set(opponents)) > 1 else "")
        for lineup, opponent in zip(lineups, opponents, strict=True)
    ]


def _difference(tally: Tally, both: Sequence[Tally], ranges: Ranges) -> Estimate:
    seen = both[0].seen.including(both[1].seen)
    return tally.mean(*(given.including(seen).of_difference() for given in ranges))


def _aids(settings: Settings, agent: StoredAgent) -> tuple[str, ...]:
    spec = settings.spec
    name, *assignments = split_before_options(agent.source)
    builtin = spec.agents.get(name) if agent.builtin else None
    switch = builtin and builtin.unaided_option
    if switch and SWITCH.read(split_assignments(assignments).get(switch, False)):
        return ()
    return spec.aids(settings.world_options(), agent.planner)


def _agent_summary(
    name: str,
    lineup: StoredLineup,
    tally: _AgentTally,
    settings: Settings,
    ranges: Mapping[str, Ranges],
) -> AgentSummary:
    groups = tally.faults.commonest_first()
    return AgentSummary(
        name,
        lineup.agents[settings.scored_role].planner,
        tally.outcomes.total(),
        sum(group.count for group in groups if group.example.role == settings.scored_role),
        {
            metric: values.mean(*ranges[metric])
            for metric, values in tally.metrics.items()
            if values.count
        },
        dict(tally.outcomes.most_common()),
        groups,
        _aids(settings, lineup.agents[settings.scored_role]),
    )
