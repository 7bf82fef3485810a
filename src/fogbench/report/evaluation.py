"""The report of an evaluation."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from fogbench.core.episode import Episode
from fogbench.core.errors import InputError
from fogbench.core.spec import Metric, Optimum
from fogbench.report.agent_text import both_ends
from fogbench.report.chapter import Card, Chapter, Contents, Held
from fogbench.report.charts import Axis, histograms
from fogbench.report.picks import Sample, is_small, pick_by_loss, pick_episodes, read_sample
from fogbench.report.review_charts import kind_bars, review_of
from fogbench.reviews.result import Review
from fogbench.reviews.whole_run import stored_losses
from fogbench.runs.results.formatting import fallback_note, verdict, written
from fogbench.runs.results.statistics import Estimate
from fogbench.runs.results.summary import AgentSummary, Comparison, Evaluation, summarise
from fogbench.runs.store.reader import Run, StoredLineup

_ALL_PAIRS_UP_TO = 6
"""Of more agents than this, only neighbours in the ranking are compared."""
_RIVALS = 3
"""An episode that is picked for one agent is also held for this many of the best others."""
_OUTPUTS_SHOWN = 3


class Interval(NamedTuple):
    label: str
    estimate: Estimate
    words: tuple[str, str]
    verdict: str = ""


class IntervalChart(NamedTuple):
    name: str
    metric: Metric
    axis: Axis
    rows: Sequence[Interval]
    optimum: Optimum | None = None


class AgentReplays(NamedTuple):
    """An agent, and the episodes that were picked from its own."""

    summary: AgentSummary
    lineup: StoredLineup
    sample: Sample
    picks: Mapping[str, Sequence[int]]
    episodes: Mapping[int, Episode]
    losses: Mapping[int, float]
    """Of those episodes, if they have been reviewed."""

    def outputs(self, role: str) -> dict[str, int]:
        """The first few different things that it printed in them, each with its episode."""
        found: dict[str, int] = {}
        for number, episode in self.episodes.items():
            if role in episode.usage and episode.usage[role].output and len(found) < _OUTPUTS_SHOWN:
                found.setdefault(both_ends(episode.usage[role].output), number)
        return found


def evaluation_contents(chapter: Chapter, problem: str) -> Contents:
    spec, role = chapter.settings.spec, chapter.settings.scored_role
    lineups = [each for each in chapter.lineups if chapter.team in (None, each.agents[role].name)]
    evaluation = summarise(chapter.run, lineups)
    agents = list(zip(evaluation.agents, lineups, strict=True))
    names = dict.fromkeys(lineup.agents[role].name for agent, lineup in agents if agent.episodes)
    review = review_of(chapter, list(names))
    if review:
        review = replace(review, agents=[agent for agent in review.agents if agent.role == role])
    entries = [_entry(chapter, summary, lineup, review) for summary, lineup in agents]
    for number in chapter.asked:
        if not any(number in entry.episodes for entry in entries):
            most = max((entry.summary.episodes for entry in entries), default=0)
            raise InputError(
                f"{chapter.file_name} has no episode {number}. "
                f"It holds {most:,} for each agent, numbered from 0."
            )
    held = _held(entries)
    page = chapter.page(
        chapter.home,
        "evaluation",
        evaluation=evaluation,
        entries=entries,
        held=held,
        review=review,
        kind_bars=kind_bars,
        played=sum(agent.episodes for agent in evaluation.agents),
        planned=sum(_asked_for(chapter.run, lineup) for lineup in lineups),
        problem=problem,
        means=_mean_charts(evaluation),
        differences=_difference_charts(evaluation),
        all_pairs=len(lineups) <= _ALL_PAIRS_UP_TO,
        distributions={
            name: histograms([entry.sample.metrics[name] for entry in entries])
            for name, metric in spec.metrics.items()
            if not metric.rate
        },
    )
    return Contents(_card(chapter, entries), {chapter.home: page}, held)


def _asked_for(run: Run, lineup: StoredLineup) -> int:
    # An episode that is stored between the two counts would be in both.
    return min(run.outstanding(lineup) + run.played(lineup), lineup.planned)


def _entry(
    chapter: Chapter, summary: AgentSummary, lineup: StoredLineup, review: Review | None
) -> AgentReplays:
    run, spec = chapter.run, chapter.settings.spec
    sample = read_sample(spec, run.results(lineup))
    picks = pick_episodes(spec, sample)
    picks["asked"] = [number for number in dict.fromkeys(chapter.asked) if number in sample.numbers]
    losses = stored_losses(run, [lineup], chapter.settings.scored_role).get(lineup.id, {})
    picks["costliest"] = pick_by_loss(losses)
    faulty = [group.episode for group in summary.fault_groups if group.episode is not None]
    moves = [move for agent in (review.agents if review else ()) for move in agent.worst]
    blunders = [move.episode for move in moves if move.lineup == lineup.id]
    numbers = sorted({*faulty, *blunders}.union(*picks.values()))
    episodes = {number: run.episode(lineup, number) for number in numbers}
    own_losses = {number: losses[number] for number in numbers if number in losses}
    return AgentReplays(summary, lineup, sample, picks, episodes, own_losses)


def _held(entries: Sequence[AgentReplays]) -> Held:
    if is_small([entry.sample for entry in entries]):
        return {entry.lineup.id: set(entry.sample.numbers.tolist()) for entry in entries}
    held = {entry.lineup.id: set(entry.episodes) for entry in entries}
    ranking = _best_first(entries)
    for entry in entries:
        for rival in [other for other in ranking if other is not entry][:_RIVALS]:
            held[rival.lineup.id].update(n for n in entry.episodes if n in rival.sample.numbers)
    return held


def _best_first(entries: Sequence[AgentReplays]) -> list[AgentReplays]:
    played = [entry for entry in entries if entry.summary.episodes]
    return sorted(played, key=lambda entry: -entry.summary.metrics["return"].mean)


def _mean_charts(evaluation: Evaluation) -> list[IntervalChart]:
    spec = evaluation.settings.spec
    optima = {optimum.metric: optimum for optimum in evaluation.optima}
    charts = []
    for name in dict.fromkeys([*spec.headline, *optima]):
        metric, optimum = spec.metrics[name], optima.get(name)
        rows = [
            Interval(agent.name, mean, written(mean, metric, exact=False))
            for agent in evaluation.agents
            if (mean := agent.metrics.get(name))
        ]
        axis = _axis(rows, metric, [optimum.value] if optimum else [])
        charts.append(IntervalChart(name, metric, axis, rows, optimum))
    return charts


def _difference_charts(evaluation: Evaluation) -> list[IntervalChart]:
    charts = []
    for name in evaluation.settings.spec.headline:
        metric = evaluation.settings.spec.metrics[name]
        rows = []
        for pair in _pairs(evaluation, name):
            difference = Estimate(pair.difference, pair.low, pair.high)
            words = written(difference, metric, exact=False, sign="+")
            judged = verdict(pair, metric, evaluation)
            rows.append(Interval(f"{pair.a} − {pair.b}", difference, words, judged))
        if rows:
            charts.append(IntervalChart(name, metric, _axis(rows, metric, [0]), rows))
    return charts


def _pairs(evaluation: Evaluation, metric: str) -> list[Comparison]:
    pairs = [pair for pair in evaluation.comparisons if pair.metric == metric]
    if len(evaluation.agents) <= _ALL_PAIRS_UP_TO:
        return pairs
    means = {a.name: a.metrics[metric].mean for a in evaluation.agents if metric in a.metrics}
    place = {name: at for at, name in enumerate(sorted(means, key=lambda name: -means[name]))}
    neighbours = [pair for pair in pairs if abs(place[pair.a] - place[pair.b]) == 1]
    return sorted(neighbours, key=lambda pair: place[pair.a] + place[pair.b])


def _axis(rows: Sequence[Interval], metric: Metric, marks: Sequence[float]) -> Axis:
    ends = [end for row in rows for end in vars(row.estimate).values() if end is not None]
    return Axis.around([*ends, *marks], percent=metric.rate)


def _card(chapter: Chapter, entries: Sequence[AgentReplays]) -> Card:
    spec = chapter.settings.spec
    figures = [
        (
            _label(agent),
            [_figure(agent.metrics[name], spec.metrics[name]) for name in spec.headline],
        )
        for agent, *_ in entries
        if agent.metrics.keys() >= set(spec.headline)
    ]
    typical = (chapter.replay_id(e.lineup, e.picks["typical"][0]) for e in _best_first(entries))
    return Card(
        chapter.home,
        spec.name,
        spec.about,
        spec.headline,
        figures,
        next(typical, None),
        episodes_page=chapter.episodes_page,
    )


def _label(agent: AgentSummary) -> str:
    note = "planner" if agent.planner else fallback_note(agent)
    return f"{agent.name} ({note})" if note else agent.name


def _figure(mean: Estimate, metric: Metric) -> tuple[str, str]:
    figure, interval = written(mean, metric, exact=False)
    return figure, "" if mean.low == mean.high else interval
