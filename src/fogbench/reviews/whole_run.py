"""`review`: the losses and mistakes of a run's agents."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext, suppress
from os import PathLike
from typing import TypeAlias

from fogbench.core.capabilities.judge import JUDGE
from fogbench.core.errors import InputError, unknown_name
from fogbench.core.progress import Progress
from fogbench.core.world import Role
from fogbench.reviews.chunks import Chunk, ChunkFindings, ChunkJudge, chunks_of, worst_of
from fogbench.reviews.episode import Reviewer, open_reviewer
from fogbench.reviews.interval import LossTally
from fogbench.reviews.result import AgentReview, KindTotal, Review, WorstMove
from fogbench.reviews.store import Store
from fogbench.runs.store.plan import TOURNAMENT
from fogbench.runs.store.reader import Run, StoredLineup, open_run

_Seats: TypeAlias = Mapping[tuple[str, Role], Sequence[StoredLineup]]
"""The line-ups in which each named agent has each role."""


def review(
    run: Run | str | PathLike[str],
    agent: str | None = None,
    *,
    wait: bool = True,
    progress: Progress | None = None,
) -> Review:
    """Judges a run's stored episodes, from what each agent could know. The run is not changed.

    Args:
        run: A run file, or an open run.
        agent: The name of the one agent to review. By default, all that the run scores.
        wait: If false, a judge that must first work out a table gives way to a rougher one.
        progress: Called with the work done and its total: first for any table that the judge
            must work out, and then for the episodes.

    Returns:
        Each agent's mean loss, its mistakes by kind and its worst moves.

    Raises:
        InputError: The run cannot be read, has no such agent, or its world has no judge.

    >>> _ = fogbench.evaluate("cliff", "random", n=5, out="cliff.fog")
    >>> fogbench.review("cliff.fog").agents[0].loss.mean > 0
    True
    """
    with nullcontext(run) if isinstance(run, Run) else open_run(run) as opened:
        opened.settings.spec.need(JUDGE)
        seats = _seats(opened, agent)
        if not seats:
            raise InputError(f"{opened.path or 'The run'} holds no episodes yet.")
        total = sum(opened.played(lineup) for lineups in seats.values() for lineup in lineups)
        with ChunkJudge(opened, wait=wait) as judge, Store(opened, writing=True) as store:
            source = _Source(judge, store, progress or _ignore, total)
            return _summarise(opened, seats, judge.reviewer, source.findings)


def stored_review(run: Run, agent: str | None = None) -> Review | None:
    """Returns the review if every episode in it has been judged. Nothing is judged or written."""

    def stored(chunk: Chunk) -> ChunkFindings:
        if (found := store.get(chunk)) is None:
            raise _NotJudged
        if found.basis != reviewer.judge.basis:
            raise _OtherJudge
        return found

    with Store(run, writing=False) as store:
        if store.is_empty or not run.settings.spec.find(JUDGE):
            return None
        seats = _seats(run, agent)
        with suppress(_NotJudged):
            for wait in (True, False):
                with suppress(_OtherJudge), open_reviewer(run.settings, wait=wait) as reviewer:
                    return _summarise(run, seats, reviewer, stored) if seats else None
    return None


def stored_losses(
    run: Run, lineups: Iterable[StoredLineup], role: Role
) -> dict[int, dict[int, float]]:
    """Returns the loss of each episode that has been judged, by line-up's id and by number.

    Where the judge only counts, it is the number of mistakes. Nothing is judged or written.
    """
    losses: dict[int, dict[int, float]] = {}
    with Store(run, writing=False) as store:
        for lineup in () if store.is_empty else lineups:
            for chunk in chunks_of(run, lineup, role):
                if found := store.get(chunk):
                    losses.setdefault(lineup.id, {}).update(_by_number(chunk, found))
    return losses


def episode_losses(
    run: Run, lineup: StoredLineup, role: Role, progress: Progress | None = None
) -> dict[int, float]:
    """Returns the loss of each of a line-up's episodes by number, and judges any that lack one."""
    losses: dict[int, float] = {}
    with ChunkJudge(run) as judge, Store(run, writing=True) as store:
        source = _Source(judge, store, progress or _ignore, run.played(lineup))
        for chunk in chunks_of(run, lineup, role):
            losses.update(_by_number(chunk, source.findings(chunk)))
    return losses


