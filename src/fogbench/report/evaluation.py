"""The report of an evaluation."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from fogbench.core.episode import Episode
from fogbench.core.spec import Metric, Optimum
from fogbench.report.chapter import Card, Chapter, Replays
from fogbench.report.charts import Axis, histograms
from fogbench.report.picks import pick_episodes, read_sample
from fogbench.runs.results.formatting import verdict, written
from fogbench.runs.results.statistics import Estimate
from fogbench.runs.results.summary import AgentSummary, Comparison, Evaluation, summarise
from fogbench.runs.store.reader import StoredLineup

_ALL_PAIRS_UP_TO = 6
"""Of more agents than this, only neighbours in the ranking are compared."""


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
    """An agent, and its episodes that have a replay."""

    summary: AgentSummary
    lineup: StoredLineup
    picks: Mapping[str, Sequence[int]]
    episodes: Mapping[int, Episode]


def write_evaluation(chapter: Chapter, replays: Replays) -> Card:
    run, spec, role = chapter.run, chapter.settings.spec, chapter.settings.scored_role
    lineups = [each for each in run.lineups() if chapter.team in (None, each.agents[role].name)]
    evaluation = summarise(run, lineups)
    samples = [read_sample(spec, run.results(lineup)) for lineup in lineups]
    entries = []
    for summary, lineup, sample in zip(evaluation.agents, lineups, samples, strict=True):
        picks = pick_episodes(spec, sample)
        faulty = [group.episode for group in summary.fault_groups if group.episode is not None]
        episodes = {n: run.episode(lineup, n) for n in set(faulty).union(*picks.values())}
        entries.append(AgentReplays(summary, lineup, picks, episodes))
    _write_replays(chapter, replays, entries)

    chapter.page(
        chapter.home,
        "evaluation",
        evaluation=evaluation,
        entries=entries,
        played=sum(agent.episodes for agent in evaluation.agents),
        planned=sum(lineup.planned for lineup in lineups),
        problem=replays.problem,
        means=_mean_charts(evaluation),
        differences=_difference_charts(evaluation),
        all_pairs=len(lineups) <= _ALL_PAIRS_UP_TO,
        distributions={
            name: histograms([sample.metrics[name] for sample in samples])
            for name, metric in spec.metrics.items()
            if not metric.rate
        },
    )
    return _card(chapter, entries)


def _write_replays(chapter: Chapter, replays: Replays, entries: Sequence[AgentReplays]) -> None:
    for done, entry in enumerate(entries, start=1):
        for number, episode in entry.episodes.items():
            siblings = [
                (f"same world: {other.summary.name}", chapter.replay_id(other.lineup, number))
                for other in entries
                if other is not entry and number in other.episodes
            ]
            replays.write(
                entry.lineup, number, episode, f"episode {number}", siblings[:_ALL_PAIRS_UP_TO]
            )
        if chapter.progress:
            chapter.progress(done, len(entries))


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
    name = spec.headline[0]
    played = [entry for entry in entries if name in entry.summary.metrics]
    figures = [
        (summary.name, *written(summary.metrics[name], spec.metrics[name], exact=False))
        for summary, *_ in played
    ]
    best = max(played, key=lambda entry: entry.summary.metrics["return"].mean, default=None)
    preview = chapter.replay_id(best.lineup, best.picks["typical"][0]) if best else None
    return Card(chapter.home, spec.name, spec.about, figures, f"{name}, with 95% interval", preview)
