"""A batch of episodes: the unit of work that an executor hands out."""

import time
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import groupby, islice
from typing import Protocol, TypeAlias, runtime_checkable

from fogbench.core.player import Footprint
from fogbench.core.seeds import EpisodeSeeds
from fogbench.core.world import AnyWorld, Role
from fogbench.llm.service import ModelService
from fogbench.runs.execute.players import episodes_per_process, open_referee
from fogbench.runs.store.plan import Lineup, Settings
from fogbench.runs.store.rows import Row, to_row

NextNumbers: TypeAlias = Callable[[int], tuple[int, ...]]
"""Takes the size that is wished for, and gives the next batch's episodes, if any are left."""


@dataclass(frozen=True)
class EpisodeBatch:
    settings: Settings
    lineup_id: int
    lineup: Lineup
    numbers: tuple[int, ...]
    explain_below: int
    """Agents' explanations are kept for the episodes whose number is lower."""


@dataclass(frozen=True)
class PlayedBatch:
    lineup_id: int
    rows: list[Row]
    seconds: float
    footprints: Mapping[Role, Footprint]


@runtime_checkable
class Executor(Protocol):
    def play(self, batches: Iterator[EpisodeBatch]) -> Generator[PlayedBatch, None, None]:
        """Plays every batch, in any order.

        It draws batches only as it needs them, since their size follows from earlier results.
        """


def batch_numbers(settings: Settings, lineup: Lineup, missing: Iterator[int]) -> NextNumbers:
    """Cuts the missing episodes into batches. A kept program's episodes stay together."""
    kept = episodes_per_process(settings.spec, lineup.entrants.values())
    if kept == 1:
        return lambda size: tuple(islice(missing, size))
    groups = (tuple(numbers) for _, numbers in groupby(missing, lambda number: number // kept))
    return lambda size: next(groups, ())


class BatchPlayer:
    """Plays batches in this process, and keeps the world open from one to the next."""

    def __init__(self, models: ModelService | None = None) -> None:
        self._models = models
        self._open: tuple[tuple[Settings, int], AnyWorld] | None = None
        self._stack = ExitStack()

    def play(self, batch: EpisodeBatch) -> PlayedBatch:
        started = time.perf_counter()
        kept = episodes_per_process(batch.settings.spec, batch.lineup.entrants.values())
        rows: list[Row] = []
        for _, numbers in groupby(batch.numbers, lambda number: kept > 1 and number // kept):
            footprints = self._play_with_new_players(batch, list(numbers), kept, rows)
        return PlayedBatch(batch.lineup_id, rows, time.perf_counter() - started, footprints)

    def close(self) -> None:
        self._open = None
        self._stack.close()

    def _play_with_new_players(
        self, batch: EpisodeBatch, wanted: list[int], kept: int, rows: list[Row]
    ) -> Mapping[Role, Footprint]:
        settings, pairing = batch.settings, batch.lineup.pairing
        # A kept program may remember, so it also plays the episodes before those that are wanted.
        numbers = range(wanted[0] - wanted[0] % kept, wanted[-1] + 1) if kept > 1 else wanted
        first_world = self._world(settings, numbers[0])
        goes_round = bool(settings.files)
        with open_referee(settings, first_world, batch.lineup.entrants, self._models) as referee:
            for number in numbers:
                if goes_round:
                    referee = replace(referee, world=self._world(settings, number))
                seeds = EpisodeSeeds(settings.seed, number, pairing)
                episode = referee.play(seeds, explain=number < batch.explain_below)
                if kept == 1 or number in wanted:
                    rows.append(to_row(number, episode))
            return referee.footprints()

    def _world(self, settings: Settings, episode: int) -> AnyWorld:
        key = settings, episode % (len(settings.files) or 1)
        if self._open is None or self._open[0] != key:
            self.close()
            self._open = key, self._stack.enter_context(settings.open_world(episode))
        return self._open[1]
