"""An evaluation as rows of a CSV file."""

from collections.abc import Iterator
from pathlib import Path

from fogbench.runs.results.csv_files import Cell, write_csv
from fogbench.runs.results.summary import Evaluation
from fogbench.runs.store.reader import Run


def write_episodes(path: Path, run: Run, evaluation: Evaluation) -> None:
    """A row for each episode that the evaluation counted."""
    role = evaluation.settings.scored_role
    others = [other for other in evaluation.settings.spec.roles if other != role]
    metrics = _metric_names(evaluation)
    episodes = max(agent.episodes for agent in evaluation.agents)
    names = {agent.name for agent in evaluation.agents}
    lineups = [lineup for lineup in run.lineups() if lineup.agents[role].name in names]
    # The file may hold games against earlier opponents. The line-ups just played come last.
    opponents = [lineups[-1].agents[other].name for other in others]

    def rows() -> Iterator[list[Cell]]:
        for lineup in lineups:
            name = lineup.agents[role].name
            if [lineup.agents[other].name for other in others] != opponents:
                continue
            for result in run.results(lineup, range(min(episodes, lineup.planned))):
                values = [result.metrics.get(metric) for metric in metrics]
                faults = [f"{f.role}: {f.kind} at step {f.step}: {f.cause}" for f in result.faults]
                yield [name, *opponents, result.number, result.outcome, *values, " | ".join(faults)]

    header = ["agent", *["against"] * len(others), "episode", "outcome", *metrics, "fault"]
    write_csv(path, header, rows())


def write_means(path: Path, evaluation: Evaluation) -> None:
    """A row for each agent, for an exact evaluation, which has no episodes."""
    metrics = _metric_names(evaluation)
    rows: list[list[Cell]] = [
        [agent.name, *(agent.metrics[m].mean if m in agent.metrics else None for m in metrics)]
        for agent in evaluation.agents
    ]
    write_csv(path, ["agent", *metrics], rows)


def _metric_names(evaluation: Evaluation) -> list[str]:
    return list(dict.fromkeys(name for agent in evaluation.agents for name in agent.metrics))
