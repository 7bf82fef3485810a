"""Play and store the episodes missing from a run."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import NamedTuple, TypeAlias

from fogbench.core.errors import InputError, warn
from fogbench.core.progress import Progress
from fogbench.loading.identity.source import unseeded_chance
from fogbench.loading.scratch import remove_those_of_killed_processes
from fogbench.runs.execute.batches import EpisodeBatch, Executor, NextNumbers, batch_numbers
from fogbench.runs.execute.threads import play_with_models
from fogbench.runs.results.fallbacks import fallback_remarks
from fogbench.runs.store.plan import TOURNAMENT, Lineup, Lineups, Settings
from fogbench.runs.store.reader import StoredLineup
from fogbench.runs.store.writer import RunWriter

MAX_EPISODES = 1_000_000_000
EXPLAINED_EPISODES = 1_000
"""A run file keeps agents' explanations for this many episodes of each line-up."""
_BATCH_SECONDS = 0.25
"""Long enough to hide the cost of a commit, and short enough to lose little to a kill."""
_LARGEST_BATCH = 2_000
_Turn: TypeAlias = tuple[StoredLineup, Lineup, NextNumbers]


class Completed(NamedTuple):
    lineups: list[StoredLineup]
    played: int
    reused: int


def complete_run(
    run: RunWriter,
    settings: Settings,
    lineups: Lineups,
    episodes: int,
    executor: Executor,
    progress: Progress | None = None,
) -> Completed:
    """Plays and stores each line-up's first `episodes` episodes, but for those already there."""
    remove_those_of_killed_processes()
    stored = run.plan(settings, lineups, episodes, keep_others=settings.kind != TOURNAMENT)
    total = episodes * len(stored)
    done = reused = sum(map(run.played, stored))
    sizes: dict[int, int] = {}
    with_model = {s.id: s for s, lineup in zip(stored, lineups, strict=True) if lineup.uses_model}

    def batches(use_model: bool) -> Iterator[EpisodeBatch]:
        # Line-ups take turns, so that a run that is cut short can still be compared in pairs.
        turns: Iterable[_Turn] = (
            (kept, lineup, batch_numbers(settings, lineup, run.missing(kept)))
            for kept, lineup in zip(stored, lineups, strict=True)
            if lineup.uses_model == use_model
        )
        while turns:
            unfinished = []
            for kept, lineup, next_numbers in turns:
                if numbers := next_numbers(1 if use_model else sizes.get(kept.id, 1)):
                    # A user's explain() may change their agent, so it is called with no file too.
                    explains = run.path or not all(e.builtin for e in lineup.entrants.values())
                    explain_below = EXPLAINED_EPISODES if explains else 0
                    yield EpisodeBatch(settings, kept.id, lineup, numbers, explain_below)
                    if numbers[-1] < episodes - 1:
                        unfinished.append((kept, lineup, next_numbers))
            turns = unfinished

    if progress:
        progress(done, total)
    playing = (
        play_with_models(executor, run.path, batches)
        if with_model
        else executor.play(batches(False))
    )
    with closing(playing) as played_batches:
        for played in played_batches:
            run.add(played.lineup_id, played.rows, played.footprints)
            count = len(played.rows)
            fitting = int(count * _BATCH_SECONDS / max(played.seconds, 1e-6))
            if count < episodes:
                sizes[played.lineup_id] = max(1, min(fitting, 8 * count, _LARGEST_BATCH))
            done += count
            if progress:
                progress(done, total)
    for remark in [
        *run.remarks(),
        *_chance_remarks(lineups),
        *fallback_remarks(run, with_model.values()),
    ]:
        warn(remark)
    return Completed(stored, done - reused, reused)


def _chance_remarks(lineups: Lineups) -> list[str]:
    entrants = {e.name: e for lineup in lineups for e in lineup.entrants.values()}
    return [remark for entrant in entrants.values() if (remark := unseeded_chance(entrant))]


def check_episode_count(name: str, count: int) -> None:
    if not 1 <= count <= MAX_EPISODES:
        raise InputError(f"{name} cannot be {count}. It must be from 1 to {MAX_EPISODES:,}.")
