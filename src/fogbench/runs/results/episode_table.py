"""An evaluation as rows of a CSV file."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from fogbench.runs.results.csv_files import Cell, write_csv
from fogbench.runs.results.summary import Evaluation
from fogbench.runs.store.reader import Run, StoredLineup


def write_episodes(
    path: Path, run: Run, lineups: Sequence[StoredLineup], evaluation: Evaluation
) -> None:
    """Writes a row for each episode of these line-ups."""
    role, files = evaluation.settings.scored_role, evaluation.settings.files
    others = [other for other in evaluation.settings.spec.roles if other != role]
    metrics = _metric_names(evaluation)

    def rows() -> Iterator[list[Cell]]:
        for lineup in lineups:
            names = [lineup.agents[seat].name for seat in (role, *others)]
            for result in run.results(lineup):
                file = [files[result.number % len(files)]] if files else []
                values = [result.metrics.get(metric) for metric in metrics]
                faults = [f"{f.role}: {f.kind} at step {f.step}: {f.cause}" for f in result.faults]
                yield [*names, result.number, *file, result.outcome, *values, " | ".join(faults)]

    header = ["agent", *["against"] * len(others), "episode", *["file"] * bool(files), "outcome"]
    write_csv(path, [*header, *metrics, "fault"], rows())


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