class _NotJudged(Exception):
    pass


class _OtherJudge(Exception):
    pass


class _Source:
    """Gives each chunk's findings: from the store, or else from the judge."""

    def __init__(self, judge: ChunkJudge, store: Store, progress: Progress, total: int) -> None:
        self._judge, self._store, self._progress = judge, store, progress
        self._done, self._total = 0, total

    def findings(self, chunk: Chunk) -> ChunkFindings:
        found = self._store.get(chunk)
        if found is None or found.basis != self._judge.reviewer.judge.basis:
            self._judge.reviewer.judge.prepare(self._progress)
            found = self._judge.findings(chunk)
            self._store.put(chunk, found)
        self._done += len(chunk.rows)
        self._progress(min(self._done, self._total), self._total)
        return found


def _ignore(done: float, total: float) -> None:
    pass


def _by_number(chunk: Chunk, found: ChunkFindings) -> Iterable[tuple[int, float]]:
    for row, (count, loss, *_) in zip(chunk.rows, found.episodes, strict=True):
        yield row.number, loss if found.measured else count


def _seats(run: Run, agent: str | None) -> _Seats:
    """An evaluation's opponent is reviewed only if it is asked for by name."""
    settings = run.settings
    seats = defaultdict(list)
    for lineup in run.lineups():
        if run.played(lineup):
            for role, stored in lineup.agents.items():
                seats[stored.name, role].append(lineup)
    if agent is None:
        roles = settings.spec.roles if settings.kind == TOURNAMENT else [settings.scored_role]
        return {(name, role): found for (name, role), found in seats.items() if role in roles}
    names = dict.fromkeys(name for name, _ in seats)
    if agent not in names:
        raise unknown_name(f"agent in {run.path or 'the run'}:", agent, names)
    return {(name, role): found for (name, role), found in seats.items() if name == agent}


def _summarise(
    run: Run, seats: _Seats, reviewer: Reviewer, findings: Callable[[Chunk], ChunkFindings]
) -> Review:
    agents = []
    for (name, role), lineups in seats.items():
        chunks = (chunk for lineup in lineups for chunk in chunks_of(run, lineup, role))
        agents.append(_agent_review(name, role, map(findings, chunks), reviewer))
    judge = reviewer.judge
    return Review(run.settings.world, judge.exact, judge.basis, judge.unit, reviewer.kinds, agents)


def _agent_review(
    name: str, role: Role, chunks: Iterable[ChunkFindings], reviewer: Reviewer
) -> AgentReview:
    metrics = reviewer.judge.other_metrics
    tallies = [LossTally() for _ in range(1 + len(metrics))]
    by_kind: defaultdict[str, list[float]] = defaultdict(lambda: [0.0] * (2 + len(metrics)))
    worst: list[WorstMove] = []
    for found in chunks:
        for column, tally in enumerate(tallies, start=1):
            tally.add([totals[column] for totals in found.episodes])
        for kind, totals in found.kinds.items():
            by_kind[kind] = [a + b for a, b in zip(by_kind[kind], totals, strict=True)]
        worst = worst_of([*worst, *found.worst], reviewer)

    episodes, measured = tallies[0].count, reviewer.judge.unit is not None
    kinds = [
        KindTotal(
            kind,
            int(count),
            loss / episodes if measured else None,
            {metric: other / episodes for metric, other in zip(metrics, others, strict=True)},
        )
        for kind, (count, loss, *others) in by_kind.items()
    ]
    mean, *other_means = (tally.estimate() for tally in tallies)
    return AgentReview(
        name,
        role,
        episodes,
        mean if measured else None,
        dict(zip(metrics, other_means, strict=True)),
        sorted(kinds, key=reviewer.gravity if measured else lambda kind: (-kind.count,)),
        worst,
    )
